"""Writing games down as text, and reading them back."""

import re
from collections import Counter
from pathlib import Path

import pytest

import rummisim as rs

KITCHEN = Path(__file__).parents[1] / "fixtures" / "record-1" / "kitchen.txt"
TEXT = KITCHEN.read_text()
HOUSE_RULES = [
    {"max_disturbed": 1},
    {"draw": "until_playable", "max_rounds": 4},
    {"draw_count": 2, "partners": True},
    {"play_on": True, "draw": "river"},
    {"play_on": True, "last_round": True, "players": 6},
    {"palette": "RBKG"},
    {"players": 2, "values": 7, "rack_size": 20, "last_round": True},
]


def replay_of(rules, game=0, **options):
    return rs.simulate(game + 1, rules=rules, seed=1, threads=1, **options).replay(game)


def last_position(record):
    return list(record._knowledge())[-1]


def check_round_trip(replay, seat):
    record = rs.Record.of(replay, seat=seat)
    again = rs.Record.parse(str(record))
    assert again == record and str(again) == str(record)
    assert (len(again), again.winner, again.rules) == (
        len(replay.turns),
        replay.winner,
        replay.rules,
    )
    if replay.rules.game == "rummikub":
        end = last_position(again)
        assert end.over and end.pool == replay.turns[-1].pool
        assert Counter(end.rack) == Counter([t.rack for t in replay.turns if t.seat == seat][-1])


def test_the_fixture_reads_as_it_did():
    record = rs.Record.read(KITCHEN)
    assert (record.names, record.seat, len(record)) == (("Ann", "me", "Bob"), 1, 10)
    end = last_position(record)
    assert str(end.rack) == "R1 R2 R6 B5 K4 K7 K13 O7 J"
    assert (end.sizes, end.pool, end.mover, record.winner) == ((11, 9, 3), 60, 1, None)
    assert rs.Record.parse(str(record)) == record


@pytest.mark.slow
@pytest.mark.parametrize("preset", rs.PRESETS)
def test_every_preset_can_be_written_down(preset):
    check_round_trip(replay_of(preset), seat=1)


@pytest.mark.slow
@pytest.mark.parametrize("switches", HOUSE_RULES, ids=str)
def test_house_rules_can_be_written_down(switches):
    for game in range(3):
        check_round_trip(replay_of(rs.Rules(**switches), game), seat=0)


def test_a_chosen_deal_and_a_blocked_game_can_be_written_down():
    deal = rs.Deal(sizes={1: 40}, table="R1-3", opened=[1])
    check_round_trip(replay_of(rs.Rules(players=2), deal=deal), seat=0)
    blocked = replay_of(rs.Rules(players=2, opening_points=5000))
    assert blocked.blocked
    check_round_trip(blocked, seat=1)


def test_handicaps_can_be_written_down():
    players = [rs.Player("greedy", opening_points=points, rack_size=9) for points in (0, 6, 50)]
    replay = replay_of(rs.Rules(players=3), strategies=players)
    assert "openings: 0, 6, 50" in str(rs.Record.of(replay))
    check_round_trip(replay, seat=1)


@pytest.mark.slow
def test_a_game_from_a_position_can_be_written_down():
    rules = rs.Rules(players=2, draw="river")
    game = rs.Game.from_position(
        ["R6 K1", "B9"], table="R3-5", pool="O2", river="K9", opened=[0], seat=1, rules=rules
    )
    while not game.over:
        game.play(game.view().ask("greedy"))
    check_round_trip(game.replay(), seat=0)


