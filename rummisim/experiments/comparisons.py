"""Comparing rule sets, strategies or conditions on the same deals."""

from __future__ import annotations

import difflib
import math
import numbers
from collections.abc import Hashable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
import pandas as pd

from rummisim._base.cache_hook import experiment
from rummisim._base.checks import flag, one_of, whole_number
from rummisim._base.warnings import warn
from rummisim.estimates import Estimate, counts
from rummisim.estimates.counts import CountTally
from rummisim.estimates.sheets import html_of
from rummisim.estimates.tallies import Floats, PairedTally, Tally
from rummisim.estimates.tidy import in_words, rows_of
from rummisim.experiments import shared
from rummisim.experiments.qualities import with_guest
from rummisim.experiments.statistics import Measure, Statistics, as_measures
from rummisim.games.families import traits_of
from rummisim.games.lineups import describes_one, holds_counts, read_players
from rummisim.games.players import PlayersLike
from rummisim.games.run_settings import Settings
from rummisim.games.settings import checked_seed, checked_settings, warn_if_deal_stays_behind
from rummisim.games.strategies import STRATEGIES
from rummisim.positions.deals import Deal
from rummisim.rules import PRESETS, Rules, RulesLike, _is_path
from rummisim.runs.results import Results
from rummisim.runs.totals import warn_of_fallbacks
from rummisim.runs.workers import Workforce

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DEFAULT_DEALS, DEFAULT_CAP = 10_000, 1_000_000
MAX_ARMS = 1000


@dataclass(frozen=True, repr=False, eq=False)
class Comparison:
    """What `compare` found, as tidy tables with a row per statistic and arm.

    Attributes
    ----------
    estimates : DataFrame
        Each arm's estimate, with its 95% interval and its number of deals.
    differences : DataFrame
        Each later arm minus the first.
    deals : int
        How many deals every arm played.
    seed : int
        The seed of those deals.
    reached_precision : bool or None
        None if no precision was asked for, and false if the run stopped at its cap.
    """

    estimates: pd.DataFrame
    differences: pd.DataFrame
    deals: int
    seed: int
    reached_precision: bool | None

    def estimate(self, arm: Hashable = None, statistic: str | None = None) -> Estimate:
        """Return one arm's estimate.

        Parameters
        ----------
        arm, statistic : optional
            Their labels. Either may be left out where there is only one.
        """
        return shared.look_up(self.estimates, statistic=statistic, arm=arm)

    def difference(self, arm: Hashable = None, statistic: str | None = None) -> Estimate:
        """Return one arm's estimate minus the first arm's.

        Parameters
        ----------
        arm, statistic : optional
            Their labels. Either may be left out where there is only one.
        """
        if self.differences.empty:
            raise ValueError("a difference needs at least two arms")
        return shared.look_up(self.differences, statistic=statistic, arm=arm)

    def plot(
        self, statistic: str | None = None, *, differences: bool = False, **options: Any
    ) -> Axes:
        """Draw one statistic of every arm with its 95% intervals, and return the axes.

        Parameters
        ----------
        statistic
            What to draw, such as ``"turns"`` or ``"win_rate"``; by default the first.
        differences
            Whether to draw each arm's difference from the baseline instead.
        **options
            Passed to `rummisim.plots.dots`, such as `title` and `ax`. ``kind="bars"`` or
            ``kind="curves"`` picks another plot.
        """
        from rummisim.plots._named import named

        table = self.differences if flag("differences", differences) else self.estimates
        if table.empty:
            raise ValueError("a difference needs at least two arms")
        return named(rows_of(table, statistic), "arm", **options)

    def _repr_html_(self) -> str:
        html = html_of(self.estimates, "arm", "statistic", repr(self).splitlines()[0])
        if len(self.differences):
            (baseline,) = in_words(self.differences, "baseline", None).values()
            html += html_of(self.differences, "arm", "statistic", f"Difference from “{baseline}”")
        return html

    def __repr__(self) -> str:
        capped = ", stopped short of the precision" if self.reached_precision is False else ""
        parts = [
            f"{self.deals:,} paired deals, seed {self.seed}, 95% intervals{capped}",
            shared.as_text(self.estimates),
        ]
        if not self.differences.empty:
            parts += [
                f"Difference from {self.estimates['arm'].iloc[0]}",
                shared.as_text(self.differences.drop(columns=["baseline", "baseline_settings"])),
            ]
        return "\n".join(parts)


