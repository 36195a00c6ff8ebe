"""Connecting users' bots to the engine."""

import threading
from collections.abc import Callable
from typing import Any
from weakref import WeakKeyDictionary

from numba.extending import is_jitted

from rummisim._bridge.conversion import TILE_OF_CODE
from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.rummikub.user_bots.values import (
    FLAGS,
    TILE,
    TILES,
    RowType,
    TileType,
    accept_tile_class,
    printed_as,
)
from rummisim._core.rummikub.user_bots.view import kernel_for
from rummisim._core.rummikub.view import ASK_PYTHON, VIEW
from rummisim._games.rummikub.movers import Mover, prepare_strategy, prepare_user
from rummisim.rules import Rules
from rummisim.strategies import Bot, Player, check_playable
from rummisim.tiles import Tile, Tiles
from rummisim.views import snapshot, write_choice, write_move

_KERNELS: WeakKeyDictionary[Any, tuple[Callable[[Record], None], bool]] = WeakKeyDictionary()
_COMPILING = threading.Lock()


def _python_value(kind: str, inner: Any) -> object:
    if kind == TILE.name:
        return TILE_OF_CODE[inner]
    if kind == TILES.name:
        return Tiles(TILE_OF_CODE[code] for code in inner)
    return tuple(map(bool if kind == FLAGS.name else int, inner))


# The compiled types cannot import the Python classes that they mirror, so they are told here.
accept_tile_class(Tile)
printed_as(TileType, _python_value)
printed_as(RowType, _python_value)


def runs_in_python(player: Player) -> bool:
    return isinstance(player, Bot) and not is_jitted(player.function)


def prepare_player(view: Record, player: Player, rules: Rules) -> Mover:
    """Ready a new VIEW record for a built-in strategy or a user's bot."""
    if not isinstance(player, Bot):
        return prepare_strategy(view, player, rules)
    check_playable(player)
    needs_layout = prepare_user(view, rules)
    function: Any = player.function
    if is_jitted(function):
        address, trusted = _address(player.name, function)
        view["is_judged"] = not trusted
        return Mover(address, needs_layout=needs_layout)

    chosen: Any = None

    def move(record: Record) -> None:
        nonlocal chosen
        if record["keeps"] == ASK_PYTHON:
            write_choice(record, chosen, rules)
            return
        view = snapshot(record, rules)
        chosen = function(view)
        write_move(record, view, chosen)

    return Mover(function=move, needs_layout=True)


def _address(name: str, function: Callable[..., Any]) -> tuple[int, bool]:
    with _COMPILING:
        try:
            if function not in _KERNELS:
                _KERNELS[function] = kernel_for(function)
            kernel, trusted = _KERNELS[function]
            return address_of(kernel, VIEW), trusted
        except Exception as error:  # numba raises many kinds, with no common base
            raise ValueError(
                f"cannot compile the bot {name}; change it, or remove @numba.njit to run it as "
                f"Python. {error}"
            ) from error
