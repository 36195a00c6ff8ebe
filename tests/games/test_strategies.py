"""Each built-in strategy does what its description says, judged from replays."""

import itertools
from collections import Counter
from pathlib import Path

import pytest

import rummisim as rs
from tests.core.solvers.positions import TABLE_PRESETS, names
from tests.oracle import referee
from tests.oracle.checker import check_game

PLAYTHROUGHS = Path(__file__).parents[1] / "playthroughs"
QUICK = {"search": "search(budget=12)"}


def turns_of(strategy, games=12, rules="standard", others="greedy"):
    """Yield (turn, rack before, table before, had opened, pool before, rivals) for seat 0."""
    players = rs.Rules.preset(rules).players
    lineup = [strategy] + [others] * (players - 1)
    results = rs.simulate(games, rules=rules, strategies=lineup, rotate=False, seed=1)
    for game in range(games):
        replay = results.replay(game)
        racks, opened, table = list(replay.racks), list(replay.opened), replay.table
        pool = len(replay.pool)
        for turn in replay.turns:
            if turn.seat == 0:
                rivals = [len(racks[seat]) for seat in range(1, players) if opened[seat]]
                yield turn, racks[0], table, opened[0], pool, rivals
            racks[turn.seat], table, pool = turn.rack, turn.table, turn.pool
            opened[turn.seat] |= bool(turn.played)


def disturbed(old, new):
    """Count the old sets that do not finish whole in one new set, matching tiles most kindly."""
    if not old:
        return 0
    first, new = Counter(old[0]), [Counter(tiles) for tiles in new]
    fewest = len(old)
    for index, tiles in enumerate(new):
        if first <= tiles and fewest:
            fewest = min(
                fewest, disturbed(old[1:], [*new[:index], tiles - first, *new[index + 1 :]])
            )
    return fewest and min(fewest, 1 + disturbed(old[1:], new))


def changed(old, new):
    """Return the sets of each table that the other lacks."""
    old, new = Counter(old), Counter(new)
    return list((old - new).elements()), list((new - old).elements())


@pytest.mark.parametrize("rules", ["standard", "machiavelli"])
@pytest.mark.parametrize(
    ("strategy", "limit"), [("novice", 0), ("casual(sets=1)", 1), ("casual", 2)]
)
def test_few_sets_are_disturbed(strategy, limit, rules):
    turns = turns_of(strategy, 25, rules)
    assert max(disturbed(*changed(table, turn.table)) for turn, _, table, *_ in turns) == limit


@pytest.mark.parametrize("rules", ["standard", "machiavelli"])
def test_novice_leaves_no_extension_unplayed(rules):
    for turn, _, _, opened, *_ in turns_of("novice", 3, rules):
        if opened:
            for tile, tiles in itertools.product(turn.rack, turn.table):
                assert not rs.is_set([*tiles, tile], rules=rules)


def test_points_sheds_the_most_points():
    for turn, rack, table, opened, *_ in turns_of("points", 6):
        sets = [names(tiles) for tiles in table]
        best = referee.best_play(names(rack), sets, rs.Rules(), opened=opened, objective="points")
        assert best == (len(turn.played), sum(tile.number or 30 for tile in turn.played))


def test_keeper_plays_a_joker_only_with_cause():
    kept = alarmed = 0
    for turn, rack, table, opened, pool, rivals in turns_of("keeper(alarm=2)", 40):
        greedy = rs.solve(rack, table=table, opened=opened)
        if not greedy.rack or pool == 0 or min(rivals, default=99) <= 2:
            assert turn.played == greedy.tiles
            alarmed += rs.JOKER in turn.played and bool(turn.rack)
        else:
            numbered = [tile for tile in rack if not tile.is_joker]
            assert len(turn.played) == len(rs.solve(numbered, table=table, opened=opened).tiles)
            kept += rs.JOKER in greedy.tiles
    assert kept and alarmed


def test_hoarder_holds_until_it_can_go_out_or_the_pool_is_dry():
    for turn, rack, table, opened, pool, _ in turns_of("hoarder"):
        greedy = rs.solve(rack, table=table, opened=opened)
        holds = opened and pool > 0 and greedy.rack
        assert len(turn.played) == (0 if holds else len(greedy.tiles))


