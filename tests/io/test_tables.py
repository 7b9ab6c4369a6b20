"""Expression tables as people save them."""

import gzip

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import grnkit
from grnkit import InputError
from grnkit.io import limits
from grnkit.io.edges.reading import read_gold, read_network
from grnkit.io.tables import grid

CLEAN = "gene,0h,1h,2h\nNA,1.5,1200.25,-3\nSEPT2,2,3.125,4\n00123,0.5,9,7\n"
VALUES = [[0.5, 1.5, 2], [9, 1200.25, 3.125], [7, -3, 4]]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "   "),
        CLEAN.replace(",", " , "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace(",", ";").replace(".", ",").replace("1200", "1.200"),
        CLEAN.replace(",", "\t").replace(".", ","),
        CLEAN.replace("1200.25", '"1,200.25"').replace("-", "\u2212"),
        "Heat shock, second try\n\n" + CLEAN,
        "Table S1,,,\n,,,\n" + CLEAN + ",,,\nMeasured in March,,,\n",
        "# exported, by, the, core\n" + CLEAN,
        "#" + CLEAN,
        "sep=,\n" + CLEAN,
        CLEAN.replace("\n", "\n\n"),
        CLEAN.replace("\n", ",\n"),
        "".join(f",{line}\n" for line in CLEAN.splitlines()),
        CLEAN.replace("gene,", ""),
        CLEAN.replace("gene", ""),
        CLEAN.upper(),
        CLEAN + "Total,4,1212.375,8\n",
        CLEAN + "__no_feature,4,1212,8\n",
        '"","gene","0h","1h","2h"\n"1","NA",1.5,1200.25,-3\n"2","SEPT2",2,3.125,4\n"3","00123",0.5,9,7\n',
        "gene,Length,0h,1h,2h,padj,note\nNA,9,1.5,1200.25,-3,1,a\nSEPT2,8,2,3.125,4,1,\n00123,7,0.5,9,7,0,b\n",
        'gene,note,0h,1h,2h\nNA,"two\nlines",1.5,1200.25,-3\n\nSEPT2,,2,3.125,4\n00123,,0.5,9,7\n',
        "rep,time,NA,SEPT2,00123\n1,0,1.5,2,0.5\n1,1,1200.25,3.125,9\n1,2,-3,4,7\n",
        "time,NA,SEPT2,00123\n0,1.5,2,0.5\n1,1200.25,3.125,9\n2,-3,4,7\n",
        ",NA,SEPT2,00123\n2h,-3,4,7\n0h,1.5,2,0.5\n1h,1200.25,3.125,9\n",
        "NA,SEPT2,00123,Time (h)\n1.5,2,0.5,0\n1200.25,3.125,9,1\n-3,4,7,2\n",
        CLEAN.replace("gene,0h,1h,2h", "gene,a,b,c\ntime,0,1,2"),
        pd.DataFrame(
            VALUES, pd.Index([0, 1, 2], name="time"), pd.Index(["00123", "NA", "SEPT2"], name="gene")
        )
        .stack()
        .rename("value")
        .to_csv(),
    ],
)
def test_every_ordinary_way_to_save_a_table_reads_alike(saved, text):
    data = grnkit.read(saved(text))

    assert data.genes == ("00123", "NA", "SEPT2")
    assert data.samples.time.tolist() == [0, 1, 2]
    assert data.values.tolist() == VALUES


