"""The tables of the four studies, and the setup that each is made with."""

import contextlib
import warnings
from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from rummisim._base.words import rules_in_words
from rummisim.estimates import Floats
from rummisim.experiments.comparisons import Comparison, compare
from rummisim.experiments.shared import by_seat
from rummisim.games.engine import BotError
from rummisim.games.families import checked_settings
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Player
from rummisim.odds import opening_odds
from rummisim.positions.deals import Deal
from rummisim.rules import PRESETS, Rules, traits_of
from rummisim.runs.frames import columns_of
from rummisim.runs.racks import simulate_deals
from rummisim.runs.results import Results
from rummisim.runs.simulation import simulate

_FEWEST = 8
_TRIAL = 200  # deals at full size, in which most failing bots fail
_RACKS, _OPENING_DEALS = 200_000, 50_000
_MORE_POINTS = (-20, -10, 0, 10, 20, 30)  # than the rules' own
_DRAWS = (0, 1, 2, 4, 6, 8, 12)
_JOKER_LABELS = {None: "any rack", 0: "no joker", 1: "one joker", 2: "two jokers"}
_CHEAP_POINTS, _CHEAP_KINDS = 30, 52
_JOKER_DEALS, _BOX_DEALS = 100_000, 20_000
_DEALT, _IN_THE_BOX = (0, 1, 2), (0, 2, 4, 8)

_TABLE_DEALS = 40_000
_PLAYERS = range(2, 9)
_POOL_EACH = 3  # tiles left to draw for each player, below which a table is not worth dealing

_GAMES, _DEALS = 100_000, 20_000
_GUESTS = {"rummikub": ("beginner", "family", "club", "greedy", "hoarder", "expert")}
_GUESTS_ELSEWHERE = ("random", "greedy", "expert")
_OPENING_STEP = 20  # points, either side of the rules' own
_CHANGES: dict[str, tuple[Any, ...]] = {
    "copies": (2, 3),
    "values": (10,),
    "rack_size": (10, 14, 18),
    "opening_sets": ("any", "single"),
    "opening_jokers": (True, False),
    "table_on_opening_turn": (True, False),
    "wrap": ("none", "ace_high", "full"),
    "must_play": ("never", "always"),
    "draw_count": (1, 2),
}


class DoesNotApply(ValueError):
    """Says in a sentence why these rules or players have no such table."""


@dataclass(frozen=True, kw_only=True)
class Setup:
    """What one table is made with. `share` is its part of the full size."""

    rules: Rules
    strategy: Player
    seed: int
    share: float
    threads: int | None = None
    left_out: list[str] = field(default_factory=list, init=False)  # why a table lacks some row

    def count(self, full: int) -> int:
        """Return how many games or deals to play, where the full-size study plays `full`."""
        return max(_FEWEST, round(full * self.share))

    def settings(self, **changes: Any) -> Settings:
        """Return the settings of a whole table of the strategy, with some of them changed."""
        own: dict[str, Any] = {"rules": self.rules, "strategies": self.strategy, "deal": Deal()}
        return checked_settings(seed=self.seed, rotate=True, **own | changes)

    def allows(self, **changes: Any) -> bool:
        try:
            self.settings(**changes)
        except ValueError:
            return False
        return True

    def changed(self, **switches: Any) -> Rules | None:
        """Return the rules with these switches, unless that is idle or cannot be played."""
        try:
            with warnings.catch_warnings(action="error"):
                rules = self.rules.replace(**switches)
        except (ValueError, UserWarning):
            return None
        return rules if self.allows(rules=rules) else None

    def game_statistics(self) -> dict[str, Any]:
        """Name the measures of a whole game that these rules and this player have."""
        timed = "minutes" in columns_of(self.settings())["games"]
        blocks = traits_of(self.rules).blocks
        names = ["turns", "rounds", *["minutes"] * timed, *["blocked"] * blocks]
        return {name: name for name in names}

    def compare(self, arms: Mapping[Any, Any], deals: int, **more: Any) -> Comparison:
        shared: dict[str, Any] = {"rules": self.rules, "strategies": self.strategy, **self.running}
        return compare(arms, deals=self.count(deals), **shared | more)

    def compare_rules(self, arms: Mapping[Any, Rules], deals: int, **more: Any) -> Comparison:
        """Compare, leaving out the rules of our own choosing under which a user's bot fails."""
        try:
            return self.compare(arms, deals, **more)
        except BotError:
            if not (failed := self._failures(arms, _TRIAL) or self._failures(arms, deals)):
                raise
        for label, error in failed.items():
            rules = rules_in_words(arms[label], PRESETS)
            self.left_out.append(f"“{rules}” is left out, as {self.strategy} failed there: {error}")
        others = {label: rules for label, rules in arms.items() if label not in failed}
        if len(others) < 2:
            raise DoesNotApply(f"{self.strategy} cannot play any other rules.")
        return self.compare_rules(others, deals, **more)

    def _failures(self, arms: Mapping[Any, Rules], deals: int) -> dict[Any, BotError]:
        failed = {}
        for label, rules in arms.items():
            try:
                self.compare({label: rules}, deals)
            except BotError as error:
                if rules == self.rules:
                    raise
                failed[label] = error
        return failed

    @property
    def running(self) -> dict[str, Any]:
        return {"seed": self.seed, "threads": self.threads, "progress": False}


