"""Hypothesis strategies for what components are given. Awkward cases are common, and all shrink well.

Numbers have two decimals, so that a failing input can be read and typed.
"""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np
from hypothesis import strategies as st

from grnkit.core import (
    Bools,
    Dataset,
    DiscreteProblem,
    EdgeList,
    Floats,
    Inputs,
    Network,
    Problem,
    Samples,
    self_pairs,
)

__all__ = [
    "datasets",
    "discrete_problems",
    "edge_lists",
    "networks",
    "problems",
    "seeds",
    "tables",
    "time_courses",
    "times",
]


def seeds() -> st.SearchStrategy[int]:
    return st.integers(0, 255)


def _streams() -> st.SearchStrategy[np.random.Generator]:
    """One draw fills a whole array. A draw per entry is slow, and seldom looks like a measurement."""
    return seeds().map(np.random.default_rng)


def _genes(count: int) -> list[str]:
    return [f"G{number + 1}" for number in range(count)]


def _sometimes() -> st.SearchStrategy[bool]:
    return st.sampled_from([False, False, True])


@st.composite
def _masks(draw: st.DrawFn, size: int) -> Bools:
    """Mostly all true, and never all false."""
    mask = np.ones(size, bool)
    if draw(_sometimes()):
        mask = draw(_streams()).random(size) < 0.5
        mask[draw(st.integers(0, size - 1))] = True
    return mask


@st.composite
def _weights(draw: st.DrawFn, size: int) -> Floats:
    weights = draw(_streams()).choice([0.25, 1.0, 2.0], size) if draw(_sometimes()) else np.ones(size)
    return weights * draw(_masks(size))


