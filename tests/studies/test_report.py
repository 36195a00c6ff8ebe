"""The report and the studies, at sizes that show only whether they run and what they say."""

import pytest

import rummisim as rs
from rummisim import cli, studies
from rummisim.studies import report_sections

SMALL = rs.Rules(players=2, values=7, rack_size=7, opening_points=9)
NO_OPENING = {"thresholds", "sizes", "in_play"}
SKIPPED = {
    "machiavelli": NO_OPENING | {"deals"},
    "vatikan": {"thresholds"},
    "okey": NO_OPENING | {"boxes"},
    "mso": {"tables"},
    **{preset: {"boxes", "sizes"} for preset in ("okey101", "american", "international")},
    "dice": NO_OPENING | {"deals", "boxes", "switches"},
}


@pytest.fixture(autouse=True)
def fewest_games(monkeypatch):
    monkeypatch.setitem(studies.SHARES, "tiny", 1e-9)
    monkeypatch.setattr("rummisim.studies._tables._FEWEST", 2)


@pytest.mark.slow
@pytest.mark.parametrize("preset", rs.PRESETS)
def test_every_preset_has_a_report_that_says_what_does_not_apply(preset):
    found = rs.report(preset, size="tiny", threads=1)
    skipped = {name: why for study in found.values() for name, why in study.skipped.items()}
    assert set(skipped) == SKIPPED.get(preset, set())
    rules, text = rs.Rules.preset(preset), repr(found)
    assert all(why in text for why in skipped.values())
    has_table = rules.game == "rummikub"
    assert found["player_count"].strategies == ("family" if has_table else "greedy",)
    assert ("“family” is a model" in text) == has_table
    assert ("grows with each draw" in text) == (has_table and not rules.starts_opened)
    assert ("the lowest score is best" in text) == (preset in ("okey101", "international"))
    assert ("Points needed" in text) == ("thresholds" not in skipped)
    assert "=" not in text.partition("THE RULES")[2].partition("THE GAME")[0]
    text.encode("cp1252")
    statistics = {
        name for study in found.values() for each in study.values() for name in each["statistic"]
    }
    assert statistics - {"won", "score_gain"} <= set(report_sections._COLUMNS)
    if preset == "okey101":
        arms = set(found["variant_balance"]["switches"]["arm"])
        assert {"opening_points=81", "opening_points=121"} < arms
        assert set(found["opening_odds"]["thresholds"]["points"]) == set(range(81, 132, 10))


@pytest.mark.slow
def test_its_numbers_are_those_of_the_public_calls_and_the_page_holds_them(tmp_path, monkeypatch):
    monkeypatch.setitem(studies.SHARES, "tiny", 1 / 10_000)

    def bot(view):
        return view.solve()

    bot.__name__ = "<b>"
    found = rs.report(SMALL, strategies=["greedy", bot], size="tiny", seed=3, threads=1)
    arms = [rs.Deal(jokers={0: count}) for count in (0, 1)]
    direct = rs.compare(arms, statistic="score", seat=0, rules=SMALL, deals=10, seed=3, threads=1)
    gain = found["joker_value"].estimate(
        "deals", strategy="greedy", level=1, statistic="score_gain"
    )
    assert gain == direct.difference()
    page = found.save(tmp_path / "a.html").read_text("utf-8")
    assert page.count("<img") == 8 and "table of &lt;b&gt;" in page and "table of <b>" not in page
    assert found.save(tmp_path / "a.html").exists()


def test_a_change_under_which_a_bot_fails_is_left_out_but_its_own_rules_are_not():
    def patient(view):
        move = view.solve()
        return move if not view.opened or len(move.rack) == 0 or view.pool_size < 5 else None

    found = rs.report(SMALL, strategies=patient, size="tiny", threads=1)
    arms = set(found["variant_balance"]["switches"]["arm"])
    assert "must_play=always" not in arms and "draw_count=2" in arms
    assert "must play if able” is left out, as patient failed" in repr(found)
    with pytest.raises(rs.BotError):
        rs.studies.run(
            "player_count", rules=SMALL.replace(must_play="always"), strategies=patient, size="tiny"
        )


