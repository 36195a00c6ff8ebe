"""Naming the players: the built-in ladder with its parameters, and users' own bots."""

from __future__ import annotations

import ast
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from rummisim._base.cache_hook import note
from rummisim._base.checks import one_of, quoted
from rummisim._core.compiler.jit import Record
from rummisim.games.rummikub.ladder import LADDER
from rummisim.games.rummikub.preparing import install_bot
from rummisim.positions.parameters import LIMITS, Value
from rummisim.rules import Rules

STRATEGIES = tuple(LADDER)
SAME = "same"


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Strategy:
    """A built-in strategy with some parameters changed.

    Its text, which labels it in results, is accepted wherever a strategy is.

    Parameters
    ----------
    name
        One of `rummisim.STRATEGIES`.
    **parameters
        Every table strategy takes these limits, which are off unless its name sets them: `sets`,
        the most table sets that it takes apart in a turn; `miss`, its chance of stopping short at
        each further set; `tiles`, the most that it lays in a turn; `blind`, the share of the
        time that it overlooks a number tile, for `blind_turns` turns on average; and `without`, a
        name from `rummisim.TECHNIQUES` that it never uses, or several. Its pace is
        `think_seconds` a turn, `lay_seconds` for each tile from its rack and `move_seconds` for
        each tile moved on the table.

        `saver`, `beginner`, `family`, `club` and `champion` also take these habits. `joker` says
        when a joker is played: "play" at once, "reserve" to avoid a draw, "keep" only to open or
        go out, and "keep_from_start" only to go out. `keep_fourth` keeps the fourth tile of a
        set, and `hold` keeps so many other playable tiles. The player draws rather than plays
        while it has fewer than `hoard` tiles, and draws `wait` tiles before it opens. It lets go
        of all these habits when an opened rival has `alarm` tiles or fewer, or the pool has `pool`.

        `greedy` takes `wait`, `keeper` takes `alarm`, and `hoarder` takes both and `pool`.
        `random` takes `draw_chance`. `expert`, `master` and `search` take `aim`, "wins" or
        "score". `search` imagines `budget` games a move against `rivals`, "expert" or "greedy".

    Examples
    --------
    >>> print(Strategy("hoarder", sets=2, miss=0.3, tiles=12))
    hoarder(sets=2, miss=0.3, tiles=12)
    """

    name: str
    parameters: tuple[tuple[str, Value], ...]

    def __init__(self, name: str, /, **parameters: Value | Iterable[str]) -> None:
        name = one_of("strategy", name, LADDER)
        note("player", name)  # as every player does that passes through `as_player`
        known = LADDER[name].accepted
        given = {
            one_of(f"parameter of {name}", key, known): value for key, value in parameters.items()
        }
        values = {key: known[key].checked(key, given[key]) for key in known if key in given}
        changed = tuple(item for item in values.items() if item[1] != known[item[0]].default)
        object.__setattr__(self, "name", name)
        object.__setattr__(self, "parameters", changed)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Strategy):
            return NotImplemented
        return (self.name, self.parameters) == (other.name, other.parameters)

    def __hash__(self) -> int:
        return hash((self.name, self.parameters))

    def __str__(self) -> str:
        settings = ", ".join(f"{key}={value}" for key, value in self.parameters)
        return f"{self.name}({settings})" if settings else self.name

    def __repr__(self) -> str:
        settings = "".join(f", {key}={value!r}" for key, value in self.parameters)
        return f"Strategy({self.name!r}{settings})"


@dataclass(frozen=True)
class Bot:
    """A user's bot. Its function is missing in results that were loaded from disk."""

    name: str
    function: Callable[..., Any] | None

    def __str__(self) -> str:
        return self.name


@dataclass(frozen=True)
class Same(Bot):
    """In a comparison, a stand-in for the table's own player with some parameters changed."""

    changes: tuple[tuple[str, Value], ...]


Policy = Strategy | Bot  # what chooses a seat's moves
StrategyLike = str | Policy | Callable[..., Any]


def as_player(strategy: StrategyLike) -> Policy:
    if isinstance(strategy, Strategy):  # without what a subclass carries along
        return Strategy(strategy.name, **dict(strategy.parameters))
    if isinstance(strategy, Bot):
        return strategy
    if isinstance(strategy, str):
        return _parsed(strategy)
    if callable(strategy):
        named = getattr(strategy, "func", strategy)  # sees through functools.partial
        return Bot(getattr(named, "__name__", type(named).__name__), strategy)
    raise ValueError(f"a strategy is a name, a Strategy or a function, got {quoted(strategy)}")


def as_players(strategies: StrategyLike | Iterable[StrategyLike]) -> tuple[Policy, ...]:
    """Return one or many strategies as players, with different labels for different players."""
    if isinstance(strategies, str) or not isinstance(strategies, Iterable):
        return (as_player(strategies),)
    given = [as_player(strategy) for strategy in strategies]
    taken = {str(player) for player in given if isinstance(player, Strategy)}
    players: list[Policy] = []
    for index, player in enumerate(given):
        if player in given[:index]:
            player = players[given.index(player)]
        elif isinstance(player, Bot):
            labels = (player.name, *(f"{player.name}_{n}" for n in range(2, len(given) + 2)))
            player = replace(player, name=next(label for label in labels if label not in taken))
            taken.add(player.name)
        players.append(player)
    return tuple(players)


def limits_of(player: Policy) -> dict[str, Value]:
    """Return a player's limits and pace. A user's bot has none of its own."""
    if isinstance(player, Bot):
        return {}
    values = LADDER[player.name].values(dict(player.parameters))
    return {name: values[name] for name in LIMITS}


def prepare_strategy(view: Record, strategy: Strategy, rules: Rules) -> bool:
    """Ready a new view for a strategy. Say whether the game must keep up its layout."""
    note("player", strategy)
    rung = LADDER[strategy.name]
    values = rung.values(dict(strategy.parameters))
    memory = install_bot(view["player"], rung.kernel, rung.memory)
    for name in values.keys() & memory.dtype.names:
        value = values[name]
        is_choice = isinstance(value, str)
        memory[name] = rung.accepted[name].choices.index(str(value)) if is_choice else value
    return rung.prepare(view, memory, values, rules)


def _parsed(text: str) -> Policy:
    name, bracket, rest = text.partition("(")
    rest = rest if bracket else ")"
    parts = re.split(r",(?=\s*(?:\w+\s*=|$))", rest.strip()[:-1])  # a value may be a list
    settings = [part.partition("=") for part in parts if part.strip()]
    if not rest.strip().endswith(")") or not all(equals for _, equals, _ in settings):
        raise ValueError(
            f"cannot read the strategy {quoted(text)}; write it as in 'casual(sets=3)'"
        )
    values = {key.strip(): _value(value.strip()) for key, _, value in settings}
    if name.strip().lower() == SAME:
        return Same(SAME + bracket + rest.strip() * bool(bracket), None, tuple(values.items()))
    return Strategy(name, **values)


def _value(text: str) -> Any:
    try:
        return ast.literal_eval(text)
    except (ValueError, SyntaxError):
        return text


def check_playable(player: Policy) -> None:
    if isinstance(player, Same):
        raise ValueError(f"{quoted(SAME)} stands for a player only in the arms of compare")
    if isinstance(player, Bot) and player.function is None:
        raise ValueError(
            f"the bot {player} is not saved with its results, so its games cannot be "
            "played again; pass its function as the strategy"
        )
