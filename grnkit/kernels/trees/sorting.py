"""Sort 16 sequences at once, one per lane, with comparisons that do not depend on the data.

Blocks of up to 16 keys are sorted in registers by Batcher's merge exchange, then joined by bitonic
merges, three or four stages of a merge at a time (Knuth, TAOCP volume 3, 5.2.2 and 5.3.4).
"""

from typing import Any

from llvmlite import ir
from numba import types

from grnkit.kernels.compiling import Pointer, inlined, outlined, primitive
from grnkit.kernels.lanes import CAN_PERMUTE, LANES, emit_load, emit_store, splat, store

Network = list[tuple[int, int]]
# Lanes sorted at a time. Without AVX-512, a block of whole vectors would not fit in the registers.
_WIDTH = LANES if CAN_PERMUTE else LANES // 2


def _merge_exchange(size: int) -> Network:
    pairs, p = [], size // 2
    while p:
        q, r, d = size // 2, 0, p
        while d:
            pairs += [(i, i + d) for i in range(size - d) if i & p == r]
            q, r, d = q // 2, p, q - p
        p //= 2
    return pairs


def _half_cleaners(size: int, gap: int) -> Network:
    """Compare keys `gap` apart, then half as far, and so on down to neighbours."""
    return [(i, i + gap) for i in range(size) if not i & gap] + _half_cleaners(size, gap // 2) if gap else []


def _emit_network(builder: Any, keys: Any, offsets: list[Any], network: Network) -> None:
    register = ir.VectorType(ir.IntType(32), _WIDTH)
    held = [emit_load(builder, keys, at, register) for at in offsets]
    for i, j in network:
        ordered = builder.icmp_unsigned("<", held[i], held[j])
        smaller = builder.select(ordered, held[i], held[j])
        larger = builder.select(ordered, held[j], held[i])
        held[i], held[j] = smaller, larger
    for at, vector in zip(offsets, held, strict=True):
        emit_store(builder, keys, at, vector)


def _in_registers(size: int, network: Network) -> Any:
    """A kernel (keys, lower, upper, step, n) that runs a network on `size` keys, `step` apart.

    Half of them start at `lower` and half at `upper`. Key n stands for every key past the end.
    """

    @primitive
    def run(_: Any, keys: Any, lower: Any, upper: Any, step: Any, n: Any) -> Any:
        def emit(context: Any, builder: Any, _: Any, args: Any) -> None:
            keys, lower, upper, step, n = args
            places = [
                builder.add(at, builder.mul(step, n.type(i)))
                for at in (lower, upper)
                for i in range(size // 2)
            ]
            places = [builder.select(builder.icmp_unsigned("<", at, n), at, n) for at in places]
            places = [builder.mul(at, n.type(LANES)) for at in places]
            for first_lane in range(0, LANES, _WIDTH):
                offsets = [builder.add(at, n.type(first_lane)) for at in places]
                _emit_network(builder, keys, offsets, network)

        return types.void(keys, types.intp, types.intp, types.intp, types.intp), emit

    return run


_sort_4, _sort_8, _sort_16 = (_in_registers(size, _merge_exchange(size)) for size in (4, 8, 16))
_clean_4, _clean_8, _clean_16 = (_in_registers(size, _half_cleaners(size, size // 2)) for size in (4, 8, 16))
_fold_8 = _in_registers(8, [(i, 7 - i) for i in range(4)] + _half_cleaners(8, 2))


@outlined
def _sort_many(keys: Pointer, n: int) -> None:
    for at in range(0, n, 16):
        _sort_16(keys, at, at + 8, 1, n)
    size = 16
    while size < n:
        size *= 2
        step = size // 8
        for block in range(0, n - size // 2, size):
            for i in range(step):
                _fold_8(keys, block + i, block + 5 * step - 1 - i, step, n)
        end = min(n, (n + size // 2 - 1) & -size)  # a last block with no second half is sorted already
        while step > 16:
            step //= 8
            for block in range(0, end, 8 * step):
                for at in range(block, min(block + step, n - step)):
                    _clean_8(keys, at, at + 4 * step, step, n)
        for at in range(0, end, step):
            if step == 4:
                _clean_4(keys, at, at + 2, 1, n)
            elif step == 8:
                _clean_8(keys, at, at + 4, 1, n)
            else:
                _clean_16(keys, at, at + 8, 1, n)


@inlined
def sort_lanes(keys: Pointer, n: int) -> None:
    """Sort each lane of the first n vectors. Vector n is overwritten."""
    store(keys, n * LANES, splat(0xFFFFFFFF))
    if n <= 4:
        _sort_4(keys, 0, 2, 1, n)
    elif n <= 8:
        _sort_8(keys, 0, 4, 1, n)
    else:
        _sort_many(keys, n)
