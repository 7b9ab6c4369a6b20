"""Complete a sheet with what the names of samples and groups say."""

import re
from collections.abc import Sequence
from typing import Any

import attrs

from grnkit.core import InputError, some
from grnkit.io.design.roles import Roles
from grnkit.io.design.sample_names import NamedDesign, design_in, is_control, short_name
from grnkit.io.design.sheet import Sheet
from grnkit.io.options import ReadOptions

_TIME_MARK = re.compile(r"(?:(?<![A-Za-z\d])t|(?<![A-Z\d])T)\d+(?![a-z\d])")
_MOMENT = re.compile(r"\d\d?:\d\d(:\d\d)?|\d{4}-\d\d-\d\d([ T][\d:]+)?")  # a clock time or a date


@attrs.define(eq=False)
class Draft:
    """A sheet and the roles of its columns, while names add to them."""

    sheet: Sheet
    roles: Roles
    notes: list[str]

    def add(self, columns: dict[str, Sequence[str]], note: str, **roles: Any) -> None:
        self.sheet, self.roles = self.sheet.setting(columns), attrs.evolve(self.roles, **roles)
        self.notes.append(note)


def add_named_design(draft: Draft, names: Sequence[str], options: ReadOptions, *, strict: bool) -> None:
    if all(_MOMENT.fullmatch(name) for name in names):
        draft.add({"time": names}, "The samples' names are their times.", time="time")
        return
    if (design := design_in(names)) is None:
        return
    columns: dict[str, Sequence[str]] = {}
    if any(design.times):
        untimed = [name for name, time in zip(names, design.times, strict=True) if time is None]
        odd = [name for name in untimed if not is_control(name)]
        if odd and not strict:
            return
        if odd:
            raise InputError(
                f"{draft.sheet.name}: most sample names hold a time, but not {some(map(repr, odd))}. Leave"
                " such columns out with --exclude, or give a sample sheet. If these are no times, give"
                " --time-column none."
            )
        columns["time"] = _time_cells(design)
    if not draft.roles.conditions and not draft.roles.series and any(design.conditions):
        columns["condition"] = design.conditions
    if not draft.roles.replicate and any(design.replicates):
        columns["replicate"] = design.replicates
    roles: dict[str, Any] = {role: role for role in ("time", "replicate") if role in columns}
    if "condition" in columns and not options.condition_columns:
        roles["conditions"] = ["condition"]
    if columns:
        example = ", ".join(f"{heading} {cells[-1] or 'none'}" for heading, cells in columns.items())
        note = f"The design was read from the names: {short_name(names[-1])} is {example}."
        draft.add(columns, f"{note} If that is wrong, give a sheet.", **roles)


def add_named_conditions(draft: Draft, names: Sequence[str]) -> None:
    """A sheet of times alone must not make replicates of wt_0h and mutant_0h."""
    keys = draft.sheet.groups([*draft.roles.timing, *filter(None, [draft.roles.replicate])])
    design = design_in(names) if len(set(keys)) < len(keys) else None
    found = sorted(set(design.conditions) - {""}) if design else []
    if design and len(found) > 1 and (all(design.times) or all(design.replicates)):
        note = f"The sheet names no conditions, so they were read from the samples' names: {some(found)}."
        draft.add({"condition": design.conditions}, note, conditions=["condition"])


def add_times_among_replicates(draft: Draft, names: Sequence[str]) -> None:
    """T2_a and T3_a are two times of condition a. T1 and T2 may also be technical replicates."""
    marks = [_TIME_MARK.search(short_name(name)) for name in names] if draft.roles.conditions else []
    found = [mark[0].upper() for mark in marks if mark]
    if len(found) < len(names) or {"T1", "T01"} & set(found):
        return
    labels = [*draft.roles.conditions, *filter(None, [draft.roles.replicate])]
    if draft.sheet.setting({"time": found}).splits("time", labels):
        note = f"Times were read from the samples' names: {some(dict.fromkeys(found))}."
        draft.add({"time": found}, f"{note} If wrongly, give --time-column none.", time="time")


def take_times_out_of_conditions(draft: Draft) -> None:
    """A column of groups such as wt_0h and wt_2h holds the time too, which would cut courses apart."""
    for heading in draft.roles.conditions:
        labels = draft.sheet.labels(heading)
        if draft.roles.time is None:
            design = design_in(labels)
            if design and design.certain and all(design.times):
                note = f"Times were read from the column {heading!r}."
                draft.add({"time": _time_cells(design), heading: design.conditions}, note, time="time")
            continue
        moments = draft.sheet.groups(draft.roles.timing)
        pairs = {(label, time) for label, time in zip(labels, moments, strict=True) if time[0]}
        levels, times = {label for label, _ in pairs}, {time for _, time in pairs}
        if len(times) < 2 or len(levels) < len(pairs):
            continue
        design = design_in(sorted(levels))
        if design and all(design.times):
            left = dict(zip(sorted(levels), design.conditions, strict=True))
        elif len(levels) == len(times) or _says_nothing_more(draft.sheet, heading, draft.roles):
            left = dict.fromkeys(levels, "")
        else:
            continue
        note = f"The column {heading!r} changes with time, so only what stays the same makes a condition."
        draft.add({heading: [left.get(label, label) for label in labels]}, note)


def _says_nothing_more(sheet: Sheet, heading: str, roles: Roles) -> bool:
    """Whether a column only numbers the samples, or follows from the time and the other conditions."""
    labels, others = sheet.labels(heading), [h for h in roles.conditions if h != heading]
    numbered = len(set(labels)) == sheet.size and len({re.sub(r"\d+", "", label) for label in labels}) == 1
    return numbered or bool(others and not sheet.splits(heading, [*others, roles.time or ""]))


def _time_cells(design: NamedDesign) -> list[str]:
    return [f"{time[0]:.12g} {time[1]}".strip() if time else "" for time in design.times]
