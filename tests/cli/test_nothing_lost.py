"""No command replaces an input, a result's own file, or a user's file in a result folder."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from typer.testing import CliRunner

import grnkit
from grnkit.cli.main import build_app

STORED = Path(__file__).parents[1] / "io" / "stored" / "format1-default"


def command(line):
    return CliRunner().invoke(build_app(), line.split(), catch_exceptions=False)


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        assert command("simulate -o study --genes 6 --set series=2").exit_code == 0
        assert command("run --data study --gold study/gold.tsv -o out --workers 1").exit_code == 0
    return folder


@pytest.fixture
def moved(made, tmp_path, monkeypatch):
    """A copy of the project in another place, where the recorded paths no longer lead."""
    monkeypatch.chdir(shutil.copytree(made, tmp_path / "moved"))


@pytest.mark.usefixtures("moved")
@pytest.mark.parametrize(
    ("line", "file"),
    [
        ("predict out --knockout G1 -o", "study/expression.tsv"),
        ("predict out --knockout G1 -o", "out/edges.tsv"),
        ("export out --format dream -o", "study/samples.tsv"),
        ("export out --format dream -o", "study/gold.tsv"),
        ("export out --format dream -o", "out/notes.txt"),
        ("export out --format dream -o", "out/figures/notes.txt"),
        ("export out --format dream -o", "link.tsv"),
        ("export study/gold.tsv --format dream -o", "study/gold.tsv"),
        ("compare out out -o", "out/network.npz"),
    ],
)
def test_a_command_refuses_and_names_the_file(line, file):
    Path("out/figures").mkdir()
    for notes in ("out/notes.txt", "out/figures/notes.txt"):
        Path(notes).write_text("mine")
    Path("link.tsv").symlink_to("study/samples.tsv")
    before = Path(file).read_bytes()

    ran = command(f"{line} {file}")

    assert (ran.exit_code, Path(file).read_bytes()) == (2, before)
    assert file in ran.stderr


def test_an_input_that_was_edited_since_is_still_an_input(made, tmp_path, monkeypatch):
    shutil.copytree(made / "study", tmp_path / "study")
    monkeypatch.chdir(tmp_path)
    network = grnkit.infer("study", "mcz", out="out")
    with Path("study/samples.tsv").open("a") as sheet:
        sheet.write("\n")
    monkeypatch.chdir("study")

    assert command("export ../out --format dream -o samples.tsv").exit_code == 2
    for source in (network, grnkit.load("../out")):
        with pytest.raises(grnkit.InputError, match=r"samples\.tsv"):
            grnkit.export(source, "samples.tsv", "dream")


@pytest.mark.usefixtures("moved")
def test_our_own_file_is_replaced_until_the_user_edits_it():
    line = "export out --format dream -o out/list.tsv"
    assert [command(line).exit_code for _ in range(2)] == [0, 0]
    Path("out/list.tsv").write_text("annotated")

    assert (command(line).exit_code, Path("out/list.tsv").read_text()) == (2, "annotated")


@pytest.mark.usefixtures("moved")
@pytest.mark.parametrize("line", ["run mcz --data study -o out", "report out"])
def test_a_users_own_page_stays(line):
    Path("out/report.html").write_text("<h1>mine</h1>")

    ran = command(line)

    assert (ran.exit_code, Path("out/report.html").read_text()) == (2, "<h1>mine</h1>")
    assert "report.html" in ran.stderr


@pytest.mark.usefixtures("moved")
def test_a_run_keeps_the_files_that_it_reads():
    edges = Path("out/edges.tsv").read_bytes()
    assert command("run --data study --prior out/edges.tsv -o out").exit_code == 2
    assert Path("out/edges.tsv").read_bytes() == edges

    assert command("run out/recipe.toml -o out --workers 1").exit_code == 0
    with Path("out/recipe.toml").open("a") as recipe:
        recipe.write("# why I chose this\n")
    assert command("run out/recipe.toml -o out").exit_code == 2


@pytest.mark.parametrize("key", sorted(json.loads((STORED / "run.json").read_text())))
def test_a_record_that_lacks_a_key_is_named(tmp_path, key):
    record = shutil.copytree(STORED, tmp_path / "out") / "run.json"
    record.write_text(json.dumps({k: v for k, v in json.loads(record.read_text()).items() if k != key}))

    ran = command(f"evaluate {record.parent}")

    assert ran.exit_code == 2
    assert "run.json" in ran.stderr


def test_a_name_like_a_formula_stays_text_and_reads_back(made, tmp_path):
    values = grnkit.read(made / "study").to_frame().rename(columns={"G1": "=1+1", "G2": "-2"})
    network = grnkit.infer(values, "genie3", settings={"method.regressor.trees": 4}, out=tmp_path / "out")
    grnkit.export(tmp_path / "out" / "edges.tsv", tmp_path / "again.tsv", "dream")

    for file in ("out/edges.tsv", "again.tsv"):
        cells = pd.read_csv(tmp_path / file, sep="\t", header=None, dtype=str)
        assert {"'=1+1", "-2"} <= set(cells[0])
        assert "=1+1" not in {*cells[0], *cells[1]}
    gold = network.edges(3)[["regulator", "target"]]
    assert grnkit.evaluate(tmp_path / "again.tsv", gold)["average_precision"] == 1
