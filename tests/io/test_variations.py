"""Other files of the kinds in cases/, with other headings, orders and spellings."""

import itertools
import re
import shlex

import numpy as np
import pandas as pd
import pytest

import grnkit
from grnkit import InputError
from grnkit.io.design.scale import recognise_scale

RNG = np.random.default_rng(0)
GENES = pd.Index([f"abc{number}" for number in range(30)], name="gene")
SAMPLES = [f"lib{letter}" for letter in "PQRSUV"]
COUNTS = pd.DataFrame(RNG.poisson(RNG.lognormal(5, 1.5, (30, 1)), (30, 6)), GENES, SAMPLES)
LOGS = np.log2(COUNTS + 1.5).round(3)


def advised(read, **options):
    """Read, and follow the first advice of a question, as a user would."""
    try:
        return read(**options)
    except InputError as error:
        advice = re.search(r"(--([a-z-]+) ('[^']*'|[\w+]+(\.\w+)*) ?)+", str(error))
        if advice is None:
            raise
        values = shlex.split(advice[0])[1::2]
        name = advice[2].replace("-", "_").replace("condition_column", "condition_columns")
        name = name.replace("pseudotime_column", "pseudotime_columns")
        return read(**options, **{name: values if name.endswith(("s", "exclude")) else values[0]})


@pytest.fixture
def with_sheet():
    """Read a sheet given as columns of words, with a table that fits it."""

    def read(columns, **options):
        sheet = pd.DataFrame({heading: cells.split() for heading, cells in columns.items()})
        sheet = sheet.replace("~", " ", regex=True)
        if "sample" not in sheet:
            sheet.insert(0, "sample", [f"x{chr(97 + row)}" for row in range(len(sheet))])
        names = sheet["sample"].unique()
        table = pd.DataFrame(RNG.random((len(names), 3)), names, list("ABC"))
        return grnkit.read(table, samples=sheet, **options)

    return read


def states(data):
    """The names of each group of replicates."""
    groups = pd.Series(data.samples.names).groupby(data.samples.replicate_group)
    return " ".join(sorted("".join(sorted(name[1:] for name in names)) for _, names in groups))


def gaps(data):
    order = np.argsort(data.samples.names)
    return np.diff(data.samples.time[order]).round(2).tolist()


@pytest.mark.parametrize("table", [COUNTS, LOGS], ids=["counts", "logs"])
@pytest.mark.parametrize(
    "extra",
    [
        "baseMean log2FoldChange lfcSE stat pvalue padj",
        "logFC AveExpr t P.Value adj.P.Val B",
        "KO_vs_WT.log2FC KO_vs_WT.FDR",
        "p-value(ko/wt) Fold~change",
        "wt_mean ko_mean",
        "Wirkung",
        "LR F",
        "JTK_pvalue JTK_BH.Q",
    ],
)
def test_statistics_are_never_samples(saved, table, extra):
    wider = table.assign(**{heading.replace("~", " "): RNG.normal(size=30) for heading in extra.split()})

    for columns in (wider.columns, wider.columns[::-1]):
        data = advised(lambda **more: grnkit.read(saved(wider[columns].to_csv()), **more))  # noqa: B023

        assert data.fingerprint == grnkit.read(saved(table.to_csv())).fingerprint


@pytest.mark.parametrize(
    ("ours", "other"),
    [
        ("{}_count", "{}_FPKM"),
        ("counts.{}", "TPM.{}"),
        ("{} Read Count", "{} TPM"),
        ("{}", "{}_norm"),
        ("{}_raw", "{}_normalized"),
        ("{}", "FPKM:{}"),
        ("{}.AVG_Signal", "{}.Detection Pval"),
        ("{}_mean", "{}_sd"),
        ("{} (counts)", "{} (cpm)"),
        ("{}_a", "{}_zz"),
        ("{}_TPM", "{}_TPM_lower"),
        ("{}", "{}.ci_low"),
        ("{}_expected_count", "{}_effective_length"),
    ],
)
def test_one_of_several_measures_is_read(saved, ours, other):
    both = pd.concat(
        [COUNTS.rename(columns=ours.format), (COUNTS / 7.3).rename(columns=other.format)], axis=1
    )
    path = saved(both[sorted(both)].to_csv(sep=";"))

    data = advised(lambda **more: grnkit.read(path, **more))

    assert data.values.tolist() == COUNTS.T.to_numpy().tolist()


