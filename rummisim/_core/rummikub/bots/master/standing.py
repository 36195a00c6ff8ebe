"""Who would win if the game were blocked, and when a pass is forbidden or fatal.

A *burden* is a rack as a blocked game ranks it, counted in tiles: the lightest wins.
"""

import math

from rummisim._core.compiler.jit import kernel
from rummisim._core.rules import ALWAYS, EMPTY_POOL, FEWEST_TILES, MAX_TILES, Rules
from rummisim._core.rummikub.bots.master.mind import Mind
from rummisim._core.rummikub.scores import sides
from rummisim._core.rummikub.view import View
from rummisim._core.tiles import Bag, size, value

_TIE_BREAK = 1e-6  # the weight of the measure that only settles ties
_SEAT_BREAK = 1e-9  # and of the order of play, which settles the rest
_UNOPENED_VALUE = 150.0  # between the two penalties for a rack that never opened
_VALUE_SPREAD = 0.6  # of one hidden tile's value, in tiles


@kernel
def is_rival(view: View, seat: int) -> bool:
    return bool((seat - view.public.seat) % sides(view.rules) != 0)


@kernel
def burden(rules: Rules, tiles: int, points: float) -> float:
    if rules.blocked_winner == FEWEST_TILES:
        return tiles + _TIE_BREAK * points
    return float(2 * points / (rules.values + 1) + _TIE_BREAK * tiles)


@kernel
def burden_of(rules: Rules, rack: Bag) -> float:
    return burden(rules, size(rack), 1.0 * value(rack, rules.joker_penalty))


@kernel
def weigh_racks(view: View, mind: Mind) -> None:
    """Fill in `mind.burdens`, each of a whole side less our partner's, to set beside our rack."""
    players, own, teams = view.rules.players, view.public.seat, sides(view.rules)
    hidden = value(view.unseen, view.rules.joker_penalty)
    partner = _seat_burden(view, (own + teams) % players, hidden) if teams < players else 0.0
    mind.best_rival = MAX_TILES
    for seat in range(players):
        total = 0.0
        for member in range(seat % teams, players, teams):
            total += _seat_burden(view, member, hidden)
        mind.burdens[seat] = total - partner
        if is_rival(view, seat) and view.public.rack_sizes[seat] > 0:
            mind.best_rival = min(mind.best_rival, mind.burdens[seat])


@kernel
def _seat_burden(view: View, seat: int, hidden_value: int) -> float:
    rules, tiles = view.rules, view.public.rack_sizes[seat]
    if rules.unopened_penalty and not view.public.opened[seat]:
        return burden(rules, tiles, _UNOPENED_VALUE)
    if seat == view.public.seat:
        return burden_of(rules, view.rack)
    points = tiles * hidden_value / max(1, size(view.unseen))
    return float(burden(rules, tiles, points) + _SEAT_BREAK * (seat - view.public.seat))


@kernel
def lead(view: View, mind: Mind) -> float:
    """Return by how much our side would win a blocked game."""
    return float(mind.best_rival - mind.burdens[view.public.seat])


@kernel
def losers_to_come(view: View, mind: Mind, margin: float) -> tuple[int, int]:
    """Count those who trail by more than a margin and have a turn between our pass and the block.

    The last of them has to play, or lose. Also return the size of that player's rack. One who
    trails by less than `doubt` may know that it leads, and pass.
    """
    public, players = view.public, view.rules.players
    lightest = min(mind.best_rival, mind.burdens[public.seat])
    losers = tiles = 0
    for step in range(1, players - public.passes if public.pool_size == 0 else 0):
        seat = (public.seat + step) % players
        if mind.burdens[seat] > lightest + margin:
            losers, tiles = losers + 1, public.rack_sizes[seat]
    return losers, tiles


@kernel
def doubt(view: View, mind: Mind) -> float:
    """Return the lead that hidden tiles could overturn."""
    return 0.5 if view.rules.blocked_winner == FEWEST_TILES else _spread(mind)


@kernel
def _spread(mind: Mind) -> float:
    """Return the standard deviation of the lightest rival's value, in tiles."""
    return _VALUE_SPREAD * math.sqrt(abs(mind.best_rival))


@kernel
def block_chance(view: View, mind: Mind, own: float) -> float:
    """Return roughly the chance that a rack of this burden would win a blocked game."""
    rules, spread, chance = view.rules, _spread(mind) + _SEAT_BREAK, 1.0
    if rules.blocked_winner == FEWEST_TILES:  # so values only settle a tie
        spread *= _TIE_BREAK * (rules.values + 1) / 2
    for side in range(sides(rules)):
        if is_rival(view, side) and view.public.rack_sizes[side] > 0:
            ahead = (mind.burdens[side] - own) / spread
            chance *= (1 + ahead / math.sqrt(1 + ahead * ahead)) / 2  # near the normal curve's area
    return chance


@kernel
def turns_left(view: View) -> int:
    """Return how many more turns the rules allow, this one included."""
    rules, public = view.rules, view.public
    left = public.turns_left if public.turns_left > 0 else MAX_TILES * rules.players
    if rules.max_rounds:
        moved = (public.seat - public.first_seat) % rules.players  # in this round
        left = min(left, (rules.max_rounds - public.rounds) * rules.players - moved)
    return int(max(1, left))


@kernel
def is_last_round(view: View) -> bool:
    return bool(turns_left(view) <= view.rules.players)


@kernel
def is_obliged(view: View) -> bool:
    """Say whether the rules forbid a draw or pass to a player who can play."""
    rules = view.rules
    if rules.must_play == EMPTY_POOL and view.public.pool_size == 0:
        return True
    return bool(rules.must_play == ALWAYS or 0 < rules.rack_limit <= size(view.rack))


@kernel
def pass_blocks(view: View) -> bool:
    playing = 0
    for seat in range(view.rules.players):
        playing += view.public.places[seat] == 0
    return bool(view.public.pool_size == 0 and view.public.passes >= playing - 1)
