"""What the built-in recipes do to raw counts, to levels and to barely detected genes."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

import grnkit
from grnkit.core import Dataset, Registry, dense
from grnkit.plugins.transforms.filters import LevelFilter

RECIPES = [name for name in Registry.load().recipes if name != "demo"]
CELL_FILTER = LevelFilter(when="cells")


def transformed(data, recipe):
    for transform in grnkit.recipe(recipe).transforms:
        data = transform.checked_apply(data)
    return data


def cells(seed, count=200):
    """Gene Gn is detected in n cells."""
    random = np.random.default_rng(seed)
    values = np.zeros((count, 60))
    for gene in range(60):
        values[random.choice(count, gene, replace=False), gene] = random.uniform(1, 4, gene)
    return values, [f"G{gene}" for gene in range(60)]


@pytest.mark.parametrize("recipe", RECIPES)
def test_sequencing_depth_does_not_reach_the_method(recipe, shared):
    data = grnkit.read(
        shared.parent / "cases/raw-counts-unwarned/expr.tsv"
    )  # unrelated genes; depth alternates

    def mean_correlation(data):
        return np.corrcoef(dense(data.values).T)[np.triu_indices(len(data.genes), 1)].mean()

    assert mean_correlation(data) > 0.9
    assert abs(mean_correlation(transformed(data, recipe))) < 0.1


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("chances", [(0.9, 0.1), (0.8, 0.1, 0.1)], ids=["Boolean", "ternary"])
def test_levels_are_neither_counts_nor_cells(recipe, chances):
    import pandas as pd

    levels = np.random.default_rng(0).choice(len(chances), (150, 40), p=chances)
    table = pd.DataFrame(levels).rename(index="G{}".format, columns="{}h".format)
    data = grnkit.read(table)

    np.testing.assert_array_equal(dense(transformed(data, recipe).values), dense(data.values))


@pytest.mark.parametrize("recipe", RECIPES)
@pytest.mark.parametrize("name", ["dream4/size10_1", "real/sos", "real/irma"])
def test_the_papers_inputs_are_left_alone(recipe, name, shared):
    data = grnkit.read(shared / name)

    assert transformed(data, recipe).fingerprint == data.fingerprint


@given(st.integers(0, 99), st.sampled_from(["dense", "sparse", "centred"]))
def test_a_gene_must_be_detected_in_ten_cells(seed, form):
    values, genes = cells(seed)
    forms = {"dense": values, "sparse": sparse.csc_array(values), "centred": values - values.mean(axis=0)}

    assert CELL_FILTER.apply(Dataset.build(forms[form], genes, scale="log")).genes == tuple(genes[10:])


def test_a_gene_that_bulk_samples_seldom_express_is_kept():
    rare, genes = cells(0)
    expressed = np.random.default_rng(0).uniform(1, 9, (200, 60))
    data = Dataset.build(np.c_[rare, expressed], [*genes, *map("H{}".format, range(60))], scale="log")

    assert CELL_FILTER.apply(data).genes == data.genes


@pytest.mark.filterwarnings("ignore:Moving element:FutureWarning")  # anndata, of the file's old layout
@pytest.mark.parametrize("recipe", ["genie3", "grnboost2"])
def test_barely_detected_genes_do_not_top_the_list(recipe, shared):
    path = shared / "tables/10x_pbmc68k_reduced.h5ad"
    data = grnkit.read(path, layer="raw", where="bulk_labels=Dendritic")
    detected = dict(zip(data.genes, (dense(data.values) > 0).sum(axis=0), strict=True))

    best = grnkit.infer(data, recipe, settings={"method.regressor.trees": 20}, workers=1).edges().head(50)

    assert min(detected[gene] for gene in [*best.regulator, *best.target]) >= 10
    assert np.median([detected[gene] for gene in best.target]) > 40