@pytest.mark.parametrize(
    "names",
    [
        "A B C D E F",
        "Norm_1 Norm_2 SD_1 SD_2 Cov_1 Cov_2",
        "raw N2 dry wet 5_pct 9_pct",
        "RAW_1 RAW_2 THP_1 THP_2 LN_1 LN_2",
        "norm_a norm_b tum_a tum_b wt_SD wt",
    ],
)
def test_samples_named_like_statistics_stay_samples(saved, names):
    table = COUNTS.set_axis(names.split(), axis=1).assign(padj=0.5)

    assert sorted(grnkit.read(saved(table.to_csv())).samples.names) == sorted(names.split())


@pytest.mark.parametrize(
    ("gene", "sample", "value"),
    [
        ("Target Name", "Sample Name", "CT"),
        ("Detector", "Sample", "Cq"),
        ("protein", "run", "abundance"),
        ("Assay", "Sample", "2^-ddCt"),
        ("Var1", "Var2", "value"),
        ("variable", "sample", "value"),
        ("name", "sample_id", "signal"),
        ("gene_id", "variable", "Messwert"),
        ("feature", "library", "tpm"),
    ],
)
def test_a_long_table_under_any_headings_and_order(saved, gene, sample, value):
    long = LOGS.rename_axis(index=gene, columns=sample).stack().rename(value).reset_index()

    for order in itertools.permutations(long):
        path = saved(long[list(order)].sample(frac=1, random_state=0).to_csv(index=False))
        data = grnkit.read(path, gene_column=gene) if gene == "Var1" else grnkit.read(path)

        assert data.values.tolist() == (LOGS.T * (-1 if value in ("CT", "Cq") else 1)).to_numpy().tolist()


def test_a_long_table_keeps_an_unknown_factor_apart_and_asks_which_values(saved):
    rows = itertools.product(["A", "B", "C"], ["sun", "shade"], [0, 5, 9])
    long = pd.DataFrame(rows, columns=["Gen", "Licht", "hour"]).assign(x=RNG.random(18), y=RNG.random(18))
    path = saved(long.rename(columns={"Gen": "gene"}).to_csv(index=False))

    data = advised(lambda **more: grnkit.read(path, **more))

    assert (list(data.samples.courses), data.genes) == (["shade", "sun"], ("A", "B", "C"))
    assert sorted(data.values.ravel()) == pytest.approx(sorted(long["x"]))


def test_a_plate_reader_s_export(saved):
    rows = itertools.product(["a", "b", "c"], ["FOS", "JUN"], [0, 1, 2])
    lines = [
        f"{at},W{at},{s},{gene},UNKNOWN,SYBR,{20 + at + copy / 10},{at},0.2\n"
        for at, (s, gene, copy) in enumerate(rows)
    ]
    header = "Well,Well Position,Sample Name,Target Name,Task,Reporter,CT,Ct Mean,Ct Threshold\n"
    path = saved(header + "".join(lines).replace("37.2", "Undetermined") + "19,W19,,,,,Undetermined,,0.2\n")

    data = grnkit.read(path, samples=pd.DataFrame({"sample": list("abc"), "time": [0, 1, 2]}))

    np.testing.assert_allclose(-data.values, [[21.1, 24.1], [27.1, 30.1], [33.1, 35.55]])


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"time": "22:00 23:30 1:00 2:30"}, [90, 90, 90]),
        ({"Time": "8~PM 11~PM 2~AM 5:00~am"}, [180, 180, 180]),
        ({"time": "1800 2100 0000 0300"}, [180, 180, 180]),
        ({"time": "22h00 23h30 01h00"}, [90, 90]),
        ({"time": "09:00 17:00 01:00 09:00"}, [480, 480, 480]),
        ({"time": "0:00 0:30 0:00 0:30"}, [30, -30, 30]),
        ({"time": "00:00 06:00 12:00 00:00 06:00 12:00"}, [360, 360, -720, 360, 360]),
        ({"time": "00:00 12:00 24:00 48:00"}, [720, 720, 1440]),
        ({"time": "0~days~06:00:00 1~days~00:00:00 1~day,~6:00:00 2~days~00:00:00"}, [1080, 360, 1080]),
        ({"Uhrzeit": "0h 30min 1h 2h"}, [30, 30, 60]),
        ({"time": "30.01.2024 31.01.2024 01.02.2024 03.02.2024"}, [24, 24, 48]),
        ({"time": "1/30/24 1/31/24 2/1/24 2/3/24"}, [24, 24, 48]),
        ({"time": "30/01/2024~08:00 31/01/2024~09:00 01/02/2024~08:00 01/02/2024~20:00"}, [25, 23, 12]),
        ({"time": "30-Jan-2024 31-Jan-2024 1-Feb-2024 3-Feb-2024"}, [24, 24, 48]),
        ({"time": "2024/01/30 2024/01/31 2024/02/01 2024/02/03"}, [24, 24, 48]),
        ({"Time of day": "20:00 08:00 20:00 08:00", "Date": "29.2.24 1.3.24 1.3.24 2.3.24"}, [720] * 3),
        ({"clock": "08:00 08:00 08:00 09:00", "Day": "D0 D1 D3 D3"}, [1440, 2880, 60]),
        ({"day": "1 1 2 2", "ZT": "4 16 4 16"}, [12, 12, 12]),
        ({"day": "1 1 2 2", "time": "4 16 4 16"}, [12, 12, 12]),
        ({"time": "0 4 0 4", "date": "2024-01-01 2024-01-01 2024-02-01 2024-02-01"}, [4, -4, 4]),
        ({"time": "3d 7d 1m 2m"}, [4, 23.44, 30.44]),
        ({"time": "15m 30m 1h 1d"}, [15, 30, 1380]),
        ({"time": "6m 1y 18m 2y"}, [6, 6, 6]),
        ({"time": "0h 0_5h 1h 1_5h"}, [0.5, 0.5, 0.5]),
    ],
)
def test_times_as_people_type_them(with_sheet, columns, expected):
    assert gaps(advised(with_sheet, columns=columns)) == expected


