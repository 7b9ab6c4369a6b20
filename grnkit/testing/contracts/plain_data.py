"""The data on which Models and Methods are tried. Some has one edge, so plain that any should find it."""

from types import MappingProxyType

import attrs
import numpy as np

from grnkit.core import Dataset, Samples, dense
from grnkit.testing import strategies

_GENES = ("G1", "G2", "G3", "G4", "G5")
_SERIES, _TIMES, _CONTROLS = 8, 12, 4
_MEMORY = 0.5  # the correlation between a wandering gene's successive values


def plain_data(seed: int) -> Dataset:
    """G2 follows G1 with a short delay, in series and in knockouts. Every other gene swings on its own."""
    random, time = np.random.default_rng(seed), np.arange(_TIMES, dtype=float)
    shape = (_SERIES, 1, len(_GENES))
    pace, phase = random.uniform(0.3, 0.7, shape), random.uniform(0, 2 * np.pi, shape)
    pace[..., 1], phase[..., 1] = pace[..., 0], phase[..., 0] - 0.7 * pace[..., 0]
    courses = 5 + 4 * np.sin(pace * time[:, None] + phase).reshape(-1, len(_GENES))
    steady = np.full((len(_GENES) + _CONTROLS, len(_GENES)), 5.0)
    np.fill_diagonal(steady, 0)
    steady[0, 1] = 0
    values = np.vstack([courses, steady])
    samples = Samples.build(
        (f"s{number + 1}" for number in range(len(values))),
        time=[*np.tile(time, _SERIES), *[np.nan] * len(steady)],
        series=[*np.repeat([f"c{number + 1}" for number in range(_SERIES)], _TIMES), *[""] * len(steady)],
        knockout=[*[""] * len(courses), *_GENES, *[""] * _CONTROLS],
    )
    measured = np.abs(values + random.normal(0, 0.1, values.shape))
    return Dataset.build(measured, _GENES, samples, scale="linear")


def delayed_data(seed: int, *, backwards: bool = False) -> Dataset:
    """G2 repeats G1 one step later or, ``backwards``, one step earlier. Every gene wanders at random."""
    random = np.random.default_rng(seed)
    steps = random.normal(size=(_SERIES, 2 * _TIMES + 1, len(_GENES)))
    for time in range(1, steps.shape[1]):
        steps[:, time] += _MEMORY * steps[:, time - 1]
    courses = steps[:, 1:].copy()
    courses[..., 1] = steps[:, :-1, 0] + random.normal(0, 0.1, courses.shape[:2])
    values = 10 + (courses[:, ::-1] if backwards else courses).reshape(-1, len(_GENES))
    series, times = np.divmod(np.arange(len(values)), courses.shape[1])
    names = (f"s{number + 1}" for number in range(len(values)))
    samples = Samples.build(names, time=times, series=[f"c{number + 1}" for number in series])
    return Dataset.build(values, _GENES, samples, scale="linear")


def _with_a_zero_weight(data: Dataset) -> Dataset:
    weights = data.samples.weight.copy()
    if weights.all():
        weights[len(weights) // 2] = 0
    return attrs.evolve(data, samples=attrs.evolve(data.samples, weight=weights))


def other_unused_values(data: Dataset) -> Dataset:
    """Put other values in the samples of weight 0, beyond the range of the rest."""
    values = dense(data.values)
    unused = (data.samples.weight == 0)[:, None]
    return attrs.evolve(data, values=np.where(unused, values + np.arange(11, 11 + len(data.genes)), values))


PARTLY_UNUSED = (strategies.datasets(min_genes=3) | strategies.seeds().map(plain_data)).map(
    _with_a_zero_weight
)


DATA_AND_SEED = MappingProxyType({"data": strategies.datasets(), "seed": strategies.seeds()})