@st.composite
def tables(draw: st.DrawFn, rows: int, columns: int) -> Floats:
    """Values from 0 to 10. A column may be full of ties and zeros, a copy of the first, or constant."""
    values = draw(_streams()).uniform(0, 10, (columns, rows)).round(2)
    for column in values:
        style = draw(st.sampled_from(["plain", "plain", "plain", "ties", "copy", "constant"]))
        if style != "plain":
            column[:] = {"ties": column // 4, "copy": values[0], "constant": column[0]}[style]
    return values.T.copy()


@st.composite
def times(draw: st.DrawFn, min_size: int = 2, max_size: int = 12) -> Floats:
    """Strictly rising times, evenly spaced or not."""
    size = draw(st.integers(min_size, max_size))
    gaps = draw(_streams()).choice([0.5, 1, 2, 10], size) if draw(st.booleans()) else np.ones(size)
    return gaps.cumsum() - gaps[0]


@st.composite
def time_courses(draw: st.DrawFn, max_times: int = 12, max_genes: int = 4) -> tuple[Floats, Floats]:
    """What a Smoother gets: two or more times, and values as times x genes."""
    at = draw(times(max_size=max_times))
    return at, draw(tables(len(at), draw(st.integers(1, max_genes))))


@st.composite
def problems(draw: st.DrawFn, max_rows: int = 24, max_inputs: int = 5) -> Problem:
    """Weighted problems, down to two rows and one input. One row counts and one input is a candidate."""
    rows, columns = draw(st.integers(2, max_rows)), draw(st.integers(1, max_inputs))
    values = draw(tables(rows, columns + 1)) - draw(st.sampled_from([0, 0, 5]))
    return Problem(
        inputs=Inputs(values[:, :-1].round(2)),
        response=values[:, -1].round(2),
        weights=draw(_weights(rows)),
        candidates=draw(_masks(columns)),
        priors=draw(tables(1, columns)) if draw(_sometimes()) else None,
        needs_predictions=draw(st.booleans()),
    )


@st.composite
def discrete_problems(draw: st.DrawFn, max_rows: int = 24, max_inputs: int = 5) -> DiscreteProblem:
    """Like ``problems``, with two to four levels, and weights of 0 or 1. A rule may give the response."""
    rows, columns = draw(st.integers(2, max_rows)), draw(st.integers(1, max_inputs))
    count = draw(st.sampled_from([2, 3, 4]))
    levels = (draw(tables(rows, columns + 1)) * 100).round() % count
    causes = min(draw(st.integers(0, 3)), columns)
    if causes:
        levels[:, -1] = levels[:, :causes].sum(axis=1) % count
    return DiscreteProblem(
        inputs=Inputs(levels[:, :-1]),
        response=levels[:, -1].copy(),
        weights=draw(_masks(rows)).astype(float),
        candidates=draw(_masks(columns)),
    )


@st.composite
def _samples(draw: st.DrawFn, genes: Sequence[str]) -> Samples:
    rows: list[dict[str, Any]] = []
    for course in range(1, draw(st.sampled_from([1, 0, 2, 3])) + 1):
        at, pulse = draw(times(min_size=1, max_size=8)), draw(_sometimes())
        for replicate in "ab"[: 1 + draw(_sometimes())]:
            series = {"series": f"c{course}{replicate}", "condition": f"c{course}"}
            rows += [{**series, "time": time, "drug": float(pulse and time <= at.mean())} for time in at]
    kinds = st.sampled_from(["", "knockout", "knockout", "knockdown", "overexpression"])
    for _ in range(draw(st.integers(max(2 - len(rows), 0), 6))):
        kind = draw(kinds)
        rows.append({kind: draw(st.sampled_from(genes))} if kind else {})

    def entries(key: str, blank: object) -> list[Any]:
        return [row.get(key, blank) for row in rows]

    return Samples.build(
        (f"s{number + 1}" for number in range(len(rows))),
        time=entries("time", np.nan),
        weight=draw(_weights(len(rows))),
        stimuli={"drug": entries("drug", 0)} if any(entries("drug", 0)) else None,
        **{
            key: entries(key, "")
            for key in ("series", "condition", "knockout", "knockdown", "overexpression")
        },
    )


@st.composite
def datasets(draw: st.DrawFn, min_genes: int = 2, max_genes: int = 5, *, missing: bool = False) -> Dataset:
    """Counts, linear or log values of any design, down to two samples and one regulator.

    There may be series, replicates, a stimulus, perturbed steady states, weights and a prior. With
    ``missing`` some values may be NaN, as only a Transform meets them.
    """
    genes = _genes(draw(st.integers(min_genes, max_genes)))
    samples = draw(_samples(genes))
    values, scale = draw(tables(len(samples), len(genes))), draw(st.sampled_from(["linear", "counts", "log"]))
    values = {"linear": values, "counts": values.round(), "log": (values - 5).round(2)}[scale]
    if missing and draw(_sometimes()):
        values[draw(st.integers(0, len(samples) - 1)), draw(st.integers(0, len(genes) - 1))] = np.nan
    priors = [draw(edge_lists(genes, genes, directed=draw(st.booleans())))] if draw(st.booleans()) else []
    return Dataset.build(
        values,
        genes,
        samples,
        regulators=compress(genes, draw(_masks(len(genes)))),
        targets=compress(genes, draw(_masks(len(genes)))),
        priors=tuple(priors),
        scale=scale,
    )


@st.composite
def edge_lists(
    draw: st.DrawFn, regulators: Sequence[str], targets: Sequence[str], *, directed: bool = True
) -> EdgeList:
    """A gold standard or prior: one or more signed edges, none from a gene to itself."""
    pairs = [(regulator, target) for regulator in regulators for target in targets if regulator != target]
    chosen = draw(st.lists(st.sampled_from(pairs), min_size=1, max_size=(len(pairs) + 2) // 3, unique=True))
    signs = draw(_streams()).choice([1, -1], len(chosen))
    sources, sinks = zip(*chosen, strict=True)
    return EdgeList.build(sources, sinks, signs=signs, directed=directed)


@st.composite
def networks(
    draw: st.DrawFn, regulators: Sequence[str] | None = None, targets: Sequence[str] | None = None
) -> Network:
    """Scores from 0 to 1 with ties and zeros, perhaps with signs and a selection. Self-edges are NaN."""
    if targets is None:
        targets = _genes(draw(st.integers(2, 5)))
    if regulators is None:
        regulators = targets[: draw(st.integers(1, len(targets)))]
    scores = (draw(tables(len(regulators), len(targets))) / 10).round(2)
    scores[self_pairs(regulators, targets)] = np.nan
    signs = draw(_streams()).integers(-1, 2, scores.shape) * (scores > 0)
    return Network(
        regulators=regulators,
        targets=targets,
        scores=scores,
        signs=signs.astype(np.int8) if draw(st.booleans()) else None,
        selected=scores > 0.3 if draw(st.booleans()) else None,
    )
