"""Decide what each column of a sample sheet is for."""

import re
import shlex
from collections.abc import Sequence
from typing import Self

import attrs
import numpy as np
import pandas as pd

from grnkit.core import Floats, InputError, natural_key, some
from grnkit.io import headings
from grnkit.io.design.sheet import Sheet
from grnkit.io.design.times import are_clock_times, parse_time
from grnkit.io.headings import is_pseudotime_heading, is_time_heading, plain
from grnkit.io.options import ReadOptions, as_options

_MOST_CELLS = 0.9  # the share of cells that an estimate of the whole pseudotime covers
_AGREEING = 0.5  # the rank correlation of two estimates that order the cells alike


@attrs.frozen(kw_only=True)
class Roles:
    """The heading of each column that has a role."""

    time: str | None
    day: str | None  # to which the time is added
    unit: str | None
    pseudotime: list[str]
    series: str | None
    conditions: list[str]
    replicate: str | None
    donor: str | None
    cell_type: str | None
    batch: str | None
    weight: str | None
    perturbations: dict[str, str]  # kind -> heading
    stimuli: dict[str, str]  # name -> heading

    @classmethod
    def of(cls, whole: Sheet, own: Sequence[str], options: ReadOptions, notes: list[str]) -> Self:
        """Options may name any column. Of the rest, those in ``own`` are known by their headings."""
        chosen = _chosen_columns(whole, options)
        named = [heading for found in chosen.values() for heading in found]
        sheet = whole.without(*(set(whole.columns) - {*own, *named}))
        free = sheet.without(*named)

        def one(role: str, spellings: frozenset[str]) -> str | None:
            found = chosen.get(role, free.find(spellings))
            exact = [heading for heading in found if plain(heading) == role] or found
            if len(exact) > 1:
                raise InputError(
                    f"{sheet.name}: {some(map(repr, exact))} could each be the {role}. Keep one."
                )
            return next(iter(exact), None)

        if "time" not in chosen and not chosen.get("pseudotime"):
            chosen["time"] = _time_columns(free)
            if not chosen["time"] and "pseudotime" not in chosen:
                chosen["pseudotime"] = _pseudotime_columns(free, notes)
        timing, series = chosen.get("time", []), one("series", headings.SERIES)
        replicates = free.find(headings.REPLICATE) or chosen.get("donor", free.find(headings.INDIVIDUAL))
        perturbations = {kind: one(kind, spellings) for kind, spellings in headings.PERTURBATION.items()}
        labelling = sheet.without(*chosen.get("donor", ()))
        clusters = sorted(h for h in labelling.columns if headings.CLUSTER.fullmatch(plain(h)))
        cell_types = sorted(
            labelling.find(headings.CELL_TYPE), key=lambda h: (plain(h) != "celltype", plain(h))
        )
        conditions = sorted(
            (h for h in free.columns if h not in timing and _is_condition(free, h)), key=plain
        )
        if series and cell_types and _only_labels_cells(sheet, cell_types[0], series, conditions):
            conditions = [heading for heading in conditions if heading != cell_types[0]]
        return cls(
            time=timing[-1] if timing else None,
            unit=one("timeunit", headings.TIME_UNIT) if timing else None,
            day=timing[0] if len(timing) > 1 else None,
            pseudotime=chosen.get("pseudotime", []),
            series=series,
            conditions=chosen.get("condition", conditions),
            donor=min(chosen.get("donor", sheet.find(headings.INDIVIDUAL)), key=plain, default=None),
            cell_type=next(iter(chosen.get("cell-type", cell_types + clusters)), None),
            replicate=min(replicates, key=plain, default=None),
            batch=one("batch", headings.BATCH),
            weight=one("weight", headings.WEIGHT),
            perturbations={kind: heading for kind, heading in perturbations.items() if heading},
            stimuli={found[1].strip(): h for h in free.columns if (found := headings.STIMULUS.match(h))},
        )

    @property
    def timing(self) -> list[str]:
        """The columns that together give a sample's time."""
        return [heading for heading in (self.time, self.day) if heading]

    def by_heading(self) -> dict[str, str]:
        single = ("cell_type", "day", "time", "unit", "series", "replicate", "donor", "batch", "weight")
        return {
            **{getattr(self, role): role.replace("_", " ") for role in single if getattr(self, role)},
            **dict.fromkeys(self.pseudotime, "pseudotime"),
            **dict.fromkeys(self.conditions, "condition"),
            **{heading: kind for kind, heading in self.perturbations.items()},
            **dict.fromkeys(self.stimuli.values(), "stimulus"),
        }


def _chosen_columns(sheet: Sheet, options: ReadOptions) -> dict[str, list[str]]:
    """Return the columns that each option --ROLE-column names. The word `none` gives an empty list."""
    time = options.time_column or ""
    given: dict[str, Sequence[str | None]] = {
        "time": [time] if time in sheet.columns else time.split("+", 1),
        "series": [options.series_column],
        "batch": [options.batch_column],
        "donor": [options.donor_column],
        "cell-type": [options.cell_type_column],
        "condition": options.condition_columns,
        "pseudotime": options.pseudotime_columns,
    }
    return {
        role: [sheet.column(name, f"--{role}-column") for name in names if name and name.lower() != "none"]
        for role, names in given.items()
        if any(names)
    }


