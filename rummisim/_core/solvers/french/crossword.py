"""A crossword: cells, and the lines that join them, before any cell is given a row.

A cell's *face* is the tile that it is or stands for. A joker that lies only in a group has the
colour ANY_COLOR until a run crosses it. A line is a run or a group, and a cell is in at most one
of each. A *step* adds one line of three cells, or lengthens a line, and can be taken back.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import MAX_SETS
from rummisim._core.rules import MAX_TILES, MAX_VALUES, MIN_SET
from rummisim._core.tiles import ANY_COLOR, BAG, JOKER, ROW, clear

RUN, GROUP = range(2)
NONE = -1
# Where a step gets a tile from, unless it crosses a cell, whose index then stands here.
LOOSE, WILD = -2, -3

_CELL = struct(
    face=np.int64,
    is_joker=np.bool_,
    is_colorless=np.bool_,  # it has a colour only while a run crosses it
    lines=(np.int16, 2),
    home=np.int64,  # the old cluster in which it is pinned, or NONE
    row=np.int64,  # where it is pinned, or where it last fitted
)
_LINE = struct(
    kind=np.int64,
    shared=np.int64,  # a run's colour, or a group's number
    members=np.int64,  # as bits, a run's numbers or a group's colours
    size=np.int64,
    cells=(np.int16, MAX_VALUES),
)
STEP = struct(
    kind=np.int8,
    size=np.int8,
    line=np.int16,  # the line to lengthen, or NONE for a new one
    faces=(np.int8, MIN_SET),
    sources=(np.int16, MIN_SET),
    cost=np.int32,  # cheap steps are tried first
)
CROSSWORD = struct(
    loose=BAG,  # faces still to be laid, and under JOKER the jokers that have none
    meanings=BAG,  # the loose faces that are jokers
    worth=np.int64,  # of the cells, toward an opening
    guesses=np.int64,  # pinned runs that are all jokers, and so were given a colour
    cell_count=np.int64,
    line_count=np.int64,
    cells=(_CELL, MAX_TILES),
    lines=(_LINE, MAX_SETS),
)


@kernel
def wipe(crossword: Record) -> None:
    crossword.cell_count = crossword.line_count = crossword.worth = crossword.guesses = 0
    clear(crossword.meanings)


@kernel
def add_cell(crossword: Record, face: int, is_joker: bool) -> int:
    index: int = crossword.cell_count
    cell = crossword.cells[index]
    cell.face, cell.is_joker, cell.is_colorless = face, is_joker, face % ROW == ANY_COLOR
    cell.lines[RUN] = cell.lines[GROUP] = cell.home = NONE
    cell.row = 0
    crossword.cell_count += 1
    crossword.worth += face // ROW
    return index


@kernel
def add_line(crossword: Record, kind: int, face: int) -> int:
    index: int = crossword.line_count
    line = crossword.lines[index]
    line.kind, line.shared = kind, face % ROW if kind == RUN else face // ROW
    line.members = line.size = 0
    crossword.line_count += 1
    return index


@kernel
def member_bit(kind: int, face: int) -> int:
    """Return a face's bit among the members of a line. A joker without a colour has none."""
    return 1 << face // ROW if kind == RUN else 1 << face % ROW & ~(1 << ANY_COLOR)


@kernel
def join(crossword: Record, line_index: int, cell_index: int) -> None:
    line, cell = crossword.lines[line_index], crossword.cells[cell_index]
    if cell.is_colorless and line.kind == RUN:
        _recolor(crossword, cell, line.shared)
    cell.lines[line.kind] = line_index
    line.cells[line.size] = cell_index
    line.size += 1
    line.members |= member_bit(line.kind, cell.face)


@kernel
def _recolor(crossword: Record, cell: Record, color: int) -> None:
    face = cell.face - cell.face % ROW + color
    group = crossword.lines[cell.lines[GROUP]]
    group.members ^= member_bit(GROUP, cell.face) ^ member_bit(GROUP, face)
    cell.face = face


@kernel
def take_step(crossword: Record, step: Record) -> int:
    """Return the line that the step adds or lengthens."""
    line = add_line(crossword, step.kind, step.faces[0]) if step.line == NONE else step.line + 0
    for slot in range(step.size):
        face, cell = step.faces[slot] + 0, step.sources[slot] + 0
        if cell == WILD:
            crossword.loose[JOKER] -= 1
            cell = add_cell(crossword, face, True)
        elif cell == LOOSE:
            is_joker = crossword.meanings[face] > 0
            crossword.loose[face] -= 1
            crossword.meanings[face] -= is_joker
            cell = add_cell(crossword, face, is_joker)
        join(crossword, line, cell)
    return line


@kernel
def take_back(crossword: Record, step: Record) -> None:
    """Undo the latest step."""
    crossword.line_count -= step.line == NONE
    line = crossword.lines[crossword.line_count if step.line == NONE else step.line]
    for slot in range(step.size - 1, -1, -1):
        line.size -= 1
        cell, source = crossword.cells[line.cells[line.size]], step.sources[slot]
        line.members &= ~member_bit(line.kind, cell.face)
        cell.lines[line.kind] = NONE
        if source >= 0:
            if cell.is_colorless:
                _recolor(crossword, cell, ANY_COLOR)
            continue
        crossword.cell_count -= 1
        crossword.worth -= cell.face // ROW
        crossword.loose[JOKER if source == WILD else cell.face] += 1
        crossword.meanings[cell.face] += source == LOOSE and cell.is_joker
