"""What a study is made of. A study's module has a function for each table, in `PARTS`."""

import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from rummisim._base.words import rules_in_words
from rummisim.estimates.tallies import Floats
from rummisim.experiments.comparisons import Comparison, compare
from rummisim.experiments.shared import by_seat
from rummisim.games.bot_errors import BotError
from rummisim.games.players import Player
from rummisim.games.run_settings import Settings
from rummisim.games.settings import checked_settings
from rummisim.positions.deals import Deal
from rummisim.rules import PRESETS, Rules
from rummisim.rules.traits import traits_of
from rummisim.runs.frames import columns_of
from rummisim.runs.results import Results

_FEWEST = 8
_TRIAL = 200  # deals at full size, in which most failing bots fail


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
        names = [
            "turns",
            "rounds",
            *["minutes"] * timed,
            *["blocked"] * traits_of(self.rules).blocks,
        ]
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
