"""Describe installed recipes and components, from the files and classes themselves."""

import inspect
from typing import Any

import attrs
import tomli_w

from grnkit.core import Component, to_table
from grnkit.core.recipes.building import default_of, describe_type, field_types


@attrs.frozen
class Key:
    name: str
    holds: str
    default: str  # as TOML; "required", or "unset" for an optional key


def summary(kind: type) -> str:
    """Return the first paragraph of a class's docstring, on one line."""
    return " ".join(inspect.cleandoc(kind.__doc__ or "").partition("\n\n")[0].split())


def keys_of(kind: type[Component]) -> list[Key]:
    hints, keys = field_types(kind), []
    for field in attrs.fields(kind):  # type: ignore[arg-type]
        default = default_of(field)
        shown = "required" if field.default is attrs.NOTHING else "unset"
        if default is not attrs.NOTHING and default is not None:
            shown = _inline(default)
        keys.append(Key(field.name, describe_type(hints.get(field.name, Any)), shown))
    return keys


def _inline(value: Any) -> str:
    if isinstance(value, Component):
        return f'"{value.name}"'
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(_inline, value))}]"
    if isinstance(table := to_table(value), dict):
        return "{" + ", ".join(f"{key} = {_inline(item)}" for key, item in table.items()) + "}"
    return tomli_w.dumps({"x": table}).removeprefix("x = ").strip()
