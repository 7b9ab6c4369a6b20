import inspect
import json

import attrs
import numpy as np
import pandas as pd
import pytest
from typer.testing import CliRunner

import grnkit
from grnkit.cli.main import build_app
from grnkit.io.options import ReadOptions


def invoke(*arguments):
    return CliRunner().invoke(build_app(), [str(argument) for argument in arguments], catch_exceptions=False)


@pytest.fixture
def table(tmp_path):
    names = [
        "0h_r1",
        "0h_r2",
        *(f"{c}_{t}_r{r}" for c in ("=heat", "cold") for t in ("30min", "2h") for r in (1, 2)),
    ]
    values = np.random.default_rng(0).random((4, len(names)))
    pd.DataFrame(values, list("ABCD"), names).to_csv(tmp_path / "table.csv")
    return tmp_path / "table.csv"


def test_every_reading_option_is_a_typed_and_documented_keyword():
    options = list(attrs.fields_dict(ReadOptions))[1:]

    for function in (grnkit.read, grnkit.check):
        assert list(inspect.signature(function).parameters)[-len(options) :] == options
        assert all(f"\n{option} : " in function.__doc__ for option in options)


def test_check_gives_counts_matches_and_recipes(table, tmp_path):
    (tmp_path / "gold.tsv").write_text("A\tB\nA\tZ\n")

    facts = json.loads(invoke("check", "--data", table, "--gold", tmp_path / "gold.tsv", "--json").stdout)

    assert [facts[key] for key in ("genes", "samples", "series", "times")] == [4, 10, 4, [0, 30, 120]]
    assert facts["gold"] == {"edges": 2, "candidates": 1, "regulators": 1}
    assert "kimura2019" in facts["suitable_recipes"]
    assert "knock" in facts["unsuitable_recipes"]["mcz"]
    assert "co-expression" in invoke("check", "--data", table).stdout


def test_the_sheet_that_check_writes_reads_back_and_is_never_overwritten(table, tmp_path):
    sheet = tmp_path / "sheet.tsv"

    assert invoke("check", "--data", table, "--write-sheet", sheet).exit_code == 0

    assert not any(cell.startswith("=") for cell in sheet.read_text().split())
    assert grnkit.read(table, samples=sheet).fingerprint == grnkit.read(table).fingerprint
    assert invoke("check", "--data", table, "--write-sheet", sheet).exit_code == 2


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["mcz"], "knocked out"),
        (["--genes", "row"], "Did you mean 'rows'"),
        (["--samples", "no.csv"], "no such file"),
    ],
)
def test_check_exits_2_with_the_cause(table, arguments, message):
    result = invoke("check", "--data", table, *arguments)

    assert result.exit_code == 2
    assert message in result.stderr


def test_export_reads_a_result_and_never_overwrites_it(table, tmp_path):
    out = tmp_path / "out"
    network = grnkit.infer(table, "genie3", settings={"method.regressor.trees": 4}, out=out)

    assert invoke("export", out, "--format", "dream", "--top", 2, "-o", out / "top.tsv").exit_code == 0

    assert list(pd.read_csv(out / "top.tsv", sep="\t", header=None)[0]) == list(network.edges(2).regulator)
    assert invoke("export", out, "--format", "dream", "-o", out / "edges.tsv").exit_code == 2