@pytest.mark.parametrize(
    ("given", "label"),
    [
        ({"club": rs.Strategy("club", sets=0)}, "club"),
        (rs.Player("club(sets=0)", name="Ann"), "Ann"),
        ([rs.Player("club(sets=0)", rack_size=7)], "club(sets=0) with rack_size=7"),
    ],
)
def test_players_are_seated_as_given(given, label):
    def turns(strategies):
        found = rs.studies.run("player_count", rules=SMALL, strategies=strategies, size="tiny")
        return found.strategies, list(found["tables"].query("statistic == 'turns'")["value"])

    assert turns(given) == ((label,), turns("club(sets=0)")[1])
    assert turns(given)[1] != turns("club")[1]


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        (rs.Rules(opening_points=0), "No opening is needed"),
        (rs.Rules(opening_points=1), "is one or more sets from the rack."),
        (rs.Rules(jokers=0, loss_cap=25), "Other rules: a rack costs at most 25."),
        (rs.Rules.preset("vatikan"), "is one run from the rack."),
        (rs.Rules.preset("xp"), "rack of 14 from 160 tiles"),
        (rs.Rules.preset("okey101", opening_points=81), "sets worth 81 or"),
    ],
)
def test_the_rules_in_words(rules, words):
    assert words in report_sections.the_rules(rules)


def test_a_players_words_follow_its_settings():
    def words(player):
        return report_sections.the_player(rs.Player(player), rs.Rules())

    assert "keeps jokers" in words("club") and "joker" not in words("club(joker=play)")[18:]
    assert "at most 0 of" in words("family(sets=0)") and "at most" not in words("greedy")


@pytest.mark.slow
def test_across_tables_it_gives_the_range_that_compare_gives(monkeypatch):
    monkeypatch.setitem(studies.SHARES, "tiny", 1 / 10_000)
    tables = {"<b>": "family", "dozy": "family(blind=0.3)"}
    found = rs.report(SMALL, across=tables, size="tiny", threads=1)
    arms = [rs.Deal(jokers={0: count}) for count in (0, 1)]
    options = {"statistic": "score", "seat": 0, "rules": SMALL, "deals": 10, "seed": 1}
    gain = rs.compare(arms, across=tables, **options).difference()
    for label, expected in gain.tables.items():
        labels = {"strategy": label, "level": 1, "statistic": "score_gain"}
        assert found["joker_value"].estimate("deals", **labels) == expected
    row = next(line for line in repr(found).splitlines() if line.startswith("Gain in score"))
    assert row.endswith(gain.verdict) and f"{abs(gain.most):.0f}" in row


@pytest.mark.slow
def test_the_command_writes_a_page_but_not_over_another_file(tmp_path, capsys):
    (tmp_path / "mine.html").write_text("mine")
    command = ["report", "--preset", "dice", "--set", "players=1", "--size", "tiny", "--out"]
    assert cli.main([*command, str(tmp_path / "mine.html")]) == 2
    assert (tmp_path / "mine.html").read_text() == "mine"
    assert cli.main([*command, str(tmp_path / "new.html")]) == 0
    assert "only one player" in (tmp_path / "new.html").read_text("utf-8")
    assert "This game has no opening" in capsys.readouterr().out


@pytest.mark.slow
@pytest.mark.parametrize("study", rs.studies.STUDIES)
def test_every_study_runs(study):
    found = rs.studies.run(study, strategies="greedy", size="tiny")
    assert found and not found.skipped
    assert all({"value", "low", "high", "n"} <= set(table) for table in found.values())


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"size": "huge"}, "unknown size"),
        ({"strategies": "club", "across": ["family"]}, "not both"),
        ({"strategies": []}, "one or more"),
        ({"strategies": {"expert": 1, "greedy": 3}}, "no counts"),
        ({"strategies": rs.STRATEGIES[:7]}, "room for 6"),
        ({"rules": "okey", "strategies": "hoarder"}, "hoarder"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        rs.report(**options)
