"""Comparing rule sets, strategies or conditions on the same deals."""

from __future__ import annotations

import math
import numbers
import warnings
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from rummisim._analysis import experiments
from rummisim._analysis.statistics import Measure, Statistics, as_measures
from rummisim._analysis.tallies import Floats, PairedTally, Tally
from rummisim._cache_hook import experiment
from rummisim._checks import one_of, whole_number
from rummisim._display import Displayed
from rummisim._games.settings import Settings, checked_seed, checked_settings
from rummisim.deals import Deal
from rummisim.estimates import Estimate
from rummisim.rules import PRESETS, Rules, RulesLike, _is_path
from rummisim.simulation import play
from rummisim.strategies import STRATEGIES, StrategyLike, as_players

DEFAULT_DEALS, DEFAULT_CAP = 10_000, 1_000_000
MAX_ARMS = 1000


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Displayed):
    """What `compare` found, as tidy tables with a row per statistic and arm.

    `differences` holds each later arm minus the first. `reached_precision` is None if none was
    asked for, and false if the run stopped at its cap.
    """

    estimates: pd.DataFrame
    differences: pd.DataFrame
    deals: int
    seed: int
    reached_precision: bool | None

    def estimate(self, arm: Hashable = None, statistic: str | None = None) -> Estimate:
        """Return one arm's mean. A label may be left out where there is only one."""
        return experiments.look_up(self.estimates, statistic=statistic, arm=arm)

    def difference(self, arm: Hashable = None, statistic: str | None = None) -> Estimate:
        """Return one arm's mean minus the first arm's."""
        if self.differences.empty:
            raise ValueError("a difference needs at least two arms")
        return experiments.look_up(self.differences, statistic=statistic, arm=arm)

    def __repr__(self) -> str:
        capped = ", stopped short of the precision" if self.reached_precision is False else ""
        parts = [
            f"{self.deals:,} paired deals, seed {self.seed}, 95% intervals{capped}",
            experiments.as_text(self.estimates),
        ]
        if not self.differences.empty:
            parts += [
                f"Difference from {self.estimates['arm'].iloc[0]}",
                experiments.as_text(
                    self.differences.drop(columns=["baseline", "baseline_settings"])
                ),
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
    strategies: StrategyLike | Iterable[StrategyLike] = "greedy",
    deal: Deal | None = None,
    rotate: bool = True,
    record_turns: bool = False,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Comparison:
    """Play every arm on the same deals; estimate each arm's mean and its difference from the first.

    `arms` is a list, or a mapping from labels. An arm is a preset's name, a rules file, a Rules, a
    strategy, a list of one strategy per seat, a Deal, or a dict of `rules`, `strategies`, `deal`,
    `rotate` and `seat`; the options of those names fill in the rest. A mixed table plays each deal
    once per rotation. The deal is the unit of every interval.

    `statistic` is a column of `results.games` or `results.players`, or a function from Results to a
    value per game or per player; or a list or dict of those. Missing values are left out. A
    player's column is read at `seat`, or else wherever the arm's first strategy sits.

    `deals` defaults to 10,000. With `precision`, the run stops once every interval's half-width is
    at most that, and `deals` is the cap, by default 1,000,000. A dict sets it by statistic.

    >>> found = compare(["standard", "four_jokers"], statistic="turns", deals=500, seed=1)
    >>> found.difference("four_jokers").high < 0
    True
    """
    seed, measures = checked_seed(seed), as_measures(statistic)
    shared = {"rules": rules, "strategies": as_players(strategies), "deal": deal, "rotate": rotate}
    entries = _checked_arms(arms, {**shared, "seat": seat}, seed)
    _refuse_foregone(measures, entries)
    targets = _checked_precision(precision, measures)
    if deals is None:
        deals = DEFAULT_CAP if targets else DEFAULT_DEALS
    most = whole_number("deals", deals, 1, experiments.MAX_DEALS)

    tallies = _Tallies(entries, measures)
    games = most * sum(len(experiments.rotations(arm.settings)) for arm in entries)
    done, shortfall = 0, math.inf
    with experiments.progress_bar(None if targets else games, progress) as bar:
        while done < most and shortfall > 1:
            batch = _next_batch(done, most, shortfall)
            tallies.add(arm.play(batch, measures, threads, record_turns, bar) for arm in entries)
            done = batch.stop
            shortfall = tallies.shortfall(targets) if targets else math.inf
    if targets and shortfall > 1:
        warnings.warn(
            f"stopped at the cap of {most:,} deals, short of the precision; raise deals",
            stacklevel=2,
        )
    return Comparison(*tallies.tables(), done, seed, shortfall <= 1 if targets else None)


@dataclass(frozen=True)
class _Arm:
    label: Hashable
    settings: Settings
    seat: int | None

    def play(
        self, deals: range, measures: list[Measure], threads: int | None, turns: bool, bar: Any
    ) -> list[Floats]:
        """Return each measure's values, with all the rotations of a deal in one row."""
        values = []
        for seating in experiments.rotations(self.settings):
            results = play(seating, deals, threads=threads, progress=False, record_turns=turns)
            first = experiments.seats_of(seating, str(self.settings.lineup[0]))
            seats = first if self.seat is None else [self.seat]
            values.append([measure.read(results, seats) for measure in measures])
            bar.update(len(deals))
        return [np.hstack(each) for each in zip(*values, strict=True)]


class _Tallies:
    """By measure: a tally for each arm, and one for each later arm's difference from the first."""

    def __init__(self, arms: list[_Arm], measures: list[Measure]) -> None:
        self._arms = arms
        self._means = {measure.name: [Tally() for _ in arms] for measure in measures}
        self._differences = {
            name: [PairedTally(tally, first) for tally in later]
            for name, (first, *later) in self._means.items()
        }

    def add(self, by_arm: Iterable[list[Floats]]) -> None:
        baseline: dict[str, Floats] = {}
        for index, by_measure in enumerate(by_arm):
            for name, values in zip(self._means, by_measure, strict=True):
                self._means[name][index].add(values)
                if index:
                    self._differences[name][index - 1].add(values, baseline[name])
                else:
                    baseline[name] = values

    def shortfall(self, targets: Mapping[str, float]) -> float:
        """Return the largest ratio of an interval's half-width to its target."""
        ratios = []
        for name, target in targets.items():
            tallies: list[Tally | PairedTally] = [*self._means[name], *self._differences[name]]
            for found in (tally.estimate() for tally in tallies):
                ratios.append((found.high - found.low) / 2 / target)
        return math.inf if any(map(math.isnan, ratios)) else max(ratios)

    def tables(self) -> tuple[pd.DataFrame, pd.DataFrame]:
        first, *later = self._arms
        means = experiments.tidy(
            _row(name, arm, tally.estimate())
            for name, tallies in self._means.items()
            for arm, tally in zip(self._arms, tallies, strict=True)
        )
        source = experiments.provenance(first.settings)
        settings = "; ".join(
            str(source[key]) for key in ("rules", "strategies", "deal") if source[key]
        )
        differences = [
            _row(name, arm, tally.estimate(), baseline=first.label)
            | {"baseline_settings": settings}
            for name, tallies in self._differences.items()
            for arm, tally in zip(later, tallies, strict=True)
        ]
        columns = [*means.columns.insert(2, "baseline"), "baseline_settings"]
        return means, pd.DataFrame(differences, columns=columns)


def _row(name: str, arm: _Arm, found: Estimate, **more: object) -> dict[str, object]:
    source = experiments.provenance(arm.settings)
    return {"statistic": name, "arm": arm.label, **more, **asdict(found), **source}


def _next_batch(done: int, most: int, shortfall: float) -> range:
    """Return the next deals, but not many more than the precision seems to need."""
    batch = experiments.next_batch(done, most)
    if shortfall > 2:
        return batch
    return batch[: max(math.ceil(done * (shortfall**2 - 1)), experiments.FIRST_BATCH)]


def _checked_arms(arms: object, shared: dict[str, Any], seed: int) -> list[_Arm]:
    if isinstance(arms, str) or not isinstance(arms, Iterable):
        raise ValueError(f"arms must be a list or a dict, got {arms!r}")
    given = list(arms.values() if isinstance(arms, Mapping) else arms)
    whole_number("the number of arms", len(given), 1, MAX_ARMS)
    options = [_options(arm, shared) for arm in given]
    labels = list(arms) if isinstance(arms, Mapping) else [_label(each) for each in options]
    checked = []
    for label, own in zip(labels, options, strict=True):
        if labels.count(label) > 1:
            raise ValueError(f"two arms are called {label!r}; give a dict from labels to arms")
        merged = {**shared, **own}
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
    if isinstance(arm, Mapping):
        options = {one_of("option of an arm", name, known): value for name, value in arm.items()}
    elif isinstance(arm, Deal):
        options = {"deal": arm}
    elif isinstance(arm, Rules) or _is_path(arm) or _is_preset(arm):
        options = {"rules": arm}
    else:
        options = {"strategies": arm}
    if "strategies" in options:
        options["strategies"] = as_players(options["strategies"])
    return options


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
    whole_tables = all(
        arm.seat is None and len(set(map(str, arm.settings.lineup))) == 1 for arm in arms
    )
    fixed_sum = all(_has_fixed_sum(arm.settings.rules) for arm in arms)
    for measure in measures:
        if whole_tables and measure.statistic in ("won", *["score"] * fixed_sum):
            raise ValueError(
                f"whose {measure.statistic!r}? Every seat has the same strategy, so give seat=, "
                "or make an arm a mixed table such as ['points', 'greedy', 'greedy', 'greedy']"
            )


def _has_fixed_sum(rules: Rules) -> bool:
    return rules.game in ("rummikub", "american") and rules.scoring != "count"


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
