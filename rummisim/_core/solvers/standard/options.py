"""What one colour can do at one number: the table behind the sweep.

A colour's state is three counts of its open runs: `ones` have one tile, `short` have one or two,
and `runs` counts them all. An option says how many runs pass through this number. Real tiles go to
the runs first and jokers fill the rest; of what remains, each group takes one.

Options are built on first use for each *situation* (tiles held, tiles that must be played, tiles
held at the next two numbers, and where in the sweep we are), then for each state and group count.
They are in order of cost, so those that a state can afford come first.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, kernel, unsigned
from rummisim._core.compiler.vectors import WORDS
from rummisim._core.rules import MAX_COPIES

# An option and a partly expanded state share this layout, so choosing an option is one addition.
# The two budgets are biased so that overspending carries into their top bit.
UNPLAYED = 0  # tiles left on the rack, 5 bits
SPENT = 5  # jokers placed so far, 4 bits
CHARGED = 9  # a budget: SPENT, and the jokers that short runs will need, 5 bits
PADDED = 14  # a budget: CHARGED, and the tiles that this number's groups lack, less any surplus
GROUPS = 20  # groups formed at this number, 3 bits
RESERVED = 23  # which reserved jokers (see sweep.py) are still counted in the budgets, 3 bits
THROUGH = 26  # runs through this number, 4 bits a colour
PARENT = 50  # the state that this one came from

NO_OPTION = 1 << CHARGED + 4
OVER_BUDGET = NO_OPTION | 1 << PADDED + 5

# A joker that leads a run could trail it instead, except where the run would pass the last number.
EARLY, LATE, NO_STARTS = range(3)

_RADIX = MAX_COPIES + 1
_SITUATIONS = 3 * _RADIX**4
_STATES = _RADIX * (_RADIX + 1) * (_RADIX + 2) // 6
OPTION_FIELDS = [
    ("options_ready", np.int8, (_SITUATIONS,)),
    ("options", np.int32, (_SITUATIONS * _STATES * _RADIX**2 + WORDS,)),
]
# Tables of eight bytes, which a shift looks up in every lane of a vector at once.
_TRIANGLE = sum(n * (n + 1) // 2 << 8 * n for n in range(8))
_PYRAMID = sum(n * (n + 1) * (n + 2) // 6 << 8 * n for n in range(8))


@kernel
def state_index(ones: int, short: int, runs: int) -> int:
    """Number the states with `ones <= short <= runs` from 0, without gaps."""
    return (_PYRAMID >> 8 * runs & 0xFF) + (_TRIANGLE >> 8 * short & 0xFF) + ones


@kernel
def jokers_owed(ones: int, short: int, held: int, held_next: int) -> int:
    """Return how many jokers the short runs need at this number and the next."""
    return max(0, short - held) + max(0, ones - held_next)


@inlined
def find_options(
    sweep: Record, radix: int, stage: int, held: int, must: int, next1: int, next2: int
) -> int:
    """Return where a situation's options start. `radix` is one more than the copies."""
    situation = (((stage * radix + next2) * radix + next1) * radix + held) * radix + must
    start = situation * state_index(0, 0, radix) * radix * radix
    if not sweep.options_ready[unsigned(situation)]:
        sweep.options_ready[situation] = True
        _build(sweep, start, radix, stage, held, must, next1, next2)
    return start


@kernel
def _build(
    sweep: Record, at: int, radix: int, stage: int, held: int, must: int, next1: int, next2: int
) -> None:
    for runs in range(radix):
        for short in range(runs + 1):
            for ones in range(short + 1):
                for groups in range(radix):
                    found = 0
                    # More runs at once than there are copies never saves a joker.
                    for through in range(short, radix):
                        if through + groups >= must and _is_sensible(
                            stage, through, short, runs, held, groups, next1, next2
                        ):
                            sweep.options[at + found] = _option(
                                through, ones, short, runs, held, groups, next1, next2
                            )
                            found += 1
                    for unused in range(found, radix):
                        sweep.options[at + unused] = NO_OPTION
                    at += radix


@kernel
def _is_sensible(
    stage: int, through: int, short: int, runs: int, held: int, groups: int, next1: int, next2: int
) -> bool:
    """Say whether an option is worth keeping, since no other is plainly as good."""
    if through > max(short, next1, next2) and through + groups > held and through <= runs:
        return False  # extends a run that can go no further, with a tile that a group would take
    if through < runs and through + groups < held:
        return False  # leaves a tile that a finished run would take for nothing
    if through > runs:
        return stage == LATE or (stage == EARLY and through <= held)
    # A joker extends a finished run only to bridge a gap of one.
    return through <= max(held, short, next1)


@kernel
def _option(
    through: int, ones: int, short: int, runs: int, held: int, groups: int, next1: int, next2: int
) -> int:
    started = max(0, through - runs)
    spent = max(0, through - held)
    loose = max(0, held - through)
    grouped = min(groups, loose)
    forgone = min(groups, max(0, held - short)) - grouped
    owed = jokers_owed(started, ones + started, next1, next2)
    charged = spent + owed - jokers_owed(ones, short, held, next1)
    budgets = charged << CHARGED | (charged + forgone) << PADDED
    return (loose - grouped) << UNPLAYED | spent << SPENT | budgets | through << THROUGH
