"""Who would win if the game were blocked, and when a pass is forbidden or fatal.

A *burden* is a rack as a blocked game ranks it, counted in tiles: the lightest wins.
"""

import math

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.rules import ALWAYS, EMPTY_POOL, FEWEST_TILES, MAX_TILES
from rummisim._core.tiles import Bag, size, value

_TIE_BREAK = 1e-6  # the weight of the measure that only settles ties
_UNOPENED_VALUE = 150  # between the two penalties for a rack that never opened
_VALUE_SPREAD = 0.6  # of one hidden tile's value, in tiles


@kernel
def is_rival(view: Record, seat: int) -> bool:
    team = view.rules.players // 2 if view.rules.partners else view.rules.players
    return bool((seat - view.public.seat) % team != 0)


@kernel
def burden(rules: Record, tiles: int, points: float) -> float:
    if rules.blocked_winner == FEWEST_TILES:
        return tiles + _TIE_BREAK * points
    return float(2 * points / (rules.values + 1) + _TIE_BREAK * tiles)


@kernel
def burden_of(rules: Record, rack: Bag) -> float:
    return burden(rules, size(rack), 1.0 * value(rack, rules.joker_penalty))


@kernel
def weigh_racks(view: Record, mind: Record) -> None:
    """Fill in `mind.burdens`, taking hidden tiles at their mean value."""
    rules, public = view.rules, view.public
    mean = value(view.unseen, rules.joker_penalty) / max(1, size(view.unseen))
    mind.best_rival = MAX_TILES
    for seat in range(rules.players):
        tiles = size(view.rack) if seat == public.seat else public.rack_sizes[seat]
        points = value(view.rack, rules.joker_penalty) if seat == public.seat else tiles * mean
        if rules.unopened_penalty and not public.opened[seat]:
            points = _UNOPENED_VALUE
        mind.burdens[seat] = burden(rules, tiles, points)
        if is_rival(view, seat) and tiles > 0:
            mind.best_rival = min(mind.best_rival, mind.burdens[seat])


@kernel
def lead(view: Record, mind: Record) -> float:
    """Return by how much our side would win a blocked game."""
    own = mind.burdens[view.public.seat]
    for seat in range(view.rules.players):
        if not is_rival(view, seat):
            own = min(own, mind.burdens[seat])
    return float(mind.best_rival - own)


@kernel
def doubt(view: Record, mind: Record) -> float:
    """Return the lead that hidden tiles could overturn."""
    if view.rules.blocked_winner == FEWEST_TILES:
        return 0.5
    return _VALUE_SPREAD * math.sqrt(mind.best_rival)


@kernel
def turns_left(view: Record) -> int:
    """Return how many more turns the rules allow, this one included."""
    rules, public = view.rules, view.public
    left = public.turns_left if public.turns_left > 0 else MAX_TILES * rules.players
    if rules.max_rounds:
        left = min(left, rules.max_rounds * rules.players - public.turns)
    return int(left)


@kernel
def is_obliged(view: Record) -> bool:
    """Say whether the rules forbid a draw or pass to a player who can play."""
    rules = view.rules
    if rules.must_play == EMPTY_POOL and view.public.pool_size == 0:
        return True
    return bool(rules.must_play == ALWAYS or 0 < rules.rack_limit <= size(view.rack))


@kernel
def pass_blocks(view: Record) -> bool:
    return bool(view.public.pool_size == 0 and view.public.passes >= view.rules.players - 1)