def first_seat_edge(results: Results) -> Floats:
    """Return seat 0's wins less the average seat's, by game."""
    won = by_seat(results, "won")
    return np.asarray(won[:, 0] - won.mean(axis=1))


def _check_opening(rules: Rules) -> None:
    if not traits_of(rules).opens:
        raise DoesNotApply("This game has no opening.")
    if rules.starts_opened:
        raise DoesNotApply("These rules ask nothing of a player's first play.")


def _chances(setup: Setup, rules: Rules, size: int) -> Iterator[dict[str, object]]:
    """Yield the chance of holding an opening, by the jokers held: counted if cheap, or sampled."""
    fewest = size - (rules.tiles - rules.jokers)
    is_free = not rules.dealt_jokers and not rules.redeal_pairs
    for jokers, holding in _JOKER_LABELS.items():
        if jokers is not None and not (is_free and fewest <= jokers <= min(rules.jokers, size)):
            continue
        if jokers == 0 and not rules.jokers:
            continue
        row: dict[str, object] = {"statistic": "chance", "rack": holding, "rules": str(rules)}
        if (chance := _counted(setup, rules, size, jokers)) is not None:
            no_interval = dict.fromkeys(("low", "high", "n"), np.nan)
            yield row | {"method": "exact", "value": chance, **no_interval}
        else:
            racks = setup.count(_RACKS)
            found = simulate_deals(
                racks, rules=rules, rack_size=size, jokers=jokers, **setup.running
            )
            yield row | {"method": "simulated", **asdict(found), "seed": setup.seed}


def _counted(setup: Setup, rules: Rules, size: int, jokers: int | None) -> float | None:
    is_small = rules.colors * rules.values <= _CHEAP_KINDS and rules.copies <= 2
    is_cheap = is_small and rules.opening_points <= _CHEAP_POINTS and rules.wrap == "none"
    if is_cheap and setup.share == 1:
        with contextlib.suppress(ValueError):  # too large, or rules that no count describes
            return opening_odds(size, jokers=jokers, rules=rules)
    return None


def thresholds(setup: Setup) -> pd.DataFrame:
    _check_opening(setup.rules)
    own = setup.rules.opening_points
    if not own:
        raise DoesNotApply("This opening needs no points.")
    return pd.DataFrame(
        {"points": points, **row}
        for points in sorted({max(1, own + more) for more in _MORE_POINTS})
        if (rules := setup.changed(opening_points=points))
        for row in _chances(setup, rules, rules.rack_size)
    )


def sizes(setup: Setup) -> pd.DataFrame:
    rules = setup.rules
    _check_opening(rules)
    if not traits_of(rules).has_table:
        raise DoesNotApply("Each turn ends with a discard, so a rack never grows.")
    largest = rules.tiles - (rules.players - 1) * rules.rack_size
    largest = rules.rack_size if rules.redeal_pairs else largest  # only whole deals are redealt
    if rules.max_rounds and rules.draw == "single":
        largest = min(largest, rules.rack_size + rules.max_rounds * rules.draw_count)
    return pd.DataFrame(
        {"tiles": size, **row}
        for more in _DRAWS
        if (size := rules.rack_size + more * rules.draw_count) <= largest
        for row in _chances(setup, rules, size)
    )


def _opening_round(results: Results) -> Floats:
    return np.ceil(by_seat(results, "opening_turn") / results.rules.players)


def _opens_at_once(results: Results) -> Floats:
    return np.asarray(_opening_round(results) == 1, np.float64)


def _never_opens(results: Results) -> Floats:
    return 1.0 * np.isnan(_opening_round(results))


def in_play(setup: Setup) -> pd.DataFrame:
    _check_opening(setup.rules)
    statistics = {
        "opens_at_once": _opens_at_once,
        "opening_round": _opening_round,
        "never_opens": _never_opens,
    }
    found = setup.compare({"": {}}, _OPENING_DEALS, statistic=statistics)
    return found.estimates.drop(columns="arm")


WITHOUT_PLAYERS = ("thresholds", "sizes")  # the tables that are made once, whoever plays


