"""The *danger* of a tile: how much nearer to going out the rivals would be with it on the table.

We work out the chance that each unseen tile is on the next rival's rack and can join no three,
and how much our tile would lower that chance. This treats tiles as independent, which they are not,
so a small network corrects it. The network was fitted to the solver's answers for true racks.
The next rival stands for all of them, which saves time and loses no measurable strength.

A player sheds the tiles that fit the table and is left with those that do not. So the more of its
tiles a rival has played, the likelier it is that what remains fits nothing. We weight a fitting
tile by the share of its tiles that the rival has kept, and scale the weights until they agree with
the sizes of all the racks and the pool (iterative proportional fitting).

*Bait* makes up for some danger: it lets a rival lay one of the tiles that we are waiting for.
"""

import math

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.jit import kernel, popcount
from rummisim._core.rules import FULL_WRAP, LOWEST_VALUE, NO_WRAP, Rules
from rummisim._core.rummikub.bots.expert import completing, shared_numbers
from rummisim._core.rummikub.bots.master.mind import COLUMNS, MARGIN, Mind, evaluate
from rummisim._core.rummikub.bots.master.standing import is_rival
from rummisim._core.rummikub.view import View
from rummisim._core.solvers.standard.backtrack import fillable_triples
from rummisim._core.tiles import CODES, ROW, clear, combine, jokers_in, numbers_held, size

_TIED_UP = 0.4  # the chance that a table tile cannot be spared from its set
_NEVER_SURE = 0.01  # keeps chances above 0, to divide by
_JOKER_COST = 100.0
_RELIEF = 0.001  # the danger worth running to shed one point, where points count
_LURE = 1.0  # how far bait makes up for danger
_BY_NEIGHBOR = 3  # inputs
_FIRST = MARGIN - 1  # add a number to get its column

_SCALINGS = 4
_TINY = 1e-9

_BESIDE, _TWO_AWAY = 0b01010, 0b10001  # numbers, around the middle bit


