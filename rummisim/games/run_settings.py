"""Everything that decides a run's games."""

import secrets
from dataclasses import dataclass, replace
from typing import cast

from rummisim._base.cache_hook import note
from rummisim._base.checks import whole_number
from rummisim.games.strategies import Player, Policy
from rummisim.positions.deals import Deal
from rummisim.rules import Rules

MAX_SEED = 2**63 - 1


def checked_seed(seed: int | None) -> int:
    if seed is not None:
        return whole_number("seed", seed, 0, MAX_SEED)
    note("fresh seed")
    return secrets.randbits(32)


@dataclass(frozen=True)
class Settings:
    """With these and its index, any game can be played again.

    If `rotate` is true, seat s of game g is taken by `players[(s + g) % len(players)]`.
    """

    rules: Rules
    players: tuple[Player, ...]
    seed: int
    rotate: bool
    deal: Deal

    @classmethod
    def plain(cls, rules: Rules) -> "Settings":
        """Return settings for an engine whose moves are all made from outside."""
        return cls(rules, (Player("greedy"),) * rules.players, 0, False, Deal())

    @property
    def lineup(self) -> tuple[Policy, ...]:
        """The players' strategies."""
        return tuple(cast(Policy, player.strategy) for player in self.players)

    def seated(self, game: int) -> tuple[Player, ...]:
        shift = game % len(self.players) if self.rotate else 0
        return self.players[shift:] + self.players[:shift]

    def labels(self, game: int = 0) -> tuple[str, ...]:
        """Return what each seat's player is called in a game."""
        return tuple(map(str, self.seated(game)))

    def handicaps(self, game: int = 0) -> tuple[dict[str, int], ...]:
        """Return the rules that are different for each seat in a game."""
        return tuple(player.handicap for player in self.seated(game))

    def fixed_as(self, game: int) -> "Settings":
        """Return the settings under which every game is seated as this one is."""
        return replace(self, players=self.seated(game), rotate=False)
