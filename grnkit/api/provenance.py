"""What a result was made from, so that it can be repeated and a changed input is noticed."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Self
from weakref import WeakKeyDictionary

import attrs
import tomli
import tomli_w

from grnkit.core import Dataset, some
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


@attrs.frozen(kw_only=True)
class Provenance:
    """The files and options behind one run. Paths are full."""

    files: tuple[Path, ...]  # the data's and the gold standard's
    checksums: Mapping[str, str]  # of those that are still as they were read
    options: ReadOptions | None
    recipe_file: Path | None
    notes: tuple[str, ...]

    @classmethod
    def of(cls, data: Dataset, gold: Path | None, recipe: Path | None) -> Self:
        origin = _origins.get(data)
        stale = [path for path, stamp in origin.stamps.items() if _stamp(path) != stamp] if origin else []
        files = tuple(Path(path).absolute() for path in (*data.sources, gold) if path)
        checksums = {str(path): checksum(path) for path in files if path.is_file() and path not in stale}
        notes = [f"After the data was read, {some(path.name for path in stale)} changed."] if stale else []
        recipe = recipe.absolute() if recipe and recipe.is_file() else None
        if recipe and (changed := _changed_since_result(recipe, checksums)):
            notes.append(f"This run does not repeat the recipe's own result: {some(changed)} changed since.")
        options = origin.options if origin else None
        return cls(files=files, checksums=checksums, options=options, recipe_file=recipe, notes=tuple(notes))

    @property
    def saved_options(self) -> ReadOptions | None:
        """The [data] of the saved recipe, which can name files, but not tables that were only in memory."""
        values = self._given_options().values()
        in_memory = any(_IN_MEMORY in (value if isinstance(value, list) else [value]) for value in values)
        return None if in_memory else self.options

    @property
    def irreplaceable(self) -> tuple[Path, ...]:
        """A result's own recipe may be run into its folder again, unless comments would be lost with it."""
        if self.recipe_file is None:
            return self.files
        text = self.recipe_file.read_text(encoding="utf-8-sig")
        is_as_saved = text == tomli_w.dumps(tomli.loads(text))
        return self.files if is_as_saved else (*self.files, self.recipe_file)

    def record(self) -> dict[str, Any]:
        """Return the entries of run.json."""
        recipe_file = self.recipe_file and str(self.recipe_file)
        return {"inputs": self.checksums, "data_options": self._given_options(), "recipe_file": recipe_file}

    def _given_options(self) -> dict[str, Any]:
        given = attrs.asdict(self.options, recurse=False) if self.options else {}
        values = {name: _plain(value) for name, value in given.items()}
        return {name: value for name, value in values.items() if value not in (None, [])}


def _changed_since_result(recipe: Path, checksums: Mapping[str, str]) -> list[str]:
    """If this is a result's own recipe, name the inputs that are no longer what that result was made from."""
    if recipe.name != layout.RECIPE or not layout.holds_result(recipe.parent):
        return []
    earlier = Result(recipe.parent).record["inputs"]
    # Compared by name, since format 1 holds paths as they were typed.
    names = {Path(path).name for path in earlier}
    new = [Path(path).name for path, digest in checksums.items() if digest not in earlier.values()]
    return [name for name in new if name in names]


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
