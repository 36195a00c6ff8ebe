"""The exact odds against reference values, and their handling of bad or oversized questions."""

import pickle
from math import comb

import numpy as np
import pytest

from rummisim._core import disk_cache
from rummisim._core.counting.layers import NO, YES
from rummisim.odds import (
    TooLargeToCount,
    counting,
    draws_to_open,
    largest_unopenable_rack,
    opening_odds,
    rack_odds,
    winning_hands,
)
from rummisim.odds.diagram import Diagram
from rummisim.rules import Rules
from rummisim.tiles import JOKER, Tile


@pytest.fixture(autouse=True)
def own_cache_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(disk_cache, "user_cache_dir", lambda _: tmp_path)


# From an independent count in C++.
@pytest.mark.parametrize(
    ("size", "jokers", "chance", "digits"),
    [
        (13, None, 0.427886051192, 12),
        (14, None, 0.497597385378, 12),
        (15, None, 0.567160431741, 12),
        (20, None, 0.857379969606, 12),
        (14, 0, 0.3488690542, 10),
        (14, 1, 0.9454693235, 10),
        (14, 2, 0.9999901085, 10),
    ],
)
def test_opening_odds(size, jokers, chance, digits):
    assert round(opening_odds(size, jokers=jokers), digits) == chance


def test_rack_size_defaults_to_the_rules():
    assert opening_odds(rules=Rules(rack_size=13)) == opening_odds(13)


def test_impossible_and_certain_racks_are_exactly_0_and_1():
    assert [opening_odds(size) for size in (1, 2, 60, 106)] == [0, 0, 1, 1]
    assert opening_odds(rules=Rules(opening_points=10_000)) == 0


def test_a_tiny_chance_keeps_its_digits():
    # Eight tiles reach 100 points only as two groups of four.
    two_groups = 1 + (2**4) ** 2  # all eight 13s, or four 13s and four 12s
    chance = opening_odds(8, jokers=0, rules=Rules(opening_points=100))
    assert chance == pytest.approx(two_groups / comb(104, 8), rel=1e-12, abs=0)


@pytest.mark.slow
def test_fifty_points_agree_with_simulation():
    assert opening_odds(rules=Rules(opening_points=50)) == pytest.approx(0.1839, abs=0.0008)


def test_largest_unopenable_rack():
    assert [largest_unopenable_rack(jokers=jokers) for jokers in range(3)] == [59, 44, 25]
    assert largest_unopenable_rack(jokers=3, rules="four_jokers") is None


def test_draws_to_open():
    wait = draws_to_open()
    assert wait.chance[0] == pytest.approx(opening_odds())
    assert wait.within[6] == pytest.approx(opening_odds(20))
    assert wait.chance.sum() == pytest.approx(1)
    assert round(wait.chance @ wait.index, 2) == 2.49
    assert wait.index[-1] == 60 - 14
    assert 0 < wait.chance.iloc[-1] == wait.waiting.iloc[-2] < 1e-20
    assert wait.waiting.iloc[-1] == 0


def test_draws_to_open_stop_when_the_pool_is_empty():
    wait = draws_to_open(rules=Rules(players=7))
    assert wait.index[-1] == 106 - 7 * 14
    assert wait.waiting.iloc[-1] == pytest.approx(1 - opening_odds(22))
    assert wait.chance.sum() == pytest.approx(opening_odds(22))


def test_winning_hands():
    # van Rijn, Takes and Vis, arXiv 1604.07553, Table 1.
    hands = [winning_hands(size).hands for size in (17, 16, 15, 14)]
    assert hands == [266_275_320, 167_019_567, 75_493_324, 10_232_524]
    assert winning_hands().deals == 68_006_854_852
    assert winning_hands().chance == 68_006_854_852 / comb(104, 14)


def test_counts_beyond_64_bits_stay_exact():
    layers = [np.array([[NO] * 5, [YES] * 5], np.int32)] * 52
    every_rack = Diagram(root=YES, cells=[], edges=layers)
    assert every_rack.exact_count(60, multisets=False) == [comb(208, n) for n in range(61)]


def test_an_empty_rack_has_the_odds_of_a_deal():
    within = rack_odds("", draws=6).within
    assert within[1:] == pytest.approx([opening_odds(size) for size in range(1, 7)], rel=1e-12)


