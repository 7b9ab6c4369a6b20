"""Rewrite the metadata of SDRF, GEO, maSigPro, the Inferelator and DREAM5 as an ordinary sample sheet."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

import attrs
import numpy as np

from grnkit.core import InputError, some
from grnkit.io import headings
from grnkit.io.design.sheet import Sheet
from grnkit.io.design.times import parse_time
from grnkit.io.headings import is_pseudotime_heading, is_time_heading, plain
from grnkit.io.tables.numbers import MISSING, is_number

_CHAINED = ("ists", "prevcol", "delt", "condname")
_COMPENDIUM = "experiment perturbations perturbationlevels treatment deletedgenes overexpressedgenes"


def in_usual_layout(sheet: Sheet) -> Sheet:
    by_word = {plain(heading): heading for heading in sheet.columns}
    if "prevcol" in by_word or "delt" in by_word:
        if missing := [word for word in _CHAINED[1:] if word not in by_word]:
            raise InputError(f"{sheet.name} looks like Inferelator metadata, but lacks {some(missing)}.")
        return _from_chains(sheet, by_word)
    if all(word in by_word for word in (*_COMPENDIUM.split(), "time")):
        return _from_compendium(sheet, by_word)
    if Path(sheet.name).name.lower().startswith("pseudotime.") and any(
        map(is_pseudotime_heading, sheet.columns)
    ):
        # BEELINE's simulator adds its own time and run number, which are not to be used.
        return sheet.without(*(by_word[word] for word in ("time", "experiment") if word in by_word))
    return _from_sdrf(sheet) if any("[" in heading for heading in sheet.columns) else _filled_down(sheet)


def _filled_down(sheet: Sheet) -> Sheet:
    """Merged cells are saved as a label and then blanks. Other blanks do not come in blocks of one size."""
    for heading in [*filter(is_time_heading, sheet.columns), *sheet.find(headings.CONDITION)]:
        cells = sheet.text(heading)
        labels = list(filter(None, cells))
        block = sheet.size // max(1, len(labels))
        smallest = 2 if is_time_heading(heading) else 3  # every other sample may be an untreated one
        if block >= smallest and len(set(labels)) > 1 and cells[::block] == labels:
            filled = np.repeat(np.array(labels, object), block)[: sheet.size]
            note = f"The blank cells of {heading!r} were taken for merged cells, and filled from above."
            sheet = sheet.setting({heading: filled}, note)
    return sheet


def _from_sdrf(sheet: Sheet) -> Sheet:
    """A Unit belongs to the numbers beside it, and a Factor Value repeats one of the Characteristics."""
    factors = {plain(heading) for heading in sheet.columns if headings.FACTOR.match(heading)}
    columns, order = dict(sheet.columns), list(sheet.columns)
    for at, heading in enumerate(order):
        numeric = [
            h for h in order[max(0, at - 1) : at + 2] if h != heading and any(map(is_number, sheet.text(h)))
        ]
        if numeric and re.match(r"unit\s*\[", heading, re.IGNORECASE):
            pairs = zip(sheet.text(numeric[0]), sheet.text(heading), strict=True)
            columns[numeric[0]] = [
                f"{value} {unit}".strip() if is_number(value) else value for value, unit in pairs
            ]
            del columns[heading]
    again = [
        heading for heading in columns if plain(heading) in factors and not headings.FACTOR.match(heading)
    ]
    return attrs.evolve(sheet, columns=columns).without(*again)


def from_free_text(sheet: Sheet, notes: list[str]) -> Sheet:
    """GEO's characteristics are typed freely, so one that cannot fill its role must not stop the reading."""
    columns: dict[str, Any] = {}
    for heading in sheet.columns:
        cells, word, name = sheet.text(heading), plain(heading), heading
        if is_time_heading(heading):
            odd = sorted(
                {cell for cell in cells if not parse_time(cell) and plain(cell) not in headings.CONTROL}
            )
            if odd:
                notes.append(f"GEO's {heading!r} is not used as the time, as these are none: {some(odd)}.")
                name = f"stated {heading}"
            else:
                cells = [cell if parse_time(cell) else "0" for cell in cells]
        elif word in headings.WEIGHT | headings.SERIES:  # a body weight, say
            name = f"stated {heading}"
        elif any(word in spellings for spellings in headings.PERTURBATION.values()):
            name = f"Factor Value[stated {heading}]"  # GEO's rows are probes, which these do not name
        columns[name] = cells
    return attrs.evolve(sheet, columns=columns)


