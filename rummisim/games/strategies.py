"""Who plays: built-in strategies, users' bots, their names and handicaps, and lineups of them."""

import ast
import numbers
import re
from collections.abc import Callable, Iterable, KeysView, Mapping, Set
from dataclasses import KW_ONLY, dataclass, fields, replace
from typing import Any

from rummisim._base.cache_hook import note
from rummisim._base.checks import one_of, quoted, whole_number
from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub.view import VIEW
from rummisim.games.rummikub.ladder import LADDER
from rummisim.positions.bridge.conversion import install
from rummisim.positions.techniques import LIMITS, Value
from rummisim.rules import Rules

STRATEGIES = tuple(LADDER)
SAME = "same"
_HANDICAPS = {"rack_size": (1, 160), "opening_points": (0, 10_000), "dealt_jokers": (0, 8)}
_MAX_NAME = 200
_MAX_COUNT = 100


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
    memory = install(view["player"], rung.kernel, rung.memory, VIEW)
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
        return {"true": True, "false": False}.get(text.lower(), text)


def check_playable(player: Policy) -> None:
    if isinstance(player, Same):
        raise ValueError(f"{quoted(SAME)} stands for a player only in the arms of compare")
    if isinstance(player, Bot) and player.function is None:
        raise ValueError(
            f"the bot {player} is not saved with its results, so its games cannot be "
            "played again; pass its function as the strategy"
        )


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
