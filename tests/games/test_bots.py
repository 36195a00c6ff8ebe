import dataclasses
import pickle
from functools import partial

import numba
import numpy as np
import pytest

import rummisim as rs
from rummisim._core.rummikub.batch import play_games
from rummisim._core.solvers.standard.standard_solver import find_play
from rummisim.games.rummikub import compiled_bots
from rummisim.games.strategies import Bot
from rummisim.positions.notation import parse_table, parse_tiles
from tests.oracle.checker import check_game

RULES = rs.Rules()
BOTH_WAYS = pytest.mark.parametrize(
    "prepare",
    [lambda bot: bot, pytest.param(numba.njit, marks=pytest.mark.slow)],
    ids=["plain", "njit"],
)


def clone(view):
    return view.solve()


def points_clone(view):
    return view.solve(objective="points").tiles


def cautious(view):
    move = view.solve()
    if len(move.rack) == 0 or view.pool_size == 0:
        return move
    if not move or view.random() < 0.2:
        return None
    low = [tile for tile in view.rack if not tile.is_joker and tile.number < 3]
    return view.solve(hold=low, hold_jokers=min(view.rack_sizes) > 3)


def reads_everything(view):
    """Make the move depend on each thing that both kinds of view offer."""
    move, rack, rules = view.solve(), view.rack, view.rules
    facts = [view.seat, view.turn, view.pool_size, int(view.opened), move.points]
    facts += [rules.tiles, rules.players, int(rules.wrap == "ace_high"), int(rules.opening_jokers)]
    facts += [sum(view.waits), max(view.rack_sizes), view.rack_sizes[-1]]
    facts += [view.seats_opened.count(True), rack.count(rs.JOKER), int(rs.Tile(1, 5) in rack)]
    facts += [len(set(rack)), int(rack[0] < rack[-1]), sorted(rack[::2])[-1].number]
    facts += [sum(view.draws), max(view.plays), view.passes, view.round, sum(view.places)]
    facts += [int(view.turns_left is None), len(view.table), int(move.exact)]
    facts += [len(tiles) * min(tiles).number for tiles in view.table]
    for turn in view.history:
        facts += [turn.number, turn.seat, turn.draws, len(turn.taken), len(turn.discarded)]
        facts += [tile.number for tile in turn.played] + [tile.color for tile in turn.drawn]
    facts += [len(each.tiles) + len(each.rack) for each in view.candidates()]
    facts += [int(view.splits(move.tiles)), view.ask("random").points]
    facts += [view.solve(rack=view.unseen[:9], table=view.table_tiles, opened=True).points]
    for tiles in (rack, rack[1:3], view.unseen, view.table_tiles, move.tiles, move.rack):
        for place, tile in enumerate(tiles):
            facts.append(place * (13 * tile.color + tile.number))
    digest = 0
    for fact in facts:
        digest = (31 * digest + fact) % 1_000_003
    return view.solve(hold=rack[digest % len(rack)]) if digest % 2 else move


compiled_clone, compiled_cautious = numba.njit(clone), numba.njit(cautious)


def run(strategies, games=12, **options):
    return rs.simulate(games, strategies=strategies, **{"seed": 5, "threads": 1, **options})


def fingerprints(strategies, **options):
    return run(strategies, **options).games["fingerprint"].tolist()


def first_move(bot, rack="R10-12 B1 B2 B3 K7 J", table="R7 B7 O7", opened=(), **switches):
    """Run a game in which `bot` moves first from this position, and then draws."""
    deal = rs.Deal(racks={0: rack}, table=table, opened=opened)
    lineup = [lambda view: bot(view) if view.turn == 1 else None, "greedy"]
    return run(lineup, 1, deal=deal, rotate=False, rules=rs.Rules(players=2, **switches))


def first_view(deal, **options):
    views = []
    run([views.append, "greedy"], 1, deal=deal, rotate=False, rules=rs.Rules(players=2), **options)
    return views[0]


def made_by_hand(tiles, table):
    sets = rs.Table(parse_tiles(part, RULES) for part in table.split(","))
    return rs.Move(parse_tiles(tiles, RULES), sets, 0, rack=rs.Tiles())


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["standard", "xp", "machiavelli"])
@pytest.mark.parametrize("bot", [clone, compiled_clone], ids=["plain", "njit"])
def test_a_clone_plays_greedys_games(bot, rules):
    assert fingerprints(bot, rules=rules) == fingerprints("greedy", rules=rules)


@BOTH_WAYS
def test_a_bot_may_return_just_tiles(prepare):
    assert fingerprints(prepare(points_clone)) == fingerprints("points") != fingerprints("greedy")


