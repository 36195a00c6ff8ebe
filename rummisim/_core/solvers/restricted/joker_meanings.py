"""Saying what a set's jokers stand for, and adding tiles to sets as they lie."""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import kernel, lowest_bit, popcount
from rummisim._core.layouts import Layout, add_to_set, handful, tile_in
from rummisim._core.rules import ACE_HIGH, FREE_JOKERS, FULL_WRAP, MIN_SET, Rules
from rummisim._core.tiles import ANY_COLOR, CODES, JOKER, ROW, Bag, tiles_held


@kernel
def declare(layout: Layout, index: int, rules: Rules, as_run: bool) -> bool:
    """Rewrite a set in its highest reading, or return False if it has none.

    A joker that means something already goes on meaning it.
    """
    size = layout.sizes[index]
    numbers = colors = named = real_numbers = real_colors = 0
    as_group = False
    for place in range(size):
        tile = layout.sets[index, place]
        face = layout.means[index, place] if tile == JOKER else tile
        if face % ROW == ANY_COLOR:
            numbers, as_group = numbers | 1 << face // ROW, True
        elif face != JOKER:
            numbers, colors, named = numbers | 1 << face // ROW, colors | 1 << face % ROW, named + 1
        if tile != JOKER:
            real_numbers |= 1 << tile // ROW
            real_colors |= 1 << tile % ROW

    start = run_worth = 0
    if not as_group and popcount(colors) <= 1 and popcount(numbers) == named:
        start, run_worth = _highest_run(numbers, size, rules)
    if not as_run and popcount(numbers) <= 1 and popcount(colors) == named and size <= rules.colors:
        number = lowest_bit(numbers) if numbers else rules.values
        if number * size > run_worth:
            _write_group(layout, index, number, real_colors, rules)
            return True
    if start:
        first = ROW * start + (lowest_bit(colors) if colors else 0)
        _write_run(layout, index, first, real_numbers, rules)
    return start > 0


@kernel
def _highest_run(numbers: int, size: int, rules: Rules) -> tuple[int, int]:
    """Return the first number and the worth of the best run that holds some numbers, or zeros."""
    values = rules.values
    last = values if rules.wrap == FULL_WRAP else values - size + 1 + (rules.wrap == ACE_HIGH)
    best = best_worth = 0
    for start in range(1, last + 1 if size <= values else 0):
        covered = (1 << size) - 1 << start
        if numbers & ~(covered | covered >> values) == 0:
            wrapped = max(0, start + size - 1 - values)
            worth = size * (2 * start + size - 1) // 2 - wrapped * values
            if worth > best_worth:
                best, best_worth = start, worth
    return best, best_worth


@kernel
def _write_run(layout: Layout, index: int, first: int, real: int, rules: Rules) -> None:
    number, color = first // ROW, first % ROW
    for place in range(layout.sizes[index]):
        _write(layout, index, place, ROW * number + color, real >> number & 1 == 1, rules)
        number = number + 1 if number < rules.values else 1


@kernel
def _write_group(layout: Layout, index: int, number: int, real: int, rules: Rules) -> None:
    for place in range(layout.sizes[index]):
        color = lowest_bit(real) if real else ANY_COLOR
        _write(layout, index, place, ROW * number + color, real != 0, rules)
        real &= real - 1


@kernel
def _write(layout: Layout, index: int, place: int, face: int, is_real: bool, rules: Rules) -> None:
    layout.sets[index, place] = face if is_real else JOKER
    layout.means[index, place] = 0 if is_real or rules.joker_rule == FREE_JOKERS else face


@kernel
def declare_all(layout: Layout, first: int, pinned: Bag, rules: Rules, as_runs: bool) -> None:
    """Declare sets from `first` on, turning the `pinned` tiles, which it uses up, into jokers."""
    for index in range(first, layout.count):
        has_joker = False
        for place in range(layout.sizes[index]):
            tile = layout.sets[index, place]
            if pinned[tile] > 0 and layout.means[index, place] == 0:
                pinned[tile] -= 1
                layout.sets[index, place], layout.means[index, place] = JOKER, tile
            has_joker |= layout.sets[index, place] == JOKER
        if has_joker:
            declare(layout, index, rules, as_runs)


@kernel
def extend_with(layout: Layout, tile: int, rules: Rules) -> bool:
    """Add a tile to the first set that takes it."""
    for index in range(layout.count):
        if tile != JOKER and not _is_akin(layout, index, tile):
            continue
        add_to_set(layout, index, tile)
        if declare(layout, index, rules, False):
            return True
        layout.sizes[index] -= 1
    return False


@kernel
def _is_akin(layout: Layout, index: int, tile: int) -> bool:
    """Say whether a set's first real tiles lack this one, and share its number or its colour."""
    tiles, differences, has_it = handful(layout, index, 0), np.int64(0), False
    for place in range(MIN_SET):
        other = tile_in(tiles, place)
        differences |= (np.int64(other) ^ tile) * (other != JOKER)
        has_it |= other == tile
    return not has_it and bool(differences < ROW or differences % ROW == 0)


@kernel
def extend_sets(layout: Layout, played: Bag, rack: Bag, rules: Rules) -> None:
    """Add tiles one at a time while any fits. A joker goes only when nothing else will."""
    low, high = tiles_held(rack)
    while True:
        extended = False
        for first, tiles in ((0, low & -1 << ROW), (CODES // 2, high)):
            for bit in bits_of(tiles):
                tile = first + bit
                if played[tile] < rack[tile] and extend_with(layout, tile, rules):
                    played[tile] += 1
                    extended = True
        if not extended:
            if played[JOKER] == rack[JOKER] or not extend_with(layout, JOKER, rules):
                return
            played[JOKER] += 1
