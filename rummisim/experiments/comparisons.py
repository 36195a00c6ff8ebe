"""Comparing rule sets, strategies or conditions on the same deals."""

import math
import numbers
from collections.abc import Hashable, Iterable, Mapping
from concurrent.futures import Executor
from dataclasses import asdict, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from rummisim import estimates
from rummisim._base.cache_hook import experiment
from rummisim._base.checks import concerning, quoted, warn, whole_number
from rummisim.estimates import CountTally, Estimate, Floats, PairedTally, Tally
from rummisim.experiments import arms as reading
from rummisim.experiments import shared
from rummisim.experiments.arms import Arm, Options, checked_arms, has_same, read_arms, seated
from rummisim.experiments.comparison_results import Comparison as Comparison
from rummisim.experiments.comparison_results import Ranges
from rummisim.experiments.statistics import Measure, Statistics, as_measures, with_guest
from rummisim.games.engine import Recorded
from rummisim.games.run_settings import Settings, checked_seed
from rummisim.games.strategies import SAME, PlayersLike, read_players
from rummisim.positions.deals import Deal
from rummisim.rules import RulesLike, as_rules
from rummisim.runs.frames import asked_for, recorded_among
from rummisim.runs.results import Results
from rummisim.runs.sources import warn_of_fallbacks
from rummisim.runs.tasks import ProgressBar, Workforce

DEFAULT_DEALS, DEFAULT_CAP = 10_000, 1_000_000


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
    across: Any = None,
    deal: Deal | None = None,
    rotate: bool | None = None,
    record_turns: bool = False,
    record_tiles: bool = False,
    record_moves: bool = False,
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
        them, a Deal, or a dict of `rules`, `strategies`, `deal`, `rotate` and `seat`. In a
        table, "same" is the player of `strategies` or `across`, "same(joker=keep)" is that player
        with a parameter changed, and a last "..." fills the other seats with the one before it.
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
        As in `simulate`, for the arms that do not set them. If one arm's deal keeps its players
        in their seats, all keep theirs, so that the arms differ in nothing else.
    across : list or dict of players, or the result of `fit`, optional
        Repeat it all at a table of each of these players, on the same deals. Each takes the place
        of "same", and of a single player in `strategies`.
    record_turns, record_tiles, record_moves : bool
        Whether a function in `statistic` needs ``results.turns``, ``.tiles`` or ``.moves``.
    seed, threads, progress, executor
        As in `simulate`.

    Returns
    -------
    Comparison
        With `across` it is a `Ranges`, which also has the range of each figure over the tables.

    Examples
    --------
    >>> found = compare(["standard", "four_jokers"], statistic="turns", deals=500, seed=1)
    >>> found.difference("four_jokers").high < 0
    True
    """
    seed, measures = checked_seed(seed), as_measures(statistic)
    common: Options = {
        "rules": rules,
        "strategies": read_players(strategies),
        "deal": deal,
        "rotate": rotate,
        "seat": seat,
    }
    own, *others = common["strategies"]
    records = {"turns": record_turns, "tiles": record_tiles, "moves": record_moves}
    if across is not None:
        if not others:
            common["strategies"] = (own if has_same(common) else replace(own, strategy=SAME),)
        running: Options = {"statistic": {each.name: each.statistic for each in measures}}
        running |= {"deals": deals, "precision": precision}
        running |= {"threads": threads, "executor": executor}
        running |= {f"record_{name}": is_asked for name, is_asked in records.items()}
        return _across(read_arms(arms, common), across, seed, progress, running)
    options = read_arms(arms, common)
    if any(map(has_same, options.values())):
        if others or has_same(common):
            raise ValueError(f"{quoted(SAME)} needs across=, or a single player in strategies=")
        options = seated(options, own)
    entries = checked_arms(options, seed)
    reading.refuse_foregone(measures, entries)
    targets = _checked_precision(precision, measures)
    if deals is None:
        deals = DEFAULT_CAP if targets else DEFAULT_DEALS
    most = whole_number("deals", deals, 1, shared.MAX_DEALS)
    workforce = Workforce(threads, executor, progress)
    tallies = _Tallies(entries, measures, asked_for(**records))
    done, shortfall = 0, math.inf
    with workforce.showing(None if targets else most * tallies.games_per_deal):
        while done < most and shortfall > 1:
            batch = _next_batch(done, most, shortfall)
            tallies.play(batch, workforce)
            done = batch.stop
            shortfall = tallies.shortfall(targets) if targets else math.inf
    warn_of_fallbacks(workforce.fallbacks)
    if targets and shortfall > 1:
        warn(f"stopped at the cap of {most:,} deals, short of the precision; raise deals")
    return Comparison(*tallies.tables(), done, seed, shortfall <= 1 if targets else None)


def _across(
    arms: dict[Hashable, Options], across: Any, seed: int, progress: bool | None, running: Options
) -> Ranges:
    tables = reading.read_tables(across)
    for label, options in arms.items():
        if not has_same(options):
            raise ValueError(
                f"arm {quoted(label)} would be alike at every table; write {quoted(SAME)} for the "
                "table's own player, as in ['same(joker=keep)', 'same', '...']"
            )
    each_tables, found = {}, {}
    for label, player in tables.items():  # so that a mistake shows before any game
        with concerning(f"at the table of {player}"):
            each_tables[label] = seated(arms, player)
            checked_arms(each_tables[label], seed)
    with ProgressBar(len(tables), progress, unit="tables") as bar:
        for label, own in each_tables.items():
            brief = {arm: _briefly(options) for arm, options in own.items()}
            found[label] = compare(brief, seed=seed, progress=False, **running)
            bar.update(1)
    return Ranges._of(found, {label: str(player) for label, player in tables.items()})


def _briefly(options: Options) -> Options:
    """Give one form to each table's call, by which the cache will know it."""
    return {k: as_rules(v) if k == "rules" else v for k, v in options.items() if v is not None}


