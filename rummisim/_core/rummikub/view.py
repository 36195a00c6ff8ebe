"""What a player may see, and where it writes its move. A bot is shown this record alone."""

import numpy as np

from rummisim._core.compiler.jit import Record, call_with, entry_point, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.layouts import LAYOUT, copy_layout
from rummisim._core.randomness import RANDOM
from rummisim._core.rules import MAX_PLAYERS, MAX_TILES, RULES
from rummisim._core.rummikub.history import HISTORY
from rummisim._core.solvers.fallback import REPORT
from rummisim._core.solvers.question import LINK, SOLVER, sees_layout, solve
from rummisim._core.solvers.tidy_layout import lay_out
from rummisim._core.tiles import BAG, ROW, add, clear, copy, joker_kind

NO_KEY = UNDECIDED = -1
ASK_PYTHON = -2

# What everyone at the table knows, by seat.
PUBLIC = struct(
    seat=np.int64,  # to move
    turns=np.int64,  # played so far
    pool_size=np.int64,
    passes=np.int64,  # how many have been made in a row
    turns_left=np.int64,  # once the last round has begun, else -1
    rounds=np.int64,  # completed
    first_seat=np.int64,  # of every round; 0 unless the game began at a position
    rack_sizes=(np.int64, MAX_PLAYERS),
    opened=(np.int8, MAX_PLAYERS),
    places=(np.int8, MAX_PLAYERS),  # from 1; 0 while the seat is still playing
    draws=(np.int64, MAX_PLAYERS),
    waits=(np.int64, MAX_PLAYERS),  # turns since the seat last played
    plays=(np.int64, MAX_PLAYERS),
    is_large=np.int64,  # the table has been too large to solve exactly
    table=BAG,
    river_size=np.int64,
    river=(np.int8, MAX_TILES),  # from left to right
)
VIEW = struct(
    player=LINK,  # the bot whose view this is, and its memory
    rules=RULES,
    public=PUBLIC,
    rack=BAG,
    layout=LAYOUT,  # filled in only when some player needs it
    reads_history=np.bool_,
    history=HISTORY,  # as this seat saw it; filled in only if `reads_history`
    unseen=BAG,  # filled in only by `count_unseen`
    random=RANDOM,
    is_judged=np.bool_,  # the player might make an illegal move
    is_users=np.bool_,  # a user's bot, for which failing to play when obliged is an error
    # The move: nothing played is a draw. Without a layout, the game finds one.
    play=BAG,
    has_layout=np.bool_,
    new_layout=LAYOUT,
    fails=np.bool_,  # the play was over the time limit, and is undone
    report=(REPORT, 1),  # the solver's fallbacks; an array, so that it has an address
    key=np.int64,  # the place in the river of a tile that is part of `play`, or NO_KEY
    offered=(np.int8, 2),  # the two tiles of a draw in the river game
    keeps=np.int64,  # which of those is kept, or UNDECIDED, or ASK_PYTHON
    solver=SOLVER,
)
Public = Record
View = Record


@kernel
def choose(view: View) -> None:
    """Have the view's player write its move."""
    call_with(view.player.address, view, view.player.memory)


@kernel
def pose(view: View, objective: int) -> Record:
    """Put the view's position to its solver, for the caller to adjust and solve."""
    solver = view.solver
    copy(solver.rack, view.rack)
    pose_table(view)
    clear(solver.forced)
    solver.opened, solver.objective = view.public.opened[view.public.seat], objective
    return solver


@kernel
def pose_table(view: View) -> None:
    copy(view.solver.table, view.public.table)
    if sees_layout(view.solver):
        copy_layout(view.solver.old, view.layout)


@kernel
def play_solved(view: View) -> int:
    """Solve the question posed and make its answer the move. Return how many tiles that plays."""
    played = solve(view.solver)
    copy(view.play, view.solver.played)
    return played


@kernel
def count_unseen(view: View) -> None:
    """Fill `view.unseen` with the tiles of the pool and the other racks."""
    rules, unseen = view.rules, view.unseen
    clear(unseen)
    for number in range(1, rules.values + 1):
        for color in range(rules.colors):
            unseen[ROW * number + color] = rules.copies
    for each in range(rules.jokers):
        unseen[joker_kind(rules, each)] += 1
    add(unseen, view.rack, -1)
    add(unseen, view.public.table, -1)
    for place in range(view.public.river_size):
        unseen[view.public.river[place]] -= 1


@kernel
def is_last_turn(view: View) -> bool:
    """Say whether `last_round` or `max_rounds` gives the mover no turn after this one."""
    return bool(view.public.turns_left > 0)


@kernel
def smallest_opened_rack(view: View) -> int:
    """Return the size of the smallest rack among the other players who have opened."""
    public, smallest = view.public, MAX_TILES
    for seat in range(view.rules.players):
        if seat != public.seat and public.opened[seat] and public.places[seat] == 0:
            smallest = min(smallest, public.rack_sizes[seat])
    return smallest


@entry_point
def answer(view: View, objective: int) -> bool:
    """Make the best play with the tiles already in `view.play` the move, and lay it out.

    Return whether it is sure to be the best.
    """
    solver = pose(view, objective)
    solver.turn += 1
    copy(solver.forced, view.play)
    played, opened = play_solved(view), solver.opened
    exact = not solver.inexact
    if played > 0:
        lay_out(view.new_layout, view.layout, view.play, opened, solver)
    return exact
