"""Train the master's weights: first "danger", and then "wins" and "score" in any order."""

import argparse
from collections.abc import Iterator
from itertools import islice

import numpy as np

import rummisim as rs
from rummisim._games.rummikub.master import read_weights, weights_file
from tuning.master.classroom import SELF, Table
from tuning.master.danger import fit_danger
from tuning.master.policy import like_expert, train, unsure
from tuning.network import Floats

SEEDS = {"danger": 900_011, "wins": 900_012, "score": 900_013}  # no study or test plays these
ROUNDS = {"danger": 12, "wins": 300, "score": 280}
# The policy for wins then takes a second course, which starts with this confidence in its plans.
_SECOND_SEED, _SECOND_ROUNDS, _SECOND_CONFIDENCE = 900_014, 140, 0.35

_BY_LINE = 16
_preset = rs.Rules.preset
# Games a round against each table of rivals, by rules. A round's log shows the first ten.
_SCHEDULE: dict[rs.Rules, dict[str, int]] = {
    rs.Rules(): {
        "expert": 1_600,
        SELF: 90,
        "wary_rider": 60,
        "free_rider": 30,
        "feeder": 30,
        f"{SELF} {SELF} wary_rider": 40,
        f"{SELF} {SELF} sprinter": 20,
        "greedy": 180,
        "hoarder": 90,
        "keeper": 90,
        "minimal": 30,
        "family": 30,
        f"expert {SELF} hoarder": 15,
    },
    rs.Rules(players=3): {
        "expert": 320,
        SELF: 60,
        "wary_rider": 50,
        "free_rider": 30,
        "feeder": 20,
        f"{SELF} wary_rider": 50,
        f"{SELF} sprinter": 20,
        "greedy": 40,
        "hoarder": 25,
    },
    rs.Rules(players=2): {"expert": 6, SELF: 2, "greedy": 10, "hoarder": 8, "keeper": 6},
    _preset("retail"): {"expert": 35, SELF: 10, "greedy": 35, "hoarder": 25, "keeper": 20},
    _preset("nz"): {"expert": 35, "greedy": 35, "hoarder": 40, "keeper": 15},
    _preset("mso"): {"expert": 4, "greedy": 5},
    _preset("four_jokers"): {"expert": 15, "greedy": 25, "hoarder": 15},
    _preset("xp"): {"expert": 8, "greedy": 25, "hoarder": 10},
    _preset("double"): {"greedy": 12, "hoarder": 5, "minimal": 10},
    _preset("river"): {"expert": 5, "greedy": 20, "hoarder": 8},
    _preset("machiavelli"): {"expert": 8, "greedy": 25, "hoarder": 15, "novice": 50},
    _preset("sabra"): {"greedy": 6},
    _preset("vatikan"): {"greedy": 6},
    _preset("french"): {"expert": 15, "greedy": 110, "keeper": 60},
    _preset("twist"): {"greedy": 20},
    rs.Rules(turn_seconds=30): {"greedy": 110},
    rs.Rules(turn_seconds=40): {"greedy": 50, "club": 15},
    rs.Rules(must_play="always"): {"greedy": 120},
    rs.Rules(partners=True): {f"expert {SELF} expert": 10, f"greedy {SELF} greedy": 15},
    rs.Rules(max_rounds=8): {"greedy": 25, SELF: 10},
    rs.Rules(rack_limit=18): {"expert": 10},
    rs.Rules(draw_penalty=10): {"greedy": 30, "expert": 15},
    rs.Rules(draw_count=2): {"greedy": 15, "expert": 8},
}
# The second course adds the tables at which the first leaves it behind the expert.
_WEAK_SPOTS: dict[rs.Rules, dict[str, int]] = {
    _preset("vatikan"): {"expert": 800, "greedy": 40, "hoarder": 20},
    _preset("machiavelli"): {"expert": 200},
    _preset("tournament"): {"expert": 150, "greedy": 30},
    _preset("pressman"): {"novice": 50},
}


def _tables(schedule: dict[rs.Rules, dict[str, int]]) -> list[Table]:
    return [
        Table(rules, rivals.split(), games)
        for rules, row in schedule.items()
        for rivals, games in row.items()
    ]


TABLES = _tables(_SCHEDULE)
# The assessor learns from the solver of the plain game, and most from long endgames.
DANGER_TABLES = [
    Table(rs.Rules(), ["expert"], 220),
    Table(rs.Rules(), ["greedy"], 150),
    Table(rs.Rules(), ["keeper", "hoarder", "greedy"], 80),
    Table(rs.Rules(players=3), ["expert"], 80),
    Table(rs.Rules(players=2), ["greedy"], 15),
    Table(_preset("xp"), ["expert", "greedy"], 15),
    Table(_preset("machiavelli"), ["expert", "greedy"], 20),
]


def versions(name: str, rounds: int) -> Iterator[Floats]:
    """Yield better and better weights."""
    seed = SEEDS[name]
    first = like_expert(np.random.default_rng(seed), "score" if name == "score" else "wins")
    if name == "danger":
        yield fit_danger(DANGER_TABLES, first, rounds=rounds, seed=seed)
        return
    policy = first
    for policy in islice(train(TABLES, first, read_weights("danger"), aim=name, seed=seed), rounds):
        yield policy
    if name == "wins":
        yield from islice(second_course(as_text(policy)), _SECOND_ROUNDS)


def second_course(saved: str) -> Iterator[Floats]:
    """Go on from weights as they are saved, so that this course can be repeated by itself."""
    start = unsure(np.array(saved.split(), np.float32), _SECOND_CONFIDENCE)
    tables = _tables(_WEAK_SPOTS) + TABLES
    return train(tables, start, read_weights("danger"), aim="wins", seed=_SECOND_SEED)


def as_text(weights: Floats) -> str:
    rows = np.array_split(weights, range(_BY_LINE, len(weights), _BY_LINE))
    return "".join(" ".join(f"{weight:.4f}" for weight in row) + "\n" for row in rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=list(SEEDS))
    for name in parser.parse_args().names:
        for weights in versions(name, ROUNDS[name]):
            weights_file(name).write_text(as_text(weights))


if __name__ == "__main__":
    main()
