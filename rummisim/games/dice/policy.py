"""Exact sums over every roll: the best dice to keep, and where a policy leads.

A table has an axis for each die. Each die is either kept or thrown again, so there are 7**9 partial
rolls. Both passes settle one die at a time, depth first, and so never hold them all at once.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Keeps = NDArray[np.uint16]  # bit d is set if die d is kept
Keys = NDArray[np.int64]

_AT_ONCE = 6  # dice settled by whole arrays, whose 7**6 entries fit the processor's cache


def best_keeps(worth: NDArray[Any]) -> tuple[Keeps, NDArray[np.int64]]:
    """Return each roll's best keep, and the mean `worth` that it leads to times `worth.size`.

    That product is a whole number, so ties are exact. They go to keeping the later dice.
    """
    keys = _best(worth, worth.size << worth.ndim, 0)
    keeps = keys.astype(np.uint16)
    keeps &= (1 << worth.ndim) - 1
    keys >>= worth.ndim
    return keeps, keys


def _best(totals: NDArray[Any], scale: int, die: int) -> Keys:
    """Return the best of `mean * scale + keep` over all keeps of the dice from `die` on."""
    if totals.ndim <= _AT_ONCE:
        return _best_at_once(totals, scale, die)
    thrown = _best(totals.sum(axis=0, dtype=np.int64), scale // len(totals), die + 1)
    best = np.empty(totals.shape, np.int64)
    for side, kept in enumerate(totals):
        np.maximum(_best(kept, scale, die + 1) + (1 << die), thrown, out=best[side])
    return best


def _best_at_once(totals: NDArray[Any], scale: int, die: int) -> Keys:
    keys = totals.astype(np.int64) * scale
    axes = range(keys.ndim)
    for axis in reversed(axes):  # give each die one more side, which stands for throwing it again
        thrown = keys.sum(axis, keepdims=True) // keys.shape[axis]
        keys = np.concatenate([keys, thrown], axis)
    for axis in axes:
        kept, thrown = np.split(keys, [-1], axis)
        keys = np.maximum(kept + (1 << die + axis), thrown)
    return keys


def after_reroll(chances: Floats, keeps: Keeps) -> Floats:
    """Return the chance of each roll after one reroll, given that before it and what is kept."""
    shape = keeps.shape
    ends = np.bincount(keeps.ravel(), minlength=1 << len(shape)).cumsum()
    by_keep = np.split(np.argsort(keeps, axis=None, kind="stable").astype(np.int32), ends[:-1])
    tables = (_by_kept_sides(chances, rolls, keep) for keep, rolls in enumerate(by_keep))
    return _merged(tables, len(shape))


def _by_kept_sides(chances: Floats, rolls: NDArray[np.int32], keep: int) -> Floats:
    """Return what these rolls give to each next one, with axes of length 1 for the thrown dice."""
    shape = [sides if keep >> die & 1 else 1 for die, sides in enumerate(chances.shape)]
    places = np.zeros(len(rolls), np.int32)
    for die, sides in enumerate(shape):
        if sides > 1:
            places = places * sides + rolls // math.prod(chances.shape[die + 1 :]) % sides
    table = np.zeros(math.prod(shape))
    np.add.at(table, places, chances.ravel()[rolls] * (len(table) / chances.size))
    return table.reshape(shape)


def _merged(tables: Iterator[Floats], dice: int) -> Floats:
    """Add up the next 2**dice tables, small ones first."""
    if dice == 0:
        return next(tables)
    thrown, kept = _merged(tables, dice - 1), _merged(tables, dice - 1)
    kept += thrown
    return kept
