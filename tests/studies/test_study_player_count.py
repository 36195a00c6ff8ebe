"""The design of the player-count study, and its statistics against replayed games."""

import numpy as np
import pytest

import rummisim as rs
from rummisim.studies import _player_count as study


@pytest.mark.parametrize("preset", ["standard", "xp", "double"])
def test_the_usual_tables_get_the_boxes_on_sale(preset):
    grid = list(study._grid(rs.Rules.preset(preset)))
    usual = {rules.players: rules.tiles for rules in grid if study._is_usual(rules)}
    assert usual == {2: 106, 3: 106, 4: 106, 5: 160, 6: 160, 7: 212, 8: 212}
    assert len(grid) == 3 * 7 - 1  # 106 tiles cannot be dealt to eight


def test_other_rules_carry_over_to_every_box():
    grid = study._grid(rs.Rules(jokers=0, opening_points=50))
    assert {(rules.jokers, rules.opening_points) for rules in grid} == {(0, 50)}


def test_the_shortened_pools_have_their_stated_sizes():
    deals = study._shortened_pools(rs.Rules())
    assert [pool % 4 for pool in deals] == [3, 2, 1, 0, 3]
    for pool, deal in deals.items():
        assert len(rs.simulate(1, deal=deal, seed=1).replay(0).pool) == pool


def test_waits_and_scores_match_the_replays():
    results = rs.simulate(20, rules=rs.Rules(players=7), seed=1, threads=1)
    found = study._per_game(results)
    assert found["never_played"].any() and found["blocked"].any()
    for game in range(20):
        replay = results.replay(game)
        waits = [
            next((turn.number - 1 for turn in replay.turns[seat::7] if turn.played), np.nan)
            for seat in range(7)
        ]
        np.testing.assert_array_equal(found["turns_before_opening"][game], waits)
        np.testing.assert_array_equal(found["never_played"][game], np.isnan(waits))
        assert np.nanmean(found["winner_score"][game]) == replay.scores[replay.winner]
        assert np.nansum(found["loser_score"][game]) == -replay.scores[replay.winner]
        assert found["first_minus_last"][game] == {0: 1, 6: -1}.get(replay.winner, 0)
