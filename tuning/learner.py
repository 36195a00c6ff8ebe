"""An expert that picks its plans at random by their ratings, and writes down each decision."""

import math
from collections.abc import Sequence
from typing import Any

import numba
import numpy as np
from numba.extending import intrinsic
from numpy.typing import NDArray

import rummisim as rs
from rummisim._core.compiler.jit import Record
from rummisim._core.randomness import uniform
from rummisim._core.rummikub.bots.expert import PLANS, WEIGHTS, best_plan, carry_out, has_choice
from rummisim._core.rummikub.bots.features import FEATURES
from rummisim._games.rummikub.engine import Engine
from rummisim._games.rummikub.ladder import LADDER, Parameter, Rung
from rummisim._games.settings import checked_settings

LEARNER = "learner"
SEAT, PLAN, CHANCE = range(FEATURES, FEATURES + 3)  # the columns after the features

_LOG_ROWS, _COLUMNS = 8192, FEATURES + 3  # more rows than a game has turns
_log = np.zeros((_LOG_ROWS, _COLUMNS), np.float32)  # row 0 holds the count
_SCORE_SCALE = 100


@intrinsic
def _pointer(context: Any, address: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.inttoptr(args[0], context.get_value_type(numba.types.voidptr))

    return numba.types.voidptr(numba.types.int64), emit


@numba.njit
def _learner(view: Record) -> None:
    if not has_choice(view, 0):  # without glancing
        return
    chances, total, top = view.ratings, 0.0, view.ratings[best_plan(view)]
    for plan in range(PLANS):
        chances[plan] = math.exp(chances[plan] - top)
        total += chances[plan]
    roll, plan = uniform(view.random) * total, 0
    while plan < PLANS - 1 and roll >= chances[plan]:
        roll, plan = roll - chances[plan], plan + 1
    log = numba.carray(_pointer(int(view.parameters[WEIGHTS])), (_LOG_ROWS, _COLUMNS), np.float32)
    log[0, 0] += 1
    row = log[int(log[0, 0])]
    for index in range(FEATURES):
        row[index] = view.features[index]
    row[SEAT], row[PLAN], row[CHANCE] = view.public.seat, plan, chances[plan] / total
    carry_out(view, plan)


def enter(name: str, weights: NDArray[np.float32], *, learns: bool) -> None:
    """Add a player with these weights to the ladder, for this process. It follows their changes."""
    kernel = _learner if learns else LADDER["expert"].kernel
    log = {"log": Parameter(float(_log.ctypes.data))}
    LADDER[name] = Rung(kernel, log, lambda _: weights.tolist())


def play(
    rules: rs.Rules, lineup: Sequence[str], games: range, seed: int, aim: str
) -> list[tuple[NDArray[np.float32], float]]:
    """Return each learner's decisions in each game, with the reward that followed."""
    engine = Engine(
        checked_settings(rules=rules, strategies=lineup, seed=seed, rotate=True, deal=None)
    )
    episodes = []
    for index in games:
        _log[0, 0] = 0
        game, players = engine.play(index, 1)
        decisions = _log[1 : int(_log[0, 0]) + 1]
        for seat, player in enumerate(engine.settings.seated(index)):
            if str(player) == LEARNER:
                won, score = game["winner"][0] == seat, players["score"][0, seat]
                reward = float(won) if aim == "wins" else score / _SCORE_SCALE
                episodes.append((decisions[decisions[:, SEAT] == seat], reward))
    return episodes
