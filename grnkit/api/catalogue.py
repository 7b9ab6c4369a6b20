"""Describe installed recipes and components, from the files and classes themselves."""

import inspect
from collections.abc import Iterable
from typing import Any

import attrs
import tomli_w

from grnkit.core import (
    Combiner,
    Component,
    Discretizer,
    Evaluator,
    Regressor,
    Searcher,
    Selector,
    Smoother,
    to_table,
)
from grnkit.core.recipes.building import default_of, describe_type, field_types

# The steps that published methods are made of, in the order in which data passes through them.
MAIN_INTERFACES = (Smoother, Discretizer, Regressor, Selector, Combiner, Searcher, Evaluator)


@attrs.frozen
class Key:
    name: str
    holds: str
    default: str  # as TOML; "required", or "unset" for an optional key


def main_first(interfaces: Iterable[type[Component]]) -> list[type[Component]]:
    """Order interfaces for a reader: the seven main ones, and then the others by name."""
    present = set(interfaces)
    others = sorted(present.difference(MAIN_INTERFACES), key=lambda interface: interface.__name__)
    return [*(interface for interface in MAIN_INTERFACES if interface in present), *others]


def label(value: Any) -> str:
    """Name a component by the keys that are not at their defaults, as in ``ridge(penalty=2.0)``."""
    if isinstance(value, tuple | list):
        return f"[{', '.join(map(label, value))}]"
    if not isinstance(value, Component):
        return str(value)
    kind: type = type(value)
    changed = [
        f"{field.name}={label(getattr(value, field.name))}"
        for field in (attrs.fields(kind) if attrs.has(kind) else ())
        if label(getattr(value, field.name)) != label(default_of(field))
    ]
    return f"{value.name}({', '.join(changed)})" if changed else value.name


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
