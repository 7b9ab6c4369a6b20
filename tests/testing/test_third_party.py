"""Installed plugins, sound and faulty, and components that were never installed."""

import json

import attrs
import numpy as np
import pytest

import grnkit
from grnkit.core import Fit, Regressor
from grnkit.core.registry import PluginWarning
from grnkit.plugins import builtin
from tests.testing.installing import command, install

MODULE = '''
import attrs
import numpy as np
from grnkit.core import *
from grnkit.plugins.builtin import *

@attrs.frozen
class Mine({interface}):
    """Made for a test."""
    name = "{name}"
    def {method}

@hookimpl
def grnkit_components():
    return [Mine]
'''
SOUND = "fit(self, problem, random): return Fit(importances=random.random() * problem.candidates)"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("data")
    grnkit.simulate(genes=5, series=2, out=folder)
    return folder


@pytest.fixture
def plugin(monkeypatch, tmp_path):
    def installed(code=None, package="lab-tools", interface="Regressor", name="mine", method=SOUND):
        module = package.replace("-", "_")
        (tmp_path / f"{module}.py").write_text(
            code or MODULE.format(interface=interface, name=name, method=method)
        )
        project = f'[project]\nname = "{package}"\nversion = "1.2"\nentry-points.grnkit.x = "{module}"'
        install(monkeypatch, tmp_path, tmp_path, project)

    return installed


@pytest.fixture
def run(data, tmp_path):
    def with_settings(recipe, *settings):
        return command(
            "run", recipe, "--data", data, "-o", tmp_path / "out", *(f"--set={s}" for s in settings)
        )

    return with_settings


def test_a_plugin_is_listed_with_its_package_and_recorded_only_when_used(plugin, run, tmp_path):
    plugin()

    def versions(*arguments):
        assert run(*arguments).exit_code == 0
        return json.loads((tmp_path / "out" / "run.json").read_text())["versions"]

    assert ["mine", "lab-tools"] in [line.split()[:2] for line in command("list").output.splitlines()]
    assert versions("kimura2019", "method.regressor=mine", "method.model.decay=range")["lab-tools"] == "1.2"
    assert "lab-tools" not in versions("mcz")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import absent_library", "No module named 'absent_library'"),
        ("def oops(:", "SyntaxError"),
        ("raise SystemExit('no licence')", "no licence"),
        (MODULE.format(interface="Regressor", name="mine", method="fits(self): pass"), "Mine lacks fit"),
        (
            MODULE.format(interface="Regressor", name="mine", method=SOUND).replace("[Mine]", "[Mine()]"),
            "class",
        ),
        (
            MODULE.format(interface="Regressor", name="mine", method=SOUND).replace("components", "parts"),
            "parts",
        ),
    ],
    ids=["import", "syntax", "exit", "abstract", "instance", "hook name"],
)
def test_a_plugin_that_does_not_load_stops_only_the_recipes_that_need_it(plugin, run, code, cause):
    plugin(code)

    with pytest.warns(PluginWarning, match=f"lab-tools.*{cause}"):
        unaffected, needing = run("mcz"), run("genie3", "method.regressor=mine")

    assert (unaffected.exit_code, needing.exit_code) == (0, 2)
    assert "lab-tools" in needing.stderr
    assert cause in needing.stderr


def test_a_name_clash_names_both_packages(plugin, run):
    plugin()
    plugin(package="other-lab")

    result = run("genie3", "method.regressor=mine")

    assert result.exit_code == 2
    assert all(word in result.stderr for word in ("'mine'", "lab-tools", "other-lab"))


def test_a_plugin_cannot_replace_a_built_in(plugin, run):
    plugin(name="random-forest")

    result = run("genie3")

    assert result.exit_code == 2
    assert all(word in result.stderr for word in ("'random-forest'", "lab-tools", "grnkit"))


