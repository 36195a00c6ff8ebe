"""Fitting one cluster of a crossword onto a real grid.

Runs ascend rightwards and a group has one number, so a cell's column is its number. A run's cells
share a row. All that is left to choose is the order of each group, by backtracking. Cells may touch
only along their lines, or end to end where that just makes a run longer.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import MAX_TILES
from rummisim._core.solvers.french.crosswords import GROUP, NONE, RUN
from rummisim._core.tiles import ROW

CLUSTER_ROWS = 515  # between pinned clusters: no cluster is this tall
ROWS = 1 << 16  # row numbers wrap round at this
_QUICK_TRIES = 150
_FAR = 1 << 40

_BY_CELL = (np.int64, MAX_TILES)
BOARD = struct(
    spots=(np.int16, (ROWS, 16)),  # the index of the cell that lies there, plus 1
    count=np.int64,
    order=_BY_CELL,  # the cluster's cells, each sharing a line with an earlier one
    placed=np.int64,
    tries=np.int64,  # so far, as a measure of effort
    search=np.int64,
    # By cell.
    seen_in=_BY_CELL,  # the last search that reached the cell
    ranks=_BY_CELL,  # each cell's place in `order`
    rows=_BY_CELL,
    tried=_BY_CELL,
)


@kernel
def cell_at(board: Record, number: int, row: int) -> int:
    return int(board.spots[row & ROWS - 1, number] - 1)


@kernel
def put(board: Record, number: int, row: int, cell: int) -> None:
    board.spots[row & ROWS - 1, number] = cell + 1


@kernel
def fits(board: Record, crossword: Record, line_index: int) -> bool:
    """Say whether a quick search finds room for a line's cluster."""
    line, crossings = crossword.lines[line_index], 0
    for place in range(line.size):
        crossings += crossword.cells[line.cells[place]].lines[1 - line.kind] != NONE
    if crossings == 0:
        return True
    fitted = lay_cluster(board, crossword, line.cells[line.size - 1], _QUICK_TRIES)
    lift_cluster(board, crossword)
    return fitted


@kernel
def lay_cluster(board: Record, crossword: Record, start: int, most_tries: int) -> bool:
    """Try to put a cell's cluster on the board. Either way, `lift_cluster` must follow."""
    pinned = _order_cluster(board, crossword, start)
    board.placed = 0
    if pinned == NONE:
        return False
    fixed = max(1, pinned)
    for rank in range(fixed):
        cell = crossword.cells[board.order[rank]]
        top, bottom = _rows_in_reach(board, crossword, cell)
        if not top <= cell.row <= bottom:  # a new line through pinned cells that lie too far apart
            return False
        _place(board, crossword, cell.row)
    last_try = board.tries + most_tries + board.count
    while board.placed < board.count:
        if not _place_next(board, crossword):
            if board.placed == fixed or board.tries > last_try:
                return False
            _lift(board, crossword)
    for index in board.order[fixed : board.count]:
        crossword.cells[index].row = board.rows[index]
    return True


@kernel
def lift_cluster(board: Record, crossword: Record) -> None:
    while board.placed > 0:
        _lift(board, crossword)


@kernel
def _order_cluster(board: Record, crossword: Record, start: int) -> int:
    """List the cluster, pinned cells first. Count those, or return NONE if two grids meet."""
    board.search += 1
    board.count = 0
    _enlist(board, start)
    _spread(board, crossword)
    found, home = board.count, NONE
    board.search += 1
    board.count = 0
    for index in board.order[:found]:
        if crossword.cells[index].home != NONE:
            if home not in (NONE, crossword.cells[index].home):
                return NONE
            home = crossword.cells[index].home
            _enlist(board, index)
    pinned: int = board.count
    if pinned == 0:
        board.count = found
        board.search -= 1
    else:
        _spread(board, crossword)
    return pinned


@kernel
def _enlist(board: Record, index: int) -> None:
    if board.seen_in[index] != board.search:
        board.seen_in[index], board.ranks[index] = board.search, board.count
        board.order[board.count], board.tried[index] = index, 0
        board.count += 1


@kernel
def _enlist_run(board: Record, crossword: Record, index: int) -> None:
    _enlist(board, index)
    if crossword.cells[index].lines[RUN] != NONE:
        run = crossword.lines[crossword.cells[index].lines[RUN]]
        for place in range(run.size):
            _enlist(board, run.cells[place])


@kernel
def _spread(board: Record, crossword: Record) -> None:
    """List all that hangs on the cells listed. A run comes whole, so that it clashes early."""
    for rank in range(board.count):
        _enlist_run(board, crossword, board.order[rank])
    rank = 0
    while rank < board.count:
        cell = crossword.cells[board.order[rank]]
        rank += 1
        if cell.lines[GROUP] != NONE:
            group = crossword.lines[cell.lines[GROUP]]
            for place in range(group.size):
                if board.seen_in[group.cells[place]] != board.search:
                    _enlist_run(board, crossword, group.cells[place])


@kernel
def _place(board: Record, crossword: Record, row: int) -> None:
    index = board.order[board.placed]
    board.rows[index] = row
    put(board, crossword.cells[index].face // ROW, row, index)
    board.placed += 1


@kernel
def _lift(board: Record, crossword: Record) -> None:
    board.placed -= 1
    index = board.order[board.placed]
    put(board, crossword.cells[index].face // ROW, board.rows[index], NONE)


@kernel
def _place_next(board: Record, crossword: Record) -> bool:
    """Give the next cell a row that it has not tried, starting from where it last fitted."""
    index = board.order[board.placed]
    cell = crossword.cells[index]
    top, bottom = _rows_in_reach(board, crossword, cell)
    first = cell.row if top <= cell.row <= bottom else top
    while board.tried[index] <= bottom - top:
        row = first + board.tried[index]
        row -= (bottom - top + 1) * (row > bottom)
        board.tried[index] += 1
        if _has_room(board, crossword, cell, row):
            board.tries += 1
            _place(board, crossword, row)
            return True
    board.tried[index] = 0
    return False


@kernel
def _rows_in_reach(board: Record, crossword: Record, cell: Record) -> tuple[int, int]:
    top, bottom = -_FAR, _FAR
    for kind in (RUN, GROUP):
        if cell.lines[kind] == NONE:
            continue
        line = crossword.lines[cell.lines[kind]]
        reach = line.size - 1 if kind == GROUP else 0
        for mate in line.cells[: line.size]:
            if board.ranks[mate] < board.placed:
                row = board.rows[mate]
                top, bottom = max(top, row - reach), min(bottom, row + reach)
                # Uncrossed members could swap places, so one order of theirs is enough.
                other = crossword.cells[mate]
                if other.lines[RUN] == NONE and cell.lines[RUN] == NONE and other.home == NONE:
                    top = max(top, row + 1)
    return top, bottom


@kernel
def _has_room(board: Record, crossword: Record, cell: Record, row: int) -> bool:
    number, group = cell.face // ROW, cell.lines[GROUP]
    if cell_at(board, number, row) != NONE:
        return False
    for side in (-1, 1):
        index = cell_at(board, number, row + side)
        if index != NONE and (group == NONE or group != crossword.cells[index].lines[GROUP]):
            return False
        index = cell_at(board, number + side, row)
        if index != NONE:
            other = crossword.cells[index]
            in_a_run = cell.lines[RUN] != NONE or other.lines[RUN] != NONE
            if not in_a_run or other.face != cell.face + side * ROW:
                return False
    return True
