"""The page is made to be mailed, and folders are often named after people. It names files, but no folder."""

import re
from collections.abc import Iterator
from pathlib import PureWindowsPath
from typing import Any

import attrs

from grnkit.core import Dataset
from grnkit.core.recipes.document import read_document
from grnkit.io.results.result import Result

_A_FOLDER = "(a folder)"
_ABSOLUTE = re.compile(r"~?/|[A-Za-z]:[\\/]|\\\\")
_FILE_IN_FOLDER = re.compile(r"[\\/].*\.[A-Za-z]\w{1,5}$")
# The folders of an absolute path that the result does not list, such as a sample named after its BAM file.
_ANY_FOLDERS = re.compile(r"(?<![\w.)/:])(?:~|[A-Za-z]:)?[\\/](?:[^\s\\/]+[\\/])+")


@attrs.frozen
class Privacy:
    files: tuple[str, ...]  # the names of the files that were read
    folders: frozenset[str]  # the names of all folders above them, and above the result

    @classmethod
    def of(cls, result: Result) -> Privacy:
        files = [_parts(path) for path in result.record["inputs"]]
        named = [text for text in _texts(read_document(result.recipe_path)) if _ABSOLUTE.match(text)]
        paths = [*files, *map(_parts, (*named, *result.data.sources, str(result.folder.resolve())))]
        names = dict.fromkeys(parts[-1] for parts in files)
        return cls(tuple(names), frozenset(part for parts in paths for part in parts).difference(names))

    def text(self, text: str) -> str:
        """Take the folders out of each path in a sentence, whether it is absolute or as the user typed it."""
        folder = "|".join(map(re.escape, sorted({*self.folders, ".", ".."}, key=len, reverse=True)))
        start = r"(?<![\w.-])(?:(?:~|[A-Za-z]:)?[\\/]+)?"
        above = rf"{start}(?:(?:{folder})[\\/]+)+"
        text = re.sub(rf"{above}(?:{folder})(?![\w\\/-]|\.\w)", _A_FOLDER, text)
        text = _ANY_FOLDERS.sub("", re.sub(above, "", text))
        for name in self.files:  # a path through a link has other folders than the recorded one
            text = re.sub(rf"(?<![^\s(])[^\s(]*[\\/](?={re.escape(name)})", "", text)
        return text

    def data(self, data: Dataset) -> Dataset:
        """Samples are often named after their files, and an unnamed condition after its sample."""
        samples = data.samples
        paths = {name for name in samples.names if _ABSOLUTE.match(name) or _FILE_IN_FOLDER.search(name)}
        short = {path: PureWindowsPath(path).name for path in paths}
        if len(set(short.values())) < len(short):  # only the folders told them apart
            short = {path: f"{short[path]} ({number})" for number, path in enumerate(sorted(paths), start=1)}
        columns: dict[str, Any] = {
            column: tuple(short.get(text, text) for text in getattr(samples, column))
            for column in ("names", "series", "condition")
        }
        return attrs.evolve(data, samples=attrs.evolve(samples, **columns)) if paths else data

    def recipe(self, part: Any) -> Any:
        """Return a recipe's tables with each path cut down to the name of its file."""
        if isinstance(part, dict):
            return {key: self.recipe(item) for key, item in part.items()}
        if isinstance(part, list):
            return [self.recipe(item) for item in part]
        if not isinstance(part, str):
            return part
        if _ABSOLUTE.match(part):
            name = PureWindowsPath(part).name
            return name if name in self.files else _A_FOLDER
        return self.text(part)


def _parts(path: str) -> tuple[str, ...]:
    """Windows' rules split at both kinds of slash, and a result may come from any system."""
    parsed = PureWindowsPath(path)
    return parsed.parts[bool(parsed.anchor) :]


def _texts(part: Any) -> Iterator[str]:
    if isinstance(part, str):
        yield part
    elif isinstance(part, dict | list):
        for item in part.values() if isinstance(part, dict) else part:
            yield from _texts(item)
