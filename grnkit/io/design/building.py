"""From a sheet with a row for each sample to the design that methods see."""

import re
from collections import Counter, defaultdict
from typing import Any

import attrs
import numpy as np

from grnkit.core import Floats, InputError, Ints, Samples, counted, natural_key, some
from grnkit.io.design import courses
from grnkit.io.design.clock import sheet_times
from grnkit.io.design.factors import MOST_REPLICATES, condition_option
from grnkit.io.design.joining import Joined
from grnkit.io.design.pseudotime import binned, choose_branches
from grnkit.io.design.roles import Roles, pseudotimes_in
from grnkit.io.design.sheet import Sheet
from grnkit.io.gene_names import GeneNames
from grnkit.io.headings import UNPERTURBED, plain
from grnkit.io.options import ReadOptions
from grnkit.io.tables.numbers import MISSING


def build_design(
    joined: Joined, genes: GeneNames, options: ReadOptions, *, in_table: bool
) -> tuple[Samples, Ints, list[str]]:
    """Return the design, the row of the sheet that each of its samples comes from, and notes."""
    sheet, names, roles = joined.sheet, joined.names, joined.roles
    notes: list[str] = []

    def labels(heading: str | None) -> list[str]:
        return sheet.labels(heading) if heading else [""] * sheet.size

    time = sheet_times(sheet, names, roles, notes)
    # A sheet in the form that grnkit writes says all there is to say, so its outcome is not doubted.
    explicit = roles.series == "series" and roles.conditions == ["condition"] and not options.where
    if (time == time[0]).all() and not explicit:
        notes.append("There is only one time, so the samples are steady states.")
        time = np.full(sheet.size, np.nan)
    columns = [labels(heading) for heading in roles.conditions]
    series, replicates = labels(roles.series) if roles.series else None, labels(roles.replicate)
    if roles.pseudotime:
        time, branches = _pseudotimes(joined, columns, options.bins, notes)
        columns.append(branches)
    elif in_table and not (series or columns or roles.replicate) and (series := courses.runs_in_time(time)):
        notes.append("Each time that the time column starts again, a new series begins.")
    series_are_conditions = series is not None and not columns
    if series is not None and not columns:
        columns = [courses.conditions_of_series(series, replicates)]
    elif series is not None:  # a series with no condition stands alone
        blank = [not any(levels) for levels in zip(*columns, strict=True)]
        columns.append([name if alone else "" for name, alone in zip(series, blank, strict=True)])
    perturbed: dict[str, Any] = {
        kind: _perturbed(sheet, heading, genes, notes) for kind, heading in roles.perturbations.items()
    }
    samples = Samples.build(
        names,
        time=time,
        batch=labels(roles.batch),
        cell_type=labels(roles.cell_type),
        donor=labels(roles.donor or _pairing_replicate(sheet, roles)),
        weight=sheet.numbers(roles.weight, names, blank=1) if roles.weight else 1.0,
        stimuli={name: sheet.numbers(heading, names, blank=0) for name, heading in roles.stimuli.items()},
        **perturbed,
    )
    factors: courses.Factors = list(zip(*columns, strict=True)) if columns else [()] * sheet.size
    apart = courses.treatments(samples, factors, series)
    factors = [(*levels, last) for levels, last in zip(factors, apart, strict=True)]

    spelled_out = (
        series is not None
        and not series_are_conditions
        and all(series[row] and any(factors[row][:-2]) for row in np.flatnonzero(time == 0).tolist())
    )
    shared = {}
    if not roles.pseudotime:
        shared = courses.shared_starts(time, factors, from_controls=series is None, spelled_out=spelled_out)
    if shared:
        notes.append(f"Time 0 is shared by conditions that have none: {some(names[row] for row in shared)}.")
    pairs = [(row, levels) for row in range(sheet.size) for levels in shared.get(row, [factors[row]])]
    rows = np.array([row for row, _ in pairs], np.intp)
    samples = samples.take(rows) if shared else samples
    conditions = courses.labelled([levels for _, levels in pairs])
    marks = [replicates[row] for row in rows]
    if series is not None:
        # A shared start joins a series of the condition that it starts.
        first = dict(sorted(zip(factors, series, strict=True), reverse=True))
        named = [first[levels] if row in shared else series[row] for row, levels in pairs]
        within = Counter(name for name, _ in set(zip(series, replicates, strict=True)))
        marks = [
            courses.label([n, mark if within[n] > 1 else ""]) for n, mark in zip(named, marks, strict=True)
        ]
    samples = _named(samples, conditions, marks, series is not None, options, notes)
    _require_distinct(samples, sheet.name)
    if roles.time and not explicit and options.replicates != "independent":
        _require_courses(samples, sheet, roles)
    return samples, rows, notes


def _pairing_replicate(sheet: Sheet, roles: Roles) -> str | None:
    """A replicate label that recurs across conditions or times pairs the samples, as a donor does."""
    states = [*roles.conditions, *filter(None, [roles.time])]
    recurs = roles.replicate and any(sheet.splits(heading, [roles.replicate]) for heading in states)
    return roles.replicate if recurs else None


