"""Account for each column of numbers in a table of genes: is it a sample, a statistic, or another measure?"""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

import attrs
import numpy as np
import pandas as pd

from grnkit.core import Array, Bools, InputError, did_you_mean, some
from grnkit.io import headings
from grnkit.io.design.sample_names import design_in, is_control
from grnkit.io.headings import QUANTITIES, plain, preference, quantities_in
from grnkit.io.options import as_options
from grnkit.io.tables.grid import Grid

# CT and LN begin too many samples' names (control, lymph node) to be taken for a measure there.
_MEASURE = "|".join(frozenset().union(*QUANTITIES.values()) - QUANTITIES["cycles"] - {"ln"})
_AFFIXED = re.compile(
    rf"(?P<before>(?:(?:{_MEASURE})[\W_]+)*)(?P<sample>.+?)(?P<after>(?:[\W_]+(?:{_MEASURE}))*)[\W_]*",
    re.IGNORECASE | re.DOTALL,
)
_LARGEST_LOG, _DEPTH = 30, 6  # log2 units; libraries differ less in depth
_UNKNOWN = "unknown"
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
        described |= {
            name
            for a, name, b in zip(names, names[1:], names[2:], strict=False)
            if name in short and {a, b} <= described
        }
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
    _split_off_unknown_measures(measures)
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


def _split_off_unknown_measures(measures: dict[str, dict[int, str]]) -> None:
    """Beside wt_FPKM and ko_FPKM, the columns wt_lower and ko_lower are more about those samples."""
    for measure in [measure for measure in measures if _UNMISTAKABLE.intersection(quantities_in(measure))]:
        samples = "|".join(map(re.escape, filter(None, measures[measure].values())))
        around = re.compile(rf"({samples})[\W_]+\D.*|\D+[\W_]({samples})")
        found = {at: around.fullmatch(name) for at, name in measures.get("", {}).items()}
        extra = {at: match[1] or match[2] for at, match in found.items() if match}
        if extra and set(extra.values()) == set(measures[measure].values()) and measure != "mean":
            measures[_UNKNOWN] = extra
            measures[""] = {at: name for at, name in measures[""].items() if at not in extra}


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
        return (
            -in_sheet,
            measure == _UNKNOWN,
            -len(measures[measure]),
            preference(measure) if measure else 0.5,
        )

    return min(sorted(measures), key=rank)


def _repeats_samples(measure: str, best: str, measures: dict[str, dict[int, str]], grid: Grid) -> bool:
    """Whether these columns measure the samples again. RAW, SD and norm may be parts of samples' names."""
    kinds, columns = quantities_in(measure), measures[measure]
    samples = {plain(sample) for sample in columns.values()}
    again = samples <= set(map(plain, measures[best].values()))
    if "" in samples and {"spread", "annotation"}.intersection(kinds):
        return True
    if "spread" in kinds:
        ours, theirs = (abs(np.nan_to_num(grid.numbers[list(at)])).mean() for at in (columns, measures[best]))
        return bool((again and best == "mean") or (ours < theirs / 2 and (again or "mean" in measures)))
    return again or bool(_UNMISTAKABLE.intersection(kinds))


def on_odd_columns(values: Array, names: Sequence[str]) -> str:
    """Point out the columns whose values are of another kind than the rest, as p-values among counts are."""
    if len(names) < 3 or len(names) > _MOST_SAMPLES or values.shape[1] < _FEWEST_GENES:
        return ""
    values = values[:, :: values.shape[1] // _MOST_GENES + 1].astype(float)
    present = np.count_nonzero(np.nan_to_num(values), axis=1)
    fractions = np.count_nonzero(np.nan_to_num(values) % 1, axis=1)
    negatives = np.count_nonzero(values < 0, axis=1)
    is_reference = (values == 1).all(axis=1)  # of fold changes
    judged, likeness = (present >= _FEWEST_GENES) & ~is_reference, _likeness(values)
    suspects: dict[str, str] = {}
    for odd, usual, why in [
        (fractions > 0.8 * present, fractions == 0, "hold fractions, and the others whole numbers"),
        (fractions == 0, fractions > 0.85 * present, "hold whole numbers, and the others fractions"),
        (negatives > present / 5, negatives == 0, "hold negative values, and the others none"),
        (_out_of_range(values), negatives == 0, "lie in another range than the others"),
        (likeness < 0.35, (likeness > 0.8) & (negatives == 0), "do not rank the genes as the others do"),
    ]:
        more = _unlike_in_name(names, odd & judged) if _stands_out(odd[judged], usual[judged]) else []
        if len({*suspects, *more}) <= len(names) / 2:
            suspects = dict.fromkeys(more, why) | suspects
    reasons = ", or ".join(dict.fromkeys(suspects.values()))
    option = as_options("--exclude", suspects)
    doubt = f"The columns {some(map(repr, suspects))} {reasons}. If they are not samples, give {option}."
    return doubt if suspects else ""


def _out_of_range(values: Array) -> Bools:
    """Samples spread alike over the genes. Their logs lie at one level too, but for sequencing depth."""
    are_logs = pd.DataFrame(values).max(axis=1).median() <= _LARGEST_LOG
    logs = pd.DataFrame(values if are_logs else np.log2(1 + abs(values)))
    level, spread = logs.mean(axis=1), logs.std(axis=1)
    far = abs(level - level.median()) > max(2 * spread.median(), 0 if are_logs else _DEPTH)
    return (far | (spread > 3 * spread.median()) | (spread < spread.median() / 3)).to_numpy()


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
    return bool(odd.any() and odd.sum() <= len(odd) / 2 and usual[~odd].mean() >= 0.7)
