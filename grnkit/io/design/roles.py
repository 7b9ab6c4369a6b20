"""Decide what each column of a sample sheet is for."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING, Self

import attrs

from grnkit.core import InputError, some
from grnkit.io import headings
from grnkit.io.design.times import is_time_heading, parse_time
from grnkit.io.headings import plain, words
from grnkit.io.options import ReadOptions

if TYPE_CHECKING:
    from grnkit.io.design.sheet import Sheet

_DESIGN = headings.SERIES.union(
    headings.CONDITION, headings.REPLICATE, headings.INDIVIDUAL, headings.BATCH, headings.WEIGHT
).union(*headings.PERTURBATION.values())
_TECHNICAL = re.compile(
    r"lane|flowcell|operator|date|file|path|fastq|run|plate|well|index|barcode|instrument|platform|library"
    r"|note|comment|remark|description|title|colou?r|sex|gender"
)
_SHORTEST_WORD = 5  # a shorter heading beside genes may be a gene: T, h, ct, KO, Rep


def is_pseudotime_heading(heading: str) -> bool:
    return "pseudotime" in plain(heading)


def describes_samples(heading: str) -> bool:
    """Whether a heading beside the genes is surely about the design, and not a gene's name."""
    word = plain(heading)
    known = word in _DESIGN or word in headings.SAMPLE_ANNOTATION or is_time_heading(heading)
    long_enough = len(word) >= _SHORTEST_WORD or word in words("time hour day days dose sex age lane well")
    return (known and long_enough) or is_pseudotime_heading(heading) or bool(headings.STIMULUS.match(heading))


@attrs.frozen(kw_only=True)
class Roles:
    """The heading of each column that has a role."""

    time: str | None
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
    def of(cls, sheet: Sheet, options: ReadOptions) -> Self:
        """Options name columns first; the rest are known by their headings."""
        chosen = {
            option: [sheet.column(name, option) for name in names if name.lower() != "none"]
            for option, names in [
                ("--time-column", [options.time_column] if options.time_column else []),
                ("--series-column", [options.series_column] if options.series_column else []),
                ("--batch-column", [options.batch_column] if options.batch_column else []),
                ("--condition-column", options.condition_columns),
                ("--pseudotime-column", options.pseudotime_columns),
            ]
            if names
        }
        free = sheet.without(*(heading for named in chosen.values() for heading in named))

        def one(found: list[str], role: str) -> str | None:
            exact = [heading for heading in found if plain(heading) == role] or found
            if len(exact) > 1:
                raise InputError(
                    f"{sheet.name}: {some(map(repr, exact))} could each be the {role}. Keep one."
                )
            return next(iter(exact), None)

        pseudotime = (
            [] if "--time-column" in chosen else [h for h in free.columns if is_pseudotime_heading(h)]
        )
        pseudotime = chosen.get("--pseudotime-column", pseudotime)
        if "--time-column" in chosen:
            time = next(iter(chosen["--time-column"]), None)
        else:
            time = None if chosen.get("--pseudotime-column") else _time_column(free)
        replicates = free.find(headings.REPLICATE) or free.find(headings.INDIVIDUAL)
        perturbations = {kind: one(free.find(names), kind) for kind, names in headings.PERTURBATION.items()}
        series = one(chosen.get("--series-column", free.find(headings.SERIES)), "series")
        clusters = sorted(heading for heading in sheet.columns if headings.CLUSTER.fullmatch(plain(heading)))
        cell_types = sorted(sheet.find(headings.CELL_TYPE), key=lambda h: (plain(h) != "celltype", plain(h)))
        conditions = sorted(free.find(headings.CONDITION), key=plain)
        if series and cell_types and _only_labels_cells(sheet, cell_types[0], series, conditions):
            conditions = [heading for heading in conditions if heading != cell_types[0]]
        return cls(
            time=time,
            unit=one(free.find(headings.TIME_UNIT), "timeunit") if time else None,
            pseudotime=[] if time and "--pseudotime-column" not in chosen else pseudotime,
            series=series,
            conditions=chosen.get("--condition-column", conditions),
            donor=min(sheet.find(headings.INDIVIDUAL), key=plain, default=None),
            cell_type=next(iter(cell_types + clusters), None),
            replicate=min(replicates, key=plain, default=None),
            batch=one(chosen.get("--batch-column", free.find(headings.BATCH)), "batch"),
            weight=one(free.find(headings.WEIGHT), "weight"),
            perturbations={kind: heading for kind, heading in perturbations.items() if heading},
            stimuli={found[1].strip(): h for h in free.columns if (found := headings.STIMULUS.match(h))},
        )

    def by_heading(self) -> dict[str, str]:
        single = ("cell_type", "donor", "time", "unit", "series", "replicate", "batch", "weight")
        return {
            **{getattr(self, role): role for role in single if getattr(self, role)},
            **dict.fromkeys(self.pseudotime, "pseudotime"),
            **dict.fromkeys(self.conditions, "condition"),
            **{heading: kind for kind, heading in self.perturbations.items()},
            **dict.fromkeys(self.stimuli.values(), "stimulus"),
        }

    def with_unnamed_conditions(self, sheet: Sheet, candidates: Sequence[str]) -> Self:
        """Add each unknown column that tells apart samples which would otherwise pass for the same one."""
        if self.time is None or self.series:
            return self
        roles, times = self, sheet.text(self.time)
        for heading in sorted(set(candidates) - set(self.by_heading()), key=plain):
            known = [
                sheet.labels(h) for h in (*roles.conditions, *filter(None, [roles.replicate, roles.batch]))
            ]
            labels = sheet.labels(heading)
            spans = Counter(label for label, _ in set(zip(labels, times, strict=True)))
            splits = len(set(zip(labels, times, *known, strict=True))) > len(
                set(zip(times, *known, strict=True))
            )
            courses = sum(span > 1 for span in spans.values()) >= max(2, len(spans) - 1)
            counting = all(re.fullmatch(r"(r|rep)?[1-9]", label.lower()) for label in spans)
            if splits and courses and not counting and not _TECHNICAL.search(plain(heading)):
                roles = attrs.evolve(roles, conditions=[*roles.conditions, heading])
        return roles


def _only_labels_cells(sheet: Sheet, cell_type: str, series: str, conditions: Sequence[str]) -> bool:
    """Whether cell types make no conditions: a series holds several, or other columns part them."""
    others = [heading for heading in conditions if heading != cell_type]
    mixed = {pair for pair in zip(sheet.labels(series), sheet.labels(cell_type), strict=True) if pair[0]}
    return len(mixed) > len(dict(mixed)) or bool(others and not sheet.splits(cell_type, others))


def _time_column(sheet: Sheet) -> str | None:
    found = [heading for heading in sheet.columns if is_time_heading(heading)]
    if len(exact := [heading for heading in found if plain(heading) == "time"] or found) <= 1:
        return next(iter(exact), None)
    # Beside real times there is often a label for each, such as T1, T2, T3.
    columns = {heading: sheet.text(heading) for heading in exact}
    timed = [
        h
        for h, cells in columns.items()
        if all(parse_time(c) and c[:1] not in "Tt" for c in set(cells) - {""})
    ]
    with_unit = [heading for heading in timed if "point" not in plain(heading)] or timed
    alike = len(set(zip(*columns.values(), strict=True))) == min(
        len(set(cells)) for cells in columns.values()
    )
    if with_unit and alike:
        return min(with_unit, key=plain)
    raise InputError(
        f"{sheet.name}: {some(map(repr, exact))} could each be the time. Choose with --time-column."
    )
