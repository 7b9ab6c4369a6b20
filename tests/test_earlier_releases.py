"""What the manual of 0.2.0 taught still runs, and the recipes that it saved still open."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import grnkit
from tests.manual import run_page
from tests.testing.installing import install
from tests.toy_data import cheaper

ROOT = Path(__file__).parents[1]
RELEASE = "6c2f68f"


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    """The manual and the examples as they were released."""
    folder = tmp_path_factory.mktemp("release")
    archive = subprocess.run(["git", "archive", RELEASE, "docs", "examples"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        pytest.skip("this copy has no git history")
    subprocess.run(["tar", "-x"], input=archive.stdout, cwd=folder, check=True)
    return folder


@pytest.fixture(scope="module")
def data():
    return grnkit.simulate(genes=6, series=3, points=12).data


def test_its_tutorial_runs(release, tmp_path):
    run_page(release / "docs/tutorial.md", tmp_path)

    for name in ("result/report.html", "network.pdf", "network.graphml", "predicted.tsv"):
        assert (tmp_path / name).stat().st_size


def test_its_example_recipes_run(release, data):
    examples = sorted(release.glob("examples/recipes/*.toml"))

    assert len(examples) == 12
    for path in examples:
        network = grnkit.infer(data, cheaper(grnkit.recipe(path)), workers=1)
        assert network.edges().score.nunique() > 1, path.name


def test_its_example_plugin_passes_its_own_tests(release, tmp_path, monkeypatch):
    plugin = release / "examples/plugin"
    install(monkeypatch, tmp_path, plugin / "src", (plugin / "pyproject.toml").read_text())
    path = os.pathsep.join(map(str, [ROOT, tmp_path, plugin / "src"]))

    command = [sys.executable, "-m", "pytest", "-q"]
    done = subprocess.run(command, cwd=plugin, env=os.environ | {"PYTHONPATH": path}, capture_output=True)

    assert done.returncode == 0, done.stdout.decode()


@pytest.mark.parametrize("path", sorted(ROOT.glob("tests/io/stored/recipes1/*.toml")), ids=lambda p: p.stem)
def test_a_recipe_that_it_saved_runs(path, data):
    network = grnkit.infer(data, cheaper(grnkit.recipe(path)), workers=1)

    assert network.edges().score.nunique() > 1
