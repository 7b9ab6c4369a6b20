"""Times as they are written: 30, 0.5h, ZT4, day 2, 1h30min, 01:30."""

import re
from collections.abc import Sequence
from datetime import datetime

import numpy as np

from grnkit.core import Floats, InputError
from grnkit.io.headings import plain, words
from grnkit.io.tables.numbers import MISSING

type Time = tuple[float, str]  # a number and its unit, which may be ""

_SECONDS = {"s": 1, "min": 60, "h": 3600, "days": 86_400, "weeks": 604_800, "months": 2_629_800}
UNITS = {
    spelling: unit
    for unit, spellings in {
        "s": "s sec secs second seconds",
        "min": "m mn min mins minute minutes",
        "h": "h hr hrs hour hours hpf hpi hpt zt ct",
        "days": "d day days dpf dpi dpa dag",
        "weeks": "w wk wks week weeks",
        "months": "mo month months",
    }.items()
    for spelling in spellings.split()
}
_TIME_WORDS = ("timepoints", "timepoint", "times", "time", "tp", "t")
NUMBER = r"\d+(?:[.,p]\d+)?"
SUFFIX = "|".join(sorted(UNITS, key=len, reverse=True))
PREFIX = "|".join([*_TIME_WORDS, "zt", "ct", "days?", "d", "hours?", "hr", "h", "min", "weeks?", "wk"])

_STEADY = words("steady steadystate ss") | {""}
_PART = re.compile(rf"({NUMBER}(?:e[+-]?\d+)?|[.,]\d+)[\s_]*({SUFFIX})?(?![a-z])\.?\s*")
_START = re.compile(rf"(?:({PREFIX}|time point|e)[\s_=:]*)?([+-]?)")
_CLOCK = re.compile(r"(\d+):([0-5]\d)(?::([0-5]\d))?")
_TIME_HEADING = re.compile(
    rf"(?:sampling|collection|harvest|elapsed|treatment)?(?:{'|'.join(_TIME_WORDS)})(?:in)?({SUFFIX})?"
    r"|(?:time|hours|days|minutes)(?:post|after|since)\w+"
)


def is_time_heading(heading: str) -> bool:
    word = plain(heading)
    return bool(_TIME_HEADING.fullmatch(word)) or (word in UNITS and word not in words("s m w d mo mn"))


def heading_unit(heading: str) -> str:
    found = _TIME_HEADING.fullmatch(word := plain(heading))
    return UNITS.get((found[1] or "") if found else word, "")


def to_float(number: str) -> float:
    return float(number.replace(",", ".").replace("p", "."))


def parse_time(cell: str) -> Time | None:
    """Return a cell's time, NaN for a steady state, or None if it is no time."""
    text = cell.lower().replace("\u2212", "-")
    if cell in MISSING or plain(text) in _STEADY:
        return np.nan, ""
    if clock := _CLOCK.fullmatch(text):
        return int(clock[1]) * 60 + int(clock[2]) + int(clock[3] or 0) / 60, "min"
    start = _START.match(text)
    assert start  # everything in the pattern is optional
    parts, at = [], start.end()
    while part := _PART.match(text, at):
        parts.append((to_float(part[1]), UNITS.get(part[2] or start[1] or "", "")))
        at = part.end()
    if not parts or not re.fullmatch(r"((post|after)\b.*)?", text[at:]):
        return None
    if len(parts) == 2 and (parts[0][1], parts[1][1]) == ("h", ""):  # 1h30
        parts[1] = parts[1][0], "min"
    if len(parts) > 1 and not all(unit for _, unit in parts):
        return None
    numbers, unit = in_one_unit(parts, "")
    return (-1 if start[2] == "-" else 1) * float(numbers.sum()), unit


def in_one_unit(times: Sequence[Time], place: str) -> tuple[Floats, str]:
    """Convert to the smallest unit in use, so that whole numbers stay whole."""
    numbers = np.array([number for number, _ in times], float)
    units = {unit for number, unit in times if unit and number} or {unit for _, unit in times if unit}
    if len(units) <= 1:
        return numbers, next(iter(units), "")
    if bare := [number for number, unit in times if not unit and abs(number) > 0]:
        raise InputError(f"{place}: times are in {' and '.join(sorted(units))}, but {bare[0]:g} has no unit.")
    smallest = min(units, key=_SECONDS.__getitem__)
    factors = [_SECONDS[unit or smallest] / _SECONDS[smallest] for _, unit in times]
    return np.round(numbers * factors, 9), smallest


def read_times(
    cells: Sequence[str], units: Sequence[str], samples: Sequence[str], place: str
) -> tuple[Floats, str]:
    """Return a column's times and their unit. ``units`` says, for each cell, what a bare number is in."""
    parsed = {cell: parse_time(cell) for cell in set(cells)}
    if all(time is None or np.isnan(time[0]) for time in parsed.values()):
        parsed |= _hours_since_first([cell for cell, time in parsed.items() if time is None])
    times = []
    for cell, unit, sample in zip(cells, units, samples, strict=True):
        if (time := parsed[cell]) is None or np.isinf(time[0]):
            raise InputError(
                f"{place}, sample {sample!r}: {cell[:40]!r} is not a time. Write a number, with or without"
                " a unit (30, 0.5h, day 2), or nothing for a steady state; or give --time-column none."
            )
        times.append((time[0], time[1] or unit))
    return in_one_unit(times, place)


def _hours_since_first(cells: list[str]) -> dict[str, Time]:
    """Read dates of the one spelling that cannot be mistaken, 2024-03-01 08:30."""
    try:
        dates = {cell: datetime.fromisoformat(cell) for cell in cells}
        first = min(dates.values())
    except TypeError, ValueError:
        return {}
    return {cell: ((date - first).total_seconds() / 3600, "h") for cell, date in dates.items()}
