"""What the page states must be true of these data, and must not give away the user's folders."""

import html
import re
import shutil
import subprocess
import sys
from pathlib import Path

import attrs
import numpy as np
import pytest

import grnkit
from grnkit.core import Dataset, Recipe, Registry, RuleSet, Samples
from grnkit.core.interfaces.discrete import Rule
from grnkit.report import plot_edge, write_report
from grnkit.report.page.edges import ListedEdges
from grnkit.report.page.methods import describe_methods
from grnkit.report.page.selection import Selection
from tests.toy_data import random_data, square_network

STORED = Path(__file__).parents[1] / "io" / "stored"


def paragraph(result):
    return describe_methods(result, Selection.of(result)).paragraph


def test_the_methods_name_only_the_steps_that_applied(result, treated):
    assert not re.search(r"normalised|log2|prior|known|when =", paragraph(result), re.IGNORECASE)
    assert "normalised by median-of-ratios size factors [1]" in paragraph(treated)
    assert "log2(1 + x)" in paragraph(treated)
    assert "hidden from the prior" in paragraph(treated)


def test_the_methods_give_the_weight_of_coexpression_in_a_result_of_0_2_0(tmp_path):
    result = grnkit.Result(shutil.copytree(STORED / "format1-default", tmp_path / "out"))
    result.network.target_facts["trust"] = np.full(len(result.network.targets), 0.1)

    assert "a weight of 10% in each score, and co-expression 90%" in paragraph(result)
    assert "prior" not in paragraph(result)


@pytest.mark.parametrize("name", sorted(set(Registry.load().recipes) - {"default", "demo"}))
def test_every_recipe_has_prose(name, stored):
    result = stored(square_network(np.ones((6, 6))), random_data())
    result.recipe_path.write_text(Recipe.load(name, Registry.load()).to_toml(), encoding="utf-8")

    text = paragraph(result)

    assert text.count("“") == 1  # the recipe's name, and no component's
    assert "prior network" not in text


def test_a_sample_that_starts_two_series_counts_once(stored):
    samples = Samples.build(["start", "a", "start", "b"], time=[0, 1, 0, 1], series=["x", "x", "y", "y"])
    data = Dataset.build(np.random.default_rng(0).random((4, 3)), ["G1", "G2", "G3"], samples)

    page = write_report(stored(square_network(np.ones((3, 3))), data)).read_text("utf-8")

    assert set(re.findall(r"(\d+) samples", page.partition("<script")[0])) == {"3"}


def test_only_the_wild_type_is_drawn_as_such():
    names = ["wildtype_1", "multifactorial_1", "multifactorial_2", "knockout_1"]
    samples = Samples.build(names, knockout=["", "", "", "G3"])
    data = Dataset.build(np.random.default_rng(0).random((4, 3)), ["G1", "G2", "G3"], samples)

    rows = plot_edge(square_network(np.ones((3, 3))), "G1", "G2", data=data).spec["datasets"]["samples"]

    assert {row["sample"]: row["group"] for row in rows} == dict(
        zip(names, ["wildtype", "multifactorial", "multifactorial", "other genes perturbed"], strict=True)
    )


def test_an_input_that_a_stored_rule_ignores_is_not_in_the_rule():
    network = grnkit.load(STORED / "format1-midni")
    levels = RuleSet.of(network).levels
    always_on = Rule(patterns=np.array([[0]], np.int8), outputs=np.array([1], np.int8), default=1)
    rules = RuleSet.build(levels, {gene: ([network.regulators[0]], always_on) for gene in network.targets})
    assert network.edge_facts["in_rule"].any()
    flags = {"in_rule": np.ones(network.scores.shape, bool)}
    edges = ListedEdges.of(attrs.evolve(network, model=rules.to_model(), edge_facts=flags))

    (in_rule,) = edges.content([*network.regulators, *network.targets], None)["facts"]

    assert set(in_rule["values"]) == {0}


@pytest.mark.parametrize("name", ["format1-default", "format1-midni"])
def test_a_result_of_0_2_0_has_a_page_with_no_folder_in_it(tmp_path, name):
    result = grnkit.Result(shutil.copytree(STORED / name, tmp_path / "jdoe" / "thesis-draft"))
    result.record["inputs"] |= {
        "/home/Jane Doe/secret project/prior.tsv": "",
        r"C:\Users\jsmith\gold.tsv": "",
    }
    result.record["warnings"] += [
        "/home/Jane Doe/secret project/prior.tsv names 3 genes that the data lacks.",
        "jdoe-link/prior.tsv is short.",
        "../secret project/prior.tsv was read as a matrix.",
        r"C:\Users\jsmith\gold.tsv has repeats, in 1/2 of its rows.",
        "/home/Jane Doe/secret project holds two tables.",
        "Sample /scratch/jbloggs/run/a.bam is empty.",
    ]
    recipe = result.recipe_path.read_text("utf-8").partition("[method]")
    result.recipe_path.write_text(
        f'{recipe[0]}[data]\npath = "/home/Jane Doe/secret project"\n{"".join(recipe[1:])}', encoding="utf-8"
    )

    page = html.unescape(write_report(result).read_text("utf-8"))

    assert not re.search("jdoe|thesis-draft|Jane|secret project|jsmith|jbloggs", page)
    assert ">prior.tsv names 3 genes" in page
    assert ">gold.tsv has repeats, in 1/2 of its rows." in page


def test_samples_that_are_named_after_their_files_lose_the_folders(stored):
    samples = Samples.build([f"/home/jdoe/{run}/sorted.bam" for run in ("lane-a", "lane-b", "lane-c")])
    data = Dataset.build(np.random.default_rng(0).random((3, 3)), ["G1", "G2", "G3"], samples)

    page = write_report(stored(square_network(np.ones((3, 3))), data)).read_text("utf-8")

    assert not re.search("jdoe|lane-a", page)
    assert "sorted.bam (3)" in page


def test_the_users_own_page_is_not_replaced(stored):
    result = stored(square_network(np.ones((6, 6))), random_data())
    (result.folder / "report.html").write_text("<p>Mine</p>")

    with pytest.raises(grnkit.InputError, match=r"report\.html"):
        write_report(result)
    assert (result.folder / "report.html").read_text() == "<p>Mine</p>"


LIMITED = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (8 << 30, 8 << 30))
import pandas as pd
from grnkit import report
from grnkit.evaluation.benchmark.results import Benchmark

report.write_report(sys.argv[1], "page.html")
runs = pd.DataFrame({"recipe": ["a"], "case": "one", "seed": 0, "status": "ok", "aupr": 0.5})
scores = Benchmark(runs=runs, variant_columns=("recipe",), group_columns=(), headline=("aupr",))
report.draw_benchmark(scores, ".")
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces a limit on address space")
def test_a_report_and_a_benchmarks_figure_are_written_under_ulimit_v(page, result, tmp_path):
    subprocess.run([sys.executable, "-c", LIMITED, result.folder], cwd=tmp_path, check=True)

    assert page.visit((tmp_path / "page.html").as_uri()).drawn_edges() > 0
    assert "Recipes compared" in page.visit((tmp_path / "recipes.html").as_uri()).text("svg")
