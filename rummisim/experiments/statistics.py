"""What `design` aims at and `compare` compares: qualities, columns and functions of the games."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, cast

import numpy as np
import pandas as pd

from rummisim import estimates
from rummisim._base.checks import one_of, quoted
from rummisim.estimates import CountTally, Estimate, Floats, Tally
from rummisim.experiments.shared import by_seat, check_rivals
from rummisim.experiments.standings import Standings
from rummisim.games.families import checked_settings
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import STRATEGIES, PlayerLike, Policy, StrategyLike, as_player
from rummisim.rules import Rules
from rummisim.runs.batches import play_runs
from rummisim.runs.results import Results
from rummisim.runs.sources import Source
from rummisim.runs.totals import NOT_NUMBERS
from rummisim.runs.workers import Workforce

_AS_GUEST = " as a guest"
_LONG_GAME = 0.95
_NO_MINUTES = (
    "minutes are known only where every player has a pace, as beginner, family, club and "
    "champion do"
)
Statistic = str | Callable[[Results], Any]
Statistics = Statistic | Iterable[Statistic] | Mapping[str, Statistic]


@dataclass(frozen=True)
class ByGame:
    """A metric that is a tally of one value per game, so that it can be taken batch by batch."""

    values: Callable[[Results], Floats]
    tally: Callable[[Rules], Tally | CountTally] = lambda rules: Tally()

    def __call__(self, results: Results) -> Estimate:
        tally = self.tally(results.rules)
        tally.add(self.values(results).reshape(-1, 1))
        return tally.estimate()


@dataclass(frozen=True)
class Quality:
    """A metric, and the run that it needs: perhaps with turns, or with a `guest` in one seat."""

    metric: Callable[[Results], Estimate]
    needs_turns: bool = False
    guest: Policy | None = None


def edge_of(guest: StrategyLike) -> Quality:
    """Return the quality "how many fair shares of the games does this one player win?"."""
    return Quality(ByGame(_guests_shares, _shares_tally), guest=as_player(guest))


def with_guest(settings: Settings, guest: Policy | None) -> Settings:
    """Put a guest in the first player's place, and move it round the table."""
    if guest is None:
        return settings
    first, *others = settings.players
    table = [replace(first, strategy=guest, name=f"{guest}{_AS_GUEST}"), *others]
    return checked_settings(settings.rules, table, settings.seed, deal=settings.deal)


def _guests_shares(results: Results) -> Floats:
    won, strategy = by_seat(results, "won"), results.players["strategy"].cat
    is_guest = strategy.categories.str.endswith(_AS_GUEST)[strategy.codes].reshape(won.shape)
    return np.where(won.any(axis=1), won[is_guest] * results.rules.sides, np.nan)


def _shares_tally(rules: Rules) -> Tally:
    tally = Tally()
    tally.seen.add(np.array([0.0, rules.sides]))  # possible, even if a guest never wins
    return tally


def _wins_tally(rules: Rules) -> CountTally:
    check_rivals(rules, "seat_gap")
    return CountTally(estimates.seat_gap, rules.sides)


def _lengths_tally(rules: Rules) -> CountTally:
    return CountTally(partial(estimates.quantile, share=_LONG_GAME))


def _column(name: str, results: Results) -> Floats:
    if name == "minutes" and name not in results.games:
        raise ValueError(_NO_MINUTES)
    values: Floats = results.games[name].to_numpy(np.float64, na_value=np.nan)
    return values


QUALITIES = {
    "seat_gap": Quality(ByGame(lambda run: _column("winner", run) % run.rules.sides, _wins_tally)),
    "turns": Quality(ByGame(partial(_column, "turns"))),
    "rounds": Quality(ByGame(lambda run: _column("turns", run) / run.rules.players)),
    "minutes": Quality(ByGame(partial(_column, "minutes"))),
    "long_game": Quality(ByGame(partial(_column, "turns"), _lengths_tally)),
    "blocked": Quality(ByGame(partial(_column, "blocked"))),
    "comebacks": Quality(ByGame(lambda run: Standings(run).comebacks()), needs_turns=True),
    "lead_change": Quality(ByGame(lambda run: Standings(run).lead_change()), needs_turns=True),
    "hoarding": edge_of("hoarder"),
    "skill": edge_of("expert"),
}


