"""The design of the variant-balance study."""

import pytest
from scipy.special import ndtri

import rummisim as rs
from rummisim.studies import _variant_balance as study
from rummisim.studies._parts import Setup


def test_each_variant_changes_one_switch_and_fits_the_readers_rules():
    usual = study._variants(rs.Rules())
    assert usual["jokers=0"] == rs.Rules(jokers=0)
    assert len(usual) == sum(map(len, study._CHANGES.values()))
    on_a_grid = study._variants(rs.Rules.preset("french"))
    assert "jokers=0" in on_a_grid and not {"wrap=full", "grid=True"} & set(on_a_grid)


def test_intervals_are_widened_for_every_comparison_made(monkeypatch):
    monkeypatch.setattr(study, "_CHANGES", {"jokers": [0, 4], "max_disturbed": [0]})
    setup = Setup(rules=rs.Rules(), strategies=("greedy",), seed=1, share=1)
    effects = study._effects(setup, 200, statistic=["turns"]).set_index("arm")
    assert effects["n"].to_dict() == {"jokers=0": 200, "jokers=4": 200, "max_disturbed=0": 20}
    plain = rs.compare(["standard", "four_jokers"], statistic="turns", deals=200, seed=1)
    alone, joint = plain.difference("four_jokers"), effects.loc["jokers=4"]
    assert joint["value"] == alone.value
    widening = (joint["high"] - joint["low"]) / (alone.high - alone.low)
    assert widening == pytest.approx(ndtri(1 - 0.025 / 3) / ndtri(0.975))


def test_the_starters_edge_is_its_wins_less_the_average_seats():
    results = rs.simulate(50, seed=1)
    expected = (results.games["winner"] == 0).astype(float) - 1 / 4
    assert list(study._first_seat_edge(results)) == list(expected)
