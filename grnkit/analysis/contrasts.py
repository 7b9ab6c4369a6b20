"""The comparisons that an experiment's design implies."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import attrs
import numpy as np

from grnkit.analysis.expression import are_log_ratios
from grnkit.core import Dataset, Floats, InputError, Ints, Samples, did_you_mean, some
from grnkit.core.names import natural_key
from grnkit.core.samples import PERTURBATIONS

_CONTROL_WORDS = {
    *("control", "controls", "ctrl", "ctl", "ctr", "wt", "wildtype", "untreated", "unstimulated", "unstim"),
    *("uninduced", "uninfected", "unperturbed", "mock", "vehicle", "veh", "dmso", "pbs", "sham", "placebo"),
    *("baseline", "reference", "normal", "healthy", "naive", "parental", "scramble", "scrambled", "none"),
    *("nontargeting", "ntc", "sictrl", "shctrl", "sicontrol", "shcontrol"),
}
_NO_SAMPLES = np.zeros(0, np.intp)


@attrs.frozen(kw_only=True, eq=False)
class Contrast:
    """One or more differences between groups of replicates, such as one for each time."""

    name: str
    groups: tuple[Ints, ...]  # the rows of the data in each group
    differences: Floats  # differences x groups: 1 for the group tested, and -1 for its reference
    times: Floats  # of each difference; NaN for steady states

    @property
    def rows(self) -> Ints:
        return np.concatenate(self.groups)

    @property
    def tested_rows(self) -> Ints:
        return np.concatenate([self.groups[at] for at in self.differences.argmax(axis=1)])


def is_control(name: str) -> bool:
    """Whether a condition's name says that it is a control or the wild type."""
    return not _CONTROL_WORDS.isdisjoint(_words(name))


def contrasts(data: Dataset, between: Sequence[str] | None = None) -> list[Contrast]:
    """Return the second of ``between`` against the first, or else every contrast that the design implies.

    Those are each course against its start, each condition or mutant against its control, and each cell type
    against the rest. Where no condition is a control, each is set against all others.
    """
    samples = data.samples
    courses, steady, cell_types = (
        _courses(samples),
        _steady_states(samples),
        _by_label(samples, samples.cell_type),
    )
    if between is not None:
        return [_between(samples, between, {**cell_types, **steady, **courses})]
    ratios = are_log_ratios(data)
    found = [
        *(_over_time(samples, name, rows, steady, ratios) for name, rows in courses.items()),
        *(
            _across_times(samples, courses, control, name)
            for name, control in _controls(samples, courses).items()
        ),
        *_among_steady_states(samples, steady, ratios),
        *_against_the_rest(cell_types),
    ]
    if implied := [contrast for contrast in found if len(contrast.times)]:
        return implied
    raise InputError(
        "The design implies no contrast: it has no time course, and no two conditions or cell types."
        " Run again with a sample sheet that has a column condition, time, knockout or cell_type, or name"
        " the columns that tell conditions apart with --condition-columns."
    )


def _contrast(name: str, pairs: Sequence[tuple[float, Ints, Ints]]) -> Contrast:
    """Build one from (time, tested rows, reference rows). No reference rows stands for the value 0."""
    groups = {rows.tobytes(): rows for pair in pairs for rows in pair[1:] if len(rows)}
    differences = [
        [(key == tested.tobytes()) - (key == reference.tobytes()) for key in groups]
        for _, tested, reference in pairs
    ]
    return Contrast(
        name=name,
        groups=tuple(groups.values()),
        differences=np.array(differences, float),
        times=np.array([time for time, _, _ in pairs], float),
    )


def _words(name: str) -> set[str]:
    joined = re.sub(r"(wild|non|un)[\W_]+(type|targeting|treated)", r"\1\2", name.lower())
    return set(re.findall(r"[^\W\d_]+|\d+", joined))


def _by_label(samples: Samples, labels: Sequence[str]) -> dict[str, Ints]:
    """Return the rows of each label, without the unlabelled samples and those of weight 0."""
    rows: dict[str, list[int]] = {}
    for row in np.flatnonzero(samples.weight).tolist():
        rows.setdefault(labels[row], []).append(row)
    return {label: np.array(rows[label], np.intp) for label in sorted(rows, key=natural_key) if label}


