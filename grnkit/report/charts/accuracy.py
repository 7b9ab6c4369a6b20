"""How a ranking does against a gold standard, or against the known edges that it was not shown."""

from collections.abc import Mapping
from typing import Any

import attrs
import numpy as np

from grnkit.core import Array, Floats, InputError, Network
from grnkit.evaluation.candidates import Candidates
from grnkit.evaluation.curves import curve_steps
from grnkit.report.figure import BLUE, GREY, PALE, Spec, category, quantity, records, themed

_POINTS = 800
_UNIT = {"scale": {"domain": [0, 1]}, "axis": {"tickCount": 5}}
_PROBABILITY_BINS = [0.02, 0.1, 0.3, 0.5, 0.7, 0.9]


@attrs.frozen(kw_only=True, eq=False)
class Tally:
    """Sorted scores. Curves need no order among ties, which spares ranking tens of millions of edges."""

    scores: Floats  # of the candidates that were scored, rising
    true_scores: Floats
    total: int
    positives: int

    @classmethod
    def of(cls, network: Network, found: Candidates) -> Tally:
        if not 0 < found.positives < found.total:
            raise InputError("Curves need a gold standard in which some candidates are true and some false.")
        scored = found.mask & network.candidates
        scores, true_scores = network.scores[scored], network.scores[scored & found.truth]
        scores.sort()
        return cls(
            scores=scores, true_scores=np.sort(true_scores), total=found.total, positives=found.positives
        )

    def corners(self) -> tuple[Array, Array]:
        """Return how many edges are called, and how many of those are true, from none to all."""
        called, found = curve_steps(self.scores, self.true_scores, self.total, self.positives)
        return np.r_[0, called], np.r_[0, found]


def precision_recall_spec(tally: Tally) -> Spec:
    called, found = tally.corners()
    chance, recall, precision = tally.positives / tally.total, found / tally.positives, found[1:] / called[1:]
    return _beside_reference(
        ("Precision and recall", f"Average precision {np.diff(recall) @ precision:.3f}; chance {chance:.3f}"),
        ("Recall", "Precision"),
        _thinned(recall, np.r_[precision[0], precision]),
        ("chance", chance, chance),
        interpolate="step-before",
    )


def roc_spec(tally: Tally) -> Spec:
    called, found = tally.corners()
    false, true = (called - found) / (tally.total - tally.positives), found / tally.positives
    return _beside_reference(
        ("ROC", f"Area {np.trapezoid(true, false):.3f}; chance 0.500"),
        ("False-positive rate", "True-positive rate"),
        _thinned(false, true),
        ("chance", 0, 1),
    )


def calibration_spec(tally: Tally, meaning: str) -> Spec:
    """Bins are of probability or, for any other score, of ranks that double in number."""
    is_probability, scores = meaning == "probability", tally.scores
    ranks = 10 * (2 ** np.arange(1, 30) - 1)
    cuts = np.unique(
        np.r_[-np.inf, _PROBABILITY_BINS if is_probability else scores[-ranks[ranks < len(scores)]]]
    )
    starts = scores.searchsorted(cuts)
    edges, hits = (np.diff(s.searchsorted(cuts), append=len(s)) for s in (scores, tally.true_scores))
    starts, hits, edges = (values[edges > 0] for values in (starts, hits, edges))
    score, true = np.add.reduceat(scores, starts) / edges, hits / edges
    # Wilson's 95% interval
    z2 = 1.96**2 / edges
    middle, half = true + z2 / 2, np.sqrt(z2 * true * (1 - true) + z2**2 / 4)
    chance = tally.positives / tally.total
    spec = _beside_reference(
        ("Calibration", "With 95% intervals" if is_probability else "These scores are not probabilities"),
        (meaning[:1].upper() + meaning[1:], "Share of edges that are true"),
        {"x": score, "y": true, "low": (middle - half) / (1 + z2), "high": (middle + half) / (1 + z2)},
        ("ideal", 0, 1) if is_probability else ("chance", chance, chance),
        span=(0, 1) if is_probability else (score.min(initial=0), score.max(initial=0)),
        point=True,
    )
    bars = {"y": {"field": "low", "type": "quantitative"}, "y2": {"field": "high"}, "color": {"value": BLUE}}
    spec["layer"].append({"transform": [{"filter": "isValid(datum.low)"}], "mark": "rule", "encoding": bars})
    return spec


def self_check_spec(check: Mapping[str, Any]) -> Spec:
    """``check`` is a network's fact "self_check"."""
    bars = {
        "This result": check["average_precision"],
        "Regulon size alone": check["regulon_size_alone"],
        "Chance": check["chance"],
    }
    colour = {"expr": f"datum.ranking == 'This result' ? '{BLUE}' : '{PALE}'"}
    figures = {"text": quantity("precision", None, format=".3f")}
    return themed(
        {
            "width": 200,
            "height": {"step": 24},
            "data": {"values": records({"ranking": list(bars), "precision": list(bars.values())})},
            "encoding": {
                "x": quantity("precision", "Average precision on hidden genes", axis={"tickCount": 2}),
                "y": category("ranking", sort=None, axis={"ticks": False, "labelPadding": 6}),
            },
            "layer": [
                {"mark": {"type": "bar", "color": colour, "height": {"band": 0.7}}},
                {"mark": {"type": "text", "align": "left", "dx": 4}, "encoding": figures},
            ],
        }
    )


def _thinned(x: Array, y: Array) -> dict[str, Array]:
    kept = np.unique(np.linspace(0, len(x) - 1, _POINTS).round().astype(np.intp))
    return {"x": x[kept], "y": y[kept]}


def _beside_reference(
    titles: tuple[str, str],
    axes: tuple[str, str],
    curve: dict[str, Array],
    reference: tuple[str, float, float],
    span: tuple[float, float] = (0, 1),
    **mark: object,
) -> Spec:
    keys, ends = ["this network", reference[0]], zip(span, reference[1:], strict=True)
    rows = records({**curve, "line": keys[0], "order": np.arange(len(curve["x"]))})
    rows += [{"x": float(x), "y": y, "line": keys[1], "order": float(x)} for x, y in ends]
    style = {
        "color": category(
            "line", scale={"domain": keys, "range": [BLUE, GREY]}, legend={"symbolType": "stroke"}
        ),
        "order": {"field": "order", "type": "quantitative"},
    }
    return themed(
        {
            "title": {"text": titles[0], "subtitle": titles[1]},
            "width": 270,
            "height": 230,
            "data": {"values": rows},
            "encoding": {
                "x": quantity("x", axes[0], axis={"tickCount": 5}),
                "y": quantity("y", axes[1], **_UNIT),
            },
            "layer": [
                {
                    "transform": [{"filter": {"field": "line", "equal": key}}],
                    "mark": {"type": "line", **look},
                    "encoding": style,
                }
                for key, look in [(keys[1], {"strokeDash": [4, 4], "strokeWidth": 1.2}), (keys[0], mark)]
            ],
        }
    )
