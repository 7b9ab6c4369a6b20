"""Complete a sheet with what the names of samples and groups say."""

import re
from collections.abc import Sequence

import attrs

from grnkit.core import InputError, some
from grnkit.io.design.roles import Roles
from grnkit.io.design.sample_names import NamedDesign, design_in, is_control, short_name
from grnkit.io.design.sheet import Sheet
from grnkit.io.options import ReadOptions

_TIME_MARK = re.compile(r"(?:(?<![A-Za-z\d])t|(?<![A-Z\d])T)\d+(?![a-z\d])")
_MOMENT = re.compile(r"\d\d?:\d\d(:\d\d)?|\d{4}-\d\d-\d\d([ T][\d:]+)?")  # a clock time or a date


def with_named_design(
    sheet: Sheet, names: Sequence[str], roles: Roles, options: ReadOptions, notes: list[str], *, strict: bool
) -> tuple[Sheet, Roles]:
    if all(_MOMENT.fullmatch(name) for name in names):
        notes.append("The samples' names are their times.")
        return sheet.adding({"time": names}), attrs.evolve(roles, time="time")
    if (design := design_in(names)) is None:
        return sheet, roles
    columns = {}
    if any(design.times):
        odd = [
            name
            for name, time in zip(names, design.times, strict=True)
            if time is None and not is_control(name)
        ]
        if odd and not strict:
            return sheet, roles
        if odd:
            raise InputError(
                f"{sheet.name}: most sample names hold a time, but not {some(map(repr, odd))}. Leave such"
                " columns out with --exclude, or give a sample sheet. If these are no times, give"
                " --time-column none."
            )
        columns["time"] = _time_cells(design)
    if not roles.conditions and not roles.series and any(design.conditions):
        columns["condition"] = design.conditions
    if not roles.replicate and any(design.replicates):
        columns["replicate"] = design.replicates
    if not columns:
        return sheet, roles
    example = ", ".join(f"{heading} {cells[-1] or 'none'}" for heading, cells in columns.items())
    notes.append(
        f"The design was read from the names: {short_name(names[-1])} is {example}."
        " If that is wrong, give a sheet."
    )
    roles = attrs.evolve(
        roles,
        time="time" if "time" in columns else None,
        conditions=["condition"]
        if "condition" in columns and not options.condition_columns
        else roles.conditions,
        replicate=roles.replicate or ("replicate" if "replicate" in columns else None),
    )
    return attrs.evolve(sheet, columns=sheet.columns | columns), roles


def with_named_conditions(
    sheet: Sheet, names: Sequence[str], roles: Roles, notes: list[str]
) -> tuple[Sheet, Roles]:
    """A sheet of times alone must not make replicates of wt_0h and mutant_0h."""
    keys = sheet.groups(list(filter(None, [roles.time, roles.day, roles.replicate])))
    design = design_in(names) if len(set(keys)) < len(keys) else None
    found = sorted(set(design.conditions) - {""}) if design else []
    if design is None or len(found) < 2 or not (all(design.times) or all(design.replicates)):
        return sheet, roles
    notes.append(f"The sheet names no conditions, so they were read from the samples' names: {some(found)}.")
    return sheet.adding({"condition": design.conditions}), attrs.evolve(roles, conditions=["condition"])


def with_times_among_replicates(
    sheet: Sheet, names: Sequence[str], roles: Roles, notes: list[str]
) -> tuple[Sheet, Roles]:
    """T2_a and T3_a are two times of condition a. T1 and T2 may also be technical replicates."""
    marks = [_TIME_MARK.search(short_name(name)) for name in names] if roles.conditions else []
    found = [mark[0].upper() for mark in marks if mark]
    if len(found) < len(names) or {"T1", "T01"} & set(found):
        return sheet, roles
    timed = sheet.adding({"time": found})
    if not timed.splits("time", [*roles.conditions, *filter(None, [roles.replicate])]):
        return sheet, roles
    levels = some(dict.fromkeys(found))
    notes.append(f"Times were read from the samples' names: {levels}. If wrongly, give --time-column none.")
    return timed, attrs.evolve(roles, time="time")


def with_times_out_of_conditions(sheet: Sheet, roles: Roles, notes: list[str]) -> tuple[Sheet, Roles]:
    """A column of groups such as wt_0h and wt_2h holds the time too, which would cut courses apart."""
    for heading in roles.conditions:
        labels = sheet.labels(heading)
        if roles.time is None:
            design = design_in(labels)
            if design and design.certain and all(design.times):
                notes.append(f"Times were read from the column {heading!r}.")
                sheet = attrs.evolve(
                    sheet, columns=sheet.columns | {"time": _time_cells(design), heading: design.conditions}
                )
                roles = attrs.evolve(roles, time="time")
            continue
        moments = sheet.groups(list(filter(None, [roles.time, roles.day])))
        pairs = {(label, time) for label, time in zip(labels, moments, strict=True) if time[0]}
        levels, times = {label for label, _ in pairs}, {time for _, time in pairs}
        if len(times) < 2 or len(levels) < len(pairs):
            continue
        design = design_in(sorted(levels))
        if design and all(design.times):
            left = dict(zip(sorted(levels), design.conditions, strict=True))
        elif len(levels) == len(times) or _says_nothing_more(sheet, heading, roles):
            left = dict.fromkeys(levels, "")
        else:
            continue
        notes.append(
            f"The column {heading!r} changes with time, so only what stays the same makes a condition."
        )
        sheet = attrs.evolve(
            sheet, columns=sheet.columns | {heading: [left.get(label, label) for label in labels]}
        )
    return sheet, roles


def _says_nothing_more(sheet: Sheet, heading: str, roles: Roles) -> bool:
    """Whether a column only numbers the samples, or follows from the time and the other conditions."""
    labels, others = sheet.labels(heading), [h for h in roles.conditions if h != heading]
    numbered = len(set(labels)) == sheet.size and len({re.sub(r"\d+", "", label) for label in labels}) == 1
    return numbered or bool(others and not sheet.splits(heading, [*others, roles.time or ""]))


def _time_cells(design: NamedDesign) -> list[str]:
    return [f"{time[0]:.12g} {time[1]}".strip() if time else "" for time in design.times]
