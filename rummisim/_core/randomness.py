"""Random streams: SplitMix64 (Steele, Lea and Flood, 2014).

A stream depends on the seed, the game and its purpose alone, so nothing that happens in one game,
or at one seat, can change another's numbers.
"""

import math

import numpy as np

from rummisim._core.compiler.jit import Record, entry_point, inlined, kernel
from rummisim._core.compiler.vectors import Vector, true_lanes

SHUFFLE_STREAM, ARRANGE_STREAM, FIRST_SEAT_STREAM = range(3)

RANDOM = np.dtype([("state", np.uint64)], align=True)
Random = Record

_BITS = 52
_GAMMA = np.uint64(0x9E3779B97F4A7C15)
_INVERSE_GAMMA = np.uint64(pow(int(_GAMMA), -1, 2**64))
_MIX_1 = np.uint64(0xBF58476D1CE4E5B9)
_MIX_2 = np.uint64(0x94D049BB133111EB)


@kernel
def scramble(bits: int) -> int:
    mixed = np.uint64(bits) + _GAMMA
    mixed = (mixed ^ (mixed >> np.uint64(30))) * _MIX_1
    mixed = (mixed ^ (mixed >> np.uint64(27))) * _MIX_2
    return np.int64(mixed ^ (mixed >> np.uint64(31)))  # type: ignore[return-value]


@kernel
def stream(seed: int, game: int, purpose: int) -> int:
    return scramble(scramble(scramble(seed) ^ game) ^ purpose)


@kernel
def _next_bits(random: Random) -> int:
    bits = scramble(np.int64(random.state))  # type: ignore[arg-type]
    random.state += _GAMMA
    return bits & (1 << _BITS) - 1


@kernel
def below(random: Random, limit: int) -> int:
    """Return a number from 0 to `limit - 1`. Limits up to 1,024 are even to one part in 2**42."""
    return _next_bits(random) * limit >> _BITS


@kernel
def uniform(random: Random) -> float:
    return _next_bits(random) / (1 << _BITS)


@entry_point
def next_random(random: Random) -> float:
    """Draw from a stream in Python."""
    return uniform(random)


@kernel
def peek(random: Random, key: int) -> float:
    """Return a uniform number that belongs to a stream and a key, without moving the stream on."""
    bits = scramble(np.int64(random.state) ^ scramble(key))  # type: ignore[arg-type]
    return (bits & (1 << _BITS) - 1) / (1 << _BITS)


@inlined
def happen(keys: Vector, chance: float) -> int:
    """Return as bits the lanes whose keys scramble to a uniform number below a chance."""
    mixed = keys + _GAMMA
    mixed = (mixed ^ mixed >> 30 & (1 << 34) - 1) * _MIX_1
    mixed = (mixed ^ mixed >> 27 & (1 << 37) - 1) * _MIX_2
    mixed = mixed ^ mixed >> 31 & (1 << 33) - 1
    return true_lanes(mixed & (1 << _BITS) - 1 < math.ceil(chance * (1 << _BITS)))


@kernel
def lasting_key(random: Random) -> int:
    """Return a key that belongs to a stream, and stays the same as the stream moves on.

    Divided by its step, the state counts up by one, so its high half changes once in 2**32 draws.
    """
    return scramble(random.state * _INVERSE_GAMMA >> np.uint64(32))
