"""The options that say what to read, for every command that takes data."""

import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import attrs
import typer

from grnkit.io.options import ReadOptions, choices_of, flag_of

_TYPES = {"PATH": Path, "SHEET": Path, "FILE": Path, "N": int}  # by placeholder; the reader checks choices


def with_data_options(command: Callable[..., Any]) -> Callable[..., Any]:
    """Give a command all data options, and pass it those that were given as ``data_options``."""

    @wraps(command)
    def wrapper(**arguments: Any) -> Any:
        values = {name: arguments.pop(f"data_{name}", None) for name in attrs.fields_dict(ReadOptions)}
        given = {k: tuple(v) if isinstance(v, list) else v for k, v in values.items() if v not in (None, [])}
        return command(**arguments, data_options=given)

    own = inspect.signature(command, eval_str=True).parameters
    parameters = [p.replace(kind=p.KEYWORD_ONLY) for name, p in own.items() if name != "data_options"]
    parameters += map(_parameter, attrs.fields_dict(ReadOptions).values())
    wrapper.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    wrapper.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return wrapper


def _parameter(field: attrs.Attribute[Any]) -> inspect.Parameter:
    placeholder, repeats = field.metadata["placeholder"], field.default == ()
    kind: Any = _TYPES.get(placeholder, str)
    option = typer.Option(
        flag_of(field),
        metavar=placeholder or "|".join(choices_of(field)),
        help=field.metadata["help"] + " Repeatable." * repeats,
        rich_help_panel=field.metadata["panel"],
        show_default=False,
    )
    annotation: Any = Annotated[(list[kind] if repeats else kind) | None, option]
    return inspect.Parameter(
        f"data_{field.name}", inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
