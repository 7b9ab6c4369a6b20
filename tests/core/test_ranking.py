from unittest.mock import patch

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from grnkit.core import ranking


@given(st.integers(0, 999), st.sampled_from([1, 3, 1000]), st.integers(0, 150), st.sampled_from("CF"))
def test_the_best_are_those_of_a_full_sort(seed, levels, top, layout):
    random = np.random.default_rng(seed)
    scores = np.asarray(random.integers(levels, size=(9, 20)), float, order=layout)
    scores[random.random(scores.shape) < 0.1] = np.nan
    among, lots = random.random((9, 1)) < 0.8, random.permutation(scores.size).reshape(scores.shape)
    rows, columns = np.nonzero(among & ~np.isnan(scores))
    order = np.lexsort((lots[rows, columns], -scores[rows, columns]))[:top]

    with patch.object(ranking, "_CELLS_AT_ONCE", 7):
        found = ranking.best_first(scores, among, top, lambda *at: lots[at])

    np.testing.assert_array_equal(found, (rows[order], columns[order]))
