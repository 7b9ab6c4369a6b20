from collections.abc import Mapping
from typing import TYPE_CHECKING

from grnkit.cli.analysis_options import (
    SHOWN_CONTRASTS,
    Between,
    OutputTable,
    ResultFolder,
    at_time,
    finish,
    named,
    print_responses,
)

if TYPE_CHECKING:
    import pandas as pd

_SHOWN, _SHOWN_GENES = 10, 5


def drivers(result: ResultFolder, between: Between = None, out: OutputTable = None) -> None:
    """Find the regulators that explain a change over time, or between conditions or cell types."""
    from grnkit.analysis.driver_tests import CALLED, drivers
    from grnkit.analysis.regulons import NoRegulonError
    from grnkit.analysis.responding import responses
    from grnkit.cli.text import say
    from grnkit.core import counted, some
    from grnkit.io.results.result import Result

    stored = Result(result)
    try:
        table = drivers(stored, between)
    except NoRegulonError:
        print_responses(responses(stored, between), stored.data.symbols)  # all that can be said
        raise
    symbols, contrasts = stored.data.symbols, table["contrast"].unique()
    calls = list(table[table["fdr"] <= CALLED].groupby("contrast", sort=False))
    for name, rows in calls[:SHOWN_CONTRASTS]:
        _print_calls(str(name), rows, symbols)
    if len(calls) > SHOWN_CONTRASTS:
        say(f"The table has drivers for {counted(len(calls) - SHOWN_CONTRASTS, 'more contrast')}.")
    explained = {name for name, _ in calls}
    if unexplained := [name for name in contrasts if name not in explained]:
        say(f"No driver at a false-discovery rate of {CALLED:.0%}: {some(unexplained, _SHOWN)}.")
        say("`grnkit responses` lists the genes that change there.")
    for column in ("group", "downstream_of", "targets") if symbols else ():
        table[column] = [named(genes, symbols, separator=",") for genes in table[column]]
    size = f"{counted(table['regulator'].nunique(), 'regulator')} x {counted(len(contrasts), 'contrast')}"
    finish(table, out, size)


def _print_calls(contrast: str, calls: pd.DataFrame, symbols: Mapping[str, str]) -> None:
    from grnkit.analysis.driver_tests import CALLED
    from grnkit.cli.text import print_table, say
    from grnkit.core import counted

    say(f"{contrast}: {counted(len(calls), 'driver')} at a false-discovery rate of {CALLED:.0%}.")
    lines = []
    for call in calls.head(_SHOWN).to_dict("records"):
        evidence = [named(call["targets"], symbols, _SHOWN_GENES)]
        if call["group"]:
            evidence.append(f"cannot be told from {named(call['group'], symbols, _SHOWN_GENES)}")
        if call["downstream_of"]:
            evidence.append(f"downstream of {named(call['downstream_of'], symbols)}")
        change = call["direction"] + at_time(call["when"])
        figures = f"{call['score']:.1f}", f"{call['fdr']:.2g}"
        lines.append((named(call["regulator"], symbols), change, *figures, "; ".join(evidence)))
    print_table([("", "", "score", "fdr", "targets"), *lines])
    print()
