"""Turn tables into frozen objects by their type annotations, and objects back into tables."""

import math
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import NoneType
from typing import Any, Literal, TypeAliasType, Union, get_args, get_origin, get_type_hints

import attrs

from grnkit.core.component import Component
from grnkit.core.errors import InputError, did_you_mean
from grnkit.core.recipes.document import (
    Keys,
    TomlTable,
    check_size,
    follow,
    is_reference,
    slot,
    spelling,
    split_keys,
)
from grnkit.core.registry import Registry

_WORDS = {int: "a whole number", float: "a number", bool: "true or false", str: "text", Path: "a path"}


class RecipeError(InputError):
    """An error that already names its file and key path."""


class Builder:
    """Builds the values of one document, following its references."""

    def __init__(self, document: TomlTable, registry: Registry, source: str, folder: Path) -> None:
        self._document, self._registry, self._source, self._folder = document, registry, source, folder
        self._open: list[Keys] = []
        self._values = 0
        self.built: dict[Keys, Any] = {}

    def build(self, kind: Any, value: Any, keys: Keys, default: Any = None) -> Any:
        """Return ``value``, found at ``keys``, as ``kind``. A table with no `use` changes ``default``."""
        try:
            self._values += 1
            check_size(len(self._open), self._values)
            if is_reference(value) and Path not in (kind, *get_args(kind)) and keys[0] != "description":
                keys, value = follow(self._document, split_keys(value[1:]))
            if keys in self._open:
                raise InputError("This table refers to itself.")
            self._open.append(keys)
            try:
                self.built[keys] = self._convert(kind, value, keys, default)
            finally:
                self._open.pop()
        except RecipeError:
            raise
        except InputError as error:
            raise self.error(keys, str(error)) from error
        return self.built[keys]

    def error(self, keys: Keys, message: str) -> RecipeError:
        return RecipeError(f"{self._source}: {'.'.join(keys)}: {message}")

    def _convert(self, kind: Any, value: Any, keys: Keys, default: Any) -> Any:
        origin, arguments = get_origin(kind) or kind, get_args(kind)
        if kind in (Any, object):
            return value
        if origin is Union:
            options = [option for option in arguments if option is not NoneType]
            if value is None and NoneType in arguments:
                return None
            if len(options) == 1:
                return self._convert(options[0], value, keys, default)
            for option in options:
                try:
                    return self._convert(option, value, keys, default)
                except RecipeError:
                    raise
                except InputError:
                    continue
        elif origin is Literal:
            for choice in arguments:
                if choice == (value.strip().lower() if isinstance(value, str) else value) or choice == value:
                    return choice
        elif origin is tuple:
            items = value if isinstance(value, list | tuple) else [value]
            kinds = [arguments[0]] * len(items) if arguments[-1] is Ellipsis else arguments
            if len(kinds) == len(items):
                pairs = enumerate(zip(kinds, items, strict=True))
                return tuple(self.build(k, item, (*keys, str(index))) for index, (k, item) in pairs)
        elif origin in (dict, Mapping):
            if isinstance(value, Mapping):
                item_kind = arguments[1] if arguments else Any
                return {key: self.build(item_kind, item, (*keys, key)) for key, item in value.items()}
        elif kind is float:
            if isinstance(value, int | float) and not isinstance(value, bool) and not math.isnan(value):
                return float(value)
        elif kind is int:
            if type(value) is int or (isinstance(value, float) and value.is_integer()):
                return int(value)
        elif kind is Path:
            if isinstance(value, str | Path):
                return self._folder / Path(value).expanduser()
        elif isinstance(value, origin):
            return value
        elif issubclass(origin, Component) and isinstance(value, str | dict):
            return self._component(origin, {"use": value} if isinstance(value, str) else value, keys, default)
        elif attrs.has(origin) and isinstance(value, dict):
            return self._instance(origin, value, keys, {})
        raise InputError(f"Expected {describe_type(kind)}, but got {value!r}.")

    def _component(self, interface: type[Component], table: TomlTable, keys: Keys, default: Any) -> Any:
        use = slot(table, "use")
        settings = {key: value for key, value in table.items() if key != use}
        if use is not None:
            return self._instance(self._registry.component(interface, str(table[use])), settings, keys, {})
        if not isinstance(default, Component):
            choices = did_you_mean("", self._registry.of(interface))
            raise InputError(f"This table needs `use`, the name of a {interface.__name__}.{choices}")
        fields = attrs.fields(type(default))  # type: ignore[arg-type]
        return self._instance(
            type(default), settings, keys, {f.alias: getattr(default, f.name) for f in fields}
        )

    def _instance(self, kind: type, table: TomlTable, keys: Keys, given: dict[str, Any]) -> Any:
        fields, hints = {spelling(f.name): f for f in attrs.fields(kind)}, field_types(kind)
        owner = repr(kind.name) if issubclass(kind, Component) else "This table"
        if len({spelling(key) for key in table}) < len(table):
            raise InputError("A key is given twice, in different spellings.")
        if issubclass(kind, Component):
            table = kind.migrated(table)
        for key, value in table.items():
            at = (*keys, spelling(key))
            if (field := fields.get(at[-1])) is None:
                raise self.error(at, f"{owner} has no key {key!r}.{did_you_mean(key, fields)}")
            default = given.get(field.alias, default_of(field))
            built = given[field.alias] = self.build(hints.get(field.name, Any), value, at, default)
            try:
                if field.validator is not None and built is not None:
                    field.validator(
                        None, field, field.converter(built) if callable(field.converter) else built
                    )
            except AttributeError:
                continue  # a validator that looks at other fields runs with the constructor
            except (TypeError, ValueError) as error:
                raise self.error(at, str(error.args[0])) from error
        if missing := [
            f.name for f in fields.values() if f.default is attrs.NOTHING and f.alias not in given
        ]:
            raise InputError(f"{owner} needs {' and '.join(f'`{name}`' for name in missing)}.")
        try:
            return kind(**given)
        except (TypeError, ValueError) as error:
            raise InputError(str(error.args[0])) from error


