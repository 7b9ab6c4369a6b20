"""Write a network for another tool."""

from pathlib import Path

from grnkit.core import InputError, Network, did_you_mean
from grnkit.io.edges.reading import read_network
from grnkit.io.exporters import edges as exports
from grnkit.io.exporters import logic
from grnkit.io.results import folder
from grnkit.io.results.result import Result

_EDGE_WRITERS = {
    "dream": exports.write_dream,
    "beeline": exports.write_beeline,
    "arboreto": exports.write_arboreto,
    "graphml": exports.write_graphml,
    "sif": exports.write_sif,
    "xlsx": exports.write_xlsx,
    "matrix": exports.write_matrix,
}
_MODEL_WRITERS = {"bnet": logic.write_bnet, "sbml-qual": logic.write_sbml_qual}
_RESULT_FILES = (folder.EDGES, folder.RECIPE, folder.RECORD, folder.NETWORK, folder.DATA, folder.GOLD)
_GENES_ONLY = ("dream", "beeline", "arboreto")  # their readers know no stimuli
_ZEROS_LEFT_OUT = ("arboreto", "sif")  # arboreto omits them, and in SIF they would pass for real edges


def export(
    network: Network | str | Path,
    path: str | Path,
    format: str | None = None,
    *,
    top: int | None = None,
    selected_only: bool = False,
) -> int | None:
    """Write a Network, a result folder or an edge list in another format, and return the number of edges.

    The ``format`` may be left out where the file's ending is its name. `bnet` and `sbml-qual` write the
    rules of a discrete model, and return None.
    """
    path, formats = Path(path).expanduser(), [*_EDGE_WRITERS, *_MODEL_WRITERS]
    name = (format or path.suffix[1:]).strip().lower()
    if name not in formats:
        problem = f"There is no format {format!r}." if format else "Give --format."
        raise InputError(f"{problem}{did_you_mean(format or '', formats)}")
    if top is not None and top < 1:
        raise InputError(f"--top must be 1 or more, but got {top}.")
    is_source = not isinstance(network, Network) and Path(network).resolve() == path.resolve()
    if is_source or (folder.holds_result(path.resolve().parent) and path.resolve().name in _RESULT_FILES):
        raise InputError(f"{path} is part of a result, and would be lost. Choose another name.")
    if not isinstance(network, Network):
        network = Result(Path(network)).network if Path(network).is_dir() else read_network(network)
    if name in _MODEL_WRITERS:
        if top is not None:
            raise InputError(f"{name} holds whole rules, so --top cannot apply.")
        _MODEL_WRITERS[name](network, path)
        return None
    if selected_only and network.selected is None:
        raise InputError("This network's method ranks edges but selects none. Give --top N instead.")
    among = network.candidates
    if selected_only and network.selected is not None:
        among &= network.selected
    if name in _GENES_ONLY:
        among[network.is_stimulus] = False
    if name in _ZEROS_LEFT_OUT:
        among &= network.scores != 0
    rows, columns = network.ranking(top, among)
    _EDGE_WRITERS[name](network, rows, columns, path)
    return len(rows)
