import attrs
import numpy as np
import pytest

import grnkit
from grnkit.core import Method, Network
from grnkit.plugins.builtin import RandomForest, Regress, Static
from tests.toy_data import FEW_TREES, random_data


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    grnkit.simulate(genes=6, series=2, out="study")
    return tmp_path / "study"


def test_a_result_written_from_python_repeats(study, monkeypatch):
    data = grnkit.read("study", where={"series": "S1"})
    monkeypatch.chdir(study)
    network = grnkit.infer(data, "genie3", settings=FEW_TREES, out="../out")

    again = grnkit.infer(recipe="../out/recipe.toml")

    assert again.edges().equals(network.edges())
    assert not any("changed" in note for note in again.notes)


def test_a_changed_copy_of_the_data_does_not_claim_its_options(study):
    grnkit.infer(grnkit.read(study).take(np.arange(9)), "genie3", settings=FEW_TREES, out="out")

    assert grnkit.recipe("out/recipe.toml").data is None


def test_a_list_in_memory_is_named_in_the_record(study):
    grnkit.infer(grnkit.read(study, regulators=["G1", "G2"]), "genie3", settings=FEW_TREES, out="out")

    assert grnkit.Result("out").record["data_options"] == {"path": str(study), "regulators": "(in memory)"}


def test_a_changed_input_is_named(study):
    data = grnkit.read(study)
    grnkit.infer(data, "genie3", settings=FEW_TREES, out="out")
    (study / "regulators.txt").write_text("G1\nG2\n")

    assert any("regulators.txt changed" in note for note in grnkit.infer(recipe="out/recipe.toml").notes)
    assert any("regulators.txt changed" in note for note in grnkit.infer(data, "mcz").notes)


def test_a_network_with_no_information_says_so():
    @attrs.frozen
    class Flat(Method):
        def infer(self, data, run):
            return Network(regulators=data.regulators, targets=data.targets, scores=np.zeros((6, 6)))

    assert any("no information" in note for note in grnkit.infer(random_data(), Flat()).notes)
    assert not any("no information" in note for note in grnkit.infer(random_data(), "mcz").notes)


def test_a_methods_name_is_a_recipe_and_settings_reach_into_objects():
    assert grnkit.recipe("coexpression").method.name == "coexpression"
    method = Regress(model=Static(), regressor=RandomForest(trees=3, max_depth=4))

    changed = grnkit.recipe(method, {"method.regressor.trees": 7, "seed": 2})

    assert (changed.method.regressor, changed.seed) == (RandomForest(trees=7, max_depth=4), 2)
