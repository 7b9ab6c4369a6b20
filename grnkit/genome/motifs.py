"""Binding motifs from JASPAR, MEME and CIS-BP files, and the genes that they belong to."""

import re
from collections.abc import Iterator
from pathlib import Path

import attrs
import numpy as np

from grnkit.core import Floats, InputError
from grnkit.genome.annotation import Annotation
from grnkit.io.headings import plain
from grnkit.io.tables.opening import lines_of, open_text
from grnkit.io.tables.table import TextTable

MAX_WIDTH = 50  # the likelihood ratio of a longer site could overflow single precision
_NUMBER = r"-?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
_ROW = re.compile(rf"(?:([ACGTUacgtu])[\s:|\[]+|\[\s*)?({_NUMBER}(?:[\s,]+{_NUMBER})*)[\s\]]*")
_CISBP_NAME = re.compile(r"(TF Name|Gene|Motif)(?:\t\s*|\s+(?=\S+$))(\S.*)")
# What databases write around a name: MA0004.1.Arnt, AHR_HUMAN.H11MO.0.B, (Abf1)_(Saccharomyces), RORA(var.2)
_CORE_OF_NAME = re.compile(r"(?:MA\d+\.\d+[._]|M\d+_\d\.\d+_|\()?([^_.()/]*)")


@attrs.frozen(eq=False)
class Motif:
    names: tuple[str, ...]  # whatever the file calls it, with the likeliest name of a gene first
    frequencies: Floats  # positions x ACGT; each row sums to 1

    def genes(self, annotation: Annotation) -> tuple[str, ...]:
        """Return the ids of the genes whose protein binds this motif: two for a dimer such as FOS::JUN."""
        for name in self.names:
            found = [gene for part in re.split("::|[+,]", name) for gene in _genes_called(part, annotation)]
            if found:
                return tuple(dict.fromkeys(found))
        return ()


def _genes_called(name: str, annotation: Annotation) -> tuple[str, ...]:
    core = _CORE_OF_NAME.match(name)
    return annotation.find(name) or annotation.find(core[1] if core else name)


def read_motifs(path: Path) -> list[Motif]:
    """Read a file of motifs, or a folder of such files, as CIS-BP and JASPAR offer them."""
    files = [path]
    if path.is_dir():
        files = sorted(
            file for file in path.rglob("*") if re.search(r"\.(txt|jaspar|meme|pfm|pwm)", file.name)
        )
    motifs = [motif for file in files if not _describes_factors(file) for motif in _motifs_in(file)]
    if not motifs:
        raise InputError(f"{path} holds no motifs in the format of JASPAR, MEME or CIS-BP.")
    factors = _cisbp_factors(path)
    return [
        attrs.evolve(motif, names=(*names, *motif.names))
        for motif in motifs
        for names in factors.get(motif.names[-1], [()])
    ]


def _describes_factors(file: Path) -> bool:
    return file.name.lower().startswith(("tf_information", "readme"))


def _cisbp_factors(path: Path) -> dict[str, list[tuple[str, ...]]]:
    """Return the gene ids and names of each motif's factors, by the table beside CIS-BP's matrices."""
    folders = [path, path.parent] if path.is_dir() else [path.parent, path.parent.parent]
    tables = (file for folder in folders for file in sorted(folder.glob("TF_Information*")))
    file = next(tables, None)
    if file is None:
        return {}
    table = TextTable.find(file, "table of factors")
    headings, cells = [plain(heading) for heading in table.header], table.cells()
    if "motifid" not in headings:
        raise InputError(f"{file} has no column Motif_ID.")
    names = [headings.index(heading) for heading in ("dbid", "tfname") if heading in headings]
    factors: dict[str, list[tuple[str, ...]]] = {}
    for motif, *called in cells[[headings.index("motifid"), *names]].drop_duplicates().to_numpy():
        factors.setdefault(motif, []).append(tuple(called))
    return factors


def _motifs_in(path: Path) -> Iterator[Motif]:
    """In each format, a motif is some lines that name it and then a run of lines of numbers."""
    names: list[str] = []
    rows: list[re.Match[str]] = []
    layout = "row per base"
    with open_text(path) as handle:
        for line in (*map(str.strip, lines_of(handle, str(path))), "end"):
            if not line or line.startswith("#"):
                continue
            if row := _ROW.fullmatch(line):
                rows.append(row)
                continue
            if rows and layout != "no matrix":
                yield _motif(names or [path.stem], rows, layout, path)
                names = []
            rows, words = [], line.lower().split()
            if line.startswith(">"):
                names, layout = line[1:].split()[:2][::-1], "row per base"
            elif line.startswith("MOTIF"):
                names, layout = line.split()[2:0:-1], "no matrix"
            elif named := _CISBP_NAME.fullmatch(line):
                names = [named[2]] if named[1] == "TF Name" else [*names, named[2]]
            elif words[0] == "letter-probability":
                layout = "row per position"
            elif words == ["pos", "a", "c", "g", "t"]:
                layout = "numbered row per position"
            elif words == ["a", "c", "g", "t"]:
                layout = "row per position"
            elif sorted(words[-4:]) == ["a", "c", "g", "t"] != words[-4:]:
                raise InputError(f"{path}: the columns of a motif must be in the order A, C, G, T.")
            elif layout != "row per base" or words[0] == "meme":
                layout = "no matrix"  # MEME's other tables


def _motif(names: list[str], rows: list[re.Match[str]], layout: str, path: Path) -> Motif:
    if all(row[1] for row in rows):
        rows = sorted(rows, key=lambda row: row[1].upper())
    numbers = [row[2].replace(",", " ").split() for row in rows]
    if len(set(map(len, numbers))) > 1:
        raise InputError(f"{path}: the rows of motif {names[0]} differ in length.")
    counts = np.array(numbers, float)
    if layout == "numbered row per position":
        counts = counts[:, 1:]
    elif layout == "row per base" and len(counts) == 4:
        counts = counts.T
    if counts.shape[1] != 4:
        raise InputError(f"{path}: motif {names[0]} does not have the four bases of DNA.")
    if (counts < 0).any() or not np.isfinite(counts).all():
        raise InputError(f"{path}: motif {names[0]} holds log odds. Give counts or frequencies.")
    if len(counts) > MAX_WIDTH:
        raise InputError(f"{path}: motif {names[0]} has {len(counts):,} positions; the limit is {MAX_WIDTH}.")
    counts[counts.sum(axis=1) == 0] = 1
    return Motif(tuple(names), counts / counts.sum(axis=1, keepdims=True))


def similarities(motifs: list[Motif]) -> Floats:
    """Return the cosine between each two motifs, at their best offset and strand.

    The vectors are the frequencies less 1/4, so that a position that takes any base counts for nothing.
    """
    width = max(len(motif.frequencies) for motif in motifs)
    vectors = np.zeros((2, len(motifs), 4 * width), np.float32)
    for row, motif in enumerate(motifs):
        centred = motif.frequencies.ravel() - 0.25
        centred /= np.linalg.norm(centred) or 1
        vectors[:, row, : len(centred)] = centred, centred[::-1]  # reversing ACGT complements it too
    best = np.zeros((len(motifs), len(motifs)), np.float32)
    for shift in range(0, 4 * width, 4):
        for first, second in [(0, 0), (0, 1), (1, 0)]:
            np.maximum(best, vectors[first, :, shift:] @ vectors[second, :, : 4 * width - shift].T, out=best)
    return np.maximum(best, best.T)
