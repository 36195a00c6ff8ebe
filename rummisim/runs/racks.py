"""Estimating anything about a dealt rack, without playing the game."""

from collections.abc import Callable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from rummisim._base.cache_hook import experiment
from rummisim._base.checks import quoted, whole_number
from rummisim._core.deck import DEALER
from rummisim._core.randomness import RANDOM
from rummisim._core.rules import RULES
from rummisim._core.rummikub.racks import Counts, deal_first_racks, draw_racks, find_openings
from rummisim._core.solvers.question import SOLVER
from rummisim.estimates import Estimate, mean_from_moments, proportion
from rummisim.games.rummikub.desks import lazy
from rummisim.games.run_settings import checked_seed
from rummisim.odds import scope
from rummisim.positions.bridge.conversion import new_records, pack_rules
from rummisim.positions.bridge.solvers import prepare_solver
from rummisim.positions.deals import Deal, pack_deal
from rummisim.positions.notation import jokers_in_box
from rummisim.positions.solver import opening_rules
from rummisim.rules import Rules, RulesLike, as_rules, traits_of
from rummisim.runs.dispatch import dispatch
from rummisim.runs.tasks import Workforce
from rummisim.tiles import JOKERS, Tile, Tiles, painted

MAX_RACKS = 10**12
_BLOCK = 10_000  # racks shown to a pattern at once, however many threads there are
_LARGEST_VALUE = 1e100  # so that sums of squares stay finite
_OWNER = np.dtype([("rules", SOLVER["rules"]), ("solver", SOLVER)], align=True)
_OPENING_PAIRS = 5  # in Okey 101
_JOKER_STREAMS = 2**40  # beyond every rack's own index


