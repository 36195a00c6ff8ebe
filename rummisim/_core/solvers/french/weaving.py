"""Weaving loose tiles into a crossword that fits on real grids, by branch and bound.

The tile with the fewest ways in goes first. It takes one of its steps or is left out, and a tile
with no way in is lost. Jokers that no tile needed go last.
"""

import numpy as np

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, kernel, popcount
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import LAYOUT, copy_layout
from rummisim._core.randomness import scramble
from rummisim._core.rules import MAX_COLORS, MAX_TILES
from rummisim._core.solvers.french import crosswords
from rummisim._core.solvers.french.crosswords import GROUP, NONE, RUN, list_steps, take_back
from rummisim._core.solvers.french.grid_fit import BOARD, fits
from rummisim._core.solvers.french.layouts import write_layout
from rummisim._core.solvers.french.plan import IMPOSSIBLE, price
from rummisim._core.tiles import BAG, CODES, JOKER, ROW, combine

_SPENT = 1 << 30  # the cost of a step that has been tried
_LEFT_OUT = -2
_TRIES_PER_STEP = 16  # fitting this many cells takes about as long as a step

_FRAME = struct(
    tile=np.int64,  # the tile being decided, or NONE if all are
    floor=np.int64,  # no loss from here on is lower
    taken=np.int64,  # a step, _LEFT_OUT or NONE
    copies=np.int64,  # how many copies are left out
    choices=crosswords.STEPS,
)
_BY_COLOR = (np.int64, MAX_COLORS)
WEAVE = struct(
    # The question: a crossword with its loose tiles, and the tiles already left out.
    crossword=crosswords.CROSSWORD,
    left=BAG,
    threshold=np.int64,  # the least that the crossword may be worth
    enough=np.int64,  # a loss to stop at
    variation=np.int64,  # if not 0, shuffles the order of the search
    # The answer. `loss` starts as the loss to beat.
    loss=np.int64,
    best_left=BAG,
    layout=LAYOUT,
    # Working memory. By colour and as bits, the numbers at which a line could get a tile...
    for_runs=_BY_COLOR,
    for_groups=_BY_COLOR,
    # ...and those at which a line could take one.
    above_runs=_BY_COLOR,
    below_runs=_BY_COLOR,
    in_groups=_BY_COLOR,
    kind_count=np.int64,
    kinds=(np.int64, CODES),
    draft=LAYOUT,
    board=BOARD,
    frames=(_FRAME, MAX_TILES + 1),
)


@kernel
def start_weaving(weave: Record, solver: Record) -> int:
    """Take in the question, and return a loss that no answer beats."""
    weave.kind_count = 0
    for tile in range(ROW, CODES):
        weave.kinds[weave.kind_count] = tile
        weave.kind_count += weave.crossword.loose[tile] + weave.left[tile] > 0
    _choose_tile(weave, weave.frames[0], solver)
    return int(weave.frames[0].floor)


@kernel
def search(weave: Record, solver: Record, most_steps: int) -> bool:
    """Look for an answer that beats `weave.loss`. The crossword is left half done."""
    to_beat, depth = weave.loss, 0
    last_try = weave.board.tries + most_steps * _TRIES_PER_STEP
    _enter(weave, weave.frames[0], solver)
    while depth >= 0 and weave.loss > weave.enough and weave.board.tries < last_try:
        weave.board.tries += _TRIES_PER_STEP
        if _advance(weave, weave.frames[depth]):
            depth += 1
            _enter(weave, weave.frames[depth], solver)
        else:
            depth -= 1
    return bool(weave.loss < to_beat)


@kernel
def _enter(weave: Record, frame: Record, solver: Record) -> None:
    _choose_tile(weave, frame, solver)
    frame.taken = NONE
    if frame.floor >= weave.loss:
        return
    if frame.tile != NONE:
        list_steps(frame.choices, weave.crossword, frame.tile)
        for index in range(frame.choices.count if weave.variation else 0):
            frame.choices.steps[index].cost += _noise(weave) & 3
    elif write_layout(weave.draft, weave.board, weave.crossword):
        weave.loss = frame.floor
        copy_layout(weave.layout, weave.draft)
        combine(weave.best_left, weave.left, weave.crossword.loose)


@kernel
def _noise(weave: Record) -> int:
    weave.variation = scramble(weave.variation) | 1
    return int(weave.variation >> 8)


@kernel
def _advance(weave: Record, frame: Record) -> bool:
    """Exchange the frame's choice for its next, or return False if it has no other."""
    crossword, steps, tile = weave.crossword, frame.choices.steps, frame.tile
    if frame.taken == _LEFT_OUT:
        crossword.loose[tile] = frame.copies
        weave.left[tile] -= frame.copies
        return False
    if frame.taken != NONE:
        take_back(crossword, steps[frame.taken])
    if frame.floor >= weave.loss or tile == NONE:
        return False
    while frame.choices.count > 0:
        frame.taken = 0
        for index in range(frame.choices.count):
            frame.taken = index if steps[index].cost < steps[frame.taken].cost else frame.taken
        step = steps[frame.taken]
        if step.cost == _SPENT:
            break
        step.cost = _SPENT
        if _try_step(weave, step):
            return True
    if crossword.meanings[tile] > 0:
        return False
    frame.taken, frame.copies = _LEFT_OUT, crossword.loose[tile]
    crossword.loose[tile] = 0
    weave.left[tile] += frame.copies
    return True