def _is_condition(sheet: Sheet, heading: str) -> bool:
    word = plain(heading)
    if headings.FACTOR.match(heading):
        return word not in headings.DESIGN - headings.CONDITION and not is_time_heading(heading)
    if word not in headings.CONDITION:
        return False
    # To the SRA, an Experiment is one library.
    cells = set(sheet.text(heading))
    is_id = word == "experiment" and len(cells) == sheet.size and len(sheet.find(headings.CONDITION)) > 1
    return not is_id and not all(map(headings.ACCESSION.fullmatch, cells))


def _only_labels_cells(sheet: Sheet, cell_type: str, series: str, conditions: Sequence[str]) -> bool:
    """Whether cell types make no conditions: a series holds several, or other columns part them."""
    others = [heading for heading in conditions if heading != cell_type]
    mixed = {pair for pair in zip(sheet.labels(series), sheet.labels(cell_type), strict=True) if pair[0]}
    return len(mixed) > len(dict(mixed)) or bool(others and not sheet.splits(cell_type, others))


def _time_columns(sheet: Sheet) -> list[str]:
    """Return the column of times, after that of days if the times start again each day."""
    found = [heading for heading in sheet.columns if is_time_heading(heading)]
    varying = [heading for heading in found if sheet.splits(heading, [])]
    days = [h for h in sheet.columns if headings.DAY.fullmatch(plain(h)) and sheet.splits(h, [])]
    within_day = [heading for heading in found if heading not in days]
    if days and len(within_day) == 1:
        day, time = max(days, key=is_time_heading), within_day[0]
        cells = sheet.text(time)
        # A stopwatch starts at 00:00 on each date, and runs for less than half a day.
        if are_clock_times(cells):
            minutes = pd.Series([(parse_time(cell) or (np.nan,))[0] for cell in cells])
            stopwatch = (minutes.groupby(sheet.text(day)).min() == 0).all() and minutes.max() < 12 * 60
            return [time] if stopwatch else [day, time]
        if day in found and sheet.splits(day, [time, *sheet.find(headings.DESIGN - headings.INDIVIDUAL)]):
            raise InputError(
                f"{sheet.name}: {day!r} and {time!r} both hold times. If they add up, give --time-column"
                f" {shlex.quote(f'{day}+{time}')}; otherwise name one of them."
            )
    found = varying or found
    exact = [heading for heading in found if plain(heading) == "time"] or found
    if len(exact) <= 1:
        return exact or [h for h in sheet.columns if _holds_times(sheet, h)][:1]
    # Beside real times there is often a label for each, such as T1, T2, T3.
    timed = [h for h in exact if all(parse_time(c) and c[:1] not in "Tt" for c in set(sheet.text(h)) - {""})]
    with_unit = [heading for heading in timed if "point" not in plain(heading)] or timed
    if with_unit and not any(sheet.splits(one, [other]) for one in exact for other in exact):
        return [min(with_unit, key=plain)]
    advice = as_options("--time-column", exact, " or ")
    raise InputError(f"{sheet.name}: {some(map(repr, exact))} could each be the time. Give {advice}.")


def _holds_times(sheet: Sheet, heading: str) -> bool:
    """Whether a column under another heading plainly holds times: each has a unit, as in 0 h and 30 min."""
    word = plain(heading)
    if word in headings.DESIGN or (headings.HARMLESS.search(word) and not headings.FACTOR.match(heading)):
        return False
    if not all(cell[:1].isdigit() for cell in sheet.take(np.arange(min(5, sheet.size))).text(heading)):
        return False
    cells = set(sheet.text(heading))
    spelled = all(re.fullmatch(r"0|[\d.,]+\s*(?![MmSsWwYy]$)[a-zA-Z]+", c) and parse_time(c) for c in cells)
    return spelled and len(cells) > 1


def _pseudotime_columns(sheet: Sheet, notes: list[str]) -> list[str]:
    """Columns are branches, unless they are named for different methods and one covers nearly all cells."""
    found = list(filter(is_pseudotime_heading, sheet.columns)) or sheet.find(headings.OTHER_PSEUDOTIMES)
    found.sort(key=lambda heading: natural_key(heading.lower()))
    if len({re.sub(r"\d+|(?<=[\W_])\w$", "", heading) for heading in found}) < 2:
        return found
    times = pd.DataFrame({heading: pseudotimes_in(sheet, heading) for heading in found})
    whole = times.columns[times.count() >= _MOST_CELLS * times.notna().any(axis=1).sum()].tolist()
    if not whole:
        return found
    if whole == found and (times.corr(method="spearman") > _AGREEING).all(axis=None):
        notes.append(
            f"{some(map(repr, found))} are estimates of one pseudotime. The first was used;"
            " --pseudotime-column chooses another."
        )
        return found[:1]
    advice = as_options("--pseudotime-column", whole, " or ")
    raise InputError(
        f"{sheet.name}: {some(map(repr, found))} seem to be rival estimates of pseudotime. Give {advice}, or"
        " that option once for each branch."
    )


def pseudotimes_in(sheet: Sheet, heading: str) -> Floats:
    """scanpy gives infinity to the cells that it cannot reach."""
    finite = ["" if cell.lower() == "inf" else cell for cell in sheet.text(heading)]
    rows = [f"in row {row + 1}" for row in range(sheet.size)]
    return attrs.evolve(sheet, columns={heading: finite}).numbers(heading, rows)