@dataclass(frozen=True, eq=False, repr=False)
class Racks:
    """Many racks as read-only arrays, which `simulate_deals` hands to a pattern.

    `racks[index]` is one rack as tiles. In Okey, tiles count as what they play: the okey as a
    joker, and a false joker as the tile that it replaces.

    Attributes
    ----------
    counts
        `counts[rack, color, number - 1]` is how many copies of a tile a rack holds.
    jokers
        `jokers[rack]` is how many jokers it holds.
    rules
        The rules under which the racks were dealt.
    joker_kinds
        `joker_kinds[rack]` divides the jokers into J, D, C and M in Twist. Otherwise it has one
        column.
    """

    counts: Counts
    jokers: Counts
    rules: Rules
    joker_kinds: Counts = field(default_factory=lambda: np.zeros(0, np.int32), kw_only=True)

    def __post_init__(self) -> None:
        shape, kinds = (self.rules.colors, self.rules.values), 4 if self.rules.twist else 1
        if self.counts.shape[1:] != shape or self.jokers.shape != self.counts.shape[:1]:
            raise ValueError(f"counts must have the shape (racks, *{shape}), and jokers (racks,)")
        if self.joker_kinds.shape == (0,):
            object.__setattr__(self, "joker_kinds", self.jokers[:, None])
        if self.joker_kinds.shape != (len(self), kinds) or not np.array_equal(
            self.joker_kinds.sum(axis=1), self.jokers
        ):
            raise ValueError(f"joker_kinds must have the shape (racks, {kinds}) and sum to jokers")
        limits = {"counts": self.rules.copies, "jokers": self.rules.jokers}
        for name, most in (limits | {"joker_kinds": self.rules.jokers // kinds}).items():
            array = getattr(self, name)
            is_whole = array.dtype.kind in "iu"
            if not (is_whole and 0 <= array.min(initial=0) <= array.max(initial=0) <= most):
                raise ValueError(f"{name} must be whole numbers from 0 to {most}")
            array = array.astype(np.int32, order="C")
            array.flags.writeable = False
            object.__setattr__(self, name, array)

    @lazy
    def can_open(self) -> NDArray[np.bool_]:
        """Whether each rack holds an opening; where none is needed, whether it holds a set."""
        if not traits_of(self.rules).opens:
            raise ValueError(f"{self.rules.game} has no opening; give a pattern of your own")
        owner, opens = new_records(_OWNER)[0], np.empty(len(self), np.bool_)
        opening = opening_rules(self.rules, self.rules.opening_points)
        prepare_solver(owner, opening, falls_back=False)
        if doubts := find_openings(opens, self.counts, self.joker_kinds, owner["solver"]):
            raise ValueError(
                f"the solver cannot settle whether {doubts:,} of {len(self):,} racks can open "
                "under these rules; try smaller racks or a lower opening_points"
            )
        if self.rules.game == "okey101":
            pairs, singles = ((self.counts == held).sum(axis=(1, 2)) for held in (2, 1))
            with_jokers = np.minimum(self.jokers, (self.jokers + singles) // 2)
            opens |= pairs + with_jokers >= _OPENING_PAIRS
        opens.flags.writeable = False
        return opens

    def __len__(self) -> int:
        return len(self.jokers)

    def __getitem__(self, index: int) -> Tiles:
        counts = self.counts[index]
        tiles = [
            painted(Tile(color, column + 1), self.rules.palette)
            for color, column in np.argwhere(counts).tolist()
            for _ in range(counts[color, column])
        ]
        for joker, count in zip(JOKERS.values(), self.joker_kinds[index].tolist(), strict=False):
            tiles += [joker] * count
        return Tiles(tiles, cards=self.rules.cards)

    def __repr__(self) -> str:
        return f"<Racks: {len(self):,} under {self.rules}>"


Pattern = Callable[[Racks], ArrayLike]


@experiment
def simulate_deals(
    racks: int,
    *,
    rules: RulesLike = "standard",
    pattern: Pattern | None = None,
    rack_size: int | None = None,
    jokers: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Estimate:
    """Deal racks, each from a full box, and estimate the chance or the mean of a pattern.

    Parameters
    ----------
    racks
        How many racks to deal.
    pattern
        A function that takes a `Racks` and returns one bool or number for each rack; by default,
        whether it can open. Several threads may call it at once.
    rack_size
        The tiles on the rack; by default as many as the rules deal.
    jokers
        If given, every rack holds exactly this many.
    rules, seed, threads, progress
        As in `simulate`.

    Examples
    --------
    >>> odds = simulate_deals(100_000, pattern=lambda racks: racks.jokers > 0, seed=1)
    >>> odds.low < 1 - (92 * 91) / (106 * 105) < odds.high
    True
    """
    racks, rules = whole_number("racks", racks, 1, MAX_RACKS), as_rules(rules)
    if pattern is not None and not callable(pattern):
        raise ValueError(f"pattern must be a function of racks, got {quoted(pattern)}")
    if not traits_of(rules).has_racks:
        raise ValueError("the dice game has no racks to deal; see rummisim.dice for its exact odds")
    size = scope.checked_size(rack_size, rules)
    if jokers is not None:
        (jokers,) = scope.joker_counts(size, jokers, rules)
    if rules.redeal_pairs and (jokers is not None or size != rules.rack_size):
        raise ValueError(
            "with redeal_pairs whole games are dealt, so rack_size and jokers cannot be chosen "
            "here; change the rules instead"
        )
    job, parts = _DealJob(racks, rules, size, jokers, checked_seed(seed), pattern), list[_Sums]()
    blocks, workforce = range(-(-racks // _BLOCK)), Workforce(threads, None, progress)
    with workforce.showing(len(blocks), unit=f"× {_BLOCK:,} racks"):
        dispatch([job], [(0, blocks)], lambda _, sums: parts.append(sums), workforce)
    return _added(parts).estimate()


class _Sums(NamedTuple):
    """Exact fractions, so that the order in which blocks arrive cannot matter."""

    racks: int
    bools: int  # how many of their values are bools
    total: Fraction
    squares: Fraction

    @classmethod
    def of(cls, values: NDArray[Any]) -> Self:
        count, total = len(values), Fraction(values.sum(dtype=np.float64))
        squares = Fraction(values.var(dtype=np.float64)) * count + total**2 / count
        return cls(count, count * (values.dtype == np.bool_), total, squares)

    def estimate(self) -> Estimate:
        if self.bools == self.racks:
            return proportion(int(self.total), self.racks)
        spread = self.squares - self.total**2 / self.racks
        return mean_from_moments(float(self.total / self.racks), float(spread), self.racks)


def _added(parts: list[_Sums]) -> _Sums:
    return _Sums._make(map(sum, zip(*parts, strict=True)))


@dataclass(frozen=True)
class _DealJob:
    """The scheduler's job of dealing blocks of racks and summing a pattern over each."""

    racks: int
    rules: Rules
    size: int
    jokers: int | None
    seed: int
    pattern: Pattern | None
    recorded, runs_in_python = (), False

    def start(self) -> Self:
        return self

    def stop(self) -> None:
        """A block is over in a moment."""

    def play(self, indices: range) -> _Sums:
        sums = []
        for first in range(indices.start * _BLOCK, indices.stop * _BLOCK, _BLOCK):
            dealt = self._dealt(first, min(_BLOCK, self.racks - first))
            values = dealt.can_open if self.pattern is None else self.pattern(dealt)
            sums.append(_Sums.of(_checked(values, len(dealt))))
        return _added(sums)

    def product(self, indices: range, parts: list[_Sums]) -> _Sums:
        return _added(parts)

    def _dealt(self, first: int, count: int) -> Racks:
        rules, numbered = self.rules, self.rules.colors * self.rules.values
        drawn = np.zeros((count, numbered + len(jokers_in_box(rules))), np.int8)  # jokers come last
        if rules.redeal_pairs:
            dealer, packed = new_records(DEALER)[0], new_records(RULES)[0]
            pack_rules(packed, rules)
            pack_deal(dealer, Deal(), rules)
            deal_first_racks(drawn, dealer, packed, self.seed, first)
        else:
            self._draw(drawn, first)
        counts, kinds = drawn[:, :numbered].reshape(count, rules.colors, -1), drawn[:, numbered:]
        return Racks(counts, kinds.sum(axis=1), rules, joker_kinds=kinds)

    def _draw(self, drawn: Counts, first: int) -> None:
        rules, given, random = self.rules, self.rules.dealt_jokers, new_records(RANDOM)[0]
        faces, loose = rules.colors * rules.values, list(jokers_in_box(rules).values())
        loose[0] -= given * rules.players
        box = np.repeat(np.arange(drawn.shape[1]), [rules.copies] * faces + loose)
        numbered = faces * rules.copies
        # As they play, Okey's tiles are the usual box less the indicator.
        indicators = numbered * traits_of(rules).has_indicator

        def draw(deck: Counts, tiles: int, first: int, indicators: int) -> None:
            places = np.zeros(tiles + bool(indicators), np.intp)
            draw_racks(drawn, deck, places, random, self.seed, first, indicators)

        drawn[:, faces] = given
        if self.jokers is None:
            draw(box, self.size - given, first, indicators)
        else:
            draw(box[:numbered], self.size - self.jokers, first, indicators)
            draw(box[numbered:], self.jokers - given, first + _JOKER_STREAMS, 0)


def _checked(returned: Any, count: int) -> NDArray[Any]:
    values = np.asarray(returned)
    if values.shape != (count,) or values.dtype.kind not in "biuf":
        raise ValueError(
            f"pattern must return one bool or number for each of the {count:,} racks it is given, "
            f"got {values.dtype} of shape {values.shape}"
        )
    if values.dtype.kind == "f" and not np.abs(values, dtype=np.float64).max() <= _LARGEST_VALUE:
        raise ValueError(f"pattern must not return NaN, infinity or more than {_LARGEST_VALUE:g}")
    return values