def test_rack_odds_as_text():
    odds = rack_odds("red 10 11, b2", seen="R12 B12 K12", draws=1)
    assert odds.helpful == {Tile(0, 9): 2, Tile(0, 12): 1, JOKER: 2}
    assert str(odds).splitlines() == [
        "Rack: R10 R11 B2",
        "Seen: R12 B12 K12",
        "It cannot open yet. 5 of the 100 unseen tiles would let it.",
        "Helpful (unseen copies): R9 (2), R12 (1), J (2)",
        "Draws  Exact chance of being able to open",
        "    1     5.00%",
    ]
    assert "<td>5.00%</td>" in odds._repr_html_()
    assert str(rack_odds("K10 B10 J")) == "Rack: K10 B10 J\nIt can open now."
    assert "9H (2), QH (2), Joker (2)" in str(rack_odds("10H JH", draws=1, rules="cards"))


def test_a_near_certainty_is_not_printed_as_one():
    odds = rack_odds("J J", draws=12)
    assert 0.99995 < odds.within[12] < 1
    assert str(odds).endswith(">99.99%")


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (lambda: opening_odds(0), "rack_size must be from 1 to 106"),
        (lambda: opening_odds(107), "rack_size must be from 1 to 106"),
        (lambda: opening_odds("14"), "rack_size must be a whole number"),
        (lambda: opening_odds(jokers=3), "jokers in a rack of 14 must be from 0 to 2"),
        (lambda: opening_odds(1, jokers=2), "jokers in a rack of 1 must be from 0 to 1"),
        (lambda: opening_odds(106, jokers=1), "jokers in a rack of 106 must be from 2 to 2"),
        (lambda: opening_odds(rules="standart"), "did you mean 'standard'"),
        (lambda: draws_to_open(effort=0), "effort must be from 1 to 20"),
        (lambda: largest_unopenable_rack(jokers=-1), "jokers must be from 0 to 2"),
        (lambda: winning_hands(2.5), "rack_size must be a whole number"),
        (lambda: rack_odds("R14"), "no 'R14'"),
        (lambda: rack_odds("R5 R5", seen="R5"), "too many copies of R5"),
        (lambda: rack_odds("R5", draws=0), "draws must be from 1"),
    ],
)
def test_bad_input(question, message):
    with pytest.raises(ValueError, match=message):
        question()


@pytest.mark.slow
def test_a_count_that_is_too_large_is_refused_until_effort_allows_it(monkeypatch):
    usual, rules = opening_odds(jokers=0), Rules(opening_points=31)
    monkeypatch.setattr(counting, "_WORK", 1_000_000)
    with pytest.raises(TooLargeToCount, match=r"rummisim\.simulate_deals.*higher effort") as caught:
        opening_odds(jokers=0, rules=rules)
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), ValueError)
    assert 0 < opening_odds(jokers=0, rules=rules, effort=20) < usual


def test_rules_too_wide_for_the_sweep_are_refused():
    with pytest.raises(TooLargeToCount, match=r"too many colours.*simulate_deals"):
        opening_odds(rules=Rules(colors=6, copies=4))


class TestDiskCache:
    RULES = Rules(values=7, opening_points=12, players=2)

    @pytest.fixture(autouse=True)
    def record_sweeps(self, monkeypatch):
        """Record every sweep, and send every count to disk."""
        self.sweeps = []
        real = counting._build_openings
        monkeypatch.setattr(counting, "_SECONDS_WORTH_A_FILE", -1)
        monkeypatch.setattr(counting, "_MEMORY", {})
        monkeypatch.setattr(
            counting, "_build_openings", lambda *args: self.sweeps.append(args) or real(*args)
        )

    def ask_in_a_new_process(self):
        counting._MEMORY.clear()
        return opening_odds(jokers=0, rules=self.RULES)

    def test_a_count_is_made_once(self):
        assert self.ask_in_a_new_process() == self.ask_in_a_new_process()
        assert len(self.sweeps) == 1

    @pytest.mark.parametrize(
        "damage",
        [lambda data: data[:-9], lambda data: data.replace(b"56.0", b"57.0"), lambda _: b"\xff"],
    )
    def test_a_damaged_file_is_counted_again(self, tmp_path, damage):
        first = self.ask_in_a_new_process()
        (file,) = tmp_path.glob("counts-*/*")
        file.write_bytes(damage(file.read_bytes()))
        assert self.ask_in_a_new_process() == first
        assert len(self.sweeps) == 2

    def test_an_unwritable_folder_leaves_the_memory_cache(self, tmp_path, monkeypatch):
        (tmp_path / "file").touch()
        monkeypatch.setattr(disk_cache, "user_cache_dir", lambda _: tmp_path / "file")
        assert self.ask_in_a_new_process() == opening_odds(jokers=0, rules=self.RULES)
        assert len(self.sweeps) == 1
