"""What is known about every roll of a layout. Each table is made on first use, and then kept."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray

from rummisim._core.dice import scores as core
from rummisim.games.dice import policy, store
from rummisim.games.dice.layouts import Layout, packed, shape_of

REROLLS = 2
POINTS_MASK = (1 << core.BONUS_SHIFT) - 1
_OUTCOMES = len(core.BONUS_POINTS) << core.BONUS_SHIFT
_CHUNK = 2_000  # rolls scored between two chances to hear Ctrl-C


def expert_keeps(layout: Layout) -> policy.Keeps:
    """Return the dice to keep for the highest mean score, by rerolls left less one, and roll."""
    size = REROLLS * _rolls(layout)
    return store.table(layout, "expert_keeps", np.uint16, size, _plan).reshape(REROLLS, -1)


def expected_points(layout: Layout, sides: list[int], keep: int, rerolls: int) -> float:
    """Return the mean score after keeping these dice now, and playing best from then on."""
    reachable = tuple(side if keep >> die & 1 else slice(None) for die, side in enumerate(sides))
    if rerolls == 1:
        return float(np.mean(_outcomes(layout)[reachable] & POINTS_MASK))
    worth = store.table(layout, "worth", np.int32, _rolls(layout), _plan)
    return float(np.mean(worth.reshape(shape_of(layout))[reachable])) / _rolls(layout)


def outcome_chances(layout: Layout, strategy: str) -> policy.Floats:
    """Return the chance that a turn ends with each bonus and number of points."""
    name = f"chances_{strategy}"
    chances = store.table(layout, name, np.float64, _OUTCOMES, partial(_follow, name, strategy))
    return chances.reshape(len(core.BONUS_POINTS), -1)


def _rolls(layout: Layout) -> int:
    return math.prod(shape_of(layout))


def _outcomes(layout: Layout) -> NDArray[np.uint8]:
    flat = store.table(layout, "outcomes", np.uint8, _rolls(layout), _score_all)
    return flat.reshape(shape_of(layout))


def _score_all(layout: Layout) -> store.Tables:
    scorer, dice = np.zeros(1, core.SCORER)[0], packed(layout)
    outcomes, keeps = np.empty(_rolls(layout), np.uint8), np.empty(_rolls(layout), np.uint16)
    for first in range(0, len(outcomes), _CHUNK):
        chunk = slice(first, first + _CHUNK)
        core.score_rolls(scorer, dice, first, outcomes[chunk], keeps[chunk])
    return {"outcomes": outcomes, "greedy_keeps": keeps}


def _plan(layout: Layout) -> store.Tables:
    """Work back from the last throw. `worth` is with one reroll left, times the number of rolls."""
    last, totals = policy.best_keeps(_outcomes(layout) & POINTS_MASK)
    worth = totals.astype(np.int32)
    del totals
    first = policy.best_keeps(worth)[0]
    return {"expert_keeps": np.stack([last, first]), "worth": worth}


def _follow(name: str, strategy: str, layout: Layout) -> store.Tables:
    outcomes = _outcomes(layout)
    # Throwing dice again without looking at them changes no roll's chance.
    choices = list(expert_keeps(layout)[::-1]) if strategy == "expert" else []
    if strategy == "greedy":
        choices = [store.table(layout, "greedy_keeps", np.uint16, outcomes.size, _score_all)]
        choices *= REROLLS
    chances = np.full(outcomes.shape, 1 / outcomes.size)
    for keeps in choices:
        chances = policy.after_reroll(chances, keeps.reshape(outcomes.shape))
    totals = np.zeros(_OUTCOMES)
    np.add.at(totals, outcomes.ravel(), chances.ravel())
    return {name: totals}
