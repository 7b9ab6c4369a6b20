import ast
import importlib
from pathlib import Path

import pytest
import tomli

import grnkit
from tests.testing.dream_folder import write_dream4
from tests.toy_data import cheaper

EXAMPLES = Path(__file__).parents[2] / "examples"
PUBLIC = ("grnkit", "grnkit.core", "grnkit.testing", "grnkit.plugins.builtin", "grnkit.evaluation.builtin")


@pytest.fixture(scope="module")
def dream4(tmp_path_factory):
    return write_dream4(tmp_path_factory.mktemp("dream4"), "network")


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("recipes/*.toml")), ids=lambda path: path.stem)
def test_an_example_recipe_beats_chance_on_a_dream4_folder(path, dream4):
    (folder, gold), recipe = dream4, grnkit.recipe(path)

    network = grnkit.infer(folder, cheaper(recipe), workers=1)

    assert recipe.description
    assert grnkit.evaluate(network, gold)["auroc"] > 0.5


def test_the_example_plugin_imports_only_public_names():
    nodes = [
        node
        for path in EXAMPLES.glob("plugin/[st]*/**/*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
    ]
    imports = [n for n in nodes if isinstance(n, ast.ImportFrom) and n.module.split(".")[0] == "grnkit"]

    assert imports
    for node in imports:
        assert node.module in PUBLIC
        assert {alias.name for alias in node.names} <= set(importlib.import_module(node.module).__all__)


def test_installing_the_example_plugin_cannot_fetch_another_grnkit():
    pyproject = tomli.loads((EXAMPLES / "plugin" / "pyproject.toml").read_text())

    assert "grnkit" not in str([pyproject["project"]["dependencies"], pyproject["build-system"]])
