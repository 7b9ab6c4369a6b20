import attrs
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from grnkit.core import Dataset, EdgeList, InputError, Method, Network, Run
from grnkit.plugins.methods.blend import Blend
from grnkit.plugins.methods.coexpression import Coexpression
from grnkit.plugins.methods.false_discovery import FalseDiscovery, within_rate

GENES = np.array([f"G{number}" for number in range(210)])
REGULATORS, TARGETS = GENES[:10].tolist(), GENES[10:].tolist()
TRUTH = np.arange(10)[:, None] == np.arange(200) % 10


@attrs.frozen(eq=False)
class Given(Method):
    scores: np.ndarray
    trust: float = 1.0
    meaning: str = "probability"

    def infer(self, data, run):
        facts = {"trust": np.full(len(data.targets), self.trust)}
        return Network(
            regulators=data.regulators,
            targets=data.targets,
            scores=self.scores,
            meaning=self.meaning,
            target_facts=facts,
        )


def modules(seed=0, shown=1.0, global_factors=0.0, prior=None):
    """Each regulator's activity drives 20 targets, and is `shown` this much in its own RNA."""
    random = np.random.default_rng(seed)
    activity, values = random.normal(size=(80, 10)), random.normal(size=(80, 210))
    values += np.c_[shown * activity, activity @ TRUTH]
    values += global_factors * random.normal(size=(80, 2)) @ random.normal(size=(2, 210))
    priors = (
        ()
        if prior is None
        else (EdgeList.build(*(GENES[np.argwhere(prior) + np.array([0, 10])].T.tolist())),)
    )
    return Dataset.build(values, GENES.tolist(), regulators=REGULATORS, targets=TARGETS, priors=priors)


def precision(network, among=...):
    return average_precision_score(TRUTH[among].ravel(), network.scores[among].ravel())


@given(st.lists(st.floats(0, 1), max_size=30), st.floats(0.01, 0.9))
def test_the_selection_is_the_largest_within_the_rate(values, rate):
    probabilities = np.array(values)
    chosen = within_rate(probabilities, rate)
    assert (1 - probabilities[chosen]).sum() <= rate * chosen.sum() + 1e-9
    if not chosen.all():
        more = probabilities >= probabilities[~chosen].max()
        assert more[chosen].all()
        assert (1 - probabilities[more]).mean() > rate - 1e-9


def test_a_method_without_probabilities_is_refused():
    with pytest.raises(InputError, match="needs probabilities"):
        Run().network(FalseDiscovery(method=Given(TRUTH * 1.0, meaning="importance")), modules())


@given(trust=st.floats(0, 1))
def test_a_blend_is_the_weighted_mean(trust):
    first, second = np.random.default_rng(0).random((2, *TRUTH.shape))
    network = Run().network(Blend(method=Given(first, trust), fallback=Given(second)), modules())
    np.testing.assert_allclose(network.scores, trust * first + max(1 - trust / 0.2, 0) * second, atol=3e-5)


@given(seed=st.integers(0, 100))
def test_flattening_sees_through_global_factors(seed):
    plain, flat = (Run().network(Coexpression(flatten=f), modules(seed, global_factors=2)) for f in (0, 0.6))
    assert precision(flat) > 1.15 * precision(plain)


def test_unflattened_scores_follow_pearson_within_a_target():
    data = modules()
    network, pearson = Run().network(Coexpression(flatten=0), data), np.corrcoef(data.values.T)[:10, 10:]
    np.testing.assert_array_equal(network.scores.argmax(axis=0), abs(pearson).argmax(axis=0))
    np.testing.assert_array_equal(network.edge_facts["correlation"], np.sign(pearson) % 3)
