"""The one rule for everything that grnkit writes. It never replaces

- a file that the command, or the result that it works on, was made from,
- a file that belongs to a result, except by a new run into that folder, or
- a file in a result folder that it did not write itself.
"""

import hashlib
import json
import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path, PurePath
from typing import Any

from grnkit.core import Dataset, InputError, Network
from grnkit.core.recipes.document import read_document
from grnkit.io.results import layout

_protected: ContextVar[tuple[Path, ...]] = ContextVar("protected", default=())
# The second form is that of the pages in folders of format 1.
_OUR_PAGE = re.compile(rb'<meta name="generator" content="grnkit|: gene regulatory network</title>\n<style>')


@contextmanager
def protecting(*sources: object) -> Iterator[None]:
    """Keep these files from being replaced in this block, with all that these results were made from.

    A source is a path, a Result, a Network, a Dataset or a list of them. Anything else is not a file.
    """
    token = _protected.set((*_protected.get(), *_paths(sources)))
    try:
        yield
    finally:
        _protected.reset(token)


def _paths(source: object) -> Iterator[Path]:
    match source:
        case str() | os.PathLike():
            yield Path(source).expanduser()
        case Dataset() | Network():
            yield from map(Path, source.sources)
        case Mapping():
            yield from _paths(list(source.values()))
        case list() | tuple():
            for item in source:
                yield from _paths(item)
        case object(folder=Path() as folder):  # a Result
            yield folder


def require_replaceable(path: Path) -> None:
    """Raise InputError if writing this file would break the rule."""
    real = path.resolve()
    result = _result_around(real)
    if result and real.relative_to(result).parts[0] in (*layout.FILES, layout.WORK):
        raise InputError(f"{path} belongs to a result, and would be lost. Choose another name.")
    if not real.is_file():
        return
    require_no_input(path)
    if result and _is_input_of(result, real):
        raise InputError(f"The result {result} was made from {path}. Choose another name.")
    if result and not is_our_own(real):
        raise InputError(
            f"{path} is in a result folder, but is not as grnkit wrote it, and would be lost."
            " Move it, or choose another name."
        )


def require_no_input(path: Path) -> None:
    """Raise InputError if this file is protected, or if a protected result was made from it."""
    for source in _protected.get():
        if _same_file(source, path):
            raise InputError(f"{path} is an input of this command, and would be lost. Choose another name.")
        if layout.holds_result(source) and _is_input_of(source, path):
            raise InputError(f"The result {source} was made from {path}. Choose another name.")


def remember_as_our_own(path: Path) -> None:
    """Note the checksum of a file that was just written into a result folder."""
    if receipt := _receipt(path):
        with suppress(OSError):  # without a receipt, the file is merely kept from being replaced
            receipt.parent.mkdir(parents=True, exist_ok=True)
            receipt.write_text(checksum(path), encoding="ascii")


def is_our_own(path: Path) -> bool:
    """Whether grnkit wrote this file into a result folder, and nobody has changed it since."""
    receipt = _receipt(path)
    if receipt and receipt.is_file():
        return receipt.read_text(encoding="ascii") == checksum(path)
    with path.open("rb") as file:
        return path.name == layout.REPORT and bool(_OUR_PAGE.search(file.read(2000)))


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return "sha256:" + hashlib.file_digest(file, "sha256").hexdigest()


def _result_around(path: Path) -> Path | None:
    return next((folder for folder in path.parents if layout.holds_result(folder)), None)


def _receipt(path: Path) -> Path | None:
    path = path.resolve()
    if (result := _result_around(path)) is None:
        return None
    name = hashlib.sha256(os.fsencode(path.relative_to(result))).hexdigest()
    return result / layout.WORK / "receipts" / name


def _is_input_of(result: Path, path: Path) -> bool:
    """An input is known by its place or, if the study has been moved, by its name and checksum."""
    record: dict[str, Any] = json.loads(layout.locate(result, layout.RECORD).read_bytes())
    inputs, path = record.get("inputs") or {}, path.resolve()
    namesakes = {digest for name, digest in inputs.items() if PurePath(name).name == path.name}
    places = [*map(Path, inputs), *_paths(record.get("recipe_file")), *_named_in_recipe(result)]
    if namesakes:
        places += [folder / path.name for folder in places if folder.is_dir()]
    return any(_same_file(place, path) for place in places) or bool(namesakes and checksum(path) in namesakes)


def _named_in_recipe(result: Path) -> list[Path]:
    """The recipe has full paths, where the record of format 1 has them as they were typed."""
    try:
        recipe = read_document(layout.locate(result, layout.RECIPE))
    except InputError:
        return []
    return [path for path in _paths([recipe.get("data"), recipe.get("evaluate")]) if path.is_absolute()]


def _same_file(one: Path, other: Path) -> bool:
    return os.path.isfile(one) and os.path.isfile(other) and one.samefile(other)
