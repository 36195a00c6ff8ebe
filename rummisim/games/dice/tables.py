"""What is known about every roll of a layout. Each table is made on first use, and then kept."""

import math
import threading
import zlib
from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from rummisim._core.dice import scores as core
from rummisim._core.disk_cache import CacheFolder, digest
from rummisim.games.dice.rolls import Layout, packed, shape_of

REROLLS = 2
POINTS_MASK = (1 << core.BONUS_SHIFT) - 1
_OUTCOMES = len(core.BONUS_POINTS) << core.BONUS_SHIFT
_CHUNK = 2_000  # rolls scored between two chances to hear Ctrl-C

Floats = NDArray[np.float64]
Keeps = NDArray[np.uint16]  # bit d is set if die d is kept
Keys = NDArray[np.int64]

_AT_ONCE = 6  # dice settled by whole arrays, whose 7**6 entries fit the processor's cache

Tables = Mapping[str, NDArray[Any]]

LAYOUTS_ON_DISK = 8
SLOW_ROLLS = 200_000  # the tables of a layout with fewer are made again in a moment
_MEMORY_BYTES = 120_000_000

_MEMORY: dict[tuple[Layout, str], NDArray[Any]] = {}
_TABLE_LOCK = threading.RLock()  # so that the threads of a run make a table once


def expert_keeps(layout: Layout) -> Keeps:
    """Return the dice to keep for the highest mean score, by rerolls left less one, and roll."""
    size = REROLLS * _rolls(layout)
    return table(layout, "expert_keeps", np.uint16, size, _plan).reshape(REROLLS, -1)


def expected_points(layout: Layout, sides: list[int], keep: int, rerolls: int) -> float:
    """Return the mean score after keeping these dice now, and playing best from then on."""
    reachable = tuple(side if keep >> die & 1 else slice(None) for die, side in enumerate(sides))
    if rerolls == 1:
        return float(np.mean(_outcomes(layout)[reachable] & POINTS_MASK))
    worth = table(layout, "worth", np.int32, _rolls(layout), _plan)
    return float(np.mean(worth.reshape(shape_of(layout))[reachable])) / _rolls(layout)


def outcome_chances(layout: Layout, strategy: str) -> Floats:
    """Return the chance that a turn ends with each bonus and number of points."""
    name = f"chances_{strategy}"
    chances = table(layout, name, np.float64, _OUTCOMES, partial(_follow, name, strategy))
    return chances.reshape(len(core.BONUS_POINTS), -1)


def _rolls(layout: Layout) -> int:
    return math.prod(shape_of(layout))


def _outcomes(layout: Layout) -> NDArray[np.uint8]:
    flat = table(layout, "outcomes", np.uint8, _rolls(layout), _score_all)
    return flat.reshape(shape_of(layout))


def _score_all(layout: Layout) -> Tables:
    scorer, dice = np.zeros(1, core.SCORER)[0], packed(layout)
    outcomes, keeps = np.empty(_rolls(layout), np.uint8), np.empty(_rolls(layout), np.uint16)
    for first in range(0, len(outcomes), _CHUNK):
        chunk = slice(first, first + _CHUNK)
        core.score_rolls(scorer, dice, first, outcomes[chunk], keeps[chunk])
    return {"outcomes": outcomes, "greedy_keeps": keeps}


def _plan(layout: Layout) -> Tables:
    """Work back from the last throw. `worth` is with one reroll left, times the number of rolls."""
    last, totals = _best_keeps(_outcomes(layout) & POINTS_MASK)
    worth = totals.astype(np.int32)
    del totals
    first = _best_keeps(worth)[0]
    return {"expert_keeps": np.stack([last, first]), "worth": worth}


def _follow(name: str, strategy: str, layout: Layout) -> Tables:
    outcomes = _outcomes(layout)
    # Throwing dice again without looking at them changes no roll's chance.
    choices = list(expert_keeps(layout)[::-1]) if strategy == "expert" else []
    if strategy == "greedy":
        choices = [table(layout, "greedy_keeps", np.uint16, outcomes.size, _score_all)]
        choices *= REROLLS
    chances = np.full(outcomes.shape, 1 / outcomes.size)
    for keeps in choices:
        chances = _after_reroll(chances, keeps.reshape(outcomes.shape))
    totals = np.zeros(_OUTCOMES)
    np.add.at(totals, outcomes.ravel(), chances.ravel())
    return {name: totals}


# A table has an axis for each die. Each die is either kept or thrown again, so there are 7**9
# partial rolls. Both passes settle one die at a time, depth first, and so never hold them all at
# once.


def _best_keeps(worth: NDArray[Any]) -> tuple[Keeps, NDArray[np.int64]]:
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


def _after_reroll(chances: Floats, keeps: Keeps) -> Floats:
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


def table(
    layout: Layout, name: str, dtype: DTypeLike, size: int, make: Callable[[Layout], Tables]
) -> NDArray[Any]:
    """Return a flat, read-only table. If it is not kept, `make` gives it along with others."""
    with _TABLE_LOCK:
        found = _MEMORY.pop((layout, name), None)
        if found is None:
            found = _read(_folder(layout), name, np.dtype(dtype), size)
        if found is None:
            made = {key: each.ravel() for key, each in make(layout).items()}
            if np.prod(shape_of(layout)) >= SLOW_ROLLS:
                for key, each in made.items():
                    _folder(layout).write(key, zlib.compress(each.data, 1))
            _MEMORY.update({(layout, key): each for key, each in made.items() if key != name})
            found = made[name]
        found.flags.writeable = False
        _MEMORY[layout, name] = found
        while sum(each.nbytes for each in _MEMORY.values()) > _MEMORY_BYTES:
            del _MEMORY[next(iter(_MEMORY))]
        return found


def _read(folder: CacheFolder, name: str, dtype: np.dtype[Any], size: int) -> NDArray[Any] | None:
    packed = folder.read(name)
    if packed is None:
        return None
    content = zlib.decompress(packed, bufsize=size * dtype.itemsize + 1)
    return np.frombuffer(content, dtype) if len(content) == size * dtype.itemsize else None


def _folder(layout: Layout) -> CacheFolder:
    return CacheFolder("dice", digest(_code(), str(layout)), most=LAYOUTS_ON_DISK)


@cache
def _code() -> str:
    package = Path(__file__).parents[2]
    sources = "_core/dice/scores.py", "games/dice/rolls.py", "games/dice/tables.py"
    return "".join((package / source).read_text(encoding="utf-8") for source in sources)
