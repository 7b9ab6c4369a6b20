import attrs
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import grnkit
from grnkit.analysis.measured_knockouts import Corrector
from grnkit.analysis.prediction import StoredModel
from grnkit.core import Dataset, Network, RuleSet, Samples
from grnkit.core.rules import Levels, Rule

A, B = ("a",), ("b",)


def corrector(wild, measured, noise=1e-6, scale="linear"):
    """Its model knows of no edge, so whatever it gets right comes from the measured knockouts."""
    genes, wild = list("abcd"), np.array(wild, float)
    data = Dataset.build(
        list(measured.values()),
        genes,
        Samples.build(map(str, measured), knockout=list(measured)),
        scale=scale,
    )
    modelled = {ko: wild * ~np.isin(genes, ko) for ko in [(), A, B, A + B]}
    return Corrector.of(data, modelled, np.full(4, noise))


@given(st.floats(0, 0.8), st.floats(-2, 2), st.floats(-2, 2))
def test_a_linear_cascade_is_not_counted_twice(b_from_a, c_from_a, c_from_b):
    def state(*deleted):
        a = 1.0 * ("a" not in deleted)
        b = (1 - b_from_a + b_from_a * a) * ("b" not in deleted)
        return [a, b, c_from_a * a + c_from_b * b, 3.0]

    both = corrector(state(), {A: state("a"), B: state("b")}, scale="log").corrected(A + B, 1)

    np.testing.assert_allclose(both, state("a", "b"), atol=1e-4)


def test_falls_multiply_and_noise_is_ignored():
    measured = {A: [0, 1, 0.2, 1.02], B: [1, 0, 0.25, 1.01]}

    both = corrector([1, 1, 1, 1], measured, noise=0.02).corrected(A + B, 0.2)

    np.testing.assert_allclose(both, [0, 0, 0.05, 1], atol=0.002)


def test_a_measured_double_knockout_overrules_the_singles():
    measured = {A: [0, 1, 1, 1], B: [1, 0, 1, 1], A + B: [0, 0, 0.1, 1]}

    assert corrector([1, 1, 1, 1], measured, noise=0.02).corrected(A + B, 0.2)[2] == pytest.approx(
        0.1, abs=0.01
    )


@pytest.fixture
def boolean():
    """a and b stay on, c = a | b, and d blinks unless c is on."""
    genes = ("a", "b", "c", "d")

    def unless(*levels, output):
        return Rule(
            patterns=np.array([levels], np.int8), outputs=np.array([output], np.int8), default=1 - output
        )

    rules = {"c": (["a", "b"], unless(0, 0, output=0)), "d": (["c", "d"], unless(0, 0, output=1))}
    model = RuleSet.build(Levels(nodes=genes, cuts=np.full((4, 1), 0.5)), rules).to_model()
    samples = Samples.build("12345", time=[0, 1, np.nan, np.nan, np.nan], knockout=["", "", "", "a", "b"])
    data = Dataset.build(
        [[1, 1, 0, 1], [1, 1, 1, 0], [1, 1, 1, 0], [0, 1, 1, 0], [1, 0, 1, 0]], genes, samples
    )
    return Network(regulators=genes, targets=genes, scores=np.ones((4, 4)), model=model), data


def test_rules_give_redundancy_trajectories_and_attractors(boolean):
    network, data = boolean

    states = grnkit.predict(network, [(), "a", ("b", "a")], data=data)
    steps = grnkit.predict(network, ["a,b"], data=data, trajectories=True).loc["a + b"]

    assert states.index.tolist() == ["wild type", "a", "a + b"]
    np.testing.assert_allclose(states, [[1, 1, 1, 0], [0, 1, 1, 0], [0, 0, 0, 0.5]])
    assert steps.index.tolist() == [(0, False), (1, True), (2, True)]
    assert steps[["c", "d"]].to_numpy().tolist() == [[1, 0], [0, 0], [0, 1]]


@pytest.mark.parametrize(
    "text",
    [
        "a\tb\nc\n",
        "\ufeff# mine\r\nb, a\r\n\r\nc,\r\n",
        '"a";"b"\n"c";\n',
        "A b\nthe gene\t\n",
        "a\tb\ta\n\t\nc",
    ],
)
def test_a_list_reads_alike_however_it_was_typed(boolean, tmp_path, text):
    (tmp_path / "list").write_bytes(text.encode())
    model = StoredModel.of(attrs.evolve(boolean[0], symbols={"c": "the gene"}), boolean[1])

    assert [one.genes for one in model.perturbations(knockout=[tmp_path / "list"])] == [("a", "b"), ("c",)]