@experiment
def compare(
    arms: Iterable[Any] | Mapping[Any, Any],
    *,
    statistic: Statistics = "turns",
    seat: int | None = None,
    deals: int | None = None,
    precision: float | Mapping[str, float] | None = None,
    rules: RulesLike = "standard",
    strategies: PlayersLike = "greedy",
    deal: Deal | None = None,
    rotate: bool = True,
    record_turns: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    executor: Executor | None = None,
) -> Comparison:
    """Play every arm on the same deals; estimate each arm's mean and its difference from the first.

    A mixed table plays each deal once per rotation. The deal is the unit of every interval.

    Parameters
    ----------
    arms : list, or dict from labels
        What to compare. An arm is a preset's name, a rules file, a Rules, a strategy or a table of
        them, a Deal, or a dict of `rules`, `strategies`, `deal`, `rotate` and `seat`.
    statistic : str, function, or a list or dict of those
        A column of ``results.games`` or ``results.players``; a quality as in `design`, such as
        "rounds", "minutes" or "comebacks"; or a function from Results to a value per game or per
        player. Missing values are left out.
    seat : int, optional
        Where a player's column is read. By default that is wherever the arm's first player sits.
    deals : int, optional
        How many deals to play, by default 10,000. With `precision` it is the cap, by default
        1,000,000.
    precision : float, or dict by statistic, optional
        Stop once every interval's half-width is at most this.
    rules, strategies, deal, rotate
        As in `simulate`, for the arms that do not set them.
    record_turns : bool
        Whether a function in `statistic` needs ``results.turns``.
    seed : int, optional
        Without a seed, one is drawn and kept in the result.
    threads : int, optional
        By default, every core that the process may use.
    progress : bool, optional
        Whether to show a bar. By default a long run shows one in a terminal or a notebook.
    executor : Executor or Dask client, optional
        Plays the games in place of this process's threads. The result is the same.

    Returns
    -------
    Comparison

    Examples
    --------
    >>> found = compare(["standard", "four_jokers"], statistic="turns", deals=500, seed=1)
    >>> found.difference("four_jokers").high < 0
    True
    """
    seed, measures = checked_seed(seed), as_measures(statistic)
    common = {
        "rules": rules,
        "strategies": read_players(strategies),
        "deal": deal,
        "rotate": rotate,
    }
    entries = _checked_arms(arms, {**common, "seat": seat}, seed)
    _refuse_foregone(measures, entries)
    targets = _checked_precision(precision, measures)
    if deals is None:
        deals = DEFAULT_CAP if targets else DEFAULT_DEALS
    most = whole_number("deals", deals, 1, shared.MAX_DEALS)

    workforce = Workforce(threads, executor, progress)
    warn_if_deal_stays_behind(arm.settings for arm in entries)

    tallies = _Tallies(entries, measures, flag("record_turns", record_turns))
    done, shortfall, fallbacks = 0, math.inf, 0
    with workforce.showing(None if targets else most * tallies.games_per_deal):
        while done < most and shortfall > 1:
            batch = _next_batch(done, most, shortfall)
            fallbacks += tallies.play(batch, workforce)
            done = batch.stop
            shortfall = tallies.shortfall(targets) if targets else math.inf
    warn_of_fallbacks(fallbacks)
    if targets and shortfall > 1:
        warn(f"stopped at the cap of {most:,} deals, short of the precision; raise deals")
    return Comparison(*tallies.tables(), done, seed, shortfall <= 1 if targets else None)


@dataclass(frozen=True)
class _Arm:
    label: Hashable
    settings: Settings
    seat: int | None


class _Table(NamedTuple):
    """The games of one arm that some measures share. Those with a guest need their own."""

    arm: int
    measures: list[Measure]
    seatings: list[Settings]


