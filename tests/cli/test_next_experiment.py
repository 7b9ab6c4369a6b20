import json

import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import grnkit
from grnkit.cli.main import build_app
from tests.toy_data import FEW_TREES


def command(*arguments):
    return CliRunner().invoke(build_app(), [str(argument) for argument in arguments], catch_exceptions=False)


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("results"), grnkit.simulate(seed=0, genes=8, series=3).data
    for recipe, settings in {"default": {}, "midni": {}, "genie3": FEW_TREES}.items():
        grnkit.infer(data, recipe, settings=settings, out=folder / recipe, workers=1)
    (folder / "knockouts.tsv").write_text("G2\tG1\nG3\nG3\n")
    return folder


@pytest.mark.parametrize("recipe", ["default", "midni"])
def test_predict_writes_a_header_of_genes_and_a_row_for_each_line(results, tmp_path, recipe):
    done = command(
        "predict", results / recipe, "--knockouts", results / "knockouts.tsv", "-o", tmp_path / "t.tsv"
    )

    table = pd.read_csv(tmp_path / "t.tsv", sep="\t")
    assert done.exit_code == 0
    assert "G1 + G2" in done.stdout
    assert list(table) == [f"G{n}" for n in range(1, 9)]
    np.testing.assert_allclose(table, grnkit.predict(results / recipe, [("G1", "G2"), "G3", "G3"]))
    assert table.loc[0, ["G1", "G2"]].max() <= 0


def test_predict_writes_a_discrete_models_trajectory(results, tmp_path):
    done = command("predict", results / "midni", "--knockout", "G1", "--trajectories", tmp_path / "t.tsv")

    table = pd.read_csv(tmp_path / "t.tsv", sep="\t")
    assert "fixed point" in done.stdout or "cycle of" in done.stdout
    assert (table.G1 == 0).all()
    assert table.in_attractor.iloc[-1]


@pytest.mark.parametrize(
    ("recipe", "options", "message"),
    [
        ("genie3", ["--knockout", "G1"], "no model"),
        ("default", ["--knockout", "G99"], "no gene 'G99'"),
        ("default", ["--knockouts", "absent.tsv"], "no such file"),
        ("default", ["--knockout", "G1", "--trajectories", "t.tsv"], "Only a discrete model"),
        ("default", [], "Say what to knock out"),
        ("absent", ["--knockout", "G1"], "not a result"),
    ],
)
def test_predict_refuses_with_status_2_and_writes_nothing(results, tmp_path, recipe, options, message):
    done = command("predict", results / recipe, *options, "-o", tmp_path / "t.tsv")

    assert (done.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert message in done.stderr


def test_compare_prints_and_writes_the_same_counts(results, tmp_path):
    both = results / "default", results / "genie3"

    text = command("compare", *both, "-o", tmp_path / "t.tsv").stdout
    counts = json.loads(command("compare", *both, "--json").stdout)

    assert f"{counts['gained']} gained, {counts['lost']} lost, {counts['shared']} shared" in text
    assert "0 edges changed beyond variation" in text  # the data are the same
    assert (pd.read_csv(tmp_path / "t.tsv", sep="\t").status == "lost").sum() == counts["lost"]


def test_report_writes_into_the_result_and_never_over_another_kind_of_file(results):
    out = results / "genie3"

    assert command("report", out).exit_code == 0
    assert "Huynh-Thu" in (out / "report.html").read_text("utf-8")
    assert command("report", out, "-o", out / "edges.tsv").exit_code == 2


def test_suggest_prints_and_writes_its_reasons(results, tmp_path):
    done = command("suggest", results / "genie3", "--top", "2", "-o", tmp_path / "t.tsv")

    table = pd.read_csv(tmp_path / "t.tsv", sep="\t")
    assert table.regulator.tolist() == grnkit.suggest(results / "genie3", 2).regulator.tolist()
    assert table.reason[0] in done.stdout


def test_deleting_gal4_in_irma_is_met_with_doubt(shared, tmp_path):
    grnkit.infer(shared / "real" / "irma", out=tmp_path / "out", workers=1)

    done = command("predict", tmp_path / "out", "--knockout", "GAL4", "-o", tmp_path / "t.tsv")

    assert "no prediction" in done.stdout
    assert pd.read_csv(tmp_path / "t.tsv", sep="\t").shape == (1, 5)
