"""What each edge of the kinetic model rests on, and whether that gives it a direction and a sign."""

from typing import NamedTuple

import numpy as np

from grnkit.core import Array, Bools, Floats, Ints, Matrix
from grnkit.plugins.methods.evidence import COEXPRESSION, PERTURBATION, TIME_LAG, TRUSTED
from grnkit.plugins.methods.kinetic.design import Design
from grnkit.plugins.methods.kinetic.directions import reversed_edges

_PLAUSIBLE = 0.01  # a less probable edge has no evidence from the model to speak of
_CLEAR_LEAD = 2  # times as probable as the reverse edge, for a doubtful edge to have a direction
_CLEAR_SIGN = 0.5  # the least excess of one sign over the other, as a share of the edge's probability
_MOVED = 0.9  # the probability from which a target counts as having answered a perturbation


class Support(NamedTuple):
    """Each field has an entry for each edge that has any support."""

    regulator: Ints
    target: Ints
    evidence: Array
    directed: Bools
    sign: Array


def support(design: Design, scores: Array, balance: Matrix, trust: Floats) -> Support:
    """``scores`` and the sparse ``balance`` of signs are targets x sources.

    An edge rests on a perturbation if the target moved when that regulator alone was perturbed, and then
    has the sign of that response. Otherwise it rests on a time lag if the model is trusted and finds one.
    """
    from scipy import sparse

    observations, regulators = design.observations, len(design.observations.regulators)
    responded = _responses(design, balance.shape)
    target, source = (abs(responded) + (abs(balance) > _PLAUSIBLE * _CLEAR_SIGN)).nonzero()
    probability = scores[target, source]
    response, leaning = (_entries(sparse.csr_array(part), target, source) for part in (responded, balance))

    modelled = (trust[target] >= TRUSTED) & (probability >= _PLAUSIBLE)
    lagged = modelled & design.shows_lag
    perturbed = (response != 0) | (modelled & (source >= regulators))  # a stimulus is a perturbation too
    evidence = np.select([perturbed, lagged], [PERTURBATION, TIME_LAG], COEXPRESSION)

    back = reversed_edges(observations, target, source)
    reverse = np.where((back[0] >= 0) & (back[1] >= 0), scores[back], 0)
    directed = perturbed | (lagged & (probability >= np.minimum(_CLEAR_LEAD * reverse, 0.5)))

    clear = modelled & (abs(leaning) >= _CLEAR_SIGN * probability)
    sign = np.sign(np.where(clear, leaning, response))
    return Support(source, target, evidence.astype(np.int8), directed, sign.astype(np.int8))


def _entries(matrix: Matrix, rows: Ints, columns: Ints) -> Array:
    return matrix[rows, columns] if len(rows) else np.zeros(0)


def _responses(design: Design, shape: tuple[int, int]) -> Matrix:
    """Return sparse targets x sources: positive where perturbing a regulator shows it to be an activator."""
    from scipy import sparse

    observations, responses = design.observations, design.responses
    moved = (responses.moved[:, observations.targets] > _MOVED) & (responses.regulator >= 0)[:, None]
    row, target = np.nonzero(moved)
    shift = responses.shifts[row, observations.targets[target]]
    activation = np.where(responses.raised[row], shift, -shift)
    return sparse.csr_array((activation, (target, responses.regulator[row])), shape)
