"""numba types that mirror `View`, `Move` and `Rules`, and the kernel that runs a compiled bot."""

# numba's extension API has no annotations.
# mypy: disable-error-code="attr-defined, misc, name-defined, untyped-decorator"

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba.core import types
from numba.core.errors import TypingError
from numba.extending import intrinsic, overload, overload_method, register_jitable

from rummisim._core import rules as core_rules
from rummisim._core.compiler.jit import Record, entry_point
from rummisim._core.randomness import uniform
from rummisim._core.rummikub.user_bots.values import (
    TILE,
    Wrapper,
    as_flags,
    as_numbers,
    as_tiles,
    attribute,
    stored_as_inner,
    tiles_in,
    unwrap,
    wrapping,
)
from rummisim._core.rummikub.view import NO_KEY, VIEW, count_unseen, pose
from rummisim._core.solvers.question import MOST_POINTS, MOST_TILES, solve
from rummisim._core.tiles import CODES, Bag, add, copy, drop_jokers, size, value

# A bot only ever runs inside the engine, so it needs no way to be called from Python.
_OPTIONS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}


@stored_as_inner
class _RulesType(Wrapper):
    pass


@stored_as_inner
class _MoveType(Wrapper):
    pass


@stored_as_inner
class _ViewType(Wrapper):
    pass


_VIEW = _ViewType("View", numba.from_dtype(VIEW))
_MOVE = _MoveType(
    "Move", types.Tuple([_VIEW, types.int8[::1], types.int64])
)  # the play and its Key
_as_rules = wrapping(_RulesType("Rules", numba.from_dtype(core_rules.RULES)))
_as_move, _as_view = wrapping(_MOVE), wrapping(_VIEW)


# Rules


def _number_rule(name: str) -> None:
    attribute(_RulesType, name, lambda rules: rules[name])


def _choice_rule(name: str, codes: dict[str, int]) -> None:
    choices = tuple(sorted(codes, key=codes.__getitem__))
    attribute(_RulesType, name, lambda rules: choices[rules[name]])


for _name in core_rules.NUMBERS:
    _number_rule(_name)
for _name, _codes in core_rules.CHOICES.items():
    _choice_rule(_name, _codes)
attribute(
    _RulesType, "tiles", lambda rules: rules.colors * rules.values * rules.copies + rules.jokers
)


# Moves


@register_jitable
def _river_from(view: Record, key: int) -> Any:
    codes = np.empty(0 if key == NO_KEY else view.public.river_size - key, np.int64)
    for place in range(len(codes)):
        codes[place] = view.public.river[key + place]
    return codes


def _rack_after(move: Any) -> Any:
    view, played, key = move
    kept = np.empty(CODES, np.int8)
    copy(kept, unwrap(view).rack)
    for code in _river_from(unwrap(view), key):
        kept[code] += 1
    add(kept, played, -1)
    return tiles_in(kept)


attribute(_MoveType, "tiles", lambda move: tiles_in(move[1]))
attribute(_MoveType, "points", lambda move: value(move[1], move[0].rules.joker_penalty))
attribute(_MoveType, "rack", _rack_after)
attribute(_MoveType, "taken", lambda move: as_tiles(_river_from(unwrap(move[0]), move[2])))


@overload(bool, strict=False)
def _is_play(move: Any) -> Any:
    return (lambda move: size(unwrap(move)[1]) > 0) if move == _MOVE else None


# The view


def _unseen(view: Record) -> Any:
    count_unseen(view)
    return tiles_in(view.unseen)


@register_jitable
def _by_seat(view: Record, numbers: Any) -> Any:
    row = np.empty(view.rules.players, np.int64)
    for seat in range(len(row)):
        row[seat] = numbers[seat]
    return row


for _name, _getter in {
    "rules": lambda view: _as_rules(view.rules),
    "seat": lambda view: view.public.seat,
    "turn": lambda view: view.public.turns + 1,
    "rack": lambda view: tiles_in(view.rack),
    "table_tiles": lambda view: tiles_in(view.public.table),
    "unseen": _unseen,
    "river": lambda view: as_tiles(_river_from(view, 0)),
    "opened": lambda view: view.public.opened[view.public.seat] != 0,
    "pool_size": lambda view: view.public.pool_size,
    "rack_sizes": lambda view: as_numbers(_by_seat(view, view.public.rack_sizes)),
    "seats_opened": lambda view: as_flags(_by_seat(view, view.public.opened)),
    "waits": lambda view: as_numbers(_by_seat(view, view.public.waits)),
}.items():
    attribute(_ViewType, _name, _getter)


@entry_point
def next_random(random: Record) -> float:
    """Serve both kinds of view, so that a bot gets the same numbers compiled or not."""
    return uniform(random)


@overload_method(_ViewType, "random", strict=False)
def _random(view: Any) -> Any:
    return lambda view: uniform(unwrap(view).random)


