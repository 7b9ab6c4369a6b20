"""What a result was made from, so that it can be repeated and a changed input is noticed."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import attrs

from grnkit.core import Dataset, InputError, some
from grnkit.io.options import ReadOptions
from grnkit.io.results import layout
from grnkit.io.results.protection import checksum
from grnkit.io.results.result import Result

_IN_MEMORY = "(in memory)"


@attrs.frozen
class _Origin:
    options: ReadOptions
    stamps: Mapping[Path, tuple[int, int] | None]  # of each file, when it was read


# Kept beside the Dataset and not in it, since a changed copy no longer follows from these options.
_origins: WeakKeyDictionary[Dataset, _Origin] = WeakKeyDictionary()


def remembered(data: Dataset, options: ReadOptions) -> Dataset:
    """Return data that was just read, with full paths, and remember the options that gave it."""
    data = attrs.evolve(data, sources=tuple(str(Path(source).absolute()) for source in data.sources))
    settled = {name: _absolute(value) for name, value in attrs.asdict(options, recurse=False).items()}
    stamps = {path: _stamp(path) for path in map(Path, data.sources)}
    _origins[data] = _Origin(attrs.evolve(options, **settled), stamps)
    return data


def options_of(data: Dataset) -> ReadOptions | None:
    """Return the options that this very Dataset was read with."""
    origin = _origins.get(data)
    return origin.options if origin else None


def changed_since_reading(data: Dataset) -> list[Path]:
    origin = _origins.get(data)
    return [path for path, stamp in origin.stamps.items() if _stamp(path) != stamp] if origin else []


def described(options: ReadOptions) -> dict[str, Any]:
    """Return the options that were given, as plain values for run.json."""
    values = {name: _plain(value) for name, value in attrs.asdict(options, recurse=False).items()}
    return {name: value for name, value in values.items() if value not in (None, [])}


def can_be_saved(options: ReadOptions) -> bool:
    """A recipe can name files, but not tables that were only in memory."""
    values = described(options).values()
    return not any(
        value == _IN_MEMORY or (isinstance(value, list) and _IN_MEMORY in value) for value in values
    )


def checksums(files: Iterable[Path]) -> dict[str, str]:
    return {str(path.absolute()): checksum(path) for path in files if path.is_file()}


def changed_since_result(recipe: Path | None, inputs: Mapping[str, str]) -> list[str]:
    """If this is a result's own recipe, say which inputs are no longer what that result was made from."""
    if recipe is None or recipe.name != layout.RECIPE:
        return []
    try:
        earlier = Result(recipe.parent).record["inputs"]
    except InputError:
        return []
    # Compared by name, since format 1 holds paths as they were typed.
    names = {Path(path).name for path in earlier}
    changed = [Path(path).name for path, digest in inputs.items() if digest not in earlier.values()]
    changed = [name for name in changed if name in names]
    if not changed:
        return []
    return [f"This run does not repeat the recipe's own result: {some(changed)} changed after it was made."]


def _absolute(value: Any) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_absolute, value))
    return value.absolute() if isinstance(value, Path) else value


def _plain(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_plain(item) for item in value]
    if isinstance(value, Path):
        return str(value) if value.is_file() or value.is_dir() else _IN_MEMORY  # a pipe cannot be read again
    return value if isinstance(value, str | int | float | None) else _IN_MEMORY


def _stamp(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.is_file() else None