class _Tallies:
    """By measure: a tally for each arm, and one for each later arm's difference from the first."""

    def __init__(self, arms: list[_Arm], measures: list[Measure], record_turns: bool) -> None:
        self._arms = arms
        self._tables = [
            _Table(
                number,
                [measure for measure in measures if measure.guest == guest],
                shared.rotations(with_guest(arm.settings, guest)),
            )
            for number, arm in enumerate(arms)
            for guest in dict.fromkeys(measure.guest for measure in measures)
        ]
        self._turns = [record_turns or any(m.needs_turns for m in t.measures) for t in self._tables]
        self.games_per_deal = sum(len(table.seatings) for table in self._tables)
        self._means = {m.name: [m.tally(arm.settings.rules) for arm in arms] for m in measures}
        self._paired = {
            (name, arm): PairedTally(tally, tallies[0])
            for name, tallies in self._means.items()
            for arm, tally in enumerate(tallies)
            if arm and isinstance(tally, Tally) and isinstance(tallies[0], Tally)
        }

    def play(self, deals: range, workforce: Workforce) -> int:
        """Add these deals, and return how many turns fell back on a simple play."""
        baseline: dict[str, Floats] = {}

        def take(table: int, by_seating: list[list[Floats]]) -> None:
            arm, measures, _ = self._tables[table]
            for measure, parts in zip(measures, zip(*by_seating, strict=True), strict=True):
                tally, values = self._means[measure.name][arm], np.hstack(parts)
                if isinstance(tally, CountTally):  # independent games: one seating of each deal
                    values = values[np.arange(len(deals)), np.array(deals) % len(parts), None]
                tally.add(values)
                if paired := self._paired.get((measure.name, arm)):
                    paired.add(values, baseline[measure.name])
                baseline.setdefault(measure.name, values)

        seatings = [table.seatings for table in self._tables]
        return shared.play_seatings(
            seatings, deals, self._read, take, workforce, record_turns=self._turns
        )

    def _read(self, table: int, results: Results) -> list[Floats]:
        arm = self._arms[self._tables[table].arm]
        first = shared.seats_of(results._settings, arm.settings.labels()[0])
        seats = first if arm.seat is None else [arm.seat]
        return [measure.read(results, seats) for measure in self._tables[table].measures]

    def _differences(self, name: str) -> list[Estimate]:
        first, *later = self._means[name]
        return [
            paired.estimate()
            if (paired := self._paired.get((name, arm)))
            else counts.difference(tally.estimate(), first.estimate())
            for arm, tally in enumerate(later, 1)
        ]

    def shortfall(self, targets: Mapping[str, float]) -> float:
        """Return the largest ratio of an interval's half-width to its target."""
        ratios = []
        for name, target in targets.items():
            means = [tally.estimate() for tally in self._means[name]]
            for found in (*means, *self._differences(name)):
                ratios.append((found.high - found.low) / 2 / target)
        return math.inf if any(map(math.isnan, ratios)) else max(ratios)

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        first, *later = self._arms
        means = shared.tidy(
            _row(name, arm, tally.estimate())
            for name, tallies in self._means.items()
            for arm, tally in zip(self._arms, tallies, strict=True)
        )
        source = shared.provenance(first.settings)
        settings = "; ".join(
            str(source[key]) for key in ("rules", "strategies", "deal") if source[key]
        )
        differences = [
            _row(name, arm, found, baseline=first.label) | {"baseline_settings": settings}
            for name in self._means
            for arm, found in zip(later, self._differences(name), strict=True)
        ]
        columns = [*means.columns.insert(2, "baseline"), "baseline_settings"]
        return means, pd.DataFrame(differences, columns=columns)


def _row(name: str, arm: _Arm, found: Estimate, **more: object) -> dict[str, object]:
    source = shared.provenance(arm.settings)
    return {"statistic": name, "arm": arm.label, **more, **asdict(found), **source}


def _next_batch(done: int, most: int, shortfall: float) -> range:
    """Return the next deals, but not many more than the precision seems to need."""
    batch = shared.next_batch(done, most)
    if shortfall > 2:
        return batch
    return batch[: max(math.ceil(done * (shortfall**2 - 1)), shared.FIRST_BATCH)]


