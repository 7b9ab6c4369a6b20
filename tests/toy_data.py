"""Small data sets and networks for the tests."""

import attrs
import numpy as np

from grnkit.core import Component, Dataset, Network, Recipe, Samples

FEW_TREES = {"method.regressor.trees": 8}
CEILINGS = {"trees": 30, "repeats": 10, "draws": 4}


def random_data(seed=0, genes=6, series=2, points=7, steady=5, **fields):
    random = np.random.default_rng(seed)
    timed = series * points
    samples = Samples.build(
        [f"s{row}" for row in range(timed + steady)],
        time=np.r_[np.tile(np.arange(points) ** 1.3, series), np.full(steady, np.nan)],
        series=[f"course{row // points}" if row < timed else "" for row in range(timed + steady)],
        knockout=[""] * timed
        + [f"G{row + 1}" if row < min(genes, steady - 1) else "" for row in range(steady)],
    )
    names = [f"G{gene + 1}" for gene in range(genes)]
    return Dataset.build(random.random((timed + steady, genes)), names, samples, **fields)


def square_network(scores, **fields):
    scores = np.array(scores, float)
    np.fill_diagonal(scores, np.nan)
    names = [f"G{gene + 1}" for gene in range(len(scores))]
    return Network(regulators=names, targets=names, scores=scores, **fields)


def cheaper(value):
    """Return a recipe or a component with few trees, repeats and draws, at any depth."""
    if isinstance(value, Recipe):
        return attrs.evolve(value, method=cheaper(value.method))
    if isinstance(value, tuple):
        return tuple(map(cheaper, value))
    if not isinstance(value, Component):
        return value
    fields = {field.alias: cheaper(getattr(value, field.name)) for field in attrs.fields(type(value))}
    lowered = {key: min(fields[key], top) for key, top in CEILINGS.items() if key in fields}
    return type(value)(**fields | lowered)
