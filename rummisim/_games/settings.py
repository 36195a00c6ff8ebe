"""Everything that decides a run's games."""

import secrets
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TypeVar

from rummisim._checks import flag, whole_number
from rummisim._games.families import family_of
from rummisim._games.lineups import read_players
from rummisim._warnings import warn
from rummisim.deals import Deal, treats_seats_differently
from rummisim.players import Player, PlayersLike
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.strategies import Policy, as_lineup

MAX_SEED = 2**63 - 1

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


def checked_seed(seed: int | None) -> int:
    return secrets.randbits(32) if seed is None else whole_number("seed", seed, 0, MAX_SEED)


def checked_settings(
    *,
    rules: RulesLike,
    strategies: PlayersLike,
    seed: int | None,
    rotate: bool,
    deal: Deal | None,
) -> Settings:
    rules = as_rules(rules)
    players = read_players(strategies)
    lineup = as_lineup([player.strategy for player in players], rules)
    if not isinstance(deal, Deal | None):
        raise ValueError(f"deal must be a Deal, got {deal!r}")
    settings = Settings(rules, lineup, checked_seed(seed), flag("rotate", rotate), deal or Deal())
    if any(player.name or player.handicap for player in players):
        settings = replace(settings, described=players * (len(lineup) // len(players)))
    if rules.game != "rummikub" and any(settings.handicaps()):
        raise ValueError(f"handicaps are for the games with a shared table, and not {rules.game}")
    return family_of(rules).checked(settings)


def warn_if_deal_stays_behind(runs: Iterable[Settings]) -> None:
    """Warn, once, if players rotate past a deal for some seats."""
    for settings in runs:
        mixed = settings.rotate and len(set(settings.labels())) > 1
        if mixed and treats_seats_differently(settings.deal, settings.rules):
            warn(
                f"{settings.deal!r} stays with its seats while the players rotate, so each player "
                "gets it in turn; pass rotate=False to keep everyone in place, or give one player "
                "a handicap with Player(...)"
            )
            return
