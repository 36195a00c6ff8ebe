"""Everything that decides a run's games."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass

from rummisim._checks import flag, whole_number
from rummisim._games.families import family_of
from rummisim.deals import Deal
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.strategies import Player, StrategyLike, as_lineup

MAX_SEED = 2**63 - 1


@dataclass(frozen=True)
class Settings:
    """With these and its index, any game can be played again.

    If `rotate` is true, seat s of game g is taken by `lineup[(s + g) % players]`.
    """

    rules: Rules
    lineup: tuple[Player, ...]
    seed: int
    rotate: bool
    deal: Deal

    def seated(self, game: int) -> tuple[Player, ...]:
        shift = game % len(self.lineup) if self.rotate else 0
        return self.lineup[shift:] + self.lineup[:shift]


def checked_seed(seed: int | None) -> int:
    return secrets.randbits(32) if seed is None else whole_number("seed", seed, 0, MAX_SEED)


def checked_settings(
    *,
    rules: RulesLike,
    strategies: StrategyLike | Iterable[StrategyLike],
    seed: int | None,
    rotate: bool,
    deal: Deal | None,
) -> Settings:
    rules = as_rules(rules)
    lineup = as_lineup(strategies, rules)
    if not isinstance(deal, Deal | None):
        raise ValueError(f"deal must be a Deal, got {deal!r}")
    settings = Settings(rules, lineup, checked_seed(seed), flag("rotate", rotate), deal or Deal())
    return family_of(rules).checked(settings)