def test_one_name_may_serve_two_interfaces(plugin, run):
    plugin(name="spline")

    assert run("dyngenie3", "method.regressor=spline", "method.model.smoother=spline").exit_code == 0


FIT = "fit(self, problem, random): return Fit(importances={})"
SMOOTH = "smooth(self, times, values): return Smoothed(values=values, slopes={})"
RATES = "rates(self, data, undecayed, run): return {}"
INFER = "infer(self, data, run): return Network(regulators=data.regulators, targets=data.targets, scores={})"
NAN_FOR_G3 = "np.where(np.arange(5) == 2, np.nan, 1.0)"
FAULTS = [
    (
        "Regressor",
        "regressor",
        FIT.format("np.ones(5) * (np.nan if problem.target == 'G3' else 1)"),
        "G3.*NaN",
    ),
    (
        "Regressor",
        "regressor",
        FIT.format("np.ones(5 - (problem.target == 'G3'))"),
        r"G3.*\(4,\), not \(5,\)",
    ),
    ("Regressor", "regressor", FIT.format("np.ones(5) + 1 / (problem.target != 'G3')"), "G3.*ZeroDivision"),
    ("Regressor", "regressor", "fit(self, problem, random): return np.ones(5)", r"target G\d.*not a Fit"),
    ("Smoother", "model.smoother", SMOOTH.format(f"values * {NAN_FOR_G3}"), "NaN.*G3"),
    ("Smoother", "model.smoother", SMOOTH.format("values[1:]"), r"\(20, 5\), not \(21, 5\)"),
    ("Decay", "model.decay", RATES.format(NAN_FOR_G3), "NaN.*G3"),
    ("Weighting", "model.weights", "weights(self, data): return np.ones(2)", r"shape \(2,\)"),
    ("Method", "", INFER.format("np.ones((5, 4))"), r"shape \(5, 4\)"),
    ("Method", "", INFER.format("np.full((5, 5), np.nan)"), "NaN"),
]


@pytest.mark.parametrize(("interface", "key", "method", "cause"), FAULTS, ids=range(len(FAULTS)))
def test_a_bad_result_fails_the_run_and_says_whose(
    plugin, run, data, tmp_path, interface, key, method, cause
):
    plugin(interface=interface, method=method)
    key = f"method.{key}".rstrip(".")

    with pytest.raises(grnkit.ComponentError, match=f"{interface} 'mine' of package lab-tools.*{cause}"):
        grnkit.infer(data, "dyngenie3", settings={key: "mine"}, workers=1)
    assert run("dyngenie3", f"{key}=mine").exit_code == 1
    assert not (tmp_path / "out" / "edges.tsv").exists()


def test_a_method_built_from_objects_gives_the_edges_of_the_equal_recipe(data):
    forest = builtin.RandomForest(trees=5, features="third", max_depth=32)
    smoother, decay = builtin.LocalLinear(widen=1.15), builtin.GoldenSection(regressor=forest)
    model = builtin.Ode(smoother=smoother, decay=decay, weights=builtin.Given(), stimuli=True)

    from_objects = grnkit.infer(data, builtin.Regress(model=model, regressor=forest), seed=3)
    from_recipe = grnkit.infer(data, "kimura2019", settings={"method.regressor.trees": 5}, seed=3)

    assert from_objects.edges().equals(from_recipe.edges())


def test_a_class_gives_the_same_edges_before_and_after_it_is_packaged(plugin, data, tmp_path):
    @attrs.frozen
    class Draft(Regressor):
        name = "mine"

        def fit(self, problem, random):
            return Fit(importances=random.random() * problem.candidates)

    draft = grnkit.infer(data, "genie3", settings={"method.regressor": Draft()}, out=tmp_path / "draft")
    plugin()
    packaged = grnkit.infer(data, tmp_path / "draft" / "recipe.toml")

    assert draft.edges().equals(packaged.edges())
    assert len(np.unique(draft.scores[draft.candidates])) == 5
