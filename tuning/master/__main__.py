"""Train the master's weights: first "danger", and then "wins" and "score" in any order."""

import argparse
from collections.abc import Callable
from functools import partial

import numpy as np

import rummisim as rs
from rummisim.games.rummikub.ladder import read_weights, weights_file
from tuning.challengers import challenger
from tuning.master.classroom import Table
from tuning.master.danger import fit_danger
from tuning.master.policy import like_expert, train, unsure
from tuning.master.schedule import DANGER_TABLES, FIRST_COURSE, SECOND_COURSE, THIRD_COURSE
from tuning.network import Floats

# No study, test or search for exploits plays these.
SEEDS = {
    "danger": 900_011,
    "wins": 900_012,
    "score": 900_013,
    "second course": 900_014,
    "reply": 900_002,
    "third course": 900_015,
}
ROUNDS = {
    "danger": 12,
    "wins": 300,
    "score": 280,
    "second course": 140,
    "reply": 40,
    "third course": 100,
}
_BY_LINE = 16


def danger() -> Floats:
    seed = SEEDS["danger"]
    player = like_expert(np.random.default_rng(seed), "wins")
    return fit_danger(DANGER_TABLES, player, rounds=ROUNDS["danger"], seed=seed)


def first_course(aim: str) -> Floats:
    start = like_expert(np.random.default_rng(SEEDS[aim]), aim)
    return as_saved(_study(aim, FIRST_COURSE, start, aim=aim))


def second_course(policy: Floats) -> Floats:
    return as_saved(_study("second course", SECOND_COURSE, unsure(policy, 0.35)))


def third_course(policy: Floats) -> Floats:
    """Go on from the reply that exploits a policy at a table of three.

    The reply sheds safe tiles where the policy waits. Self-play does not find that, because a
    policy that is sure of waiting seldom tries anything else for several turns in a row.
    """
    three, former = rs.Rules(players=3), [challenger("response", policy=policy)]
    start = unsure(policy, 0.5)
    reply = _study("reply", [Table(three, former, 1_500)], start, has_other_plays=True)
    return _study("third course", [Table(three, former, 900), *THIRD_COURSE], reply)


def _study(
    name: str,
    tables: list[Table],
    start: Floats,
    *,
    aim: str = "wins",
    has_other_plays: bool = False,
) -> Floats:
    assessor, rounds, seed = read_weights("master", "danger"), ROUNDS[name], SEEDS[name]
    return train(
        tables, start, assessor, aim=aim, rounds=rounds, seed=seed, has_other_plays=has_other_plays
    )


def as_text(weights: Floats) -> str:
    rows = np.array_split(weights, range(_BY_LINE, len(weights), _BY_LINE))
    return "".join(" ".join(f"{weight:.4f}" for weight in row) + "\n" for row in rows)


def as_saved(weights: Floats) -> Floats:
    """Round as a file does, so that the next course can also be repeated from one."""
    return np.array(as_text(weights).split(), np.float32)


TRAINERS: dict[str, Callable[[], Floats]] = {
    "danger": danger,
    "wins": lambda: third_course(second_course(first_course("wins"))),
    "score": partial(first_course, "score"),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="+", choices=list(TRAINERS))
    for name in parser.parse_args().names:
        weights_file("master", name).write_text(as_text(TRAINERS[name]()))


if __name__ == "__main__":
    main()
