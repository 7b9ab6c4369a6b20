"""Files as other tools and people write them, beyond the cases in cases/."""

import zipfile
from itertools import product

import numpy as np
import pandas as pd
import pytest

import grnkit
from grnkit.core import InputError
from grnkit.io.edges.reading import read_gold, read_network

GENES = [f"Gen{letter}" for letter in "ABCDFGHIJK"]


def lines(rows):
    return "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.fixture
def with_sheet(with_samples):
    """Return the design of samples that have these rows in a sheet, and the names in the rows' order."""

    def read(header, rows, **options):
        rows = [(f"s{number}", *row) for number, row in enumerate(rows)]
        names = [row[0] for row in rows]
        return with_samples(names, f"sample,{header}\n{lines(rows)}", **options).samples, names

    return read


def times_of(samples, names):
    return [samples.time[samples.names.index(name)] for name in names]


def ranked(path):
    network = read_network(path)
    scores = pd.DataFrame(network.scores, network.regulators, network.targets).stack().dropna()
    return list(scores.sort_values(ascending=False).index)


@pytest.mark.parametrize(
    ("heading", "cells", "expected"),
    [
        ("hour", "18 22 2 6", [18, 22, 26, 30]),
        ("ZT", "20 0 4 8", [20, 24, 28, 32]),
        ("hour", "12 16 20 4 8", [12, 16, 20, 4, 8]),  # sorted as text
        ("hour", "12 18 0 6", [12, 18, 0, 6]),
        ("day", "18 22 2 6", [18, 22, 2, 6]),
        ("time", "23.30 00.30 01.30", [1410, 1470, 1530]),
        ("day", "Friday Sat Monday tues", [0, 1, 3, 4]),
        ("timepoint", "baseline week2 week12", [0, 2, 12]),
        ("time", "0 5' 1h", [0, 5, 60]),
        ("hrs_post_infection", "2 6 12", [2, 6, 12]),
        ("Treatment duration (min)", "5 15 60", [5, 15, 60]),
        ("time", "0h 1/2h ¾h 1½h", [0, 0.5, 0.75, 1.5]),
        ("DAP", "3 6 12", [3, 6, 12]),
    ],
)
def test_times_in_a_sheet(with_sheet, heading, cells, expected):
    assert times_of(*with_sheet(heading, zip(cells.split()))) == expected


@pytest.mark.parametrize("cells", ["Mon Wed Tue", "baseline 0h 1h"])
def test_words_that_give_no_sure_time_are_refused(with_sheet, cells):
    with pytest.raises(InputError, match="is not a time"):
        with_sheet("time", zip(cells.split()))


def test_weekdays_carry_clock_times_past_midnight(with_sheet):
    design = with_sheet("day,time", product(["Sun", "Mon"], ["08:00", "20:00"]))
    assert times_of(*design) == [480, 1200, 1920, 2640]


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("t0 t05 t1 t2", [0, 0.5, 1, 2]),
        ("t0 t05 t10 t15", [0, 5, 10, 15]),
        ("WT.0.1 WT.0.2 WT.30.1 WT.30.2 WT.60.1 WT.60.2", [0, 0, 30, 30, 60, 60]),
        ("0h .5h 1h 2h", [0, 0.5, 1, 2]),
        ("minus30min 0min 30min", [-30, 0, 30]),
        ("WT0h1 WT0h2 WT6h1 WT6h2", [0, 0, 6, 6]),
        ("T47D_0h T47D_2h T47D_4h", [0, 2, 4]),
        ("H1_d0 H1_d2 H1_d14 H9_d0 H9_d2 H9_d14", [0, 2, 14] * 2),
        ("4w_1h 4w_2h 4w_6h 8w_1h 8w_2h 8w_6h", [1, 2, 6] * 2),
        ("2h_T1 2h_T2 2h_T3 6h_T1 6h_T2 6h_T3", [2, 2, 2, 6, 6, 6]),
        ("2h_D10 6h_D10 2h_D23 6h_D23 2h_D31 6h_D31", [2, 6] * 3),
        ("m1_ZT0 m1_ZT12 m1_ZT18", [0, 12, 18]),
        ("Day1_ZT0 Day1_ZT12 Day2_ZT0 Day2_ZT12", [24, 36, 48, 60]),
        ("D1_0h D1_12h D2_0h D2_12h", [0, 12, 0, 12]),
        ("CT18 CT22 CT2 CT6", [18, 22, 26, 30]),
    ],
)
def test_times_in_names(with_samples, names, expected):
    assert times_of(with_samples(names).samples, names.split()) == expected


