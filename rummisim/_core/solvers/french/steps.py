"""The steps that would lay a loose tile.

It can lengthen a line, a run perhaps by way of one tile between, or start a line with two others.
Those *fillers* are loose tiles, jokers, or cells to cross. Longer reaches add nothing: the tile and
its two neighbours would make a run of their own.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel, lowest_bit
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import MIN_SET
from rummisim._core.solvers.french.crossword import GROUP, LOOSE, NONE, RUN, STEP, WILD, member_bit
from rummisim._core.tiles import ANY_COLOR, CODES, JOKER, ROW

_MAX_STEPS = 48  # beyond this, only the cheapest are kept
_NEW_LINE_COST, _CROSSING_COST, _JOKER_COST = 1, 4, 10
_FEW_PLACES = 3

STEPS = struct(count=np.int64, steps=(STEP, _MAX_STEPS))
# The first filler is the tile itself.
FILLERS = struct(count=np.int64, faces=(np.int8, CODES), sources=(np.int16, CODES))


@kernel
def list_steps(found: Record, fillers: Record, crossword: Record, tile: int, rules: Record) -> None:
    found.count = 0
    if tile != JOKER:
        _list_for_face(found, fillers, crossword, tile, LOOSE, rules)
        return
    _list_ends(found, fillers, crossword, rules)
    if found.count < _FEW_PLACES:
        for number in range(rules.values, 0, -1):
            for color in range(rules.colors):
                _list_for_face(found, fillers, crossword, ROW * number + color, WILD, rules)


@kernel
def _list_ends(found: Record, fillers: Record, crossword: Record, rules: Record) -> None:
    """List the places for a joker at the end of a line."""
    fillers.sources[0] = WILD
    for index in range(crossword.line_count):
        line = crossword.lines[index]
        if line.kind == GROUP:
            fillers.faces[0] = ROW * line.shared + ANY_COLOR
            if line.size < rules.colors:
                _add_step(found, fillers, GROUP, index, 0, 0)
            continue
        low = lowest_bit(line.members)
        for number in (low + line.size, low - 1):
            fillers.faces[0] = ROW * number + line.shared
            if 1 <= number <= rules.values:
                _add_step(found, fillers, RUN, index, 0, 0)


@kernel
def _list_for_face(
    found: Record, fillers: Record, crossword: Record, face: int, source: int, rules: Record
) -> None:
    jokers = crossword.loose[JOKER] - (source == WILD)
    for kind in (RUN, GROUP):
        fillers.count = 0
        _add_filler(fillers, face, source)
        if kind == RUN:
            _find_run_fillers(fillers, crossword, jokers, rules)
        else:
            _find_group_fillers(fillers, crossword, jokers, rules)
        if source == LOOSE:
            _list_longer_lines(found, fillers, crossword, kind, rules)
        for second in range(1, fillers.count):
            for first in range(1, second + 1):
                if _make_a_line(fillers, kind, first, second, jokers):
                    _add_step(found, fillers, kind, NONE, first, second)


@kernel
def _add_filler(fillers: Record, face: int, source: int) -> None:
    fillers.faces[fillers.count], fillers.sources[fillers.count] = face, source
    fillers.count += 1


@kernel
def _find_run_fillers(fillers: Record, crossword: Record, jokers: int, rules: Record) -> None:
    number, color = fillers.faces[0] // ROW, fillers.faces[0] % ROW
    for near in range(max(1, number - 2), min(rules.values, number + 2) + 1):
        face = ROW * near + color
        if near != number and (crossword.loose[face] > 0 or jokers > 0):
            _add_filler(fillers, face, LOOSE if crossword.loose[face] > 0 else WILD)
    for index in range(crossword.cell_count):
        cell = crossword.cells[index]
        near = cell.face // ROW
        if cell.lines[RUN] == NONE and 0 < abs(near - number) < MIN_SET:
            taken = crossword.lines[cell.lines[GROUP]].members >> color & 1
            if cell.face % ROW == color or (cell.is_colorless and not taken):
                _add_filler(fillers, ROW * near + color, index)


@kernel
def _find_group_fillers(fillers: Record, crossword: Record, jokers: int, rules: Record) -> None:
    own, number = fillers.faces[0], fillers.faces[0] // ROW
    for face in range(ROW * number, ROW * number + rules.colors):
        if face != own and crossword.loose[face] > 0:
            _add_filler(fillers, face, LOOSE)
    if jokers > 0:
        _add_filler(fillers, ROW * number + ANY_COLOR, WILD)
    for index in range(crossword.cell_count):
        cell = crossword.cells[index]
        if cell.lines[GROUP] == NONE and cell.face // ROW == number and cell.face != own:
            _add_filler(fillers, cell.face, index)


@kernel
def _list_longer_lines(
    found: Record, fillers: Record, crossword: Record, kind: int, rules: Record
) -> None:
    face = fillers.faces[0] + 0
    bit, shared = member_bit(kind, face), face % ROW if kind == RUN else face // ROW
    for index in range(crossword.line_count):
        line = crossword.lines[index]
        if line.kind != kind or line.shared != shared or line.members & bit:
            continue
        if kind == GROUP:
            if line.size < rules.colors:
                _add_step(found, fillers, GROUP, index, 0, 0)
        elif line.members & (bit << 1 | bit >> 1):
            _add_step(found, fillers, RUN, index, 0, 0)
        else:
            between = (line.members << 1 | line.members >> 1) & (bit << 1 | bit >> 1)
            for filler in range(1, fillers.count):
                if member_bit(RUN, fillers.faces[filler]) & between:
                    _add_step(found, fillers, RUN, index, filler, 0)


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
def _add_step(
    found: Record, fillers: Record, kind: int, line: int, first: int, second: int
) -> None:
    """Add the step that lays the tile with the fillers `first` and `second`, where not 0."""
    size, cost = 1 + (first > 0) + (second > 0), _NEW_LINE_COST * (line == NONE)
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