def _by_time(samples: Samples, rows: Ints) -> dict[float, Ints]:
    return {time: rows[samples.time[rows] == time] for time in np.unique(samples.time[rows]).tolist()}


def _courses(samples: Samples) -> dict[str, Ints]:
    return _by_label(samples, np.where(samples.steady, "", samples.condition).tolist())


def _steady_states(samples: Samples) -> dict[str, Ints]:
    """Name each group of replicates by its condition and, where that is not enough, by what was done.

    Samples with no condition, such as the cells of a screen, are replicates if the same was done to them.
    """
    states = {row: _what_was_done(samples, row) for row in np.flatnonzero(samples.steady).tolist()}
    keys = {
        row: ("" if samples.condition[row] == samples.names[row] else samples.condition[row], done)
        for row, done in states.items()
    }
    sizes = Counter(keys.values())
    variants = Counter(condition for condition, _ in sizes)
    labels = [""] * len(samples)
    for row, (condition, done) in keys.items():
        if not condition and done and sizes[condition, done] > 1:
            labels[row] = done
        elif condition and done and variants[condition] > 1:
            labels[row] = f"{condition} ({done})"
        else:
            labels[row] = samples.condition[row]
    return _by_label(samples, labels)


def _what_was_done(samples: Samples, row: int) -> str:
    perturbed = {kind: getattr(samples, kind)[row] for kind in PERTURBATIONS}
    levels = zip(samples.stimuli, samples.stimulus[row], strict=True)
    parts = [f"{kind} {'+'.join(genes)}" for kind, genes in perturbed.items() if genes]
    return ", ".join(parts + [f"{name}={level:g}" for name, level in levels if level])


def _is_perturbed(samples: Samples, rows: Ints) -> bool:
    return any(getattr(samples, kind)[rows[0]] for kind in PERTURBATIONS) or bool(
        samples.stimulus[rows].any()
    )


def _controls(samples: Samples, conditions: Mapping[str, Ints], *, or_first: bool = True) -> dict[str, str]:
    """Return the control of each condition that has one: the most alike by name among those that can be.

    A control is less treated: it has more words such as wt or mock, or as many and no perturbation. So in
    a factorial design, "mutant drug" gets "wt drug" or "mutant mock", and those get "wt mock". Of just
    two conditions that are alike in this, the first is the control if ``or_first``.
    """
    words = {name: _words(name) for name in conditions}
    plainness = {
        name: (not _is_perturbed(samples, rows), len(words[name] & _CONTROL_WORDS))
        for name, rows in conditions.items()
    }
    lowest = min(plainness.values(), default=None)
    candidates = [name for name in conditions if plainness[name] != lowest]
    controls = {}
    for name in conditions:
        likeness = {
            other: (
                len(words[name] & words[other]),
                plainness[other],
                -len(words[other]),
                len(conditions[other]),
            )
            for other in candidates
            if plainness[other] > plainness[name]
        }
        if likeness:
            controls[name] = max(likeness, key=likeness.__getitem__)
    if not controls and len(conditions) == 2 and or_first:
        first, second = conditions
        return {second: first}
    return controls


def _against_the_rest(groups: Mapping[str, Ints]) -> Iterator[Contrast]:
    if len(groups) > 1:
        everything = np.concatenate(list(groups.values()))
        for name, rows in groups.items():
            yield _contrast(f"{name} vs the rest", [(np.nan, rows, np.setdiff1d(everything, rows))])


def _over_time(samples: Samples, name: str, rows: Ints, steady: Mapping[str, Ints], ratios: bool) -> Contrast:
    """The start is the first time. If that is after 0, it is the ratios' reference or the one control."""
    at_time = _by_time(samples, rows)
    controls = [
        rows for name, rows in steady.items() if is_control(name) and not _is_perturbed(samples, rows)
    ]
    if min(at_time) > 0 and ratios:
        start = _NO_SAMPLES
    elif min(at_time) > 0 and len(controls) == 1:
        start = controls[0]
    else:
        start = at_time.pop(min(at_time))
    title = "over time" if name == "series" else f"{name} over time"
    return _contrast(title, [(time, rows, start) for time, rows in at_time.items()])


