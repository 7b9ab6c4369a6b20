import io
import json
import os
from pathlib import Path

import attrs
import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import grnkit
from grnkit.core import EdgeList, FittedModel, InputError
from grnkit.core import network as network_module
from grnkit.core.keys import digest
from grnkit.io.results import result as result_module
from grnkit.io.results.archive import load_archive, save_archive
from grnkit.io.results.folder import OutputFolder
from grnkit.io.writing import write_table, write_text
from tests.toy_data import FEW_TREES, random_data, square_network

GOLD = EdgeList.build(["G1", "G2"], ["G2", "G3"], signs=[1, -1])


def run(out, seed=0, **options):
    return grnkit.infer(random_data(), "genie3", settings=FEW_TREES, seed=seed, out=out, **options)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize(
    "value",
    [
        GOLD,
        random_data(priors=(GOLD,), scale="log", symbols={"G1": "NA"}, filled=np.eye(19, 6, dtype=bool)),
        attrs.evolve(random_data(), values=sparse.csr_array(np.eye(19, 6))),
        square_network(
            np.eye(3),
            selected=np.eye(3, dtype=bool),
            edge_facts={"class": np.ones((3, 3))},
            model=FittedModel(predictor="p", arrays={"a/b": np.arange(3), "names": np.array(["é"])}),
        ),
    ],
)
def test_an_archive_holds_the_whole_object(value, tmp_path):
    save_archive(value, tmp_path / "x.npz")
    assert digest(load_archive(tmp_path / "x.npz")) == digest(value)


def test_a_cut_edge_list_says_so_and_the_network_stays_whole(tmp_path, monkeypatch):
    monkeypatch.setattr(result_module, "MAX_EDGES", 7)
    monkeypatch.setattr(network_module, "_EDGES_AT_ONCE", 3)
    network = run(tmp_path)
    written = pd.read_csv(tmp_path / "edges.tsv", sep="\t")

    assert written.iloc[:, :3].equals(network.edges(7).iloc[:, :3])
    assert grnkit.Result(tmp_path).record["edges"] == {"candidates": 30, "written": 7, "cut": True}
    assert grnkit.load(tmp_path).edges().equals(network.edges())


@given(
    st.lists(st.text('ab \t\n",é', min_size=1, max_size=4), min_size=2, max_size=2, unique=True),
    st.sampled_from([np.float32, np.float64]),
    st.lists(st.floats(width=32), min_size=8, max_size=8),
)
def test_edges_read_back_as_if_pandas_had_written_them(tmp_path_factory, names, dtype, numbers):
    scores, fact = np.reshape(numbers, (2, 2, 2)).astype(dtype)
    facts = {"p": fact, "count": np.eye(2, dtype=int), names[0]: np.array([names, names])}
    network = grnkit.Network(
        regulators=names, targets=names, scores=scores, edge_facts=facts, symbols={names[0]: names[1]}
    )
    path = tmp_path_factory.mktemp("edges") / "edges.tsv"

    write_table(network.edges(), path)

    expected = io.StringIO(network.edges().to_csv(sep="\t", index=False))
    pd.testing.assert_frame_equal(pd.read_csv(path, sep="\t"), pd.read_csv(expected, sep="\t"))


def test_a_new_result_replaces_only_the_old_result(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    run(tmp_path, gold=GOLD)
    write_text(["of the old result"], tmp_path / "report.html")
    network = run(tmp_path, seed=1)

    assert set(contents(tmp_path)) == {
        "notes.txt",
        "edges.tsv",
        "run.json",
        "recipe.toml",
        "network.npz",
        "data.npz",
    }
    assert grnkit.load(tmp_path).edges().equals(network.edges())


@pytest.mark.parametrize("name", ["edges.tsv", "recipe.toml", "run.json"])
def test_someone_elses_file_of_our_name_is_not_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match=name):
        run(tmp_path)
    assert contents(tmp_path) == {name: b"mine"}


def test_a_full_disk_keeps_the_earlier_result_and_the_work(tmp_path, monkeypatch):
    def full(*_):
        raise OSError(28, "No space left on device")

    run(tmp_path)
    before = contents(tmp_path)
    monkeypatch.setattr(result_module, "save_archive", full)
    with pytest.raises(OSError, match="No space"):
        run(tmp_path, seed=1)

    assert contents(tmp_path) == before
    assert any(OutputFolder(tmp_path).checkpoints.iterdir())


@pytest.mark.parametrize("moves", range(6))
def test_a_run_cut_short_while_moving_files_has_a_whole_result(tmp_path, monkeypatch, moves):
    run(tmp_path)
    replace, left = os.replace, iter(range(moves))

    def replace_a_few(source, destination):
        if next(left, None) is None:
            raise KeyboardInterrupt
        replace(source, destination)

    with monkeypatch.context() as patch:
        patch.setattr(os, "replace", replace_a_few)
        with pytest.raises(KeyboardInterrupt):
            run(tmp_path, seed=1, gold=GOLD)

    result = grnkit.Result(tmp_path)
    assert (result.record["seed"], len(result.gold)) == (1, 2)
    assert result.network.edges().equals(run(None, seed=1).edges())
    with OutputFolder(tmp_path).locked():
        assert "gold.npz" in contents(tmp_path)
        assert json.loads(contents(tmp_path)["run.json"])["seed"] == 1


def test_a_second_run_on_one_folder_is_refused(tmp_path):
    with OutputFolder(tmp_path).locked(), pytest.raises(InputError, match="Another run"):
        run(tmp_path)


def test_a_damaged_or_newer_folder_is_named(tmp_path):
    run(tmp_path)
    (tmp_path / "network.npz").write_bytes(b"PK")
    with pytest.raises(InputError, match="damaged"):
        grnkit.load(tmp_path)
    (tmp_path / "run.json").write_text('{"format": "grnkit result", "format_version": 99}')
    with pytest.raises(InputError, match="newer grnkit"):
        grnkit.load(tmp_path)


@pytest.mark.parametrize(
    "folder", sorted((Path(__file__).parent / "stored").glob("format*")), ids=lambda p: p.name
)
def test_a_folder_of_each_format_version_still_opens(folder):
    result = grnkit.Result(folder)
    written = pd.read_csv(folder / "edges.tsv", sep="\t")
    edges = result.network.edges()

    assert edges.iloc[:, :3].equals(written.iloc[:, :3].astype({"score": edges.score.dtype}))
    assert grnkit.evaluate(folder)["aupr"] == pytest.approx(result.record["scores"]["aupr"])
    assert result.data.genes == result.network.targets
    assert grnkit.recipe(result.recipe_path).seed == result.record["seed"]
    predicted = pd.read_csv(folder / "predicted_G1.tsv", sep="\t")
    np.testing.assert_allclose(grnkit.predict(folder, ["G1"]), predicted, atol=1e-4)
