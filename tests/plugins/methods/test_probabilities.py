import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from grnkit.core import Dataset, InputError, Method, Network, Run
from grnkit.plugins.methods import evidence
from grnkit.plugins.methods.blend import Blend
from grnkit.plugins.methods.coexpression import Coexpression
from grnkit.plugins.methods.false_discovery import FalseDiscovery, within_rate

GENES = [f"G{number}" for number in range(22)]
DATA = Dataset.build(np.random.default_rng(0).random((9, 22)), GENES, regulators=GENES[:2], targets=GENES[2:])


@attrs.frozen(eq=False)
class Given(Method):
    scores: np.ndarray
    trust: float = 1.0
    fields: dict = attrs.Factory(dict)

    def infer(self, data, run):
        fields = {"meaning": "probability", "target_facts": {"trust": np.full(20, self.trust)}, **self.fields}
        return Network(regulators=data.regulators, targets=data.targets, scores=self.scores, **fields)


@given(st.lists(st.floats(0, 1), max_size=30), st.floats(0.01, 0.9))
def test_the_selection_is_the_largest_within_the_rate(values, rate):
    probabilities = np.array(values)
    chosen = within_rate(probabilities, rate)
    assert (1 - probabilities[chosen]).sum() <= rate * chosen.sum() + 1e-9
    if not chosen.all():
        more = probabilities >= probabilities[~chosen].max()
        assert more[chosen].all()
        assert (1 - probabilities[more]).mean() > rate - 1e-9


@pytest.mark.parametrize(("fdr", "least"), [(0.2, 0.5), (0.7, 0.35)])
def test_sure_edges_carry_no_hopeless_one(fdr, least):
    scores = np.r_[np.ones(36), 0.5, 0.49, 0.35, 0.25].reshape(2, 20)
    network = Run().network(FalseDiscovery(method=Given(scores), fdr=fdr), DATA)
    assert scores[network.selected].min() == least
    assert network.facts["fdr"] == fdr
    assert network.facts["verdict"].startswith(f"{network.selected.sum()} edges between genes are selected")


def test_known_edges_buy_no_new_one_and_need_support():
    scores, known = (
        np.array([[0.99], [0.7]]).repeat(20, axis=1),
        np.array([[True], [False]]).repeat(20, axis=1),
    )
    supported = known & (np.arange(20) < 5)
    method = Given(scores, fields={"edge_facts": {"known": known, "supported": supported}})
    np.testing.assert_array_equal(Run().network(FalseDiscovery(method=method), DATA).selected, supported)


def test_a_method_without_probabilities_is_refused():
    with pytest.raises(InputError, match="needs probabilities"):
        Run().network(FalseDiscovery(method=Given(np.ones((2, 20)), fields={"meaning": "importance"})), DATA)


@given(trust=st.floats(0, 1))
def test_a_blend_follows_its_formula(trust):
    first, second = np.random.default_rng(0).random((2, 2, 20))
    network = Run().network(Blend(method=Given(first, trust), fallback=Given(second)), DATA)
    np.testing.assert_allclose(network.scores, trust * first + max(1 - trust / 0.2, 0) * second, atol=3e-5)


def test_an_untrusted_sign_needs_a_likely_edge_and_no_contradiction():
    scores, own, other = np.zeros((2, 20)), np.ones((2, 20), np.int8), np.zeros((2, 20), np.int8)
    scores[0, :2], other[0, 1] = 0.9, -1
    blend = Blend(method=Given(scores, 0.0, {"signs": own}), fallback=Given(scores, fields={"signs": other}))
    assert np.argwhere(Run().network(blend, DATA).signs).tolist() == [[0, 0]]


def test_a_huge_network_has_the_same_scores_in_half_the_memory(monkeypatch):
    blend = Blend(method=Given(np.zeros((2, 20)), 0.1), fallback=Coexpression())
    single = Run().network(blend, DATA).scores
    monkeypatch.setattr(evidence, "_MOST_SINGLE_PRECISION", 10)
    half = Run().network(blend, DATA).scores
    assert half.nbytes == single.nbytes / 2
    np.testing.assert_allclose(half, single, rtol=2e-3)
