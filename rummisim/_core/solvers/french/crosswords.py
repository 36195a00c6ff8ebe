"""A crossword: cells, and the lines that join them, before any cell is given a row.

A cell's *face* is the tile that it is or stands for. A joker that lies only in a group has the
colour ANY_COLOR until a run crosses it. A line is a run or a group, and a cell is in at most one
of each.

A *step* lays a loose tile, and can be taken back. It lengthens a line, a run perhaps by way of one
tile between, or starts a line with two others. Those *fillers* are loose tiles, jokers, or cells to
cross. Longer reaches add nothing: the tile and its two neighbours would make a run of their own.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel, lowest_bit
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import MAX_SETS
from rummisim._core.rules import MAX_TILES, MAX_VALUES, MIN_SET
from rummisim._core.tiles import ANY_COLOR, BAG, CODES, JOKER, ROW, clear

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
    colors=np.int64,  # of the box
    values=np.int64,
    loose=BAG,  # faces still to be laid, and under JOKER the jokers that have none
    meanings=BAG,  # the loose faces that are jokers
    worth=np.int64,  # of the cells, toward an opening
    guesses=np.int64,  # pinned runs that are all jokers, and so were given a colour
    cell_count=np.int64,
    line_count=np.int64,
    cells=(_CELL, MAX_TILES),
    lines=(_LINE, MAX_SETS),
)

_MAX_STEPS = 48  # beyond this, only the cheapest are kept
_NEW_LINE_COST, _CROSSING_COST, _JOKER_COST = 1, 4, 10
_FEW_PLACES = 3

# The first filler is the tile itself.
_FILLERS = struct(count=np.int64, faces=(np.int8, CODES), sources=(np.int16, CODES))
STEPS = struct(count=np.int64, steps=(STEP, _MAX_STEPS), fillers=_FILLERS)


@kernel
def wipe(crossword: Record, rules: Record) -> None:
    crossword.colors, crossword.values = rules.colors, rules.values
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


@kernel
def list_steps(found: Record, crossword: Record, tile: int) -> None:
    found.count = 0
    if tile != JOKER:
        _list_for_face(found, crossword, tile, LOOSE)
        return
    _list_ends(found, crossword)
    if found.count < _FEW_PLACES:
        for number in range(crossword.values, 0, -1):
            for color in range(crossword.colors):
                _list_for_face(found, crossword, ROW * number + color, WILD)


@kernel
def _list_ends(found: Record, crossword: Record) -> None:
    """List the places for a joker at the end of a line."""
    faces, found.fillers.sources[0] = found.fillers.faces, WILD
    for index, line in enumerate(crossword.lines[: crossword.line_count]):
        if line.kind == GROUP:
            faces[0] = ROW * line.shared + ANY_COLOR
            if line.size < crossword.colors:
                _add_step(found, GROUP, index, 0, 0)
            continue
        low = lowest_bit(line.members)
        for number in (low + line.size, low - 1):
            faces[0] = ROW * number + line.shared
            if 1 <= number <= crossword.values:
                _add_step(found, RUN, index, 0, 0)


@kernel
def _list_for_face(found: Record, crossword: Record, face: int, source: int) -> None:
    fillers, jokers = found.fillers, crossword.loose[JOKER] - (source == WILD)
    for kind in (RUN, GROUP):
        fillers.count = 0
        _add_filler(fillers, face, source)
        if kind == RUN:
            _find_run_fillers(fillers, crossword, jokers)
        else:
            _find_group_fillers(fillers, crossword, jokers)
        if source == LOOSE:
            _list_longer_lines(found, crossword, kind)
        for second in range(1, fillers.count):
            for first in range(1, second + 1):
                if _make_a_line(fillers, kind, first, second, jokers):
                    _add_step(found, kind, NONE, first, second)


@kernel
def _add_filler(fillers: Record, face: int, source: int) -> None:
    fillers.faces[fillers.count], fillers.sources[fillers.count] = face, source
    fillers.count += 1


@kernel
def _find_run_fillers(fillers: Record, crossword: Record, jokers: int) -> None:
    number, color = fillers.faces[0] // ROW, fillers.faces[0] % ROW
    for near in range(max(1, number - 2), min(crossword.values, number + 2) + 1):
        face = ROW * near + color
        if near != number and (crossword.loose[face] > 0 or jokers > 0):
            _add_filler(fillers, face, LOOSE if crossword.loose[face] > 0 else WILD)
    for index, cell in enumerate(crossword.cells[: crossword.cell_count]):
        near = cell.face // ROW
        if cell.lines[RUN] == NONE and 0 < abs(near - number) < MIN_SET:
            taken = crossword.lines[cell.lines[GROUP]].members >> color & 1
            if cell.face % ROW == color or (cell.is_colorless and not taken):
                _add_filler(fillers, ROW * near + color, index)


@kernel
def _find_group_fillers(fillers: Record, crossword: Record, jokers: int) -> None:
    own, number = fillers.faces[0], fillers.faces[0] // ROW
    for face in range(ROW * number, ROW * number + crossword.colors):
        if face != own and crossword.loose[face] > 0:
            _add_filler(fillers, face, LOOSE)
    if jokers > 0:
        _add_filler(fillers, ROW * number + ANY_COLOR, WILD)
    for index, cell in enumerate(crossword.cells[: crossword.cell_count]):
        if cell.lines[GROUP] == NONE and cell.face // ROW == number and cell.face != own:
            _add_filler(fillers, cell.face, index)


@kernel
def _list_longer_lines(found: Record, crossword: Record, kind: int) -> None:
    fillers, face = found.fillers, found.fillers.faces[0] + 0
    bit, shared = member_bit(kind, face), face % ROW if kind == RUN else face // ROW
    for index, line in enumerate(crossword.lines[: crossword.line_count]):
        if line.kind != kind or line.shared != shared or line.members & bit:
            continue
        if kind == GROUP:
            if line.size < crossword.colors:
                _add_step(found, GROUP, index, 0, 0)
        elif line.members & (bit << 1 | bit >> 1):
            _add_step(found, RUN, index, 0, 0)
        else:
            between = (line.members << 1 | line.members >> 1) & (bit << 1 | bit >> 1)
            for filler in range(1, fillers.count):
                if member_bit(RUN, fillers.faces[filler]) & between:
                    _add_step(found, RUN, index, filler, 0)


@kernel
def _make_a_line(fillers: Record, kind: int, first: int, second: int, jokers: int) -> bool:
    if (fillers.sources[first] == WILD) + (fillers.sources[second] == WILD) > jokers:
        return False
    one, other = member_bit(kind, fillers.faces[first]), member_bit(kind, fillers.faces[second])
    if kind == GROUP:
        return one & other == 0
    numbers = one | other | member_bit(RUN, fillers.faces[0])
    return numbers >> lowest_bit(numbers) == (1 << MIN_SET) - 1


@kernel
def _add_step(found: Record, kind: int, line: int, first: int, second: int) -> None:
    """Add the step that lays the tile with the fillers `first` and `second`, where not 0."""
    size, cost = 1 + (first > 0) + (second > 0), _NEW_LINE_COST * (line == NONE)
    fillers = found.fillers
    for filler in (first, second):
        source = fillers.sources[filler] if filler else LOOSE
        cost += _CROSSING_COST * (source >= 0) + _JOKER_COST * (source == WILD)
    place = found.count
    if place == _MAX_STEPS:
        place = 0
        for index in range(_MAX_STEPS):
            place = index if found.steps[index].cost > found.steps[place].cost else place
        if found.steps[place].cost <= cost:
            return
    found.count = max(found.count, place + 1)
    step = found.steps[place]
    step.kind, step.size, step.line, step.cost = kind, size, line, cost
    for slot, filler in enumerate((0, first, second)):
        step.faces[slot], step.sources[slot] = fillers.faces[filler], fillers.sources[filler]
