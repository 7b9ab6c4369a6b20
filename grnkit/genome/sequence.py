"""The bases of some regions, from a FASTA file that is read once, a chromosome at a time."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from grnkit.core import Array, InputError, some
from grnkit.genome.annotation import Annotation
from grnkit.genome.regions import Regions
from grnkit.io.limits import require_memory
from grnkit.io.tables.opening import open_bytes

UNKNOWN_BASE = 4  # A, C, G and T are 0 to 3
_CODES = bytes(b"ACGT".find(letter) % 5 for letter in bytes(range(256)).upper())
_BLOCK = 2**22
_ADVICE = "Take both from the same release of the same assembly."


def read_regions(path: Path, genes: Annotation, regions: Regions) -> tuple[list[Array], list[str]]:
    """Return the coded bases of each region, and warnings. A genome that does not fit is refused."""
    require_memory((regions.ends - regions.starts).sum(), "The regions to scan", "Give narrower peaks.")
    sequences = [np.zeros(0, np.uint8)] * len(regions.starts)
    order = np.argsort(regions.chromosomes, kind="stable")
    bounds = np.searchsorted(regions.chromosomes[order], np.arange(len(genes.chromosome_names) + 1))
    lengths, names = np.zeros(len(genes.chromosome_names), int), []
    circular = np.isin(genes.chromosome_names, list(genes.circular))
    for name, bases in _chromosomes(path):
        names.append(name)
        number = genes.chromosome(name)
        if number < 0 or not len(bases):
            continue
        lengths[number] = len(bases)
        for row in order[bounds[number] : bounds[number + 1]]:
            start, end = regions.starts[row], regions.ends[row]
            if circular[number]:
                sequences[row] = bases.take(np.arange(start, end), mode="wrap")
            else:
                sequences[row] = bases[max(start, 0) : end].copy()

    room = lengths[genes.chromosomes]
    lacking = [genes.chromosome_names[number] for number in np.flatnonzero(lengths == 0)]
    if (room == 0).mean() > 0.5:
        raise InputError(
            f"{path} does not fit {genes.name}: most genes are on {some(lacking)}, and the genome has"
            f" {some(names)}. {_ADVICE}"
        )
    # On a circle, a gene may run on past the origin.
    beyond = (room > 0) & (np.where(circular[genes.chromosomes], genes.starts, genes.ends) > room)
    if beyond.any():
        gene = beyond.argmax()
        raise InputError(
            f"{path} does not fit {genes.name}: {genes.ids[gene]} ends at {genes.ends[gene]:,}, but"
            f" {genes.chromosome_names[genes.chromosomes[gene]]} has {room[gene]:,} bases. {_ADVICE}"
        )
    warning = f"{path} lacks {some(lacking)}, so {(room == 0).sum():,} genes get no regulators."
    return sequences, [warning] if lacking else []


def _chromosomes(path: Path) -> Iterator[tuple[str, Array]]:
    name, bases = None, bytearray()
    for block in _blocks(path):
        start = 0
        while start < len(block):
            title = block.find(b">", start)
            title = len(block) if title < 0 else title
            bases += block[start:title].translate(_CODES, delete=b" \t\r\n")
            if title == len(block):
                break
            if name is not None:
                yield name, np.frombuffer(bases, np.uint8)
            start = block.index(b"\n", title)
            name = next(iter(block[title + 1 : start].decode(errors="replace").split()), "")
            bases = bytearray()
        if name is None:
            break
    if name is None:
        raise InputError(f"{path} is not a FASTA file, which starts with a line such as >chr1.")
    yield name, np.frombuffer(bases, np.uint8)


def _blocks(path: Path) -> Iterator[bytes]:
    """Yield the file in large blocks of whole lines."""
    with open_bytes(path) as file:
        while block := file.read(_BLOCK):
            yield (block + file.readline()).replace(b"\r", b"\n") + b"\n"
