"""Gather all that is known about the samples into one sheet, and keep the rows that the user chose."""

import shlex
from collections import Counter
from collections.abc import Sequence

import attrs
import numpy as np
import pandas as pd

from grnkit.core import Bools, InputError, Ints, counted, did_you_mean, some
from grnkit.io import headings
from grnkit.io.design import completing
from grnkit.io.design.factors import MOST_TYPED, on_names, on_pairing, with_unnamed_conditions
from grnkit.io.design.layouts import from_free_text, from_indicators, in_usual_layout
from grnkit.io.design.roles import Roles
from grnkit.io.design.sample_names import are_ordinals
from grnkit.io.design.sheet import Sheet, excluded, locate_samples, mismatch
from grnkit.io.design.times import parse_time
from grnkit.io.options import ReadOptions
from grnkit.io.readers.reader import Measurements, repeated


@attrs.frozen(kw_only=True, eq=False)
class Joined:
    sheet: Sheet
    names: list[str]  # of the sample in each row of the sheet
    rows: Ints  # where it stands in the data
    roles: Roles
    notes: list[str]
    uses: dict[str, str]  # heading -> what it was taken for


def join(measured: Measurements, given: Sheet | None, options: ReadOptions) -> Joined:
    """A sheet that the user gives comes first, then the data's own columns, then the samples' names."""
    notes: list[str] = []
    size = measured.values.shape[0]
    names = _distinct_names(measured, given) or [f"sample{row + 1}" for row in range(size)]
    sheet, rows = Sheet(name=measured.name, columns=measured.columns, size=size), np.arange(size)
    sheet = from_free_text(sheet, notes) if measured.free_text else sheet
    unused, naming = set(options.exclude), {}
    wanted = ~_marked(names, options.exclude, unused)
    if given is None:
        sheet, rows = sheet.take(rows[wanted]), rows[wanted]
        names = [names[row] for row in rows]
    else:
        notes += given.notes
        given = _upright(given, names, notes)
        given = given if options.condition_columns else from_indicators(given)
        headed = set(given.columns)
        given, names, rows = _match(given, names, wanted, measured, options, unused, notes)
        naming = dict.fromkeys(headed - set(given.columns), "sample")
        # Stored annotations can be chosen by --where, but a sheet's design is not mixed with theirs.
        sheet = given.adding(sheet.take(rows).columns)
    for pattern in sorted(unused):
        raise InputError(f"--exclude: there is no sample {pattern!r}.{did_you_mean(pattern, names[:5000])}")
    if not sheet.size:
        raise InputError("--exclude leaves no samples.")
    shown = list(given.columns if given else () if measured.benchmark else sheet.columns)
    own = list(sheet.columns) if given is None or not measured.annotated else shown
    roles = Roles.of(sheet, own, options, notes)
    if len(set(rows.tolist())) < len(rows):
        sheet, once = _one_row_per_sample(sheet, rows, roles)
        own = [heading for heading in own if heading in sheet.columns]
        names, rows = [names[row] for row in once], rows[once]
    titles = [measured.titles[row] for row in rows] if measured.titles else names
    telling = measured.titles or (
        measured.samples and not (measured.benchmark or measured.annotated or measured.numbered)
    )
    draft = completing.Draft(sheet, roles, notes)
    if not (roles.series or roles.pseudotime or options.condition_columns or options.time_column == "none"):
        completing.take_times_out_of_conditions(draft)
    if draft.roles.time is None and not roles.pseudotime and options.time_column is None:
        if telling:
            completing.add_named_design(draft, titles, options, strict=not measured.annotated)
        if given is not None and draft.roles.time is None:
            _require_no_time_expected(given, draft.roles)
        if telling and draft.roles.time is None:
            completing.add_times_among_replicates(draft, titles)
    chosen = np.flatnonzero(draft.sheet.where(options.where))
    if not len(chosen):
        raise InputError(f"No sample matches --where {' and '.join(options.where)}.")
    if (left := size - len(set(rows[chosen].tolist()))) > 0:
        notes.append(f"Left out {counted(left, 'sample')} by --where or --exclude.")
    draft.sheet = draft.sheet.take(chosen)
    if not options.condition_columns:
        are_cells = measured.annotated and given is None and size > MOST_TYPED
        draft.roles = with_unnamed_conditions(draft.sheet, draft.roles, own, notes, only_warn=are_cells)
        notes += on_pairing(draft.sheet, draft.roles)
        titles = [titles[row] for row in chosen]
        if telling and draft.roles.time and not (draft.roles.series or draft.roles.conditions):
            completing.add_named_conditions(draft, titles)
        notes += on_names(draft.sheet, draft.roles, titles) if telling and (given or measured.titles) else []
    used = draft.roles.by_heading()
    return Joined(
        sheet=draft.sheet,
        names=[names[row] for row in chosen],
        rows=rows[chosen],
        roles=draft.roles,
        notes=notes + _roles_note(shown, draft.roles),
        uses=naming | {heading: used.get(heading, "not used") for heading in shown},
    )


