import numpy as np
import pytest

import rummisim as rs
from rummisim import estimates
from rummisim.estimates import PairedTally, Tally, clustered_mean
from tests.conftest import QUIET, TINY, covers

# A game this small takes microseconds. Its box holds 30 numbered tiles and the jokers.


def games(count, **options):
    return rs.simulate(count, seed=3, **options, **QUIET)


def test_means_and_differences_are_those_of_the_simulated_games():
    arms = {"two": TINY, "four": TINY.replace(jokers=4)}
    found = rs.compare(arms, statistic=["turns", "blocked"], deals=3000, seed=3, **QUIET)
    two, four = (games(3000, rules=rules).games for rules in arms.values())
    paired = estimates.mean(four["turns"] - two["turns"])
    difference = found.difference("four", "turns")
    assert (difference.value, difference.n) == (pytest.approx(paired.value), 3000)
    assert difference.high - difference.low == pytest.approx(paired.high - paired.low, rel=0.05)
    assert found.estimate("two", "turns").value == pytest.approx(two["turns"].mean())
    assert found.estimate("two", "blocked") == estimates.proportion(two["blocked"].sum(), 3000)
    assert found.reached_precision is None


def test_a_mixed_table_plays_each_deal_in_each_rotation():
    lineup = ["random", "greedy"]
    found = rs.compare([lineup, "greedy"], statistic="won", rules=TINY, deals=300, seed=3, **QUIET)
    first = games(300, rules=TINY, strategies=lineup, rotate=False).games["winner"] == 0
    second = games(300, rules=TINY, strategies=lineup[::-1], rotate=False).games["winner"] == 1
    assert found.estimate("random, greedy").value == pytest.approx(
        (first.sum() + second.sum()) / 600
    )
    assert found.estimate("random, greedy").n == 300
    assert found.estimate("greedy").value == 0.5


def test_arms_may_be_deals_or_options():
    arms = {0: rs.Deal(jokers={0: 0}), 2: {"deal": rs.Deal(jokers={1: 2}), "seat": 1}}
    found = rs.compare(arms, statistic="dealt_jokers", seat=0, rules=TINY, deals=50, **QUIET)
    assert found.difference(2).value == 2
    assert list(found.estimates["deal"]) == ["Deal(jokers={0: 0})", "Deal(jokers={1: 2})"]


def test_missing_values_and_values_by_player():
    statistics = {
        "masked": lambda r: r.games["turns"].where(r.games["winner"] == 0),
        "by game": lambda r: r.games[r.games["winner"] == 0].set_index("game")["turns"],
        "by player": lambda r: r.players["won"].where(r.players["dealt_jokers"] == 1),
        "never": lambda r: np.full(len(r.games), np.nan),
    }
    found = rs.compare([TINY], statistic=statistics, deals=1200, seed=3, **QUIET)
    played = games(1200, rules=TINY)
    turns = played.games.loc[played.games["winner"] == 0, "turns"]
    holders = played.players[played.players["dealt_jokers"] == 1]
    masked, by_player = found.estimate(statistic="masked"), found.estimate(statistic="by player")
    assert (masked.value, masked.n) == (pytest.approx(turns.mean()), len(turns))
    assert found.estimate(statistic="by game") == masked
    assert by_player.value == pytest.approx(holders["won"].mean())
    assert by_player.n == holders["game"].nunique()
    assert found.estimate(statistic="never").n == 0


@pytest.mark.parametrize("constant", [0, 0.25, 1, 7, -3])
def test_equal_values_do_not_give_an_empty_interval(constant):
    def same(results):
        return np.full(len(results.games), constant)

    found = rs.compare({"a": TINY, "b": TINY}, statistic=same, deals=100, **QUIET)
    assert found.estimate("a").high - found.estimate("a").low > 0.03
    assert found.difference().low < -0.03 < 0.03 < found.difference().high


