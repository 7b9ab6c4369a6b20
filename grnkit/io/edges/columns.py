"""Infer which column of an edge list is which: by its heading if that says, and otherwise by its cells."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Literal, Self

import attrs
import numpy as np
import pandas as pd

from grnkit.core import Floats, InputError, some
from grnkit.io.edges import headings
from grnkit.io.edges.headings import name_column, said, sign_of
from grnkit.io.headings import heading_named
from grnkit.io.tables.numbers import MISSING, is_number

type Purpose = Literal["gold standard", "prior", "edge list"]
type IsGene = Callable[[str], bool]
_VALUE = re.compile(r"^0$|^-|[.,]\d{1,3}$|\d[eE]-")  # a number that is no id
_FRACTION = re.compile(r"-?\d*[.,]\d{1,3}|-?\d*\.\d+|-?[\d.]+[eE]-\d+")
_SAMPLE = 300  # rows that show what a column holds


@attrs.frozen
class Ends:
    """The columns that name each end of an edge. The first is used, and the others hold other names."""

    regulator: list[int]
    target: list[int]
    directed: bool = True

    @classmethod
    def named(cls, header: Sequence[str], rows: Sequence[Sequence[str]] = ()) -> Self:
        """Return what the headings say, which may leave either end without a column."""
        found = {at: column for at, heading in enumerate(header) if (column := name_column(heading))}
        if len(header) > 4:  # a matrix may have columns for the genes TF, TG and SRC
            found = {at: found[at] for at in found if not holds_values([r[at] for r in rows if at < len(r)])}

        def best(end: str) -> list[int]:
            columns = sorted((at for at in found if found[at].end == end), key=found.__getitem__)
            if {"regulator", "target"} <= set(header):  # grnkit's own tables, whose symbols are only labels
                columns.sort(key=lambda at: header[at] != end)
            return [at for at in columns if found[at].rank == found[columns[0]].rank]

        regulator, target = best("regulator"), best("target")
        if bool(regulator) != bool(target):
            regulator, target = regulator or best("either"), target or best("either")
        return cls(regulator, target, all(found[at].directed for at in regulator[:1] + target[:1]))

    @property
    def complete(self) -> bool:
        return bool(self.regulator and self.target)


def has_edge_headings(header: Sequence[str]) -> bool:
    return Ends.named(header).complete


def holds_values(cells: Sequence[str]) -> bool:
    return all(map(is_number, cells)) and any(map(_VALUE.search, cells))


def is_value(cell: str) -> bool:
    """Tell a number, a sign or a word such as "true" from a name."""
    return is_number(cell) or sign_of(cell) is not None or cell.lower() in headings.YES | headings.NO


@attrs.frozen(kw_only=True, eq=False)
class Columns:
    """A table's cells below its header, and the search for what is in them."""

    name: str
    header: list[str]  # all blank if the table has none
    cells: pd.DataFrame
    ends: Ends

    @classmethod
    def infer(cls, name: str, rows: pd.DataFrame, is_gene: IsGene) -> Self:
        """``rows`` starts with the table's first row, which may be a header or an edge."""
        first, body = list(rows.iloc[0]), rows.iloc[1:]
        ends = Ends.named(first, body.iloc[:_SAMPLE].to_numpy().tolist())
        if ends.complete and not _is_an_edge(rows, ends.regulator[0], ends.target[0], is_gene):
            return cls(name=name, header=first, cells=body, ends=ends)

        used = [at for at in rows if rows[at].iloc[:_SAMPLE].any()]
        # pandas writes its row numbers first, under no heading or with no header at all.
        if used[:1] == [0] and len(first) > 1:
            numbered = len(used) > 3 and first[0].isdecimal() and not is_number(first[1])
            used = used[1:] if numbered or not first[0] else used
        if len(used) < 2:
            raise InputError(f"{name} needs a regulator and a target on each line, but has {some(first)}.")
        start, end = _name_columns(rows.iloc[:_SAMPLE][used], is_gene)
        named = [] if ends.complete else ends.regulator + ends.target

        # Unknown headings have a word above the numbers, and do not come again as genes.
        valued = [at for at in used if at not in (start, end) and mostly(is_value, body[at].iloc[:_SAMPLE])]
        titled = any(not is_value(first[at]) and first[at] not in MISSING for at in valued[:1])
        names = [first[start], first[end]]
        again = body[[start, end]].isin(names).any(axis=None) or all(map(is_gene, names))
        in_capitals = "".join(names).isupper() and any(len(first[at]) <= 3 for at in named)
        worded = named and not in_capitals and not _is_an_edge(rows, start, end, is_gene)
        if body.empty or not (worded or not first[0] or (titled and not again)):
            return cls(name=name, header=[""] * len(first), cells=rows, ends=Ends([start], [end]))
        other = [at for at in (start, end, *used) if at not in named and not _is_harmless(first[at])][:1]
        if named and not other:
            raise InputError(f"{name} needs columns headed `regulator` and `target`, but has {some(first)}.")
        ends = Ends(ends.regulator or other, ends.target or other) if named else Ends([start], [end])
        return cls(name=name, header=first, cells=body, ends=ends)

    @property
    def headed(self) -> bool:
        return any(self.header)

    @cached_property
    def rest(self) -> dict[int, list[str]]:
        """The first distinct cells of each column that has something in it, and names neither end."""
        taken = self.ends.regulator + self.ends.target
        distinct = {at: self.cells[at].unique()[:_SAMPLE] for at in self.cells if at not in taken}
        filled = {at: [cell for cell in cells if cell not in MISSING] for at, cells in distinct.items()}
        return {at: cells for at, cells in filled.items() if cells}

    def under(self, pattern: str) -> list[int]:
        """Return the columns with such a heading. Those that fit an earlier alternative come first."""
        rest = self.rest if self.headed else {}
        parts = re.split(r"\|(?![^(]*\))", pattern)
        found = (at for part in parts for at in rest if re.fullmatch(part, said(self.header[at])))
        return list(dict.fromkeys(found))

    def sign(self) -> int | None:
        """Return the column of signs: in words wherever it is, or in numbers under a heading that says so."""
        headed = self.under(headings.SIGN)
        harmless = self.under(headings.HARMLESS)  # a strand is + or - too
        # A column headed `sign` has the last word, even if it is empty.
        others = [at for at in self.rest if at not in harmless and "sign" not in map(said, self.header)]
        for at in dict.fromkeys([*headed, *self.under(headings.SIGN_OR_WEIGHT), *others]):
            cells = self.rest[at]
            in_words = any(map(sign_of, cells)) and (at in headed or mostly(is_value, cells))
            if in_words or (at in headed and mostly(is_number, cells)):
                return at
        return None

    def number(self, purpose: Purpose, chosen: str | None = None) -> tuple[int | None, str, list[str]]:
        """Return the column of strengths, its key in ``headings.NUMBERS``, and notes."""
        numeric = [at for at in self.rest if _holds_strengths(self.rest[at])]
        kinds = list(headings.NUMBERS)
        if purpose != "gold standard":
            kinds.append(kinds.pop(0))  # a ranked list may say which of its edges are true
        known = [(at, kind) for kind in kinds for at in self.under(headings.NUMBERS[kind]) if at in numeric]
        if chosen is not None:
            by_heading = {self.header[at]: at for at in numeric if self.header[at]}
            at = by_heading[heading_named(chosen, by_heading, f"{self.name} has no column of numbers headed")]
            return at, dict(known[::-1]).get(at, "score"), []
        if known:
            return *known[0], []
        if not self.headed:
            # The third column, as in DREAM. Whole numbers further on are ids, such as PubMed's.
            third = [at for at in list(self.rest)[:1] if at in numeric and at > self.ends.target[0]]
            fractional = [at for at in numeric if any(map(_FRACTION.fullmatch, self.rest[at]))]
            return next(iter(third + fractional), None), "unnamed", []
        accounted = self.under(
            f"{headings.SIGN}|{headings.ACTIVATES}|{headings.REPRESSES}|{headings.HARMLESS}"
        )
        unknown = [at for at in numeric if at not in accounted and not name_column(self.header[at])]
        names = [self.header[at] for at in unknown]
        if len(unknown) == 1:
            return unknown[0], "unnamed", [f"{self.name}: a larger `{names[0]}` is taken as a stronger edge."]
        if unknown and purpose == "edge list":
            raise InputError(
                f"{self.name} could be ranked by any of {some(names)}. Say which, such as --score-column"
                f" {names[0]!r}."
            )
        advice = f"{self.name}: {some(names)} were not used. To weigh edges by one, head it `weight`."
        return None, "unnamed", [advice] if unknown and purpose == "prior" else []

    def grades(self) -> Floats | None:
        """Return the weights of a column of grades of confidence. An edge with no grade gets the lowest."""
        for at in self.under(headings.GRADE) if self.headed else self.rest:
            codes, distinct = pd.factorize(self.cells[at])
            best = [cell.lower().partition(";")[0] for cell in distinct]  # OmniPath writes A;D
            given = {grade for grade in best if grade not in MISSING and grade != "?"}
            for scale in headings.GRADES:
                if given and given <= scale.keys():
                    return np.array([scale.get(grade, min(scale.values())) for grade in best])[codes]
        return None


