"""Make the components to test from a class alone."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, Literal, cast, get_args, get_origin

import attrs

from grnkit.core import Component, InputError, Method, Registry, from_table
from grnkit.core.recipes.building import field_types
from grnkit.core.registry import Entry

_FOREST = {"use": "random-forest", "trees": 20}
# Cheap parts for required fields, by interface. Any other interface gets its first registered component.
_STAND_INS: Mapping[str, Any] = {
    "Regressor": _FOREST,
    "Model": "static",
    "Selector": "mifs",
    "Searcher": "swap",
    "Combiner": "rank-average",
    "Method": "coexpression",  # it takes any design, and gives probabilities
}


@cache
def installed() -> Registry:
    return Registry.load()


def registry_with(*kinds: type[Component]) -> Registry:
    """Return the installed components and these, as if their package were installed too."""
    entries = {(kind.interface(), kind.name): Entry(kind, kind.__module__, "") for kind in kinds}
    return attrs.evolve(installed(), components={**installed().components, **entries})


def variants[Kind: Component](kind: type[Kind], /, **keys: Any) -> list[Kind]:
    """Return instances of a class: one with its defaults, and one for each other choice of each switch.

    A class may set ``tested_with``, a tuple of tables of recipe keys, to be tried in place of its defaults.
    ``keys`` are added to each. A required field that is still open gets a cheap built-in component.
    """
    registry, made = registry_with(kind), []
    declared: Sequence[Mapping[str, Any]] = getattr(kind, "tested_with", ({},))
    tables = [_completed(kind, {**table, **keys}) for table in declared]
    for number, table in enumerate([*tables, *_switched(kind, tables[0])]):
        try:
            made.append(cast(Kind, from_table(kind.interface(), table, registry)))
        except InputError:
            if number < len(tables):  # a switch may well not go with the other settings
                raise
    return [component for at, component in enumerate(made) if component not in made[:at]]


def _switched(kind: type[Component], table: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    hints = field_types(kind)
    for field in _fields(kind):
        for choice in _choices(hints.get(field.name)):
            yield {**table, field.name: choice}


def _choices(hint: Any) -> tuple[Any, ...]:
    if hint is bool:
        return False, True
    if get_origin(hint) is Literal:
        return get_args(hint)
    return tuple(
        choice for part in get_args(hint) if get_origin(part) is Literal for choice in get_args(part)
    )


def _fields(kind: type[Component]) -> tuple[Any, ...]:
    if not attrs.has(kind):
        raise TypeError(f"{kind.__name__} is no attrs class. Decorate it with @attrs.frozen(kw_only=True).")
    return attrs.fields(kind)


def _completed(kind: type[Component], table: Mapping[str, Any]) -> dict[str, Any]:
    hints, completed = field_types(kind), {"use": kind.name, **table}
    for field in _fields(kind):
        if field.default is attrs.NOTHING and field.name not in table:
            if (value := _stand_in(hints.get(field.name))) is None:
                raise TypeError(
                    f"The kit cannot choose the required field {field.name!r} of {kind.__name__}."
                    " Test an instance, or give the class `tested_with`."
                )
            completed[field.name] = value
    return completed


def _stand_in(hint: Any) -> Any:
    if choices := _choices(hint):
        return choices[0]
    if get_origin(hint) is tuple and (item := _stand_in(get_args(hint)[0])) is not None:
        return [item, item]
    if not (isinstance(hint, type) and issubclass(hint, Component)):
        return None
    if hint.__name__ in _STAND_INS:
        return _STAND_INS[hint.__name__]
    return next((variants(kind)[0] for kind in installed().of(hint).values()), None)


def host_of(part: Component) -> Method | None:
    """Return an installed Method with this part in the field that is meant for it, however deep."""
    queue, reached = [part], {part.interface()}
    for inner in queue:
        for (interface, _), entry in installed().components.items():
            outer = None if interface in reached else _holding(entry.item, inner)
            if isinstance(outer, Method):
                return outer
            if outer is not None:
                queue.append(outer)
                reached.add(interface)
    return None


def _holding(kind: type[Component], part: Component) -> Component | None:
    """Return a component of this class with the part in it, if it has a field for the part's interface."""
    hints = field_types(kind)
    for field in _fields(kind):
        hint = hints.get(field.name)
        if part.interface() in (hint, *get_args(hint)):
            value = (part,) if get_origin(hint) is tuple else part
            return attrs.evolve(variants(kind)[0], **{field.alias: value})  # type: ignore[misc]
    return None
