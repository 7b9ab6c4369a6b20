"""The kernel that slides 16 weight matrices along DNA at once."""

from typing import Any, NamedTuple

from grnkit.core import Array
from grnkit.kernels.compiling import as_pointers, f32, kernel
from grnkit.kernels.lanes import LANES, load, splat, store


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


@kernel
def sum_products(record: Any) -> None:
    """For each region and matrix, add up over all positions the product of the pieces' factors."""
    scan = as_pointers(record)
    for region in range(scan.regions):
        total = splat(f32(0))
        for position in range(scan.bounds[region], scan.bounds[region + 1]):
            product = load(scan.tables, scan.words[position])
            for piece in range(1, scan.pieces):
                word = scan.words[position + piece * scan.word_length]
                product = product * load(scan.tables, piece * scan.table_size + word)
            total = total + product
        store(scan.sums, region * LANES, total)
