"""Which regulator to knock out next."""

import numpy as np
import pandas as pd

from grnkit.analysis.driver_tests import CALLED, drivers
from grnkit.analysis.sources import Source, network_of, opened, with_symbols
from grnkit.core import Dataset, Floats, InputError, Ints, Network, counted, is_sparse, positions
from grnkit.core.matrices import per_gene
from grnkit.io.results.result import Result

_EDGES_PER_TARGET = 20  # how far down a mere ranking doubt is looked for
_DOUBTFUL = 0.1  # an edge is doubtful if its chance is this far from both 0 and 1
_HOPELESS = 0.02  # edges below this chance are many, but no single experiment would make one of them sure
_WELL_EXPRESSED = 0.4  # of a gene's highest level
_NAMED = 5


def suggest(source: Source, top: int | None = 10, *, data: Dataset | None = None) -> pd.DataFrame:
    """Rank regulators by how many of their true edges a knockout is expected to settle.

    An edge with the chance p is real with that chance, and then gains 1 - p. So a regulator's gain is the sum
    of p (1 - p) over its edges, scaled down if it is barely expressed, when deleting it would change little.

    Parameters
    ----------
    source
        A result folder, a ``Result`` or a ``Network``.
    top
        How many regulators to list; None lists all whose knockout would settle anything.
    data
        The data, which a ``Network`` does not hold. It shows which knockouts were done already.

    Returns
    -------
    pandas.DataFrame
        A row for each ``regulator``, by its ``gain``: the expected number of true edges that the knockout
        would move from doubt to certainty. ``reason`` says so in words. ``expected_targets`` sums the
        chances of all its edges, ``doubtful_edges`` counts those between 10% and 90%, and ``targets`` names
        the most doubtful. A ``repeat`` of a knockout in the data comes after all others.

    Examples
    --------
    >>> data = grnkit.simulate(genes=8, series=2, knockouts=0, knockdowns=0).data
    >>> grnkit.suggest(grnkit.infer(data), 3, data=data).columns[:2].tolist()
    ['regulator', 'gain']
    """
    from scipy.special import entr

    if top is not None and top < 1:
        raise InputError(f"The number of suggestions must be 1 or more, but got {top}.")
    source = opened(source)
    network = network_of(source)
    if data is None and not isinstance(source, Network):
        data = source.data
    done = {genes[0] for genes in (data.samples.knockout if data else ()) if len(genes) == 1}
    rows, columns, chance = _chances(network)
    size = len(network.regulators)
    settled = chance * (1 - chance)
    expressed = np.ones(size) if data is None else _expressed_at_rest(network, data)
    gain = np.bincount(rows, settled, size) * expressed
    expected = np.bincount(rows, chance, size)
    if network.meaning == "probability":
        expected = np.array([np.nansum(scores, dtype=float) for scores in network.scores])
    repeat = np.array([name in done for name in network.regulators])
    best = np.array([row for row in np.lexsort((-gain, repeat)) if gain[row]][:top], np.intp)
    order = np.lexsort((-settled, rows))
    spans = rows[order].searchsorted(np.arange(size + 1))
    table = pd.DataFrame(
        {
            "regulator": pd.array(network.regulators, "str")[best],
            "gain": gain[best],
            "expected_targets": expected[best],
            "doubtful_edges": np.bincount(rows[abs(chance - 0.5) < 0.5 - _DOUBTFUL], minlength=size)[best],
            "doubt": np.bincount(rows, (entr(chance) + entr(1 - chance)) / np.log(2), size)[best],
            "repeat": repeat[best],
            "targets": [
                [network.targets[c] for c in columns[order[spans[r] : spans[r + 1]][:_NAMED]]] for r in best
            ],
        }
    )
    open_edges = np.bincount(rows[chance < 1 - _HOPELESS], minlength=size)[best]
    table["reason"] = pd.array(
        [
            f"Its knockout would test {counted(int(count), 'open edge')},"
            f" and is expected to settle {value:.1f} true ones."
            + " That allows for its low expression without a stimulus." * bool(share < 1)
            + " It was knocked out already, so this would be a repeat." * bool(is_repeat)
            for count, value, share, is_repeat in zip(
                open_edges, gain[best], expressed[best], repeat[best], strict=True
            )
        ],
        "str",
    )
    table = with_symbols(table, "regulator", network.symbols)
    nothing = (
        "No edge is in enough doubt for a knockout to settle: each is either certain or without support."
    )
    table.attrs["notes"] = () if len(table) else (nothing,)
    return table


def drivers_to_test(result: Result) -> list[str]:
    """Where the data settle no edge, a driver of the response is a better lead than any doubt about edges."""
    if result.network.selected is None or result.network.selected.any():
        return []
    try:
        table = drivers(result)
    except InputError:  # there is no regulon, or no contrast
        return []
    called = table[table["fdr"] <= CALLED].sort_values("score", ascending=False)
    return called["regulator"].unique()[:_NAMED].tolist()


def _expressed_at_rest(network: Network, data: Dataset) -> Floats:
    """Return, from 0 to 1, how far each regulator is expressed with no perturbation or stimulus."""
    samples = data.samples
    at_rest = samples.steady & ~samples.stimulus.any(axis=1)
    for rows in samples.courses.values():
        at_rest[rows[samples.time[rows] == samples.time[rows[0]]]] = True
    at_rest &= ~samples.is_perturbed
    columns, shares = positions(network.regulators, data.genes), np.ones(len(network.regulators))
    if not at_rest.any() or is_sparse(data.values):  # the highest count among cells is mostly noise
        return shares

    def share_of_highest(values: Floats) -> Floats:
        rest, highest = np.median(values[at_rest], axis=0), values.max(axis=0)
        if data.scale == "log" or values.min() < 0:
            return (data.log_base or 2) ** (rest - highest)
        return rest / (highest + 1e-300)

    shares[columns >= 0] = per_gene(data.values, share_of_highest)[columns[columns >= 0]]
    return np.minimum(shares / _WELL_EXPRESSED, 1)


def _chances(network: Network) -> tuple[Ints, Ints, Floats]:
    """Return the edges between genes that are not hopeless, and the chance that each is real."""
    genes = ~network.is_stimulus[:, None]
    if network.meaning == "probability":
        at = np.nonzero(genes & (network.scores >= _HOPELESS))
        return at[0], at[1], network.scores[at].astype(float)
    at = network.ranking(_EDGES_PER_TARGET * len(network.targets), genes & (network.scores != 0))
    if "recurrence" in network.edge_facts:
        return *at, network.edge_facts["recurrence"][at].astype(float)
    # A mere ranking is read as being at even odds where it has listed one edge for each target.
    return *at, 1 / (1 + (np.arange(1, len(at[0]) + 1) / len(network.targets)) ** 2)