def test_waiting_delays_the_opening():
    players = rs.simulate(300, strategies="greedy(wait=3)", seed=1).players
    assert ((players["opening_turn"] - 1) // 4).min() == 3


def test_minimal_plays_as_little_as_it_can():
    for turn, rack, table, opened, *_ in turns_of("minimal", 6):
        greedy = rs.solve(rack, table=table, opened=opened)
        assert (bool(turn.played), not turn.rack) == (bool(greedy), not greedy.rack)
        if turn.rack and turn.played:
            smaller = [*itertools.combinations(turn.played, len(turn.played) - 1)]
            smaller += itertools.combinations(rack, min(2, len(turn.played) - 1))
            assert not any(rs.solve(part, table=table, opened=opened) for part in smaller)


def test_random_draws_by_choice_and_plays_short_of_the_best():
    kinds = Counter()
    for turn, rack, table, opened, *_ in turns_of("random"):
        if best := rs.solve(rack, table=table, opened=opened).tiles:
            kinds[
                "draw" if not turn.played else "less" if len(turn.played) < len(best) else "best"
            ] += 1
    assert min(kinds["draw"], kinds["less"], kinds["best"]) >= 5


@pytest.mark.parametrize("strategy", ["expert", "expert(aim=score)"])
@pytest.mark.parametrize("others", ["greedy", "expert"])
def test_expert_goes_out_whenever_it_can(strategy, others):
    for turn, rack, table, opened, *_ in turns_of(strategy, others=others):
        assert bool(turn.rack) == bool(rs.solve(rack, table=table, opened=opened).rack)


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 4])
def test_expert_beats_the_strongest_simple_players(players):
    rivals = ["greedy", "keeper", "hoarder"]
    found = rs.tournament(
        "expert", against=rivals, rules=rs.Rules(players=players), deals=400, seed=1
    )
    for rival in rivals:
        assert found.win_rate("expert", rival).low > 1 / players


@pytest.mark.slow
@pytest.mark.parametrize("strategy", [QUICK.get(name, name) for name in rs.STRATEGIES])
def test_a_first_move_does_not_depend_on_hidden_tiles(strategy):
    def first_move(rival):
        racks = {0: "R6 R7 B9 B10 B11 K2 K9 O13 O4 J", 1: rival, 2: "K1 K3 K5", 3: "O1 O3 O5"}
        deal = rs.Deal(racks=racks, table="R3-5, K11-13", opened=range(4))
        results = rs.simulate(
            3, strategies=[strategy, *["greedy"] * 3], rotate=False, deal=deal, seed=1
        )
        return [results.replay(game).turns[0].played for game in range(3)]

    assert first_move("R8 B12 B8") == first_move("B1 O7 K7")


def test_search_plays_legal_games_and_without_a_budget_is_the_expert():
    results = rs.simulate(
        2, strategies=["search(budget=24, rivals=greedy)", *["greedy"] * 3], seed=1
    )
    for game in range(2):
        check_game(results.replay(game), results.rules)
    idle, expert = (
        rs.simulate(20, strategies=s, seed=1).games for s in ("search(budget=0)", "expert")
    )
    assert idle.equals(expert)


LATER_PLAYERS = {
    "master": ["master", "master(aim=score)", "search(budget=8)", "saver"],
    "master_duel": ["master", "master"],  # which reaches its endgame
    "models": ["beginner", "family", "club", "champion"],
}


def playthrough(name):
    """One game of the later players, or of a preset between those up to `expert`."""
    if lineup := LATER_PLAYERS.get(name):
        rules = rs.Rules(players=len(lineup))
    else:
        fast, rules = rs.STRATEGIES[: rs.STRATEGIES.index("search")], rs.Rules.preset(name)
        start = rs.PRESETS.index(name)
        lineup = [fast[(start + 2 * seat) % len(fast)] for seat in range(rules.players)]
    return f"{rs.simulate(1, rules=rules, strategies=lineup, seed=1).replay(0)}\n"


@pytest.mark.parametrize("name", [*TABLE_PRESETS, *LATER_PLAYERS])
def test_stored_playthroughs_still_play_out(name):
    """If this fails on purpose, raise BEHAVIOR_VERSION and run this module with python -m."""
    assert playthrough(name) == (PLAYTHROUGHS / f"{name}.txt").read_text()


def test_text_and_objects_name_the_same_strategy():
    labels = [" Hoarder( alarm = 2, POOL=5 )", rs.Strategy("hoarder", pool=5, alarm=2, wait=0)]
    results = rs.simulate(1, rules=rs.Rules(players=2), strategies=labels)
    assert set(results.players["strategy"]) == {"hoarder(pool=5, alarm=2)"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("casual(set=2)", "did you mean 'sets'"),
        ("casual(sets=9)", "sets must be from 0 to 5"),
        ("casual(2)", "cannot read"),
        ("casual(sets=2", "cannot read"),
        ("novice(wait=2)", "parameter of novice"),
        ("random(draw_chance=2)", "from 0 to 1"),
        ("expert(aim=glory)", "wins, score"),
    ],
)
def test_bad_parameters_are_named(text, message):
    with pytest.raises(ValueError, match=message):
        rs.simulate(1, strategies=text)


if __name__ == "__main__":
    for name in [*TABLE_PRESETS, *LATER_PLAYERS]:
        (PLAYTHROUGHS / f"{name}.txt").write_text(playthrough(name))


def test_true_and_false_may_be_typed_as_in_a_rules_file():
    for text, value in (("true", True), ("FALSE", False)):
        typed = rs.Player(f"family(keep_fourth={text})").strategy
        assert typed == rs.Strategy("family", keep_fourth=value)