def _upright(given: Sheet, names: Sequence[str], notes: list[str]) -> Sheet:
    """Turn a sheet if one of its rows names the samples, and none of its columns."""
    if given.size > MOST_TYPED or len(given.columns) < 3:
        return given

    def matches(cells: Sequence[str]) -> int:
        return len(set(locate_samples(cells, names).tolist()) - {-1})

    rows = [list(given.columns), *zip(*map(given.text, given.columns), strict=True)]
    if max(map(matches, rows)) <= max(
        1, len(given.columns) / 2, *(matches(given.text(h)) for h in given.columns)
    ):
        return given
    notes.append("The sample sheet has its samples in columns.")
    return in_usual_layout(given.transposed())


def _one_row_per_sample(sheet: Sheet, rows: Ints, roles: Roles) -> tuple[Sheet, Ints]:
    """Rows of one sample that differ only in a file or lane are one. Return the sheet, and its rows kept."""
    used = roles.by_heading()
    design = [heading for heading, role in used.items() if role != "batch"]
    unknown = [heading for heading in sheet.columns if heading not in used]
    # An unknown factor may differ in the rows of a shared time 0, but a file or lane does in most samples.
    of_files = [h for h in unknown if len(set(zip(rows, sheet.text(h), strict=True))) >= 1.5 * len(set(rows))]
    factors = [h for h in unknown if h not in of_files and len(set(sheet.text(h))) <= sheet.size / 2]
    design += [heading for heading in factors if not headings.is_harmless(heading)]
    keys = pd.Index(list(zip(rows.tolist(), sheet.groups(design), strict=True)), tupleize_cols=False)
    once = np.flatnonzero(~keys.duplicated())
    return sheet.without(*of_files).take(once), once


def _marked(names: Sequence[str], patterns: Sequence[str], unused: set[str]) -> Bools:
    marks = excluded(names, patterns)
    unused -= {pattern for pattern, marked in marks.items() if marked.any()}
    return np.logical_or.reduce([np.zeros(len(names), bool), *marks.values()])


def _distinct_names(measured: Measurements, given: Sheet | None) -> list[str] | None:
    """Columns that share a heading throughout, as in 0h 0h 2h 2h, are replicates. One repeat is a slip."""
    if measured.samples is None or not (twice := repeated(measured.samples)):
        return measured.samples
    if given is not None or len(twice) < max(2, len(set(measured.samples)) / 2):
        raise InputError(f"{measured.name}: sample names must differ, but these repeat: {some(twice)}.")
    if any(headings.is_time_heading(heading) for heading in measured.columns):
        measured.columns.setdefault("condition", measured.samples)
    seen: Counter[str] = Counter()
    names = []
    for name in measured.samples:
        seen[name] += 1
        names.append(f"{name}_rep{seen[name]}")
    return names


