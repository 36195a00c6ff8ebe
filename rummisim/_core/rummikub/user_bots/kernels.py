"""Making a kernel, like those of the built-in players, of a user's compiled bot."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numba
import numpy as np
from numba.core import types
from numba.core.errors import TypingError
from numba.extending import overload, register_jitable

from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub.packed import unpack_move
from rummisim._core.rummikub.user_bots.memory import memory_at
from rummisim._core.rummikub.user_bots.methods import holds_tiles, take_out
from rummisim._core.rummikub.user_bots.values import TILE, present, unwrap
from rummisim._core.rummikub.user_bots.view import MOVE, as_view
from rummisim._core.tiles import copy, subtract

# A bot only ever runs inside the engine, so it needs no way to be called from Python.
_OPTIONS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


class Argument(NamedTuple):
    """How a bot gets one of its arguments: as the view, from its parameters, or as a constant."""

    kind: str  # "view", "constant", or the name of a numpy type
    shape: tuple[int, ...] = ()
    constant: Any = None


def kernel_for(bot: Any, arguments: Sequence[Argument]) -> Callable[[Record, Record], None]:
    """Compile a bot afresh from its source, so as to check the indices of its arrays."""
    options = {**bot.targetoptions, **_OPTIONS, "boundscheck": True}
    options.pop("nopython", None)
    choose = numba.njit(locals=bot.locals, **options)(bot.py_func)
    read, start = register_jitable(lambda view, memory: ()), 0
    for argument in arguments:
        read = _and_then(read, _reader(argument, start))
        start += 0 if argument.kind in ("view", "constant") else int(np.prod(argument.shape))

    def move(view: Record, memory: Record) -> None:
        _write(view, choose(*read(view, memory)))

    compiled: Callable[[Record, Record], None] = numba.njit(**_OPTIONS)(move)
    return compiled


def _and_then(earlier: Any, latest: Any) -> Any:
    compiled = register_jitable(latest)
    return register_jitable(
        lambda view, memory: earlier(view, memory) + (compiled(view, memory),)  # noqa: RUF005
    )


def _reader(argument: Argument, start: int) -> Callable[[Record, Record], Any]:
    kind, shape, constant = argument
    if kind == "view":
        return lambda view, memory: as_view(view)
    if kind == "constant":
        return lambda view, memory: constant
    number, end = np.dtype(kind).type, start + int(np.prod(shape))
    if shape:
        return lambda view, memory: memory.parameters[start:end].astype(number).reshape(shape)
    return lambda view, memory: number(memory.parameters[start])


def _write(view: Record, chosen: Any) -> None:
    """Make what a bot returned the view's move."""
    raise TypeError("for compiled code only")


@overload(_write, strict=False)
def _write_by_type(view: Any, chosen: Any) -> Any:
    def write_optional(view: Any, chosen: Any) -> None:
        if chosen is not None:
            _write(view, present(chosen))

    def write_move(view: Any, chosen: Any) -> None:
        _, packed, _, is_legal = unwrap(chosen)
        unpack_move(view, packed)
        view.is_judged = not is_legal

    def write_tiles(view: Any, chosen: Any) -> None:
        kept = memory_at(view.player.memory).kept
        copy(kept, view.rack)
        if not take_out(kept, chosen):
            raise ValueError("cannot play tiles that are not all on the rack")
        subtract(view.play, view.rack, kept)
        view.is_judged = True

    if isinstance(chosen, types.Optional):
        return write_optional
    if chosen == MOVE:
        return write_move
    if chosen in (types.none, types.Tuple(()), TILE) or holds_tiles(chosen):
        return write_tiles
    raise TypingError(f"a compiled bot must return a Move, tiles or None, not {chosen}")
