"""Account for each column of numbers in a table of genes: is it a sample, a statistic, or another measure?"""

import re
import shlex
from collections import defaultdict
from collections.abc import Collection, Sequence

import attrs
import numpy as np
import pandas as pd

from grnkit.core import Array, Bools, InputError, did_you_mean, some
from grnkit.io import headings
from grnkit.io.design.sample_names import design_in, is_control
from grnkit.io.headings import QUANTITIES, plain, preference, quantities_in
from grnkit.io.tables.grid import Grid

# CT and LN begin too many samples' names (control, lymph node) to be taken for a measure there.
_MEASURE = "|".join(frozenset().union(*QUANTITIES.values()) - QUANTITIES["cycles"] - {"ln"})
_AFFIXED = re.compile(
    rf"(?P<before>(?:(?:{_MEASURE})[\W_]+)*)(?P<sample>.+?)(?P<after>(?:[\W_]+(?:{_MEASURE}))*)[\W_]*",
    re.IGNORECASE | re.DOTALL,
)
_UNMISTAKABLE = frozenset({"counts", "per million", "mean"})
_FEWEST_GENES, _MOST_GENES, _MOST_SAMPLES = 8, 2000, 300  # of the tables whose values are compared


@attrs.frozen(kw_only=True)
class SampleColumns:
    chosen: list[int]
    quantity: str  # what their headings call the values
    titles: list[str] | None  # their headings without that
    uses: dict[str, str]  # of the other columns


def sample_columns(grid: Grid, listed: Collection[str], wanted: str | None) -> SampleColumns:
    """A column that the sample sheet has ``listed`` is a sample, whatever its heading."""
    names = grid.headings
    described = {name for name in names if name not in listed and headings.describes_genes(name)}
    rest = set(names) - described
    short = {name for name in rest if name not in listed and plain(name) in headings.SHORT_STATISTIC}
    if any(map(headings.is_statistic, described)):  # limma's t and B, unless the samples are A, B, C
        described |= {name for name in short if all(len(other) != len(name) for other in rest - short)}
    uses = {
        name: "statistic" if headings.is_statistic(name) or name in short else "annotation"
        for name in described
    }

    measures: dict[str, dict[int, str]] = defaultdict(dict)  # measure -> column -> sample
    for at, name in enumerate(names):
        if name not in described:
            sample, measure = _sample_and_measure(name)
            measures[measure][at] = sample
    if not measures or all(not sample for columns in measures.values() for sample in columns.values()):
        raise InputError(
            f"{grid.name} has no column for each sample, only {some(names, 8)}. If it holds one sample, give"
            " --data the folder that has a file for each."
        )
    best = _best_measure(measures, grid, listed, wanted)
    chosen = dict(measures[best])
    for measure, columns in measures.items():
        if (
            measure != best
            and not any(names[at] in listed for at in columns)
            and _repeats_samples(measure, best, measures, grid)
        ):
            uses |= {names[at]: "another measure" for at in columns}
        else:
            chosen |= columns
    order, is_one_measure = sorted(chosen), len(chosen) == len(measures[best])
    return SampleColumns(
        chosen=order,
        quantity=best if is_one_measure else "",
        titles=[chosen[at] for at in order] if best and is_one_measure else None,
        uses=uses,
    )


def _sample_and_measure(heading: str) -> tuple[str, str]:
    """Split wt_1_FPKM into wt_1 and fpkm."""
    parts = _AFFIXED.fullmatch(heading)
    if parts is None or re.fullmatch(_MEASURE, plain(heading)):
        return "", plain(heading)
    if re.fullmatch(_MEASURE, parts["sample"], re.IGNORECASE):
        return "", " ".join(headings.tokens(heading))
    measure = " ".join(headings.tokens(f"{parts['before']} {parts['after']}"))
    if parts["sample"].isdecimal() and not _UNMISTAKABLE.intersection(quantities_in(measure)):
        return heading, ""  # Norm_1 and SD_1 are samples
    return parts["sample"], measure


