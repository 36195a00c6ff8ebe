"""The qualities of a rule set, which `design` aims at and `compare` compares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rummisim.estimates import Estimate, counts
from rummisim.estimates.counts import CountTally
from rummisim.estimates.tallies import Floats, Tally
from rummisim.experiments.shared import by_seat, check_rivals
from rummisim.experiments.standings import Standings
from rummisim.games.players import PlayerLike
from rummisim.games.run_settings import Settings
from rummisim.games.settings import checked_settings
from rummisim.games.strategies import Policy, StrategyLike, as_player
from rummisim.rules import Rules
from rummisim.runs.batches import play_runs
from rummisim.runs.results import Results
from rummisim.runs.sources import Source
from rummisim.runs.workers import Workforce

_AS_GUEST = " as a guest"
_LONG_GAME = 0.95
_NO_MINUTES = (
    "minutes are known only where every player has a pace, as beginner, family, club and "
    "champion do"
)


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
    return checked_settings(
        rules=settings.rules, strategies=table, seed=settings.seed, rotate=True, deal=settings.deal
    )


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
    return CountTally(counts.seat_gap, rules.sides)


def _lengths_tally(rules: Rules) -> CountTally:
    return CountTally(partial(counts.quantile, share=_LONG_GAME))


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
    *,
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
            own = checked_settings(
                rules=rules, strategies=player, seed=seed, rotate=True, deal=None
            )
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
