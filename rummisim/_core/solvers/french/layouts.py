"""Between crosswords and layouts."""

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.layouts import add_set, add_to_set
from rummisim._core.rules import MAX_VALUES, SINGLE_RUN
from rummisim._core.solvers.french import crosswords, grid_fit
from rummisim._core.solvers.french.crosswords import GROUP, NONE, RUN
from rummisim._core.solvers.french.grid_fit import cell_at, put
from rummisim._core.tiles import ANY_COLOR, JOKER, ROW

_PATIENT_TRIES = 5_000


@kernel
def cluster_end(layout: Record, first: int) -> int:
    """Return the index after the last set of the cluster that starts at `first`."""
    end = first + 1
    while end < layout.count and layout.joined[end]:
        end += 1
    return end


@kernel
def write_layout(layout: Record, board: Record, crossword: Record) -> bool:
    """Fill a layout with a crossword, or return False if some cluster finds no room."""
    layout.count, before = 0, board.search
    for index in range(crossword.cell_count):
        if board.seen_in[index] <= before:
            fitted = grid_fit.lay_cluster(board, crossword, index, _PATIENT_TRIES)
            if fitted:
                _write_cluster(layout, board, crossword)
            grid_fit.lift_cluster(board, crossword)
            if not fitted:
                return False
    return True


@kernel
def write_board(layout: Record, board: Record, crossword: Record) -> None:
    """Fill a layout with pinned clusters that are all on the board."""
    layout.count, home = 0, NONE
    for first in range(crossword.cell_count):
        if crossword.cells[first].home > home:
            board.count, home = 0, crossword.cells[first].home
            for index in range(first, crossword.cell_count):
                board.order[board.count], board.rows[index] = index, crossword.cells[index].row
                board.count += crossword.cells[index].home == home
            _write_cluster(layout, board, crossword)


