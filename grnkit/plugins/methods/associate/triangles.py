"""Links that a third gene explains."""

import numpy as np

from grnkit.core import Bools, Floats
from grnkit.kernels.compiling import kernel


@kernel
def indirect(joined: Bools, correlations: Floats, linked: Bools, between: Floats, limit: float) -> Bools:
    """Mark a target's links that are a triangle's weakest, with a squared partial correlation below a limit.

    ``joined`` and ``correlations`` are the target's with each regulator, ``linked`` and ``between`` theirs
    with each other. A triangle's lowest partial correlation is on its edge of lowest plain correlation r;
    if the other two are r1 and r2, its square is (r - r1 r2)^2 / ((1 - r1^2) (1 - r2^2)).
    """
    dropped, neighbours = np.zeros(len(joined), np.bool_), np.flatnonzero(joined)
    for gene in neighbours:
        direct = correlations[gene]
        for third in neighbours:
            first, second = between[gene, third], correlations[third]
            weakest = linked[gene, third] and abs(direct) <= min(abs(first), abs(second))
            if weakest and (direct - first * second) ** 2 < limit * (1 - first**2) * (1 - second**2) - 1e-12:
                dropped[gene] = True
                break
    return dropped
