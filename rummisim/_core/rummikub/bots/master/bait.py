"""*Bait*: a tile that lets a rival lay one of the tiles that we are waiting for."""

from rummisim._core.compiler.jit import kernel, popcount
from rummisim._core.rummikub.bots.master.mind import Mind
from rummisim._core.rummikub.view import View
from rummisim._core.solvers.standard.all_sets import fillable_triples
from rummisim._core.tiles import CODES, ROW, add, copy, numbers_held

_BESIDE, _TWO_AWAY = 0b01010, 0b10001  # numbers, around the middle bit


@kernel
def mark_stuck(view: View, mind: Mind) -> None:
    """Fill in, by colour, the numbers on our rack or the table, and ours that are in no three."""
    rules, known = view.rules, mind.spare
    copy(known, view.rack)
    add(known, view.public.table, 1)
    once = twice = thrice = 0
    for color in range(rules.colors):
        held = mind.known[color] = numbers_held(known, color, rules)
        once, twice, thrice = once | held, twice | once & held, thrice | twice & held
    for color in range(rules.colors):
        starts = fillable_triples(mind.known[color], 0)
        placed = thrice | starts | starts << 1 | starts << 2
        placed |= placed >> rules.values
        own = numbers_held(view.rack, color, rules) & (2 << rules.values) - 1
        mind.stuck[color] = own & ~placed


@kernel
def rate_baits(view: View, mind: Mind) -> None:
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
