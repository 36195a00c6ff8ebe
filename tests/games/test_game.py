import copy
import dataclasses
import pickle

import pytest

import rummisim as rs
from tests.oracle.checker import check_game

TWO = rs.Rules(players=2)


def finish(game, lineup):
    while not game.over:
        game.play(game.view().ask(lineup[game.seat % len(lineup)]))
    return game


def simulated(rules, lineup, games=3, **options):
    seats = [lineup[seat % len(lineup)] for seat in range(rs.Game(rules).rules.players)]
    return rs.simulate(
        games, rules=rules, strategies=seats, seed=3, rotate=False, threads=1, **options
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "lineup"),
    [
        ("standard", ["greedy"]),
        ("standard", ["random", "casual", "expert", "family"]),
        ("river", ["random", "expert"]),
        (rs.Rules(must_play="always"), ["hoarder", "random"]),
        ("okey", ["random", "greedy", "expert"]),
        ("okey101", ["random", "greedy", "expert"]),
        ("american", ["random", "greedy", "expert"]),
        ("international", ["random", "greedy", "expert"]),
        ("dice", ["random", "greedy"]),
        ("sabra", ["greedy", "casual"]),
        ("twist", ["greedy", "random"]),
        ("french", ["greedy"]),
    ],
    ids=str,
)
def test_a_stepped_game_is_the_simulated_one(rules, lineup):
    results = simulated(rules, lineup)
    for index in range(3):
        game, replay = finish(rs.Game(rules, seed=3, index=index), lineup), results.replay(index)
        assert dataclasses.replace(game.replay(), strategies=replay.strategies) == replay
        assert (game.scores, game.winner) == (replay.scores, replay.winner)
        # Any turn of the replay goes on to the same end, random numbers and all.
        middle = rs.Game.from_replay(replay, len(replay.turns) // 2)
        assert middle.turn == len(replay.turns) // 2
        assert finish(middle, lineup).replay().turns == replay.turns
        assert rs.Game.from_replay(replay, len(replay.turns) + 1).over


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["okey", "okey101", "american", "international", "dice"])
def test_the_relatives_pickle_refuse_and_take_any_candidate(rules):
    game = rs.Game(rules, seed=1)
    while not game.over:
        before = game.replay()
        with pytest.raises(ValueError, match=r"a.* bot|must be melded"):
            game.play(1.5)
        assert game.replay() == before and not before.scores and str(before)
        view = game.view()
        moves = view.candidates()
        game.play(moves[int(view.random() * len(moves))])
        game = pickle.loads(pickle.dumps(game)) if game.turn < 4 else game
    assert len(game.scores) == game.rules.players


def test_a_handicap_follows_a_replay_into_its_game():
    child = rs.Player("greedy", name="child", opening_points=10)
    replay = rs.simulate(2, rules=TWO, strategies=[child, "greedy"], seed=2, threads=1).replay(1)
    game = rs.Game.from_replay(replay, 2)
    assert game.view().rules.opening_points == 10
    assert finish(game, ["greedy"]).replay().turns == replay.turns


def test_a_deal_holds_back_its_joker_even_in_a_pickle():
    deal = rs.Deal(joker_on_draw={0: 2})
    game = pickle.loads(pickle.dumps(rs.Game(TWO, seed=1, deal=deal)))
    for _ in range(3):
        game.play(None)
    assert game.replay().turns[2].drawn == (rs.JOKER,)


@pytest.mark.parametrize(
    "clone", [rs.Game.copy, copy.copy, copy.deepcopy, lambda game: pickle.loads(pickle.dumps(game))]
)
def test_a_copy_goes_its_own_way(clone):
    game = rs.Game(seed=2)
    for _ in range(9):
        game.play(game.view().ask("random"))
    other, racks = clone(game), game.racks
    finish(other, ["random"])
    assert (game.turn, game.racks, game.scores, game.winner) == (10, racks, (), None)
    assert finish(game, ["random"]).replay() == other.replay()


@pytest.mark.parametrize("rules", ["standard", "okey", "dice"])
@pytest.mark.parametrize("clone", [rs.Game.copy, lambda game: pickle.loads(pickle.dumps(game))])
def test_a_copy_remembers_the_random_numbers_taken(rules, clone):
    game = rs.Game(rules, seed=2)
    view = game.view()
    view.random()
    other = clone(game)
    first_move = {"standard": None, "okey": view.ask("greedy"), "dice": None}[rules]
    for each in (game, other):
        each.play(first_move)
    assert finish(game, ["random"]).replay() == finish(other, ["random"]).replay()


def test_a_game_from_a_replay_keeps_the_names():
    named = {"Ann": "greedy", "Bo": "points"}
    replay = rs.simulate(2, rules=TWO, strategies=named, seed=2, threads=1).replay(1)
    assert finish(rs.Game.from_replay(replay, 5), ["keeper"]).replay().strategies == ("Bo", "Ann")
    unnamed = finish(rs.Game(TWO, seed=2), ["greedy"]).replay()
    assert finish(rs.Game.from_replay(unnamed), ["keeper"]).replay().strategies == ("keeper",) * 2


