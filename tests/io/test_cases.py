"""Small files with made-up values, each laid out like a kind of file that people really have."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import grnkit
from grnkit import InputError
from grnkit.core import dense, is_sparse

CASES = Path(__file__).parent / "cases"
COUNTS = pd.read_csv(CASES / "clock-times/counts.csv", index_col=0).T


def read(path, sheet=None, **options):
    return grnkit.read(CASES / path, samples=sheet and (CASES / path).with_name(sheet), **options)


def design(data):
    """The distinct times of each course, and the largest number of replicates."""
    samples = data.samples
    courses = {name: np.unique(samples.time[rows]).tolist() for name, rows in samples.courses.items()}
    return courses, np.bincount(samples.replicate_group).max()


@pytest.mark.parametrize(
    ("path", "genes", "samples", "scale"),
    [
        ("awkward-gene-names/header_again.csv", 3, 3, "log"),
        ("fpkm-read-as-counts/long.tsv", 120, 4, "linear"),
        ("nanostring-controls/nano.txt", 12, 5, "counts"),
        ("statistic-columns-as-samples/genes.fpkm_tracking", 12, 4, "linear"),
        ("statistics-beside-counts/fc_extra.txt", 20, 4, "counts"),
        ("tenx-and-loom/matrix", 12, 30, "counts"),
        ("windows-text/latin1_series_matrix.txt", 10, 8, "log"),
        ("xlsx-first-sheet-is-legend/supplement.xlsx", 12, 5, "log"),
    ],
)
def test_shape_and_scale(path, genes, samples, scale):
    data = read(path)

    assert (data.values.shape, data.scale) == ((samples, genes), scale)


@pytest.mark.parametrize(
    "path",
    [
        "awkward-gene-names/hash.csv",
        "awkward-gene-names/dates_dup.csv",
        "statistics-beside-counts/count_fpkm.csv",
        "statistics-beside-counts/edger.csv",
        "statistics-beside-counts/limma.csv",
        "tenx-gzipped/tenx",
        "tenx-gzipped/tenx/matrix.mtx.gz",
        "thousands-dots/de_thousands_tab.txt",
        "windows-text/utf16.txt",
    ],
)
def test_the_same_counts_come_out_of_each_file(path):
    data = read(path, repeated_genes="sum")

    assert data.scale == "counts"
    np.testing.assert_array_equal(np.sort(dense(data.values)), np.sort(COUNTS))
    assert is_sparse(data.values) == ("tenx" in path)


def test_awkward_names_are_genes():
    assert read("awkward-gene-names/fly.csv").genes == ("dpp", "na", "nan")
    assert "#Gene60" in read("awkward-gene-names/hash.csv").genes


@pytest.mark.parametrize(
    ("sheet", "hours", "replicates"),
    [
        ("clock_midnight.csv", [4] * 5, 2),
        ("date_and_clock.csv", [4] * 11, 1),
        ("day_and_clock.csv", [4] * 11, 1),
        ("xl_duration.xlsx", [6] * 11, 1),
        ("yyyymmdd.csv", [24] * 11, 1),
        ("weeks_m.csv", [168, 394.5, 1461, 2191.5, 4383], 2),
    ],
)
def test_clock_times_and_dates_give_true_gaps(sheet, hours, replicates):
    data = read("clock-times/counts.csv", sheet)

    courses, most = design(data)
    unit = {"min": 1 / 60, "h": 1, "weeks": 168}[next(n for n in data.notes if "Times are in" in n)[13:-1]]
    np.testing.assert_allclose(np.diff(courses["series"]) * unit, hours)
    assert most == replicates
    assert data.samples.names[np.argmax(data.samples.time)] in ("libF", "libL")


@pytest.mark.parametrize(
    ("path", "sheet", "conditions", "times", "replicates"),
    [
        ("decimal-time-in-names/expr.tsv", None, "series", [0, 0.5, 1, 2], 2),
        ("geo-characteristics/ch2_series_matrix.txt", None, "series", [0, 1, 2, 4], 2),
        ("geo-characteristics/repkey_series_matrix.txt", None, "drug,vehicle", [0, 1, 2, 4], 1),
        ("geo-characteristics/twopert_series_matrix.txt", None, "siCtrl_MYC,siTP53_MYC", [0, 1, 2, 4], 1),
        ("long-table-blank-symbols/long.csv", None, "series", [0, 30, 60], 2),
        ("long-table-several-values/long.tsv", None, "series", [6, 12, 24], 2),
        ("masigpro-edesign/expr.tsv", "samples.csv", "Dry,Mock,Wet", [2, 6, 18], 2),
        ("per-sample-count-files/counts", None, "series", [0, 1, 2, 3], 1),
        ("rows-named-sample-transposed/expr.csv", None, "series", [0, 4, 8, 12], 2),
        ("sdrf/expr.tsv", "sdrf.txt", "mut,wt", [0, 30, 60, 120], 2),
        ("sheet-row-per-lane/expr.tsv", "samples.csv", "ko,wt", [0, 2, 4], 2),
        ("sheet-transposed/expr.tsv", "samples.csv", "0,1", [0, 10, 20, 30], 1),
        ("sra-experiment-column/expr.tsv", "samples.csv", "mut,wt", [0, 2, 4, 8], 2),
        ("two-times-in-names/expr.tsv", "samples.csv", "4011,4052,4107,4230,4388", [2, 3], 1),
        ("windows-text/counts.csv", "cp1252.csv", "0 µM,10 µM", [0, 1, 2, 3, 4, 5], 1),
    ],
)
def test_the_time_courses(path, sheet, conditions, times, replicates):
    data = read(path, sheet)

    assert design(data) == (dict.fromkeys(conditions.split(","), times), replicates)
    assert len(data.samples) == len(conditions.split(",")) * len(times) * replicates


@pytest.mark.parametrize(
    ("path", "sheet", "genes", "sizes"),
    [
        ("factor-columns-pooled/expr.tsv", "samples.csv", 12, [2] * 5),
        ("qpcr-long/qpcr.csv", None, 4, [3] * 4),
        ("steady-sheet-refused/expr.tsv", "samples.csv", 12, [1] * 8),
    ],
)
def test_the_steady_states(path, sheet, genes, sizes):
    data = read(path, sheet)

    assert data.samples.steady.all()
    assert (len(data.genes), np.bincount(data.samples.replicate_group).tolist()) == (genes, sizes)


def test_long_tables_name_their_genes_by_id_and_prefer_counts():
    blank, several = read("long-table-blank-symbols/long.csv"), "long-table-several-values/long.tsv"

    assert (len(blank.genes), len(blank.symbols), blank.symbols["b9000"]) == (8, 6, "abcA")
    assert read(several).to_frame().loc["L6x1", "mir-101"] == 752
    assert read(several, value_column="vst_value").to_frame().loc["L6x1", "mir-101"] == 9.55


def test_a_lower_cycle_threshold_is_more_rna():
    data = read("qpcr-long/qpcr.csv")

    assert (data.scale, data.log_base) == ("log", 2)
    assert data.to_frame().loc["P_rep1", "TFA"] == -25.12


def test_a_table_with_no_header_is_read_once_the_advice_is_followed():
    with pytest.raises(InputError, match="give --genes rows"):
        read("headerless-expression/expr.txt")

    data = read("headerless-expression/expr.txt", genes="rows")

    assert data.values.shape == (8, 12)
    assert data.to_frame()["TFA"].tolist() == [7.54, 6.94, 6.89, 7.74, 7.89, 8.6, 7.64, 7.08]


def test_each_platform_keeps_its_own_probes():
    path = "geo-characteristics/twoplatforms_family.soft"
    with pytest.raises(InputError, match="--layer GPL1, --layer GPL2"):
        read(path)

    assert read(path, layer="GPL1").symbols["1"] == "TP53"
    assert read(path, layer="GPL2").symbols["1"] != "TP53"


def test_a_folder_lists_its_files_and_one_file_is_one_sample():
    assert len(read("per-sample-count-files/counts").sources) == 4
    assert len(read("tenx-gzipped/tenx").sources) == 3
    with pytest.raises(InputError, match="holds one sample"):
        read("per-sample-count-files/counts/0h.txt")


def test_neither_a_stray_negative_nor_log10_misleads_the_scale():
    counts = read("scale-guess/counts_one_-1.tsv", "samples.tsv")

    assert (counts.scale, np.isnan(counts.values).sum(), np.nanmin(counts.values) >= 0) == ("counts", 1, True)
    assert read("scale-guess/log10.tsv", "samples.tsv").scale == "log"