@pytest.mark.parametrize(
    ("heading", "levels"),
    [
        ("cluster", "a b"),
        ("cluster", "1 2"),
        ("age", "old young"),
        ("prep", "polyA ribo"),
        ("description", "a b"),
    ],
)
def test_unlike_samples_have_their_own_courses(with_sheet, heading, levels):
    samples, _ = with_sheet(f"{heading},time", product(levels.split(), [0, 1, 2]))
    assert sorted(set(samples.condition)) == levels.split()


def test_the_ages_of_donors_do_not_part_replicates(with_sheet):
    rows = [(donor, age, time) for donor, age in [("a", 31), ("b", 58)] for time in range(3)]
    assert len(set(with_sheet("donor,age,time", rows)[0].condition)) == 1


@pytest.mark.parametrize("names", ["#1 #2 #3", "a #b c"])
def test_a_sample_may_begin_with_a_hash_beside_comments(with_samples, names):
    sheet = "sample,time\n" + lines(zip(names.split(), [0, 1, 2], strict=True)) + "#failed,3\n# a remark\n"
    assert times_of(with_samples(names, sheet).samples, names.split()) == [0, 1, 2]


@pytest.mark.parametrize("gene", ["#12", "#Gene60"])
def test_a_gene_may_begin_with_a_hash_in_every_file(saved, gene):
    own = saved(f"regulator\ttarget\tscore\tsign\tselected\n{gene}\tB\t2\t\ttrue\nB\t{gene}\t1\t\tfalse\n")
    assert ranked(own) == [(gene, "B"), ("B", gene)]
    gold = read_gold(saved(f"A\tB\n{gene}\tB\n#B\tA\n"), ["A", "B", gene])
    assert {gold.genes[at] for at in gold.regulators} == {"A", gene}
    table = saved(f"gene,0h,1h,2h\nA,1,2,3\nB,2,3,1\n{gene},3,1,2\n")
    data = grnkit.read(table, regulators=saved(f"A\n{gene}\n#B\n", "regulators.txt"))
    assert set(data.regulators) == {"A", gene}


@pytest.mark.parametrize(
    "text",
    [
        "TF,target,E-value\nA,B,1\nA,C,1e-9\n",
        "motif_id,motif_alt_id,sequence_name,start,strand,score\nMA1.1,A,B,1,-,3\nMA1.1,A,C,1,+,9\n",
        "Region,Gene,importance_R2G,TF,importance_TF2G\nchr1:1-2,B,.9,A,.1\nchr1:1-3,C,.1,A,.9\n",
        "SUID,interaction,name,weight\n71,pd,A (pd) B,.1\n72,pd,A (pd) C,.9\n",
        "C,is regulated by,A\nB,is regulated by,A\n",
    ],
    ids=["E-values", "FIMO", "SCENIC+", "Cytoscape", "backward"],
)
def test_other_tools_edges_are_ranked_rightly(saved, text):
    assert ranked(saved(text)) == [("A", "C"), ("A", "B")]


@pytest.mark.parametrize(
    "others", ["Copies", "ratio sig", "logFC F PValue", "gene_chr gene_len", "0h_SD 1h_SD 2h_SD"]
)
def test_annotation_as_large_as_the_values_is_no_sample(saved, others):
    samples = ["0h_mean", "1h_mean", "2h_mean"] if "SD" in others else ["a", "b", "c"]
    values = np.random.default_rng(0).integers(1, 22, (len(GENES), 3 + len(others.split())))
    rows = [["gene", *samples, *others.split()], *zip(GENES, *values.T, strict=True)]
    assert list(grnkit.read(saved(lines(rows))).samples.names) == samples


def test_a_pcl_file_names_its_genes_by_yorf(saved):
    data = grnkit.read(saved("YORF,NAME,GWEIGHT,0h,1h,2h\nEWEIGHT,,,1,1,1\nA,x,1,.1,.2,.3\nB,,1,.3,.1,.2\n"))
    assert (data.genes, data.values.shape) == (("A", "B"), (3, 2))


