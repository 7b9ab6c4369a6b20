"""Changes that do not alter what a file means leave its reading the same, or give a question."""

import itertools
import re

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import grnkit
from grnkit import InputError
from grnkit.io import headings

STATISTICS = ["padj", "P.Value", "log2FC_ko", "baseMean", "Length", "t", "B", "LR", "Effekt", "x1", "score"]
HARMLESS = ["lane", "fastq_1", "Comment", "RIN", "Run", "yield"]


@st.composite
def experiments(draw):
    """A table of 20 genes, and the sheet of its two strains, times and replicates."""
    times = draw(st.lists(st.integers(0, 96), min_size=2, max_size=4, unique=True))
    rows = itertools.product(["wt", "mut"], times, range(1, draw(st.integers(2, 3))))
    sheet = pd.DataFrame(rows, columns=["condition", "time", "replicate"])
    sheet.insert(0, "sample", [f"lib{chr(65 + row)}" for row in range(len(sheet))])
    rng = np.random.default_rng(draw(st.integers(0, 99)))
    counts = rng.poisson(rng.lognormal(5, 1, (20, 1)), (20, len(sheet)))
    table = pd.DataFrame(
        counts if draw(st.booleans()) else np.log2(counts + 1.5).round(3), columns=sheet["sample"]
    )
    table.insert(0, "gene", [f"abc{number}" for number in range(20)])
    return table, sheet


def reading(folder, table, sheet=None, separator=","):
    """The fingerprint of what is read, or None for a question that names an option."""
    for name, frame in {"table.txt": table, "sheet.txt": sheet}.items():
        if frame is not None:
            frame.to_csv(folder / name, sep=separator, index=False)
    try:
        return grnkit.read(
            folder / "table.txt", samples=None if sheet is None else folder / "sheet.txt"
        ).fingerprint
    except InputError as error:
        if not re.search(r"--[a-z-]+ \S", str(error)):
            raise
    return None


def shuffled(frame, random):
    rows, columns = (random.sample(range(size), size) for size in frame.shape)
    return frame.iloc[rows, columns]


@given(experiments(), st.randoms(use_true_random=False), st.sampled_from(",\t;"), st.booleans())
def test_the_order_of_rows_and_columns_does_not_matter(tmp_path_factory, experiment, random, separator, long):
    table, sheet = experiment
    folder = tmp_path_factory.mktemp("order")
    other = table.melt("gene", var_name="sample").merge(sheet) if long else table

    again = reading(folder, shuffled(other, random), None if long else shuffled(sheet, random), separator)

    assert again == reading(folder, table, sheet) is not None


@given(experiments(), st.sampled_from(STATISTICS), st.integers(1, 5), st.booleans())
def test_a_column_of_statistics_is_never_a_sample(tmp_path_factory, experiment, heading, place, with_sheet):
    table, sheet = experiment[0], experiment[1] if with_sheet else None
    folder, wider = tmp_path_factory.mktemp("statistics"), table.copy()
    wider.insert(place, heading, np.random.default_rng(place).normal(size=20))

    assert reading(folder, wider, sheet) in (reading(folder, table, sheet), None)


@given(experiments(), st.sampled_from(HARMLESS), st.integers(0, 4))
def test_annotation_changes_nothing(tmp_path_factory, experiment, heading, place):
    table, sheet = experiment
    folder, wider = tmp_path_factory.mktemp("annotation"), sheet.copy()
    wider.insert(place, heading, [f"v{row}" for row in range(len(sheet))])

    assert reading(folder, table.assign(function="unknown"), wider) == reading(folder, table, sheet)


def spellings(known):
    return st.builds(
        lambda word, case: case(word),
        st.sampled_from(sorted(known)),
        st.sampled_from([str, str.upper, str.title]),
    )


@given(
    experiments(),
    spellings(headings.GENE_ID | headings.SYMBOL),
    st.fixed_dictionaries(
        {
            "sample": spellings(headings.SAMPLE_ID),
            "condition": spellings(headings.CONDITION - headings.CELL_TYPE | {"fungus"}),
            "time": spellings({"time_point", "time (h)", "hours", "Factor Value[time]", "ZT", "day"}),
            "replicate": spellings(headings.REPLICATE),
        }
    ),
)
def test_a_synonym_means_the_same(tmp_path_factory, experiment, gene, renamed):
    table, sheet = experiment
    folder = tmp_path_factory.mktemp("synonym")

    again = reading(folder, table.rename(columns={"gene": gene}), sheet.rename(columns=renamed))

    assert again == reading(folder, table, sheet)