@pytest.mark.slow
def test_compiling_a_bot_does_not_change_its_games():
    assert fingerprints(cautious) == fingerprints(compiled_cautious) != fingerprints("greedy")


@pytest.mark.slow
def test_both_views_show_the_same():
    compiled = numba.njit(reads_everything)
    odd = rs.Rules(players=3, colors=5, values=9, jokers=4, wrap="ace_high")
    for rules in (RULES, odd, rs.Rules(draw="river", play_on=True)):
        options = {"rules": rules, "games": 3}
        assert fingerprints(reads_everything, **options) == fingerprints(compiled, **options)


def asks(view, name="expert"):
    return view.ask(name)


compiled_asks = numba.njit(asks)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["expert", "casual", "random(draw_chance=0.5)", "family"])
@pytest.mark.parametrize("bot", [asks, compiled_asks], ids=["plain", "njit"])
def test_a_bot_that_asks_plays_that_strategys_games(bot, name):
    mine, theirs = (
        run(["greedy", player, "greedy", player], 4, record_turns=True)
        for player in (partial(bot, name=name), name)
    )
    assert mine.games["fingerprint"].equals(theirs.games["fingerprint"])
    assert mine.turns["rack_size"].equals(theirs.turns["rack_size"])


@pytest.mark.slow
def test_a_compiled_bot_solves_within_limits():
    def limited(view, sets=1, miss=0.3, tiles=6):
        return view.solve(sets=sets, miss=miss, tiles=tiles)

    compiled, same = numba.njit(limited), rs.Strategy("greedy", sets=1, miss=0.3, tiles=6)
    assert fingerprints(compiled, games=4) == fingerprints(same, games=4)
    with pytest.raises(rs.BotError, match="miss from 0 to 1"):
        run(partial(compiled, miss=2.0))


@pytest.mark.slow
def test_a_compiled_bot_that_asks_for_no_strategy_is_told():
    with pytest.raises(rs.BotError, match=r"turn 1, seat 0 \(asks\): unknown strategy 'exprt'"):
        run(partial(compiled_asks, name="exprt"))


@pytest.mark.slow
def test_a_compiled_bot_takes_parameters_without_compiling_again():
    def picky(view, least=1, limits=(99, 99), share=1.0):
        move = view.solve()
        is_wanted = least <= len(move.tiles) <= limits[int(view.opened)]
        return move if is_wanted and view.random() < share else None

    compiled, games = numba.njit(picky), set()
    for options in ({}, {"least": 2}, {"limits": np.array([9, 2])}, {"share": 0.5}):
        played = fingerprints(partial(compiled, **options), games=3)
        assert played == fingerprints(partial(picky, **options), games=3)
        games.add(tuple(played))
    assert (len(games), len(compiled_bots._KERNELS[compiled])) == (4, 1)
    for options, reason in (({"least": {}}, "may be numbers"), ({"most": 1}, "'most'")):
        with pytest.raises(ValueError, match=f"cannot compile the bot picky.*{reason}"):
            run(partial(compiled, **options))


@pytest.mark.slow
def test_a_recompiled_bot_runs_its_new_code():
    objective = "tiles"
    bot = numba.njit(lambda view: view.solve(objective=objective))
    assert fingerprints(bot) == fingerprints("greedy")
    objective = "points"
    bot.recompile()
    assert fingerprints(bot) == fingerprints("points")


@pytest.mark.slow
def test_a_compiled_bot_prints_as_a_plain_one_does(capsys):
    def talker(view):
        print(view.rack[-1], view.rack, view.rack_sizes, view.seats_opened)

    printed = []
    for bot in (talker, numba.njit(talker)):
        run(bot, 1)
        printed.append(capsys.readouterr().out)
    assert printed[0] == printed[1] != ""


@pytest.mark.slow
def test_threads_do_not_change_results():
    lineup = [compiled_cautious, "greedy", compiled_clone, compiled_cautious]
    assert fingerprints(lineup, games=400, threads=3) == fingerprints(lineup, games=400)


@pytest.mark.slow
def test_a_bot_is_compiled_once_and_the_engine_not_again():
    run("greedy")
    engine = [*play_games.overloads.values(), *find_play.overloads.values()]
    bot = numba.njit(clone)
    run(bot)
    (kernel,) = compiled_bots._KERNELS[bot].values()
    run(bot, rules="xp", threads=2)
    assert list(compiled_bots._KERNELS[bot].values()) == [kernel]
    assert len(kernel.overloads) == 1
    now = [*play_games.overloads.values(), *find_play.overloads.values()]
    assert list(map(id, now)) == list(map(id, engine))


