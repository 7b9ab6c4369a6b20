"""Which regulator to knock out next."""

import numpy as np
import pandas as pd

from grnkit.analysis.sources import Source, network_of, opened
from grnkit.core import Dataset, Floats, InputError, Ints, Network

_EDGES_PER_TARGET = 20  # how far down the ranking doubt is looked for
_NAMED = 5


def suggest(source: Source, top: int | None = 10, *, data: Dataset | None = None) -> pd.DataFrame:
    """Rank regulators by the doubt that their knockout could remove, the most useful first.

    A knockout tests all the edges that leave a regulator. ``doubt`` is the entropy of those edges, in
    bits: an edge at even odds adds 1, and a certain one nothing. ``doubtful_edges`` counts those with a
    chance between 10% and 90%, and ``targets`` names the most doubtful. A regulator whose single knockout
    is in the data already is a ``repeat``, and comes after all others; a Network needs ``data`` for that.
    """
    from scipy.special import entr

    if top is not None and top < 1:
        raise InputError(f"The number of suggestions must be 1 or more, but got {top}.")
    network = network_of(source := opened(source))
    if data is None and not isinstance(source, Network):
        data = source.data
    done = {genes[0] for genes in (data.samples.knockout if data else ()) if len(genes) == 1}
    rows, columns, chance = _chances(network)
    bits = (entr(chance) + entr(1 - chance)) / np.log(2)
    size = len(network.regulators)
    doubt = np.bincount(rows, bits, size)
    doubtful = np.bincount(rows[(chance > 0.1) & (chance < 0.9)], minlength=size)
    repeat = np.array([name in done for name in network.regulators])
    best = [r for r in np.lexsort((-doubt, repeat)) if doubt[r]][:top]
    order = np.lexsort((-bits, rows))
    spans = rows[order].searchsorted(np.arange(size + 1))
    return pd.DataFrame(
        {
            "regulator": [network.regulators[r] for r in best],
            "doubt": doubt[best],
            "expected_targets": np.bincount(rows, chance, size)[best],
            "doubtful_edges": doubtful[best],
            "repeat": repeat[best],
            "targets": [
                [network.targets[c] for c in columns[order[spans[r] : spans[r + 1]][:_NAMED]]] for r in best
            ],
        }
    )


def _chances(network: Network) -> tuple[Ints, Ints, Floats]:
    """Return the better edges between genes, and the chance that each is real."""
    genes = ~network.is_stimulus[:, None]
    at = network.ranking(_EDGES_PER_TARGET * len(network.targets), genes & (network.scores != 0))
    if network.meaning == "probability":
        return *at, network.scores[at]
    if "recurrence" in network.edge_facts:
        return *at, network.edge_facts["recurrence"][at].astype(float)
    # A mere ranking is read as being at even odds where it has listed one edge for each target.
    return *at, 1 / (1 + (np.arange(1, len(at[0]) + 1) / len(network.targets)) ** 2)
