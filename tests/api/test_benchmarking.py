import importlib
import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import attrs
import numpy as np
import pandas as pd
import pytest

import grnkit
from grnkit.core import InputError, Progress
from grnkit.evaluation.builtin import Case, Ranking, Suite
from grnkit.plugins.builtin import KnockoutZ, RandomForest, Regress, Static
from tests.testing.installing import command, install
from tests.toy_data import FEW_TREES


@attrs.frozen
class Tiny(Suite):
    def cases(self):
        for seed in (0, 1):
            made = grnkit.simulate(genes=6, series=2, points=6, seed=seed)
            yield Case(name=f"n{seed}", data=made.data, gold=made.gold, group={"network": f"n{seed}"})

    def evaluators(self):
        return (Ranking(among="all"),)


class Steps(Progress):
    count = 0

    def start(self, label, total, restored):
        self.count += 1


@pytest.fixture(scope="module")
def simulated(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated")
    grnkit.simulate(genes=6, series=2, points=6, out=folder / "knockouts")
    grnkit.simulate(genes=8, series=2, points=6, knockouts=0, out=folder / "courses")
    return folder


@pytest.fixture
def studies(simulated, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return shutil.copytree(simulated, Path("studies"))


def table(name="runs"):
    return pd.read_csv(f"out/{name}.tsv", sep="\t")


def titles(*arguments, **keywords):
    """Run a benchmark into out/, and return what it announced."""
    said = []
    grnkit.benchmark(*arguments, **keywords, out="out", announce=said.append, workers=1)
    return said


def test_a_benchmark_summarises_its_runs_and_continues_where_it_stopped(tmp_path):
    steps, sweep = Steps(), {"method.regressor.trees": [2, 4]}
    grnkit.benchmark(Tiny(), ["genie3"], sweep=sweep, out=tmp_path, progress=steps)
    result = grnkit.benchmark(Tiny(), ["genie3"], sweep=sweep, seeds=[0, 1], out=tmp_path, progress=steps)
    summary = pd.read_csv(tmp_path / "summary.tsv", sep="\t").set_index(["network", "method.regressor.trees"])
    of_four = result.runs[result.runs["method.regressor.trees"] == 4].aupr

    assert steps.count == len(result.runs) == 8
    assert summary.loc[("all", 4), ["aupr", "aupr_sd"]].tolist() == pytest.approx(
        [of_four.mean(), of_four.std()]
    )
    case = next(Tiny().cases())
    alone = grnkit.infer(case.data, "genie3", seed=1, settings={"method.regressor.trees": 4})
    assert grnkit.evaluate(alone, case.gold, evaluators=Tiny().evaluators())["aupr"] == of_four.iloc[1]


def test_a_sweep_over_a_combiner_refits_nothing():
    steps, settings = Steps(), {"method.methods.0.regressor.trees": FEW_TREES["method.regressor.trees"]}
    sweep = {"method.combiner": ["product", "rank-average"]}
    result = grnkit.benchmark(Tiny(), ["dyngenie3-mcz"], sweep=sweep, settings=settings, progress=steps)
    assert (len(result.runs), steps.count) == (4, 2)


@pytest.mark.parametrize(
    ("recipes", "name"),
    [
        ("mcz", "mcz"),
        (iter(["mcz", "mcz"]), "mcz"),
        ("knockout-z", "knockout-z"),
        (KnockoutZ(), "knockout-z"),
        ({"mine": KnockoutZ()}, "mine"),
    ],
)
def test_recipes_are_names_or_objects_alone_or_several(studies, recipes, name):
    runs = grnkit.benchmark(studies / "knockouts", recipes, seeds=np.int64(2)).runs
    simulation = grnkit.simulate(genes=6, series=2, points=6)
    alone = grnkit.evaluate(grnkit.infer(simulation.data, "mcz"), simulation.gold)

    assert runs[["recipe", "seed"]].to_numpy().tolist() == [[name, 0], [name, 1]]
    assert runs.aupr.tolist() == pytest.approx([alone["aupr"]] * 2)


def test_objects_are_named_by_their_keys_and_can_be_swept(studies):
    few, more = (Regress(model=Static(), regressor=RandomForest(trees=trees)) for trees in (2, 3))

    both = grnkit.benchmark(studies / "courses", [few, more]).runs
    swept = grnkit.benchmark(studies / "courses", few, sweep={"method.regressor.trees": np.arange(2, 4)}).runs

    assert both.recipe[1] == "regress(model=static, regressor=random-forest(trees=3))"
    assert swept.aupr.tolist() == both.aupr.tolist()


@pytest.mark.parametrize(
    ("suite", "keywords", "message"),
    [
        ("confunded", {}, "Did you mean 'confounded'"),
        ("real", {}, "give --data FOLDER"),
        ("studies", {"seeds": 0}, "count of 1 or more"),
        ("studies", {"gold": "truth.tsv"}, "has no gold standard"),
        ("studies/courses", {}, "No recipe suits.*knocked out"),
        (np.ones((2, 2)), {}, "Expected a Suite or data folders"),
    ],
)
def test_mistakes_are_explained(studies, suite, keywords, message):
    with pytest.raises(InputError, match=message):
        grnkit.benchmark(suite, "mcz", **keywords)


def test_a_recipe_that_does_not_suit_one_set_is_recorded_and_each_set_has_its_own_chance(studies):
    result = command("benchmark", studies, "--recipe", "mcz", "--recipe", "dbn", "-o", "out")
    runs, summary = table().set_index(["case", "recipe"]), table("summary").set_index(["network", "recipe"])

    assert result.exit_code == 0
    assert "mcz does not suit courses" in result.stdout
    assert runs.status.tolist() == ["unsuited", "ok", "ok", "ok"]
    assert "knocked out" in runs.reason["courses", "mcz"]
    assert summary.runs["all"].to_dict() == {"mcz": 1, "dbn": 2}
    of_dbn = runs.xs("dbn", level="recipe")
    assert of_dbn.average_precision_chance.tolist() == pytest.approx(of_dbn.true_edges / of_dbn.candidates)
    ratios = of_dbn.average_precision / of_dbn.average_precision_chance
    assert summary.times_chance["all", "dbn"] == pytest.approx(ratios.prod() ** 0.5)


def test_folders_of_one_name_stay_apart(studies):
    shutil.copytree(studies / "courses", "other/knockouts")

    runs = grnkit.benchmark([studies / "knockouts", "other/knockouts"], "dbn").runs

    assert runs.case.tolist() == ["studies/knockouts", "other/knockouts"]


def test_benchmarks_that_share_a_folder_lose_no_row(studies):
    forest = {"recipes": "genie3", "suite": studies / "courses"}
    calls = [
        {"suite": studies / "knockouts", "recipes": "mcz"},
        {"suite": studies / "courses", "recipes": "dbn"},
        {**forest, "settings": {"method.regressor.trees": 2}},
        {**forest, "settings": {"method.regressor.trees": 3}},
    ]
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda call: grnkit.benchmark(**call, out="out", workers=1), calls))
    assert sorted(table().aupr) == pytest.approx(sorted(result.runs.aupr[0] for result in results))

    assert titles(studies, "dbn") == ["courses, dbn, seed 0: done earlier", "knockouts, dbn, seed 0"]
    assert table().status.tolist() == ["ok"] * 5
    assert "suite" not in table()