def rebuilds_its_moves(view):
    return view.move_to(view.solve().table[::-1])


@pytest.mark.slow
@pytest.mark.parametrize(
    "switches",
    [{}, {"table_on_opening_turn": True}, {"opening_sets": "run", "wrap": "full", "cards": True}],
    ids=str,
)
def test_replays_pass_the_checker(switches):
    rules = rs.Rules(**switches)
    results = run([cautious, compiled_cautious, rebuilds_its_moves, "greedy"], 6, rules=rules)
    for game in range(6):
        assert check_game(results.replay(game), rules).turns == results.games["turns"][game]


def test_views_match_the_replay_even_when_read_after_the_game():
    views = []

    def watcher(view):
        views.append(view)
        return view.solve().tiles

    results = run(watcher, 1)
    kept, replay = views[:], results.replay(0)
    racks, table, pool = list(replay.racks), replay.table, list(replay.pool)
    opened, waits = [False] * 4, [0] * 4
    for view, turn in zip(kept, replay.turns, strict=True):
        seat = turn.seat
        assert (view.turn, view.seat, view.rack) == (turn.number, seat, racks[seat])
        assert (view.table, list(view.table_tiles)) == (table, sorted(table.tiles))
        assert (view.opened, view.seats_opened) == (opened[seat], tuple(opened))
        assert (view.rack_sizes, view.waits) == (tuple(map(len, racks)), tuple(waits))
        others = [tile for rack in racks[:seat] + racks[seat + 1 :] for tile in rack]
        assert (list(view.unseen), view.pool_size) == (sorted(others + pool), len(pool))
        assert view.solve().tiles == turn.played
        racks[seat], table, pool = turn.rack, turn.table, pool[len(turn.drawn) :]
        opened[seat] |= bool(turn.played)
        waits[seat] = 0 if turn.played else waits[seat] + 1


def test_a_view_does_not_depend_on_hidden_tiles():
    def seen(mine, theirs):
        view = first_view(rs.Deal(racks={0: mine, 1: theirs}, table="K1-3"))
        for value in vars(view).values():  # a slice of the engine's memory would lead back to it
            if isinstance(value, np.ndarray | np.void) and value.base is not None:
                assert value.base.nbytes == value.nbytes and value.base.base is None
        return pickle.dumps(view)

    assert seen("R1 B5 J", "O1 O2 J") == seen("R1 B5 J", "K9 B9 R13")
    assert seen("R1 B5 J", "O1 O2 J") != seen("R1 B6 J", "O1 O2 J")


def test_a_view_is_read_only_and_draws_itself():
    view = first_view(rs.Deal(racks={0: "R1 B5 J"}, table="K1-3"))
    with pytest.raises(dataclasses.FrozenInstanceError):
        view.rack = ()
    assert repr(view) == "<View: Turn 1, seat 0, not opened; rack R1 B5 J; table K1 K2 K3>"
    assert "Turn 1, seat 0" in view._repr_html_()


def test_random_numbers_differ_by_turn_and_seed_but_repeat():
    def numbers(seed):
        drawn = []
        run(lambda view: drawn.extend([view.random(), view.random()]), 2, seed=seed)
        return drawn

    assert numbers(1) == numbers(1)
    assert len({*numbers(1), *numbers(2)}) == 2 * len(numbers(1))


@pytest.mark.parametrize(
    ("bot", "played"),
    [
        (lambda view: "R10-12", "R10 R11 R12"),
        (lambda view: view.solve(hold="B1 J"), "R10 R11 R12"),
        (lambda view: view.solve(hold="J", hold_jokers=True), "R10 R11 R12 B1 B2 B3"),
        (lambda view: view.move_to([*view.table, "R10 R11 J"]), "R10 R11 J"),
        (lambda view: view.move_to(view.table), ""),
        (lambda view: [], ""),
        (lambda view: None, ""),
    ],
)
def test_ways_to_move(bot, played):
    assert str(first_move(bot).replay(0).turns[0].played) == played


def test_a_moves_table_becomes_the_layout():
    table = "R4-6, R1-3"
    results = first_move(lambda view: view.move_to(table), "R6 K1", "R1-5", opened=[0])
    assert results.replay(0).turns[0].table == parse_table(table, RULES)


