import numpy as np
import pytest
from sklearn.metrics import average_precision_score

import grnkit
from grnkit.evaluation.builtin import Confounded


def test_genes_vary_together_in_every_confounded_design_and_no_design_depends_on_the_others():
    cases = {case.name: case.data for case in Confounded(genes=40, regulators=10).cases()}
    (alone,) = Confounded(genes=40, regulators=10, designs=("circadian",)).cases()

    assert len(cases) == 9
    assert alone.data.fingerprint == cases["circadian"].fingerprint
    for data in cases.values():
        # Independent genes would stay under the Marchenko-Pastur edge.
        edge = (1 + np.sqrt(len(data.genes) / len(data.samples))) ** 2
        assert np.linalg.eigvalsh(np.corrcoef(data.values.T))[-1] > 1.3 * edge


def test_the_confounded_suite_counts_the_selected_edges():
    suite = Confounded(genes=12, regulators=4, designs=("impulse",))

    runs = grnkit.benchmark(suite, ["midni", "grnboost2"], workers=1).runs

    assert runs.selected_edges[0] == grnkit.infer(next(suite.cases()).data, "midni").selected.sum() > 0
    assert np.isnan(runs.selected_edges[1])


@pytest.mark.parametrize(("suite", "name"), [("real", "sos"), ("simulators", "boolode_cy")])
def test_a_published_set_is_scored_among_the_right_pairs(shared, suite, name):
    edges = grnkit.infer(shared / suite / name, "dbn", workers=1).edges()
    lines = (shared / suite / name / "gold.tsv").read_text().splitlines()
    gold = {tuple(line.split()[:2]) for line in lines}
    if suite == "real":
        regulators, targets = zip(*gold, strict=True)
        edges = edges[edges.regulator.isin(regulators) & edges.target.isin(targets)]
    true = np.array([pair in gold for pair in zip(edges.regulator, edges.target, strict=True)])

    run = grnkit.benchmark({"use": suite, "networks": name}, "dbn", data=shared, workers=1).runs.iloc[0]

    assert run.average_precision == pytest.approx(average_precision_score(true, edges.score))
    assert run.times_chance == pytest.approx(run.average_precision / true.mean())
    assert run.selected_precision == pytest.approx(true[edges.selected].mean())