def test_precision_stops_the_run_and_the_cap_is_reported():
    arms = [TINY, TINY.replace(jokers=0)]
    found = rs.compare(arms, precision=0.2, seed=1, **QUIET)
    widest = max((t["high"] - t["low"]).max() / 2 for t in (found.estimates, found.differences))
    assert found.reached_precision
    assert 0.15 < widest <= 0.2
    with pytest.warns(UserWarning, match="cap of 700 deals"):
        capped = rs.compare(arms, precision={"turns": 1e-4}, deals=700, **QUIET)
    assert (capped.reached_precision, capped.deals) == (False, 700)
    assert "short of the precision" in repr(capped)


@pytest.mark.slow
def test_intervals_cover_the_truth_on_real_games_under_the_stopping_rule():
    arms, runs = (
        {jokers: TINY.replace(values=3, rack_size=3, jokers=jokers) for jokers in (2, 4)},
        100,
    )
    truth = {jokers: 3 * jokers / rules.tiles for jokers, rules in arms.items()}
    hits, sizes = np.zeros(3), set()
    for seed in range(runs):
        found = rs.compare(
            arms, statistic="dealt_jokers", seat=0, precision=0.056, seed=seed, **QUIET
        )
        sizes.add(found.deals)
        hits[:2] += [covers(found.estimate(arm), truth[arm]) for arm in arms]
        hits[2] += covers(found.difference(), truth[4] - truth[2])
    assert len(sizes) > 1
    assert ((hits / runs >= 0.9) & (hits / runs < 1)).all()


@pytest.mark.slow
def test_treating_rotations_as_independent_would_fail():
    # Seat 0 holds the same tiles in every rotation of a deal: four rows, but one piece of evidence.
    rules, runs, size = TINY.replace(players=4), 400, 100
    lineups = [["greedy"] * seat + ["points"] + ["greedy"] * (3 - seat) for seat in range(4)]
    played = [games(runs * size, rules=rules, strategies=each, rotate=False) for each in lineups]
    rows = np.column_stack([results.players["dealt_jokers"][::4] for results in played])
    samples, truth = rows.reshape(runs, size, 4), 6 * 2 / rules.tiles
    assert 0.93 < np.mean([covers(clustered_mean(each), truth) for each in samples]) < 0.985
    assert np.mean([covers(estimates.mean(each.ravel()), truth) for each in samples]) < 0.75
    found = rs.compare(
        lineups[:1], statistic="dealt_jokers", seat=0, rules=rules, deals=size, seed=3, **QUIET
    )
    assert found.estimate() == clustered_mean(samples[0])


def _rare(random):
    return (random.random((2, 500, 1)) < [[[0.008]], [[0.002]]]).astype(float), 0.006


def _missing(random):
    values = random.normal(1e9, 3, (500, 1)) + random.normal([[[1]], [[0]]], 1, (2, 500, 4))
    return np.where(random.random(values.shape) < [[[0.8]], [[0.3]]], np.nan, values), 1


@pytest.mark.slow
@pytest.mark.parametrize(("sample", "most"), [(_rare, 1), (_missing, 0.975)])
def test_differences_cover_with_rare_events_and_with_missing_values(sample, most):
    random, hits = np.random.default_rng(0), []
    for _ in range(600):
        values, truth = sample(random)
        tally, baseline = Tally(), Tally()
        paired = PairedTally(tally, baseline)
        for mine, theirs in np.split(values, [100], axis=1):
            tally.add(mine), baseline.add(theirs), paired.add(mine, theirs)
        hits.append(covers(paired.estimate(), truth))
    assert 0.93 < np.mean(hits) <= most


