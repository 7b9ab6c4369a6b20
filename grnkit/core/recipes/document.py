"""A recipe as plain tables: reading it, copying in other recipes' tables, and applying settings."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import tomli

from grnkit.core.errors import InputError, did_you_mean
from grnkit.core.registry import Registry

type TomlTable = dict[str, Any]
type Keys = tuple[str, ...]

MAX_BYTES = 1_000_000
MAX_DEPTH = 40  # of tables, lists and references together
MAX_VALUES = 100_000  # once references are followed, which can multiply a small file


def spelling(key: str) -> str:
    """Keys match whatever their letter case, and with - or _."""
    return key.strip().lower().replace("-", "_")


def split_keys(dotted: str) -> Keys:
    return tuple(map(spelling, dotted.split(".")))


def is_reference(value: object) -> bool:
    return isinstance(value, str) and value.startswith("@")


def slot(container: Any, key: str) -> Any:
    """Return the key or index under which a table or list holds ``key``, or None."""
    if isinstance(container, dict):
        return next((name for name in container if spelling(name) == spelling(key)), None)
    if isinstance(container, list) and key.isdecimal() and int(key) < len(container):
        return int(key)
    return None


def follow(document: TomlTable, keys: Keys, hops: int = 0) -> tuple[Keys, Any]:
    """Return where a key path really ends, through any references, and the value there."""
    if hops > MAX_DEPTH:
        raise InputError(f"The reference '@{'.'.join(keys)}' refers to itself.")
    value: Any = document
    for depth, key in enumerate(keys):
        if (found := slot(value, key)) is None:
            hint = did_you_mean(key, value) if isinstance(value, dict) else ""
            raise InputError(f"The recipe has no table {'.'.join(keys[: depth + 1])!r}.{hint}")
        value = value[found]
        if is_reference(value):
            return follow(document, split_keys(value[1:]) + keys[depth + 1 :], hops + 1)
    return keys, value


def locate(name: str | Path, registry: Registry, folder: Path = Path()) -> Path:
    """Find a recipe by its registered name or, failing that, as a file."""
    path = folder / Path(name).expanduser()
    if isinstance(name, Path) or (
        name not in registry.recipes and (path.suffix == ".toml" or path.is_file())
    ):
        return path
    return registry.recipe(name)


def read_document(path: Path) -> TomlTable:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: a recipe may be {MAX_BYTES:,} bytes at most.")
        return _joined(tomli.loads(path.read_text(encoding="utf-8-sig")))
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: a recipe must be saved as UTF-8 text.") from error
    except (tomli.TOMLDecodeError, RecursionError) as error:
        raise InputError(f"{path}: this is not valid TOML: {error}") from error


def _joined(table: TomlTable) -> TomlTable:
    """Make one table of [Method] and [method.regressor]."""
    joined: TomlTable = {}
    for key, value in table.items():
        twin = slot(joined, key) if isinstance(value, dict) else None
        if twin is not None and isinstance(joined[twin], dict) and not joined[twin].keys() & value.keys():
            key, value = twin, {**joined[twin], **value}
        joined[key] = _joined(value) if isinstance(value, dict) else value
    return joined


class Importer:
    """Replace each "recipe@table" by a copy of that table, with its references rebased."""

    def __init__(self, registry: Registry) -> None:
        self._registry = registry
        self._documents: dict[Path, TomlTable | None] = {}  # None while a file is being read
        self._values = 0

    def document(self, path: Path) -> TomlTable:
        key = path.resolve()
        if key not in self._documents:
            self._documents[key] = None
            if sum(document is None for document in self._documents.values()) > MAX_DEPTH:
                raise InputError(f"{path}: recipes may refer to one another {MAX_DEPTH} deep at most.")
            self._documents[key] = self.expand(read_document(path), (), path)
        if (document := self._documents[key]) is None:
            raise InputError(f"{path} refers to itself.")
        return document

    def expand(self, value: Any, keys: Keys, path: Path) -> Any:
        self._count(keys)
        if isinstance(value, dict | list):
            return _map(value, lambda key, item: self.expand(item, (*keys, key), path))
        # File names may hold an @, so the places that hold them are left alone.
        holds_path = keys[0] in ("data", "description", "citation") or keys == ("evaluate", "gold")
        if not isinstance(value, str) or "@" not in value[1:] or holds_path:
            return value
        name, _, table = value.rpartition("@")
        try:
            source = self.document(locate(name, self._registry, path.parent))
            return self._copy(source, split_keys(table), keys)
        except InputError as error:
            raise InputError(f"{path}: {'.'.join(keys)}: {error}") from error

    def _copy(self, source: TomlTable, wanted: Keys, destination: Keys) -> Any:
        origin, table = follow(source, wanted)
        homes = {origin: destination}  # where each table of the source now lives

        def copy(value: Any, keys: Keys) -> Any:
            self._count(keys)
            if isinstance(value, dict | list):
                return _map(value, lambda key, item: copy(item, (*keys, key)))
            if not is_reference(value):
                return value
            target, referred = follow(source, split_keys(value[1:]))
            for old, new in homes.items():
                if target[: len(old)] == old:
                    return "@" + ".".join(new + target[len(old) :])
            homes[target] = keys
            return copy(referred, keys)

        return copy(table, destination)

    def _count(self, keys: Keys) -> None:
        self._values += 1
        check_size(len(keys), self._values)


def check_size(depth: int, values: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(f"A recipe may nest {MAX_DEPTH} levels deep at most.")
    if values > MAX_VALUES:
        raise InputError(f"A recipe may hold {MAX_VALUES:,} values at most, once references are followed.")


def _map(container: Any, change: Any) -> Any:
    if isinstance(container, dict):
        return {key: change(spelling(key), item) for key, item in container.items()}
    return [change(str(index), item) for index, item in enumerate(container)]


def parse_settings(settings: Iterable[str]) -> dict[str, Any]:
    """Read KEY=VALUE pairs. A value is TOML where it can be, and otherwise text."""
    parsed = {}
    for setting in settings:
        key, equals, text = (part.strip() for part in setting.partition("="))
        if not key or not equals:
            raise InputError(
                f"--set needs KEY=VALUE, such as method.regressor.trees=200, but got {setting!r}."
            )
        parsed[key] = parse_value(text)
    return parsed


def parse_value(text: str) -> Any:
    for attempt in (lambda: tomli.loads(f"value = {text}")["value"], lambda: float(text)):  # TOML has no ".5"
        try:
            return attempt()
        except ValueError, RecursionError:
            continue
    return text


def apply_settings(document: TomlTable, settings: Mapping[str, Any], importer: Importer) -> None:
    """Override keys in place. A setting that reaches through a reference changes only that use of it."""
    for dotted, value in settings.items():
        keys, container = split_keys(dotted), document
        for depth, key in enumerate(dotted.split(".")):
            found = slot(container, key)
            if found is None and not isinstance(container, dict):
                raise InputError(f"--set {dotted}: {'.'.join(keys[:depth])} has no entry {key!r}.")
            found = key if found is None else found
            if depth == len(keys) - 1:
                container[found] = importer.expand(value, keys, Path("--set"))
                break
            inner = container.get(found, {}) if isinstance(container, dict) else container[found]
            if is_reference(inner):
                inner = importer.expand(follow(document, keys[: depth + 1])[1], keys, Path("--set"))
            container[found] = {"use": inner} if isinstance(inner, str) else inner
            container = container[found]