@pytest.mark.parametrize("step", [1, -1])
def test_a_melted_matrix_shows_its_samples_by_their_names(saved, step):
    pairs = product(GENES[:4], ["t0_r1", "t2_r1", "t4_r1"])
    rows = [(*pair[::step], value) for value, pair in enumerate(pairs)]
    assert list(grnkit.read(saved("Var1,Var2,value\n" + lines(rows))).genes) == GENES[:4]


def test_stringtie_folders_are_read_as_tpm(saved, tmp_path):
    for sample in "abc":
        saved("Gene ID\tCoverage\tFPKM\tTPM\nA\t1.5\t2.5\t300.5\nB\t1.5\t2.5\t400.5\n", f"{sample}.tab")
    assert grnkit.read(tmp_path).values.tolist() == [[300.5, 400.5]] * 3


def test_a_layer_is_refused_where_there_is_one_matrix(saved, tmp_path):
    for sample in "abc":
        saved("A\t1\nB\t2\n", f"{sample}.txt")
    gct = saved("#1.2\n1\t3\nName\tDescription\ta\tb\tc\nA\tna\t1\t2\t3\n", "table.gct")
    geo = saved("!Series_title\tx\nID_REF\tGSM1\tGSM2\nA\t1\t2\n", "series.soft")
    for source in (pd.DataFrame({"A": [1, 2, 3]}), tmp_path, gct, geo):
        with pytest.raises(InputError, match="holds one table"):
            grnkit.read(source, layer="raw")


def test_an_open_document_spreadsheet_is_read(tmp_path):
    def cell(value):
        kind = "string" if isinstance(value, str) else "float"
        held = "" if isinstance(value, str) else f' office:value="{value}"'
        return (
            f'<table:table-cell office:value-type="{kind}"{held}><text:p>{value}</text:p></table:table-cell>'
        )

    rows = [["gene", "0h", "1h", "2h"], ["A", 1.5, 2, 3], ["B", 4, 5, 6]]
    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest/>")
        book.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="counts">{body}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    assert grnkit.read(tmp_path / "book.ods").values.tolist() == [[1.5, 4], [2, 5], [3, 6]]


def test_numbers_under_a_heading_that_speaks_of_time_are_asked_about(with_sheet):
    rows = list(product(["wt", "ko"], [2, 6, 12]))
    with pytest.raises(InputError, match="--time-column drought_days"):
        with_sheet("strain,drought_days", rows)
    assert times_of(*with_sheet("strain,drought_days", rows, time_column="drought_days")) == [2, 6, 12] * 2


def test_merged_cells_of_a_sheet_are_filled_from_above(with_sheet):
    samples, _ = with_sheet("strain,time", zip(["wt", "", "", "ko", "", ""], [0, 1, 2] * 2, strict=True))
    assert sorted(samples.condition) == ["ko"] * 3 + ["wt"] * 3
    design = with_sheet("time,rep", zip([0, "", 1, "", 2, ""], [1, 2] * 3, strict=True))
    assert times_of(*design) == [0, 0, 1, 1, 2, 2]


def test_wells_with_no_template_are_no_samples(saved):
    rows = [(*pair, 20.5 + at) for at, pair in enumerate(product(["0h", "1h", "2h", "NTC"], GENES[:3]))]
    assert grnkit.read(saved("Sample,Target,Cq\n" + lines(rows))).samples.names == ("0h", "1h", "2h")


@pytest.mark.parametrize("text", ["gene,TF\nA,Y\nB,N\nC,N\n", "gene,type\nA,TF\nB,target\nC,target\n"])
def test_a_table_of_genes_says_which_are_regulators(with_samples, saved, text):
    assert with_samples("0h 1h 2h", regulators=saved(text)).regulators == ("A",)


def test_count_files_with_no_header_and_several_numbers_are_asked_about(saved, tmp_path):
    for sample in "abc":
        saved("A\t900\t12\t0\nB\t800\t34\t0\n", f"{sample}.txt")
    with pytest.raises(InputError, match=r"column 3.*--value-column"):
        grnkit.read(tmp_path)
    assert grnkit.read(tmp_path, value_column="column 3").values.tolist() == [[12, 34]] * 3


