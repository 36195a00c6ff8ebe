import itertools

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

import rummisim as rs
from rummisim.fitting import evidence, posterior, rehearsal
from tests.conftest import QUIET

TRUTH = rs.Strategy("family", miss=0.5, blind=0.2, joker="keep")


def records_of(player, games, seed=1, rules="standard"):
    table = [player, "family", "club", "beginner"]
    run = rs.simulate(games, rules=rules, strategies=table, rotate=False, seed=seed, **QUIET)
    return [rs.Record.of(run.replay(game)) for game in range(games)]


def limits(fit):
    return fit.estimates.set_index("statistic")


@pytest.fixture(scope="module")
def records():
    return records_of(TRUTH, 30)


def test_the_published_evidence_leaves_a_dozen_varied_players_whatever_the_seed():
    players = rs.fit().plausible
    assert players == rs.fit(seed=5).plausible and len(set(players)) == 12
    assert players[0] == rs.Strategy("family")
    for name in rehearsal.SETTINGS:
        assert len({dict(player.parameters).get(name) for player in players}) >= 3, name


def test_the_published_evidence_rules_out_a_player_who_overlooks_next_to_nothing():
    champion = rehearsal.FAMILY | {"sets": 6, "miss": 0.1}
    allowed = posterior.not_ruled_out()
    assert allowed[rehearsal.row_of(rehearsal.FAMILY)]
    assert not allowed[rehearsal.row_of(champion)]


@pytest.mark.parametrize("rules", ["standard", "river"])
def test_a_record_gives_the_turns_that_the_tables_of_its_run_do(rules):
    options = {"record_tiles": True, "record_moves": True, **QUIET}
    run = rs.simulate(6, rules=rules, strategies=TRUTH, seed=3, **options)
    simulated = rehearsal.turns_of(run).astype(float)
    for game, seat in itertools.product(range(6), (0, 3)):
        written = evidence._turns(rs.Record.of(run.replay(game), seat=seat))
        expected = simulated[simulated["sitting"] == 4 * game + seat].drop(columns="sitting")
        found = pd.DataFrame(list(written), columns=expected.columns).astype(float)
        np.testing.assert_array_equal(found, expected)


def test_turns_are_counted_by_what_they_offered():
    rows = [  # sitting, rack, jokers, played, jokers played, available, easiest, sets apart
        (0, 5, 0, 0, 0, 1, 0, 0),
        (0, 6, 0, 0, 0, 2, 0, 0),
        (0, 7, 0, 3, 0, 4, 0, 1),
        (1, 5, 0, 0, 0, 2, 0, 0),
        (1, 6, 1, 0, 0, 1, 0, 0),
        (1, 7, 0, 0, 0, 0, None, 0),
    ]
    counts = evidence.of_turns(pd.DataFrame(rows, columns=evidence.TURN_COLUMNS)).sum().unstack(0)
    assert {name: tuple(row) for name, row in counts.iterrows() if row["trials"]} == {
        **{"plain_one": (1, 1), "plain_more": (1, 1), "plain_again": (1, 2), "plain": (3, 4)},
        **{"on_to_1": (1, 1), "on_to_2": (0, 1), "single": (0, 1), "joker_draws": (1, 1)},
        "needless": (3, 4),
    }


@pytest.mark.slow
@pytest.mark.parametrize("players", [2, 3, 4])
def test_the_stored_emulators_predict_todays_games(players):
    settings = rehearsal.FAMILY | {"sets": 2, "miss": 0.45, "blind": 0.125, "think_seconds": 20}
    row, emulator = rehearsal.row_of(settings), rehearsal.stored_emulator(players)
    player = rehearsal.as_strategy(rehearsal.everyone()[row])
    options = {"record_tiles": True, "record_moves": True, "seed": 7, **QUIET}
    run = rs.simulate(600, rules=rs.Rules(players=players), strategies=player, **options)
    tables = [rehearsal.of_games(run), evidence.of_turns(rehearsal.turns_of(run))]
    for name, value in rehearsal.Sample.of(tables).values.dropna().items():
        assert emulator.predict(name)[row] == pytest.approx(value, rel=0.08, abs=0.04), name


