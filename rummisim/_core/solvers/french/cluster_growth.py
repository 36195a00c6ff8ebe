"""Every way to add tiles to clusters that never move, tile by tile on the real grid.

Each empty spot beside a tile is given each tile that could lie there, and is then banned, so no
grid comes twice. Two tiles that touch need a third, so the spots at their ends are decided first.
Unlike weaving, this misses nothing, but it suits only racks of which few tiles fit.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.randomness import scramble
from rummisim._core.rules import MAX_TILES, MIN_SET
from rummisim._core.solvers.french.crosswords import CROSSWORD, NONE, add_cell
from rummisim._core.solvers.french.grid_fit import BOARD, ROWS, cell_at, put
from rummisim._core.tiles import ANY_COLOR, JOKER, ROW

_SIDES = 4
_MEMO_SIZE = 1 << 12
_FOUND, _WHOLE, _STUCK = range(3)

_FRAME = struct(
    number=np.int64,
    row=np.int64,
    home=np.int64,
    cursor=np.int64,  # the sides of cells before this one are decided
    choice=np.int64,  # what to try next: each colour, then a joker, then no tile
    tile=np.int64,  # the tile that lies here, or NONE
)
GROWTH = struct(
    crossword=CROSSWORD,  # of which only the cells and the loose tiles are kept up
    board=BOARD,
    steps=np.int64,
    is_complete=np.bool_,  # no grid has been passed over
    # Working memory.
    old_cells=np.int64,
    depth=np.int64,
    key=np.int64,  # a hash of this search and the tiles added
    searches=np.int64,
    memo=(np.int64, _MEMO_SIZE),
    banned=(np.int8, (ROWS, 16)),
    frames=(_FRAME, _SIDES * MAX_TILES + 1),
)


@kernel
def start_growing(growth: Record) -> None:
    """Put the crossword's pinned cells on the board. `stop_growing` must follow."""
    crossword = growth.crossword
    for index, cell in enumerate(crossword.cells[: crossword.cell_count]):
        put(growth.board, cell.face // ROW, cell.row, index)
    growth.searches += 1
    growth.old_cells, growth.key = crossword.cell_count, scramble(-growth.searches)
    growth.steps, growth.is_complete = 0, True
    growth.depth = 0 if _find_spot(growth, growth.frames[0], 0) else -1


@kernel
def stop_growing(growth: Record) -> None:
    for frame in growth.frames[: growth.depth + 1]:
        growth.banned[frame.row & ROWS - 1, frame.number] = False
    for cell in growth.crossword.cells[: growth.crossword.cell_count]:
        put(growth.board, cell.face // ROW, cell.row, NONE)


@kernel
def next_growth(growth: Record, most_steps: int) -> bool:
    """Go on to a valid grid that leaves a new choice of loose tiles, or return False."""
    while growth.depth >= 0 and growth.steps < most_steps:
        frame, child = growth.frames[growth.depth], growth.frames[growth.depth + 1]
        if not _advance(growth, frame):
            growth.depth -= 1
            continue
        state = _find_repair(growth, child, frame.cursor)
        if state == _FOUND or (state == _WHOLE and _find_spot(growth, child, frame.cursor)):
            growth.depth += 1
        if state == _WHOLE and frame.tile != NONE and _is_news(growth):
            return True
    growth.is_complete &= growth.depth < 0
    return False


@kernel
def _advance(growth: Record, frame: Record) -> bool:
    """Exchange the frame's choice for its next, or return False if it has no other."""
    _lift(growth, frame)
    colors = growth.crossword.colors
    while frame.choice <= colors:
        tile = JOKER if frame.choice == colors else ROW * frame.number + frame.choice
        frame.choice += 1
        if growth.crossword.loose[tile] > 0:
            _lay(growth, frame, tile)
            if _agrees(growth, frame.number, frame.row):
                return True
            _lift(growth, frame)
    frame.choice += 1
    bans: bool = frame.choice == colors + 2
    growth.banned[frame.row & ROWS - 1, frame.number] = bans
    return bans


@kernel
def _lay(growth: Record, frame: Record, tile: int) -> None:
    crossword = growth.crossword
    index = add_cell(crossword, tile or ROW * frame.number + ANY_COLOR, tile == JOKER)
    crossword.cells[index].row, crossword.cells[index].home = frame.row, frame.home
    put(growth.board, frame.number, frame.row, index)
    crossword.loose[tile] -= 1
    frame.tile = tile
    growth.key += scramble(tile)
    growth.steps += 1


@kernel
def _lift(growth: Record, frame: Record) -> None:
    if frame.tile != NONE:
        put(growth.board, frame.number, frame.row, NONE)
        growth.crossword.cell_count -= 1
        growth.crossword.loose[frame.tile] += 1
        growth.key -= scramble(frame.tile)
        frame.tile = NONE


@kernel
def _line(board: Record, number: int, row: int, down: int) -> tuple[int, int]:
    """Return how many tiles come before a tile in its line, and the line's length."""
    before = after = 1
    while cell_at(board, number - before * (1 - down), row - before * down) != NONE:
        before += 1
    while cell_at(board, number + after * (1 - down), row + after * down) != NONE:
        after += 1
    return before - 1, before + after - 1


@kernel
def _colors_across(growth: Record, number: int, row: int) -> int:
    """Return, as bits, the colours of the number tiles in the line across a tile."""
    before, length = _line(growth.board, number, row, 0)
    colors = 0
    for place in range(number - before, number - before + length):
        cell = growth.crossword.cells[cell_at(growth.board, place, row)]
        colors |= (not cell.is_joker) << cell.face % ROW
    return colors


@kernel
def _agrees(growth: Record, number: int, row: int) -> bool:
    """Say whether all the lines that a new tile affects could still become sets."""
    own = _colors_across(growth, number, row)
    if own & own - 1:
        return False
    before, length = _line(growth.board, number, row, 0)
    for place in range(number - before, number - before + length):
        if place == number or growth.crossword.cells[cell_at(growth.board, place, row)].is_joker:
            above, height = _line(growth.board, place, row, 1)
            if height > growth.crossword.colors:
                return False
            colors = own
            for other in range(row - above, row - above + height):
                taken = _colors_across(growth, place, other) if other != row else 0
                if taken & colors:
                    return False
                colors |= taken
    return True


@kernel
def _find_repair(growth: Record, frame: Record, cursor: int) -> int:
    """Aim the frame at an end of a line of two, if the grid has one."""
    state = _WHOLE
    for cell in growth.crossword.cells[growth.old_cells : growth.crossword.cell_count]:
        for down in (0, 1):
            before, length = _line(growth.board, cell.face // ROW, cell.row, down)
            if length != MIN_SET - 1:
                continue
            state = _FOUND
            is_aimed = _aim(growth, frame, cell, down, -before - 1)
            if not (is_aimed or _aim(growth, frame, cell, down, length - before)):
                return _STUCK
    frame.cursor = cursor
    return state


@kernel
def _find_spot(growth: Record, frame: Record, cursor: int) -> bool:
    for side in range(cursor, _SIDES * growth.crossword.cell_count):
        cell = growth.crossword.cells[side // _SIDES]
        if _aim(growth, frame, cell, side & 1, (side & 2) - 1):
            frame.cursor = side + 1
            return True
    return False


@kernel
def _aim(growth: Record, frame: Record, cell: Record, down: int, by: int) -> bool:
    """Aim the frame at the spot `by` places from a cell, if a loose tile might lie there."""
    number, row = cell.face // ROW + by * (1 - down), cell.row + by * down
    if not 1 <= number <= growth.crossword.values or cell_at(growth.board, number, row) != NONE:
        return False
    offered = growth.crossword.loose[JOKER] + 0
    for color in range(growth.crossword.colors):
        offered += growth.crossword.loose[ROW * number + color]
    if offered == 0 or growth.banned[row & ROWS - 1, number]:
        return False
    frame.number, frame.row, frame.home = number, row, cell.home
    frame.choice, frame.tile = 0, NONE
    return True


@kernel
def _is_news(growth: Record) -> bool:
    slot = growth.key & _MEMO_SIZE - 1
    if growth.memo[slot] == growth.key:
        return False
    for cell in growth.crossword.cells[growth.old_cells : growth.crossword.cell_count]:
        number, row = cell.face // ROW, cell.row
        if _line(growth.board, number, row, 0)[1] > 1 and _colors_across(growth, number, row) == 0:
            growth.is_complete = False  # a run of jokers, whose colour `_agrees` does not follow
            return False
    growth.memo[slot] = growth.key
    return True