def test_counts_may_stand_before_the_genes(saved, tmp_path):
    for sample in "abc":
        saved("12 A\n34 B\n", f"{sample}.counts")
    assert grnkit.read(tmp_path).values.tolist() == [[12, 34]] * 3


def test_a_sample_with_no_time_is_pointed_out(with_samples):
    data = with_samples("a b c d", "sample,time\na,0\nb,\nc,2\nd,3\n")
    assert "Samples with no time are steady states: b." in data.notes


def test_a_description_that_numbers_replicates_is_no_factor(with_sheet):
    rows = product(["biological replicate 1", "biological replicate 2"], [0, 1, 2])
    assert len(set(with_sheet("description,time", rows)[0].condition)) == 1


def test_a_list_may_name_the_gene_tf(saved):
    table = saved("gene,0h,1h,2h\nNA,1,2,3\nTF,2,3,1\nB,3,1,2\n")
    assert grnkit.read(table, regulators=saved("NA\nTF\n", "list.txt")).regulators == ("NA", "TF")


def test_cell_types_among_a_few_replicates_are_pointed_out(with_samples):
    rows = [(f"s{at}", *row) for at, row in enumerate(product("TB", [0, 1, 2]))]
    data = with_samples([row[0] for row in rows], "sample,bulk_labels,time\n" + lines(rows))
    assert any("give --condition-column bulk_labels" in note for note in data.notes)


@pytest.mark.parametrize(
    ("header", "directed"),
    [("gene1,gene2,correlation", False), ("TF,target,correlation", True), ("Gene1,Gene2,EdgeWeight", True)],
)
def test_a_prior_of_correlated_pairs_has_no_direction(with_samples, saved, header, directed):
    data = with_samples("0h 1h 2h", prior=saved(f"{header}\nA,B,0.9\nA,C,-0.8\n"))
    assert data.priors[0].directed == directed


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        ("0h 1/4h 1/2h 1h 2h", [0, 0.25, 0.5, 1, 2]),
        ("wt_0h wt_1_2h wt_1h wt_2h", [0, 0.5, 1, 2]),
        ("0h ½h 1h 1½h", [0, 0.5, 1, 1.5]),
        ("a_1_0h a_1_2h a_1_4h a_2_0h a_2_2h a_2_4h", [0, 2, 4, 0, 2, 4]),
    ],
)
def test_a_fraction_of_an_hour_is_told_from_a_replicate(with_samples, names, expected):
    assert times_of(with_samples(names).samples, names.split()) == expected


@pytest.mark.parametrize(
    ("heading", "levels", "conditions"),
    [("sex", "M F", 2), ("library", "RNA Ribo", 2), ("library", "lib1 lib2", 1)],
)
def test_a_crossed_sex_or_library_parts_the_courses(with_sheet, heading, levels, conditions):
    samples, _ = with_sheet(f"{heading},time,replicate", product(levels.split(), (0, 1, 2), (1, 2)))
    assert len(set(samples.condition)) == conditions


def test_animals_of_either_sex_stay_replicates(with_sheet):
    rows = [(time, sex) for time, sexes in enumerate(["MMF", "FFM", "MFM"]) for sex in sexes]
    assert len(set(with_sheet("time,sex", rows)[0].condition)) == 1


@pytest.mark.parametrize("heading", ["Ct {}", "{}_Cq", "{} (Ct)", "Ct({})"])
def test_cycle_thresholds_beside_the_genes_names_are_negated(saved, heading):
    rows = [("time", *map(heading.format, GENES[:2])), (0, 21.5, 30.1), (1, 22.5, 28.7), (2, 24.1, 27.2)]
    data = grnkit.read(saved(lines(rows)))
    assert data.genes == tuple(GENES[:2])
    assert data.values[0] == pytest.approx([-21.5, -30.1])


def test_latent_time_orders_cells_unless_there_is_a_pseudotime(with_sheet):
    order = np.linspace(0, 1, 90)
    samples, names = with_sheet("latent_time", order[:, None])
    assert np.corrcoef(times_of(samples, names), order)[0, 1] > 0.9
    samples, names = with_sheet("latent_time,velocity_pseudotime", np.c_[order, 1 - order])
    assert np.corrcoef(times_of(samples, names), order)[0, 1] < -0.9