def test_records_give_back_the_player_who_made_them(records):
    fit = rs.fit(records)
    for name, truth, tolerance in (("miss", 0.5, 0.15), ("blind", 0.2, 0.1)):
        found = limits(fit).loc[name]
        assert found["low"] <= truth <= found["high"] and found["informative"]
        assert abs(found["value"] - truth) <= tolerance
    assert (fit.misfit, fit.level, fit.jokers["keep"] > 0.9) == ("", "beginner", True)
    assert not limits(fit).loc["think_seconds", "informative"]
    assert len(rs.simulate(2, strategies=[fit.player, *fit.plausible[1:4]], **QUIET).games) == 2


def test_a_champion_is_named_although_the_published_evidence_has_none():
    assert rs.fit(records_of("champion", 30)).level == "champion"


@pytest.mark.parametrize("habit", ["hold=3", "hoard=12"])
def test_a_player_who_holds_tiles_on_purpose_is_a_poor_fit(habit):
    fit = rs.fit(records_of(f"family({habit})", 30))
    assert "on purpose" in fit.misfit and "The fit is poor" in repr(fit)


def test_losers_racks_leave_the_limits_wide_and_say_so():
    players = rs.simulate(40, strategies="club", seed=1, **QUIET).players
    sheet = players.pivot(index="game", columns="seat", values="score").set_axis(
        list("ABCD"), axis=1
    )
    fit = rs.fit(scores=sheet)
    miss = limits(fit).loc["miss"]
    assert miss["high"] - miss["low"] > 0.55 and (miss["n"], fit.level) == (40, None)
    assert "say little about sets, miss, blind" in repr(fit)


def test_lengths_in_turns_and_minutes_give_the_pace():
    games = rs.simulate(40, strategies="family(think_seconds=24)", seed=1, **QUIET).games
    fit = rs.fit(turns=games["turns"], minutes=games["minutes"])
    pace = limits(fit).loc["think_seconds"]
    assert 14 < pace["low"] <= 24 <= pace["high"] < 40 and not fit.misfit


def test_files_and_text_are_records_too(records, tmp_path):
    records[0].save(tmp_path / "first.txt")
    mixed = rs.fit([tmp_path / "first.txt", str(records[1]), records[2]])
    pd.testing.assert_frame_equal(mixed.estimates, rs.fit(records[:3]).estimates)


@pytest.mark.slow
def test_other_rules_are_played_for_the_fit_and_repeat_from_its_seed(monkeypatch):
    monkeypatch.setattr(rehearsal, "CANDIDATES", 70)
    monkeypatch.setattr(rehearsal, "GAMES", 10)
    rules = rs.Rules(jokers=4)
    own = records_of("family(blind=0.3)", 15, rules=rules)
    first = rs.fit(own, seed=4, **QUIET)
    again = rs.fit(own, seed=first.seed, threads=2, progress=False)
    assert first.plausible == again.plausible and limits(first).loc["blind", "low"] > 0.1


def test_it_draws_its_players():
    fit = rs.fit()
    dots = fit.plot(ax=Figure().subplots()).lines[0]
    assert dots.get_xydata().shape == (12, 2) and tuple(dots.get_xydata()[0]) == (0.35, 0)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"minutes": [20, "half an hour"]}, "minutes must list a number"),
        ({"turns": [40, float("nan")]}, "turns must list a number"),
        ({"turns": [40], "rules": "okey"}, "needs a table"),
        ({"records": [3]}, "expected a replay"),
        ({"records": ["x"] * 2001}, "up to 2,000 records"),
    ],
)
def test_bad_input(options, cause):
    with pytest.raises(ValueError, match=cause):
        rs.fit(**options)


def test_a_record_given_twice_is_refused(records):
    with pytest.raises(ValueError, match="record 2 repeats"):
        rs.fit([records[0], records[1], str(records[0])])
