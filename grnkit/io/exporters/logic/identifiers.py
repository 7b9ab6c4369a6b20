"""Names that other tools accept, and the table that leads back to the genes."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from grnkit.core import RuleSet
from grnkit.io.writing import write_table

UNSEEN = (
    "A pattern of inputs that the data never showed gives the gene's commonest level under a table rule,"
    " and follows the gate under an AND or OR. A node that was no target keeps its level."
)
# Words of the .bnet dialects, in any letter case; then those of NuSMV, through which pyboolnet checks models.
_BNET_WORDS = "targets factors true false and or not all any maj sumgt sumlt sumis timeis timegt timelt"
_NUSMV_WORDS = """
    MODULE DEFINE MDEFINE CONSTANTS VAR IVAR FROZENVAR INIT TRANS INVAR SPEC CTLSPEC LTLSPEC PSLSPEC COMPUTE
    NAME INVARSPEC FAIRNESS JUSTICE COMPASSION ISA ASSIGN CONSTRAINT SIMPWFF CTLWFF LTLWFF PSLWFF COMPWFF IN
    MIN MAX MIRROR PRED PREDICATES EX AX EF AF EG AG BU EBF ABF EBG ABG process array of boolean integer real
    word word1 bool signed unsigned extend resize sizeof uwconst swconst case esac mod next init union in xor
    xnor self count abs max min
"""
_RESERVED, _CASED = frozenset(_BNET_WORDS.split()), frozenset(_NUSMV_WORDS.split())


def identifiers(names: Sequence[str]) -> list[str]:
    """Keep each name that is safe, and give the others a safe one that no other has in any letter case."""
    wanted = [_safe(name) for name in names]
    result, taken = list(wanted), set()
    for at in sorted(range(len(names)), key=lambda at: wanted[at] != names[at]):
        number = 1
        while result[at].lower() in taken:
            number += 1
            result[at] = f"{wanted[at]}_{number}"
        taken.add(result[at].lower())
    return result


def _safe(name: str) -> str:
    safe = re.sub(r"[^A-Za-z0-9_]", "_", name)
    safe = safe if safe[:1].isalpha() else f"g_{safe}"
    return f"{safe}_" if len(safe) < 2 or safe.lower() in _RESERVED or safe in _CASED else safe


def write_names(rules: RuleSet, ids: Sequence[str], model_path: str | Path) -> None:
    """Write FILE.names.tsv beside the model: each identifier's gene, levels, and patterns left to default."""
    counts, sizes = rules.levels.counts, np.bincount(rules.owners, minlength=len(ids))
    patterns = np.append(counts, 1)[rules.inputs].prod(axis=1)
    table = {
        "identifier": ids,
        "gene": rules.levels.nodes,
        "levels": counts,
        **{
            f"cut_{at + 1}": np.where(np.isinf(cut), np.nan, cut)
            for at, cut in enumerate(rules.levels.cuts.T)
        },
        "patterns": patterns,
        "patterns_by_default": np.where(rules.held, 0, patterns - sizes),
    }
    write_table(pd.DataFrame(table), f"{model_path}.names.tsv")