def test_compressed_text_and_excel(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    (tmp_path / "table.csv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    book = openpyxl.Workbook()
    book.active.title = "README"
    book.active.append(["What this is", "Heat shock"])
    sheet = book.create_sheet("levels")
    sheet.append(["A title"])
    sheet.append([None, "gene", "0h", "1h", "2h"])
    for gene, row in zip(["00123", "NA", "SEPT2"], np.transpose(VALUES).tolist(), strict=True):
        sheet.append([None, gene, *row])
    book.save(tmp_path / "table.xlsx")

    for name in ("table.csv.gz", "table.xlsx"):
        assert grnkit.read(tmp_path / name).values.tolist() == VALUES
    with pytest.raises(InputError, match="Did you mean 'levels'"):
        grnkit.read(tmp_path / "table.xlsx", layer="level")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("3.125", "high"), "line 3, column '1h': 'high' is not a number"),
        (CLEAN.replace("3.125", "-Inf"), "line 3, column '1h'"),
        (CLEAN.replace("3.125,", ""), "line 3: there are 3 cells"),
        (CLEAN.replace("3.125", "3,125"), "line 3: column 5 has a value, but no heading"),
        (CLEAN.replace("SEPT2", ""), "line 3: the row has values, but no gene name"),
        (CLEAN.replace("SEPT2", '"SEPT2'), "quotation mark"),
        (CLEAN.replace("SEPT2", "NA"), "NA. Choose with --repeated-genes"),
        (CLEAN.replace("2h", "1h"), "sample names must differ"),
        (CLEAN.partition("\n")[2], "no header"),
        (CLEAN.partition("\n")[0], "no rows"),
        ("gene\ta\tb\nA\t1,234\t5\nB\t7\t12,345\n", "--decimal"),
        ("gene;a;b\nA;1.234;5\nB;7;12.345\n", "--decimal"),
        (",a,b,c\nx,1,2,3\ny,4,5,6\n", "Give --genes rows or --genes columns"),
        ("gene,0h,1h,2h,fold\nA,1,2,3,4\nB,4,5,6,7\n", "not 'fold'"),
        ("", "empty"),
    ],
)
def test_a_faulty_or_ambiguous_table_is_refused_with_the_cause(saved, text, message):
    with pytest.raises(InputError, match=message):
        grnkit.read(saved(text))


def test_the_decimal_option_settles_an_ambiguous_table(saved):
    path = saved("gene\ta\tb\nA\t1,234\t5\nB\t7\t12,345\n")

    assert grnkit.read(path, decimal="point").values[0, 0] == 1234
    assert grnkit.read(path, decimal="comma").values[0, 0] == 1.234


@pytest.mark.parametrize(("separator", "mark"), [(";", "."), (";", ","), ("\t", ",")])
def test_a_mark_in_every_number_is_the_decimal_mark(saved, separator, mark):
    text = "gene a b\n" + "".join(f"g{row} 5.125 7.250\n" for row in range(15))

    assert grnkit.read(saved(text.replace(" ", separator).replace(".", mark))).values.max() == 7.25


def test_a_decimal_comma_far_down_is_still_seen(saved):
    rows = "".join(f"g{row};0;1\n" for row in range(300))

    assert grnkit.read(saved(f"gene;a;b\n{rows}z;0,5;2\n")).values[0, -1] == 0.5


def test_files_that_are_not_text_are_refused(tmp_path):
    for name, content in [
        ("image.txt", bytes(range(256))),
        ("cut.csv.gz", gzip.compress(CLEAN.encode() * 50)[:-20]),
        *(
            (name, b"nonsense")
            for name in ("a.xlsx", "a.h5ad", "a.zip", "a.rds", "a.gz", "a.loom", "a.parquet")
        ),
    ]:
        (tmp_path / name).write_bytes(content)
        with pytest.raises(InputError, match=name):
            grnkit.read(tmp_path / name)


@pytest.mark.parametrize(
    ("rows", "columns", "corner", "options"),
    [
        ("x y z", "a b c", "Gene ID", {}),
        ("x y z", "a b c", "", {"genes": "rows"}),
        ("x y z", "a b c", "", {"regulators": ["x"]}),
        ("x y z", "a b c", "", {"samples": pd.DataFrame({"sample": list("abc"), "time": [0, 1, 2]})}),
        ("ENSG00000000003 ENSG00000000005 ENSG00000000419", "a b c", "", {}),
        ("x y z", "GSM1 GSM2 GSM3", "", {}),
        ("x y z", "AAACCTGAGAAACCAT-1 AAACCTGAGAAACCGC-1 AAACCTGAGAAACCTA-1", "", {}),
        ("x y z", "ZT0 ZT4 ZT8", "", {}),
        ("7157 1026 4193", "ZT0 ZT4 ZT8", "", {}),
    ],
)
def test_each_clue_settles_which_way_round(saved, rows, columns, corner, options):
    table = pd.DataFrame(
        np.arange(9).reshape(3, 3) + 0.5, pd.Index(rows.split(), name=corner), columns.split()
    )
    turned = {**options, "genes": "columns"} if "genes" in options else options

    upright = grnkit.read(saved(table.to_csv()), **options)
    sideways = grnkit.read(saved(table.T.rename_axis("sample" if corner else "").to_csv()), **turned)

    assert set(upright.genes) == set(rows.split())
    assert upright.fingerprint == sideways.fingerprint


