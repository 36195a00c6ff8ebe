import numpy as np
import pandas as pd
import pytest

import rummisim as rs
from rummisim.studies import _opening_odds as study
from rummisim.studies._opening_chances import chance_rows, simulate_waits, wait_rows
from rummisim.studies._opening_words import basis, best, by_sign, quote
from rummisim.studies._parts import Setup

SMALL = rs.Rules(players=2, values=6, rack_size=5, opening_points=12)


def setup_of(rules, share=0.01):
    return Setup(rules=rules, strategies=("greedy",), seed=1, share=share)


def test_simulated_waits_follow_the_counted_distribution():
    waits, counted = simulate_waits(60_000, SMALL, seed=1), rs.draws_to_open(rules=SMALL)
    seen = [(waits <= draws).mean() for draws in counted.index]
    assert seen == pytest.approx(list(counted["within"]), abs=0.008)


def test_a_wait_that_never_ends_counts_the_whole_pool():
    rules = rs.Rules(players=2, values=3, copies=1, jokers=0, rack_size=4, opening_points=30)
    rows = pd.DataFrame(wait_rows(rules, setup_of(rules), 100, up_to=9)).set_index("statistic")
    assert list(rows.loc["mean draws", "value"]) == [4, 4]
    assert list(rows.loc["within", "value"]) == [0] * 10


def test_a_costly_count_is_simulated_and_says_so():
    cheap, costly = (
        pd.DataFrame(chance_rows(rules, setup_of(rules), 100_000))
        for rules in (rs.Rules(), rs.Rules(opening_points=50))
    )
    assert quote(cheap, ".2%") == "49.76% (exact)"
    assert quote(costly, ".0%").endswith("n = 1,000)")
    both = best(pd.concat([cheap, costly]))
    assert list(both["method"]) == ["exact", "simulated"]
    assert basis(both) == "exact unless an interval shows: simulated, n = 1,000"


def test_the_edge_is_the_chosen_mean_minus_the_rest():
    won = np.tile([[1.0, 0, 0, 0], [0, 0, 0, 1]], (500, 1))
    found = study.edge(won, np.tile([True, False, False, False], (1000, 1)))
    assert found.value == pytest.approx(1 / 2 - 1 / 6)
    # A deal gives 1 or -1/3; treating its seats as independent would give a narrower interval.
    assert found.high - found.value == pytest.approx(1.96 * (2 / 3) / 1000**0.5, rel=0.02)


def test_waiving_an_opening_that_is_not_needed_changes_nothing():
    table = study.worth(setup_of(rs.Rules(opening_points=0), share=0.001))
    effects = table[(table["statistic"] == "gain") | (table["arm"] == "usual - waived")]
    assert list(effects["value"]) == [0] * 5


def test_an_interval_across_zero_is_called_unclear():
    rows = pd.DataFrame({"strategy": list("abc"), "low": [1, -1, -2], "high": [2, 1, -1]})
    assert by_sign(rows, "helps", "hurts", "unclear:") == "helps a; hurts c; unclear: b"
