"""The discard games: each scoring line, the distance, the players and users' bots."""

from functools import cache
from pathlib import Path

import numba
import pytest

import rummisim as rs
from tests.games.discards.conftest import PRESETS
from tests.oracle import distance as brute
from tests.oracle.discard_checker import check_game

PLAYTHROUGHS = Path(__file__).parents[2] / "playthroughs"
MIXED = ["greedy", "expert", "greedy", "random"]
SEVEN_PAIRS = "R1 R1 B3 B3 K5 K5 O7 O7 R9 R9 B11 B11 K13 K13"


def first_deal(preset, *racks):
    deal = rs.Deal(racks=dict(enumerate(racks)))
    return rs.simulate(1, rules=preset, deal=deal, seed=1).replay(0)


@cache
def mixed(preset):
    return rs.simulate(1500, rules=preset, strategies=MIXED, seed=1)


def example(preset, game="turns > 0", player="seat >= 0"):
    """Return a replay, a seat and its last rack, where the game and the player are as described."""
    results = mixed(preset)
    rows = results.players.query(player)
    row = rows[rows["game"].isin(results.games.query(game)["game"])].iloc[0]
    replay, seat = results.replay(row["game"]), int(row["seat"])
    racks = [replay.racks[seat], *(turn.rack for turn in replay.turns if turn.seat == seat)]
    return replay, seat, racks[-1]


def face_value(rack, replay, joker):
    faces = (replay.okey if str(tile) == "F" else tile for tile in rack)
    return sum(tile.number or joker for tile in faces)


def twins(replay):
    return [replay.indicator in rack for rack in replay.racks]


@pytest.mark.parametrize(
    ("rack", "lost"),
    [
        ("R1-7 B1-7 K9", 2),
        (f"{SEVEN_PAIRS} O2", 4),
        ("R1-7 B1-7 J", 4),
        (f"{SEVEN_PAIRS} J", 4),  # not 8
    ],
)
def test_okey_opponents_lose_two_or_four(rack, lost):
    replay = first_deal("okey", rack)
    shown = twins(replay)
    due = [lost * (seat != 0) + sum(shown) - shown[seat] for seat in range(4)]
    assert (replay.winner, [-score for score in replay.scores]) == (0, due)


def test_okey_the_twin_costs_the_others_one_even_when_nobody_wins():
    replay, seat, _ = example("okey", "blocked", "twin")
    assert twins(replay)[seat] and replay.winner is None
    assert replay.scores == tuple(-(other != seat) for other in range(4))


@pytest.mark.parametrize(
    ("preset", "racks", "scores"),
    [
        ("okey101", ["R1-10 B3-13 K1"], (-202, 404, 404, 404)),  # in one turn, before anyone opened
        (
            "okey101",
            [" ".join(f"{c}{n} {c}{n}" for n in (1, 2, 4, 5, 7, 8)) for c in "RBKO"],
            (0,) * 4,
        ),
        ("international", ["R1-7 B7-13"], (-200, 100, 100, 100)),  # the only melder
        ("international", ["R1-7 B3-9"], (-500, 100, 100, 100)),
        ("international", ["R10-13 R1 B10-13 B1 K11-13 J"], (-800, 100, 100, 100)),
    ],
)
def test_rigged_deals_score_as_the_rules_say(preset, racks, scores):
    assert first_deal(preset, *racks).scores == scores


PLAIN_WIN = "not blocked and not joker_discard and not pairs and not one_turn"
SETS_LOSER = "not won and opening_turn > 0 and not opened_pairs and penalties == 0"
UNOPENED = "opening_turn.isna() and penalties == 0"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "player", "score"),
    [
        (PLAIN_WIN, "won and penalties == 0", lambda held: -101),
        (PLAIN_WIN, SETS_LOSER, lambda held: held),
        (PLAIN_WIN, UNOPENED, lambda held: 202),
        (PLAIN_WIN, "not won and opened_pairs and penalties == 0", lambda held: 2 * held),
        (PLAIN_WIN, "opening_turn.isna() and penalties == 2", lambda held: 202 + 2 * 101),
        ("blocked and not void", SETS_LOSER, lambda held: held),
        ("blocked and not void", UNOPENED, lambda held: 202),
        ("pairs and not joker_discard and not one_turn", UNOPENED, lambda held: 404),
    ],
)
def test_okey_101_scores(game, player, score):
    replay, seat, rack = example("okey101", game, player)
    assert replay.scores[seat] == score(face_value(rack, replay, 101))


def scripted(preset, racks, *moves):
    """Play a deal in which seat 0 begins with these moves. Any other turn discards its draw."""
    script = iter(moves)

    def bot(view):
        if view.drawing:
            return "stock"
        return next(script, view.drawn) if view.seat == 0 else view.drawn

    deal, rules = rs.Deal(racks=racks), rs.Rules.preset(preset, players=2)
    results = rs.simulate(1, rules=rules, strategies=bot, deal=deal, seed=1)
    return results.games.iloc[0], *results.players.itertuples()


