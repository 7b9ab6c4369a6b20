from pathlib import Path

import anndata
import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import grnkit
from tests.analysis.experiments import GENES, regulon
from tests.manual import run_page

PRIOR = pd.DataFrame(
    [(f"R{n}", gene, "+") for n in range(5) for gene in regulon(n)], columns=["regulator", "target", "sign"]
)
OPTIONS = {"prior": PRIOR, "regulators": GENES[:3], "workers": 1}


@pytest.fixture
def cells():
    """R1's targets are high in the cells of kind b, g2 is absent from kind a, and the last cell is empty."""
    kinds, means = np.repeat(["a", "b", "rare"], [40, 40, 5]), np.full((85, 200), 0.8)
    means[kinds == "b", 20:40], means[kinds == "a", 2], means[-1] = 5, 0, 0
    counts = sparse.csr_matrix(np.random.default_rng(0).poisson(means))
    obs = pd.DataFrame({"kind": pd.Categorical(kinds)}, [f"cell{85 - row}" for row in range(85)])
    return anndata.AnnData(counts, obs, pd.DataFrame(index=GENES[:200]))


def test_annotations_line_up_with_the_cells_and_survive_saving(cells, tmp_path):
    grnkit.annotate(cells, groupby="kind", **OPTIONS)
    cells.write_h5ad(tmp_path / "cells.h5ad")

    saved = anndata.read_h5ad(tmp_path / "cells.h5ad")
    activity, stored = saved.obsm["grnkit_activity"]["R1"], saved.uns["grnkit"]
    assert activity.iloc[40:80].min() > activity.iloc[:40].max()
    assert activity.isna().tolist() == [False] * 84 + [True]
    assert (
        stored["network"].columns[:3].tolist() == list(stored["regulons"]) == ["source", "target", "weight"]
    )
    assert stored["drivers"].query("contrast == 'b vs the rest'").iloc[0][
        ["regulator", "direction"]
    ].tolist() == ["R1", "up"]


def test_every_group_gets_a_network_on_the_same_genes(cells):
    with pytest.warns(UserWarning, match="under 20 cells: rare"):
        networks = grnkit.infer_groups(cells, "kind", **OPTIONS)

    a, b = networks["a"], networks["b"]
    assert (list(networks), a.regulators, a.targets) == (["a", "b"], b.regulators, b.targets)
    assert np.nansum(a.scores[:, a.targets.index("g2")]) == 0
    assert grnkit.compare(a, b).counts["changed"] == 0


def test_an_unknown_column_is_refused(cells):
    with pytest.raises(grnkit.InputError, match="Did you mean 'kind'"):
        grnkit.infer_groups(cells, "kinds")


def test_the_walkthrough_runs_with_scanpy_and_decoupler(shared, tmp_path, monkeypatch):
    pytest.importorskip("scanpy")
    pytest.importorskip("decoupler")
    monkeypatch.setenv("MPLBACKEND", "Agg")
    (tmp_path / "collectri_human.tsv.gz").symlink_to(shared / "priors" / "collectri_human.tsv.gz")

    run_page(Path(__file__).parents[2] / "docs" / "scanpy.md", tmp_path)

    adata = anndata.read_h5ad(tmp_path / "annotated.h5ad")
    means = adata.obsm["grnkit_activity"].groupby(adata.obs["bulk_labels"].to_numpy()).mean()
    assert means["PAX5"].idxmax() == "CD19+ B"
    assert set(means["SPI1"].nlargest(2).index) == {"CD14+ Monocyte", "Dendritic"}