def test_cases_of_one_name_from_two_versions_of_a_suite_are_both_kept(studies):
    for genes in (10, 12):
        titles(
            {"use": "confounded", "genes": genes, "regulators": 3, "designs": "knockouts_in_a_batch"}, "mcz"
        )

    assert table().suite.str.extract(r"genes=(\d+)")[0].tolist() == ["10", "12"]
    assert table().status.tolist() == ["ok", "ok"]


@pytest.mark.parametrize("name", ["summary.tsv", "runs.tsv", "recipes.svg"])
@pytest.mark.parametrize("used_before", [False, True])
def test_a_file_that_a_benchmark_did_not_write_is_never_replaced(studies, name, used_before):
    Path("out").mkdir()
    if used_before:
        titles(studies / "knockouts", "mcz")
    Path("out", name).write_text("mine")

    result = command("benchmark", studies / "knockouts", "--recipe", "mcz", "-o", "out")

    assert result.exit_code == 2
    assert name in result.stderr
    assert Path("out", name).read_text() == "mine"


@pytest.mark.parametrize("file", ["expression.tsv", "gold.tsv"])
def test_after_the_data_changes_a_run_is_repeated_and_the_others_are_outdated(studies, file):
    titles(studies / "knockouts", ["mcz", "dbn"])
    lines = (studies / "knockouts" / file).read_text().splitlines(keepends=True)
    lines[-1] = lines[-1].replace("0.", "1.", 1) if file == "expression.tsv" else ""
    (studies / "knockouts" / file).write_text("".join(lines))

    assert titles(studies / "knockouts", "mcz") == ["knockouts, mcz, seed 0"]
    assert table().set_index("recipe").status.to_dict() == {"dbn": "outdated", "mcz": "ok"}


