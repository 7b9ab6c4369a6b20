"""The kernel that slides 16 weight matrices along DNA at once."""

from typing import Any, NamedTuple

from grnkit.core import Array
from grnkit.kernels.compiling import as_pointers, f32, inlined, kernel
from grnkit.kernels.lanes import LANES, Vector, load, splat, store

STEP = 4  # the length of each region is a multiple of this


class Scan(NamedTuple):
    """A matrix is cut into pieces as long as a word, and each piece is a table with a factor per word."""

    word_length: int
    table_size: int  # possible words x lanes
    pieces: int
    tables: Array  # pieces x possible words x lanes
    words: Array  # for each position, the number of the word that starts there, times the lanes
    regions: int
    bounds: Array  # where each region starts, and where the last ends
    sums: Array  # the result, regions x lanes


@inlined
def _factors(scan: Any, position: int, piece: int) -> Vector:
    return load(scan.tables, piece * scan.table_size + scan.words[position + piece * scan.word_length])


@kernel
def sum_products(record: Any) -> None:
    """For each region and matrix, add up over all positions the product of the pieces' factors."""
    scan = as_pointers(record)
    for region in range(scan.regions):
        total = splat(f32(0))
        # Four positions at a time, so that the processor has independent products to work on.
        for at in range(scan.bounds[region], scan.bounds[region + 1], STEP):
            first, second = _factors(scan, at, 0), _factors(scan, at + 1, 0)
            third, fourth = _factors(scan, at + 2, 0), _factors(scan, at + 3, 0)
            for piece in range(1, scan.pieces):
                first = first * _factors(scan, at, piece)
                second = second * _factors(scan, at + 1, piece)
                third = third * _factors(scan, at + 2, piece)
                fourth = fourth * _factors(scan, at + 3, piece)
            total = total + ((first + second) + (third + fourth))
        store(scan.sums, region * LANES, total)