@overload_method(_ViewType, "solve", strict=False)
def _solve(
    view: Any,
    objective: Any = "tiles",
    hold: Any = None,
    hold_jokers: Any = False,
    take: Any = None,
) -> Any:
    def best_move(
        view: Any,
        objective: Any = "tiles",
        hold: Any = None,
        hold_jokers: Any = False,
        take: Any = None,
    ) -> Any:
        solver = pose(unwrap(view), _objective_named(objective))
        if not _take(solver.rack, hold):
            raise ValueError("cannot hold back tiles that are not all on the rack")
        if hold_jokers:
            drop_jokers(solver.rack)
        key = NO_KEY
        if take is not None:
            public = unwrap(view).public
            if not 1 <= take <= public.river_size:
                raise ValueError("take must be from 1 to the number of tiles in the river")
            key = public.river_size - take
            solver.rack[public.river[key]] += 1
            solver.forced[public.river[key]] = 1
        if solve(solver) == 0:
            key = NO_KEY
        played = np.empty(CODES, np.int8)
        copy(played, solver.played)
        return _as_move((view, played, key))

    return best_move


@register_jitable
def _objective_named(name: str) -> int:
    if name == "tiles":
        return MOST_TILES
    if name == "points":
        return MOST_POINTS
    raise ValueError("unknown objective; the choices are tiles, points")


def _take(bag: Bag, tiles: Any) -> bool:
    """Take None, a tile, tiles or a move's tiles out of a bag. Say whether it had them all."""
    raise TypeError("for compiled code only")


@register_jitable
def _take_code(bag: Bag, code: int) -> bool:
    # A bot that reads past the end of its own list can come up with any code at all.
    if not 0 <= code < CODES or bag[code] == 0:
        return False
    bag[code] -= 1
    return True


@overload(_take, strict=False)
def _take_by_type(bag: Any, tiles: Any) -> Any:
    def take_each(bag: Any, tiles: Any) -> bool:
        for tile in tiles:
            if not _take_code(bag, unwrap(tile)):
                return False
        return True

    def take_move(bag: Any, tiles: Any) -> bool:
        add(bag, unwrap(tiles)[1], -1)  # the solver played them from this same rack
        return True

    if tiles in (None, types.none, types.Tuple(())) or isinstance(tiles, types.Omitted):
        return lambda bag, tiles: True
    if isinstance(tiles, types.Optional):
        return lambda bag, tiles: tiles is None or _take(bag, _present(tiles))
    if tiles == TILE:
        return lambda bag, tiles: _take_code(bag, unwrap(tiles))
    if tiles == _MOVE:
        return take_move
    if _holds_tiles(tiles):
        return take_each
    raise TypingError(f"expected tiles such as those of view.rack, got {tiles}")


def _key_of(chosen: Any) -> int:
    raise TypeError("for compiled code only")


@overload(_key_of, strict=False)
def _key_by_type(chosen: Any) -> Any:
    if isinstance(chosen, types.Optional):
        return lambda chosen: NO_KEY if chosen is None else _key_of(_present(chosen))
    return (lambda chosen: unwrap(chosen)[2]) if chosen == _MOVE else lambda chosen: NO_KEY


def _holds_tiles(kind: Any) -> bool:
    return isinstance(kind, types.IterableType) and getattr(kind, "dtype", None) == TILE


@intrinsic
def _present(context: Any, optional: Any) -> Any:
    """Return an optional value that is known not to be None, typed accordingly."""

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        context.nrt.incref(builder, optional.type, args[0])
        return args[0]

    return optional.type(optional.type), emit


def kernel_for(bot: Any) -> tuple[Callable[[Record], None], bool]:
    """Compile a bot into a kernel like the built-in ones. Raise TypeError if it returns no move.

    The bot is compiled afresh from its source, to check the indices of the arrays that it uses.
    Also say whether its moves are sure to be legal: a compiled Move can only come from the solver.
    """
    options = {**bot.targetoptions, **_OPTIONS, "boundscheck": True}
    options.pop("nopython", None)
    choose = numba.njit(locals=bot.locals, **options)(bot.py_func)
    returned = choose.get_call_template((_VIEW,), {})[0].cases[0].return_type
    kind = returned.type if isinstance(returned, types.Optional) else returned
    if kind not in (types.none, types.Tuple(()), TILE, _MOVE) and not _holds_tiles(kind):
        raise TypeError(f"a compiled bot must return a Move, tiles or None, not {returned}")

    def move(view: Record) -> None:
        chosen = choose(_as_view(view))
        left = np.empty(CODES, np.int8)
        copy(left, view.rack)
        if not _take(left, chosen):
            raise ValueError("cannot play tiles that are not all on the rack")
        copy(view.play, view.rack)
        add(view.play, left, -1)
        view.key = _key_of(chosen)

    compiled: Callable[[Record], None] = numba.njit(**_OPTIONS)(move)
    return compiled, kind == _MOVE
