import attrs
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import grnkit
from grnkit.core import InputError, RuleSet
from grnkit.plugins.models.rule_predictor import Rules


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    """A two-gene oscillator and its reporter, measured as 2 for off and 7 for on, through a result folder."""
    folder = tmp_path_factory.mktemp("rules")
    (folder / "model.bnet").write_text("aa, !bb\nbb, aa\ncc, aa | bb\n")
    data = grnkit.simulate("bnet", file=folder / "model.bnet", series=30).data
    data = attrs.evolve(data, values=2 + 5 * data.values)
    grnkit.infer(data, "exhaustive", out=folder / "out")
    return grnkit.load(folder / "out"), data


def test_rules_read_as_they_were_written(fitted):
    network, data = fitted
    assert Rules().rule_texts(network) == {"aa": "!bb", "bb": "aa", "cc": "aa | bb"}
    assert Rules().rule_table(network, "aa").iloc[:2].to_numpy().tolist() == [[0, 1], [1, 0]]
    assert Rules().cuts(network)["aa"].tolist() == [4.5]
    np.testing.assert_array_equal(Rules().levels(network, data), data.values > 4)
    with pytest.raises(InputError, match="Did you mean 'aa'"):
        Rules().rule_text(network, "AA")


def test_a_knockout_turns_the_cycle_into_a_fixed_point(fitted):
    assert Rules().trajectory(*fitted).period == 4
    assert Rules().trajectory(*fitted, ["bb"]).attractor.tolist() == [[1, 0, 1]]
    assert Rules().steady_states(*fitted, [(), ("bb",)]).tolist() == [[4.5, 4.5, 5.75], [7, 0, 7]]
    unfinished = Rules(max_steps=1).trajectory(*fitted)
    assert (unfinished.period, len(unfinished.states), len(unfinished.attractor)) == (0, 2, 0)


def test_fitted_values_are_the_measurements_after_each_start(fitted):
    network, data = fitted
    expected = np.where(data.samples.time[:, None] == 0, np.nan, data.values)
    np.testing.assert_array_equal(Rules().fitted(network, data), expected)


@settings(max_examples=10)
@given(st.integers(0, 1000))
def test_consistent_rules_replay_their_series(seed):
    data = grnkit.simulate("ternary", genes=6, points=10, seed=seed).data
    network = grnkit.infer(data, "midni", settings={"method.model.self": True}, workers=1)
    run = Rules().trajectory(network, data)
    np.testing.assert_array_equal(run.states[:10], data.values[: len(run.states)])
    assert RuleSet.of(network).step(run.states[-1]).tolist() == run.attractor[0].tolist()
