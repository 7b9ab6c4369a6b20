from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.calibration import calibration_curve
from sklearn.decomposition import PCA
from sklearn.metrics import precision_recall_curve, roc_auc_score

import grnkit
from grnkit import report
from grnkit.core import Dataset, EdgeList, Samples
from grnkit.evaluation.benchmark.results import Benchmark
from tests.toy_data import square_network


def words(svg):
    return {"".join(node.itertext()) for node in ElementTree.fromstring(svg).findall(".//{*}text")}


def curve(figure):
    return pd.DataFrame(figure.spec["data"]["values"]).query("line == 'this network'")


@pytest.mark.parametrize(
    ("plot", "arguments", "expected"),
    [
        (report.plot_network, (), {"G1", "activates", "regulator"}),
        (report.plot_gene, ("G2",), {"G2", "model's fit", "G2 knockout"}),
        (report.plot_edge, ("G1", "G2"), {"G1 → G2", "G1 knockout"}),
        (report.plot_edge, ("input:S1", "G2"), {"input:S1", "Time (units of the data)"}),
        (report.plot_samples, (), {"control", "knockout"}),
        (report.plot_precision_recall, (), {"Recall", "chance"}),
        (report.plot_roc, (), {"chance"}),
        (report.plot_calibration, (), {"Probability", "ideal"}),
        (report.plot_suggestions, (12,), {"True edges expected to be settled"}),
    ],
)
def test_each_plot_shows_in_a_notebook(result, plot, arguments, expected):
    assert expected <= words(plot(result, *arguments)._repr_svg_())


@pytest.mark.parametrize(("name", "start"), [("a.svg", b"<svg"), ("a.PDF", b"%PDF"), ("a.png", b"\x89PNG")])
def test_a_figure_saves_in_the_format_of_its_name(result, tmp_path, name, start):
    assert report.plot_network(result.network, 5).save(tmp_path / name).read_bytes().startswith(start)


def test_the_neighbourhood_holds_only_that_genes_edges(result):
    edges = report.plot_network(result, 6, around="G3").spec["data"][0]["values"]

    assert ["G3" in (edge["sourceName"], edge["targetName"]) for edge in edges] == [True] * 6


def test_mistakes_are_explained(result, tmp_path):
    for mistake, message in [
        (lambda: report.plot_gene(result, "G2x"), "Did you mean 'G2'"),
        (lambda: report.plot_gene(result.network, "G2"), "pass data="),
        (lambda: report.plot_roc(result.network), "needs a gold standard"),
        (lambda: report.plot_roc(result).save(tmp_path / "a.jpg"), "must end in"),
    ]:
        with pytest.raises(grnkit.InputError, match=message):
            mistake()


def test_the_curves_are_scikit_learns():
    random = np.random.default_rng(0)
    network = square_network(random.random((15, 15)), meaning="probability")
    edges = network.edges()
    true = random.random(len(edges)) < edges.score
    gold = EdgeList.build(edges.regulator, edges.target, true)

    roc, drawn = curve(report.plot_roc(network, gold)), curve(report.plot_precision_recall(network, gold))
    top_bin = curve(report.plot_calibration(network, gold)).iloc[-1]

    assert np.trapezoid(roc.y, roc.x) == pytest.approx(roc_auc_score(true, edges.score), abs=0.002)
    precision, recall, _ = precision_recall_curve(true, edges.score)
    assert set(zip(drawn.x.round(6)[1:], drawn.y.round(6)[1:], strict=True)) <= set(
        zip(recall.round(6), precision.round(6), strict=True)
    )
    assert [top_bin.y, top_bin.x] == pytest.approx(
        [part[-1] for part in calibration_curve(true, edges.score, n_bins=10, strategy="uniform")]
    )


def test_a_benchmark_is_drawn_by_sweep_by_size_and_by_in_degree(tmp_path):
    runs = pd.DataFrame(
        {
            "recipe": "r",
            "method.mix": mix,
            "genes": genes,
            "case": f"n{genes}",
            "seed": 0,
            "status": "ok",
            "recall_chance": 1 / genes,
            "recall": mix / genes,
        }
        | {"recall_in_degree_1": 1.0, "recall_in_degree_2": mix}
        for mix in (0, 0.5, 1)
        for genes in (10, 20)
    )
    benchmark = Benchmark(
        runs=runs, variant_columns=("recipe", "method.mix"), group_columns=("genes",), headline=("recall",)
    )

    paths = report.draw_benchmark(benchmark, tmp_path)

    assert [path.stem for path in paths] == ["recipes", "sweep-method.mix", "by-genes", "by-in-degree"]
    assert {"Mix", "n10", "mean"} <= words(paths[1].read_text("utf-8"))
    bars = pd.DataFrame(report.plot_benchmark(benchmark)["recipes"].spec["data"]["values"])
    assert dict(zip(bars["set"], bars["chance"], strict=True)) == {"genes = 10": 0.1, "genes = 20": 0.05}
    swept = pd.DataFrame(report.plot_benchmark(benchmark)["sweep-method.mix"].spec["data"]["values"])
    assert swept.query("line == 'mean'")["mean"].tolist() == pytest.approx([0, 0.0375, 0.075])


def test_many_sparse_cells_are_thinned_but_keep_a_rare_knockout():
    values = sparse.random_array((5000, 3), density=0.2, random_state=0)
    samples = Samples.build(map(str, range(5000)), knockout=[""] * 1234 + ["G1"] + [""] * 3765)
    data = Dataset.build(values, ["G1", "G2", "G3"], samples)

    figure = report.plot_edge(square_network(np.ones((3, 3))), "G1", "G2", data=data)

    drawn = pd.DataFrame(figure.spec["datasets"]["samples"])
    assert len(drawn) == 1500
    assert drawn.query("change == 'G1 knockout'")["sample"].tolist() == ["1234"]
    np.testing.assert_allclose(drawn.value, values.toarray()[drawn["sample"].astype(int), 1])


@pytest.mark.parametrize(
    ("plot", "arguments", "expected"),
    [
        (report.plot_activity, (), {"DRIVER", "control", "drug", "Time (h)"}),
        (report.plot_drivers, ("drug vs control",), {"1. DRIVER", "up"}),
        (report.plot_responses, ("drug over time",), {"Expression (log2) less its mean"}),
        (report.plot_self_check, (), {"Chance", "Regulon size alone"}),
    ],
)
def test_the_plots_of_a_run_with_a_prior(treated, plot, arguments, expected):
    assert expected <= words(plot(treated, *arguments)._repr_svg_())


def test_the_heat_map_holds_the_mean_activity_of_each_state(treated):
    spec = report.plot_activity(treated, "drug over time", 1).spec
    activity = grnkit.activity(treated).loc["DRIVER"]

    drawn = {column["column"]: column["value"][0] for column in spec["data"]["values"]}

    means = {time: activity.filter(like=f"drug_{time}_").mean() for time in "0124"}
    assert drawn == pytest.approx(means, abs=0.006)


def test_the_principal_components_are_scikit_learns(result):
    drawn = pd.DataFrame(report.plot_samples(result).spec["data"]["values"])

    expected = PCA(2).fit_transform(result.data.values)

    np.testing.assert_allclose(drawn[["x", "y"]].abs(), abs(expected), atol=2e-4)