@pytest.mark.parametrize(
    ("bot", "reason"),
    [
        (lambda view: 3, "must return a Move, tiles or None, got 3"),
        (lambda view: False, "must return a Move, tiles or None, got False"),
        (lambda view: [1, 2], "is ambiguous"),
        (lambda view: view.table, r"return view.move_to\(table\)"),
        (lambda view: "R10-13", "cannot play R10 R11 R12 R13: the rack .* lacks R13"),
        (lambda view: [rs.JOKER] * 256, "lacks J"),
        (lambda view: "B1-3", "not a legal opening"),
        (lambda view: view.solve(hold="O1"), "cannot hold back O1: the rack .* lacks O1"),
        (lambda view: view.solve(objective="wins"), "unknown objective 'wins'"),
        (lambda view: made_by_hand("R10-12", "R10-12"), "lacks R7 B7 O7"),
        (lambda view: made_by_hand("R10 R11", "R7 B7 O7, R10 R11"), "not a run or a group"),
        (lambda view: made_by_hand("B1", "R7 B7 O7, R10-12"), "its table gains R10 R11 R12"),
        (lambda view: made_by_hand("R10-12", "R7 B7 O7, R10-13"), "lacks R13"),
        (lambda view: view.move_to("R7 B7 O7 J, R10-12"), "must leave the table alone"),
        (lambda view: view.move_to("R7 B7 O7, B1-3 J"), "is worth 10, not 30"),
        (lambda view: 1 / 0, "ZeroDivisionError: division by zero"),
    ],
)
def test_a_fault_is_named_with_its_place(bot, reason):
    place = r"game 0, seed 5, turn 1, seat 0 \(<lambda>\): .*"
    with pytest.raises(rs.BotError, match=place + reason):
        first_move(bot)


@pytest.mark.parametrize(
    ("table", "options", "reason"),
    [
        ("R7 B7 O7, R10 R11 J", {"opening_jokers": False}, "may not use a joker"),
        ("R7 B7 O7, R10-12, B1-3", {"opening_sets": "single"}, "must be a single set"),
        ("R7 B7 O7, R10 B10 K10", {"opening_sets": "run", "rack": "R10 B10 K10"}, "must be a run"),
        ("R7 B7 O7 K7, B1-3", {"table_on_opening_turn": True}, "do not include an opening"),
        ("R1-3, R4-6", {"table": "R1-6", "opened": [0]}, "without playing a tile"),
    ],
)
def test_a_table_is_checked_against_the_rules(table, options, reason):
    with pytest.raises(rs.BotError, match=reason):
        first_move(lambda view: view.move_to(table), **options)


@numba.njit
def blunders(view):
    """Make the mistake that the size of the first rack selects."""
    mistake = len(view.rack)
    if mistake == 1:
        return [view.rack[0], view.rack[0]]
    if mistake == 2:
        return [view.rack[0]]
    if mistake == 3:
        view.solve(hold=view.unseen)
    if mistake == 4:
        return [view.solve().tiles[0]]
    if mistake == 5:
        return [view.rack[view.rack_sizes[view.rules.players]]]
    if mistake == 6:
        return [rs.Tile(9, 99)]
    if mistake == 7:
        view.solve(objective="wins")
    if mistake == 8:
        return [view.rack[1 // view.seat]]
    if mistake == 9:
        return [view.rack[np.zeros(2, np.int64)[mistake]]]
    raise KeyError(mistake)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "reason"),
    [
        (1, "cannot play tiles that are not all on the rack"),
        (2, "cannot play R1 from R1 R1: with the table they do not split into sets"),
        (3, "cannot hold back tiles that are not all on the rack"),
        (4, "IndexError"),
        (5, "IndexError"),
        (6, "no tile of that color and number"),
        (7, "unknown objective"),
        (8, "ZeroDivisionError"),
        (9, "IndexError"),
        (10, "KeyError: 10"),
    ],
)
def test_a_compiled_bots_fault_is_named(size, reason):
    rack = ["R1", "R1", "B2", "B2", "K3", "K3", "O4", "O4", "R5", "R5"][:size]
    with pytest.raises(
        rs.BotError, match=rf"game 0, seed 5, turn 1, seat 0 \(blunders\): .*{reason}"
    ):
        run(blunders, deal=rs.Deal(racks={0: rack}, opened=[0]))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("bot", "reason"),
    [
        (lambda view: 3, "must return a Move, tiles or None"),
        (lambda view: "R1", "must return a Move, tiles or None"),
        (lambda view: view.move_to, "Unknown attribute 'move_to'"),
        (lambda view: view.solve(hold=[1, 2]), "expected tiles"),
        (lambda view, more: None, "argument"),
    ],
)
def test_a_bot_that_cannot_compile_is_refused(bot, reason):
    with pytest.raises(ValueError, match=f"(?s)cannot compile the bot <lambda>.*{reason}"):
        run(numba.njit(bot))


def test_a_bot_without_its_function_is_refused():
    with pytest.raises(ValueError, match="the bot mine is not saved with its results"):
        run(Bot("mine", None))