def test_okey_101_doublings_multiply():
    _, winner, loser = scripted("okey101", {0: "R1-10 B3-13 J"}, ("R1-10, B3-13", "J"))
    assert (winner.score, loser.score) == (-101 * 4, 202 * 4)


def test_okey_101_a_discarded_joker_costs_101_and_so_does_a_held_one():
    game, player, _ = scripted("okey101", {0: "R1-7 B1-13 J J"}, ("R1-7, B1-13", "J"))
    assert game["blocked"] and player.penalties >= 1
    assert (player.rack_value, player.score) == (101, 101 + 101 * player.penalties)


def test_international_the_only_melder_scores_double():
    def opens_then_goes_out(view):
        if view.drawing:
            return "stock"
        if view.seat == 1:
            return view.drawn
        return view.advice() if view.opened else ("R1-7, B7-12", view.drawn)

    options = {"rules": rs.Rules.preset("international", players=2), "seed": 1}
    deal = rs.Deal(racks={0: "R1-7 B7-13"})
    alone = rs.simulate(1, strategies=opens_then_goes_out, deal=deal, **options)
    assert alone.games["turns"].item() == 3 and list(alone.players["score"]) == [-200, 100]


def test_international_a_final_joker_discard_doubles_all_scores():
    def bot(view):
        if view.drawing:
            return "stock"
        ends = {"R8": "R1-8, B7-12", "B6": "R1-7, B6-12", "B13": "R1-7, B7-13"}
        can_end = view.seat == 0 and str(view.drawn) in ends
        return (ends[str(view.drawn)], "J") if can_end else view.drawn

    rules, deal = rs.Rules.preset("international", players=2), rs.Deal(racks={0: "R1-7 B7-12 J"})
    results = rs.simulate(1, rules=rules, strategies=bot, deal=deal, seed=1)
    assert list(results.players["score"]) == [-400, 200]


def test_american_scores_as_standard_and_exhaustion_as_retail():
    replay, seat, rack = example("american", "not blocked", "not won")
    assert (replay.scores[seat], sum(replay.scores)) == (-face_value(rack, replay, 30), 0)
    results = rs.simulate(300, rules="american", strategies="random", seed=1)
    blocked = results.players[results.players["game"].isin(results.games.query("blocked")["game"])]
    assert len(blocked)
    for _, rows in blocked.groupby("game"):
        (least,) = rows.query("won")["rack_value"]
        losers = rows.query("not won")
        assert least == rows["rack_value"].min() and rows["score"].sum() == 0
        assert list(losers["score"]) == list(least - losers["rack_value"])


@pytest.mark.slow
def test_international_scores():
    seen = set()
    games = mixed("international").games
    for game in [*range(150), *games.query("joker_discard or blocked")["game"][:20]]:
        replay, row = mixed("international").replay(game), games.iloc[game]
        melders = {turn.seat for turn in replay.turns if turn.played}
        for seat, score in enumerate(replay.scores):
            racks = [replay.racks[seat], *(t.rack for t in replay.turns if t.seat == seat)]
            worth = (
                30 if t.is_joker else t.number if 2 <= t.number <= 10 else 10 for t in racks[-1]
            )
            line, due = ("rack", sum(worth)) if seat in melders else ("unmelded", 100)
            if seat == replay.winner:
                before, after = (turn.table for turn in replay.turns[-2:])
                is_foot = row["one_turn"] and list(after)[: len(before)] != list(before)
                line, due = ("open", -100) if len(melders) > 1 else ("only melder", -200)
                line, due = ("foot", -200) if is_foot else (line, due)
            if not row["hand"]:
                assert score == due * (2 if row["joker_discard"] else 1)
                seen.add(line)
    assert seen >= {"rack", "unmelded", "open", "foot"}


def test_a_freed_joker_cannot_open_in_place_of_one_that_is_kept():
    def bot(view):
        if view.drawing:
            return "stock"
        if view.seat == 0:
            return "K11 K12 J=K13", "O1"
        return "K11 K12 K13, R7 R8 J=R9", "O2"

    racks = {0: "K11 K12 J O1", 1: "K13 R7 R8 J O2"}
    options = {"rules": rs.Rules.preset("american", players=2), "deal": rs.Deal(racks=racks)}
    with pytest.raises(rs.BotError, match=r"turn 2.*worth 0, not 21"):
        rs.simulate(1, strategies=bot, seed=1, **options)
    rules, lineup = rs.Rules.preset("okey101", players=3), ["random", "expert", "greedy"]
    results = rs.simulate(218, rules=rules, strategies=lineup, seed=3)
    check_game(results.replay(217), rules)  # where a built-in player is tempted


def test_hands_are_a_parameter():
    rules = rs.Rules.preset("international", hands=["Quads: groups=4 score=-1000"])
    deal = rs.Deal(racks={0: "R2 B2 K2 O2 R5 B5 K5 O5 R8 B8 K8 R11 B11 K11"})
    replay = rs.simulate(1, rules=rules, deal=deal, seed=1).replay(0)
    assert replay.scores[0] == -1000 and "Quads" in replay.ending