def test_a_gene_named_like_a_time_stays_a_gene():
    values = np.random.default_rng(0).random((12, 5))

    data = grnkit.read(pd.DataFrame(values, columns=["T", "ct", "rep", "sd", "h"]))

    assert set(data.genes) == {"T", "ct", "rep", "sd", "h"}
    assert data.samples.steady.all()


def test_groups_above_repeated_headings_are_conditions(saved):
    data = grnkit.read(saved(",wt,,,mut,,\ngene,0,5,10,0,5,10\nA,1,2,3,4,5,6\nB,2,3,4,5,6,8\n"))

    assert list(data.samples.courses) == ["mut", "wt"]
    assert data.values[:, 0].tolist() == [4, 5, 6, 1, 2, 3]


@pytest.mark.parametrize(("how", "merged"), [("sum", [4, 2]), ("average", [2, 2]), ("first", [1, 2])])
def test_repeated_genes_are_merged_as_asked(saved, how, merged):
    data = grnkit.read(saved("gene,a,b\nA,1,2\nB,5,5\nA,3,NA\n"), repeated_genes=how)

    assert data.values[:, 0].tolist() == merged


@pytest.mark.parametrize("largest", [7, 2**31, -7])
def test_a_large_table_of_whole_numbers_reads_as_a_small_one_does(saved, monkeypatch, largest):
    path = saved(f"gene,0h,1h,2h\nB,1,2,{largest}\nA,40,50,60\nA,1,2,2\n")
    small = grnkit.read(path, repeated_genes="average")
    monkeypatch.setattr(grid, "_LARGE_TABLE", 4)

    assert grnkit.read(path, repeated_genes="average").fingerprint == small.fingerprint


def test_input_past_a_limit_is_refused(saved, monkeypatch):
    monkeypatch.setattr(limits, "MAX_GENES", 2)
    with pytest.raises(InputError, match="3 genes; the limit is 2"):
        grnkit.read(saved(CLEAN))
    monkeypatch.setattr(grid, "_LARGE_TABLE", 4)
    monkeypatch.setattr(grid, "memory_bytes", lambda: 200)
    with pytest.raises(InputError, match="fit in memory"):
        grnkit.read(saved(CLEAN))


CELLS = st.sampled_from(
    [
        *[
            "",
            " ",
            "0",
            "1",
            "2.5",
            "1,5",
            "-3",
            "1e999",
            "NA",
            "A",
            "B",
            "C",
            "a",
            "b",
            "c",
            "+",
            "-",
            '"',
            "#",
        ],
        *["gene", "sample", "time", "h", "series", "condition", "replicate", "knockout", "input:x", "weight"],
        *["pseudotime", "prevCol", "del.t", "condName", "0h", "1h", "t2_r1", "target", "regulator", "score"],
        *[
            "symbol",
            "batch",
            "value",
            "Total",
            "node1",
            "node2",
            "#1.2",
            "!Sample_title",
            "^SAMPLE = a",
            "pp",
        ],
    ]
)
TABLES = st.builds(
    lambda rows, separator: "\n".join(separator.join(row) for row in rows),
    st.integers(1, 5).flatmap(lambda n: st.lists(st.lists(CELLS, min_size=n - 1, max_size=n), max_size=6)),
    st.sampled_from([",", "\t", ";", " "]),
)
SMALL = pd.DataFrame(np.eye(3), list("abc"), list("ABC"))
READERS = {
    "table": grnkit.read,
    "rows": lambda path: grnkit.read(path, genes="rows"),
    "columns": lambda path: grnkit.read(path, genes="columns"),
    "gold": lambda path: read_gold(path, list("ABC")),
    "network": read_network,
    **{
        option: lambda path, option=option: grnkit.read(SMALL, **{option: path})
        for option in ("samples", "regulators", "prior", "gene_names")
    },
}


@pytest.mark.parametrize("reader", READERS)
@settings(max_examples=100, suppress_health_check=list(HealthCheck))
@given(text=st.one_of(TABLES, TABLES, st.text()))
def test_any_text_ends_in_a_result_or_a_clear_error(saved, reader, text):
    try:
        outcome = READERS[reader](saved(text))
    except InputError as error:
        outcome = str(error)

    assert isinstance(outcome, grnkit.Dataset | grnkit.Network | grnkit.core.EdgeList) or len(outcome) > 10