def _named(
    samples: Samples,
    conditions: list[str],
    marks: list[str],
    given: bool,
    options: ReadOptions,
    notes: list[str],
) -> Samples:
    """Give the samples their series and conditions."""
    steady = samples.steady.tolist()
    conditions = [text or ("" if rest else "series") for text, rest in zip(conditions, steady, strict=True)]
    series = courses.name_series(conditions, marks, samples.time, given=given)
    series = ["" if rest else name for name, rest in zip(series, steady, strict=True)]
    named = zip(conditions, samples.names, strict=True)
    samples = attrs.evolve(
        samples, series=tuple(series), condition=tuple(text or name for text, name in named)
    )
    if options.replicates is None and not any(conditions):
        return samples
    sizes = np.bincount(samples.replicate_group)
    population = all(steady) and (
        np.median(sizes) > MOST_REPLICATES or (len(sizes) == 1 and bool(options.where))
    )
    if options.replicates == "independent" or (options.replicates is None and population):
        own = tuple(course or name for course, name in zip(series, samples.names, strict=True))
        if options.replicates is None:
            notes.append(
                "Conditions have so many samples that each sample counts by itself, as patients or cells do."
                " If they are replicates, give --replicates shared."
            )
        return attrs.evolve(samples, condition=own)
    return samples


def _require_courses(samples: Samples, sheet: Sheet, roles: Roles) -> None:
    """Times that form no course at all mean that a column was misunderstood."""
    times = np.unique(samples.time[~samples.steady])
    if len(times) < 2 or any(np.ptp(samples.time[rows]) for rows in samples.courses.values()):
        return
    lasting = [h for h in roles.conditions if any(sheet.splits(time, [h]) for time in roles.timing)]
    lasting = lasting if lasting != roles.conditions else []
    advice = "--series-column none" if roles.series else condition_option(lasting)
    raise InputError(
        f"{sheet.name}: no series or condition has two times, so the samples form no time course. If they do"
        f" form one, give {advice}. If they are steady states, give --time-column none."
    )


def _pseudotimes(
    joined: Joined, columns: list[list[str]], bins: int | None, notes: list[str]
) -> tuple[Floats, list[str]]:
    """Return each cell's binned time and its branch. A cell on no branch has no time."""
    headings = sorted(joined.roles.pseudotime, key=lambda heading: natural_key(heading.lower()))
    pseudotimes = np.column_stack([pseudotimes_in(joined.sheet, heading) for heading in headings])
    branch = choose_branches(pseudotimes, np.argsort(np.array(joined.names, object), kind="stable"))
    cells_of: dict[tuple[Any, ...], list[int]] = defaultdict(list)
    for row in np.flatnonzero(branch >= 0).tolist():
        cells_of[branch[row], *(levels[row] for levels in columns)].append(row)
    time = np.full(len(branch), np.nan)
    for (number, *_), rows in cells_of.items():
        time[rows] = binned(pseudotimes[rows, number], bins)
    on_several = int((np.count_nonzero(~np.isnan(pseudotimes), axis=1) > 1).sum())
    note = "Cells were binned by pseudotime; --bins says how finely."
    if on_several:
        note += f" The {counted(on_several, 'cell')} on several branches were shared out."
    if (branch < 0).any():
        note += f" Cells on no branch count as steady states: {(branch < 0).sum():,}."
    notes.append(note)
    return time, [f"branch_{number + 1}" if number >= 0 else "" for number in branch]


def _perturbed(sheet: Sheet, heading: str, genes: GeneNames, notes: list[str]) -> list[tuple[str, ...]]:
    """Read a column that names genes, several to a cell if need be."""
    cells, resolved, unknown = sheet.text(heading), {}, set[str]()
    for cell in set(cells):
        listed = [cell] if genes.find(cell) else [part.strip() for part in re.split(r"[,;+|]", cell)]
        listed = [
            word for part in listed for word in ([part] if genes.find(part) else re.split(r"[\s/]+", part))
        ]
        if cell in MISSING or (plain(cell) in UNPERTURBED and not genes.find(cell)):
            listed = []
        unknown.update(name for name in listed if name and not genes.find(name))
        resolved[cell] = tuple(gene for name in listed if name for gene in genes.find(name) or (name,))
    if unknown:
        hint = genes.hint(unknown)
        known = any(genes.find(gene) for found in resolved.values() for gene in found)
        message = (
            f"{sheet.name}, column {heading!r}: these are not genes of the data: {some(sorted(unknown))}."
        )
        message += hint
        if hint or not known:
            raise InputError(f"{message} The column must name the perturbed genes as the data does.")
        notes.append(message)
    return [resolved[cell] for cell in cells]


def _require_distinct(samples: Samples, name: str) -> None:
    """A sample may start or belong to several series, but is in each once."""
    uses = Counter(zip(samples.names, samples.series, strict=True))
    if repeated := [sample for (sample, _), count in uses.items() if count > 1]:
        raise InputError(f"{name} lists these samples twice: {some(repeated)}.")
