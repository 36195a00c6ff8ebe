"""An expert that picks its plans at random by their ratings, and writes down each decision."""

import math
from collections.abc import Sequence

import numpy as np

import rummisim as rs
from rummisim._core.compiler.jit import Record, entry_point
from rummisim._core.randomness import uniform
from rummisim._core.rummikub.bots.expert import (
    EXPERT,
    FEATURES,
    PLANS,
    best_plan,
    carry_out,
    has_choice,
)
from rummisim.positions.bridge.conversion import new_records
from tuning.arena import WITNESS, Arena, Guest
from tuning.network import Floats

LEARNER = "learner"  # in a lineup
GAME, SEAT, PLAN, CHANCE = range(FEATURES, FEATURES + 4)  # the columns after the features

_ROWS = 1 << 17
_LOG = np.dtype(
    [
        ("expert", EXPERT),
        ("witness", WITNESS),
        ("count", np.int64),
        ("rows", np.float32, (_ROWS, CHANCE + 1)),
    ],
    align=True,
)
_SCORE_SCALE = 100


@entry_point
def _learn(view: Record, log: Record) -> None:
    expert = log.expert
    if not has_choice(view, expert, 0):  # without glancing
        return
    if log.count == _ROWS:
        raise ValueError("the learner's log is full; play fewer games at a time")
    chances, total, top = expert.ratings, 0.0, expert.ratings[best_plan(expert)]
    for plan in range(PLANS):
        chances[plan] = math.exp(chances[plan] - top)
        total += chances[plan]
    roll, plan = uniform(view.random) * total, 0
    while plan < PLANS - 1 and roll >= chances[plan]:
        roll, plan = roll - chances[plan], plan + 1
    row = log.rows[log.count]
    log.count += 1
    for index in range(FEATURES):
        row[index] = expert.survey.features[index]
    row[GAME], row[SEAT] = log.witness.game, view.public.seat
    row[PLAN], row[CHANCE] = plan, chances[plan] / total
    carry_out(view, expert, plan)


def play(
    rules: rs.Rules, lineup: Sequence[str], games: range, *, weights: Floats, seed: int, aim: str
) -> list[tuple[Floats, float]]:
    """Return each learner's decisions in each game, with the reward that followed."""
    guest = Guest(_learn, new_records(_LOG))
    arena, log = (
        Arena(rules, [guest if name == LEARNER else name for name in lineup]),
        guest.memory[0],
    )
    learners = [place for place, name in enumerate(lineup) if name == LEARNER]
    log["expert"]["weights"] = weights
    outcomes = arena.play(games, seed, log["witness"])
    rewards = outcomes.won if aim == "wins" else outcomes.scores / _SCORE_SCALE
    rows = log["rows"][: log["count"]]
    by_game = np.split(rows, np.searchsorted(rows[:, GAME], range(1, len(games))))
    return [
        (by_game[game][by_game[game][:, SEAT] == seat], float(rewards[game, seat]))
        for game, seat in np.argwhere(np.isin(outcomes.places, learners))
    ]
