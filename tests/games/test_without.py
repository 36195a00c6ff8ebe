"""Players that do not know some techniques."""

import numba
import pytest

import rummisim as rs
from tests.core.solvers.positions import TABLE_PRESETS
from tests.oracle.checker import check_game

OPENED = rs.Game(seed=1).view()


def solved(rack, table, **limits):
    return OPENED.solve(rack=rack, table=table, opened=True, **limits)


def moves_of(strategy, games, rules="standard"):
    """Yield every view of some games, with the move that the strategy made."""
    for index in range(games):
        game = rs.Game(rules=rules, seed=3, index=index)
        while not game.over:
            view = game.view()
            move = view.ask(strategy)
            yield view, move
            game.play(move)


@pytest.mark.parametrize("technique", rs.TECHNIQUES)
def test_a_player_never_uses_what_it_lacks_and_uses_the_rest(technique):
    player = rs.Strategy("club", miss=0, without=technique)
    rules = rs.Rules(opening_points=0)
    used = {name for _, move in moves_of(player, 8, rules) for name in move.techniques}
    assert technique not in used
    assert technique == "new_set" or used == set(rs.TECHNIQUES) - {technique}


@pytest.mark.parametrize(
    ("rack", "table", "without", "tiles", "techniques"),
    [
        ("R7 B3 K3", "R3-6", "extend", "B3 K3", ("borrow_end",)),
        ("R6 B3 K3", "R3-5", "extend", "R6 B3 K3", ("shift_run",)),
        ("R6 B3 K3", "R3-5", "shift_run", "R6", ("extend",)),
        ("B3 K3", "R3 R4 R5 J", "free_joker", "B3 K3", ("borrow_end",)),
        ("B3 K3", "R3 R4 R5 J", "borrow_end", "B3 K3", ("free_joker",)),
        ("B3 K3", "R3 R4 R5 J", ("borrow_end", "free_joker"), "", ()),
        ("B8 R6 K6", "B6-11", "split_run", "R6 K6", ("borrow_end",)),
        ("R9-11 B2", "B3-5", "new_set", "B2", ("extend",)),
    ],
)
def test_it_finds_the_other_play(rack, table, without, tiles, techniques):
    move = solved(rack, table, sets=3, without=without)
    assert str(move.tiles) == tiles
    assert move.techniques == techniques


@pytest.mark.parametrize("technique", ["extend", "split_run", "free_joker", "regroup"])
def test_a_move_that_needs_nothing_unknown_is_not_lost(technique):
    kept = 0
    for view, move in moves_of("greedy(sets=3)", 4):
        if move and technique not in move.techniques and len(move.techniques) == 1:
            kept += 1
            assert view.solve(sets=3, without=technique)
    assert kept > 10


@pytest.mark.slow
@pytest.mark.parametrize("preset", TABLE_PRESETS)
def test_every_preset_keeps_to_it(preset):
    rules, lacking = rs.Rules.preset(preset), {"borrow_end", "free_joker", "regroup"}
    for name in ("family", "champion"):
        player = rs.Strategy(name, without=lacking)
        replay = rs.simulate(1, rules=rules, strategies=player, seed=3).replay(0)
        check_game(replay, rules, limited_seats=range(rules.players))
        assert not any(lacking & set(move.techniques) for _, move in moves_of(player, 1, rules))


def test_its_label_reads_back_and_a_saved_run_replays(tmp_path):
    player = rs.Strategy("family", without=["free_joker", "split_run"])
    assert str(player) == "family(without=split_run+free_joker)"
    typed = "family(without=('split_run', 'free_joker'), sets=3)"
    assert OPENED.ask(typed) == OPENED.ask(player)
    assert rs.Strategy("family", without=[]) == rs.Strategy("family")
    run = rs.simulate(3, strategies=str(player), seed=1)
    run.save(tmp_path / "run")
    assert str(rs.load(tmp_path / "run").replay(2)) == str(run.replay(2))
    with pytest.raises(ValueError, match=r"without takes names from .* got 'split'"):
        rs.Strategy("family", without="split")


@pytest.mark.slow
def test_a_users_bot_plays_as_the_built_in_player():
    def bot(view):
        return view.solve(sets=3, blind=0.2, blind_turns=3.0, without="split_run+free_joker")

    same = "greedy(sets=3, blind=0.2, blind_turns=3, without=split_run+free_joker)"
    runs = [rs.simulate(4, strategies=each, seed=1) for each in (same, bot, numba.njit(bot))]
    assert len({tuple(run.games["fingerprint"]) for run in runs}) == 1