def measure_all(
    qualities: dict[str, Quality],
    rule_sets: Sequence[Rules],
    player: PlayerLike,
    games: int,
    seed: int,
    workforce: Workforce,
) -> list[dict[str, Estimate] | ValueError]:
    """Estimate each quality under each rule set, at a table of `player`.

    Qualities with the same guest share their games. A rule set that fails gives its error instead.
    """
    guests = dict.fromkeys(quality.guest for quality in qualities.values())
    found: list[dict[str, Estimate]] = [{} for _ in rule_sets]
    errors: dict[int, ValueError] = {}
    runs, purposes = [], []
    for number, rules in enumerate(rule_sets):
        try:
            own = checked_settings(rules, player, seed)
            for guest in guests:
                wanted = {name: each for name, each in qualities.items() if each.guest == guest}
                turns = any(quality.needs_turns for quality in wanted.values())
                runs.append((with_guest(own, guest), range(games), ("turns",) * turns))
                purposes.append((number, wanted))
        except ValueError as error:
            errors[number] = error

    def take(run: int, source: Source) -> None:
        number, wanted = purposes[run]
        try:
            found[number] |= {name: q.metric(Results._of(source)) for name, q in wanted.items()}
        except ValueError as error:
            errors[number] = error

    for run, failure in play_runs(runs, take, workforce, keep_going=True).items():
        errors.setdefault(purposes[run][0], failure)
    return [
        errors.get(number) or {name: each[name] for name in qualities}
        for number, each in enumerate(found)
    ]


@dataclass(frozen=True)
class Measure:
    name: str
    statistic: Statistic

    @cached_property
    def quality(self) -> Quality | None:
        """The quality that the statistic names, as in `design`: by itself, or by a guest."""
        if not isinstance(self.statistic, str):
            return None
        name = self.statistic.strip().lower().replace("-", "_")
        if name in QUALITIES:
            return QUALITIES[name]
        return edge_of(self.statistic) if name.partition("(")[0] in STRATEGIES else None

    @property
    def guest(self) -> Policy | None:
        return self.quality.guest if self.quality else None

    @property
    def needs_turns(self) -> bool:
        return self.quality is not None and self.quality.needs_turns

    def tally(self, rules: Rules) -> Tally | CountTally:
        return cast(ByGame, self.quality.metric).tally(rules) if self.quality else Tally()

    def read(self, results: Results, seats: list[int]) -> Floats:
        """Return values as (games, rows). A column of `players` is read at `seats`."""
        if callable(self.statistic):
            return self._checked(self.statistic(results), results)
        if self.quality:
            return cast(ByGame, self.quality.metric).values(results).reshape(-1, 1)
        columns = [name for name in (*results.games, *results.players) if name not in NOT_NUMBERS]
        choices = dict.fromkeys([*columns, *QUALITIES])
        column = one_of(f"statistic of {results.rules.game}", self.statistic, choices)
        if column in results.games:
            return self._checked(results.games[column], results)
        return by_seat(results, column)[:, seats]

    def _checked(self, given: Any, results: Results) -> Floats:
        games, rows = len(results.games), len(results.players)
        if isinstance(given, pd.Series) and given.index.name == "game" and given.index.is_unique:
            given = given.reindex(results.games["game"])
        shape = np.shape(given)
        if shape not in ((games,), (rows,), (games, rows // games)):
            raise ValueError(
                f"statistic {quoted(self.name)} must give a value per game ({games:,}) or per "
                f"player ({rows:,}), but gave {f'shape {shape}' if shape else 'a single object'}"
            )
        try:
            series = given if isinstance(given, pd.Series) else pd.Series(np.ravel(given))
            values: Floats = series.to_numpy(np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise ValueError(f"statistic {quoted(self.name)} must give numbers: {error}") from None
        if np.isinf(values).any():
            raise ValueError(f"statistic {quoted(self.name)} gave an infinite value")
        return values.reshape(games, -1)


def as_measures(statistics: Statistics) -> list[Measure]:
    if isinstance(statistics, Mapping):
        measures = [Measure(name, each) for name, each in statistics.items()]
    else:
        many = isinstance(statistics, Iterable) and not isinstance(statistics, str)
        given: Any = statistics if many else [statistics]
        measures = [Measure(_name(each), each) for each in given]
    if not measures:
        raise ValueError("give at least one statistic")
    for measure in measures:
        if not isinstance(measure.statistic, str) and not callable(measure.statistic):
            raise ValueError(
                f"a statistic is a column's name or a function, got {quoted(measure.statistic)}"
            )
    if len({measure.name for measure in measures}) < len(measures):
        raise ValueError(
            "two statistics share a name; name them, as in {'long': ..., 'short': ...}"
        )
    return measures


def _name(statistic: Statistic) -> str:
    name = statistic if isinstance(statistic, str) else getattr(statistic, "__name__", "<lambda>")
    return "statistic" if name == "<lambda>" else name
