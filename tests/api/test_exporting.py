import re

import attrs
import networkx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given

import grnkit
from grnkit import InputError, Network
from grnkit.core import Exporter
from grnkit.io.edges.reading import read_network
from grnkit.io.writing import write_table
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

    assert (list(table), table.replace(f"'{FORMULA}", FORMULA).to_numpy().tolist()) == (header, BEST)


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


@pytest.mark.parametrize("ending", ["csv", "tsv"])
@pytest.mark.parametrize("kind", ["dream", "beeline", "arboreto", "matrix", "decoupler", "sif", "gmt"])
def test_a_name_is_no_formula_in_a_text_file_and_reads_back(tmp_path, kind, ending):
    network = attrs.evolve(NETWORK, regulators=["=1+1", "@b", "input:heat"], targets=["=1+1", "@b", "-c"])
    path = tmp_path / f"a.{kind if kind in ('sif', 'gmt') else ending}"
    grnkit.export(network, path, kind)

    assert not re.search(r'(^|[\t,])"?([=@]|-c)', path.read_text(), re.MULTILINE)
    assert read_network(path).edges(1).iloc[0, :2].tolist() == ["=1+1", "@b"]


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


def test_graphml_holds_what_networkx_would(tmp_path):
    network = attrs.evolve(
        NETWORK,
        symbols={"00123": "a<b\t\"c'"},
        edge_facts={
            "evidence": np.eye(3, k=1, dtype=np.int8),
            "known": np.eye(3, k=1, dtype=bool),
            "count": np.arange(9).reshape(3, 3),
            "correlation": np.full((3, 3), -0.5, np.float32),
        },
        edge_labels={"evidence": ("time lag", "R&D")},
    )
    grnkit.export(network, tmp_path / "a.graphml.gz")

    graph, expected = networkx.read_graphml(tmp_path / "a.graphml.gz"), network.to_networkx()

    assert dict(graph.nodes(data=True)) == dict(expected.nodes(data=True))
    assert {edge: {"sign": "", **facts} for edge, facts in graph.edges.items()} == dict(expected.edges)


def test_grnkits_own_table_reads_back_whole(tmp_path):
    network = attrs.evolve(
        NETWORK,
        scores=NETWORK.scores - 0.3,
        symbols={"00123": "ARG5,6"},
        edge_facts={
            "evidence": np.eye(3, k=1, dtype=np.int8),
            "directed": np.eye(3, k=1, dtype=bool),
            "correlation": np.full((3, 3), -0.5),
            "known": np.eye(3, k=-1, dtype=bool),
        },
        edge_labels={"evidence": ("co-expression", "time lag")},
    )
    write_table(network.edges(), tmp_path / "edges.tsv")

    for source in (tmp_path / "edges.tsv", network.edges()):
        pd.testing.assert_frame_equal(read_network(source).edges(), network.edges())


def test_a_correlation_is_not_read_back_as_a_sign():
    network = attrs.evolve(
        NETWORK,
        signs=None,
        edge_facts={"correlation": np.eye(3, k=1, dtype=np.int8)},
        edge_labels={"correlation": ("+", "-")},
    )

    assert read_network(network.edges()).signs is None


def test_decoupler_finds_a_regulators_activity_from_either_kind_of_regulon(tmp_path):
    decoupler = pytest.importorskip("decoupler")
    genes, regulons = [f"g{number}" for number in range(30)], np.repeat(np.eye(3), 10, axis=1)[:2]
    signs = (regulons * np.resize([1, 1, 1, 1, -1], 30)).astype(np.int8)
    network = Network(
        regulators=["A", "B"], targets=genes, scores=0.1 + regulons / 2, signs=signs, selected=regulons > 0
    )
    noise = np.random.default_rng(0).normal(0, 0.1, 30)
    cells = pd.DataFrame([signs[0] + noise, noise - signs[1]], ["A on", "B off"], genes)

    assert grnkit.export(network, tmp_path / "net.csv", "decoupler") == 20
    assert grnkit.export(network, tmp_path / "net.gmt") == 20

    table, sets = pd.read_csv(tmp_path / "net.csv"), decoupler.pp.read_gmt(str(tmp_path / "net.gmt"))
    assert sorted(table.weight.unique()) == [-0.6, 0.6]
    assert set(sets.source + sets.target) == set(table.source + table.target)
    activity, _ = decoupler.mt.ulm(cells, table)
    assert activity.loc["A on", "A"] > 10
    assert activity.loc["B off", "B"] < -10


def test_a_list_without_scores_gives_decoupler_its_signs_as_weights(tmp_path):
    grnkit.export(
        pd.DataFrame({"tf": "A", "target": ["B", "C"], "sign": ["+", "-"]}), tmp_path / "a.csv", "decoupler"
    )

    assert pd.read_csv(tmp_path / "a.csv").weight.tolist() == [1, -1]


def test_empty_regulons_come_with_a_warning(tmp_path):
    with pytest.warns(UserWarning, match="--top"):
        assert grnkit.export(attrs.evolve(NETWORK, selected=np.zeros((3, 3), bool)), tmp_path / "a.gmt") == 0


def test_an_exporter_may_write_several_files_but_never_over_an_input(tmp_path):
    @attrs.frozen
    class WithKey(Exporter):
        def write(self, network, rows, columns, path):
            path.write_text(str(len(rows)))
            path.with_suffix(".key").write_text("key")

    (tmp_path / "in.key").write_text("A\tB\n")
    grnkit.export(tmp_path / "in.key", tmp_path / "out.txt", WithKey())
    for name in ("in.key", "in.txt"):
        with pytest.raises(InputError, match=r"in\.key"):
            grnkit.export(tmp_path / "in.key", tmp_path / name, WithKey())

    written = {file.name: file.read_text() for file in tmp_path.iterdir()}
    assert written == {"in.key": "A\tB\n", "out.txt": "1", "out.key": "key"}