def distances_checked(preset, games, most_tiles):
    """Compare the distance after each turn with brute force, and return how many there were."""
    results, checked = mixed(preset), 0
    for game in range(games):
        replay, pair_openers, opened = results.replay(game), set(), set()
        for turn in replay.turns:
            if turn.played and turn.seat not in opened:
                opened.add(turn.seat)
                pair_openers |= {turn.seat} if len(turn.table[-1]) == 2 else set()
            if not 0 < len(turn.rack) <= most_tiles:
                continue
            rack, *table = (
                [str(replay.okey) if str(tile) == "F" else repr(tile) for tile in tiles]
                for tiles in (turn.rack, *turn.table)
            )
            assert turn.distance == brute.distance(
                rack,
                len(rack),
                table=[" ".join(tiles) for tiles in table],
                ace_high=results.rules.wrap == "ace_high",
                sets=turn.seat not in pair_openers,
                pairs=bool(pair_openers),
            ), (game, turn.number)
            checked += 1
    return checked


@pytest.mark.slow
@pytest.mark.parametrize("preset", PRESETS[1:])
def test_the_distance_on_a_table_matches_brute_force(preset):
    assert distances_checked(preset, 8, 8) > 20


@pytest.mark.slow
@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize(
    ("stronger", "weaker", "games"), [("greedy", "random", 300), ("expert", "greedy", 4000)]
)
def test_each_rung_beats_the_one_below(preset, stronger, weaker, games):
    results = rs.simulate(games, rules=preset, strategies=[stronger, weaker] * 2, seed=5)
    sign = results.players["strategy"].map({stronger: 1, weaker: -1}).astype(int)
    better = results.players["score"] * (-1 if results.rules.lowest_wins else 1)
    lead = (sign * better).groupby(results.players["game"]).sum()
    assert lead.mean() > 1.96 * lead.sem()


@pytest.mark.parametrize("preset", PRESETS)
def test_a_game_depends_only_on_seed_and_index(preset):
    few = rs.simulate(40, rules=preset, strategies=MIXED, seed=1, threads=1)
    assert few.players.equals(mixed(preset).players.head(160))


@pytest.mark.parametrize("preset", PRESETS)
def test_a_bot_that_takes_advice_plays_the_advisers_games(preset):
    own = rs.simulate(6, rules=preset, strategies=lambda view: view.advice("greedy"), seed=2)
    assert own.games.equals(rs.simulate(6, rules=preset, seed=2).games)


@pytest.mark.parametrize("preset", PRESETS)
def test_a_view_accounts_for_every_tile_and_names_no_hidden_one(preset):
    def counts(view):
        hidden = view.pool_size + sum(view.rack_sizes) - len(view.rack)
        known = sum(len(tiles) for seat, tiles in enumerate(view.taken) if seat != view.seat)
        assert len(view.unseen) == hidden - known
        assert not {"racks", "dealer"} & set(view._state.dtype.names)
        return view.advice()

    rs.simulate(3, rules=preset, strategies=counts, seed=3)


@pytest.mark.parametrize(
    ("preset", "drawing", "discarding", "message"),
    [
        ("american", "river", None, "must return 'stock' or 'trump'"),
        ("american", "discard", None, "no discard to take yet"),
        ("american", "trump", "K13", "only to go out"),
        ("american", "stock", "O13", "cannot discard O13"),
        ("american", "stock", ("R1-3", "K13"), "worth 6, not 21"),
        ("american", "stock", ("O11-13", "K13"), "lacks"),
        ("okey", "stock", ("R1-3", "K13"), "nothing is melded"),
    ],
)
def test_an_illegal_move_names_the_game_and_the_reason(preset, drawing, discarding, message):
    options = {"rules": preset, "deal": rs.Deal(racks={0: "R1-3 K13", 1: "O13 O13"}), "seed": 1}
    with pytest.raises(rs.BotError, match=f"game 0, seed 1, turn 1, seat 0.*{message}"):
        rs.simulate(1, strategies=lambda view: drawing if view.drawing else discarding, **options)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"strategies": "hoarder"}, "cannot choose a discard"),
        ({"strategies": numba.njit(lambda view: 0)}, "plain Python"),
        ({"deal": rs.Deal(table="R1-3")}, "empty table"),
    ],
)
def test_what_does_not_apply_is_refused(options, message):
    with pytest.raises(ValueError, match=message):
        rs.simulate(1, rules="okey", **options)


def playthrough(preset):
    return f"{rs.simulate(1, rules=preset, strategies=MIXED, seed=1).replay(0)}\n"


@pytest.mark.parametrize("preset", PRESETS)
def test_stored_playthroughs_still_play_out(preset):
    """If this fails on purpose, raise BEHAVIOR_VERSION and run this module with python -m."""
    assert playthrough(preset) == (PLAYTHROUGHS / f"{preset}.txt").read_text()


if __name__ == "__main__":
    for name in PRESETS:
        (PLAYTHROUGHS / f"{name}.txt").write_text(playthrough(name))
