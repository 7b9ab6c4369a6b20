"""Which few sources a target's sampler looks at in one round. This is what keeps large networks cheap."""

from typing import NamedTuple

import numpy as np

from grnkit.core import Array, Floats, Ints
from grnkit.core.matrices import unit_rows
from grnkit.plugins.methods.kinetic.chains import Chains, contributions
from grnkit.plugins.methods.kinetic.design import MOST_PULSES, Design, Scaled

_NEWCOMERS = 8  # places besides one for each effect
_AFFORDABLE = 1_100_000  # rows x genes x listed regulators
_SUBSTITUTES = 3  # of those places, for sources that could replace a present one
_CONTENDER = 0.05  # a source at least this probable in the last round keeps its place
_FIRST = 1e6  # a priority above any that the data can give


class Pool(NamedTuple):
    """Consecutive sources with equally many columns, of which ``size`` are listed for each target."""

    sources: slice
    columns: Ints  # sources x their columns
    size: int


def pools(design: Design, effects: int, slots: int) -> list[Pool]:
    """Return the regulators, and the known stimuli if they are many. Other sources are always looked at.

    A longer list is a little more accurate, so a small data set gets as long a one as is still quick.
    """

    def pool(first: int, count: int, size: int) -> Pool:
        columns = np.flatnonzero((design.source >= first) & (design.source < first + count))
        return Pool(slice(first, first + count), columns.reshape(count, -1), min(size, count))

    (rows, regulators), stimuli = design.activity.shape, len(design.observations.samples.stimuli)
    affordable = _AFFORDABLE // (rows * len(design.observations.genes))
    found = [pool(0, regulators, max(effects + _NEWCOMERS, affordable))]
    if stimuli > MOST_PULSES:
        found.append(pool(regulators, stimuli, slots + _NEWCOMERS))
    return found


def screen(design: Design, pool: Pool) -> Array | None:
    """Return rows x (curve, source) for every other curve: whitened, centred and of length 1."""
    if pool.size == len(pool.columns):
        return None
    nothing, response = np.zeros(1), np.zeros((1, len(design.activity)), np.float32)
    no_gene = Scaled(response, design.precision[None].copy(), nothing, nothing, nothing, np.zeros(1, np.intp))
    table = design.whitened(no_gene, np.r_[0, pool.columns.T[::2].ravel()][None])[0][0]
    intercept, columns = unit_rows(table[:, 0]), table[:, 1:-1]
    columns = columns - np.outer(intercept, intercept @ columns)
    columns /= np.linalg.norm(columns, axis=0) + 1e-6
    return columns


def shortlist(
    design: Design,
    pool: Pool,
    screened: Array | None,
    chains: Chains,
    scaled: Scaled,
    log_odds: Floats,
    believed: Floats,
    power: Floats,
    random: np.random.Generator,
) -> Ints:
    """Return targets x places in the pool: the present sources, recent contenders, and the most promising.

    A source's promise is its log prior odds plus ``power`` times the share of the target's residual that its
    best ``screened`` column would explain. Gumbel noise gives the next best a turn now and then.
    Substitutes are judged by the residual without one present source, drawn at random.
    """
    count, sources = len(log_odds), len(pool.columns)
    if screened is None:
        return np.tile(np.arange(sources), (count, 1))
    rows, place = np.arange(count), design.source[chains.slots] - pool.sources.start
    in_pool = (chains.slots > 0) & (place >= 0) & (place < sources)
    parts, residuals = contributions(design, chains, scaled)
    dropped = (in_pool * random.random(in_pool.shape)).argmax(axis=1)
    probes = unit_rows(np.vstack([residuals, residuals + parts[rows, :, dropped]]))
    shares = np.square(probes @ screened).reshape(2, count, -1, sources).max(axis=2)
    shares *= power[:, None].astype(np.float32)
    shares += (log_odds[:, pool.sources] + random.gumbel(size=sources)).astype(np.float32)
    priority, as_substitute = shares

    present = np.nonzero(in_pool)[0], place[in_pool]
    as_substitute[present] = -_FIRST
    substitutes = np.argpartition(as_substitute, -_SUBSTITUTES, axis=1)[:, -_SUBSTITUTES:]
    believed = believed[:, pool.sources]
    contenders = believed > _CONTENDER
    priority[contenders] = _FIRST * believed[contenders]
    priority[rows[:, None], substitutes] = _FIRST
    priority[present] = 2 * _FIRST
    return np.sort(np.argpartition(priority, -pool.size, axis=1)[:, -pool.size :], axis=1)
