"""The report and the studies, at sizes that show only whether they run and what they say."""

import pytest

import rummisim as rs
from rummisim import cli
from rummisim.studies import _runner

SMALL = rs.Rules(players=2, values=7, rack_size=7, opening_points=9)
NO_OPENING = {"thresholds", "sizes", "in_play"}
SKIPPED = {
    "machiavelli": NO_OPENING | {"deals"},
    "vatikan": {"thresholds"},
    "okey": NO_OPENING | {"boxes"},
    "mso": {"tables"},
    **{preset: {"boxes"} for preset in ("okey101", "american", "international")},
    "dice": NO_OPENING | {"deals", "boxes", "switches"},
}


@pytest.fixture(autouse=True)
def fewest_games(monkeypatch):
    monkeypatch.setitem(_runner.SHARES, "tiny", 1e-9)
    monkeypatch.setattr("rummisim.studies._parts._FEWEST", 2)


@pytest.mark.slow
@pytest.mark.parametrize("preset", rs.PRESETS)
def test_every_preset_has_a_report_that_says_what_does_not_apply(preset):
    found = rs.report(preset, size="tiny", threads=1)
    skipped = {name: why for study in found.values() for name, why in study.skipped.items()}
    assert set(skipped) == SKIPPED.get(preset, set())
    assert all(why in repr(found) for why in skipped.values())
    assert found["player_count"].strategies == (
        "family" if rs.Rules.preset(preset).game == "rummikub" else "greedy",
    )


@pytest.mark.slow
def test_its_numbers_are_those_of_the_public_calls_and_the_page_holds_them(tmp_path, monkeypatch):
    monkeypatch.setitem(_runner.SHARES, "tiny", 1 / 10_000)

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
        ({"strategies": []}, "one or more"),
        ({"strategies": rs.STRATEGIES[:7]}, "room for 6"),
        ({"rules": "okey", "strategies": "hoarder"}, "hoarder"),
    ],
)
def test_bad_input(options, message):
    with pytest.raises(ValueError, match=message):
        rs.report(**options)
