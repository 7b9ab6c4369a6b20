import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import expit, logit

from grnkit.plugins.methods.kinetic.averaging import averaged


def draw(sources, probabilities, favour):
    probabilities = np.array([probabilities])
    values = {"probabilities": probabilities, "favour": probabilities * favour, "balance": -probabilities}
    return {"sources": np.array([sources]), **values}


def test_a_round_that_did_not_list_a_regulator_counts_as_0():
    draws = [draw([0, 1, 3], [0.8, 0.4, 1], 0), draw([2, 0, 3], [0.2, 0.6, 1], 0)]
    mean, _ = averaged(draws, 3, correct=False)
    assert mean.toarray()[0] == pytest.approx([0.7, 0.2, 0.1])


@given(st.floats(1e-4, 0.999), st.floats(0, 6))
def test_the_correction_is_the_manuals_and_keeps_the_sign_as_clear(p, favour):
    mean, balance = averaged([draw([0, 1], [p, 0], favour)], 2, correct=True)
    assert mean.toarray()[0] == pytest.approx([expit(0.7 * logit(p) + 0.35 * favour - 0.7), 0])
    assert balance.toarray() == pytest.approx(-mean.toarray())