class _Table(NamedTuple):
    """The games of one arm that some measures share. Those with a guest need their own."""

    arm: int
    measures: list[Measure]
    seatings: list[Settings]
    recorded: Recorded


class _Tallies:
    """By measure: a tally for each arm, and one for each later arm's difference from the first."""

    def __init__(self, arms: list[Arm], measures: list[Measure], recorded: Recorded) -> None:
        self._arms, self._tables = arms, []
        for number, arm in enumerate(arms):
            for guest in dict.fromkeys(measure.guest for measure in measures):
                own = [measure for measure in measures if measure.guest == guest]
                kept = recorded_among({*recorded, *("turns" for each in own if each.needs_turns)})
                seatings = shared.rotations(with_guest(arm.settings, guest))
                self._tables.append(_Table(number, own, seatings, kept))
        self.games_per_deal = sum(len(table.seatings) for table in self._tables)
        self._means = {m.name: [m.tally(arm.settings.rules) for arm in arms] for m in measures}
        self._paired = {
            (name, arm): PairedTally(tally, tallies[0])
            for name, tallies in self._means.items()
            for arm, tally in enumerate(tallies)
            if arm and isinstance(tally, Tally) and isinstance(tallies[0], Tally)
        }

    def play(self, deals: range, workforce: Workforce) -> None:
        baseline: dict[str, Floats] = {}

        def take(table: int, by_seating: list[list[Floats]]) -> None:
            arm, measures, *_ = self._tables[table]
            for measure, parts in zip(measures, zip(*by_seating, strict=True), strict=True):
                tally, values = self._means[measure.name][arm], np.hstack(parts)
                if isinstance(tally, CountTally):  # independent games: one seating of each deal
                    values = values[np.arange(len(deals)), np.array(deals) % len(parts), None]
                tally.add(values)
                if paired := self._paired.get((measure.name, arm)):
                    paired.add(values, baseline[measure.name])
                baseline.setdefault(measure.name, values)

        seatings = [table.seatings for table in self._tables]
        recorded = [table.recorded for table in self._tables]
        shared.play_seatings(seatings, deals, self._read, take, workforce, recorded=recorded)

    def _read(self, table: int, results: Results) -> list[Floats]:
        arm = self._arms[self._tables[table].arm]
        label = arm.settings.labels()[0]
        first = [seat for seat, seated in enumerate(results.strategies) if seated == label]
        seats = first if arm.seat is None else [arm.seat]
        return [measure.read(results, seats) for measure in self._tables[table].measures]

    def _differences(self, name: str) -> list[Estimate]:
        first, *later = self._means[name]
        return [
            paired.estimate()
            if (paired := self._paired.get((name, arm)))
            else estimates.difference(tally.estimate(), first.estimate())
            for arm, tally in enumerate(later, 1)
        ]

    def shortfall(self, targets: Mapping[str, float]) -> float:
        """Return the largest ratio of an interval's half-width to its target."""
        ratios = []
        for name, target in targets.items():
            found = [tally.estimate() for tally in self._means[name]] + self._differences(name)
            ratios += [(each.high - each.low) / 2 / target for each in found]
        return math.inf if any(map(math.isnan, ratios)) else max(ratios)

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        first, *later = self._arms
        means = shared.tidy(
            _row(name, arm, tally.estimate())
            for name, tallies in self._means.items()
            for arm, tally in zip(self._arms, tallies, strict=True)
        )
        source = shared.provenance(first.settings)
        settings = "; ".join(str(text) for key, text in source.items() if text and key != "seed")
        differences = [
            _row(name, arm, found, baseline=first.label) | {"baseline_settings": settings}
            for name in self._means
            for arm, found in zip(later, self._differences(name), strict=True)
        ]
        columns = [*means.columns.insert(2, "baseline"), "baseline_settings"]
        return means, pd.DataFrame(differences, columns=columns)


def _row(name: str, arm: Arm, found: Estimate, **more: object) -> dict[str, object]:
    source = shared.provenance(arm.settings)
    return {"statistic": name, "arm": arm.label, **more, **asdict(found), **source}


def _next_batch(done: int, most: int, shortfall: float) -> range:
    """Return the next deals, but not many more than the precision seems to need."""
    batch = shared.next_batch(done, most)
    if shortfall > 2:
        return batch
    return batch[: max(math.ceil(done * (shortfall**2 - 1)), shared.FIRST_BATCH)]


def _checked_precision(precision: Any, measures: list[Measure]) -> dict[str, float]:
    if precision is None:
        return {}
    names = [measure.name for measure in measures]
    targets = dict(precision) if isinstance(precision, Mapping) else dict.fromkeys(names, precision)
    for name, target in targets.items():
        if name not in names:
            raise ValueError(f"precision names {quoted(name)}, but the statistics are {names}")
        is_number = isinstance(target, numbers.Real) and not isinstance(target, bool)
        if not is_number or not target > 0:
            raise ValueError(f"precision must be a number above 0, got {quoted(target)}")
    return {name: float(target) for name, target in targets.items()}
