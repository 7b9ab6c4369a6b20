"""For each contrast, the drivers and the responding genes that the page lists, and their heat map."""

from collections.abc import Sequence
from typing import Any

import attrs
import pandas as pd

from grnkit.analysis.driver_tests import CALLED
from grnkit.report.findings import EVERY_CONTRAST, Findings
from grnkit.report.page.attempts import attempt
from grnkit.report.page.edges import rounded

MAX_CONTRASTS = 100
DRAWN_ROWS = 15  # as many as a page of the table beside the heat map
_MOST_ROWS = 10_000  # shared among the contrasts
_DRIVER_COLUMNS = ["contrast", "score", "direction", "fdr", "when", "regulon_size", "sign_from"]
_RESPONSE_COLUMNS = ["contrast", "change", "direction", "fdr", "when"]


@attrs.frozen(kw_only=True)
class Contrasts:
    content: Sequence[dict[str, Any]] = ()
    why_no_drivers: str = ""
    notes: Sequence[str] = ()
    methods: Sequence[str] = ()
    left_out: Sequence[str] = ()

    @property
    def first(self) -> dict[str, Any]:
        """The contrast that the page opens on, which is all of them together if there are several."""
        return self.content[0] if self.content else {}

    @property
    def called_drivers(self) -> list[dict[str, Any]]:
        found = self.first.get("drivers")
        return found["rows"][: found["called"]] if found else []

    @classmethod
    def of(cls, findings: Findings, names: Sequence[str]) -> Contrasts:
        """A gene is given as its place in ``names``."""
        nodes = {name: node for node, name in enumerate(names)}
        drivers = attempt("the drivers", lambda: (findings.activity, findings.drivers))
        responses = attempt("the list of responding genes", lambda: findings.responses)
        tables = [*(drivers.value or ()), *([] if responses.value is None else [responses.value])]
        if not tables:
            return cls(why_no_drivers=drivers.why_not)

        leading = findings.drivers if drivers.value else findings.responses
        calls = leading.loc[leading["fdr"] <= CALLED, "contrast"].value_counts().to_dict()
        by_calls = sorted(findings.rows, key=lambda name: (name != EVERY_CONTRAST, -calls.get(name, 0)))
        kept = [name for name in findings.rows if name in by_calls[:MAX_CONTRASTS]]
        limit = _MOST_ROWS // len(kept)
        content = []
        for name in kept:
            entry: dict[str, Any] = {"name": name, "isOverview": name == EVERY_CONTRAST}
            if drivers.value:
                entry["drivers"] = _drivers(findings, name, nodes, limit)
            if responses.value is not None:
                entry["responses"] = _responses(findings, name, nodes, limit)
            content.append(entry)
        cut = f"Only the {MAX_CONTRASTS} contrasts with most calls are shown. `grnkit drivers` has them all."
        return cls(
            content=content,
            why_no_drivers=drivers.why_not,
            notes=list(dict.fromkeys(note for table in tables for note in table.attrs.get("notes", ()))),
            methods=[table.attrs.get("method", "") for table in tables],
            left_out=[cut] if len(kept) < len(findings.rows) else [],
        )


def _drivers(findings: Findings, contrast: str, nodes: dict[str, int], limit: int) -> dict[str, Any]:
    ranked = findings.ranked_drivers(contrast)
    called, listed = _called(ranked, limit)

    def nodes_of(joined: str) -> list[int]:
        return [nodes[name] for name in joined.split(",") if name in nodes]

    rows = listed[_DRIVER_COLUMNS].assign(
        node=listed["regulator"].map(nodes),
        targets=listed["targets"].map(nodes_of),
        group=listed["group"].map(nodes_of),
        downstream_of=listed["downstream_of"].map(nodes_of),
    )
    spec = findings.activity_spec(contrast, ranked.head(DRAWN_ROWS)) if len(ranked) else None
    return {"called": called, "rows": _records(rows), "spec": spec}


def _responses(findings: Findings, contrast: str, nodes: dict[str, int], limit: int) -> dict[str, Any]:
    ranked = findings.ranked_responses(contrast)
    called, listed = _called(ranked, limit)
    rows = listed[_RESPONSE_COLUMNS].assign(node=listed["gene"].map(nodes))
    spec = findings.responses_spec(contrast, ranked.head(DRAWN_ROWS)) if len(ranked) else None
    return {"called": called, "rows": _records(rows), "spec": spec}


def _called(ranked: pd.DataFrame, limit: int) -> tuple[int, pd.DataFrame]:
    """Return how many rows are significant, and those to list: these, or enough to fill the heat map."""
    called = int((ranked["fdr"] <= CALLED).sum())
    return called, ranked.head(max(DRAWN_ROWS, min(called, limit)))


def _records(table: pd.DataFrame) -> list[dict[str, Any]]:
    columns = {name: rounded(column.to_numpy(), 4) for name, column in table.items()}
    return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
