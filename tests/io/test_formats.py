"""The formats of particular tools, and the public files that stand for them."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import grnkit
from grnkit import InputError
from grnkit.core import dense, is_sparse
from grnkit.io.design.scale import recognise_scale

TABLE = "ID_REF\tGSM1\tGSM2\tGSM3\np1\t1.5\t2\tnull\np2\t4\t5\t6\n"


def test_series_matrix_takes_each_key_from_its_cell(saved):
    text = (
        '!Series_title\t"Heat"\n\n!Sample_title\t"x"\t"y"\t"z"\n'
        '!Sample_characteristics_ch1\t"time: 0 min"\t"strain: wt"\t"time: 2 h"\n'
        '!Sample_characteristics_ch1\t"strain: wt"\t"time: 30 min"\t"strain: wt"\n'
        f"!series_matrix_table_begin\n{TABLE}!series_matrix_table_end\n"
    )

    data = grnkit.read(saved(text, "GSE1_series_matrix.txt"))

    assert data.samples.time.tolist() == [0, 30, 120]
    np.testing.assert_array_equal(data.values, [[1.5, 4], [2, 5], [np.nan, 6]])
    by_title = pd.DataFrame({"sample": list("zyx"), "time": [0, 1, 2]})
    assert grnkit.read(saved(text), samples=by_title).values[:, 1].tolist() == [6, 5, 4]
    with pytest.raises(InputError, match="supplementary"):
        grnkit.read(saved(text.replace(TABLE, TABLE.partition("p1")[0])))


def test_soft_dataset(saved):
    subsets = "".join(
        f"^SUBSET = GDS1_{n}\n!subset_description = {n * 2} h\n!subset_sample_id = GSM{n}\n!subset_type ="
        " time\n"
        for n in (1, 2, 3)
    )
    table = (
        "ID_REF\tIDENTIFIER\tGSM1\tGSM2\tGSM3\tGene title\tGene ID\tGI\np1\tFOS\t1\t2\t3\ta"
        " b\t2353\t9\np2\tJUN\t4\t5\t6\t\t\t\n"
    )
    text = f"^DATABASE = Geo\n^DATASET = GDS1\n!dataset_title = x\n{subsets}^DATASET = GDS1\n#GSM1 = one\n"

    data = grnkit.read(saved(f"{text}!dataset_table_begin\n{table}!dataset_table_end\n", "GDS1_full.soft"))

    assert data.samples.time.tolist() == [2, 4, 6]
    assert data.symbols == {"p1": "FOS", "p2": "JUN"}


def test_soft_family(saved):
    platform = (
        "^PLATFORM = GPL1\n!platform_table_begin\nID\tGene Symbol\np1\tFOS\np2\t\n!platform_table_end\n"
    )
    samples = "".join(
        f"^SAMPLE = GSM{n}\n!Sample_title = liver, {n * 6}h, rep1\n#VALUE = signal\n"
        f"!sample_table_begin\nID_REF\tVALUE\tABS_CALL\np2\t{n}.5\tP\np1\t{n}\tA\n!sample_table_end\n"
        for n in (0, 1, 2)
    )

    data = grnkit.read(saved(f"^DATABASE = Geo\n^SERIES = GSE1\n{platform}{samples}", "GSE1_family.soft"))

    assert data.values.tolist() == [[0, 0.5], [1, 1.5], [2, 2.5]]
    assert data.samples.time.tolist() == [0, 6, 12]
    assert data.symbols == {"p1": "FOS"}


@pytest.mark.parametrize(
    "text",
    [
        "#1.2\n2\t3\nName\tDescription\t0h\t1h\t2h\np1\tFOS\t1\t2\t3\np2\tna\t4\t5\t6\n",
        "#1.3\n2\t3\t2\t1\nid\tsymbol\trank\ta\tb\tc\ntime\tna\tna\t0\t1\t2\np1\tFOS\t7\t1\t2\t3\np2\t\t8\t4\t5\t6\n",
    ],
)
def test_gct(saved, text):
    data = grnkit.read(saved(text, "a.gct"))

    assert data.values.tolist() == [[1, 4], [2, 5], [3, 6]]
    assert data.samples.time.tolist() == [0, 1, 2]
    assert data.symbols == {"p1": "FOS"}
    with pytest.raises(InputError, match="cut short"):
        grnkit.read(saved(text.rpartition("p2")[0], "a.gct"))


def test_featurecounts_with_lists_of_exons_and_a_sheet_of_short_names(saved):
    text = (
        '# Program:featureCounts v2.0.6; Command:"featureCounts"\n'
        "Geneid\tChr\tStart\tEnd\tStrand\tLength\tgene_name\tout/a.bam\tout/b_Aligned.sortedByCoord.out.bam\n"
        "ENSG00000000003.1\t1;1\t5;9\t7;12\t+;+\t7\tFOS\t1.33\t2.5\nENSG00000000005.2\t2\t5\t9\t-\t5\tJUN\t3.2\t0\n"
    )

    data = grnkit.read(
        saved(text), samples=pd.DataFrame({"sample": ["b", "a"], "time": [1, 0]}), regulators=["JUN"]
    )

    assert data.values.tolist() == [[1.33, 3.2], [2.5, 0]]
    assert (data.scale, data.regulators) == ("counts", ("ENSG00000000005.2",))


def test_anndata_stays_sparse_and_says_which_matrix_was_used(tmp_path):
    anndata = pytest.importorskip("anndata")
    counts = np.random.default_rng(0).poisson(2, (6, 3)).astype(np.float32)
    obs = pd.DataFrame({"stage": [0, 0, 1, 1, 2, 2], "line": pd.Categorical(list("xyxyxy"))}, list("abcdef"))
    cells = anndata.AnnData(
        np.log1p(counts), obs, pd.DataFrame(index=list("CBA")), layers={"counts": sparse.csr_matrix(counts)}
    )
    cells.write_h5ad(tmp_path / "cells.h5ad")

    for source in (cells, tmp_path / "cells.h5ad"):
        data = grnkit.read(source, layer="counts", time_column="stage", condition_columns="line")

        assert is_sparse(data.values)
        np.testing.assert_array_equal(dense(data.values), counts[[0, 2, 4, 1, 3, 5], ::-1])
        assert list(data.samples.courses) == ["x", "y"]
        assert data.notes[0].startswith("Used the matrix counts")
    with pytest.raises(InputError, match="Did you mean 'counts'"):
        grnkit.read(cells, layer="count")


def test_a_dream_folder_supplies_its_design(saved):
    series = "".join(f"{time}\t{time / 2000}\t0.5\n" for time in range(0, 1001, 50))
    saved(f'"Time"\t"G1"\t"G2"\n\n{series}\n{series}', "timeseries.tsv")
    saved('"G_i"\t"G_j"\n1\t2\n', "dualknockouts.tsv")
    knockouts = saved('"G2"\t"G1"\n0.4\t0\n0\t0.6\n', "knockouts.tsv")

    data = grnkit.read(knockouts.parent)

    first = data.samples.courses["series_1"]
    assert data.samples.stimulus[first, 0].tolist() == [1] * 10 + [0] * 11
    np.testing.assert_allclose(data.samples.weight[first][[0, 5, 10, 20]], [1, 1 / 5, 1, 1 / 10])
    assert len(data.sources) == 2
    assert grnkit.read(knockouts).samples.knockout == (("G1",), ("G2",))
    with pytest.raises(InputError, match="a row for each of its 2 genes"):
        grnkit.read(saved('"G1"\t"G2"\n0\t1\n', "knockouts.tsv").parent)


def test_the_rule_for_counts():
    rng = np.random.default_rng(0)
    counts = rng.poisson(rng.lognormal(3, 2, 500) * rng.uniform(0.4, 2.5, (12, 1))).astype(float)
    per_million = counts / counts.sum(axis=1, keepdims=True) * 1e6
    expected = {
        "counts": [
            counts,
            counts[:, :6],
            counts + rng.choice([0, 0, 1 / 3, 0.5], counts.shape),
            counts * rng.uniform(0.9, 1.1, counts.shape),
            sparse.csc_array(rng.poisson(0.3, (100, 500))),
        ],
        "linear": [
            per_million,
            per_million.round(),
            (per_million * rng.uniform(0.2, 1, 500)).round(1),
            rng.integers(0, 2, (50, 500)),
            rng.integers(0, 3, (50, 10)),
            rng.random((20, 10)),
            rng.uniform(0, 2000, (50, 8)),
        ],
        "log": [np.log2(counts + 1), np.log2(counts + 1).round(1), rng.normal(size=(10, 10))],
    }

    for scale, tables in expected.items():
        assert [recognise_scale(table.astype(float)) for table in tables] == [scale] * len(tables)
    assert grnkit.read(pd.DataFrame(counts).add_prefix("g"), values="linear").scale == "linear"


@pytest.mark.parametrize(
    ("path", "options", "genes", "samples", "series", "times"),
    [
        ("tables/GSE19161_series_matrix.txt.gz", {}, 658, 61, 0, 0),
        ("tables/featurecounts_counts.txt", {}, 3683, 9, 0, 0),
        ("tables/binary_expression_LMPP.txt", {"genes": "columns"}, 31, 531, 0, 0),
        ("tables/counts_transformed.csv", {}, 6011, 36, 6, 6),
        ("tables/10x_pbmc68k_reduced.h5ad", {}, 765, 700, 0, 0),
        ("tables/single_cell_kouno_data.xlsx", {}, 45, 960, 1, 8),
        ("tables/jtk_Example2_data.txt", {}, 250, 26, 2, 13),
        ("tables/metacycle_caseB.txt", {}, 20, 8, 1, 8),
        ("tables/clust_X3.txt", {"repeated_genes": "average"}, 4421, 12, 2, 6),
        ("real/ecoli", {}, 2006, 105, 15, None),
        ("real/bsubtilis", {}, 4218, 266, 33, None),
        ("real/irma", {}, 5, 37, 2, None),
        ("real/sos", {}, 8, 200, 4, 50),
        ("real/thp1", {}, 45, 960, 1, 8),
        ("beeline/GSD", {}, 19, 2000, 2, None),
        ("beeline/mCAD", {}, 5, 2000, 2, None),
        ("dream3/Ecoli1", {}, 100, 1167, 46, 21),
        ("dream4/size10_1", {}, 10, 136, 5, 21),
    ],
)
def test_public_files_have_their_published_shape(shared, path, options, genes, samples, series, times):
    facts = grnkit.check(shared / path, **options).facts()

    assert (facts["genes"], facts["samples"], facts["series"]) == (genes, samples, series)
    assert times in (None, len(facts["times"]))
