import math
import pickle

import numpy as np
import pytest
from scipy import stats

import rummisim as rs
from rummisim.games.families import checked_settings
from rummisim.runs.simulation import play

MIXED = ["points", "greedy", "greedy", "greedy"]


@pytest.fixture
def results():
    return rs.simulate(300, strategies=MIXED, seed=5, threads=1)


def ends(estimate):
    return estimate.value, estimate.low, estimate.high, estimate.n


def student(values):
    interval = stats.ttest_1samp(values, 0).confidence_interval()
    return pytest.approx((values.mean(), *interval, len(values)))


def wilson(wins, n, seats=1):
    low, high = stats.binomtest(int(wins), n).proportion_ci(method="wilson")
    return pytest.approx((wins / n / seats, low / seats, high / seats, n))


def test_results_name_their_settings(results):
    assert (results.rules, results.seed, results.deal) == (rs.Rules(), 5, rs.Deal())
    assert results.strategies == tuple(MIXED)
    assert repr(results) == (
        "<Results: 300 games; rules standard; points, greedy, greedy, greedy in rotating seats; "
        "seed 5>"
    )


def test_missing_turns_say_how_to_get_them(results):
    with pytest.raises(ValueError, match="record_turns=True"):
        _ = results.turns
    assert not hasattr(results, "turns")
    recorded = rs.simulate(5, seed=1, record_turns=True)
    assert len(recorded.turns) == recorded.games["turns"].sum()


def test_summary_agrees_with_scipy(results):
    summary, games, players = results.summary(), results.games, results.players
    assert ends(summary.turns) == student(games["turns"])
    assert ends(summary.blocked) == wilson(games["blocked"].sum(), 300)
    assert ends(summary.opens_at_once) == wilson((players["opening_turn"] == 1).sum(), 300)
    for seat, rows in players.groupby("seat"):
        assert ends(summary.win_rate_by_seat[seat]) == wilson(rows["won"].sum(), 300)
        assert ends(summary.score_by_seat[seat]) == student(rows["score"])


def test_a_strategy_in_three_seats_still_counts_each_game_once(results):
    summary, greedy = results.summary(), results.players.query("strategy == 'greedy'")
    assert ends(summary.win_rate_by_strategy["greedy"]) == wilson(greedy["won"].sum(), 300, 3)
    assert ends(summary.score_by_strategy["greedy"]) == student(
        greedy.groupby("game")["score"].mean()
    )
    assert not rs.simulate(5, seed=1).summary().win_rate_by_strategy


def test_the_opening_round_agrees_with_a_bootstrap_over_games(results):
    turns = results.players["opening_turn"].to_numpy(float, na_value=np.nan).reshape(-1, 4)
    rounds = (turns - 1 - np.arange(4)) / 4 + 1
    resampled = rounds[np.random.default_rng(1).integers(300, size=(2000, 300))]
    low, high = np.percentile(np.nanmean(resampled, axis=(1, 2)), [2.5, 97.5])
    estimate = results.summary().opening_round
    assert estimate.value == pytest.approx(np.nanmean(rounds))
    assert estimate.high - estimate.low == pytest.approx(high - low, rel=0.1)


def test_one_game_in_which_nobody_opens_is_summarised():
    summary = rs.simulate(1, rules=rs.Rules(opening_points=10_000), seed=1).summary()
    assert summary.blocked.value == 1 and summary.opening_round.n == 0
    assert math.isnan(summary.turns.low) and "nan" not in str(summary)


def test_changing_the_tables_leaves_the_run_alone(results, tmp_path):
    summary, turns = results.summary(), results.games["turns"].tolist()
    results.games["turns"] = sorted(turns)
    del results.games["fingerprint"]
    results.players = results.players.query("won").sort_values("score")
    results.save(tmp_path / "run")
    assert results.summary() == summary
    assert len(results.replay(17).turns) == turns[17]
    assert rs.load(tmp_path / "run").games["turns"].tolist() == turns


@pytest.mark.parametrize("game", [-1, 300, 1.5, "3", None, True])
def test_replay_checks_the_game(results, game):
    with pytest.raises(ValueError, match="game must be"):
        results.replay(game)


def test_a_run_may_start_at_a_later_game(results, tmp_path):
    settings = checked_settings(rules="standard", strategies=MIXED, seed=5, rotate=True, deal=None)
    play(settings, range(101, 110), threads=1, progress=False).save(tmp_path / "part")
    part = rs.load(tmp_path / "part", partial=True)
    assert part.replay(np.int64(105)) == results.replay(105)
    with pytest.raises(ValueError, match="from 101 to 109"):
        part.replay(0)


def test_a_game_that_goes_differently_is_refused(results):
    games = results.games.assign(fingerprint=results.games["fingerprint"] ^ 1)
    with pytest.raises(ValueError, match="game 3 would be played differently"):
        rs.Results(results._settings, games, results.players, None).replay(3)


def test_replay_takes_only_the_strategies_that_played(results):
    assert results.replay(3, strategies=MIXED) == results.replay(3)
    with pytest.raises(ValueError, match="with greedy where points played"):
        results.replay(3, strategies="greedy")


def test_results_survive_pickling(results):
    assert pickle.loads(pickle.dumps(results)).replay(3) == results.replay(3)


def eager(view):
    return view.solve()


def test_a_loaded_run_replays_only_with_the_same_bot(tmp_path):
    lineup = [eager, "greedy", "greedy", "greedy"]
    played = rs.simulate(3, strategies=lineup, seed=1)
    played.save(tmp_path / "run")
    loaded = rs.load(tmp_path / "run")
    with pytest.raises(ValueError, match="eager is not saved"):
        loaded.replay(0)
    assert loaded.replay(0, strategies=lineup) == played.replay(0)
    with pytest.raises(ValueError, match="a bot has changed"):
        loaded.replay(0, strategies=[lambda view: None, *lineup[1:]])


def test_a_bots_name_stays_text_in_html():
    def bot(view):
        return None

    bot.__name__ = "<script>"
    results = rs.simulate(2, strategies=[bot, "greedy", "greedy", "greedy"], seed=1)
    for html in (results._repr_html_(), results.summary()._repr_html_()):
        assert "&lt;script&gt;" in html and "<script>" not in html


def test_minutes_are_given_only_where_everyone_has_a_pace(tmp_path):
    timed = rs.simulate(20, strategies="family", seed=1, out=tmp_path)
    minutes = rs.load(tmp_path).summary().minutes
    assert minutes.value == pytest.approx(timed.games["minutes"].mean(), abs=1 / 120)
    assert minutes.n == 20 and "Minutes per game" in str(timed.summary())
    compared = rs.compare(["family"], statistic="minutes", deals=20, seed=1).estimate()
    assert compared.value == pytest.approx(timed.games["minutes"].mean())
    untimed = rs.simulate(2, strategies=["family", "greedy"] * 2, seed=1)
    assert "minutes" not in untimed.games and "Minutes" not in str(untimed.summary())
