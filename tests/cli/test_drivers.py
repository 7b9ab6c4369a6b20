from pathlib import Path

import attrs
import pandas as pd
import pytest

import grnkit
from tests.analysis.experiments import TREATED, TWO_GROUPS, experiment
from tests.cli.test_next_experiment import command
from tests.manual import run_page


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("results"), experiment({"R2": 2 * TREATED}, TWO_GROUPS)
    data = attrs.evolve(data, regulators=("g398", "g399"), symbols={f"g{n}": f"GENE{n}" for n in range(400)})
    grnkit.infer(data, out=folder / "prior", workers=1)
    grnkit.infer(attrs.evolve(data, priors=()), out=folder / "alone", workers=1)
    return folder


def test_activity_has_a_row_for_each_regulator_and_a_column_for_each_sample(results, tmp_path):
    assert command("activity", results / "prior", "-o", tmp_path / "t.tsv").exit_code == 0

    table = pd.read_csv(tmp_path / "t.tsv", sep="\t")
    assert list(table) == ["regulator", *TWO_GROUPS.names]
    assert table.set_index("regulator").std(axis=1).idxmax() == "R2"


def test_drivers_prints_its_calls_and_writes_every_regulator(results, tmp_path):
    done = command("drivers", results / "prior", "--between", "control", "drug", "-o", tmp_path / "t.csv")

    table = pd.read_csv(tmp_path / "t.csv")
    assert "drug vs control: 1 driver" in done.stdout
    assert (len(table), table.regulator[0], table.direction[0]) == (10, "R2", "up")
    assert table.targets[0].startswith("GENE")


def test_with_no_prior_the_answer_is_what_responded_and_how_to_get_one(results, tmp_path):
    done = command("drivers", results / "alone", "-o", tmp_path / "t.tsv")

    assert (done.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert "genes respond" in done.stdout
    assert "--prior" in done.stderr
    assert command("responses", results / "alone", "-o", tmp_path / "t.tsv").exit_code == 0
    assert 20 <= len(pd.read_csv(tmp_path / "t.tsv", sep="\t")) < 28


def test_an_unknown_condition_is_refused_with_the_choices(results):
    done = command("drivers", results / "prior", "--between", "control", "heat")

    assert done.exit_code == 2
    assert "Choose from control, drug" in done.stderr


def test_the_manuals_commands_run(tmp_path):
    assert "S1 over time" in run_page(Path(__file__).parents[2] / "docs" / "drivers.md", tmp_path)
