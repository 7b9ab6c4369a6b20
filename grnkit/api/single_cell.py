"""Two calls for those who work in scanpy."""

import warnings
from pathlib import Path
from typing import Any, Unpack
from urllib.parse import quote

import attrs
import numpy as np
import pandas as pd

from grnkit.analysis.activities import activity
from grnkit.analysis.driver_tests import drivers
from grnkit.analysis.regulons import NoRegulonError, regulons_of
from grnkit.api import recipes
from grnkit.api.inference import infer
from grnkit.api.job import Job
from grnkit.api.keywords import DataKeywords, with_data_keywords
from grnkit.api.preparation import prepare
from grnkit.api.reading import read
from grnkit.core import Array, Dataset, InputError, Network, did_you_mean, positions, some

_FEWEST_CELLS = 20  # in a group that gets a network
_RANKED_EDGES_PER_TARGET = 2  # how much of a ranking is stored where a method selects no edges


@with_data_keywords
def annotate(
    adata: Any,
    *,
    groupby: str | None = None,
    recipe: recipes.RecipeLike = "default",
    key_added: str = "grnkit",
    seed: int | None = None,
    workers: int | None = None,
    **options: Unpack[DataKeywords],
) -> Network:
    """Infer a network from an AnnData, and store it there with each regulator's activity in each cell.

    Parameters
    ----------
    adata
        It gains ``obsm["grnkit_activity"]``, a DataFrame of cells x regulators, and ``uns["grnkit"]``. That
        holds the selected edges as ``"network"`` and the regulons behind the activities as ``"regulons"``,
        both with decoupler's columns source, target and weight; and ``"notes"``.
    groupby
        A column of ``obs``. Each group's drivers against the rest go to ``uns["grnkit"]["drivers"]``.
    recipe, seed, workers
        As for ``infer``.
    key_added
        The name that stands in place of "grnkit" in those keys.
    **options

    Returns
    -------
    Network
        With the scores of all edges, selected or not.

    Examples
    --------
    >>> import anndata
    >>> simulation = grnkit.simulate(genes=60, regulators=4, series=0, knockdowns=0, seed=1, out="data")
    >>> adata = anndata.AnnData(simulation.data.to_frame())
    >>> _ = grnkit.annotate(adata, prior="data/gold.tsv", recipe="coexpression")
    >>> adata.obsm["grnkit_activity"].shape
    (61, 4)
    """
    job = Job.plan(_read_cells(adata, groupby, options), recipe, seed=seed)
    network, data = job.run(workers=workers)[0], job.data
    stored: dict[str, Any] = {"network": _edges(network), "notes": list(network.notes)}
    adata.uns[key_added] = stored
    try:
        activities = activity(network, data=data)
    except NoRegulonError as error:
        adata.obsm.pop(f"{key_added}_activity", None)  # it would belong to an earlier network
        warnings.warn(f"The network was stored, but no activities. {error}", stacklevel=2)
        return network
    # A cell that was left out, for having no counts or by an option, gets NaN.
    adata.obsm[f"{key_added}_activity"] = activities.T.reindex(adata.obs_names).rename_axis(columns=None)
    regulons = regulons_of(network, data)
    stored["regulons"] = pd.DataFrame(
        {
            "source": np.array(regulons.regulators)[regulons.regulator],
            "target": np.array(regulons.genes)[regulons.gene],
            "weight": regulons.edge_weights,
        }
    )
    stored["notes"] += activities.attrs["notes"]
    if groupby is not None:
        stored["drivers"] = drivers(network, data=data)
    return network


