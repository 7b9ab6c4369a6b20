"""Numbers as they are written in different countries."""

import re
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from grnkit.core import Bools, Floats, InputError

MISSING = frozenset(
    spelling
    for word in ("", "NA", "N/A", "NaN", "null", "None", "#N/A", "<NA>", "Undetermined")
    for spelling in (word, word.lower(), word.upper())
)
_MANY = 20
_TYPOGRAPHY = str.maketrans(
    {"\u2212": "-", "\u00a0": " ", "\u202f": " ", "\u2009": " ", "\u2019": "'", "\uff0e": "."}
)


def _pattern(mark: str, grouping: str) -> re.Pattern[str]:
    whole = rf"(?:[1-9]\d{{0,2}}(?:[{grouping} ']\d{{3}})+|\d+)"
    return re.compile(rf"[+-]?(?:{whole}(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?")


_NUMBER = {".": _pattern(".", ","), ",": _pattern(",", ".")}
_TO_PYTHON = {".": str.maketrans("", "", ", '"), ",": str.maketrans(",", ".", ". '")}


def as_cell(value: object) -> str:
    """Write a value as it would stand in a file."""
    if pd.isna(value) is True:
        return ""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


def is_number(cell: str) -> bool:
    cell = cell.translate(_TYPOGRAPHY)
    return bool(_NUMBER["."].fullmatch(cell) or _NUMBER[","].fullmatch(cell))


def evident_mark(cells: Iterable[str]) -> str | None:
    """Return the decimal mark of the first cell that can be read only one way, such as 0,5 but not 1,234."""
    for cell in cells:
        if "." in cell or "," in cell:
            fits = [mark for mark in ".," if _NUMBER[mark].fullmatch(cell.translate(_TYPOGRAPHY))]
            if len(fits) == 1:
                return fits[0]
    return None


def decimal_mark(cells: Sequence[str], place: str, separator: str = "\t") -> str:
    """Return the decimal mark of these cells, or ask for it if 1,234 could be either of two numbers."""
    if mark := evident_mark(cells):
        return mark
    if not any("." in cell or "," in cell for cell in cells):
        return "."
    numbers = [cell for cell in cells if is_number(cell)]
    # Among many whole numbers of three digits and none of four, a mark before three digits parts thousands.
    whole = {cell for cell in numbers if cell.isdecimal()}
    marks = {mark for mark in ".," if any(mark in cell for cell in numbers)}
    if len(marks) == 1 and sum(len(cell) == 3 for cell in whole) >= _MANY / 2 and max(map(len, whole)) == 3:
        return "," if marks == {"."} else "."
    # Semicolons come from countries that write 1.234 for 1234, and so may counts with a few such numbers.
    foreign = ".," if separator == ";" or len(whole) >= _MANY else ","
    doubtful = [cell for mark in foreign for cell in cells if mark in cell and is_number(cell)]
    if not doubtful:
        return "."
    for mark in foreign:  # a mark in every one of many numbers does not part thousands
        if all(mark in cell for cell in numbers) and (
            len(numbers) >= _MANY or (separator, mark) == (";", ",")
        ):
            return mark
    raise InputError(
        f"{place}: {doubtful[0]!r} may have a decimal mark or a thousands mark. Save the numbers without"
        " thousands marks and with a decimal point or, for an expression table, give --decimal point|comma."
    )


def parse_numbers(cells: Sequence[str], mark: str) -> tuple[Floats, Bools]:
    """Return the numbers, NaN where there is none, and which cells are neither a number nor missing."""
    parsed: dict[str, float] = {}
    for cell in set(cells):
        if _NUMBER[mark].fullmatch(typed := cell.translate(_TYPOGRAPHY)):
            parsed[cell] = float(typed.translate(_TO_PYTHON[mark]))
        elif cell in MISSING:
            parsed[cell] = np.nan
    values = np.array([parsed.get(cell, np.inf) for cell in cells], float)
    bad = np.isinf(values)
    return np.where(bad, np.nan, values), bad
