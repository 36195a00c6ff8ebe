"""Whether a set takes one more tile, where jokers are plain and free to change their meaning."""

from rummisim._core.compiler.jit import kernel, lowest_bit, popcount
from rummisim._core.layouts import Layout
from rummisim._core.rules import ACE_HIGH, FULL_WRAP, Rules
from rummisim._core.tiles import JOKER, ROW


@kernel
def takes(layout: Layout, index: int, tile: int, rules: Rules) -> bool:
    """Say whether a set is still a set with one more tile."""
    length = layout.sizes[index] + 1
    numbers = colors = real = 0
    for place in range(length):
        member = layout.sets[index, place] if place < length - 1 else tile
        if member != JOKER:
            numbers, colors = numbers | 1 << member // ROW, colors | 1 << member % ROW
            real += 1
    if popcount(numbers) <= 1 and popcount(colors) == real and length <= rules.colors:
        return True
    if popcount(colors) > 1 or popcount(numbers) < real:
        return False
    return fit_a_run(numbers, length, rules)


@kernel
def fit_a_run(numbers: int, length: int, rules: Rules) -> bool:
    """Say whether some numbers, as bits, lie within a run of this length."""
    if length > rules.values:
        return False
    # Try each number as the run's first. Lower numbers then wrap round, to follow the highest.
    turns = rules.values if rules.wrap == FULL_WRAP else 2 if rules.wrap == ACE_HIGH else 1
    for low in range(1, turns + 1):
        below = numbers & (1 << low) - 1
        row = numbers - below | below << rules.values
        if row == 0 or row >> lowest_bit(row) < 1 << length:
            return True
    return False