PLUGIN = """
from pathlib import Path

import attrs
from grnkit.core import hookimpl
from grnkit.plugins.builtin import KnockoutZ

@attrs.frozen
class Mine(KnockoutZ):
    name = "mine"

    def infer(self, data, run):
        import lab_helpers

        network = super().infer(data, run)
        power = 1 * lab_helpers.POWER * int(Path(__file__).with_name("power.txt").read_text())
        return attrs.evolve(network, scores=(1 + network.scores) ** float(power))

@hookimpl
def grnkit_components():
    return [Mine]
"""


@pytest.fixture
def restart(studies, monkeypatch):
    """Install an editable plugin, and return a function that forgets its modules as a new process would."""
    files = {"lab/lab_method.py": PLUGIN, "lab/power.txt": "1", "shared/lab_helpers.py": "POWER = 1"}
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
        os.utime(name, (1e9, 1e9))  # written before this process began
    project = '[project]\nname = "lab"\nversion = "1"\nentry-points.grnkit.lab = "lab_method"'
    install(monkeypatch, Path("site").resolve(), Path("lab").resolve(), project)
    monkeypatch.syspath_prepend(Path("shared").resolve())

    def forget():
        for module in ("lab_method", "lab_helpers"):
            sys.modules.pop(module, None)
        importlib.invalidate_caches()

    yield forget
    forget()


@pytest.mark.parametrize("runs_stale_code_first", [False, True])
@pytest.mark.parametrize("file", ["lab/lab_method.py", "lab/power.txt", "shared/lab_helpers.py"])
def test_an_edited_plugin_is_run_again(studies, restart, file, runs_stale_code_first):
    titles(studies / "knockouts", "mine", seeds=2)
    before = table().auroc[0]
    restart()
    assert titles(studies / "knockouts", "mine") == ["knockouts, mine, seed 0: done earlier"]
    assert table().status.tolist() == ["ok", "ok"]

    importlib.import_module("lab_helpers")
    Path(file).write_text(Path(file).read_text().replace("1", "-1", 1))
    if runs_stale_code_first:  # as in a notebook that has not reloaded the module
        titles(studies / "knockouts", "mine")
    restart()
    titles(studies / "knockouts", "mine")

    runs = table().set_index("seed")
    assert runs.auroc[0] == pytest.approx(1 - before, abs=0.05)
    assert runs.auroc[0] != pytest.approx(before, abs=0.1)
    assert runs.status.to_dict() == {1: "outdated", 0: "ok"}


def test_another_process_uses_a_plugins_stored_scores(studies, restart):
    code = "import grnkit; grnkit.benchmark('studies/knockouts', 'mine', out='out', announce=print)"
    path = os.pathsep.join([str(Path(grnkit.__file__).parents[1]), "site", "lab", "shared"])

    def printed():
        return subprocess.check_output([sys.executable, "-c", code], env=os.environ | {"PYTHONPATH": path})

    printed()
    assert b"done earlier" in printed()


def test_a_class_from_a_notebook_is_always_run_again(studies):
    @attrs.frozen
    class Draft(KnockoutZ):
        pass

    assert titles(studies / "knockouts", Draft()) == titles(studies / "knockouts", Draft())
    assert len(table()) == 1


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces ulimit -v")
def test_with_limited_address_space_the_tables_are_written_and_no_old_figure_stays(studies):
    arguments = ["benchmark", str(studies / "knockouts"), "--recipe", "mcz", "--workers", "1", "-o", "out"]
    command(*arguments)
    limited = ["bash", "-c", 'ulimit -v 8000000; exec "$@"', "-", sys.executable, "-m", "grnkit"]
    path = str(Path(grnkit.__file__).parents[1])

    subprocess.run([*limited, *arguments, "--seeds", "2"], env=os.environ | {"PYTHONPATH": path}, check=True)

    assert table().seed.tolist() == [0, 1]
    assert [file.name for file in Path("out").glob("recipes.*")] == ["recipes.html"]