def _across_times(samples: Samples, courses: Mapping[str, Ints], reference: str, tested: str) -> Contrast:
    before, after = (_by_time(samples, courses[name]) for name in (reference, tested))
    names = np.array(samples.names, object)
    # Two courses may start from the very same samples.
    shared = [
        time for time in after if time in before and set(names[after[time]]) != set(names[before[time]])
    ]
    return _contrast(f"{tested} vs {reference}", [(time, after[time], before[time]) for time in shared])


def _among_steady_states(samples: Samples, steady: Mapping[str, Ints], ratios: bool) -> Iterator[Contrast]:
    # A sample of which the sheet says nothing is its own condition. Those can only be a background.
    silent = {
        name: rows
        for name, rows in steady.items()
        if name == samples.names[rows[0]] and not _is_perturbed(samples, rows) and not is_control(name)
    }
    described = {name: rows for name, rows in steady.items() if name not in silent}
    if len(steady) == 2 or (len(silent) == 1 and described):
        described = dict(steady)
    controls = _controls(samples, described, or_first=len(described) == len(steady))
    for name, control in controls.items():
        yield _contrast(f"{name} vs {control}", [(np.nan, described[name], described[control])])
    if controls:
        return
    if ratios:
        yield from (
            _contrast(f"{name} vs the reference", [(np.nan, rows, _NO_SAMPLES)])
            for name, rows in described.items()
        )
    elif silent:
        background = np.concatenate(list(silent.values()))
        yield from (
            _contrast(f"{name} vs the rest", [(np.nan, rows, background)]) for name, rows in described.items()
        )
    else:
        yield from _against_the_rest(described)


def _between(samples: Samples, between: Sequence[str], conditions: Mapping[str, Ints]) -> Contrast:
    if isinstance(between, str) or len(between) != 2:
        raise InputError(f"A contrast is between two conditions, the reference first, but got {between!r}.")
    chosen = dict(_named(samples, str(name), conditions) for name in between)
    if len(chosen) < 2:
        raise InputError(f"A contrast needs two different conditions. Choose from {some(conditions, 20)}.")
    (reference, before), (tested, after) = chosen.items()
    name, times_before, times_after = (
        f"{tested} vs {reference}",
        _times(samples, before),
        _times(samples, after),
    )
    if np.intersect1d(before, after).size and len(times_after) < 2:
        raise InputError(f"{tested} and {reference} share samples, so they cannot be compared.")
    if len(times_after) < 2 or reference not in _courses(samples) or tested not in _courses(samples):
        if tested in _courses(samples):
            return _contrast(name, [(time, rows, before) for time, rows in _by_time(samples, after).items()])
        return _contrast(name, [(times_after[0] if len(times_after) == 1 else np.nan, after, before)])
    contrast = _across_times(samples, chosen, reference, tested)
    if not len(contrast.times):
        raise InputError(
            f"{reference} (times {some(f'{time:g}' for time in times_before)}) and {tested} (times"
            f" {some(f'{time:g}' for time in times_after)}) share no time. Name two as CONDITION@TIME."
        )
    return contrast


def _times(samples: Samples, rows: Ints) -> Floats:
    return np.unique(samples.time[rows][~samples.steady[rows]])


def _named(samples: Samples, typed: str, conditions: Mapping[str, Ints]) -> tuple[str, Ints]:
    """Find a condition or cell type in any letter case, or CONDITION@TIME, or a time of the only course."""
    states, courses = dict(conditions), _courses(samples)
    for course, rows in courses.items():
        for time, at_time in _by_time(samples, rows).items():
            states[f"{course}@{time:g}"] = at_time
            if len(courses) == 1:
                states.setdefault(f"{time:g}", at_time)
    alike = [typed] if typed in states else [name for name in states if name.lower() == typed.strip().lower()]
    if len(alike) == 1:
        return alike[0], states[alike[0]]
    hint = did_you_mean(typed, conditions)
    choices = hint if hint.startswith(" Choose") else f"{hint} Choose from {some(conditions, 20)}."
    times = " One time of a course is written CONDITION@TIME." if courses else ""
    raise InputError(f"The data has no condition {typed!r}.{choices}{times}")