@kernel
def assess_rack(view: View, mind: Mind) -> None:
    """Fill in the dangers of the rack's tiles, and make them the candidates' costs."""
    infer(view, mind)
    _assess_for(view, mind, True, mind.dangers)
    _assess_for(view, mind, False, mind.helps)
    _rate_baits(view, mind)
    relief = _RELIEF if mind.aims_for_score or view.rules.blocked_winner == LOWEST_VALUE else 0.0
    for tile in range(CODES):
        danger = mind.dangers[tile] / (1 + _LURE * mind.baits[tile])
        mind.found.costs[tile] = danger - mind.helps[tile] - relief * (tile // ROW)
    mind.found.costs[:ROW] = _JOKER_COST


@kernel
def _assess_for(view: View, mind: Mind, for_rivals: bool, gains: NDArray[np.float32]) -> None:
    """Fill in what our tiles would do for the rivals or partners, all taken to be like the next."""
    gains[:] = seats = nearest = 0
    for step in range(view.rules.players - 1, 0, -1):
        seat = (view.public.seat + step) % view.rules.players
        if view.public.rack_sizes[seat] > 0 and is_rival(view, seat) == for_rivals:
            seats, nearest = seats + 1, seat
    if seats == 0:
        return
    picture_rival(view, mind, nearest)
    for tile in range(ROW, CODES):
        if view.rack[tile] > 0:
            describe_tile(view, mind, tile)
            evaluate(mind.assessor)
            gains[tile] = seats * _positive(mind.assessor.outputs[0])


@kernel
def _positive(rating: float) -> float:
    """Grow as an exponential would, without a function that libraries round differently."""
    root = (rating + math.sqrt(rating * rating + 4)) / 2
    return root * root / 100


@kernel
def picture_rival(view: View, mind: Mind, seat: int) -> None:
    """Fill in the mind's grids for one rival, and the assessor's inputs that describe it."""
    _fill_chances(view, mind, seat)
    _fill_stuck(view.rules, mind)
    public, tiles = view.public, view.public.rack_sizes[seat]
    row = (
        min(tiles / 14, 3.0),
        1 / tiles,
        mind.shares[seat, 0],
        1.0 * public.opened[seat],
        size(public.table) / (size(public.table) + size(view.unseen)),
        math.sqrt(mind.stuck_tiles) / 2,
        jokers_in(view.unseen) * mind.shares[seat, 0],
        jokers_in(public.table) / 2,
    )
    for index, feature in enumerate(row):
        mind.assessor.inputs[len(mind.assessor.inputs) - 1 - index] = feature


@kernel
def _fill_chances(view: View, mind: Mind, seat: int) -> None:
    rules = view.rules
    for column in range(COLUMNS):
        first = ROW * _number_at(rules, column)
        for color in range(rules.colors):
            tile = first + color
            laid = view.public.table[tile] if tile >= ROW else 0
            unseen = view.unseen[tile] if tile >= ROW else 0
            share, lacks = mind.shares[seat, mind.fits[tile]], 1.0
            for copy in range(rules.copies):
                lacks *= _TIED_UP if copy < laid else 1 - share if copy < laid + unseen else 1.0
            mind.table[color, column], mind.unseen[color, column] = laid, unseen
            mind.lacks[color, column] = max(lacks, _NEVER_SURE)
            mind.holds[color, column] = unseen * share
            mind.no_run[color, column] = mind.no_group[color, column] = 0


@kernel
def _number_at(rules: Rules, column: int) -> int:
    """Return a column's number, or 0 in a margin that no run reaches."""
    number = column - _FIRST
    if number < 1:
        return int(number + rules.values) if rules.wrap == FULL_WRAP else 0
    if number <= rules.values:
        return number
    reach = 0 if rules.wrap == NO_WRAP else MARGIN if rules.wrap == FULL_WRAP else 1
    return int(number - rules.values) if number - rules.values <= reach else 0


@kernel
def _fill_stuck(rules: Rules, mind: Mind) -> None:
    mind.stuck_tiles = 0
    for column in range(MARGIN, MARGIN + rules.values):
        none, odds = 1.0, 0.0
        for color in range(rules.colors):
            none *= mind.lacks[color, column]
            odds += 1 / mind.lacks[color, column] - 1
        for color in range(rules.colors):
            lacks = mind.lacks[color]
            below, above = lacks[column - 1], lacks[column + 1]
            no_run = below * above + (1 - below) * lacks[column - 2] * above
            no_run += (1 - above) * lacks[column + 2] * below
            no_mate = none / lacks[column]
            no_group = no_mate * (2 + odds - 1 / lacks[column])  # no mate, or just one
            mind.no_run[color, column], mind.no_group[color, column] = no_run, no_group
            mind.no_mate[color, column] = no_mate
            mind.stuck_tiles += mind.holds[color, column] * no_run * no_group


@kernel
def describe_tile(view: View, mind: Mind, tile: int) -> None:
    """Fill in the assessor's other inputs, for the rival last pictured."""
    number, color = tile // ROW, tile % ROW
    column, from_end = number + _FIRST, min(number - 1, view.rules.values - number)
    inward = 1 if number - 1 == from_end else -1
    near, far = _run_gains(mind, color, column)
    mates = _mates(view, mind, color, column)
    laid = mind.table[color, column]
    row = (
        _root(near),
        _root(far),
        _root(mates[0]),
        _root(near + far + mates[0]),
        laid / 2.0,
        1.0 * (laid > 0),
        mind.unseen[color, column] / 1.0,
        1.0 * (from_end == 0),
        1.0 * (from_end == 1),
        1.0 * (from_end == 2),
    )
    for step in range(2 * MARGIN):
        beside = column + inward * (step - MARGIN + (step >= MARGIN))
        inputs = mind.assessor.inputs[_BY_NEIGHBOR * step :]
        inputs[0], inputs[1] = mind.table[color, beside] / 2, mind.unseen[color, beside] / 2
        inputs[2] = _root(_stuck(mind, color, beside))
    for index, feature in enumerate(row + mates[1:]):
        mind.assessor.inputs[_BY_NEIGHBOR * 2 * MARGIN + index] = feature


@kernel
def _root(chance: float) -> float:
    return 2 * math.sqrt(max(chance, 0.0))


@kernel
def _stuck(mind: Mind, color: int, column: int) -> float:
    no_set = mind.no_run[color, column] * mind.no_group[color, column]
    return float(mind.holds[color, column] * no_set)


@kernel
def _run_gains(mind: Mind, color: int, column: int) -> tuple[float, float]:
    """Return how many stuck tiles a tile would free into runs: next to it, and two away."""
    lacks, near, far = mind.lacks[color], 0.0, 0.0
    for way in (-1, 1):
        beside, beyond = column + way, column + 2 * way
        still_stuck = lacks[column - way] * lacks[beyond]
        gain = mind.no_run[color, beside] - still_stuck
        near += mind.holds[color, beside] * mind.no_group[color, beside] * gain
        if mind.no_group[color, beyond] > 0:  # so it is not in the margin
            gain = (1 - lacks[beside]) * lacks[column] * lacks[beyond + way]
            far += mind.holds[color, beyond] * mind.no_group[color, beyond] * gain
    return near, far


@kernel
def _mates(view: View, mind: Mind, color: int, column: int) -> tuple[float, ...]:
    """Return how many stuck tiles a tile would free into groups, and describe its mates."""
    freed = stuck = laid = laid_colors = unseen = unseen_colors = 0.0
    for other in range(view.rules.colors):
        if other != color:
            still_stuck = mind.no_mate[other, column] / mind.lacks[color, column]
            gain = mind.no_group[other, column] - still_stuck
            freed += mind.holds[other, column] * mind.no_run[other, column] * gain
            stuck += _stuck(mind, other, column)
            laid, unseen = laid + mind.table[other, column], unseen + mind.unseen[other, column]
            laid_colors += mind.table[other, column] > 0
            unseen_colors += mind.unseen[other, column] > 0
    return freed, _root(stuck), laid / 4, laid_colors / 3, unseen / 4, unseen_colors / 3


@kernel
def kept_share(view: View, seat: int) -> float:
    """Return the share of a seat's tiles that it has not played."""
    held = view.public.rack_sizes[seat]
    return float(held / max(1, held, view.rules.rack_size + view.public.draws[seat]))


@kernel
def infer(view: View, mind: Mind) -> None:
    """Fill in `mind.fits` and `mind.shares`. The mover's own row stands for the pool."""
    public, shares = view.public, mind.shares
    fitting = _mark_fitting(view, mind)
    others = size(view.unseen) - fitting
    for seat in range(view.rules.players):
        shares[seat, 0], shares[seat, 1] = 1, 1 if seat == public.seat else kept_share(view, seat)
    for _ in range(_SCALINGS):
        other_total = fitting_total = _TINY
        for seat in range(view.rules.players):
            tiles = public.pool_size if seat == public.seat else public.rack_sizes[seat]
            scale = tiles / (others * shares[seat, 0] + fitting * shares[seat, 1] + _TINY)
            shares[seat, 0] *= scale
            shares[seat, 1] *= scale
            other_total += shares[seat, 0]
            fitting_total += shares[seat, 1]
        for seat in range(view.rules.players):
            shares[seat, 0] /= other_total
            shares[seat, 1] /= fitting_total


@kernel
def _mark_fitting(view: View, mind: Mind) -> int:
    """Fill in `mind.fits`, and return how many unseen tiles fit."""
    rules, table = view.rules, view.public.table
    clear(mind.fits)
    twice, fitting = shared_numbers(table, rules)[0], 0
    for color in range(rules.colors):
        fits = completing(numbers_held(table, color, rules), twice)
        for number in range(1, rules.values + 1):
            tile = ROW * number + color
            mind.fits[tile] = fits >> number & 1
            fitting += mind.fits[tile] * view.unseen[tile]
    return fitting


@kernel
def mark_stuck(view: View, mind: Mind) -> None:
    """Fill in, by colour, the numbers on our rack or the table, and ours that are in no three."""
    rules, known = view.rules, mind.spare
    combine(known, view.rack, view.public.table)
    thrice = shared_numbers(known, rules)[1]
    for color in range(rules.colors):
        mind.known[color] = numbers_held(known, color, rules)
        starts = fillable_triples(mind.known[color], 0)
        placed = thrice | starts | starts << 1 | starts << 2
        placed |= placed >> rules.values
        own = numbers_held(view.rack, color, rules) & (2 << rules.values) - 1
        mind.stuck[color] = own & ~placed


@kernel
def _rate_baits(view: View, mind: Mind) -> None:
    """Fill in `mind.baits`: how many wanted tiles each of ours is near. The nearest count most."""
    _mark_wanted(view, mind)
    for tile in range(CODES):
        mind.baits[tile] = 0
        if tile >= ROW and view.rack[tile] > 0 and view.public.table[tile] == 0:
            number = tile // ROW
            around = mind.wanted[tile % ROW] << 2 >> number
            halves = 2 * popcount(around & _BESIDE) + popcount(around & _TWO_AWAY)
            for color in range(view.rules.colors):
                halves += mind.wanted[color] >> number & 1
            mind.baits[tile] = halves / 2


@kernel
def _mark_wanted(view: View, mind: Mind) -> None:
    """Mark the unseen tiles that would bring a stuck tile nearer to a three."""
    mark_stuck(view, mind)
    in_any_color = 0
    for color in range(view.rules.colors):
        in_any_color |= mind.stuck[color]
    for color in range(view.rules.colors):
        stuck, known = mind.stuck[color], mind.known[color]
        in_runs = stuck << 1 | stuck >> 1 | (stuck << 1 & known) << 1 | (stuck >> 1 & known) >> 1
        unseen = numbers_held(view.unseen, color, view.rules)
        mind.wanted[color] = (in_runs | in_any_color) & ~known & unseen