def _checked_arms(arms: object, common: dict[str, Any], seed: int) -> list[_Arm]:
    unordered = isinstance(arms, set | frozenset) and len(arms) > 1  # the first is the baseline
    if unordered or isinstance(arms, str) or not isinstance(arms, Iterable):
        raise ValueError(f"arms must be a list or a dict, got {arms!r}")
    given = list(arms.values() if isinstance(arms, Mapping) else arms)
    whole_number("the number of arms", len(given), 1, MAX_ARMS)
    options = [_options(arm, common) for arm in given]
    labels = list(arms) if isinstance(arms, Mapping) else [_label(each) for each in options]
    checked = []
    for label, own in zip(labels, options, strict=True):
        if labels.count(label) > 1:
            raise ValueError(f"two arms are called {label!r}; give a dict from labels to arms")
        merged = {**common, **own}
        seat = merged.pop("seat")
        try:
            settings = checked_settings(seed=seed, **merged)
            if seat is not None:
                seat = whole_number("seat", seat, 0, settings.rules.players - 1)
        except ValueError as error:
            raise ValueError(f"arm {label!r}: {error}") from None
        checked.append(_Arm(label, settings, seat))
    return checked


def _options(arm: Any, known: Mapping[str, Any]) -> dict[str, Any]:
    if isinstance(arm, Mapping) and not _lists_players(arm, known):
        options = {one_of("option of an arm", name, known): value for name, value in arm.items()}
    elif isinstance(arm, Deal):
        options = {"deal": arm}
    elif isinstance(arm, Rules) or _is_path(arm) or _is_preset(arm):
        options = {"rules": arm}
    else:
        options = {"strategies": arm}
    if "strategies" in options:
        options["strategies"] = read_players(options["strategies"])
    return options


def _lists_players(arm: Mapping[Any, Any], options: Iterable[str]) -> bool:
    """Tell a table of named or counted players from a dict of options, even misspelt ones."""
    keys = [str(key).strip().lower() for key in arm]
    if describes_one(arm) or not keys:
        return bool(keys)
    if any(difflib.get_close_matches(key, options, cutoff=0.75) for key in keys):
        return False
    return not holds_counts(arm) or any(
        not isinstance(key, str) or key.partition("(")[0].lower() in STRATEGIES for key in arm
    )


def _is_preset(arm: object) -> bool:
    if not isinstance(arm, str) or "(" in arm:
        return False
    return one_of("preset or strategy", arm, (*PRESETS, *STRATEGIES)) in PRESETS


def _label(options: Mapping[str, Any]) -> str:
    def text(name: str, value: Any) -> str:
        if name == "strategies":
            return ", ".join(map(str, value))
        return str(value) if name in ("rules", "deal") else f"{name}={value}"

    return "; ".join(text(name, value) for name, value in options.items()) or "default"


def _refuse_foregone(measures: list[Measure], arms: list[_Arm]) -> None:
    """Over a whole table, wins and zero-sum scores say nothing of play; a seat was surely meant."""
    whole_tables = all(arm.seat is None and len(set(arm.settings.labels())) == 1 for arm in arms)
    fixed_sum = all(traits_of(arm.settings.rules).has_fixed_sum for arm in arms)
    for measure in measures:
        if whole_tables and measure.statistic in ("won", *["score"] * fixed_sum):
            raise ValueError(
                f"whose {measure.statistic!r}? Every seat has the same strategy, so give seat=, "
                "or make an arm a mixed table such as ['points', 'greedy', 'greedy', 'greedy']"
            )


def _checked_precision(precision: Any, measures: list[Measure]) -> dict[str, float]:
    if precision is None:
        return {}
    names = [measure.name for measure in measures]
    targets = dict(precision) if isinstance(precision, Mapping) else dict.fromkeys(names, precision)
    for name, target in targets.items():
        if name not in names:
            raise ValueError(f"precision names {name!r}, but the statistics are {names}")
        if (
            isinstance(target, bool)
            or not isinstance(target, numbers.Real)
            or not float(target) > 0
        ):
            raise ValueError(f"precision must be a number above 0, got {target!r}")
    return {name: float(target) for name, target in targets.items()}