def _is_harmless(heading: str) -> bool:
    return bool(re.fullmatch(headings.HARMLESS, said(heading))) and not name_column(heading)


def _is_an_edge(rows: pd.DataFrame, start: int, end: int, is_gene: IsGene) -> bool:
    """TF, SRC and gene1 are headings, but also genes. Say whether the first row has them as genes."""
    names, below = list(rows.iloc[0][[start, end]]), rows.iloc[1:_SAMPLE][[start, end]]
    below = below[(below != names).any(axis=1)]  # files that were joined repeat their header
    again = [(below == name).any(axis=None) for name in names]
    numbered = all(name[-1:].isdigit() for name in names)
    has_number = any(map(is_number, rows.iloc[0, 1:]))
    return has_number or all(map(is_gene, names)) or all(again) or (numbered and any(again))


def mostly(test: Callable[[str], object], cells: Sequence[str] | pd.Series) -> bool:
    filled = [cell for cell in cells if cell not in MISSING]
    return bool(filled) and sum(bool(test(cell)) for cell in filled) >= len(filled) / 2


def _holds_strengths(cells: list[str]) -> bool:
    return mostly(lambda cell: is_number(cell) or cell.lower() in headings.YES | headings.NO, cells) or (
        "0" in cells and all(map(is_value, cells))
    )


def _name_columns(rows: pd.DataFrame, is_gene: IsGene) -> tuple[int, int]:
    """Return the first two columns, unless one holds no genes and a later one does."""
    text = [at for at in rows if not mostly(is_value, rows[at])]
    matched = [at for at in text if any(map(is_gene, rows[at]))]
    if len(matched) > 1:
        return matched[0], matched[1]
    start, end = text[:2] if len(text) > 1 and text[0] == rows.columns[0] else rows.columns[:2]
    return start, end
