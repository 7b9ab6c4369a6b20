import attrs
import networkx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import grnkit
from grnkit import InputError, Network
from grnkit.io.edges.reading import read_network
from grnkit.testing.strategies import networks

FORMULA, MARKUP = '=HYPERLINK("x")', "<b>&NA"
NETWORK = Network(
    regulators=[FORMULA, MARKUP, "input:heat"],
    targets=[FORMULA, MARKUP, "00123"],
    scores=np.array([[np.nan, 0.9, 0], [0.5, np.nan, 0.25], [0.7, 0, 0]]),
    signs=np.array([[0, 1, 0], [-1, 0, 0], [0, 0, 0]], np.int8),
    selected=np.array([[0, 1, 0], [1, 0, 0], [0, 0, 0]], bool),
)
BEST = [[FORMULA, MARKUP, 0.9], [MARKUP, FORMULA, 0.5], [MARKUP, "00123", 0.25]]


@pytest.mark.parametrize(
    ("kind", "name", "reading", "header"),
    [
        ("dream", "a.tsv", {"sep": "\t", "header": None}, [0, 1, 2]),
        ("beeline", "a.txt", {"sep": "\t"}, ["Gene1", "Gene2", "EdgeWeight"]),
        ("arboreto", "a.tsv.gz", {"sep": "\t"}, ["TF", "target", "importance"]),
    ],
)
def test_edge_lists_are_what_their_tools_read(tmp_path, kind, name, reading, header):
    assert grnkit.export(NETWORK, tmp_path / name, kind, top=3) == 3

    table = pd.read_csv(tmp_path / name, **reading)

    assert (list(table), table.to_numpy().tolist()) == (header, BEST)


@pytest.mark.parametrize("kind", ["dream", "beeline", "matrix"])
@given(network=networks())
def test_a_network_reads_back(tmp_path_factory, kind, network):
    grnkit.export(network, path := tmp_path_factory.mktemp("export") / "edges.csv", kind)

    again, edges = read_network(path).edges(), network.edges()

    if kind == "dream":  # its rows are its ranking
        assert again[["regulator", "target"]].equals(edges[["regulator", "target"]])
    else:
        scored = [table[table.score > 0].iloc[:, :3].to_numpy().tolist() for table in (again, edges)]
        assert scored[0] == scored[1]


@pytest.mark.parametrize("kind", ["arboreto", "matrix"])
def test_a_name_is_no_formula_in_a_csv_file_and_reads_back(tmp_path, kind):
    grnkit.export(NETWORK, path := tmp_path / "a.csv", kind)

    assert not any(cell.startswith("=") for cell in pd.read_csv(path, header=None, dtype=str).stack())
    assert read_network(path).edges(1).iloc[0, :3].tolist() == BEST[0]


def test_a_name_is_no_formula_in_excel(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    grnkit.export(NETWORK, tmp_path / "a.xlsx", selected_only=True)

    rows = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.iter_rows(min_row=2))

    assert [[cell.value for cell in row] for row in rows] == [[*BEST[0], "+", True], [*BEST[1], "-", True]]
    assert rows[0][0].data_type == "s"


def test_a_name_is_no_markup_in_graphml(tmp_path):
    grnkit.export(NETWORK, tmp_path / "a.graphml", top=1)

    graph = networkx.read_graphml(tmp_path / "a.graphml")

    assert list(graph.edges(data=True)) == [(FORMULA, MARKUP, {"score": 0.9, "sign": "+", "selected": True})]
    assert "00123" in graph
    with pytest.raises(InputError, match="control characters"):
        grnkit.export(attrs.evolve(NETWORK, targets=["a", "b", "c\x01"]), tmp_path / "b.graphml")


def test_sif_carries_the_sign_in_the_type(tmp_path):
    grnkit.export(NETWORK, tmp_path / "a.sif")

    kinds = [line.split("\t")[1] for line in (tmp_path / "a.sif").read_text().splitlines()]

    assert kinds == ["activates", "regulates", "inhibits", "regulates"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"format": "graphlm"}, "Did you mean 'graphml'"),
        ({}, "Give --format"),
        ({"format": "dream", "top": 0}, "--top"),
        ({"format": "dream", "selected_only": True}, "selects none"),
    ],
)
def test_a_bad_request_writes_nothing(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        grnkit.export(attrs.evolve(NETWORK, selected=None), tmp_path / "a.txt", **options)
    assert not list(tmp_path.iterdir())
