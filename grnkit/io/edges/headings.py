"""What the headings and words of edge lists mean. Case, spaces and punctuation are ignored."""

import re
from typing import NamedTuple

from grnkit.io.headings import plain, words

# A column of genes is headed by a word for its end of the edge, among words for the kind of name:
# TF, source_genesymbol, Name.Target, fromNode. In each list, an earlier word wins over a later one.
_ENDS = {
    "regulator": "regulator regulatory tf transcriptionfactor reg source from parent upstream factor regulon"
    " driver predictor controller regulatedby controlledby targetof src motifalt",
    "target": "target regulated tg tgt trg to child downstream sink destination dest dst response"
    " sequencename",  # FIMO has motif_alt_id and sequence_name
}
_KINDS_OF_NAME = (
    "genesymbol symbol genename name short gene node protein interactor entity locus tag id uniprot ncbi"
    " entrez ensembl hgnc official preferred standard systematic alt value list set"
)
_NAME = f"(?:(?:{'|'.join(_KINDS_OF_NAME.split())})s?)"
_NUMBERED = re.compile(rf"({_NAME}+)([12ab])({_NAME}*)|(var)([12])()")  # Gene1, protein2, ENTITYA
_ENRICHED = "(enriched|overlapping|overlap|bound|member)genes|leadingedge|coreenrichment|members"
_UNDIRECTED_NAMES = re.compile("protein|node|interactor|preferred")

# Columns of numbers, by what a larger number means. Again an earlier pattern wins.
NUMBERS = {
    "label": "label|gold(standard)?|truth|(is|true)?edge|exists|present",
    "score": "combined(score|confidences)|score|edgeweight|importance(tf2g)?|weight|confidence"
    "|probability|prob|value|.*(score|weight|importance|confidence|strength|likelihood|posterior).*"
    "|mi(values?)?|mutualinformation|z|coef.*|beta|p?cor(r|val|relation)?|rho|r|pearson|spearman|nes"
    "|(neg|minus)?log(10)?p(val|value)?",
    "force": "force",  # PANDA's z-score, in which negative is unlikely and not repressing
    "p-value": "p|(adj|adjusted)?[pq]val(ue)?s?(adj)?|padj(ust)?|fdr|q|eval(ue)?",
    "rank": "rank(ing)?",
}
SIGN = "sign|mor|regulation|effect|function|mode.*|.*sign|regulat.*(type|mode|effect|direction)|context"
SIGN_OR_WEIGHT = "type|interaction.*|direction|.*type|relation.*"
ACTIVATES = "(is|consensus)?(stimulation|activation|activating|activator)"
REPRESSES = "(is|consensus)?(inhibition|repression|repressing|repressor)"
GRADE = ".*(confidence|level|grade|evidence|tier).*"
BACKWARD = re.compile(r"<-+|(is.)?(regulated|controlled|activated|repressed|inhibited).by|(is.)?target.of")
SYMMETRIC = "cor(r|relation)?|pearson|spearman|rho|r|pcc|mi|mutualinformation"  # measures with no direction
DIRECTED = "(is)?directed"
# Columns that say nothing of an edge's strength, though they may hold numbers.
HARMLESS = (
    "|unnamed0|x|index|row|no|number|.*ids?|.*(pubmed|pmid|reference|entrez|taxon|year|date|peak|region).*"
    "|chr.*|start|end|strand|position|distance.*|(is)?directed|consensusdirection|selected"
    "|.*(description|comment|note|product|annotation|family|motif|size)s?|n(targets|genes)"
)

# Grades of confidence as weights: DoRothEA's levels, RegulonDB's in words and in letters, and plain words.
GRADES = (
    {"a": 1.0, "b": 0.8, "c": 0.6, "d": 0.4, "e": 0.2},
    {"confirmed": 1.0, "strong": 0.75, "weak": 0.4},
    {"c": 1.0, "s": 0.75, "w": 0.4},
    {"highest": 1.0, "high": 0.8, "medium": 0.6, "low": 0.4, "lowest": 0.2},
)
YES, NO = words("true yes"), words("false no")
_UP = re.compile(r"^(\+|->|up|pos)$|\b(activat|stimulat|induc|promotes|enhances|positive|up.?regulat)")
_DOWN = re.compile(r"^([-\u2212]|-\||down|neg)$|\b(inhibit|repress|suppress|negative|down.?regulat)")
_UNSIGNED = words("? +- -+ +/- unknown dual both regulates binds interacts pd pp controls-expression-of")


class NameColumn(NamedTuple):
    """What a heading says of a column of genes. Of two columns for one end, the smaller is preferred."""

    rank: int  # of the word for the end
    kind: int  # symbols come first, then names, then ids
    end: str  # "regulator", "target" or "either"
    directed: bool = True


def said(heading: str) -> str:
    return plain(re.sub(r"^\d+\)", "", heading))  # RegulonDB numbers its headings


def name_column(heading: str) -> NameColumn | None:
    """Return which end of the edge this heading names, or None if it does not name genes."""
    text = said(heading)
    kinds = ["symbol" in text, "genename" in text, "name" in text and "alt" not in text]
    kind = [*kinds, not re.search("id|locus|alt", text), True].index(True)
    for end, spellings in _ENDS.items():
        for rank, word in enumerate(spellings.split()):
            if word in text and re.fullmatch(f"{_NAME}*{word}s?{_NAME}*", text):
                return NameColumn(rank, kind, end)
    if numbered := _NUMBERED.fullmatch(text):
        end = "regulator" if (numbered[2] or numbered[5]) in "1a" else "target"
        return NameColumn(50, kind, end, directed=not _UNDIRECTED_NAMES.search(text))
    if re.fullmatch(f"{_NAME}+", text) and re.search("gene|symbol|locus", text):
        return NameColumn(100, kind, "either")
    if re.fullmatch(_ENRICHED, text):
        return NameColumn(101, kind, "either")
    return None


def sign_of(cell: str) -> int | None:
    """Return 1, -1, or 0 for a word that leaves the sign open. Return None for any other text."""
    text = cell.lower()
    up, down = bool(_UP.search(text)), bool(_DOWN.search(text))
    return up - down if up or down or text in _UNSIGNED or BACKWARD.fullmatch(text) else None
