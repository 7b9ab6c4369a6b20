"""Which few regulators a target's sampler looks at in one round. This is what keeps large networks cheap."""

import numpy as np

from grnkit.core import Array, Floats, Ints
from grnkit.plugins.methods.kinetic.chains import Chains, contributions
from grnkit.plugins.methods.kinetic.design import Design, Scaled
from grnkit.plugins.methods.profiles import unit_rows

_NEWCOMERS = 8  # places besides one for each effect
_AFFORDABLE = 1_100_000  # rows x genes x listed regulators
_SUBSTITUTES = 3  # of those, for regulators that could replace a present one
_CONTENDER = 0.05  # a regulator at least this probable in the last round keeps its place
_FIRST = 1e6  # a priority above any that the data can give


def shortlist_size(design: Design, effects: int) -> int:
    """A longer list is a little more accurate, so a small data set gets as long a one as is still quick."""
    rows, regulators = design.activity.shape
    affordable = _AFFORDABLE // (rows * len(design.observations.genes))
    return min(max(effects + _NEWCOMERS, affordable), regulators)


def screen(design: Design) -> Array:
    """Return rows x (curve, regulator) for every other curve: whitened, centred and of length 1."""
    rows, regulators = design.activity.shape
    curves = len(design.curves)
    chosen = 1 + np.arange(0, curves, 2)[:, None] + curves * np.arange(regulators)
    nothing = np.zeros(1)
    no_gene = Scaled(
        np.zeros((1, rows), np.float32), design.precision[None].copy(), nothing, nothing, nothing
    )
    table = design.whitened(no_gene, np.r_[0, chosen.ravel()][None])[0][0]
    intercept, columns = unit_rows(table[:, 0]), table[:, 1:-1]
    columns = columns - np.outer(intercept, intercept @ columns)
    columns /= np.linalg.norm(columns, axis=0) + 1e-6
    return columns


def shortlist(
    design: Design,
    columns: Array,
    chains: Chains,
    scaled: Scaled,
    log_odds: Floats,
    believed: Floats,
    power: Floats,
    size: int,
    random: np.random.Generator,
) -> Ints:
    """Return targets x size regulators: the present ones, recent contenders, and the most promising others.

    ``columns`` is the ``screen``. A regulator's promise is its log prior odds plus ``power`` times the share
    of the target's residual that it would explain. Gumbel noise gives the next best a turn now and then.
    Substitutes are judged by the residual without one present regulator, drawn at random.
    """
    count, regulators = log_odds.shape
    rows, is_edge = np.arange(count), design.is_edge(chains.slots)
    parts, residuals = contributions(design, chains, scaled)
    dropped = (is_edge * random.random(is_edge.shape)).argmax(axis=1)
    probes = unit_rows(np.vstack([residuals, residuals + parts[rows, :, dropped]]))
    shares = np.square(probes @ columns).reshape(2, count, -1, regulators).max(axis=2)
    shares *= power[:, None].astype(np.float32)
    shares += (log_odds + random.gumbel(size=regulators)).astype(np.float32)
    priority, as_substitute = shares

    target, slot = np.nonzero(is_edge)
    present = target, design.source[chains.slots[target, slot]]
    as_substitute[present] = -_FIRST
    substitutes = np.argpartition(as_substitute, -_SUBSTITUTES, axis=1)[:, -_SUBSTITUTES:]
    contenders = believed > _CONTENDER
    priority[contenders] = _FIRST * believed[contenders]
    priority[rows[:, None], substitutes] = _FIRST
    priority[present] = 2 * _FIRST
    return np.sort(np.argpartition(priority, -size, axis=1)[:, -size:], axis=1)