def _best_measure(
    measures: dict[str, dict[int, str]], grid: Grid, listed: Collection[str], wanted: str | None
) -> str:
    if wanted is not None:
        named = [measure for measure in measures if plain(measure) == plain(wanted)]
        if not named:
            hint = did_you_mean(wanted, filter(None, measures))
            raise InputError(
                f"--value-column: no heading of {grid.name} has {wanted!r} beside a sample.{hint}"
            )
        return named[0]

    def rank(measure: str) -> tuple[float, ...]:
        in_sheet = sum(grid.headings[at] in listed for at in measures[measure])
        # Columns with no word for their measure are the data, unless others are said to be counts.
        return -in_sheet, -len(measures[measure]), preference(measure) if measure else 0.5

    return min(sorted(measures), key=rank)


def _repeats_samples(measure: str, best: str, measures: dict[str, dict[int, str]], grid: Grid) -> bool:
    """Whether these columns measure the samples again. RAW, SD and norm may be parts of samples' names."""
    kinds, columns = quantities_in(measure), measures[measure]
    samples = {plain(sample) for sample in columns.values()}
    again = samples <= {"", *map(plain, measures[best].values())}
    if "spread" in kinds:
        ours, theirs = (np.nanmean(abs(grid.numbers[list(at)])) for at in (columns, measures[best]))
        return bool(ours < theirs / 2 and (again or "mean" in measures))
    return again or bool(_UNMISTAKABLE.intersection(kinds))


def require_alike(values: Array, names: Sequence[str], table: str) -> None:
    """Ask about columns whose values are of another kind than the rest, as p-values among counts are."""
    if len(names) < 3 or len(names) > _MOST_SAMPLES or values.shape[1] < _FEWEST_GENES:
        return
    values = values[:, :: values.shape[1] // _MOST_GENES + 1].astype(float)
    present = np.count_nonzero(np.nan_to_num(values), axis=1)
    fractions = np.count_nonzero(np.nan_to_num(values) % 1, axis=1)
    negatives, top = np.count_nonzero(values < 0, axis=1), np.fmax.reduce(values, axis=1)
    whole, fractional = fractions == 0, fractions > 0.8 * present
    judged, likeness = present >= _FEWEST_GENES, _likeness(values)
    for odd, usual, why in [
        (fractional, whole, "hold fractions, and the others whole numbers"),
        (whole, fractions > 0.85 * present, "hold whole numbers, and the others fractions"),
        (negatives > present / 5, negatives == 0, "hold negative values, and the others none"),
        (fractional & (top <= 1), top > 4, "lie between 0 and 1, as p-values do"),
        (top > 1000, top < 30, "reach thousands, and the others look like logs"),
        (fractional & (top < 30), top > 1000, "look like logs or statistics, and the others reach thousands"),
        (likeness < 0.35, (likeness > 0.8) & (negatives == 0), "do not rank the genes as the others do"),
    ]:
        suspects = _unlike_in_name(names, odd & judged) if _stands_out(odd[judged], usual[judged]) else []
        if suspects:
            option = " ".join(f"--exclude {shlex.quote(name)}" for name in suspects)
            raise InputError(
                f"{table}: the columns {some(map(repr, suspects))} {why}. If they are not samples, give"
                f" {option}. If they are, say what all the values are with --values."
            )


def _unlike_in_name(names: Sequence[str], odd: Bools) -> list[str]:
    """A control, or 0h beside 2h, is a sample though it differs: the others may be ratios to it."""
    shapes = np.array([re.sub(r"[\d.]+", "", name) for name in names], object)
    suspects = np.array(names, object)[odd & ~np.isin(shapes, shapes[~odd])].tolist()
    design = design_in(names)
    timed = {name for name, time in zip(names, design.times, strict=True) if time} if design else set()
    return [name for name in suspects if not is_control(name) and name not in timed]


def _likeness(values: Array) -> Array:
    """Return each column's rank correlation with the typical one, or NaN where there are too few genes."""
    ranks = pd.DataFrame(values.T).rank()
    with np.errstate(all="ignore"):
        return (
            ranks.corrwith(ranks.median(axis=1)).to_numpy()
            if len(ranks) >= 20
            else np.full(len(values), np.nan)
        )


def _stands_out(odd: Bools, usual: Bools) -> bool:
    return bool(odd.any() and odd.sum() <= len(odd) / 2 and usual[~odd].mean() >= 0.75)