def test_a_record_holds_nothing_of_the_other_racks():
    text = str(rs.Record.of(replay_of("standard"), seat=2, names=list("ABCD")))
    assert set(re.findall(r"(\w) draws \w", text)) == {"C"} and "A draws\n" in text
    assert text.count("rack:") == 1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("\n", "\r\n"),
        ("rummisim record 1\nrules: standard\n", ""),
        ("Ann draws", "3. ANN: drew a tile."),
        ("I play R10-12", "me:\tlaid red 10, 11, 12"),
        ("K9\n    table:", "K9; table"),
        ("players: Ann, me, Bob", "Players = Ann me Bob"),
    ],
)
def test_other_ways_of_typing_read_the_same(old, new):
    assert old in TEXT and rs.Record.parse(TEXT.replace(old, new)) == rs.Record.parse(TEXT)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("record 1", "record 2", "line 1: .* version 2"),
        ("standard", "standard, players=4", "line 2: .* 4 players, but 3"),
        ("rules:", "ruels:", "line 2: .* did you mean 'rules'"),
        ("Ann, me", "Ann, Cy", "needs a line such as 'me: Ann'"),
        ("R1 R2 R6", "R1 R2", "line 4: the rack has 13 tiles"),
        ("Ann draws", "Ann draws R5", "line 6: a rival's draw is hidden"),
        ("Ann draws", "Ann passes", "line 6: nobody passes"),
        ("Ann draws", "Ann draws 2", "line 6: this draw takes 1 tile"),
        ("Ann draws", "Ann dreams", "line 6: cannot read"),
        ("Ann draws", "Anne draws", "line 6: 'Anne' is not one of the players"),
        ("Ann draws\n", "", "line 6: it is the turn of Ann"),
        ("play R10-12", "play R1 R2 J", "line 7: .* not a legal opening"),
        ("play R10-12", "play R11-13", "line 7: .* lacks R13"),
        ("draw O4", "draw", "line 10: name what you drew"),
        ("R13 B4 B5", "R13 B3", "line 11: .* cannot all be laid"),
        ("R13 B4 B5", "R13 B9 B9", "line 11: too many copies of B9"),
        ("O1-5", "O1-4", "line 15: .* lacks O5"),
        ("O1-5\n", "O1-5\nscores: 1 2\n", "line 16: scores needs 3"),
    ],
)
def test_a_mistake_is_named_by_line(old, new, message):
    with pytest.raises(ValueError, match=message):
        rs.Record.parse(TEXT.replace(old, new, 1))


def test_the_end_of_the_game_is_checked():
    text = "players: me, Ann\nsizes: 3 5\nrack: R11-13\nI play R11-13\n"
    assert rs.Record.parse(text).winner == 0
    with pytest.raises(ValueError, match="line 5: the game ended on line 4"):
        rs.Record.parse(text + "Ann draws")
    with pytest.raises(ValueError, match="line 5: by these turns the winner is me"):
        rs.Record.parse(text + "winner: Ann")


def test_saving_keeps_a_file_that_is_there(tmp_path):
    record, path = rs.Record.parse(TEXT), tmp_path / "game.txt"
    path.write_text("mine")
    with pytest.raises(ValueError, match="already exists"):
        record.save(path)
    assert path.read_text() == "mine"
    record.save(path, overwrite=True)
    assert rs.Record.read(path) == record


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["standard", "river"])
def test_a_saved_game_names_its_rivals_and_can_be_taken_up_again(preset):
    rivals = ["family", "greedy", "club(sets=1, miss=0.5)"]
    game = rs.Game(preset, seed=4, index=2)
    for _ in range(18):
        game.play(game.view().ask([rivals[2], "greedy", *rivals[:2]][game.seat]))
    text = str(rs.Record.of(game, seat=1, rivals=rivals, resumable=True))
    record = rs.Record.parse(text)
    assert (record.rivals, record.seed) == (tuple(rivals), 4)
    again = record.resume()
    assert (again.racks, again.table, again.pool) == (game.racks, game.table, game.pool)
    with pytest.raises(ValueError, match="does not deal"):
        rs.Record.parse(text.replace("seed: 4", "seed: 5")).resume()
    with pytest.raises(ValueError, match="does not hold the hidden tiles"):
        rs.Record.of(game).resume()
