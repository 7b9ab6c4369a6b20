"""Gold standards, priors and other tools' ranked edges."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs
import numpy as np
import pandas as pd

from grnkit.core import EdgeList, InputError, Network, counted, natural_key, positions, some
from grnkit.io.edges.listed import Listed
from grnkit.io.edges.lists import has_edge_headings, protein_names, read_list
from grnkit.io.edges.matrices import is_matrix, read_matrix
from grnkit.io.gene_names import GeneNames
from grnkit.io.limits import require_memory
from grnkit.io.tables.table import Table


def read_gold(source: Any, genes: Sequence[str] = (), symbols: Mapping[str, str] | None = None) -> EdgeList:
    """Read known edges from a path, a DataFrame or an EdgeList, and name them as the data names its genes."""
    names = GeneNames(list(dict.fromkeys(genes)), symbols or {})
    return _known_edges(_read(source, "gold standard"), names)


def read_prior(source: Any, genes: GeneNames, regulators: Sequence[str]) -> EdgeList:
    """Read a prior, in which larger is stronger. Only edges that end at a gene of the data are kept.

    A regulator with no RNA in the data, such as a complex, keeps its edges.
    """
    allowed = GeneNames(regulators, genes.symbols)
    listed = _read(source, "prior", allowed.count)
    prior = _known_edges(listed, genes)
    inside = prior.locate(prior.genes if prior.directed else genes.genes, genes.genes)[2]
    inside = inside[prior.weights[inside] != 0]
    regulates = positions(prior.genes, regulators) >= 0
    forward, backward = (int(regulates[end[inside]].sum()) for end in (prior.regulators, prior.targets))
    if backward > 2 * forward and forward < len(inside) / 2:
        raise InputError(
            f"{listed.name} seems to lie the wrong way round: {backward:,} of its edges end at a regulator,"
            f" and {forward:,} start at one. Put regulators first, or head the columns `target` and"
            " `regulator`."
        )
    forward += int((positions(prior.genes, genes.genes) < 0)[prior.regulators[inside]].sum())
    if not forward:
        raise InputError(
            f"{listed.name} has no edge from a regulator to a gene of the data; it has {some(prior.genes)}."
        )
    named = np.array(prior.genes, object)
    ends = named[prior.regulators[inside]], named[prior.targets[inside]]
    kept = EdgeList.build(*ends, prior.weights[inside], prior.signs[inside])
    kind = "edges" if prior.directed else "undirected links, counted both ways,"
    note = (
        f"Prior {Path(listed.name).name}: {forward:,} of {np.count_nonzero(prior.weights):,} {kind} are"
        " candidates."
    )
    return attrs.evolve(kept, directed=prior.directed, notes=(*prior.notes, note))


def read_network(path: str | Path) -> Network:
    """Read any tool's scored edges. A pair that is not listed has the score NaN."""
    listed = _read(path, "edge list", scores=True)
    scores, meaning, notes = _ranking(listed)
    if not listed.directed:
        both = listed.take(np.tile(np.arange(len(scores)), 2))
        ends = np.r_[listed.regulators, listed.targets], np.r_[listed.targets, listed.regulators]
        listed, scores = attrs.evolve(both, regulators=ends[0], targets=ends[1]), np.tile(scores, 2)
    regulators, targets = (
        sorted(pd.unique(end), key=natural_key) for end in (listed.regulators, listed.targets)
    )
    shape = len(regulators), len(targets)
    require_memory(12 * shape[0] * shape[1], listed.name, "Keep only the edges that start at regulators.")
    rising = np.argsort(scores, kind="stable")
    cells = (positions(listed.regulators, regulators) * shape[1] + positions(listed.targets, targets))[rising]
    best = ~pd.Index(cells).duplicated(keep="last")
    if not best.all():
        notes += [f"Of repeated pairs the best score counts: {(~best).sum():,}."] if listed.directed else []

    def spread(values: Any, blank: Any) -> Any:
        matrix = np.full(shape, blank, values.dtype)
        matrix.flat[cells[best]] = values[rising[best]]
        return matrix

    return Network(
        regulators=regulators,
        targets=targets,
        scores=spread(scores, np.nan),
        meaning=meaning,
        signs=spread(listed.signs, 0) if listed.signs.any() else None,
        selected=None if listed.selected is None else spread(listed.selected, False),
        symbols=listed.symbols,
        notes=(*listed.notes, *notes),
    )


