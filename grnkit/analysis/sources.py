"""A result, whether it is a folder or still in memory."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path

import pandas as pd

from grnkit.core import (
    Dataset,
    Floats,
    InputError,
    Network,
    Predictor,
    Registry,
    did_you_mean,
    from_table,
    some,
)
from grnkit.io.gene_names import GeneNames
from grnkit.io.results.result import Result

type Source = Result | Network | str | Path
_MAX_FITTED = 30_000_000  # values, which are dense even where the data is sparse


def opened(source: Source) -> Result | Network:
    return source if isinstance(source, Result | Network) else Result(Path(source))


def network_of(source: Source) -> Network:
    source = opened(source)
    return source if isinstance(source, Network) else source.network


def data_of(source: Source, data: Dataset | None) -> Dataset:
    if data is not None:
        return data
    if isinstance(source := opened(source), Network):
        raise InputError("A Network does not hold its data: pass data=..., or give the result folder.")
    return source.data


def predictor_of(network: Network) -> Predictor:
    if network.model is None:
        raise InputError(
            "This result has no model to predict with: its recipe only ranks edges."
            " The recipes `default`, `exhaustive`, `midni` and `mibni` fit one."
        )
    return from_table(Predictor, network.model.predictor, Registry.load())


def fitted_values(network: Network, data: Dataset) -> Floats:
    """Return the model's samples x targets, or raise InputError if they cannot be had."""
    if len(data.samples) * len(network.targets) > _MAX_FITTED:
        raise InputError(
            f"A fit to {len(data.samples):,} samples x {len(network.targets):,} targets is too large."
        )
    with (predictor := predictor_of(network)).attributing_errors():
        return predictor.fitted(network, data)


def gene_finder(genes: Iterable[str], symbols: Mapping[str, str]) -> Callable[[str], str]:
    """Return a function from a gene's name or symbol, as a user typed it, to its name in the result."""
    names = GeneNames(tuple(dict.fromkeys(genes)), symbols)

    def find(name: str) -> str:
        if not (found := names.find(name)):
            spelled = (g for g in names.genes if name.lower() in (g.lower(), symbols.get(g, g).lower()))
            found = tuple(spelled)
        if len(found) > 1:
            raise InputError(f"{name!r} stands for several genes; name one of {some(found)}.")
        if not found:
            known = (*names.genes, *symbols.values())
            raise InputError(f"This result has no gene {name!r}.{did_you_mean(name, known)}")
        return found[0]

    return find


def with_symbols(table: pd.DataFrame, column: str, symbols: Mapping[str, str]) -> pd.DataFrame:
    """Add the symbols of the genes in ``column`` as a last column, if the data has any."""
    if not symbols:
        return table
    return table.assign(**{f"{column}_symbol": table[column].map(dict(symbols)).fillna("")})
