import pytest

import rummisim as rs
from tests.oracle.checker import check_game

pytestmark = pytest.mark.slow

HIGH_OPENING = rs.Rules(players=2, opening_points=300, table_on_opening_turn=True)
LARGEST_BOX = rs.Rules(players=8, colors=6, copies=4, jokers=8)


def test_a_run_goes_on_past_a_position_too_large():
    with pytest.warns(UserWarning, match="too large"):
        results = rs.simulate(15, rules=HIGH_OPENING, seed=1, threads=1)
    assert results.games["fallbacks"][14] > 0 == results.games["fallbacks"][:14].sum()
    replay = results.replay(14)
    assert check_game(replay, HIGH_OPENING).turns == results.games["turns"][14]


def test_eight_experts_play_on_in_the_largest_box():
    game, inexact_plays = rs.Game(LARGEST_BOX, seed=1, index=184), 0
    while game.turn < 420:  # the table is first too large on turn 364
        view = game.view()
        move = view.ask("expert")
        assert view.move_to(move.table).tiles == move.tiles
        inexact_plays += bool(move) and not move.exact
        game.play(move)
    assert inexact_plays > 5
