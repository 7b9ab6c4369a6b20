"""The measurements, the model's fit and the rules that the page carries, for as many genes as fit."""

from base64 import b64encode
from collections.abc import Sequence
from typing import Any

import numpy as np

from grnkit.analysis.sources import fitted_values
from grnkit.core import STIMULUS_PREFIX, Dataset, Floats, Network, RuleSet, positions
from grnkit.plugins.models.rule_predictor import Rules
from grnkit.report.charts import design, evidence
from grnkit.report.figure import themed
from grnkit.report.page.attempts import attempt

_RULE_CHARACTERS = 1_500_000
_MISSING = 65535  # the largest 16-bit code


def measurement_content(
    network: Network, data: Dataset, names: Sequence[str], wanted: Sequence[str], room: int
) -> tuple[dict[str, Any], list[str]]:
    """Return about ``room`` bytes of content on the first ``wanted`` genes, and what was left out."""
    shown, left_out = design.shown_samples(data.samples), []
    if len(shown) < len(data.samples):
        left_out.append(f"Plots of single samples show {len(shown):,} of {len(data.samples):,}.")
    fit = None
    if evidence.is_fitted(network):
        fitted = attempt("the model's fit", lambda: fitted_values(network, data)[shown])
        if (fit := fitted.value) is None:
            left_out.append(f"The model's fit is not drawn. {fitted.why_not}")

    measured = {*data.genes, *(STIMULUS_PREFIX + name for name in data.samples.stimuli)}
    plotted = [name for name in wanted if name in measured]
    # Two bytes a value and eight a gene, in base 64.
    bytes_per_gene = (2 * len(shown) + 8) * (1 if fit is None else 2) * 4 // 3 + 8
    if (fitting := room // bytes_per_gene) < len(plotted):
        left_out.append(
            f"Measurements are included for {fitting:,} of the {len(plotted):,} genes, by their best edge."
        )
        plotted = plotted[:fitting]

    samples, has_rules = data.samples.take(shown), RuleSet.stored_in(network)
    columns = positions(plotted, network.targets)
    content = {
        "design": evidence.design_rows(network, samples),
        "plotted": positions(plotted, names).tolist(),
        "unmeasured": [node for node, name in enumerate(names) if name not in measured],
        "values": _packed(evidence.measurements(data, plotted, shown)),
        "fit": None if fit is None else _packed(np.where(columns >= 0, fit[:, columns], np.nan)),
        "rules": _rules(network, names, wanted, left_out) if has_rules else None,
        "geneSpec": themed(evidence.gene_spec(data, samples, has_fit=fit is not None, has_levels=has_rules)),
        "edgeSpec": themed(evidence.edge_spec(data, samples)),
    }
    return content, left_out


def _packed(values: Floats) -> dict[str, Any]:
    """Hold samples x genes as 16 bits each, in steps of each gene's own range, gene after gene."""
    values = np.where(np.isfinite(values), values, np.nan)
    low, high = (np.nan_to_num(extreme.reduce(values, axis=0)) for extreme in (np.fmin, np.fmax))
    step = (high - low) / (_MISSING - 1)
    codes = np.nan_to_num(np.round((values - low) / np.where(step > 0, step, 1)), nan=_MISSING)
    arrays = {"codes": codes.T.astype("<u2"), "low": low.astype("<f4"), "step": step.astype("<f4")}
    return {name: b64encode(array.tobytes()).decode() for name, array in arrays.items()}


def _rules(
    network: Network, names: Sequence[str], wanted: Sequence[str], left_out: list[str]
) -> dict[int, Any]:
    texts, cuts = Rules().rule_texts(network), Rules().cuts(network)
    modelled = [name for name in wanted if name in texts]
    fits = np.cumsum([len(texts[name]) + 50 for name in modelled]) <= _RULE_CHARACTERS
    if not fits.all():
        left_out.append(f"Rules are included for {fits.sum():,} genes; `grnkit export` writes them all.")
    modelled, targets = modelled[: fits.sum()], set(network.targets)
    return {
        node: {
            "text": texts[name] if name in targets else None,
            "cuts": [float(f"{cut:.5g}") for cut in cuts[name]],
        }
        for node, name in zip(positions(modelled, names).tolist(), modelled, strict=True)
    }