@pytest.mark.parametrize(
    ("times", "message"),
    [
        ("01/02/2024 02/02/2024 03/02/2024", "day or the month first"),
        ("00:00 08:00 16:00 00:00 08:00 16:00", "on which day"),
        ("00:00 01:00 22:00 23:00", "on which day"),
        ("1m 6h 2w", "minutes or months"),
    ],
)
def test_times_that_nobody_could_tell_are_a_question(with_sheet, times, message):
    with pytest.raises(InputError, match=message):
        with_sheet({"time": times.replace("1m 6h 2w", "6h 2w 1m 1d")})


@pytest.mark.parametrize(
    ("names", "times"),
    [
        ("0h 0_5h 1h 1_5h", [0, 0.5, 1, 1.5]),
        ("a_0hr_r1 a_0-5hr_r1 a_2hr_r1", [0, 0.5, 2]),
        ("T0_0h T0_5h T1_0h T2_5h", [0, 0.5, 1, 2.5]),
        ("wt0h wt0_25h wt0p5h wt1h", [0, 0.25, 0.5, 1]),
        ("x_0h x_05h x_1h x_2h", [0, 0.5, 1, 2]),
        ("MCF7_0h MCF7_0_5h MCF7_1h MCF7_1_25h", [0, 0.5, 1, 1.25]),
        ("wt_0_r1 wt_0_5_r1 wt_1_r1 wt_2_r1", [0, 0.5, 1, 2]),
        ("Col0_0h Col0_5h ko_0h ko_5h", [0, 5]),
        ("Col-0_5h Col-0_25h ko_5h ko_25h", [5, 25]),
        ("20:00 23:00 02:00", [1200, 1380, 1560]),
        ("2024-01-31 2024-02-01 2024-02-03", [0, 24, 72]),
        ("t0_1 t0_5 t2_1 t2_5 t4_1 t4_5 t8", [0, 2, 4, 8]),
        ("0min 05min 10min 1h", [0, 5, 10, 60]),
        ("x_00h x_05h x_10h", [0, 5, 10]),
        ("t0 t0_5 t1 t2", [0, 0.5, 1, 2]),
        ("x_0d x_1d x_1_5d x_2d", [0, 1, 1.5, 2]),
        ("x_1_0h x_1_5h x_2_0h x_2_5h", [0, 5]),
        ("ctrl_0h drug_10_2h drug_10_5h", [0, 2, 5]),
        ("0h a_1_5h a_2_5h a_1_25h a_2_25h", [0, 5, 25]),
        ("m_1w m_2w m_1m m_3m", [1, 2, 4.35, 13.04]),
    ],
)
def test_fractions_and_units_in_names(with_samples, names, times):
    assert np.unique(with_samples(names).samples.time).round(2).tolist() == times


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"medium": "m m m m m m", "plasmid": "p p q q r r"}, "ab cd ef"),
        ({"medium": "m m m m", "IPTG": "no no yes yes", "rep": "1 2 3 4"}, "ab cd"),
        ({"medium": "m m n n", "IPTG": "- + - +"}, "a b c d"),
        ({"medium": "m m M m.", "pathogen": "p p q q"}, "ab cd"),
        ({"medium": "m m m m", "lacI": "0 0 1 1"}, "ab cd"),
        ({"medium": "m m m m", "virus": "p p q q", "mouse": "m1 m2 m3 m4"}, "ab cd"),
        ({"medium": "m m m m", "virus": "p p q q", "rep": "1 2 1 2"}, "ab cd"),
        ({"medium": "m m n n", "RIN": "8 9 8 9", "lane": "x y x y", "yield": "1.1 2.5 3 4"}, "ab cd"),
        (
            {"time": "0 0 1 1", "series": "p q p q", "condition": "c c c c", "siRNA": "ctrl x ctrl x"},
            "a b c d",
        ),
        (
            {"time": "0 0 0 0 1 1 1 1", "Replicate": "1 1 2 2 3 3 4 4", "light": "x x y y x x y y"},
            "ab cd ef gh",
        ),
        ({"time": "0 0 1 1", "Experiment": "E1 E2 E3 E4"}, "ab cd"),
        ({"time": "0 0 1 1", "experiment": "ERX100001 ERX100001 ERX100002 ERX100003"}, "ab cd"),
        ({"strain": "p p q q", "Experiment": "SRX100001 SRX100002 SRX100003 SRX100004"}, "ab cd"),
        ({"strain": "p p q q", "Experiment": "lib_1 lib_2 lib_3 lib_4"}, "ab cd"),
        ({"time": "0 0 1 1", "group": "oak elm ash fir"}, "ab cd"),
        ({"time": "0 0 1 1", "series": "oak elm ash fir"}, "ab cd"),
        (
            {
                "Characteristics[x]": "p p p p",
                "Factor Value[sun]": "p q p q",
                "FactorValue [age]": "1 1 2 2",
                "Unit [t]": "day day day day",
            },
            "a b c d",
        ),
        ({"sample": "xa xa xb xb", "flow": "p q p q", "time": "0 0 1 1", "batch": "1 2 1 2"}, "a b"),
        ({"sample": "xa xa xb xc", "R1": "f g h i", "strain": "p p p q"}, "ab c"),
    ],
)
def test_replicates_are_alike_in_every_factor(with_sheet, columns, expected):
    assert states(advised(with_sheet, columns=columns)) == expected