@kernel
def _try_step(weave: Record, step: Record) -> bool:
    """Take a step if the grid has room for it."""
    weave.board.tries += 1
    if fits(weave.board, weave.crossword, crosswords.take_step(weave.crossword, step)):
        return True
    take_back(weave.crossword, step)
    return False


@kernel
def _choose_tile(weave: Record, frame: Record, solver: Record) -> None:
    rules, crossword, jokers = solver.rules, weave.crossword, weave.crossword.loose[JOKER]
    _survey(weave, rules)
    frame.tile = JOKER if jokers else NONE
    floor, fewest = price(solver, JOKER, weave.left[JOKER]), _SPENT
    worth = crossword.worth + jokers * rules.values
    for tile in weave.kinds[: weave.kind_count]:
        loose, lost = crossword.loose[tile], weave.left[tile] + 0
        ways = _count_ways(weave, tile, rules) if loose else 0
        if ways == 0:
            lost += loose
            floor += IMPOSSIBLE * crossword.meanings[tile]
        else:
            worth += loose * (tile // ROW)
            ways += _noise(weave) & 1 if weave.variation else 0
            if ways < fewest:
                frame.tile, fewest = tile, ways
        if lost:
            floor += price(solver, tile, lost)
    frame.floor = floor if worth >= weave.threshold else IMPOSSIBLE


@kernel
def _survey(weave: Record, rules: Record) -> None:
    crossword, colors = weave.crossword, (1 << rules.colors) - 1
    weave.for_runs[:] = weave.for_groups[:] = weave.in_groups[:] = 0
    weave.above_runs[:] = weave.below_runs[:] = 0
    for tile in weave.kinds[: weave.kind_count]:
        bit = (crossword.loose[tile] > 0) << tile // ROW
        weave.for_runs[tile % ROW] |= bit
        weave.for_groups[tile % ROW] |= bit
    for cell in crossword.cells[: crossword.cell_count]:
        bit, color = 1 << cell.face // ROW, cell.face % ROW
        if cell.lines[GROUP] == NONE:
            weave.for_groups[color] |= bit
        elif cell.lines[RUN] == NONE and cell.is_colorless:
            for other in bits_of(colors & ~crossword.lines[cell.lines[GROUP]].members):
                weave.for_runs[other] |= bit
        elif cell.lines[RUN] == NONE:
            weave.for_runs[color] |= bit
    for line in crossword.lines[: crossword.line_count]:
        if line.kind == RUN:
            weave.above_runs[line.shared] |= line.members << 1 & ~line.members
            weave.below_runs[line.shared] |= line.members >> 1 & ~line.members
        elif line.size < rules.colors:
            for color in bits_of(colors & ~line.members):
                weave.in_groups[color] |= 1 << line.shared


@kernel
def _count_ways(weave: Record, tile: int, rules: Record) -> int:
    """Count a loose tile's steps, roughly, but return 0 only if it has none."""
    number, color, jokers = tile // ROW, tile % ROW, weave.crossword.loose[JOKER]
    row, above, below = weave.for_runs[color], weave.above_runs[color], weave.below_runs[color]
    others = -1
    for other in range(rules.colors):
        others += weave.for_groups[other] >> number & 1
    ways = others * (others - 1) // 2 + (weave.in_groups[color] >> number & 1)
    ways += popcount(row & row >> 1 & row >> 2 & 7 << number >> 2)
    ways += (above | (above & row) << 1) >> number & 1
    ways += (below | (below & row) >> 1) >> number & 1
    near = row & 0b11011 << number >> 2 or (above << 1 | below >> 1) >> number & 1
    return int(2 * ways + (jokers > 1 or (jokers == 1 and (near != 0 or others > 0))))


@kernel
def drop_misfits(weave: Record) -> None:
    """Leave out the tiles that fit nowhere, so that the search's bound does not count on them."""
    crossword, choices = weave.crossword, weave.frames[0].choices
    for tile in range(ROW, CODES):
        if crossword.loose[tile] == 0:
            continue
        list_steps(choices, crossword, tile)
        for step in choices.steps[: choices.count]:
            if _try_step(weave, step):
                take_back(crossword, step)
                break
        else:
            weave.left[tile] += crossword.loose[tile]
            crossword.loose[tile] = 0


@kernel
def extend_lines(weave: Record) -> None:
    """Add tiles one at a time while any fits. A joker goes only when nothing else will."""
    while True:
        extended = False
        for tile in range(ROW, CODES):
            extended |= _extend_with(weave, tile)
        if not extended and not _extend_with(weave, JOKER):
            return


@kernel
def _extend_with(weave: Record, tile: int) -> bool:
    if weave.crossword.loose[tile] == 0:
        return False
    choices = weave.frames[0].choices
    list_steps(choices, weave.crossword, tile)
    for step in choices.steps[: choices.count]:
        if step.line != NONE and step.size == 1 and _try_step(weave, step):
            return True
    return False