def _ranking(listed: Listed) -> tuple[Any, str, list[str]]:
    """Return scores in which larger is better, what they mean, and notes."""
    numbers, by_row = listed.numbers, np.arange(len(listed.signs), 0, -1.0)
    if numbers is None:
        return by_row, "rank", ["The list has no scores, so its order is the ranking."]
    notes = []
    if (numbers < 0).any() and (np.diff(numbers) > 0).any():
        numbers, notes = np.abs(numbers), ["Edges are ranked by the size of their scores, whatever the sign."]
    if listed.headed or (steps := np.diff(numbers)).size == 0 or (steps < 0).all():
        return numbers, "score", notes
    if (steps <= 0).all():  # DREAM's rule settles ties
        return by_row, "rank", notes
    return numbers, "score", [*notes, "The rows are not in order of score, so edges are ranked by score."]


def _read(
    source: Any,
    role: str,
    count_regulators: Callable[[Sequence[str]], int] | None = None,
    *,
    scores: bool = False,
) -> Listed:
    if isinstance(source, EdgeList):
        genes = np.array(source.genes, object)
        return Listed(
            name=f"the {role}",
            regulators=genes[source.regulators],
            targets=genes[source.targets],
            numbers=source.weights,
            signs=source.signs,
            directed=source.directed,
            notes=source.notes,
        )
    table = Table.find(source, role, is_header=has_edge_headings)
    if not has_edge_headings(table.header) and is_matrix(table):
        return read_matrix(table, count_regulators, scores=scores)
    return read_list(table)


def _known_edges(listed: Listed, genes: GeneNames) -> EdgeList:
    """A symbol that several ids share stands for each of them. Names that the data lacks stay as they are."""
    if not len(listed.signs):
        raise InputError(f"{listed.name} lists no edges.")
    names = sorted({*pd.unique(listed.regulators), *pd.unique(listed.targets)})
    proteins, notes = protein_names(listed), list(listed.notes)

    def find(name: str) -> tuple[str, ...]:
        found = genes.find(name) or genes.find(proteins.get(name, ""))
        return found or (() if listed.directed else genes.find(name.partition(".")[2]))  # 511145.b0001

    found = {name: find(name) for name in names}
    missing = [proteins.get(name, name) for name in names if not found[name]]
    if genes.genes and len(missing) == len(names):
        error = genes.none_match(listed.name, missing)
        if not listed.directed and not proteins and names[0][:1].isdigit():
            raise InputError(f"{error} For STRING's ids, put its protein.info file in the same folder.")
        raise error
    if genes.genes and (hint := genes.hint(missing)):
        notes.append(f"{listed.name} names {counted(len(missing), 'gene')} that the data lacks.{hint}")
    ids = {name: found[name] or (proteins.get(name, name),) for name in names}
    if any(ids[name] != (name,) for name in names):
        ends = pd.DataFrame({"regulator": listed.regulators, "target": listed.targets})
        for end in ends:
            ends = ends.assign(**{end: ends[end].map(ids.get)}).explode(end)
        renamed = {"regulators": ends["regulator"].to_numpy(), "targets": ends["target"].to_numpy()}
        listed = attrs.evolve(listed.take(ends.index.to_numpy()), **renamed)
    edges = EdgeList.build(
        listed.regulators, listed.targets, listed.weights, listed.signs, directed=listed.directed
    )
    return attrs.evolve(edges, notes=(*notes, *edges.notes))
