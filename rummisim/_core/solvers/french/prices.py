"""What it costs to leave tiles out. Every search here looks for the least total, the *loss*."""

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.solvers.question import weight
from rummisim._core.tiles import CODES, ROW, Bag

# Leaving out a forced tile is costly but allowed, so that a search can lay them a few at a time.
FORCED = 1 << 32
IMPOSSIBLE = 1 << 44  # the price of leaving out a table tile


@kernel
def price(solver: Record, tile: int, copies: int) -> int:
    loss = copies * weight(solver, tile // ROW or solver.rules.joker_penalty)
    loss += max(0, copies - solver.rack[tile] + solver.forced[tile]) * FORCED
    return int(loss + max(0, copies - solver.rack[tile]) * IMPOSSIBLE)


@kernel
def price_of_bag(solver: Record, left: Bag) -> int:
    loss = 0
    for tile in range(CODES):
        if left[tile]:
            loss += price(solver, tile, left[tile])
    return loss
