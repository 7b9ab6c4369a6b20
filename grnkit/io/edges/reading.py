"""Gold standards, priors and other tools' ranked edges."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from pathlib import Path
from typing import Any

import attrs
import numpy as np
import pandas as pd

from grnkit.core import Array, EdgeList, Floats, InputError, Network, counted, natural_key, positions, some
from grnkit.io.edges.columns import Ends, Purpose, has_edge_headings
from grnkit.io.edges.headings import BACKWARD
from grnkit.io.edges.listed import Listed
from grnkit.io.edges.lists import NAME_SEPARATOR, read_list, with_whole_header
from grnkit.io.edges.matrices import is_matrix, read_matrix
from grnkit.io.edges.numbered import numbered_columns, read_numbered
from grnkit.io.edges.sets import layout_of_sets, read_sets
from grnkit.io.gene_names import GeneNames
from grnkit.io.limits import require_memory
from grnkit.io.tables.opening import is_path, read_parquet
from grnkit.io.tables.table import TextTable

_NO_GENES = GeneNames(())


def read_gold(source: Any, genes: Sequence[str] = (), symbols: Mapping[str, str] | None = None) -> EdgeList:
    """Read known edges from a path, a DataFrame or an EdgeList, and name them as the data names its genes."""
    names = GeneNames(list(dict.fromkeys(genes)), symbols or {})
    return _known_edges(_read(source, "gold standard", names), names)


def read_prior(
    source: Any, genes: GeneNames, regulators: Sequence[str], named: Collection[str] = ()
) -> EdgeList:
    """Read a prior, in which larger is stronger. Only edges that end at a gene of the data are kept.

    A regulator with no RNA in the data, such as a complex, keeps its edges. But if ``regulators`` picks
    only a few of the prior's, it must be among the names on that list, ``named``.
    """
    listed = _read(source, "prior", genes, count_regulators=GeneNames(regulators, genes.symbols).count)
    prior = _known_edges(listed, genes)
    names, start, end = np.array(prior.genes, object), prior.regulators, prior.targets
    measured, regulates = positions(names, genes.genes) >= 0, positions(names, regulators) >= 0
    inside = (prior.weights != 0) & measured[end]
    forward, backward = (int((inside & measured[start] & regulates[side]).sum()) for side in (start, end))
    if backward > 2 * forward and forward < (inside & measured[start]).sum() / 2:
        raise InputError(
            f"{listed.name} seems to lie the wrong way round: {backward:,} of its edges end at a regulator,"
            f" and {forward:,} start at one. Put regulators first, or head the columns `target` and"
            " `regulator`."
        )
    sources = np.bincount(start[inside], minlength=len(names)) > 0
    unmeasured = sources & ~measured & prior.directed
    if (sources & regulates).sum() < (sources & measured).sum() / 2:
        wanted = {name.lower() for name in named}
        unmeasured &= [name.lower() in wanted for name in names]
    inside &= (measured | unmeasured)[start]
    candidates = forward + int((inside & unmeasured[start]).sum())
    if not candidates:
        raise InputError(
            f"{listed.name} has no edge from a regulator to a gene of the data; it has {some(prior.genes)}."
        )
    kept = EdgeList.build(
        names[start[inside]], names[end[inside]], prior.weights[inside], prior.signs[inside]
    )
    total = int(np.count_nonzero(prior.weights[prior.directed | (start <= end)]))
    note = f"Prior {Path(listed.name).name}: " + (
        f"{candidates:,} of {total:,} edges are candidates."
        if prior.directed
        else f"{counted(total, 'undirected link')}, which give {counted(candidates, 'candidate')}."
    )
    if unmeasured.any():
        note += (
            f" Regulators with no RNA in the data are known by their targets alone ({unmeasured.sum():,}):"
            f" {some(names[unmeasured])}."
        )
    return attrs.evolve(kept, directed=prior.directed, notes=(*prior.notes, note))


def read_network(source: str | Path | pd.DataFrame, score_column: str | None = None) -> Network:
    """Read any tool's scored edges. A pair that is not listed has the score NaN.

    Where the order of the rows settles the ranking, the file's own numbers are the fact `listed_weight`.
    """
    if isinstance(source, pd.DataFrame) and _lies_as_scores_do(source):
        source = source.rename_axis("regulator")
    listed = _read(source, "edge list", score_column=score_column)
    scores, meaning, notes = _ranking(listed)
    facts = {"listed_weight": listed.weights} if meaning == "rank" and listed.numbers is not None else {}
    listed = attrs.evolve(listed, numbers=scores, facts=listed.facts | facts)
    if not listed.directed:
        listed, scores = listed.both_ways(np.ones(len(scores), bool)), np.repeat(scores, 2)
    regulators, targets = (
        sorted(pd.unique(end), key=natural_key) for end in (listed.regulators, listed.targets)
    )
    shape = len(regulators), len(targets)
    needed = (12 + 8 * len(listed.facts)) * shape[0] * shape[1]
    require_memory(needed, listed.name, "Keep only the edges that start at regulators.")
    rising = np.argsort(scores, kind="stable")
    cells = (positions(listed.regulators, regulators) * shape[1] + positions(listed.targets, targets))[rising]
    best = ~pd.Index(cells).duplicated(keep="last")
    if not best.all() and listed.directed:
        notes.append(f"Of repeated pairs the best score counts: {(~best).sum():,}.")

    def spread(values: Array) -> Array:
        matrix = np.full(shape, np.nan) if values.dtype.kind == "f" else np.zeros(shape, values.dtype)
        matrix.flat[cells[best]] = values[rising[best]]
        return matrix

    facts, labels = dict(listed.facts), {}
    for name, values in listed.facts.items():
        if values.dtype == object:
            codes, words = pd.factorize(values)
            facts[name], labels[name] = codes.astype(np.min_scalar_type(-len(words))), tuple(words)
    facts = {name: spread(values) for name, values in facts.items()}
    return Network(
        regulators=regulators,
        targets=targets,
        scores=spread(scores),
        meaning=meaning,
        signs=spread(listed.signs) if listed.signs.any() else None,
        selected=facts.pop("selected", None),
        edge_facts=facts,
        edge_labels=labels,
        symbols=listed.symbols,
        notes=(*listed.notes, *notes),
    )


def _lies_as_scores_do(frame: pd.DataFrame) -> bool:
    """Tell a matrix of regulators x targets, as a Network has, by its rows being among its columns."""
    unnamed_text = frame.index.name is None and frame.index.dtype.kind == "O"
    return unnamed_text and set(frame.index) < set(frame.columns)


def _ranking(listed: Listed) -> tuple[Floats, str, list[str]]:
    """Return scores in which larger is better, what they mean, and notes."""
    numbers, by_row = listed.numbers, np.arange(len(listed.signs), 0, -1.0)
    if numbers is None:
        return by_row, "rank", ["The list has no scores, so its order is the ranking."]
    notes = []
    if listed.by_magnitude and (numbers < 0).any():
        numbers, notes = np.abs(numbers), ["Edges are ranked by the size of their scores, whatever the sign."]
    steps = np.diff(numbers)
    if listed.headed or (steps < 0).all():
        return numbers, "score", notes
    if (steps <= 0).all():  # DREAM's rule settles ties
        return by_row, "rank", notes
    return numbers, "score", [*notes, "The rows are not in order of score, so edges are ranked by score."]


def _read(
    source: Any,
    purpose: Purpose,
    genes: GeneNames = _NO_GENES,
    *,
    count_regulators: Callable[[Sequence[str]], int] | None = None,
    score_column: str | None = None,
) -> Listed:
    if isinstance(source, EdgeList):
        names = np.array(source.genes, object)
        return Listed(
            name=f"the {purpose}",
            regulators=names[source.regulators],
            targets=names[source.targets],
            numbers=source.weights,
            signs=source.signs,
            directed=source.directed,
            notes=source.notes,
        )
    if is_path(source) and Path(source).suffix.lower() == ".parquet":
        frame = read_parquet(Path(source).expanduser())
        # A wide matrix would take long to pass through text, so only its first rows do.
        start = attrs.evolve(TextTable.find(frame.head(20), purpose), name=str(source))
        if not Ends.named(start.header, start.head).complete and is_matrix(start):
            return read_matrix(start, frame, count_regulators, scores=purpose == "edge list")
    table = with_whole_header(TextTable.find(source, purpose, is_header=has_edge_headings))
    if re.search(r"\.(json|graphml|xml)\b", Path(table.name).name.lower()):
        raise InputError(f"{table.name} is no table. Save its edges with the columns regulator and target.")
    headed = Ends.named(table.header, table.head).complete and not re.search(
        r"\.(gm[tx]|sif)\b", table.name.lower()
    )
    if numbered := numbered_columns(table):
        return read_numbered(table, numbered)
    if not headed and (layout := layout_of_sets(table, genes.resembles)):
        listed = read_sets(table, layout)
    elif not headed and is_matrix(table):
        listed = read_matrix(table, None, count_regulators, scores=purpose == "edge list")
    else:
        listed = read_list(table, purpose, genes.resembles, score_column)
    relations = [row[1].lower() for row in table.head if len(row) > 2]  # as in `B is regulated by A`
    if not headed and relations and all(map(BACKWARD.fullmatch, relations)):
        return attrs.evolve(listed, regulators=listed.targets, targets=listed.regulators)
    return listed


def _known_edges(listed: Listed, genes: GeneNames) -> EdgeList:
    """A symbol that several ids share stands for each of them. Names that the data lacks stay as they are."""
    if not len(listed.signs):
        raise InputError(f"{listed.name} lists no edges.")
    proteins, notes = _protein_names(listed), list(listed.notes)
    missing: dict[str, None] = {}
    near: dict[str, str] = {}
    any_found = False
    for end in ("regulators", "targets"):
        codes, distinct = pd.factorize(getattr(listed, end))
        names = [proteins.get(name, name) for name in distinct]
        others = {name: listed.aliases.get(name, []) for name in names}
        if not listed.directed:  # STRING's 511145.b0001
            others = {
                name: [*others[name], raw.partition(".")[2]]
                for name, raw in zip(names, distinct, strict=True)
            }
        found, nearly = genes.match(names, others)
        for name in set(names) - found.keys():  # a complex, as ihfA;ihfB
            if parts := [gene for part in NAME_SEPARATOR.split(name) for gene in genes.find(part)]:
                found[name] = tuple(parts)
        near |= nearly
        any_found |= bool(found)
        missing |= dict.fromkeys(name for name in names if name not in found)
        listed = listed.renamed(end, codes, [found.get(name, (name,)) for name in names])
    if genes.genes and not any_found:
        error = genes.none_match(listed.name, sorted(missing))
        if not listed.directed and not proteins and min(missing)[:1].isdigit():
            raise InputError(f"{error} For STRING's ids, put its protein.info file in the same folder.")
        raise error
    if near:
        notes.append(f"{listed.name}:{genes.on_near_matches(near)}")
    if genes.genes and (hint := genes.hint(missing)):
        notes.append(f"{listed.name} names {counted(len(missing), 'gene')} that the data lacks.{hint}")
    edges = EdgeList.build(
        listed.regulators, listed.targets, listed.weights, listed.signs, directed=listed.directed
    )
    return attrs.evolve(edges, notes=(*notes, *edges.notes))


def _protein_names(listed: Listed) -> dict[str, str]:
    """Return the gene of each STRING id, by the protein.info file beside the links."""
    taxon = re.match(r"\d+(?=\.)", listed.regulators[0])
    if listed.directed or not taxon:
        return {}
    for info in sorted(Path(listed.name).parent.glob(f"{taxon[0]}.protein.info*")):
        cells = TextTable.find(info, "protein names").cells()
        return dict(zip(cells[0], cells[1], strict=True))
    return {}
