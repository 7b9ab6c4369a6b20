"""Two plain sentences on how far the data supports the edges."""

import numpy as np

from grnkit.core import Dataset, Ints, Network, counted
from grnkit.core.network import target_spans
from grnkit.plugins.methods.evidence import TRUSTED

_FEW_STATES = 30
_PHRASES = {
    "perturbation": "a perturbation",
    "time lag": "a time lag",
    "co-expression": "co-expression",
    "prior": "the prior",
    "known targets": "likeness to known targets",
}


def verdict(data: Dataset, network: Network, selected: tuple[Ints, Ints], fdr: float) -> str:
    """``selected`` holds the rows and columns of the selected edges between genes."""
    count = len(selected[0])
    if not count:
        return f"No edge between genes is selected: {_why_none(data, network, fdr)}. {_advice(data)}"
    text = f"{counted(count, 'edge')} between genes {'is' if count == 1 else 'are'} selected"
    text += f" at a false-discovery rate of {fdr:.0%}"
    if "known" in network.edge_facts:
        text += f" ({count - int(network.edge_facts['known'][selected].sum()):,} not in the prior)"
    if "evidence" not in network.edge_labels:
        return text + "."
    labels = network.edge_labels["evidence"]
    counts = np.bincount(network.edge_facts["evidence"][selected], minlength=len(labels))
    present = [code for code in np.argsort(-counts, kind="stable").tolist() if counts[code]]
    grounds = [_PHRASES.get(labels[code], labels[code]) for code in present]
    if len(present) == 1:
        text += f", on the evidence of {grounds[0]}."
    else:
        shares = [f"{ground} for {counts[code]:,}" for ground, code in zip(grounds, present, strict=True)]
        text += f"; the evidence is {', '.join(shares[:-1])} and {shares[-1]}."
    if "co-expression" in labels and counts[labels.index("co-expression")] > count / 2:
        text += (
            " Co-expression cannot tell a regulator from a shared cause, nor which way an edge points,"
            " so treat those edges as candidates for an experiment."
        )
    return text


def _why_none(data: Dataset, network: Network, fdr: float) -> str:
    states, genes = int(data.samples.replicate_group.max()) + 1, ~network.is_stimulus
    known, best = network.edge_facts.get("known"), 0.0
    for span in target_spans(network.scores):
        new = genes[:, None] if known is None else genes[:, None] & ~known[:, span]
        best = float(np.fmax.reduce(network.scores[:, span], axis=None, initial=best, where=new))
    if states >= _FEW_STATES and network.facts.get("trust", 1) < TRUSTED:
        reason = (
            "no regulator explains its targets clearly better than other genes that vary alike, as happens"
            " with noise or a shared cause such as a batch, a cell type or a common response"
        )
    else:
        reason = (
            f"with {counted(states, 'distinct sample')} (replicates count once) and"
            f" {counted(len(data.regulators), 'candidate regulator')}, the best"
            f" {'edge' if known is None else 'new edge'} has a probability of {best:.2f}, too low for a"
            f" false-discovery rate of {fdr:.0%}"
        )
    if known is not None:
        reason += "; known edges keep a probability from the prior, but these data do not confirm them"
    return reason


def _advice(data: Dataset) -> str:
    samples = data.samples
    wanted = {
        "a prior of known targets": not data.priors,
        "a list of regulators": len(data.regulators) == len(data.genes),
        "knockouts of the top regulators": not samples.perturbed(),
        "dense time courses under several stimuli": len(samples.courses) < 2,
        "more conditions": True,
    }
    helpful = [what for what, missing in wanted.items() if missing][:3]
    listed = f"{', '.join(helpful[:-1])} or {helpful[-1]}" if len(helpful) > 1 else helpful[0]
    return f"Treat the ranking as hypotheses; {listed} would help most."