@kernel
def _write_cluster(layout: Record, board: Record, crossword: Record) -> None:
    """Read the sets off the board, where runs that meet end to end have become one."""
    first, left, top = layout.count, MAX_VALUES, board.rows[board.order[0]]
    for cell in board.order[: board.count]:
        left, top = min(left, crossword.cells[cell].face // ROW), min(top, board.rows[cell])
    for cell in board.order[: board.count]:
        number, row = crossword.cells[cell].face // ROW, board.rows[cell]
        for down in (0, 1):
            across = 1 - down
            starts = cell_at(board, number - across, row - down) == NONE
            if starts and cell_at(board, number + across, row + down) != NONE:
                index = add_set(layout)
                layout.joined[index], layout.vertical[index] = index > first, down
                layout.x[index], layout.y[index] = number - left, row - top
                _write_set(layout, board, crossword, number, row)


@kernel
def _write_set(layout: Record, board: Record, crossword: Record, number: int, row: int) -> None:
    index, down = layout.count - 1, layout.vertical[layout.count - 1] + 0
    while cell_at(board, number, row) != NONE:
        if down and max(cell_at(board, number - 1, row), cell_at(board, number + 1, row)) != NONE:
            layout.crossed[index] |= 1 << layout.sizes[index]
        cell = crossword.cells[cell_at(board, number, row)]
        add_to_set(layout, index, JOKER if cell.is_joker else cell.face)
        number, row = number + 1 - down, row + down


@kernel
def pin_layout(crossword: Record, board: Record, layout: Record, rules: Record, guess: int) -> bool:
    """Make a layout the crossword, every cell pinned. Return whether it has only one reading.

    A run of jokers has no colour, and a cluster of jokers no numbers: `guess` chooses them.
    """
    # At most two runs are all jokers, so these guesses include every choice of colours.
    for other_guess in range(guess, guess + rules.colors**2):
        crosswords.wipe(crossword, rules)
        for first in range(layout.count):
            if first == 0 or not layout.joined[first]:
                _pin_cluster(crossword, board, layout, first, other_guess)
        if _colors_differ(crossword):
            is_certain = crossword.guesses == 0
            for line in crossword.lines[: crossword.line_count]:
                is_certain &= line.members != 0  # or it is a group of jokers
            return bool(is_certain)
    raise ValueError("the table is not a valid grid")


@kernel
def _pin_cluster(crossword: Record, board: Record, layout: Record, first: int, guess: int) -> None:
    """Add a cluster's cells and lines, and count the colours that it takes a guess at."""
    end, colors = cluster_end(layout, first), crossword.colors
    shift, first_cell = _number_shift(layout, first, end, crossword, guess), crossword.cell_count
    home = crossword.cells[first_cell - 1].home + 1 if first_cell else 0
    for kind in (RUN, GROUP):  # runs first: they give the jokers in them a colour
        for index in range(first, end):
            if layout.vertical[index] != kind:
                continue
            color = ANY_COLOR if kind == GROUP else _run_color(layout, index)
            if kind == RUN and color == ANY_COLOR:
                color = (guess // colors if crossword.guesses else guess) % colors
                crossword.guesses += 1
            number, row = layout.x[index] + shift, layout.y[index] + grid_fit.CLUSTER_ROWS * home
            line = crosswords.add_line(crossword, kind, ROW * number + color)
            for tile in layout.sets[index, : layout.sizes[index]]:
                if cell_at(board, number, row) == NONE:
                    face = tile or ROW * number + color
                    cell = crosswords.add_cell(crossword, face, tile == JOKER)
                    crossword.cells[cell].home, crossword.cells[cell].row = home, row
                    put(board, number, row, cell)
                crosswords.join(crossword, line, cell_at(board, number, row))
                number, row = number + 1 - kind, row + kind
    for pinned in crossword.cells[first_cell : crossword.cell_count]:
        put(board, pinned.face // ROW, pinned.row, NONE)


@kernel
def _number_shift(layout: Record, first: int, end: int, crossword: Record, guess: int) -> int:
    """Return what to add to an `x` of this cluster to get the number that lies there."""
    left = right = layout.x[first] + 0
    for index in range(first, end):
        for place in range(layout.sizes[index]):
            x = layout.x[index] + (0 if layout.vertical[index] else place)
            if layout.sets[index, place] != JOKER:
                return int(layout.sets[index, place] // ROW - x)
            left, right = min(left, x), max(right, x)
    return int(1 - left + guess // crossword.colors**2 % (crossword.values - (right - left)))


@kernel
def _run_color(layout: Record, index: int) -> int:
    for tile in layout.sets[index, : layout.sizes[index]]:
        if tile != JOKER:
            return int(tile % ROW)
    return ANY_COLOR


@kernel
def _colors_differ(crossword: Record) -> bool:
    for index in range(crossword.line_count):
        line, total = crossword.lines[index], 0
        for place in range(line.size):
            total += crosswords.member_bit(line.kind, crossword.cells[line.cells[place]].face)
        if total != line.members:
            return False
    return True


@kernel
def spread_sets(layout: Record, sets: Record, rules: Record, is_opening: bool) -> None:
    """Lay plain sets as clusters of their own, each in the reading that is worth most."""
    layout.count = 0
    for index in range(sets.count):
        size, low, high, real = sets.sizes[index] + 0, rules.values + 0, 0, 0
        for tile in sets.sets[index, :size]:
            if tile != JOKER:
                low, high, real = min(low, tile // ROW), max(high, tile // ROW), real + 1
        start = min(low, rules.values - size + 1)
        is_group = low == high
        if real <= 1:
            must_run = size > rules.colors or (is_opening and rules.opening_sets == SINGLE_RUN)
            is_group = start < 1 or (2 * low > 2 * start + size - 1 and not must_run)
        added = add_set(layout)
        layout.vertical[added] = is_group
        for _ in range(size):
            add_to_set(layout, added, JOKER)
        for place, tile in enumerate(sets.sets[index, :size]):
            if tile != JOKER:
                layout.sets[added, place if is_group else tile // ROW - start] = tile
