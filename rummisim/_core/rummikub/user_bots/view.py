"""numba types that mirror `View`, `Move` and `Rules`, and their attributes."""

from typing import Any

import numba
import numpy as np
from numba.core import types
from numba.extending import register_jitable

from rummisim._core import rules as core_rules
from rummisim._core.rummikub import history
from rummisim._core.rummikub.game import NOT_BEGUN
from rummisim._core.rummikub.history import SeenTurn
from rummisim._core.rummikub.packed import INEXACT, TAKES
from rummisim._core.rummikub.user_bots import values
from rummisim._core.rummikub.user_bots.memory import TABLE_AS_SETS, desk_address
from rummisim._core.rummikub.user_bots.values import as_tiles, attribute, tiles_in, unwrap
from rummisim._core.rummikub.view import VIEW, View, count_unseen
from rummisim._core.tiles import CODES, Bag, add, size, value


class _RulesType(values.Wrapper):
    pass


class _MoveType(values.Wrapper):
    pass


class ViewType(values.Wrapper):
    pass


VIEW_TYPE = ViewType("View", numba.from_dtype(VIEW))
# A move is its view, the packed move, the rack before it, and whether it is surely legal.
MOVE = _MoveType("Move", types.Tuple([VIEW_TYPE, types.uint8[::1], types.int8[::1], types.boolean]))
_as_rules = values.wrapping(_RulesType("Rules", numba.from_dtype(core_rules.RULES)))
as_move, as_view = values.wrapping(MOVE), values.wrapping(VIEW_TYPE)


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
def _river_end(view: View, count: int) -> Any:
    end = view.public.river_size
    return view.public.river[end - count : end].astype(np.int64)


@register_jitable
def played_by(move: Any) -> Bag:
    return move[1][:CODES].view(np.int8)  # type: ignore[no-any-return]


@register_jitable
def _taken_by(move: Any) -> Any:
    return _river_end(unwrap(move[0]), np.int64(move[1][TAKES]))


def _rack_after(move: Any) -> Any:
    kept = move[2].copy()
    for code in _taken_by(move):
        kept[code] += 1
    add(kept, played_by(move), -1)
    return tiles_in(kept)


attribute(_MoveType, "tiles", lambda move: tiles_in(played_by(move)))
attribute(_MoveType, "points", lambda move: value(played_by(move), move[0].rules.joker_penalty))
attribute(_MoveType, "rack", _rack_after)
attribute(_MoveType, "taken", lambda move: as_tiles(_taken_by(move)))
attribute(_MoveType, "exact", lambda move: move[1][INEXACT] == 0)
values.operation(_MoveType, bool, lambda move: size(played_by(unwrap(move))) > 0)


# The view


def _unseen(view: View) -> Any:
    count_unseen(view)
    return tiles_in(view.unseen)


@register_jitable
def _by_seat(view: View, numbers: Any) -> Any:
    return values.as_numbers(numbers[: view.rules.players].astype(np.int64))


def _table(view: View) -> Any:
    desk_address(view, TABLE_AS_SETS)
    layout = view.layout
    sets = []
    for index in range(layout.count):
        bag = np.zeros(CODES, np.int8)
        for tile in layout.sets[index, : layout.sizes[index]]:
            bag[tile] += 1
        sets.append(tiles_in(bag))
    return sets


@register_jitable
def _moved(view: View, first: int, end: int, kind: int) -> Any:
    """Return the tiles of some events of one kind. PENALTY counts as DRAWN."""
    codes, count = np.empty(end - first, np.int64), 0
    for event in view.history.events[first:end]:
        if event.kind == kind or (kind == history.DRAWN and event.kind == history.PENALTY):
            codes[count] = event.tile
            count += 1
    return codes[:count]


@register_jitable
def _movers(view: View) -> Any:
    """Return who made each turn, counting back past the seats that had gone out by then."""
    public, seat = view.public, view.public.seat
    last_turns, movers = np.zeros(view.rules.players, np.int64), np.empty(public.turns, np.int64)
    for event in view.history.events[: view.history.count]:
        last_turns[event.seat] = event.turn
    for number in range(public.turns, 0, -1):
        seat = (seat - 1) % view.rules.players
        while public.places[seat] and last_turns[seat] < number:
            seat = (seat - 1) % view.rules.players
        movers[number - 1] = seat
    return movers


def _history(view: View) -> Any:
    public, events, end = view.public, view.history.events, 0
    turns = []
    for number, seat in enumerate(_movers(view), 1):
        first, failed = end, False
        while end < view.history.count and events[end].turn == number:
            failed |= events[end].kind == history.PENALTY
            end += 1
        played, drawn = np.zeros(CODES, np.int8), _moved(view, first, end, history.DRAWN)
        for code in _moved(view, first, end, history.PLAYED):
            played[code] += 1
        own = as_tiles(drawn[: len(drawn) * (seat == public.seat)])
        taken = as_tiles(_moved(view, first, end, history.TAKEN))
        discarded = as_tiles(_moved(view, first, end, history.DISCARDED))
        turns.append(
            SeenTurn(number, seat, tiles_in(played), len(drawn), own, taken, discarded, failed)
        )
    return turns


for _name, _getter in {
    "rules": lambda view: _as_rules(view.rules),
    "seat": lambda view: view.public.seat,
    "turn": lambda view: view.public.turns + 1,
    "rack": lambda view: tiles_in(view.rack),
    "table_tiles": lambda view: tiles_in(view.public.table),
    "unseen": _unseen,
    "river": lambda view: as_tiles(_river_end(view, view.public.river_size)),
    "opened": lambda view: view.public.opened[view.public.seat] != 0,
    "pool_size": lambda view: view.public.pool_size,
    "rack_sizes": lambda view: _by_seat(view, view.public.rack_sizes),
    "seats_opened": lambda view: values.as_flags(view.public.opened[: view.rules.players] != 0),
    "waits": lambda view: _by_seat(view, view.public.waits),
    "draws": lambda view: _by_seat(view, view.public.draws),
    "plays": lambda view: _by_seat(view, view.public.plays),
    "places": lambda view: _by_seat(view, view.public.places),
    "round": lambda view: view.public.rounds + 1,
    "passes": lambda view: view.public.passes,
    "turns_left": lambda view: (
        None if view.public.turns_left == NOT_BEGUN else view.public.turns_left
    ),
    "table": _table,
    "history": _history,
}.items():
    attribute(ViewType, _name, _getter)
