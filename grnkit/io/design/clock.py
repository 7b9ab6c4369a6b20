"""Turn a sheet's column of times into numbers, where that takes other rows or columns: dates and clocks."""

import re
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from grnkit.core import Floats, InputError, some
from grnkit.io.design.roles import Roles
from grnkit.io.design.sheet import Sheet
from grnkit.io.design.times import are_clock_times, in_one_unit, parse_time
from grnkit.io.headings import START, UNITS, WEEKDAYS, heading_unit, plain
from grnkit.io.tables.numbers import MISSING, decimal_mark, is_number, parse_numbers

_DAY = 24 * 60  # minutes
_YEAR_LAST = re.compile(r"(\d\d?)([/.-])(\d\d?)\2(\d{4}|\d\d)\b(.*)")
_PLAIN_DATE = re.compile(
    r"(19|20)\d\d([-/.]\d\d?[-/.]\d|[01]\d[0-3]\d(\d{4})?($|\D)).*|.*[a-z]{3}.*\d\d.*", re.IGNORECASE
)


def sheet_times(sheet: Sheet, names: Sequence[str], roles: Roles, notes: list[str]) -> Floats:
    """Return each sample's time, or NaN for a steady state."""
    if roles.time is None:
        return np.full(sheet.size, np.nan)
    place = f"{sheet.name}, column {roles.time!r}"
    time, unit = _column_times(sheet, roles.time, roles.unit, names)
    if roles.day is not None:
        days, day_unit = _column_times(sheet, roles.day, None, names)
        both = [(at, unit or "h") for at in time] + [(at, day_unit or "days") for at in days]
        numbers, unit = in_one_unit(both, place)
        days = numbers[sheet.size :]
        time = numbers[: sheet.size] + days - _first_days(days, sheet, roles)
        notes.append(f"Each time is the sum of {roles.day!r} and {roles.time!r}.")
    elif are_clock_times(sheet.text(roles.time)):
        courses = sheet.groups([*roles.conditions, *filter(None, [roles.series, roles.replicate])])
        time = _past_midnight(time, courses, place, notes)
    elif unit in ("", "h"):
        time = _hours_past_midnight(time, notes)
    if roles.series:
        series, cells = sheet.labels(roles.series), sheet.text(roles.time)
        timed = {name for name, at in zip(series, time, strict=True) if name and not np.isnan(at)}
        blank = [names[row] for row, cell in enumerate(cells) if cell in MISSING and series[row] in timed]
        if blank:
            raise InputError(
                f"{place}: samples of a series have no time: {some(blank)}. For a steady state, write"
                " `steady`."
            )
    elif lacking := [names[row] for row, cell in enumerate(sheet.text(roles.time)) if cell in MISSING]:
        notes.append(f"Samples with no time are steady states: {some(lacking)}.")
    if unit:
        notes.append(f"Times are in {unit}.")
    return time


def _column_times(
    sheet: Sheet, heading: str, units_in: str | None, names: Sequence[str]
) -> tuple[Floats, str]:
    cells, place = sheet.text(heading), f"{sheet.name}, column {heading!r}"
    distinct = sorted(set(cells))
    parsed = {cell: parse_time(cell) for cell in distinct}
    numbers = parse_numbers(distinct, decimal_mark(distinct, place, sheet.separator))[0]
    if not are_clock_times(distinct):
        parsed |= {
            cell: (at, "") for cell, at in zip(distinct, numbers.tolist(), strict=True) if not np.isnan(at)
        }
    else:
        parsed |= {cell: parse_time(f"{cell[:2]}:{cell[-2:]}") for cell in distinct if is_number(cell)}
    given = [cell for cell, time in parsed.items() if time is None or not np.isnan(time[0])]
    parsed |= {cell: (hours, "h") for cell, hours in _hours_since_first(given, place).items()}
    parsed |= {cell: (days, "days") for cell, days in _days_since_first(cells).items()}
    if min((time[0] for time in parsed.values() if time and not np.isnan(time[0])), default=0) > 0:
        parsed |= {cell: (0.0, "") for cell in distinct if plain(cell) in START}
    units = sheet.text(units_in) if units_in else [""] * sheet.size
    unit_of = {cell: UNITS.get(plain(cell), heading_unit(heading)) for cell in set(units)}
    times = []
    for cell, unit, sample in zip(cells, units, names, strict=True):
        time = parsed[cell]
        if time is None or np.isinf(time[0]):
            raise InputError(
                f"{place}, sample {sample!r}: {cell[:40]!r} is not a time. Write a number, with or without"
                " a unit (30, 0.5h, day 2), or nothing for a steady state; or give --time-column none."
            )
        times.append((time[0], time[1] or unit_of[unit]))
    return in_one_unit(times, place)


