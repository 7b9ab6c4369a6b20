"""Which genes respond, and when."""

from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from grnkit.analysis.contrasts import contrasts
from grnkit.analysis.expression import expression_of, log_values
from grnkit.analysis.linear_models import LinearModel, adjusted
from grnkit.analysis.sources import Source, with_symbols
from grnkit.core import Dataset, InputError, some


def responses(
    source: Source | Dataset,
    between: Sequence[str] | None = None,
    *,
    fdr: float = 0.1,
    data: Dataset | None = None,
) -> pd.DataFrame:
    """List the genes that change over time or between conditions, by a moderated F-test. It needs no prior.

    Parameters
    ----------
    source
        A result folder, a ``Result``, a ``Network`` or a ``Dataset``.
    between
        Two conditions, the reference first. Left out, every contrast that the design implies is tested.
    fdr
        List the genes up to this false-discovery rate; 1 lists all, even those that could not be tested.
    data
        The data, which a ``Network`` does not hold.

    Returns
    -------
    pandas.DataFrame
        A row for each contrast and gene, the surest first: ``contrast``, ``gene``, ``is_regulator``, the
        largest ``change`` (log2, unless the data came as logs of an unknown base), its ``direction``,
        ``when`` that is, ``p_value`` and ``fdr``. ``attrs["counts"]`` has the number for each contrast.

    Examples
    --------
    >>> data = grnkit.simulate(series=1, replicates=3, knockouts=0, knockdowns=0, controls=0).data
    >>> grnkit.responses(data)["contrast"].unique().tolist()
    ['S1 over time']
    """
    if not 0 < fdr <= 1:
        raise InputError(f"A false-discovery rate is above 0 and at most 1, but got {fdr}.")
    data = expression_of(source, data)
    values, genes = log_values(data), pd.array(data.targets, "str")
    is_regulator = pd.Index(data.targets).isin(known_regulators(data))
    tables, counts, noise_from = [], {}, {}
    for contrast in contrasts(data, between):
        model = LinearModel.of(contrast, data.samples)
        estimates = model.estimates(model.units(values))
        rates = adjusted(estimates.p_values)
        peak = abs(estimates.changes).argmax(axis=0)
        change = estimates.changes[peak, np.arange(len(genes))]
        order = np.lexsort((-abs(change), estimates.p_values))
        listed = order if fdr == 1 else order[rates[order] <= fdr]
        columns = {
            "contrast": contrast.name,
            "gene": genes[listed],
            "is_regulator": is_regulator[listed],
            "change": change[listed],
            "direction": np.where(change[listed] < 0, "down", "up"),
            "when": contrast.times[peak[listed]],
            "p_value": estimates.p_values[listed],
            "fdr": rates[listed],
        }
        tables.append(pd.DataFrame(columns))
        counts[contrast.name] = int((rates <= (0.1 if fdr == 1 else fdr)).sum())
        noise_from[contrast.name] = model.noise_from
    table = with_symbols(pd.concat(tables, ignore_index=True), "gene", data.symbols)
    notes = []
    if smooth := [name for name, how in noise_from.items() if how == "a smooth curve"]:
        notes.append(
            f"With no replicates, noise was taken as the scatter about a smooth curve: {some(smooth)}."
        )
    if untested := [name for name, how in noise_from.items() if not how]:
        notes.append(
            f"With no replicates, no gene could be tested: {some(untested)}."
            " `grnkit responses --fdr 1` lists the changes."
        )
    table.attrs = {
        "counts": counts,
        "notes": tuple(notes),
        "method": (
            f"Responding genes were found by a moderated F-test (Smyth 2004){pairing(noise_from.values())},"
            " with false-discovery rates by Benjamini and Hochberg's method."
        ),
    }
    return table


def known_regulators(data: Dataset) -> set[str]:
    """With no list of regulators every gene is a candidate, and then a prior knows better."""
    listed = {
        prior.genes[at] for prior in data.priors if prior.directed for at in np.unique(prior.regulators)
    }
    return listed if listed and len(data.regulators) >= len(data.targets) else set(data.regulators)


def pairing(noise_from: Iterable[str]) -> str:
    return ", pairing samples by donor, batch or series" if "paired replicates" in noise_from else ""
