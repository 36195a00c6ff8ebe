"""Tune the expert's weights by self-play and against the whole ladder.

Those for wins start from nothing, and those for score start from those for wins.
"""

import argparse
from collections.abc import Iterator

import numpy as np

import rummisim as rs
from rummisim.games.rummikub.ladder import weights_file
from tuning.expert.learner import LEARNER
from tuning.expert.training import Table, train

SEED = 900_001  # no study or test plays this seed
ROUNDS = {"wins": 170, "score": 70}

# Games a round of one learner against a table of each rival, by rules.
_SCHEDULE = {
    rs.Rules(): {
        "greedy": 500,
        "hoarder": 400,
        "keeper": 240,
        "minimal": 120,
        LEARNER: 400,
        "points": 40,
        "random": 40,
        "casual": 16,
        "novice": 12,
    },
    rs.Rules(players=2): {"hoarder": 200, LEARNER: 240, "greedy": 60, "keeper": 60, "minimal": 40},
    rs.Rules(players=3): {LEARNER: 90, "hoarder": 60, "greedy": 60},
    rs.Rules(jokers=0): {LEARNER: 60, "greedy": 60},
    rs.Rules(jokers=4): {LEARNER: 24, "greedy": 60},
    rs.Rules(players=6): {LEARNER: 24, "greedy": 60},
    rs.Rules.preset("xp"): {LEARNER: 24, "greedy": 60},
    rs.Rules.preset("double"): {LEARNER: 16, "greedy": 40},
}


def tables(rng: np.random.Generator) -> Iterator[Table]:
    for rules, rivals in _SCHEDULE.items():
        for rival, games in rivals.items():
            yield rules, [LEARNER] + [rival] * (rules.players - 1), games
    # Mixed tables and hoarders who give up early, so that it does not learn one rival's timing.
    for players in (2, 4, 4, 4):
        early = f"hoarder(pool={rng.integers(12)}, alarm={rng.integers(4)})"
        others = rng.choice([LEARNER, "greedy", "keeper", "hoarder", early], players - 1)
        yield rs.Rules(players=players), [LEARNER, *others.tolist()], 100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("aim", choices=["wins", "score"])
    aim = parser.parse_args().aim
    start = np.loadtxt(weights_file("expert", "wins")).ravel() if aim == "score" else None
    weights = train(tables, aim=aim, rounds=ROUNDS[aim], seed=SEED, start=start)
    np.savetxt(weights_file("expert", aim), weights.reshape(-1, 4), fmt="%.4f")


if __name__ == "__main__":
    main()
