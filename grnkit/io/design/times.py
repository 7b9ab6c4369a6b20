"""Times as they are written: 30, 0.5h, ZT4, day 2, 1h30min, 01:30."""

import re
import unicodedata
from collections.abc import Collection, Sequence

import numpy as np

from grnkit.core import Floats, InputError
from grnkit.io.headings import TIME_WORDS, UNITS, plain, words
from grnkit.io.tables.numbers import MISSING

type Time = tuple[float, str]  # a number and its unit, which may be ""

_DAY = 86_400
_SECONDS = {"s": 1, "min": 60, "h": 3600, "days": _DAY, "weeks": 7 * _DAY, "years": 365.25 * _DAY}
_SECONDS["months"] = _SECONDS["years"] / 12
NUMBER = r"\d+(?:[.,p]\d+)?"
SUFFIX = "|".join(sorted(UNITS, key=len, reverse=True))
PREFIX = "|".join([*TIME_WORDS, "zt", "ct", "days?", "d", "hours?", "hr", "h", "min", "weeks?", "wk"])

_STEADY = words("steady steadystate ss") | {""}
_PART = re.compile(rf"({NUMBER}(?:e[+-]?\d+)?|[.,]\d+)[\s_]*({SUFFIX})?(?![a-z])[.,]?\s*")
_START = re.compile(rf"(?:({PREFIX}|time point|e)[\s_=:]*)?([+-]?)")
_CLOCK = re.compile(
    r"(\d+)(?:(?::|h(?=\d\d$))([0-5]\d)(?::([0-5]\d))?|(?= ?[ap]\.?m\b))(?: ?([ap])\.?m\b\.?| ?h$)?"
)
_DIGITAL_CLOCK = re.compile(r"[0-2]\d\.?[0-5]\d")
_FRACTION = re.compile(
    rf"(?<![\d./])(?:(\d+)[ _]?)?([¼½¾])|(?<![\d./])(?:(\d+) )?(1/[24]|3/4)(?=[ _]?(?:{SUFFIX})(?![a-z]))",
    re.IGNORECASE,
)
_MOST_MONTHS = 36  # that anyone writes as 36m


def to_float(number: str) -> float:
    return float(number.replace(",", ".").replace("p", "."))


def with_decimal_fractions(text: str) -> str:
    """Write 1 1/2 h and 1½h as 1.5."""

    def decimal(found: re.Match[str]) -> str:
        part = unicodedata.numeric(found[2]) if found[2] else int(found[4][0]) / int(found[4][2])
        return str(int(found[1] or found[3] or 0) + part)

    return _FRACTION.sub(decimal, text)


def parse_time(cell: str) -> Time | None:
    """Return a cell's time, NaN for a steady state, or None if it is no time."""
    text = with_decimal_fractions(cell.lower().replace("\u2212", "-"))
    if cell in MISSING or plain(text) in _STEADY:
        return np.nan, ""
    text = re.sub(r"(?<=\d)['\u2032]$", "min", text)
    text = _CLOCK.sub(_in_minutes, re.sub(r"(?<=\d)_(?=\d)", ".", text))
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
    sign = -1 if start[2] == "-" else 1
    if len(parts) == 1:
        return sign * parts[0][0], parts[0][1]
    numbers, unit = in_one_unit(
        [(number, unit.replace("m", "min", unit == "m")) for number, unit in parts], ""
    )
    return sign * float(numbers.sum()), unit


def _in_minutes(clock: re.Match[str]) -> str:
    hours = int(clock[1]) % 12 + 12 * (clock[4] == "p") if clock[4] else int(clock[1])
    return f"{hours * 60 + int(clock[2] or 0) + int(clock[3] or 0) / 60}min"


def are_clock_times(cells: Collection[str]) -> bool:
    """Whether all could be times of day: 08:00, 8 pm, 08.00 or 0800."""
    given = {cell.lower() for cell in set(cells) - MISSING}
    if any(cell.startswith("0") for cell in given) and all(map(_DIGITAL_CLOCK.fullmatch, given)):
        return max(given) < "24"
    return bool(given) and all((clock := _CLOCK.fullmatch(cell)) and int(clock[1]) < 24 for cell in given)


def in_one_unit(times: Sequence[Time], place: str) -> tuple[Floats, str]:
    """Convert to the smallest unit in use, so that whole numbers stay whole."""
    if any(unit == "m" for _, unit in times):
        meant = _minutes_or_months(list(dict.fromkeys(times)), place)
        times = [(number, meant if unit == "m" else unit) for number, unit in times]
    numbers = np.array([number for number, _ in times], float)
    units = {unit for number, unit in times if unit and abs(number) > 0} or {
        unit for _, unit in times if unit
    }
    if len(units) <= 1:
        return numbers, next(iter(units), "")
    if bare := [number for number, unit in times if not unit and abs(number) > 0]:
        raise InputError(f"{place}: times are in {' and '.join(sorted(units))}, but {bare[0]:g} has no unit.")
    smallest = min(units, key=_SECONDS.__getitem__)
    factors = [_SECONDS[unit or smallest] / _SECONDS[smallest] for _, unit in times]
    return np.round(numbers * factors, 9), smallest


def _minutes_or_months(times: list[Time], place: str) -> str:
    """Beside hours, 3m is minutes, and beside weeks it is months. Otherwise the order of the rows tells."""
    others = {unit for number, unit in times if abs(number) > 0} - {"m", ""}
    short, long = others & {"s", "h"}, others & {"weeks", "months", "years"}
    largest = max(number for number, unit in times if unit == "m")
    if not others or largest > _MOST_MONTHS or (short and not long):
        return "min"
    if (long and not short) or "min" in others:
        return "months"
    for meant in ("min", "months"):
        seconds = [number * _SECONDS[meant if unit == "m" else unit] for number, unit in times if unit]
        if seconds == sorted(seconds):
            return meant
    raise InputError(
        f"{place}: {largest:g}m may be minutes or months. Write {largest:g}min or {largest:g}mo."
    )
