"""The targets of each regulator, from a result's priors or else from its network."""

from collections.abc import Iterator
from functools import cached_property

import attrs
import numpy as np
import pandas as pd

from grnkit.analysis.sources import Source, network_of
from grnkit.core import Array, Bools, Dataset, Floats, InputError, Ints, Matrix, Network, positions
from grnkit.core.matrices import constant_genes
from grnkit.core.names import natural_key

FEWEST_TARGETS = 5
_RANKED_EDGES_PER_TARGET = 2  # how much of a ranking is taken where a method selects no edges
HOW_TO_GET_A_PRIOR = (
    "Run again with --prior FILE: CollecTRI or DoRothEA for human and mouse, RegulonDB, SubtiWiki or"
    " YEASTRACT for microbes, or one that `grnkit prior` builds from a genome and motifs."
)


class NoRegulonError(InputError):
    """No regulator has enough measured targets to read its activity from."""


@attrs.frozen(kw_only=True, eq=False)
class Regulons:
    """A list of edges, sorted by regulator, in which each regulator has five or more measured targets."""

    regulators: tuple[str, ...]
    genes: tuple[str, ...]  # the data's targets
    regulator: Ints  # for each edge, its place in `regulators`
    gene: Ints
    strength: Floats  # above 0, and 1 for the best-supported edge of each regulon
    sign: Array  # 1, -1, or 0 for unknown
    origin: str  # "prior" or "network"

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.regulator)

    @cached_property
    def is_signed(self) -> Bools:
        """Mark the regulons in which most edges have a sign."""
        return self.total(self.sign != 0) > self.sizes / 2

    @cached_property
    def edge_weights(self) -> Floats:
        """Each edge's strength with its sign. An edge without one is taken to activate."""
        return np.where(self.sign < 0, -self.strength, self.strength)

    @property
    def weights(self) -> Matrix:
        """``edge_weights`` as sparse regulators x genes."""
        return self.matrix(self.edge_weights)

    def matrix(self, per_edge: Array) -> Matrix:
        from scipy import sparse

        starts = np.r_[0, np.cumsum(self.sizes)]
        return sparse.csr_array((per_edge, self.gene, starts), (len(self.regulators), len(self.genes)))

    def total(self, per_edge: Array) -> Floats:
        """Sum over each regulon's edges."""
        return np.bincount(self.regulator, per_edge, len(self.regulators))

    def edges_of(self, regulator: int) -> slice:
        return slice(*np.searchsorted(self.regulator, [regulator, regulator + 1]))


def regulons_of(source: Source | Dataset, data: Dataset) -> Regulons:
    """Return the regulons of the directed priors or, if they have none, those of the selected edges."""
    largest = 0
    for origin, listed in _edge_sources(source, data):
        edges = listed[listed["regulator"].to_numpy() != np.array(data.targets, object)[listed["gene"]]]
        sizes = edges.groupby("regulator")["gene"].transform("size").to_numpy()
        if (sizes >= FEWEST_TARGETS).any():
            return _regulons(edges[sizes >= FEWEST_TARGETS], data.targets, origin)
        largest = max(largest, sizes.max(initial=0))
    if data.priors:
        cause = "in the prior or among any selected edges"
        advice = "Check that the prior names genes as the data does (see --gene-names), or give a larger one."
    else:
        cause, advice = "as there is no prior, and too few edges were selected", HOW_TO_GET_A_PRIOR
    raise NoRegulonError(
        f"No regulator has {FEWEST_TARGETS} measured targets (the most is {largest}), {cause}. {advice}"
        " `grnkit responses` lists the genes that respond, and needs no prior."
    )


def _edge_sources(source: Source | Dataset, data: Dataset) -> Iterator[tuple[str, pd.DataFrame]]:
    yield "prior", _prior_edges(data)
    if not isinstance(source, Dataset):
        yield "network", _network_edges(network_of(source), data)


def _edge_table(regulators: Array, genes: Array, strengths: Array, signs: Array) -> pd.DataFrame:
    return pd.DataFrame({"regulator": regulators, "gene": genes, "strength": strengths, "sign": signs})


def _prior_edges(data: Dataset) -> pd.DataFrame:
    tables = []
    for prior in data.priors:
        if prior.directed:
            rows, columns, at = prior.locate(prior.genes, data.targets)
            strengths = prior.weights[at] / (prior.weights.max(initial=0) or 1)
            tables.append(
                _edge_table(np.array(prior.genes, object)[rows], columns, strengths, prior.signs[at])
            )
    if not tables:
        return _edge_table(*np.zeros((4, 0), np.intp))
    edges = pd.concat(tables).query("strength > 0")
    if len(tables) > 1:  # signs that disagree cancel
        edges = edges.groupby(["regulator", "gene"], as_index=False).agg({"strength": "max", "sign": "sum"})
    # A list of regulators holds here too. But one that was left out for its constant RNA may still act.
    unlisted = sorted(set(edges["regulator"].unique()).intersection(data.genes).difference(data.regulators))
    if unlisted:
        edges = edges[~edges["regulator"].isin(np.array(unlisted)[~constant_genes(data.columns(unlisted))])]
    return edges


def _network_edges(network: Network, data: Dataset) -> pd.DataFrame:
    genes = positions(network.targets, data.targets)
    among = ~network.is_stimulus[:, None] & (genes >= 0)
    if network.selected is None:
        at = network.ranking(_RANKED_EDGES_PER_TARGET * len(genes), among & (network.scores > 0))
    else:
        rows, columns = np.nonzero(among & network.selected)
        at = rows, columns
    signs = np.zeros(len(at[0]), np.int8) if network.signs is None else network.signs[at]
    return _edge_table(np.array(network.regulators, object)[at[0]], genes[at[1]], np.ones(len(signs)), signs)


def _regulons(edges: pd.DataFrame, genes: tuple[str, ...], origin: str) -> Regulons:
    regulators = tuple(sorted(edges["regulator"].unique(), key=natural_key))
    edges = edges.assign(regulator=pd.Index(regulators).get_indexer(edges["regulator"]))
    edges = edges.sort_values(["regulator", "gene"])
    return Regulons(
        regulators=regulators,
        genes=genes,
        regulator=edges["regulator"].to_numpy(),
        gene=edges["gene"].to_numpy(),
        strength=(edges["strength"] / edges.groupby("regulator")["strength"].transform("max")).to_numpy(),
        sign=np.sign(edges["sign"].to_numpy()),
        origin=origin,
    )