@with_data_keywords
def infer_groups(
    adata: Any,
    groupby: str,
    *,
    recipe: recipes.RecipeLike = "default",
    out: str | Path | None = None,
    seed: int | None = None,
    workers: int | None = None,
    **options: Unpack[DataKeywords],
) -> dict[str, Network]:
    """Infer a network for each group of cells, all on the same genes, so that they can be compared.

    Cells are normalised and genes filtered once, on all groups together. A gene that never varies within a
    group has a score of 0 there. A group of under 20 cells is left out, with a warning.

    Parameters
    ----------
    adata
        An AnnData, which is not changed.
    groupby
        The column of ``obs`` that names each cell's group.
    recipe, seed, workers
        As for ``infer``.
    out
        A folder in which each group gets a result folder of its name, as ``compare`` takes them.
    **options

    Returns
    -------
    dict of str to Network
        The networks by group. All have the same ``regulators`` and ``targets``.

    Examples
    --------
    >>> import anndata
    >>> adata = anndata.AnnData(grnkit.simulate(genes=30, series=0).data.to_frame())
    >>> adata.obs["type"] = ["a"] * 30 + ["b"] * 31
    >>> list(grnkit.infer_groups(adata, "type", recipe="coexpression"))
    ['a', 'b']
    """
    whole_recipe = recipes.recipe(recipe)
    data = prepare(_read_cells(adata, groupby, options), whole_recipe)
    labels = np.array(data.samples.cell_type)
    groups = {name: np.flatnonzero(labels == name) for name in sorted(set(data.samples.cell_type) - {""})}
    small = [name for name, rows in groups.items() if len(rows) < _FEWEST_CELLS]
    if len(small) == len(groups):
        raise InputError(f"No group in obs[{groupby!r}] has the {_FEWEST_CELLS} cells that a network needs.")
    if small:
        warnings.warn(f"Left out, with under {_FEWEST_CELLS} cells: {some(small)}.", stacklevel=2)
    method_only, networks = attrs.evolve(whole_recipe, transforms=()), {}
    for name, rows in groups.items():
        if name not in small:
            folder = None if out is None else Path(out) / quote(name, safe=" +").replace(".", "%2E")
            networks[name] = infer(data.take(rows), method_only, seed=seed, out=folder, workers=workers)
    regulators = dict.fromkeys([*data.regulators, *(r for n in networks.values() for r in n.regulators)])
    return {name: _widened(network, tuple(regulators), data.targets) for name, network in networks.items()}


def _read_cells(adata: Any, groupby: str | None, options: DataKeywords) -> Dataset:
    if not hasattr(adata, "obs"):
        raise InputError(f"Expected an AnnData, but got {type(adata).__name__}. Use anndata.read_h5ad.")
    if not adata.obs_names.is_unique:
        raise InputError("Cell names repeat. Call adata.obs_names_make_unique() first.")
    if groupby is not None and groupby not in adata.obs:
        raise InputError(f"obs has no column {groupby!r}.{did_you_mean(groupby, map(str, adata.obs))}")
    data = read(adata, **options)
    if groupby is None:
        return data
    labels = adata.obs[groupby].astype("str").fillna("").reindex(list(data.samples.names))
    if labels.isna().any():
        raise InputError(
            "Cells were pooled along their pseudotime, so they cannot be grouped; use only='steady'."
        )
    return attrs.evolve(data, samples=attrs.evolve(data.samples, cell_type=tuple(labels)))


def _edges(network: Network) -> pd.DataFrame:
    """An edge's weight is its score, negative where it represses."""
    if network.selected is None:
        edges = network.edges(_RANKED_EDGES_PER_TARGET * len(network.targets)).query("score > 0")
    else:
        edges = network.edges(selected_only=True)
    edges = edges.drop(columns="selected").rename(columns={"regulator": "source"})
    edges.insert(2, "weight", edges["score"].where(edges["sign"] != "-", -edges["score"]))
    return edges


def _widened(network: Network, regulators: tuple[str, ...], targets: tuple[str, ...]) -> Network:
    """Give the genes that a network lacks a score of 0. A fitted model no longer applies, and is dropped."""
    if (network.regulators, network.targets) == (regulators, targets):
        return network
    rows, columns = positions(network.regulators, regulators), positions(network.targets, targets)

    def spread(values: Array) -> Array:
        wide = np.zeros((len(regulators), len(targets))[-values.ndim :], values.dtype)
        wide[np.ix_(rows, columns) if values.ndim == 2 else columns] = values
        return wide

    scores, own = spread(network.scores), positions(regulators, targets)
    scores[own >= 0, own[own >= 0]] = np.nan
    return attrs.evolve(
        network,
        regulators=regulators,
        targets=targets,
        scores=scores,
        signs=None if network.signs is None else spread(network.signs),
        selected=None if network.selected is None else spread(network.selected),
        edge_facts={name: spread(values) for name, values in network.edge_facts.items()},
        target_facts={name: spread(values) for name, values in network.target_facts.items()},
        model=None,
    )