@pytest.mark.parametrize(
    "columns",
    [
        {"medium": "m m m m n n n n", "virus": "p p q q p p q q", "rep": "1 2 3 4 1 2 3 4"},
        {"medium": "m m n n", "virus": "p q p q"},
        {"sample": "T1_p T1_q T2_p T2_q", "strain": "p q p q"},
        {"sample": "p_pre q_pre p_post q_post", "strain": "p q p q"},
        {"sample": "D3wt D3ko D7wt D7ko", "strain": "wt ko wt ko"},
        {"sample": "wt_24 ko_24 wt_48 ko_48", "strain": "wt ko wt ko"},
        {"sample": "p_d3 q_d3 p_d4 q_d4", "strain": "p q p q"},
        {"sample": "p_hot_1 p_hot_2 p_icy_1 p_icy_2", "strain": "p p p p"},
    ],
)
def test_a_doubtful_difference_among_replicates_is_pointed_out(with_sheet, columns):
    assert any("count as replicates differ" in note for note in with_sheet(columns).notes)


def test_a_factor_that_may_be_the_donor_is_pointed_out(with_sheet):
    columns = {"dex": "control treated " * 3, "celltype": "p p q q r r"}

    paired = with_sheet(columns, donor_column="celltype")

    assert any("--donor-column celltype" in note for note in with_sheet(columns).notes)
    assert (states(paired), paired.samples.donor) == ("ace bdf", tuple("pqrpqr"))
    assert not any(paired.samples.cell_type)


def test_indicator_columns_share_their_first_time(with_sheet):
    data = with_sheet({"Time": "0 3 3 9 9", "Control": "1 1 0 1 0", "KO": "1 0 1 0 1"})

    assert {name: [data.samples.names[at] for at in rows] for name, rows in data.samples.courses.items()} == {
        "Control": ["xa", "xb", "xd"],
        "KO": ["xa", "xc", "xe"],
    }


