"""Exact odds: counted over every possible rack, never sampled.

Every function takes `effort`, from 1 to 20, which multiplies the time and memory that a count
may use before it raises `TooLargeToCount`. Rules that a count does not describe are refused.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from html import escape
from math import comb

import numpy as np
from numpy.typing import NDArray

from rummisim._base.cache_hook import experiment
from rummisim._base.checks import whole_number
from rummisim._base.slow_types import DataFrame
from rummisim.odds import counting, scope
from rummisim.odds.diagram import Diagram, Racks, TooLargeToCount
from rummisim.positions.notation import TilesLike, check_supply, parse_tiles
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.tiles import JOKER, Table, Tile, Tiles, painted, tile_name

__all__ = [
    "RackOdds",
    "TooLargeToCount",
    "WinningHands",
    "draws_to_open",
    "largest_unopenable_rack",
    "opening_odds",
    "rack_odds",
    "winning_hands",
]

_MAX_DRAWS = 1000  # more than any box holds


@experiment
def opening_odds(
    rack_size: int | None = None,
    *,
    jokers: int | None = None,
    rules: RulesLike = "standard",
    effort: int = 1,
) -> float:
    """Return the chance that a random rack holds an opening.

    With `opening_points=0` it is the chance of holding any set.

    Parameters
    ----------
    rack_size
        The tiles on the rack; by default as many as the rules deal.
    jokers
        If given, the chance is among the racks that hold exactly this many.
    rules
        A `Rules`, a preset's name or a TOML file.
    effort
        From 1 to 20. It multiplies the time and memory that the count may use before it raises
        `TooLargeToCount`.

    Examples
    --------
    >>> round(opening_odds(), 6), round(opening_odds(14, jokers=1), 6)
    (0.497597, 0.945469)
    """
    rules, effort = as_rules(rules), _checked_effort(effort)
    scope.check_openings(rules, jokers=jokers)
    scope.check_deal(rules)
    size, (given, loose) = scope.checked_size(rack_size, rules), scope.joker_deal(rules)
    tallies = {
        held - given: counting.opening_tally(size - held, held, rules, effort)
        for held in scope.joker_counts(size, jokers, rules)
    }
    return counting.chances(tallies, loose, size - given)[1]


@experiment
def draws_to_open(*, rules: RulesLike = "standard", effort: int = 1) -> DataFrame:
    """Return the distribution of the draws a player makes before the rack can open.

    The index is `draws`, from 0. `chance` is that of needing exactly so many, `within` that many
    or fewer, and `waiting` more. The rows end when every rack can open, or when the player has
    drawn the whole pool alone; then the last `waiting` is the chance that the pool runs out first.

    Parameters
    ----------
    rules, effort
        As in `opening_odds`.

    Examples
    --------
    >>> wait = draws_to_open()
    >>> print(f"{wait.chance @ wait.index:.2f}")
    2.49
    """
    import pandas as pd  # Deferred: it is slow to import.

    rules, effort = as_rules(rules), _checked_effort(effort)
    scope.check_openings(rules)
    scope.check_deal(rules)
    scope.check_draws(rules)
    largest = rules.tiles - (rules.players - 1) * rules.rack_size
    given, loose = scope.joker_deal(rules)
    tallies = {
        held - given: counting.opening_tally(
            min(largest - held, counting.number_tiles(rules)), held, rules, effort
        )
        for held in range(min(given + loose, largest), given - 1, -1)
    }
    rows, waited, opened = [], 1.0, 0.0
    for size in (*range(rules.rack_size, largest, rules.draw_count), largest):
        waiting, within = counting.chances(tallies, loose, size - given)
        # The difference of the smaller pair is the accurate one.
        rows.append((within - opened if within < waiting else waited - waiting, within, waiting))
        waited, opened = waiting, within
        if waiting == 0:
            break
    return pd.DataFrame(rows, columns=["chance", "within", "waiting"]).rename_axis("draws")


@experiment
def largest_unopenable_rack(
    *, jokers: int = 0, rules: RulesLike = "standard", effort: int = 1
) -> int | None:
    """Return the most number tiles that, beside `jokers`, can fail to hold an opening.

    Returns None if the jokers are an opening by themselves.

    Parameters
    ----------
    jokers
        The jokers on the rack, which are not counted in the answer.
    rules, effort
        As in `opening_odds`.

    Examples
    --------
    >>> [largest_unopenable_rack(jokers=jokers) for jokers in range(3)]
    [59, 44, 25]
    """
    rules, effort = as_rules(rules), _checked_effort(effort)
    jokers = whole_number("jokers", jokers, 0, rules.jokers)
    scope.check_openings(rules, jokers=jokers)
    tally = counting.opening_tally(counting.number_tiles(rules), jokers, rules, effort)
    return max((size for size, racks in enumerate(tally.no) if racks), default=None)


@dataclass(frozen=True)
class WinningHands:
    """The racks of one size that split wholly into sets.

    Attributes
    ----------
    hands
        How many there are, with the copies of a tile taken as alike.
    deals
        How many there are, with every tile in the box told apart.
    chance
        Their share of all deals. Deals are equally likely, and hands are not.
    """

    hands: int
    deals: int
    chance: float


@experiment
def winning_hands(
    rack_size: int | None = None,
    *,
    jokers: int | None = 0,
    rules: RulesLike = "standard",
    effort: int = 1,
) -> WinningHands:
    """Count the racks that split wholly into sets, whatever their points.

    Parameters
    ----------
    rack_size
        The tiles on the rack; by default as many as the rules deal.
    jokers
        The racks hold exactly this many. None deals from the whole box.
    rules, effort
        As in `opening_odds`.

    Examples
    --------
    >>> winning_hands(14)
    WinningHands(hands=10232524, deals=68006854852, chance=8.55...e-07)
    """
    rules, effort = as_rules(rules), _checked_effort(effort)
    scope.check_sets(rules, uses_jokers=jokers != 0)
    scope.check_deal(rules)
    size, (given, loose) = scope.checked_size(rack_size, rules), scope.joker_deal(rules)
    hands = deals = every_deal = 0
    for held in scope.joker_counts(size, jokers, rules):
        multisets, draws = counting.winning_counts(size - held, held, rules, effort)
        hands += multisets
        deals += comb(loose, held - given) * draws
        every_deal += comb(loose, held - given) * comb(counting.number_tiles(rules), size - held)
    return WinningHands(hands, deals, deals / every_deal)


@dataclass(frozen=True, repr=False)
class RackOdds:
    """One rack's prospects of opening.

    Attributes
    ----------
    rack, seen
        The tiles that were given.
    unseen
        How many other tiles there are that could be drawn.
    can_open
        Whether the rack holds an opening already.
    helpful
        Each tile that would let the rack open, with its unseen copies. Empty if it can open.
    within
        `within[n]` is the chance of being able to open after n draws.
    """

    rack: Tiles
    seen: Tiles
    unseen: int
    can_open: bool
    helpful: Mapping[Tile, int]
    within: tuple[float, ...]

    def __str__(self) -> str:
        lines = [f"Rack: {self.rack or 'no tiles'}"]
        if self.seen:
            lines.append(f"Seen: {self.seen}")
        lines.append(self._verdict())
        if self.helpful:
            cards = self.rack.cards
            names = (f"{tile_name(tile, cards=cards)} ({n})" for tile, n in self.helpful.items())
            lines.append(f"Helpful (unseen copies): {', '.join(names)}")
        if waits := self._waits():
            lines.append("Draws  Exact chance of being able to open")
            lines += [f"{draws:5}  {chance:>8}" for draws, chance in waits]
        return "\n".join(lines)

    __repr__ = __str__

    def _repr_html_(self) -> str:
        parts = [self.rack._repr_html_()]
        if self.seen:
            parts += ["<p>Seen:</p>", self.seen._repr_html_()]
        parts.append(f"<p>{escape(self._verdict())}</p>")
        if self.helpful:
            helpful = Tiles(Counter(self.helpful).elements(), cards=self.rack.cards)
            parts.append(helpful._repr_html_())
        if waits := self._waits():
            rows = "".join(f"<tr><td>{n}</td><td>{escape(chance)}</td></tr>" for n, chance in waits)
            heading = "<tr><th>Draws</th><th>Exact chance of being able to open</th></tr>"
            parts.append(f"<table>{heading}{rows}</table>")
        return f"<div>{''.join(parts)}</div>"

    def _verdict(self) -> str:
        if self.can_open:
            return "It can open now."
        if not self.helpful:
            return "It cannot open yet, and no single draw would let it."
        copies = sum(self.helpful.values())
        return f"It cannot open yet. {copies} of the {self.unseen} unseen tiles would let it."

    def _waits(self) -> list[tuple[int, str]]:
        return [] if self.can_open else list(enumerate(map(as_percent, self.within[1:]), 1))


def rack_odds(
    rack: TilesLike,
    *,
    seen: TilesLike | Table = (),
    draws: int = 10,
    rules: RulesLike = "standard",
    effort: int = 1,
) -> RackOdds:
    """Return whether `rack` can open, which draws would let it, and its chances within `draws`.

    Parameters
    ----------
    rack
        The tiles held, such as "R10 R11 B2 J".
    seen
        The other tiles known not to be in the pool, such as the table. Each of the rest is taken to
        be an equally likely draw.
    draws
        How many draws to look ahead. It stops at the number of unseen tiles.
    rules, effort
        As in `opening_odds`.

    Examples
    --------
    >>> odds = rack_odds("R10 R11 B2 K5", seen="R12 B12 K12", draws=2)
    >>> odds.can_open, odds.helpful
    (False, {R9: 2, R12: 1, J: 2})
    >>> odds.within[1] == 5 / odds.unseen
    True
    """
    rules, effort = as_rules(rules), _checked_effort(effort)
    scope.check_openings(rules)
    scope.check_draws(rules, tile_by_tile=True)
    mine, others = parse_tiles(rack, rules), parse_tiles(seen, rules)
    check_supply(mine + others, rules)
    unseen = rules.tiles - len(mine + others) - _jokers_out_of_reach(mine, others, rules)
    draws = min(whole_number("draws", draws, 1, _MAX_DRAWS), unseen)
    held = _grid(mine, rules)
    supply = rules.copies - held - _grid(others, rules)
    unseen_jokers = unseen - int(supply.sum())

    def diagram(drawn_jokers: int, tiles: int) -> Diagram:
        racks = Racks(held, supply, mine.count(JOKER) + drawn_jokers, tiles)
        return counting.diagram_of_openings(racks, rules, effort)

    if diagram(0, 0).tally(0).yes[0]:
        return RackOdds(mine, others, unseen, True, {}, (1.0,) * (draws + 1))
    jokerless = diagram(0, draws)
    tallies = {0: jokerless.tally(draws)}
    for drawn in range(1, min(unseen_jokers, draws) + 1):
        left = draws - drawn
        tallies[drawn] = diagram(drawn, left).tally(left) if rules.opening_jokers else tallies[0]
    helpful = {
        painted(Tile(color, number), rules.palette): int(supply[color, number - 1])
        for color, number in sorted(jokerless.single_draws())
    }
    if 1 in tallies and tallies[1].yes[0]:
        helpful[JOKER] = unseen_jokers
    within = [counting.chances(tallies, unseen_jokers, n)[1] for n in range(draws + 1)]
    return RackOdds(mine, others, unseen, False, helpful, tuple(within))


def _jokers_out_of_reach(mine: Tiles, others: Tiles, rules: Rules) -> int:
    """Count the jokers dealt to opponents and not seen yet. One that is seen is taken as dealt."""
    if mine.count(JOKER) < rules.dealt_jokers:
        raise ValueError(
            f"with dealt_jokers={rules.dealt_jokers} a rack that has not opened still holds what "
            f"it was dealt, but this one has {mine.count(JOKER)} jokers"
        )
    if mine.count(JOKER) > sum(scope.joker_deal(rules)):
        raise ValueError(f"with dealt_jokers={rules.dealt_jokers} no rack can hold so many jokers")
    return max(0, rules.dealt_jokers * (rules.players - 1) - others.count(JOKER))


def _grid(tiles: Iterable[Tile], rules: Rules) -> NDArray[np.int64]:
    """Count the number tiles by colour and number."""
    counts = np.zeros((rules.colors, rules.values), np.int64)
    for tile in tiles:
        if not tile.is_joker:
            counts[tile.color, tile.number - 1] += 1
    return counts


def as_percent(chance: float) -> str:
    """Format a chance without rounding a possibility into a certainty."""
    text = f"{chance:.2%}"
    if 0 < chance < 1:
        return {"0.00%": "<0.01%", "100.00%": ">99.99%"}.get(text, text)
    return text


def _checked_effort(effort: int) -> int:
    return whole_number("effort", effort, 1, counting.MAX_EFFORT)