@pytest.mark.parametrize("rounds", [1, 2, 3])
@pytest.mark.parametrize("seat", [0, 1, 2])
def test_every_seat_has_all_its_rounds_whoever_begins(seat, rounds):
    rules = rs.Rules(players=3, max_rounds=rounds)
    game = rs.Game.from_position(["R1", "B5", "K9"], seat=seat, rules=rules, seed=1)
    turns = []
    while not game.over:
        turns.append((game.view().round, game.seat))
        game.play(None)
    assert turns == [(1 + turn // 3, (seat + turn) % 3) for turn in range(3 * rounds)]


def position(**changes):
    parts = {"table": "R3-5, K7 O7 B7", "pool": "O2 O9", "opened": [1], "seat": 1, "rules": TWO}
    return rs.Game.from_position(**{"racks": ["R10-12 K1", "R6 R7 B9"], **parts, **changes})


@pytest.mark.parametrize(
    ("move", "reason"),
    [
        ("B9", "do not split into sets"),
        ("R10", "lacks R10"),
        (3, "must return a Move, tiles or None"),
        (lambda: rs.solve("R2", table="R3-5, K7 O7 B7"), "lacks R2"),
        (lambda: position(table="R3-5").view().solve(), "the new table lacks"),
    ],
)
def test_an_illegal_move_changes_nothing(move, reason):
    game = position(seed=1)
    before = pickle.dumps(game)
    with pytest.raises(ValueError, match=reason):
        game.play(move() if callable(move) else move)
    assert pickle.dumps(game) == before
    game.play("R6 R7")
    assert str(game.racks[1]) == "B9"


def test_a_game_starts_from_a_position():
    game = position()
    assert (game.seat, game.turn, str(game.pool)) == (1, 1, "O2 O9")
    assert (game.view().opened, game.view().pool_size) == (True, 2)
    finish(game, ["greedy"])
    assert [str(turn) for turn in game.replay().turns][:4] == [
        "1. Seat 1 plays R6 R7 and holds 1",
        "2. Seat 0 plays R10 R11 R12 and holds 1",
        "3. Seat 1 draws O2 and holds 2",
        "4. Seat 0 draws O9 and holds 2",
    ]
    assert (game.winner, game.replay().blocked) == (0, True)
    with pytest.raises(ValueError, match="the game is over"):
        game.play(None)


def test_the_other_tiles_make_the_pool():
    game = position(pool=None, river="B1 B2", rules=rs.Rules(players=2, draw="river"))
    assert len(game.pool) == 106 - 7 - 6 - 2
    assert sorted(game.view().unseen) == sorted([*game.pool, *game.racks[0]])


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"racks": ["R1"]}, "1 racks for 2 players"),
        ({"racks": "R1 R2"}, "must list each seat's tiles"),
        ({"seat": 2}, "seat must be"),
        ({"pool": "R6 R6"}, "R6"),
        ({"river": "B1"}, "no river"),
        ({"rules": "okey"}, "for okey use Game.from_replay"),
    ],
)
def test_a_bad_position_is_refused(changes, reason):
    with pytest.raises(ValueError, match=reason):
        position(**changes)


def test_a_river_draw_asks_which_tile_to_keep():
    game = position(rules=rs.Rules(players=2, draw="river"))
    with pytest.raises(ValueError, match="keep must return one of O2 O9"):
        game.play(game.view().draw(keep=lambda *_: rs.JOKER))
    game.play(game.view().draw(keep=max))
    assert (str(game.racks[1]), str(game.view().river)) == ("R6 R7 B9 O9", "O2")


@pytest.mark.parametrize("rules", ["standard", "river", rs.Rules(must_play="always")], ids=str)
def test_any_candidate_is_legal(rules):
    for index in range(3):
        game = rs.Game(rules, seed=4, index=index)
        while not game.over:
            view = game.view()
            moves = view.candidates()
            assert len({(move.tiles, move.taken) for move in moves}) == len(moves)
            game.play(dataclasses.replace(moves[int(view.random() * len(moves))]))  # so, checked
        assert check_game(game.replay(), game.rules).turns == game.turn - 1


def test_the_history_is_the_replay_less_what_others_drew():
    game = finish(rs.Game("river", seed=5), ["greedy"])
    turns = game.replay().turns
    view = rs.Game.from_replay(game.replay(), len(turns)).view()
    assert any(turn.taken for turn in turns[:-1])
    for seen, turn in zip(view.history, turns[:-1], strict=True):
        own = turn.drawn if turn.seat == view.seat else ()
        public = (turn.number, turn.seat, turn.played, len(turn.drawn))
        assert seen == (*public, own, turn.taken, turn.discarded, False)


def test_nothing_that_a_view_tells_depends_on_hidden_tiles():
    def told(rival, pool):
        game = position(racks=[rival, "R6 R7 B9 B10 J"], pool=pool, seat=0, seed=1)
        game.play(None)
        view = game.view()
        moves = [view.ask(name) for name in ("expert", "master", "random", "search(budget=8)")]
        return pickle.dumps(view), view.history, view.unseen, moves, view.candidates()

    assert told("R10-12 K1", "O2 O9 O1") == told("J B11 B8 K2", "R8 R2 K9")


def test_a_view_answers_other_questions():
    view = position().view()
    assert view.splits([*view.table_tiles, *view.rack[:2]]) and view.splits("")
    assert not view.splits([*view.table_tiles, *view.rack])
    assert view.solve(rack="R2 R1") == rs.solve("R2 R1", table=view.table)
    assert str(view.solve(table="B6-8").tiles) == "B9"
    assert not view.solve(opened=False)
    with pytest.raises(ValueError, match="R1"):
        view.splits("R1 R1 R1")
    with pytest.raises(ValueError, match="ask takes a built-in strategy"):
        view.ask(len)


def test_a_found_move_is_a_move_in_every_way():
    view = position().view()
    found, plain = view.ask("greedy"), rs.solve(view.rack, table=view.table)
    assert found == plain == found == pickle.loads(pickle.dumps(found))
    assert (hash(found), repr(found), str(found)) == (hash(plain), repr(plain), str(plain))