@pytest.mark.parametrize(
    ("arms", "options", "message"),
    [
        ("standard", {}, "list or a dict"),
        ([], {}, "number of arms"),
        (["standrd"], {}, "did you mean 'standard'"),
        (["greedy", "greedy"], {}, "two arms are called"),
        ([{"seed": 1}], {}, "option of an arm"),
        (["xp"], {"seat": 6}, "arm 'xp': seat"),
        ([TINY], {"statistic": "turn"}, "did you mean 'turns'"),
        ([TINY], {"statistic": []}, "at least one"),
        ([TINY], {"statistic": 3}, "name or a function"),
        ([TINY], {"statistic": ["turns", "turns"]}, "share a name"),
        ([TINY], {"statistic": "won"}, "give seat="),
        ([TINY], {"statistic": lambda r: r.games["turns"].mean()}, "a value per game"),
        ([TINY], {"statistic": lambda r: r.players["strategy"]}, "must give numbers"),
        ([TINY], {"statistic": lambda r: r.games["turns"] / 0}, "infinite"),
        ([TINY], {"precision": float("nan")}, "above 0"),
        ([TINY], {"precision": {"won": 1}}, "precision names"),
        ([TINY], {"deals": 0}, "deals must be"),
    ],
)
def test_bad_input(arms, options, message):
    with pytest.raises(ValueError, match=message):
        rs.compare(arms, **options, **QUIET)


def test_an_arm_may_be_a_rules_file(tmp_path):
    path = tmp_path / "tiny (mine).toml"
    path.write_text(TINY.to_toml())
    found = rs.compare({0: TINY, 1: path, 2: str(path)}, deals=20, seed=1, **QUIET)
    assert list(found.differences["value"]) == [0, 0]


def test_whole_tables_may_be_compared_by_score_unless_it_is_zero_sum():
    options = {"rules": "dice", "deals": 100, "seed": 1, **QUIET}
    assert rs.compare(["random", "greedy"], statistic="score", **options).difference().low > 0
    with pytest.raises(ValueError, match="unknown statistic of dice 'tiles_left'"):
        rs.compare(["random", "greedy"], statistic="tiles_left", **options)


@pytest.mark.parametrize("name", ["rounds", "comebacks", "lead_change", "long_game", "seat_gap"])
def test_a_quality_is_what_the_metrics_give_for_the_same_games(name):
    def expected(rules):
        run = rs.simulate(600, rules=rules, seed=3, record_turns=True, **QUIET)
        return {
            "rounds": rs.metrics.duration(run, unit="rounds").value,
            "comebacks": rs.metrics.comebacks(run).value,
            "lead_change": rs.metrics.lead_change(run).value,
            "long_game": np.quantile(run.games["turns"], 0.95, method="inverted_cdf"),
            "seat_gap": np.ptp(run.games["winner"].value_counts(normalize=True).to_numpy(float)),
        }[name]

    arms = {"two": TINY, "three": TINY.replace(players=3)}
    found = rs.compare(arms, statistic=name, deals=600, seed=3, **QUIET)
    two, three = map(expected, arms.values())
    assert list(found.estimates["value"]) == pytest.approx([two, three])
    assert found.difference().value == pytest.approx(three - two)
    assert found.difference().low <= found.difference().value <= found.difference().high


def test_a_guests_edge_is_compared_in_fair_shares():
    options = {"rules": TINY, "deals": 300, "seed": 3, **QUIET}
    found = rs.compare(["greedy", "random"], statistic=["random", "turns"], **options)
    wins = rs.compare([["random", "greedy"]], statistic="won", **options).estimate().value
    assert found.estimate("greedy", "random").value == pytest.approx(2 * wins)
    assert found.estimate("random", "random").value == pytest.approx(1)
    assert found.estimate("greedy", "turns") == rs.compare(["greedy"], **options).estimate()


def test_minutes_need_a_pace():
    with pytest.raises(ValueError, match="every player has a pace"):
        rs.compare(["greedy"], statistic="minutes", deals=2)


def test_an_arm_may_be_a_dict_of_names():
    found = rs.compare([{"Ann": "points", "Bo": "greedy"}], rules=TINY, deals=2)
    assert list(found.estimates["strategies"]) == ["Ann, Bo"]
