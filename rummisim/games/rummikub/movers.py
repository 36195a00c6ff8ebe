"""Readying a game for some rules, and a view for some player."""

from collections.abc import Callable
from dataclasses import dataclass

from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.rummikub.batch import IN_PYTHON
from rummisim._core.rummikub.bots import expert, holders, river
from rummisim._core.rummikub.bots.look_ahead import look_ahead
from rummisim._core.rummikub.bots.master.mind import MIND
from rummisim._core.rummikub.imagination import IMAGINATION
from rummisim._core.rummikub.view import VIEW
from rummisim.games.rummikub.ladder import LADDER, Rung, Value
from rummisim.games.strategies import Bot, Strategy
from rummisim.positions.bridge.limits import are_binding, prepare_limits
from rummisim.positions.bridge.memory import keeps_layout, lend_memory
from rummisim.positions.bridge.solvers import prepare_solver
from rummisim.rules import Rules


@dataclass(frozen=True)
class Mover:
    """What writes a player's move in its view: the kernel at `address`, or a Python `function`."""

    address: int = IN_PYTHON
    function: Callable[[Record], None] | None = None
    needs_layout: bool = False  # the game must have `tracks_layout`
    provide: Callable[[str, int], bool] | None = None  # for a compiled bot: `CompiledBot.provide`


def prepare_game(game: Record, rules: Rules) -> None:
    """Ready a new GAME record."""
    prepare_solver(game, rules)
    game["tracks_layout"] = keeps_layout(rules)
    if rules.must_play != "never" or rules.rack_limit:
        game["obliged_player"] = address_of(holders.minimal, VIEW)
    if rules.draw == "river":
        game["tile_keeper"] = address_of(river.keep_better_tile, VIEW)


def limits_of(player: Strategy | Bot) -> dict[str, Value]:
    """Return a player's limits and pace. A user's bot has none of its own."""
    if isinstance(player, Bot):
        return {}
    return LADDER[player.name].limits_with(dict(player.parameters))


def prepare_user(view: Record, rules: Rules) -> bool:
    """Ready a new VIEW record for a user's moves. Say whether the game must keep up its layout."""
    view["is_users"] = view["is_judged"] = view["reads_history"] = True
    return prepare_limits(view, {}, rules)


def prepare_strategy(view: Record, strategy: Strategy, rules: Rules) -> Mover:
    """Ready a new VIEW record for a built-in strategy."""
    rung, changed = LADDER[strategy.name], dict(strategy.parameters)
    limits = limits_of(strategy)
    if rung.own_depth and are_binding(limits | {"sets": None}, rules):
        # The kernel's own steps could add up to more than its limits, so the limited solver plays.
        limits, rung = limits | {"sets": rung.own_depth(changed)}, LADDER["greedy"]
    elif rung.own_depth:
        limits["sets"] = None
    needs_layout = prepare_limits(view, limits, rules) or rung.needs_layout
    numbers = rung.numbers(changed)
    view["parameters"][: len(numbers)] = numbers
    view["reads_history"] = rung.needs_history
    if rung.imagines:
        address = _prepare_imagination(view, rung, rules)
    else:
        address = view["adviser"] = _address(view, rung, changed)
        if rules.draw == "river":
            address = address_of(river.weigh_river, VIEW)
    return Mover(address, needs_layout=needs_layout)


def _address(view: Record, rung: Rung, changed: dict[str, Value]) -> int:
    """Return where to call a kernel with its view alone, lending it a mind if it takes one."""
    if rung.prepares_mind is None:
        return address_of(rung.kernel, VIEW)
    view["thinker"]["address"] = address_of(rung.kernel, VIEW, MIND)
    rung.prepares_mind(lend_memory(view["thinker"], MIND), changed)
    return address_of(look_ahead, VIEW)


def _prepare_imagination(view: Record, rung: Rung, rules: Rules) -> int:
    """Lend a kernel the memory in which to play ahead. The expert weighs the river for it."""
    view["thinker"]["address"] = address_of(rung.kernel, VIEW, IMAGINATION)
    imagination = lend_memory(view["thinker"], IMAGINATION)
    prepare_game(imagination["game"], rules)
    prepare_solver(imagination["imagined"], rules)
    if rules.draw == "river":
        view["adviser"] = address_of(expert.expert, VIEW)
        view["river_weigher"] = address_of(river.weigh_river, VIEW)
    return address_of(look_ahead, VIEW)
