from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    import pandas as pd

_SHOWN = 10


def compare(
    a: Annotated[Path, typer.Argument(metavar="A", help="A result folder.")],
    b: Annotated[Path, typer.Argument(metavar="B", help="Another, whose gains and losses are listed.")],
    out: Annotated[
        Path | None, typer.Option("-o", "--out", metavar="TABLE", help="Write every edge's status here.")
    ] = None,
    top: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Compare the best N edges, not the selected ones.")
    ] = None,
    show_all: Annotated[
        bool, typer.Option("--all", help="Also print the gains and losses that may be noise.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the counts as JSON.")] = False,
) -> None:
    """List the regulators and edges that differ between two results by more than experiments vary."""
    import grnkit
    from grnkit.cli.text import print_notes, say
    from grnkit.core import counted
    from grnkit.io.results.result import to_json
    from grnkit.io.writing import write_table

    comparison = grnkit.compare(a, b, top=top)
    counts, edges = comparison.counts, comparison.edges
    differing = comparison.regulators.query("changed > 0 or activity != ''")
    if out:
        write_table(edges, out)
    if as_json:
        print(to_json({**counts, "regulators": differing["regulator"].tolist(), "notes": comparison.notes}))
        return
    if comparison.measured:
        say(f"From A ({a}) to B ({b}): {counted(counts['changed'] or 0, 'edge')} changed beyond variation.")
        _print_regulators(differing)
        _print_edges("Changed edges", edges[edges["changed"]])
    if show_all or not comparison.measured:
        for status, listed in edges[~edges["changed"].fillna(False)].groupby("status"):
            _print_edges(f"{str(status).capitalize()}, with no sure change", listed)
    print()
    tally = ", ".join(f"{counts[status]:,} {status}" for status in ("gained", "lost", "shared"))
    print_notes([f"The selections alone, noise included, give {tally}.", *comparison.notes])
    if out:
        say(f"Wrote {out}.")


def _print_regulators(regulators: pd.DataFrame) -> None:
    rows = [
        (
            row.get("regulator_symbol") or row["regulator"],
            str(row["gained"]),
            str(row["lost"]),
            str(row["changed"] - row["gained"] - row["lost"]),
            row["activity"],
        )
        for row in regulators.head(_SHOWN).to_dict("records")
    ]
    heading = "", "targets gained", "lost", "reversed", "activity in B"
    _print_section("Regulators that differ", len(regulators), [heading, *rows])


def _print_edges(title: str, edges: pd.DataFrame) -> None:
    rows = [
        (
            " -> ".join(edge.get(f"{end}_symbol") or edge[end] for end in ("regulator", "target")),
            f"{edge['score_a']:.3g}",
            f"{edge['score_b']:.3g}",
            "reversed" if edge["status"] == "shared" and edge["changed"] else edge["status"],
        )
        for edge in edges.head(_SHOWN).to_dict("records")
    ]
    _print_section(title, len(edges), [("", "score in A", "score in B", ""), *rows])


def _print_section(title: str, count: int, rows: list[tuple[str, ...]]) -> None:
    from grnkit.cli.text import print_table

    if count:
        print(f"\n{title}" + (f", the first {_SHOWN} of {count:,}" if count > _SHOWN else ""))
        print_table(rows)
