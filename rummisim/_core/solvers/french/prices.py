"""What it costs to leave tiles out. Every search here looks for the least total, the *loss*."""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.solvers.question import weight
from rummisim._core.tiles import BAG, CODES, JOKER, ROW, Bag

# Leaving out a forced tile is costly but allowed, so that a search can lay them a few at a time.
FORCED = 1 << 32
IMPOSSIBLE = 1 << 44  # the price of leaving out a table tile

PRICES = np.dtype(
    [("weights", np.int64, (16,)), ("rack", *BAG), ("optional", *BAG)],
    align=True,
)


@kernel
def set_prices(prices: Record, solver: Record) -> None:
    for number in range(16):
        points = solver.rules.joker_penalty if number == JOKER else number
        prices.weights[number] = weight(solver, points)
    for tile in range(CODES):
        prices.rack[tile] = solver.rack[tile]
        prices.optional[tile] = solver.rack[tile] - solver.forced[tile]


@kernel
def price(prices: Record, tile: int, copies: int) -> int:
    loss = copies * prices.weights[tile // ROW]
    loss += max(0, copies - prices.optional[tile]) * FORCED
    return int(loss + max(0, copies - prices.rack[tile]) * IMPOSSIBLE)


@kernel
def price_of_bag(prices: Record, left: Bag) -> int:
    loss = 0
    for tile in range(CODES):
        if left[tile]:
            loss += price(prices, tile, left[tile])
    return loss
