"""Reading `strategies=` as people give it: one, a list, or a dict of names or of counts."""

import numbers
from collections.abc import Iterable, KeysView, Mapping, Set
from dataclasses import fields, replace
from typing import Any

from rummisim._base.checks import one_of, quoted, whole_number
from rummisim.games.players import Player, PlayersLike
from rummisim.games.strategies import Bot, as_players
from rummisim.rules import Rules

_MAX_COUNT = 100


def read_lineup(given: PlayersLike, rules: Rules) -> tuple[Player, ...]:
    """Return a Player for each seat."""
    players = read_players(given)
    if len(players) not in (1, rules.players):
        raise ValueError(
            f"got {len(players)} strategies for {rules.players} players; "
            "give one for all seats, or one per seat"
        )
    return players * (rules.players // len(players))


def read_players(given: PlayersLike) -> tuple[Player, ...]:
    """Return one player or many as Players, with different labels for different players."""
    listed = listed_players(given)
    # Two bots whose functions share a name are told apart by a number.
    strategies = as_players([player.strategy for player in listed])
    players = tuple(
        replace(player, strategy=strategy) if isinstance(strategy, Bot) else player
        for player, strategy in zip(listed, strategies, strict=True)
    )
    by_label: dict[str, Player] = {}
    for player in players:
        other = by_label.setdefault(str(player), player)
        if (other.strategy, other.handicap) != (player.strategy, player.handicap):
            raise ValueError(f"two different players are called {quoted(str(player))}; rename one")
    return players


def listed_players(given: Any) -> list[Player]:
    if isinstance(given, Set) and not isinstance(given, KeysView) and len(given) > 1:
        raise ValueError("a set of strategies has no order, but the seats have; give a list")
    if isinstance(given, str) or not isinstance(given, Iterable) or describes_one(given):
        return [one_player(given)]
    if not isinstance(given, Mapping):
        return [one_player(each) for each in given]
    if not holds_counts(given):
        return [replace(one_player(each), name=name) for name, each in given.items()]
    return [
        one_player(each)
        for each, count in given.items()
        for _ in range(whole_number(f"the count of {each}", count, 0, _MAX_COUNT))
    ]


def holds_counts(given: Mapping[Any, Any]) -> bool:
    counts = [isinstance(value, numbers.Number) for value in given.values()]
    if any(counts) and not all(counts):
        raise ValueError(
            "a dict of strategies gives names, as in {'child': 'novice', 'parent': 'casual'}, or "
            "counts, as in {'expert': 1, 'greedy': 3}, but not both"
        )
    return any(counts)


def describes_one(given: object) -> bool:
    """A file spells out a Player as a table of its arguments."""
    return isinstance(given, Mapping) and "strategy" in given


def one_player(given: Any) -> Player:
    if describes_one(given):
        known = [field.name for field in fields(Player)]
        return Player(**{one_of("option of a player", key, known): given[key] for key in given})
    return given if isinstance(given, Player) else Player(given)
