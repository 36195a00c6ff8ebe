"""The statistics of the study of the relatives, against replayed games and the hand adviser."""

from collections import Counter

import numpy as np

import rummisim as rs
from rummisim.studies import _relatives as study


def by_name(measure, results):
    return {(name, level): values for name, level, values in measure(results)}


def test_openings_match_the_replays():
    results = rs.simulate(60, rules="okey101", seed=1)
    found = by_name(study._of_openings, results)
    for game in range(60):
        replay = results.replay(game)
        opened = [any(turn.played for turn in replay.turns[seat:8:4]) for seat in range(4)]
        assert list(found["opened_by_round", 2][game]) == opened
        for seat, rack in enumerate(replay.racks[1:]):
            counts = Counter(map(str, rack))
            pairs = counts.pop("J", 0) + sum(count // 2 for count in counts.values())
            assert found["dealt_pairs_opening", None][game, seat] == (pairs >= 5)
        assert found["starter_dealt_either", None][game] == bool(replay.turns[0].played)
    assert 0 < found["dealt_pairs_opening", None].mean() < 1


def test_the_starters_lead_is_positive_when_it_does_better():
    for preset in ("american", "international"):
        results = rs.simulate(20, rules=preset, deal=rs.Deal(racks={0: "R1-7 B7-13"}), seed=1)
        assert (by_name(study._of_any_game, results)["starter_lead", None] > 0).all()


def test_shares_of_the_wins_leave_out_deals_that_nobody_won():
    results = rs.simulate(200, rules="okey101", seed=1)
    found = by_name(study._of_any_game, results)
    shares = [np.nanmean(found["share_of_wins", seat]) for seat in range(4)]
    assert found["unwon", None].mean() > 0.2 and np.isclose(sum(shares), 1)