def from_indicators(sheet: Sheet) -> Sheet:
    """maSigPro gives each condition a column of 0 and 1. A shared first time has a 1 in several."""
    reserved = headings.WEIGHT | headings.BATCH | headings.REPLICATE
    marks = [
        heading
        for heading in sheet.columns
        if plain(heading) not in reserved
        and not is_time_heading(heading)
        and not headings.STIMULUS.match(heading)
        and set(sheet.text(heading)) == {"0", "1"}
    ]
    if len(marks) < 2:
        return sheet
    marked = np.array(sheet.groups(marks)) == "1"
    shared = sheet.take(np.flatnonzero(marked.sum(axis=1) > 1))
    timing = list(filter(is_time_heading, sheet.columns))
    if not marked.any(axis=1).all() or (shared.size and (not timing or len(set(shared.groups(timing))) > 1)):
        return sheet
    rows, which = np.nonzero(marked)
    rest = sheet.without(*marks).take(rows)
    heading = f"Factor Value[{' / '.join(marks)}]"
    return rest.setting({heading: np.array(marks, object)[which]})


def _from_chains(sheet: Sheet, by_word: dict[str, str]) -> Sheet:
    """Each row names the sample before it and the time since. Every chain to a last sample is a series."""
    names, previous = sheet.text(by_word["condname"]), sheet.text(by_word["prevcol"])
    steps = sheet.numbers(by_word["delt"], names)
    row_of: dict[str, int] = {}
    for row, (name, before) in enumerate(zip(names, previous, strict=True)):
        if name not in row_of or before not in MISSING:
            row_of[name] = row
    linked = {name: previous[row] for name, row in row_of.items() if previous[row] not in MISSING}
    for name, before in linked.items():
        if before not in row_of or not steps[row_of[name]] > 0:
            cause = (
                f"follows {before!r}, which has no row" if before not in row_of else "needs a del.t above 0"
            )
            raise InputError(f"{sheet.name}: sample {name!r} {cause}.")
    rows, series, times = [], [], []
    for last in sorted(set(linked) - set(linked.values())):
        chain = [last]
        while chain[-1] in linked and len(chain) <= len(linked):
            chain.append(linked[chain[-1]])
        if chain[-1] in linked:
            raise InputError(f"{sheet.name}: the prevCol links before {last!r} form a loop.")
        along = [row_of[name] for name in reversed(chain)]
        rows += along
        series += [f"{chain[-1]}..{last}"] * len(chain)
        times += np.cumsum([0, *steps[along[1:]]]).tolist()
    steady = sorted(set(row_of.values()) - set(rows))
    if looped := [names[row] for row in steady if names[row] in linked]:
        raise InputError(f"{sheet.name}: the prevCol links of {some(looped)} form a loop.")
    rows += steady
    rest = sheet.without(*(by_word.get(word, "") for word in (*_CHAINED, "is1stlast", "time", "series")))
    columns = {
        "sample": np.array(names, object)[rows],
        "series": np.array(series + [""] * len(steady), object),
        "time": np.array(times + [np.nan] * len(steady)),
    }
    ordinary = rest.take(np.array(rows))
    note = "Times were rebuilt from the Inferelator's prevCol and del.t."
    return attrs.evolve(ordinary, columns=columns | ordinary.columns, notes=(*sheet.notes, note))


def _from_compendium(sheet: Sheet, by_word: dict[str, str]) -> Sheet:
    """The first six columns together are a condition. A repeat number is no trajectory, so it is dropped."""
    keys = list(zip(*(sheet.labels(by_word[word]) for word in _COMPENDIUM.split()), strict=True))
    seen: Counter[str] = Counter()
    labels = {}
    for key in sorted(set(keys)):
        seen[key[0]] += 1
        labels[key] = f"experiment_{key[0]}_{seen[key[0]]}"
    times = sheet.labels(by_word["time"])
    points = Counter(key for key, time in set(zip(keys, times, strict=True)) if time)
    conditions = np.array([labels[key] for key in keys], object)
    columns = {
        "condition": conditions,
        "series": conditions,
        # A condition that was sampled at one time only is no course.
        "time": np.array(
            [time if points[key] > 1 else "" for key, time in zip(keys, times, strict=True)], object
        ),
        "knockout": sheet.columns[by_word["deletedgenes"]],
        "overexpression": sheet.columns[by_word["overexpressedgenes"]],
    }
    note = "Each combination of DREAM5's first six columns is a condition."
    return attrs.evolve(sheet, columns=columns, notes=(*sheet.notes, note))
