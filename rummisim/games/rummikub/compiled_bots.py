"""Connecting users' numba-compiled bots to the engine."""

import inspect
import threading
from collections.abc import Callable
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from rummisim._base.checks import quoted
from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.rummikub.requests import DESK, consult
from rummisim._core.rummikub.user_bots import memory, values
from rummisim._core.rummikub.user_bots.kernels import Argument, kernel_for
from rummisim._core.rummikub.user_bots.values import FLAGS, TILE, TILES, RowType, TileType
from rummisim._core.rummikub.view import VIEW
from rummisim.games.rummikub.desks import Desk, built_in
from rummisim.games.strategies import Bot, Strategy
from rummisim.positions.bridge.conversion import TILE_OF_CODE, Kernel, install
from rummisim.rules import Rules
from rummisim.tiles import Tile, Tiles

_Kernels = dict[tuple[Argument, ...], Kernel]

_KERNELS: WeakKeyDictionary[Any, _Kernels] = WeakKeyDictionary()
_COMPILE_LOCK = threading.Lock()
_THE_VIEW = object()
_KINDS = {"b": "bool", "i": "int64", "u": "int64", "f": "float64"}
_LARGEST_WHOLE = 2**53  # that a view's parameters hold exactly


def _python_value(kind: str, inner: Any) -> object:
    if kind == TILE.name:
        return TILE_OF_CODE[inner]
    if kind == TILES.name:
        return Tiles(TILE_OF_CODE[code] for code in inner)
    return tuple(map(bool if kind == FLAGS.name else int, inner))


# The compiled types cannot import the Python classes that they mirror, so they are told here.
values.accept_tile_class(Tile)
values.printed_as(TileType, _python_value)
values.printed_as(RowType, _python_value)


class CompiledBot:
    """A bot's kernel, installed in its view, and the desks that it has turned out to need."""

    def __init__(self, bot: Bot, view: Record, rules: Rules) -> None:
        self._rules = rules
        self._desks: list[Desk] = []
        try:
            function, values = _bound(bot.function)
            arguments = tuple(map(_argument, values))
            numbers = _numbers(values, arguments)
            with _COMPILE_LOCK:
                kernel = _kernel(function, arguments)
                self._memory = install(view["player"], kernel, memory.MEMORY, VIEW)
        except Exception as error:  # numba raises many kinds, with no common base
            raise ValueError(
                f"cannot compile the bot {bot}; change it, or remove @numba.njit to run it as "
                f"Python. {error}"
            ) from error
        self._memory["parameters"][: len(numbers)] = numbers

    def provide(self, name: str, key: int) -> bool:
        """Ready what the bot found `Unprepared`. Say whether the game must keep up its layout."""
        place, rules = len(self._desks), self._rules
        if place == memory.MOST_DESKS:
            raise ValueError(f"a compiled bot can ask at most {place - 3} different strategies")
        is_strategy = name not in (memory.OWN_DESK, memory.LIMITED_DESK, memory.TABLE_AS_SETS)
        limited = Strategy("greedy", sets=0) if name == memory.LIMITED_DESK else None
        desk = Desk(rules, built_in(name) if is_strategy else limited)
        # Twist's solver can lay out only the plays that it has found itself.
        needs_layout = desk.needs_layout or rules.twist or name == memory.TABLE_AS_SETS
        desk.game["tracks_layout"] = needs_layout or desk.game["rules"]["keeps_layout"]
        self._desks.append(desk)
        self._memory["keys"][place], self._memory["desks"][place] = key, desk.record.ctypes.data
        self._memory["count"] = place + 1
        if is_strategy:
            self._memory["consult"] = address_of(consult, VIEW, DESK)
        return needs_layout


def _bound(function: Any) -> tuple[Any, list[Any]]:
    """Return the compiled function, and the value of each of its arguments."""
    given = function if isinstance(function, partial) else partial(function)
    bound = inspect.signature(given.func.py_func).bind(*given.args, _THE_VIEW, **given.keywords)  # type: ignore[attr-defined]
    bound.apply_defaults()
    return given.func, list(bound.arguments.values())


def _argument(value: Any) -> Argument:
    if value is _THE_VIEW:
        return Argument("view")
    if value is None or isinstance(value, str | Tile) or (isinstance(value, tuple) and not value):
        return Argument("constant", constant=value)
    array = np.asarray(value)
    if array.dtype.kind not in _KINDS:
        raise TypeError(
            "its parameters may be numbers, arrays of numbers, text, tiles or None; "
            f"got {quoted(value)}"
        )
    if array.dtype.kind in "iu" and abs(array.astype(float)).max(initial=0) >= _LARGEST_WHOLE:
        raise ValueError(
            f"a whole-number parameter must be below 2**53 in size, got {quoted(value)}"
        )
    return Argument(_KINDS[array.dtype.kind], array.shape)


def _numbers(values: list[Any], arguments: tuple[Argument, ...]) -> list[float]:
    numbers = [
        number
        for value, argument in zip(values, arguments, strict=True)
        if argument.kind in _KINDS.values()
        for number in np.ravel(value).tolist()
    ]
    if len(numbers) > memory.MAX_PARAMETERS:
        raise ValueError(
            f"its parameters hold {len(numbers)} numbers, but the limit is "
            f"{memory.MAX_PARAMETERS}; make a larger array a global"
        )
    return numbers


def _kernel(function: Any, arguments: tuple[Argument, ...]) -> Kernel:
    if function not in _KERNELS:
        _KERNELS[function] = {}
        # The kernels are compiled apart from the function, so its `recompile` would miss them.
        function.recompile = partial(_recompile, function.recompile, _KERNELS[function])
    if arguments not in _KERNELS[function]:
        _KERNELS[function][arguments] = kernel_for(function, arguments)
    return _KERNELS[function][arguments]


def _recompile(recompile: Callable[[], None], kernels: _Kernels) -> None:
    kernels.clear()
    recompile()
