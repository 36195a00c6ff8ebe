"""Who sits at the table: a strategy, the name that it goes by, and any handicap."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import KW_ONLY, dataclass
from typing import Any

from rummisim._base.checks import quoted, whole_number
from rummisim.games.strategies import StrategyLike, as_player

_HANDICAPS = {"rack_size": (1, 160), "opening_points": (0, 10_000), "dealt_jokers": (0, 8)}
_MAX_NAME = 200


@dataclass(frozen=True, repr=False)
class Player:
    """A strategy with a name, a handicap, or both. They follow it from seat to seat.

    A handicap gives this one player another value of a rule. What is left as None is as the rules
    say. Handicaps apply to the games with a shared table, and not to Okey and its kin or to dice.

    Parameters
    ----------
    strategy : str, Strategy or function
        How the player plays.
    name : str, optional
        Its label in every result. By default that is the strategy's, followed by the handicap.
    rack_size : int, optional
        How many tiles it is dealt.
    opening_points : int, optional
        How many points it needs to open.
    dealt_jokers : int, optional
        How many of its tiles are jokers for certain. The others may be jokers too.

    Examples
    --------
    >>> print(Player("casual", name="child", rack_size=10))
    child
    >>> print(Player("casual", rack_size=10))
    casual with rack_size=10
    """

    strategy: StrategyLike
    _: KW_ONLY
    name: str | None = None
    rack_size: int | None = None
    opening_points: int | None = None
    dealt_jokers: int | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "strategy", as_player(self.strategy))
        for rule, value in self.handicap.items():
            object.__setattr__(self, rule, whole_number(rule, value, *_HANDICAPS[rule]))
        name = self.name
        if name is not None and not (
            isinstance(name, str) and name.strip() and name.isprintable() and len(name) <= _MAX_NAME
        ):
            raise ValueError(
                f"a player's name must be a line of 1 to {_MAX_NAME} characters, got {quoted(name)}"
            )

    @property
    def handicap(self) -> dict[str, int]:
        """The rules that are different for this player, with their values."""
        return {rule: value for rule in _HANDICAPS if (value := getattr(self, rule)) is not None}

    def __str__(self) -> str:
        handicap = " ".join(f"{rule}={value}" for rule, value in self.handicap.items())
        return self.name or f"{self.strategy}{' with ' * bool(handicap)}{handicap}"

    def __repr__(self) -> str:
        given = ({"name": self.name} if self.name else {}) | self.handicap
        options = "".join(f", {key}={value!r}" for key, value in given.items())
        return f"Player({str(self.strategy)!r}{options})"


PlayerLike = StrategyLike | Player
PlayersLike = PlayerLike | Iterable[PlayerLike] | Mapping[Any, PlayerLike | int]
