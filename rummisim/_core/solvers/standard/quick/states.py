"""The quick sweep's states, and taking a vector of them through one number.

A *state* packs three columns (see choices.py) and a bit for each joker spent. Fewer bits are
better. Its *purse* counts the jokers that it has left.
"""

from rummisim._core.compiler.jit import Record, inlined
from rummisim._core.compiler.vectors import Vector, half_popcounts, least
from rummisim._core.rules import MIN_SET
from rummisim._core.solvers.standard.quick.boards import MOST_JOKERS
from rummisim._core.solvers.standard.quick.choices import (
    COLUMN,
    LONE_TILE,
    PADDING,
    RUN_ENDS,
    RUN_PASSES,
    STARVES_GROUP,
    WASTES_TILE,
    added,
    compacted,
)

# Where the fields of a state are.
NEW = 0  # the runs that have one tile so far
SHORT = 8  # those that have one or two, and so must go on
NO_RUN = 16  # the places in which no run can go on
SPENT = 24
# Those of a purse.
LEFT = 0
UNPINNED = 8  # how many of those are not spoken for
RUNS_SEEN = 16  # a column: the runs that it has had at any number
# Those of a row of columns, such as the tiles held from one number on.
HERE, NEXT, AFTER_NEXT = 0, 8, 16
# Those of a *bill*, which has a bit for each joker placed at this number, and for each that the
# short runs will need at the next two.
_PLACED, _OWED = 0, 16
_IN_GROUPS = (1 << MOST_JOKERS) - 1 << PADDING


@inlined
def part(packed: Vector, field: int) -> Vector:
    """Return a field of one byte."""
    return packed >> field & COLUMN


@inlined
def advance(
    state: Vector, purse: Vector, effects: Vector, here: Record, following: Record, values: int
) -> tuple[Vector, Vector, Vector, Vector]:
    """Apply choices to states.

    Return the new states, their purses, the traits that their next choices must lack, and the
    lanes in which the choice is ruled out.
    """
    through = part(effects, RUN_PASSES)
    new = compacted(through & part(state, NO_RUN))
    short = added(new, part(state, NEW))
    purse, spent, spare, is_overdrawn = _pay(purse, effects, new, short, here)

    # Finished runs with nothing ahead to take are forgotten, so that more states compare.
    may_be_placed = (part(purse, UNPINNED) > 0) | part(here.pins, NEXT)
    bridged = part(here.held, AFTER_NEXT) & (part(purse, LEFT) > 0) & may_be_placed
    runs = through & (short | part(here.held, NEXT) | bridged)
    spent_bits = (part(state, SPENT) + 1 << spent) - 1
    state = new << NEW | short << SHORT | (runs ^ COLUMN) << NO_RUN | spent_bits << SPENT

    unwanted = _unwanted(short, runs, spare, following, values + 1 - following.number)
    # A group of one tile and two jokers is needed only where they could not start a run.
    is_lone = effects & (LONE_TILE if here.number + MIN_SET - 1 <= values else 0) > 0
    return state, purse | through << RUNS_SEEN, unwanted, is_overdrawn | is_lone


@inlined
def _pay(
    purse: Vector, effects: Vector, new: Vector, short: Vector, here: Record
) -> tuple[Vector, Vector, Vector, Vector]:
    """Take a choice's jokers out of a purse.

    Return the purse, how many that spends, how many unpinned ones it can spare beyond those that
    it owes, and whether it has too few.
    """
    placed = effects & (part(~here.held, HERE) | _IN_GROUPS)
    owed = (short << HERE | new << NEXT) & ~(here.held >> NEXT)
    bill = placed << _PLACED | owed << _OWED
    on_pins = here.pinned << _PLACED | here.pins >> NEXT << _OWED
    cost, unpinned_cost = half_popcounts(bill), half_popcounts(bill & ~on_pins)
    spent, unpinned_spent = part(cost, _PLACED), part(unpinned_cost, _PLACED)
    slack = part(purse, LEFT) - spent - (cost >> _OWED)
    unpinned_slack = part(purse, UNPINNED) - unpinned_spent - (unpinned_cost >> _OWED)
    purse = purse - (spent << LEFT | unpinned_spent << UNPINNED)
    return purse, spent, least(slack, unpinned_slack), slack | unpinned_slack < 0


@inlined
def _unwanted(short: Vector, runs: Vector, spare: Vector, at: Record, remaining: int) -> Vector:
    """Return the traits that make a choice at a number illegal, too dear, or no better."""
    held, held_next = part(at.held, HERE), part(at.held, NEXT)
    held_after = part(at.held, AFTER_NEXT)
    second, third = held_next | part(at.pins, NEXT), held_after | part(at.pins, AFTER_NEXT)
    starts = second & third | (second | third) & (spare > 0) | (spare > 1)
    too_many = ~added(runs, starts & (COLUMN if remaining >= MIN_SET else 0))
    # A joker extends a short run or bridges a gap. It leads a run only where it could not trail it.
    idle_joker = ~(short | runs & held_next | (COLUMN if remaining == MIN_SET else held))
    dead_end = runs & ~(short | held_next | held_after)
    passing = (too_many | idle_joker) & COLUMN
    return (
        passing << RUN_PASSES | short << RUN_ENDS | runs << WASTES_TILE | dead_end << STARVES_GROUP
    )