@pytest.mark.parametrize(
    ("text", "message"), [("a\naa\n", "line 2: .* no gene 'aa'. Did you mean 'a'"), ("\n", "no knockouts")]
)
def test_a_bad_list_is_refused(boolean, tmp_path, text, message):
    (tmp_path / "list").write_text(text)

    with pytest.raises(grnkit.InputError, match=message):
        grnkit.predict(boolean[0], tmp_path / "list", data=boolean[1])


def test_default_predicts_knockouts_that_it_never_saw():
    data = grnkit.simulate(seed=1).data
    series = data.take(np.flatnonzero(~data.samples.steady))
    rows = data.samples.perturbed("knockout")
    truth, others = data.values[[rows[gene][0] for gene in data.genes]], ~np.eye(len(data.genes), dtype=bool)

    states = grnkit.predict(grnkit.infer(series, workers=1), [(), *data.genes], data=series).to_numpy()

    assert ((states[1:] - truth)[others] ** 2).mean() < 0.8 * ((states[0] - truth)[others] ** 2).mean()


def test_double_knockouts_on_dream4(shared):
    folder = shared / "dream4"
    data = grnkit.read(folder / "size100_1")
    pairs = pd.read_csv(folder / "size100_1" / "dualknockouts.tsv", sep="\t").to_numpy() - 1
    truth = np.loadtxt(folder / "gold" / "size100_1_dualknockouts.tsv")

    errors = (
        grnkit.predict(grnkit.infer(data, workers=1), np.array(data.genes)[pairs], data=data).to_numpy()
        - truth
    )

    np.put_along_axis(errors, pairs, np.nan, axis=1)
    assert np.nanmean(errors**2) < 0.004


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    grnkit.infer(recipe="demo", out=(folder := tmp_path_factory.mktemp("demo") / "out"), workers=1)
    return grnkit.Result(folder)


def test_a_dose_moves_targets_in_proportion(demo):
    levels = grnkit.predict(
        demo, [(), "G13"], knockdowns=["G13"], overexpressions=["G13"], measured=False, check=False
    )

    assert levels.index.tolist() == ["wild type", "G13", "G13 knockdown", "G13 overexpression"]
    assert levels.G13.iloc[[1, 2, 0, 3]].is_monotonic_increasing
    assert levels.G17.iloc[[1, 2, 0, 3]].is_monotonic_decreasing  # G13 represses it


def test_a_stimulus_moves_the_wild_type_as_it_did_in_its_course(demo):
    levels, rows = demo.data.to_frame(), demo.data.samples.courses["S2"]

    under, plain = (grnkit.predict(demo, [()], stimulus=name, check=False).iloc[0] for name in ("S2", None))

    assert np.corrcoef(under - plain, levels.iloc[rows[10]] - levels.iloc[rows[0]])[0, 1] > 0.8
    with pytest.raises(grnkit.InputError, match="no stimulus 'heat'"):
        grnkit.predict(demo, ["G1"], stimulus="heat")


def test_fold_changes_lie_in_their_range_and_the_model_was_checked(demo):
    table = grnkit.predict(demo, ["G13"], knockdowns=["G13"], fold_changes=True)

    assert table.log2_fold_change.between(table.low, table.high).all()
    assert table.groupby("perturbation").basis.first().tolist() == ["measured knockouts", "model"]
    assert "less squared error" in table.attrs["notes"][0]


def test_a_model_of_noise_gives_no_fold_changes(tmp_path):
    samples = Samples.build(
        map(str, range(40)), time=np.tile(np.arange(10), 4), series=np.repeat(list("abcd"), 10)
    )
    noise = Dataset.build(np.random.default_rng(0).uniform(1, 2, (40, 4)), list("wxyz"), samples)
    grnkit.infer(noise, out=tmp_path / "out", workers=1)

    with pytest.warns(UserWarning, match="guesses"):
        table = grnkit.predict(tmp_path / "out", ["w"], fold_changes=True)

    assert table[["log2_fold_change", "low", "high"]].isna().all(axis=None)
