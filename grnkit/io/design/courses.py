"""Group samples into conditions and series."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence

import numpy as np

from grnkit.core import Floats, Samples
from grnkit.core.samples import PERTURBATIONS
from grnkit.io.design.sample_names import split_replicate
from grnkit.io.headings import CONTROL, plain

type Factors = list[tuple[str, ...]]  # for each sample, its level of each thing that makes a condition


def label(parts: Iterable[str]) -> str:
    return "_".join(part for part in parts if part)


def labelled(keys: Sequence[tuple[str, ...]]) -> list[str]:
    """Join each key's parts, and number the rare labels that two different keys would share."""
    labels, copies = {}, Counter[str]()
    for key in sorted(set(keys)):
        text = label(key)
        copies[text] += 1
        labels[key] = text if copies[text] == 1 else f"{text}#{copies[text]}"
    return [labels[key] for key in keys]


def conditions_of_series(series: Sequence[str], replicates: Sequence[str]) -> list[str]:
    """With no condition column, each series is a condition unless it is marked as a replicate of others."""
    marks = defaultdict(set)
    for name, replicate in zip(series, replicates, strict=True):
        marks[name].add(replicate)
    marks.pop("", None)
    split = {name: split_replicate(name) for name in marks}
    if all(mark for _, mark in split.values()):
        return [(split[name][0] or "series") if name else "" for name in series]
    if not all(len(found) == 1 and "" not in found for found in marks.values()):
        return list(series)
    if len(set().union(*marks.values())) == len(marks):
        return ["series" if name else "" for name in series]
    stems = {name: name.removesuffix(*found).rstrip(" _.-") or name for name, found in marks.items()}
    return [stems.get(name, "") for name in series]


def runs_in_time(times: Floats) -> list[str] | None:
    """Name the series of a table whose time column starts again for each, as in DREAM's files."""
    runs = np.split(times, np.flatnonzero(np.diff(times) <= 0) + 1)
    if len(runs) < 2 or np.isnan(times).any() or min(map(len, runs)) < 3 or len({run[0] for run in runs}) > 1:
        return None
    return [f"series_{number}" for number, run in enumerate(runs, start=1) for _ in run]


def treatments(samples: Samples, factors: Factors, series: Sequence[str] | None) -> list[str]:
    """Return one more factor, which parts time courses that differ only in their knockouts or stimuli."""

    def state(row: int, with_levels: bool) -> tuple[str, ...]:
        genes = [f"{gene}-{kind}" for kind in PERTURBATIONS for gene in getattr(samples, kind)[row]]
        levels = zip(samples.stimuli, samples.stimulus[row].tolist(), strict=True)
        return (*genes, *(f"{name}={level:g}" if with_levels else name for name, level in levels if level))

    def clashing(extra: Sequence[Hashable]) -> set[tuple[str, ...]]:
        states = defaultdict(set)
        for row in timed:
            states[factors[row], extra[row], samples.time[row]].add(state(row, True))
        return {key[0] for key, found in states.items() if len(found) > 1}

    timed, extra = np.flatnonzero(~samples.steady).tolist(), [""] * len(samples)
    if not (samples.stimuli or samples.perturbed()):
        return extra
    for with_levels in (False, True):
        if not (mixed := clashing(extra)):
            return extra
        rows = [row for row in timed if factors[row] in mixed]
        courses = [(factors[row], series[row] if series else row) for row in rows]
        held: dict[Hashable, set[str]] = defaultdict(set)
        for row, course in zip(rows, courses, strict=True):
            held[course].update(state(row, with_levels))
        for row, course in zip(rows, courses, strict=True):
            extra[row] = "+".join(sorted(held[course]))
    # What still clashes has the same stimuli at other times.
    mixed = clashing(extra)
    return [
        label([extra[row], series[row]]) if series and factors[row] in mixed else extra[row]
        for row in range(len(extra))
    ]


def shared_starts(
    time: Floats, factors: Factors, *, from_controls: bool, spelled_out: bool
) -> dict[int, list[tuple[str, ...]]]:
    """Find samples at time 0 that also start other conditions, which have no time 0 of their own.

    Such a sample agrees with the condition in every factor, except where its own level is blank, is seen
    at no other time or, with ``from_controls``, is a word such as "untreated". Where its series and
    condition are both ``spelled_out``, its level must be both such a word and seen at no other time.
    """
    starts, later = defaultdict(list), defaultdict(set)
    for row, at in enumerate(time.tolist()):
        if at == 0:
            starts[factors[row]].append(row)
        elif not np.isnan(at):
            later[factors[row]].add(at)
    lasting = [set(levels) for levels in zip(*later, strict=True)]

    def open_level(at: int, level: str) -> bool:
        if spelled_out:
            return level not in lasting[at] and is_untreated(level)
        return not level or level not in lasting[at] or (from_controls and is_untreated(level))

    shared = defaultdict(list)
    for condition in sorted(later):
        if condition not in starts and min(later[condition]) > 0:
            fitting = [
                start
                for start in starts
                if all(
                    a == b or open_level(at, a)
                    for at, (a, b) in enumerate(zip(start, condition, strict=True))
                )
            ]
            for row in starts[fitting[0]] if len(fitting) == 1 else ():
                shared[row].append(condition)
    for row, conditions in shared.items():
        conditions += [factors[row]] if factors[row] in later else []
    return shared


def is_untreated(level: str) -> bool:
    return plain(level) in CONTROL or bool(re.fullmatch(r"t?0+([.,]0+)?\s*[a-zµ/%]*", level.lower()))


def name_series(conditions: Sequence[str], marks: Sequence[str], time: Floats, *, given: bool) -> list[str]:
    """Name each series by its mark if that is ``given`` as a series, or else by condition and replicate."""
    timed = np.flatnonzero(~np.isnan(time)).tolist()
    pairs = {(conditions[row], marks[row]) for row in timed}
    if given:
        uses = Counter(mark for _, mark in pairs)
        return labelled(
            [(c, m) if uses[m] > 1 or not m else (m,) for c, m in zip(conditions, marks, strict=True)]
        )
    # Marks that do not return at other times, such as one mouse for each sample, are no trajectories.
    points = Counter(pair for pair, _ in {((conditions[row], marks[row]), time[row]) for row in timed})
    if sum(count > 1 for count in points.values()) <= len(points) / 2 or len(pairs) == len(
        {c for c, _ in pairs}
    ):
        return list(conditions)
    return labelled([(c, f"rep{m}" if m.isdecimal() else m) for c, m in zip(conditions, marks, strict=True)])