def deals(setup: Setup) -> pd.DataFrame:
    """The same shuffles, with `level` jokers on seat 0's rack."""
    if not traits_of(setup.rules).has_racks:
        raise DoesNotApply("Nothing is dealt in the dice game.")
    if not setup.rules.jokers:
        raise DoesNotApply("These rules have no jokers.")
    arms = {n: deal for n in _DEALT if setup.allows(deal=(deal := Deal(jokers={0: n})))}
    if len(arms) < 2:
        raise DoesNotApply("These rules fix how many jokers a player is dealt.")
    found = setup.compare(arms, _JOKER_DEALS, statistic=["won", "score"], seat=0)
    gains = found.differences.assign(statistic=found.differences["statistic"] + "_gain")
    return pd.concat([found.estimates, gains], ignore_index=True).rename(columns={"arm": "level"})


def boxes(setup: Setup) -> pd.DataFrame:
    """Ordinary games, with each number of jokers in the box."""
    counts = sorted({setup.rules.jokers, *_IN_THE_BOX})
    arms = {jokers: rules for jokers in counts if (rules := setup.changed(jokers=jokers))}
    if len(arms) < 2:
        raise DoesNotApply("This game cannot be played with another number of jokers.")
    found = setup.compare_rules(arms, _BOX_DEALS, statistic=setup.game_statistics())
    return found.estimates.rename(columns={"arm": "jokers"})


def tables(setup: Setup) -> pd.DataFrame:
    own = setup.rules

    def has_pool(players: int) -> bool:
        return not traits_of(own).has_racks or own.tiles >= players * (own.rack_size + _POOL_EACH)

    counts = (players for players in _PLAYERS if has_pool(players) or players == own.players)
    arms = {players: rules for players in counts if (rules := setup.changed(players=players))}
    if len(arms) < 2:
        raise DoesNotApply("These rules suit no other number of players.")
    statistics = setup.game_statistics() | {"first_seat": first_seat_edge}
    found = setup.compare_rules(arms, _TABLE_DEALS, statistic=statistics)
    return found.estimates.rename(columns={"arm": "players"})


def overview(setup: Setup) -> pd.DataFrame:
    """A run's summary, with each seat's wins and score."""
    games = setup.count(_GAMES)
    run = simulate(
        games, rules=setup.rules, strategies=setup.strategy, summary_only=True, **setup.running
    )
    return run.summary().estimates


def guests(setup: Setup) -> pd.DataFrame:
    """The fair shares of the wins that one other player takes at this table."""
    if setup.rules.players == 1:
        raise DoesNotApply("These rules have only one player.")
    names = _GUESTS.get(setup.rules.game, _GUESTS_ELSEWHERE)
    own = (str(setup.strategy), str(setup.strategy.strategy))
    others = [name for name in names if name not in own and setup.allows(strategies=name)]
    table = setup.compare({"": {}}, _DEALS, statistic=others).estimates.drop(columns="arm")
    return table.assign(guest=table["statistic"], statistic="fair_shares", fair=1.0)


def switches(setup: Setup) -> pd.DataFrame:
    """The paired difference that each single change makes."""
    own = setup.rules.opening_points
    usual = (0, 30) if traits_of(setup.rules).has_table else ()
    points = {own - _OPENING_STEP, own + _OPENING_STEP, *usual}
    changes = _CHANGES | {"opening_points": sorted(each for each in points if each >= 0)}
    arms = {
        f"{name}={value}": rules
        for name, values in changes.items()
        for value in values
        if name not in setup.strategy.handicap  # which would override the change
        and (rules := setup.changed(**{name: value})) not in (None, setup.rules)
    }
    if not arms:
        raise DoesNotApply("None of the usual house rules applies to this game.")
    statistics = setup.game_statistics() | {"first_seat": first_seat_edge}
    arms = {"these rules": setup.rules, **arms}
    return setup.compare_rules(arms, _DEALS, statistic=statistics).differences


def presets(setup: Setup) -> pd.DataFrame:
    """Every preset that the strategy plays, whatever the setup's own rules."""
    arms = {name: Rules.preset(name) for name in PRESETS if setup.allows(rules=name)}
    names = "turns", "rounds", "blocked", "comebacks"
    statistics = {**{name: name for name in names}, "first_seat": first_seat_edge}
    found = setup.compare_rules(arms, _DEALS, statistic=statistics)
    return found.estimates.rename(columns={"arm": "preset"})


PARTS: dict[str, dict[str, Callable[[Setup], pd.DataFrame]]] = {
    "opening_odds": {"thresholds": thresholds, "sizes": sizes, "in_play": in_play},
    "joker_value": {"deals": deals, "boxes": boxes},
    "player_count": {"tables": tables},
    "variant_balance": {make.__name__: make for make in (overview, guests, switches, presets)},
}
