"""What `design` aims at and `compare` compares: qualities, columns and functions of the games."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rummisim import estimates
from rummisim._base.checks import one_of, quoted
from rummisim.estimates import CountTally, Estimate, Floats, Tally
from rummisim.experiments.shared import by_seat, check_rivals
from rummisim.games.families import checked_settings
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import STRATEGIES, PlayerLike, Policy, StrategyLike, as_player
from rummisim.positions.deals import _places
from rummisim.rules import Rules, traits_of
from rummisim.runs.batches import play_runs
from rummisim.runs.results import Results
from rummisim.runs.sources import NOT_NUMBERS, Source
from rummisim.runs.tasks import Workforce

_AS_GUEST = " as a guest"
_LONG_GAME = partial(estimates.quantile, share=0.95)
_NO_MINUTES = (
    "minutes are known only where every player has a pace, as beginner, family, club and "
    "champion do"
)
Statistic = str | Callable[[Results], Any]
Statistics = Statistic | Iterable[Statistic] | Mapping[str, Statistic]
NOBODY = -1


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
    "long_game": Quality(ByGame(partial(_column, "turns"), lambda _: CountTally(_LONG_GAME))),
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


class Standings:
    """Everyone's standing before each move, for all games end to end. Higher is better.

    Each measure has a value per game. One that is about the winner is NaN where nobody won.
    Partners stand as the better of the two, and a game that is played on counts until it is won.
    """

    def __init__(self, results: Results) -> None:
        winners = winners_of(results)
        check_rivals(results.rules, "this metric")
        rules, turns = results.rules, table_of(results, "turns")
        (dealt, after), movers = _standing(results), turns["seat"]
        self._lengths = table_of(results, "games")["turns"].to_numpy(np.int64)
        if rules.play_on:
            goes_out = turns["rack_size"] == 0
            is_open = (goes_out.groupby(turns["game"]).cumsum() == goes_out).to_numpy()
            self._lengths = np.add.reduceat(is_open, self._lengths.cumsum() - self._lengths)
            after, movers = after[is_open], movers[is_open]
        self._starts = self._lengths.cumsum() - self._lengths
        self._decided = winners != NOBODY
        self._standing = self._before_moves(dealt, after, movers)
        if rules.partners:
            self._standing = np.maximum(*np.split(self._standing, 2, axis=1))
            winners = winners % rules.sides
        self._is_winner = self._by_move(winners)[:, None] == np.arange(rules.sides)
        self._winner = (self._standing * self._is_winner).sum(axis=1)

    def drama(self, *, peak: bool = False) -> Floats:
        deficit = (self._standing.max(axis=1) - self._winner).astype(np.float64)
        return self._if_decided(self._highest(deficit) if peak else self._mean(deficit))

    def lead_change(self) -> Floats:
        leaders = self._standing == self._standing.max(axis=1, keepdims=True)
        changed = (leaders != np.roll(leaders, 1, axis=0)).any(axis=1)
        changed[self._starts] = True
        return self._mean(changed.astype(np.float64))

    def decisiveness(self) -> Floats:
        losers = np.where(self._is_winner, np.iinfo(np.int16).min, self._standing)
        ahead = self._winner > self._by_move(self._highest(losers.max(axis=1)))
        played = np.arange(len(ahead)) - self._by_move(self._starts)
        share = np.where(ahead, played / self._by_move(self._lengths), 1)
        return self._if_decided(np.minimum.reduceat(share, self._starts))

    def comebacks(self) -> Floats:
        half_time = self._starts + self._lengths // 2
        no_better = self._standing[half_time] <= self._winner[half_time, None]
        return self._if_decided(no_better.sum(axis=1) == 1)

    def _before_moves(
        self, dealt: NDArray[np.int16], after: NDArray[np.int16], movers: pd.Series
    ) -> NDArray[np.int16]:
        """A player stands as their latest move left them, or else as dealt."""
        standing, starts = dealt.repeat(self._lengths, axis=0), self._by_move(self._starts)
        for seat in range(dealt.shape[1]):
            own = np.where(movers == seat, np.arange(len(after)), -1)
            latest = np.maximum.accumulate(np.concatenate([[-1], own[:-1]]))
            np.copyto(standing[:, seat], after[latest], where=latest >= starts)
        return standing

    def _by_move(self, by_game: NDArray[Any]) -> NDArray[Any]:
        return by_game.repeat(self._lengths)

    def _if_decided(self, by_game: Floats) -> Floats:
        return np.where(self._decided, by_game, np.nan)

    def _mean(self, values: Floats) -> Floats:
        means: Floats = np.add.reduceat(values, self._starts) / self._lengths
        return means

    def _highest(self, values: Floats) -> Floats:
        return np.maximum.reduceat(values, self._starts)


def _standing(results: Results) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """Return the standing as dealt, by game and seat, and the mover's after each turn."""
    rules, turns = results.rules, table_of(results, "turns")
    shape = len(table_of(results, "games")), rules.players
    traits = traits_of(rules)
    if traits.standing == "score":
        return np.zeros(shape, np.int16), turns["score"].to_numpy(np.int16)
    if traits.standing == "distance":
        dealt = table_of(results, "players")["dealt_distance"].to_numpy(np.int16).reshape(shape)
        return -dealt, -turns["distance"].to_numpy(np.int16)
    usual = _places(results.deal, rules)[0] if traits.has_table else rules.rack_size
    sizes = np.full(shape, usual, np.int16)
    if any(results._settings.handicaps()):
        seatings = map(results._settings.handicaps, range(rules.players))
        by_shift = np.array([_places(results.deal, rules, each)[0] for each in seatings], np.int16)
        sizes = by_shift[table_of(results, "games")["game"].to_numpy() % rules.players]
    return -sizes, -turns["rack_size"].to_numpy(np.int16)


def table_of(results: Results, name: str) -> pd.DataFrame:
    """Return a table as it was played, whatever the user has since done to their copy."""
    if not isinstance(results, Results):
        raise ValueError(f"a metric takes what simulate returns, got {type(results).__name__}")
    if name not in results._tables:
        raise ValueError("this metric needs turns; pass record_turns=True to simulate")
    return results._tables[name]


def winners_of(results: Results) -> NDArray[np.int64]:
    return np.asarray(table_of(results, "games")["winner"].to_numpy(np.int64, na_value=NOBODY))