def _hours_since_first(cells: list[str], place: str) -> dict[str, float]:
    """Read the cells as dates, if all are. 01/02/2024 needs another date to show which number is the day."""
    parts = [found for found in map(_YEAR_LAST.fullmatch, cells) if found]
    if cells and len(parts) == len(cells):
        orders = [(3, 1)] if parts[0][2] == "." else [(3, 1), (1, 3)]  # where the month and the day stand
        spellings = [
            [f"{('20' + part[4])[-4:]}-{part[month]}-{part[day]}{part[5]}" for part in parts]
            for month, day in orders
            if all(int(part[month]) <= 12 for part in parts)
        ]
    elif cells and all(
        _PLAIN_DATE.fullmatch(cell) and not (cell[0].isalpha() and parse_time(cell)) for cell in cells
    ):
        spellings = [cells] if all(cell[:8].isdecimal() or not parse_time(cell) for cell in cells) else []
    else:
        return {}
    readings = set()
    for spelled in spellings:
        dates = pd.to_datetime(spelled, format="mixed", errors="coerce", utc=True)
        if not dates.hasnans:
            readings.add(tuple((dates - dates.min()).total_seconds() / 3600))
    if len(readings) > 1:
        raise InputError(
            f"{place}: {some(cells, 3)} may have the day or the month first. Write dates as 2024-03-01."
        )
    return dict(zip(cells, readings.pop(), strict=True)) if readings else {}


def _first_days(days: Floats, sheet: Sheet, roles: Roles) -> Floats | float:
    """Replicates that were grown on other dates each count from their own first day."""
    run = roles.replicate or roles.series
    if "date" not in plain(roles.day):
        return 0.0
    if run is None:
        return np.nanmin(days)
    runs = pd.DataFrame({"day": days, "time": sheet.text(roles.time or "")}).groupby(sheet.labels(run))
    alike = runs["time"].first().nunique() == 1 and (runs["time"].nunique() > 1).all()
    return runs["day"].transform("min").to_numpy() if alike else np.nanmin(days)


def _past_midnight(
    minutes: Floats, courses: Sequence[tuple[str, ...]], place: str, notes: list[str]
) -> Floats:
    """Add a day wherever a course's rows step past midnight, as from 20:00 to 00:00."""
    rows_of = defaultdict(list)
    for row in np.flatnonzero(~np.isnan(minutes)).tolist():
        rows_of[courses[row]].append(row)
    if max(map(len, rows_of.values())) < 3:  # a mouse for each sample makes no course
        rows_of = defaultdict(list, {(): np.flatnonzero(~np.isnan(minutes)).tolist()})
    times = minutes.copy()
    for rows in rows_of.values():
        steps, distinct = np.diff(minutes[rows]), np.unique(minutes[rows])
        gaps = np.diff(distinct, append=distinct[0] + _DAY)  # round the clock
        night = steps[steps < 0] + _DAY
        visits = np.count_nonzero(steps) + 1
        # A longer step back to a time that was visited already only begins the next replicate.
        longest = steps.max(initial=0) * (2 if visits == len(distinct) else 1)
        wraps = night.size and night.max() <= longest and max(night.max(), steps.max()) <= _DAY / 2
        if wraps and visits <= 1.5 * len(distinct):
            times[rows] += _DAY * np.r_[0, np.cumsum(steps < 0)]
        elif wraps or (gaps[:-1].max(initial=0) > _DAY / 2 and gaps[-1] <= np.median(gaps)):
            raise InputError(
                f"{place}: the clock times do not show on which day each sample was taken. Add a column"
                " `day` or `date`, or a column `replicate` if they repeat one day; or"
                " write hours since the start."
            )
    if (times > minutes).any():
        notes.append("The clock times run past midnight, in the order of the rows.")
    return times


def _hours_past_midnight(hours: Floats, notes: list[str]) -> Floats:
    """18, 22, 2, 6 are hours of the day: in that order they take short steps, and sorted they leave a gap."""
    order = pd.unique(hours[~np.isnan(hours)])
    if len(order) < 4 or order.min() < 0 or order.max() > 24 or order[-1] >= order[0]:
        return hours
    steps, gap = np.diff(order), order[0] - order[-1]
    night, longest = steps[steps < 0] + 24, steps.max()
    if len(night) > 1 or not 0 < night[0] <= longest <= gap:
        return hours
    if longest == gap and 0 in order:  # the rows of a course that starts at 0 may just be out of order
        notes.append(f"Times were sorted. If they run past midnight, write them as {order[0]:g}:00.")
        return hours
    notes.append("The hours run past midnight, in the order of the rows. If they do not, sort the rows.")
    return np.where(hours < order[0], hours + 24, hours)


def _days_since_first(cells: Sequence[str]) -> dict[str, float]:
    """Read the cells as days of the week, if all are, and the rows go through one week in order."""
    named = [cell for cell in dict.fromkeys(cells) if cell not in MISSING]
    if not all(plain(cell) in WEEKDAYS for cell in named):
        return {}
    days = [(WEEKDAYS[plain(cell)] - WEEKDAYS[plain(named[0])]) % 7 for cell in named]
    return dict(zip(named, days, strict=True)) if days == sorted(days) else {}
