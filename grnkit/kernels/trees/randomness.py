"""Random numbers for kernels. The state is one uint64 in memory."""

import numpy as np

from grnkit.kernels.compiling import Pointer, i64, inlined
from grnkit.kernels.lanes import Vector, lane_numbers, to_floats

u64 = np.uint64


@inlined
def random_bits(state: Pointer) -> int:
    """The upper 32 bits of SplitMix64 (Steele, Lea and Flood 2014)."""
    z = state[0] = state[0] + u64(0x9E3779B97F4A7C15)
    z = (z ^ (z >> u64(30))) * u64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> u64(27))) * u64(0x94D049BB133111EB)
    return i64(z >> u64(32))


@inlined
def random_below(state: Pointer, limit: int) -> int:
    return (random_bits(state) * limit) >> 32


@inlined
def random_unit(state: Pointer) -> float:
    """Uniform on [0, 1)."""
    return random_bits(state) * 2.0**-32


@inlined
def random_lanes(state: Pointer) -> Vector:
    """32 random bits in each lane: one draw, spread by the finaliser of MurmurHash3."""
    z = lane_numbers() * 0x9E3779B9 + random_bits(state)
    z = (z ^ (z >> 16)) * 0x85EBCA6B
    return (z ^ (z >> 13)) * 0xC2B2AE35


@inlined
def random_units(state: Pointer) -> Vector:
    """Uniform on [0, 1) in each lane."""
    return to_floats(random_lanes(state) >> 9) * 2.0**-23