@pytest.mark.parametrize(
    "sheet",
    [
        "sample,a,b,c,d\nstrain,wt,wt,ko,ko\nhour,0,1,0,1\n",
        "a;b;c;d\nTime (h);0;1;0;1\nvirus;wt;wt;ko;ko\n",
        "time,0,1,0,1\nSample,a,b,c,d\ngenotype,wt,wt,ko,ko\n",
        "genotype,wt,wt,ko,ko\ntime,0,1,0,1\nid,a,b,c,d\n",
    ],
)
def test_a_sheet_with_its_samples_in_columns(with_samples, sheet):
    samples = with_samples("a b c d", sheet).samples

    assert (samples.names, samples.time.tolist()) == (tuple("cdab"), [0, 1, 0, 1])


def test_two_estimates_of_a_pseudotime_are_one_course_and_one_time_is_no_course():
    along = np.linspace(0, 1, 90)
    cells = pd.DataFrame(RNG.random((90, 3)), [f"cell{n}" for n in range(90)], list("ABC"))
    sheet = pd.DataFrame({"velocity_pseudotime": along**2, "dpt_pseudotime": along}, cells.index)

    for estimates in (sheet, sheet.assign(velocity_pseudotime=1 - along)):
        data = advised(lambda **more: grnkit.read(cells, samples=estimates, **more))  # noqa: B023
        assert data.fingerprint == grnkit.read(cells, samples=sheet[["dpt_pseudotime"]]).fingerprint
    for more in ({}, {"series": "x"}, {"series": "x", "condition": "x"}):
        sheet = pd.DataFrame({"time": np.arange(90) // 10, **more}, cells.index)
        assert len(grnkit.read(cells, samples=sheet, where="time=3").averaged().samples) == 10


def test_cell_types_and_donors_survive_the_sheet_that_check_writes(tmp_path):
    cells = pd.DataFrame(RNG.random((8, 3)), list("abcdefgh"), list("ABC"))
    sheet = pd.DataFrame(
        {"time": [0, 1] * 4, "leiden": list("00110011"), "Patient": list("ppppqqqq")}, cells.index
    )
    checked = grnkit.check(cells, samples=sheet)
    checked.write_sheet(tmp_path / "sheet.tsv")

    assert checked.columns["sheet"] == {
        "": "sample",
        "time": "time",
        "leiden": "cell type",
        "Patient": "donor",
    }
    assert (set(checked.data.samples.cell_type), set(checked.data.samples.donor)) == ({"0", "1"}, {"p", "q"})
    assert grnkit.read(cells, samples=tmp_path / "sheet.tsv").fingerprint == checked.data.fingerprint


def test_the_scale_of_small_logs_and_of_values_with_strays():
    level = RNG.lognormal(4, 1.5, 200) * RNG.lognormal(0, 0.5, (24, 200))
    counts, cells = RNG.poisson(level).astype(float), RNG.poisson(level / 300)
    with_strays = np.where(RNG.random(level.shape) < 0.002, -0.4, level)
    expected = {
        "log": [
            np.log10(counts + 1),
            np.log10(level / 10 + 1),
            np.log10(level[:, :12]),
            np.log1p(cells / cells.sum(axis=1, keepdims=True) * 100),
        ],
        "linear": [
            with_strays,
            with_strays.clip(max=250),
            level / level.mean(axis=0) / 2,
            level / level.max() * 4,
        ],
    }

    for scale, tables in expected.items():
        assert [recognise_scale(table) for table in tables] == [scale] * len(tables)
    for table, stray, scale in [
        (counts, -999, "counts"),
        (counts, -2, "counts"),
        (np.log2(level + 1), 9999, "log"),
    ]:
        frame = pd.DataFrame(table.copy()).add_prefix("g")
        frame.iloc[3, 5] = stray
        data = grnkit.read(frame)
        assert (data.scale, np.isnan(data.values).sum()) == (scale, 1)


def test_the_base_of_a_log_is_kept(saved):
    named = saved(LOGS.add_prefix("log10 ").to_csv())

    assert grnkit.read(named).log_base == 10
    assert [grnkit.read(LOGS.T, values=word).log_base for word in ("log", "log2", "ln")] == [None, 2, np.e]


@pytest.mark.parametrize("grouping", [".", ",", " ", "'"])
def test_thousands_marks_among_counts(saved, grouping):
    written = COUNTS.map(lambda count: f"{count:,}".replace(",", grouping))

    for separator in "\t;,":
        assert (
            grnkit.read(saved(written.to_csv(sep=separator))).values.tolist() == COUNTS.T.to_numpy().tolist()
        )


@pytest.mark.parametrize("table", [COUNTS, LOGS], ids=["counts", "logs"])
def test_no_header_with_any_separator(saved, table):
    for separator in "\t, ":
        data = grnkit.read(saved(table.to_csv(sep=separator, header=False)), regulators=["abc1"])

        assert data.values.tolist() == table.T.to_numpy().tolist()


@pytest.mark.parametrize("name", ["01-Mar", "Mar-01", "2024-03-01 00:00:00", "3/1/2024", "1. Mrz", "45352"])
def test_genes_that_became_one_date_are_never_merged(saved, name):
    table = COUNTS.rename(index={"abc1": name, "abc2": name})

    assert len(grnkit.read(saved(table.to_csv()), repeated_genes="sum").genes) == 30


def test_spike_ins_are_no_genes(saved):
    classes = ["Positive", "Negative", "Housekeeping"] + ["Endogenous"] * 27
    table = (
        COUNTS.rename(index={"abc5": "ERCC-00002"})
        .rename_axis("Probe Name")
        .assign(**{"Class Name": classes})
    )

    assert len(grnkit.read(saved(table.to_csv())).genes) == 27


def test_whole_numbers_that_are_no_counts_are_a_question(saved):
    path = saved(COUNTS.assign(Groesse=RNG.integers(300, 9000, 30)).to_csv())

    with pytest.raises(InputError, match="give --exclude Groesse"):
        grnkit.read(path)


def test_a_long_table_with_a_slip_of_case_and_a_total(saved):
    text = LOGS.rename_axis(columns="sample").stack().rename("value").to_csv()

    data = grnkit.read(saved(text.replace("abc1,", "ABC1,", 1) + "Total,,99\n"))

    assert data.values.tolist() == LOGS.T.to_numpy().tolist()


def test_the_worksheet_of_values_is_found_behind_others(tmp_path):
    pytest.importorskip("python_calamine")
    with pd.ExcelWriter(tmp_path / "book.xlsx", engine="openpyxl") as book:
        pd.DataFrame({"array": SAMPLES, "time": range(6), "replicate": 1}).to_excel(
            book, sheet_name="S1", index=False
        )
        LOGS.iloc[:, :2].set_axis(["logFC", "padj"], axis=1).to_excel(book, sheet_name="S2")
        COUNTS.to_excel(book, sheet_name="S3", startrow=2)

    assert grnkit.read(tmp_path / "book.xlsx").values.tolist() == COUNTS.T.to_numpy().tolist()


def test_ratios_to_a_first_sample_are_no_question(saved):
    table = COUNTS.div(COUNTS["libP"], axis=0).set_axis(["0h", "1h", "2h", "4h", "8h", "1d"], axis=1)

    assert len(grnkit.read(saved(table.to_csv())).samples) == 6


def test_a_wide_table_with_a_column_of_classes_is_not_long(saved):
    table = COUNTS.iloc[:, :3].add_suffix("_count").rename_axis("Gen").assign(Art=["a", "b"] * 15)

    assert grnkit.read(saved(table.to_csv()), genes="rows").values.shape == (3, 30)


@pytest.mark.parametrize("blank", ["", "NA", "unknown"])
def test_a_long_table_is_keyed_by_ids_under_any_heading(saved, blank):
    long = LOGS.rename_axis(index="tag", columns="sample").stack().rename("value").reset_index()
    long["gene"] = long["tag"].str.upper().mask(long["tag"] < "abc2", blank)

    assert grnkit.read(saved(long.to_csv(index=False))).values.tolist() == LOGS.T.to_numpy().tolist()


def test_a_long_table_with_no_telling_heading_is_a_question(saved):
    long = pd.DataFrame(itertools.product(GENES, [0, 5, 9]), columns=["Ding", "time"])
    path = saved(long.assign(**{heading: RNG.random(90) for heading in "wxyz"}).to_csv(index=False))

    with pytest.raises(InputError, match="give --gene-column Ding"):
        grnkit.read(path)
    assert advised(grnkit.read, source=path, gene_column="Ding").values.shape == (3, 30)
