"""The question that every solver answers: the best legal play for a rack and a table.

A solver is an entry point of two records, this one and its own working memory. It leaves the
question as it found it. Some solvers wrap another, which they reach through a LINK.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, call_with, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.compiler.vectors import WORDS
from rummisim._core.layouts import LAYOUT, MAX_SETS, Layout, copy_layout, count_layout
from rummisim._core.rules import RULES
from rummisim._core.tiles import BAG, Bag, clear, size, value

# What to maximise, the other measure breaking ties. With ANY_PLAY, the first find will do.
MOST_TILES, MOST_POINTS, ANY_PLAY = range(3)

# Each outweighs any total of the measure that only breaks ties.
_TILE_FIRST = 1 << 17
_POINT_FIRST = 1 << 9

BLIND_TURNS = 5.0  # unless a player says otherwise

LINK = struct(address=np.int64, memory=np.intp)
# What a player can find and do in one turn. The limited solver keeps its answers within them.
LIMITS = struct(
    active=np.bool_,
    sets=np.int64,  # the most that it takes apart
    miss=np.float64,  # its chance of stopping short at each further set
    tiles=np.int64,  # the most that it lays
    blind=np.float64,  # the share of the time that it overlooks a number tile
    blind_turns=np.float64,  # how long an oversight lasts on average
    without=np.int64,  # as bits, the techniques that it never finds
    known_plays=LINK,  # to limited/known_plays.py, if there are any
    think_seconds=np.float64,  # NaN for a player with no pace
    lay_seconds=np.float64,
    move_seconds=np.float64,
    # Its luck in this turn.
    roll=np.float64,  # from 0 to 1: how soon it stops short
    may_overlook=np.bool_,
    oversight_key=np.int64,  # the same in every round of a seat's game
    round=np.int64,
)
# Each set of a layout as bits: its codes below 64, and its others.
SET_BITS = np.dtype([(half, np.int64, (MAX_SETS + WORDS,)) for half in ("low", "high")])
SOLVER = struct(
    link=LINK,
    rules=RULES,
    limits=LIMITS,
    turn=np.int64,  # changes with every turn of every game
    # The question. A player who has not opened is answered from the rack alone, unless
    # opening_on_table.py wraps the solver.
    rack=BAG,
    forced=BAG,  # the part of the rack that has to be played
    table=BAG,
    opened=np.bool_,
    objective=np.int64,
    wants_sets=np.bool_,
    glance=np.int64,  # if not 0, a quick legal play will do, from this many states
    ignores_limits=np.bool_,  # of the player who asks
    # Only under `rules.keeps_layout`: the table as it lies, and whether to answer as a novice
    # would, by adding to its sets tile after tile, jokers last. That need not be the best.
    old=LAYOUT,
    extends_only=np.bool_,
    # The answer. For an empty rack, `found` says whether the table splits into sets.
    found=np.bool_,
    played=BAG,
    inexact=np.bool_,  # a better play may exist
    # After a play, with `wants_sets`: the whole table, or only the sets of an opening made from
    # the rack alone. A solver that might not find its play again always fills this in.
    has_layout=np.bool_,
    layout=LAYOUT,
    is_by_steps=np.bool_,  # the limited solver may give this answer again
    set_bits=(SET_BITS, 2),  # working memory for pace.py
)
Link = Record
Limits = Record
SetBits = Record
Solver = Record


@kernel
def solve(solver: Solver) -> int:
    """Answer the solver's question, and return how many tiles are played."""
    return ask(solver.link, solver)


@kernel
def solve_unlimited(solver: Solver) -> int:
    """Solve without the player's limits: for a rival's rack, or to lay out a play already made."""
    was_ignoring, solver.ignores_limits = solver.ignores_limits, True
    played = solve(solver)
    solver.ignores_limits = was_ignoring
    return played


@kernel
def ask(link: Link, solver: Solver) -> int:
    """Put the question to the solver behind a link."""
    solver.inexact = solver.has_layout = False
    call_with(link.address, solver, link.memory)
    return size(solver.played)


@kernel
def sees_layout(solver: Solver) -> bool:
    """Say whether the answer depends on how the table lies, and not just on its tiles."""
    return bool(solver.rules.keeps_layout or (solver.limits.active and not solver.ignores_limits))


@kernel
def set_table(solver: Solver, layout: Layout) -> None:
    copy_layout(solver.old, layout)
    count_layout(solver.table, layout)


@kernel
def clear_table(solver: Solver) -> None:
    clear(solver.table)
    solver.old.count = 0


@kernel
def weight(solver: Solver, points: int) -> int:
    """Weigh a tile of so many points, so that one sum ranks plays by both measures in turn."""
    return _POINT_FIRST * points + 1 if solver.objective == MOST_POINTS else _TILE_FIRST + points


@kernel
def merit(solver: Solver, play: Bag) -> int:
    """Return the total weight of some tiles."""
    tiles, points = size(play), value(play, solver.rules.joker_penalty)
    if solver.objective == MOST_POINTS:
        return _POINT_FIRST * points + tiles
    return _TILE_FIRST * tiles + points
