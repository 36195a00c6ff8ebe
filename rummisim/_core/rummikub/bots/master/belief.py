"""What rivals' moves say about their racks.

A player sheds the tiles that fit the table and is left with those that do not. So the more of its
tiles a rival has played, the likelier it is that what remains fits nothing. We weight a fitting
tile by the share of its tiles that the rival has kept, and scale the weights until they agree with
the sizes of all the racks and the pool (iterative proportional fitting).
"""

from rummisim._core.compiler.jit import kernel
from rummisim._core.rummikub.bots.master.mind import Mind
from rummisim._core.rummikub.view import View
from rummisim._core.tiles import ROW, clear, numbers_held, size

_SCALINGS = 4
_TINY = 1e-9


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
    once = twice = thrice = fitting = 0
    for color in range(rules.colors):
        laid = numbers_held(table, color, rules)
        once, twice, thrice = once | laid, twice | once & laid, thrice | twice & laid
    for color in range(rules.colors):
        laid = numbers_held(table, color, rules)
        fits = laid << 1 & (laid << 2 | laid >> 1) | laid >> 1 & laid >> 2 | twice & ~laid
        for number in range(1, rules.values + 1):
            tile = ROW * number + color
            mind.fits[tile] = fits >> number & 1
            fitting += mind.fits[tile] * view.unseen[tile]
    return fitting
