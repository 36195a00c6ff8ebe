"""Everything that decides a run's games."""

from dataclasses import dataclass, replace
from typing import TypeVar

from rummisim.games.players import Player
from rummisim.games.strategies import Policy
from rummisim.positions.deals import Deal
from rummisim.rules import Rules

_Entry = TypeVar("_Entry")


@dataclass(frozen=True)
class Settings:
    """With these and its index, any game can be played again.

    If `rotate` is true, seat s of game g is taken by `lineup[(s + g) % players]`.
    Where any of them has a name or a handicap, `described` has a Player for each, in that order.
    """

    rules: Rules
    lineup: tuple[Policy, ...]
    seed: int
    rotate: bool
    deal: Deal
    described: tuple[Player, ...] = ()

    @property
    def players(self) -> tuple[Player, ...]:
        return self.described or tuple(map(Player, self.lineup))

    def seated(self, game: int) -> tuple[Policy, ...]:
        return self._by_seat(self.lineup, game)

    def labels(self, game: int = 0) -> tuple[str, ...]:
        """Return what each seat's player is called in a game."""
        return tuple(map(str, self._by_seat(self.described or self.lineup, game)))

    def handicaps(self, game: int = 0) -> tuple[dict[str, int], ...]:
        """Return the rules that are different for each seat in a game."""
        described = self._by_seat(self.described, game)
        return tuple(player.handicap for player in described) or ({},) * len(self.lineup)

    def fixed_as(self, game: int) -> "Settings":
        """Return the settings under which every game is seated as this one is."""
        described = self._by_seat(self.described, game)
        return replace(self, lineup=self.seated(game), described=described, rotate=False)

    def _by_seat(self, lineup: tuple[_Entry, ...], game: int) -> tuple[_Entry, ...]:
        shift = game % len(self.lineup) if self.rotate else 0
        return lineup[shift:] + lineup[:shift]