@cache
def field_types(kind: type) -> dict[str, Any]:
    return {name: _without_aliases(hint) for name, hint in get_type_hints(kind).items()}


def _without_aliases(hint: Any) -> Any:
    """Spell out the names that ``type`` statements made, at any depth."""
    if isinstance(hint, TypeAliasType):
        return _without_aliases(hint.__value__)
    origin: Any = get_origin(hint)
    if origin in (Union, tuple, dict, Mapping):
        return origin[tuple(map(_without_aliases, get_args(hint)))]
    return hint


def default_of(field: Any) -> Any:
    """Return a field's default, or ``attrs.NOTHING`` if it has none that stands alone."""
    if isinstance(field.default, attrs.Factory):  # type: ignore[arg-type]
        return attrs.NOTHING if field.default.takes_self else field.default.factory()
    return field.default


def describe_type(kind: Any) -> str:
    """Say in a recipe author's words what a field holds."""
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if origin is Union:
        return " or ".join(describe_type(option) for option in arguments if option is not NoneType)
    if origin is Literal:
        return " or ".join(f'"{choice}"' if isinstance(choice, str) else str(choice) for choice in arguments)
    if origin is tuple:
        count = "" if arguments[-1] is Ellipsis else f" of {len(arguments)}"
        return f"a list{count}, each {describe_type(arguments[0])}"
    if isinstance(origin, type) and issubclass(origin, Component):
        return f"{'an' if origin.__name__[0] in 'AEIOU' else 'a'} {origin.__name__}"
    return "any value" if kind is Any else _WORDS.get(kind, "a table")


def to_table(value: Any, written: Any = None) -> Any:
    """Return TOML values with every default filled in. References in ``written``, the source, are kept."""
    if isinstance(value, Path):
        return str(value.resolve())
    if is_reference(written):
        return written

    def inner(key: object) -> Any:
        found = slot(written, str(key))
        return None if found is None else written[found]

    if isinstance(value, tuple | list):
        return [to_table(item, inner(index)) for index, item in enumerate(value)]
    if attrs.has(type(value)):
        use = {"use": value.name} if isinstance(value, Component) else {}
        value = {**use, **attrs.asdict(value, recurse=False)}
    if isinstance(value, Mapping):
        return {key: to_table(item, inner(key)) for key, item in value.items() if item is not None}
    return value
