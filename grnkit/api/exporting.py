"""Write a network for another tool."""

import shutil
import warnings
from pathlib import Path

import pandas as pd

from grnkit.core import Exporter, InputError, Network, Registry, did_you_mean
from grnkit.io.edges.reading import read_network
from grnkit.io.results.result import Result
from grnkit.io.writing import atomic_write, protecting

_COMPRESSED = (".gz", ".bz2", ".xz", ".zst")


def export(
    network: Network | Result | pd.DataFrame | str | Path,
    path: str | Path,
    format: str | Exporter | None = None,
    *,
    top: int | None = None,
    selected_only: bool = False,
    score_column: str | None = None,
) -> int | None:
    """Write a network in another tool's format.

    Parameters
    ----------
    network
        A Network, a result or its folder, or any tool's edge list as a file or a DataFrame.
    path
        The file to write. It never replaces an input, or a file that belongs to a result.
    format
        ``dream``, ``beeline``, ``arboreto``, ``graphml``, ``sif``, ``xlsx``, ``matrix``, ``gmt``,
        ``decoupler``, ``bnet``, ``sbml-qual``, or a plugin's Exporter. It may be left out where it is the
        file's ending.
    top
        Write only this many of the best edges.
    selected_only
        Write only the edges that the method selected. Regulons (``gmt`` and ``decoupler``) hold these
        anyway, unless ``top`` is given.
    score_column
        The heading of the column by which to rank an edge list, if it has several that could be meant.

    Returns
    -------
    int or None
        The number of edges written. None for ``bnet`` and ``sbml-qual``, which hold a discrete model's rules.

    Examples
    --------
    >>> import pandas as pd
    >>> edges = pd.DataFrame({"TF": ["GCN4", "GCN4"], "target": ["HIS4", "ARG1"], "importance": [2.5, 7.0]})
    >>> grnkit.export(edges, "regulons.gmt")
    2
    >>> grnkit.export(edges, "best.tsv", "beeline", top=1)
    1
    >>> pd.read_table("best.tsv")
      Gene1 Gene2  EdgeWeight
    0  GCN4  ARG1         7.0
    """
    path = Path(path).expanduser()
    exporter = format if isinstance(format, Exporter) else _exporter(format, path)
    if top is not None and top < 1:
        raise InputError(f"--top must be 1 or more, but got {top}.")
    if top is not None and not exporter.ranks_edges:
        raise InputError(f"{exporter.name} holds whole rules, so --top cannot apply.")
    source, network = network, network_of(network, score_column)

    among = exporter.eligible(network)
    wants_selected = selected_only or (exporter.prefers_selected and top is None)
    if wants_selected and network.selected is not None:
        among = among & network.selected
    elif selected_only and exporter.ranks_edges:
        raise InputError("This network's method ranks edges but selects none. Give --top N instead.")
    rows, columns = network.ranking(top, among)
    if exporter.prefers_selected and top is None:
        _warn_of_useless_regulons(network, len(rows))

    with protecting(source, network), atomic_write(path) as temporary:
        with exporter.attributing_errors():
            exporter.write(network, rows, columns, temporary)
        for companion in sorted(set(temporary.parent.iterdir()) - {temporary}):
            with atomic_write(path.with_name(companion.name)) as beside:
                shutil.move(companion, beside)
    return len(rows) if exporter.ranks_edges else None


def _exporter(format: str | None, path: Path) -> Exporter:
    known = Registry.load().of(Exporter)
    ending = (path.with_suffix("") if path.suffix.lower() in _COMPRESSED else path).suffix[1:]
    name = (format or ending).strip()
    kind = known.get(name) or known.get(name.lower())
    if kind is None:
        problem = f"There is no format {format!r}." if format else "Give --format."
        raise InputError(f"{problem}{did_you_mean(format or '', known)}")
    return kind()


def network_of(source: Network | Result | pd.DataFrame | str | Path, score_column: str | None) -> Network:
    if isinstance(source, str | Path) and Path(source).expanduser().is_dir():
        source = Result(Path(source).expanduser())
    if not isinstance(source, Network | Result):
        return read_network(source, score_column)
    if score_column is not None:
        raise InputError("--score-column is for an edge list. A result is ranked by its scores.")
    return source.network if isinstance(source, Result) else source


def _warn_of_useless_regulons(network: Network, edges: int) -> None:
    if not edges:
        warnings.warn(
            "No edge was selected, so there are no regulons. --top N takes the best edges.", stacklevel=3
        )
    elif network.selected is None and len(network.regulators) > 1 and edges > 0.9 * network.scores.size:
        warnings.warn(
            "This method selects no edges, so each regulon has nearly every gene. Give --top N.", stacklevel=3
        )