def _match(
    given: Sheet,
    names: list[str],
    wanted: Bools,
    measured: Measurements,
    options: ReadOptions,
    unused: set[str],
    notes: list[str],
) -> tuple[Sheet, list[str], Ints]:
    """Return the rows of the sheet that are used, the names in them, and where each stands in the data."""
    naming = given.find(headings.SAMPLE_ID) or given.find(headings.EITHER_ID)
    aliases = [names, *([measured.titles] if measured.titles else [])]
    tries = [(heading, known) for heading in dict.fromkeys([*naming, *given.columns]) for known in aliases]
    heading, found = "", np.full(given.size, -1)
    for candidate, known in tries if measured.samples else tries[: len(naming)]:
        located = locate_samples(given.text(candidate), known)
        if len(set(located.tolist()) - {-1}) > len(set(found.tolist()) - {-1}):
            heading, found = candidate, located
        if (found >= 0).all():
            break
    matched = int((found >= 0).sum())
    if matched < given.size and any(
        len(set(given.text(h)) & set(measured.genes)) > max(matched, given.size / 2) for h in naming
    ):
        raise InputError(
            f"{given.name} names what {measured.name} has as genes. Is the table the other way round? See"
            " --genes."
        )
    if not matched and measured.samples is None:
        if given.size != len(names):
            raise InputError(
                f"{measured.name} does not name its {len(names):,} samples, so {given.name} needs a row for"
                f" each, in order, but it has {given.size:,}."
            )
        notes.append("The table does not name its samples, so the sheet's rows were taken in order.")
        heading, found = naming[0] if naming else "", np.arange(given.size)
    elif not matched:
        error = mismatch(given, measured.name, given.text((naming or list(given.columns))[0]), names)
        raise error if naming else InputError(f"{error} The sheet has no `sample` column.")
    listed = given.text(heading) if naming or measured.samples else names
    kept = ~_marked(listed, options.exclude, unused) & np.where(found >= 0, wanted[found], True)
    only_in_sheet = kept & (found < 0) & [not name.startswith("#") for name in listed]
    if only_in_sheet.any():  # rows that --where rules out need no sample
        only_in_sheet &= given.where(
            [c for c in options.where if given.find(frozenset({headings.plain(c.partition("=")[0])}))]
        )
    only_in_table = np.setdiff1d(np.flatnonzero(wanted), found)
    if only_in_sheet.any() or len(only_in_table):
        sides = [listed[row] for row in np.flatnonzero(only_in_sheet)], [names[row] for row in only_in_table]
        raise mismatch(given, measured.name, *sides)
    used = np.flatnonzero(kept & (found >= 0))
    rest = given.without(heading) if naming or measured.samples else given
    return rest.take(used), [listed[row] for row in used], found[used]


def _require_no_time_expected(given: Sheet, roles: Roles) -> None:
    """A run must not go on without time because the sheet spells it in a way that is not known."""
    used = roles.by_heading()
    timelike = [
        heading
        for heading in given.columns
        if heading not in used and _look_like_times(set(given.text(heading)), heading, alone=not used)
    ]
    if timelike or (roles.series and any(given.text(roles.series))):
        raise InputError(
            f"{given.name} has no `time` column; it has {some(map(repr, given.columns), 12)}. Give"
            f" --time-column {shlex.quote(timelike[0]) if timelike else 'COLUMN'} to name it, or"
            " --time-column none if the samples are steady states."
        )


def _look_like_times(cells: set[str], heading: str, *, alone: bool) -> bool:
    """Numbers that start at 0 or have a unit do. So do any, in a sheet that says nothing else."""
    times = [parse_time(cell) for cell in cells] if 3 <= len(cells) <= 100 else [None]
    harmless = headings.HARMLESS.search(headings.plain(heading)) or headings.describes_samples(heading)
    plain_numbers = (
        (alone or headings.speaks_of_time(heading))
        and not harmless
        and all(cell.isdecimal() and len(cell) <= 3 for cell in cells)
    )
    plain_numbers = plain_numbers and not are_ordinals(cells)
    return all(times) and (plain_numbers or any(time[0] == 0 or time[1] for time in times if time))


def _roles_note(shown: Sequence[str], roles: Roles) -> list[str]:
    used = roles.by_heading()
    said = [
        heading if headings.plain(heading) == used[heading] else f"{heading} as {used[heading]}"
        for heading in shown
        if heading in used and used[heading] != "stimulus"
    ]
    said += [counted(len(roles.stimuli), "input")] if roles.stimuli and shown else []
    ignored = [heading for heading in shown if heading not in used]
    parts = [
        f"{what} {some(found, 10)}" for what, found in [("used:", said), ("not used:", ignored)] if found
    ]
    return [f"Sample columns {'; '.join(parts)}."] if parts else []
