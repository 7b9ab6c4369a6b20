"""Keep every command from writing over the files that it was given to read."""

import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def inputs_protected(command: Callable[..., None], arguments: Mapping[str, Any]) -> Iterator[None]:
    """Protect each path that is no output, and refuse a forbidden output before any work is done."""
    from grnkit.io.results.protection import protecting, require_replaceable

    parameters = inspect.signature(command).parameters
    inputs: list[Path] = []
    outputs: list[Path] = []
    for name, value in arguments.items():
        paths = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, Path)]
        (outputs if _is_output(parameters[name]) else inputs).extend(paths)
    with protecting(*inputs):
        for path in outputs:
            if path.is_file():
                require_replaceable(path)
        yield


def _is_output(parameter: inspect.Parameter) -> bool:
    """An output is the option -o, or another that is declared ``writable``."""
    declared = getattr(parameter.annotation, "__metadata__", ())
    return any(
        option.writable or "-o" in (option.default, *(option.param_decls or ())) for option in declared
    )
