import json
import signal
import subprocess
import sys
import time

import pandas as pd
import pytest
from typer.testing import CliRunner

import grnkit
from grnkit.cli.main import build_app

FEW = ["--set", "method.regressor.trees=8"]


def grnkit_command(*arguments):
    return CliRunner().invoke(build_app(), [str(argument) for argument in arguments], catch_exceptions=False)


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("simulated")
    assert grnkit_command("simulate", "-o", folder, "--genes", 12, "--set", "series=3").exit_code == 0
    return folder


def test_a_run_prints_a_summary_and_equals_the_api_and_its_own_saved_recipe(data, tmp_path):
    first, second, gold = tmp_path / "first", tmp_path / "second", data / "gold.tsv"
    ran = grnkit_command("run", "kimura2019", "--data", data, "--gold", gold, "-o", first, "--seed", 3, *FEW)
    again = grnkit_command("run", first / "recipe.toml", "-o", second, "--workers", 1)
    network = grnkit.infer(grnkit.read(data), "kimura2019", seed=3, settings={"method.regressor.trees": 8})
    edges = pd.read_csv(first / "edges.tsv", sep="\t")

    assert (ran.exit_code, again.exit_code) == (0, 0)
    assert all(part in ran.stdout for part in ("12 genes", "Top edges", "chance", str(first / "edges.tsv")))
    assert list(edges) == ["regulator", "target", "score", "sign", "selected"]
    assert edges.iloc[:, :3].equals(network.edges().iloc[:, :3])
    assert (first / "edges.tsv").read_bytes() == (second / "edges.tsv").read_bytes()
    for scored in ([first], [first, "--gold", gold], [first / "edges.tsv", "--gold", gold]):
        figures = json.loads(grnkit_command("evaluate", *scored, "--json").stdout)
        assert (
            figures["aupr"]
            == grnkit.evaluate(network, gold)["aupr"]
            == grnkit.Result(second).record["scores"]["aupr"]
        )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["genie4"], "Did you mean 'genie3'"),
        (["missing.toml"], "missing.toml"),
        (["genie3", "--set", "method.regresor.trees=1"], "Did you mean 'regressor'"),
        (["genie3", "--set", "trees"], "KEY=VALUE"),
        (["dyngenie3", "--only", "steady"], "needs time series"),
        (["mcz", "--only", "series"], "knocked out"),
        (["genie3", "--gold", "missing.tsv"], "missing.tsv"),
    ],
)
def test_bad_input_exits_2_and_writes_nothing(arguments, message, data, tmp_path):
    result = grnkit_command("run", *arguments, "--data", data, "-o", tmp_path / "out")

    assert result.exit_code == 2
    assert message in result.stderr
    assert not (tmp_path / "out").exists()


def test_list_and_show_explain_recipes_and_components(tmp_path):
    assert "local-linear" in grnkit_command("list").stdout
    assert "tolerance" in grnkit_command("show", "golden-section").stdout
    assert grnkit_command("show", "golden").exit_code == 2
    for name in ("kimura2019", "exhaustive"):
        (tmp_path / "copy.toml").write_text(grnkit_command("show", name).stdout)
        assert grnkit.recipe(tmp_path / "copy.toml").method == grnkit.recipe(name).method


def test_help_imports_nothing_heavy():
    script = (
        "import sys, grnkit.cli.main as m; m.build_app(); print({'numpy', 'pandas', 'rich'} & {*sys.modules})"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize("delay", [0, 0.2, 0.6])
def test_ctrl_c_while_starting_prints_no_traceback(data, tmp_path, delay):
    command = [sys.executable, "-m", "grnkit", "run", "kimura2020", "--data", data, "-o", tmp_path / "out"]
    # The first line of the log of imports that names typer shows that our own code has started.
    with subprocess.Popen([command[0], "-Ximporttime", *command[1:]], stderr=subprocess.PIPE) as process:
        next(line for line in process.stderr if b"typer" in line)
        time.sleep(delay)
        process.send_signal(signal.SIGINT)
        said = process.stderr.read()

    assert (process.returncode, b"Traceback" in said, b"Interrupted" in said) == (1, False, True)


def test_a_stopped_run_continues_to_the_identical_result(data, tmp_path):
    arguments = [
        "run",
        "kimura2019",
        "--data",
        str(data),
        "--workers",
        "1",
        "--set",
        "method.regressor.trees=500",
    ]
    command, out = [sys.executable, "-m", "grnkit", *arguments, "-o", str(tmp_path / "out")], tmp_path / "out"
    grnkit_command(*arguments, "--workers", 2, "-o", tmp_path / "undisturbed")
    for stop, status in [(signal.SIGTERM, 1), (signal.SIGKILL, -9)]:
        saved = set(out.glob(".grnkit/checkpoints/*"))
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while set(out.glob(".grnkit/checkpoints/*")) == saved and process.poll() is None:
            time.sleep(0.01)
        process.send_signal(stop)
        assert process.wait() == status
        assert not (out / "edges.tsv").exists()

    resumed = subprocess.run(command, capture_output=True, text=True, check=True)

    assert "Resuming" in resumed.stderr
    assert (out / "edges.tsv").read_bytes() == (tmp_path / "undisturbed" / "edges.tsv").read_bytes()


def test_ctrl_c_while_arguments_are_parsed_ends_like_any_other():
    script = (
        "import signal, typer.core\n"
        "typer.core.TyperGroup.parse_args = lambda *_: signal.raise_signal(signal.SIGINT)\n"
        "from grnkit.__main__ import main\n"
        "main()"
    )
    done = subprocess.run([sys.executable, "-c", script, "list"], capture_output=True)
    assert (done.returncode, b"Traceback" in done.stderr, b"Interrupted" in done.stderr) == (1, False, True)
