"""The answers to recent problems, by their boards.

Most of a rack fits no set, so once such tiles are dropped, one turn's problem is often the last's.
"""

import numpy as np

from rummisim._core.compiler.jit import Record, inlined, unsigned
from rummisim._core.randomness import scramble
from rummisim._core.solvers.standard.quick.boards import Boards

UNKNOWN = -(1 << 62)

_ENTRIES = 512
_KEY = ("held", "held_twice", "must", "must_twice", "run_pins", "group_pins", "kind")
_ANSWER = ("answer", "answer_twice")  # an opening takes both
MEMO = (np.dtype([(name, np.int64) for name in (*_KEY, *_ANSWER)]), (_ENTRIES,))


@inlined
def look_up(memo: Record, boards: Boards, kind: int) -> Record:
    """Return the problem's entry, whose answer may be UNKNOWN.

    `kind` is negative for an opening. Those have half the entries, since one may ask for a sweep.
    """
    kind = kind << 24 | boards.must_jokers << 16 | boards.jokers << 8 | boards.unpinned
    digest = scramble(boards.held + 3 * boards.held_twice + 5 * boards.must + kind)
    entry = memo[unsigned(digest & _ENTRIES - 2 | (kind < 0))]
    differences = entry.held ^ boards.held | entry.held_twice ^ boards.held_twice
    differences |= entry.must ^ boards.must | entry.must_twice ^ boards.must_twice
    differences |= entry.run_pins ^ boards.run_pins | entry.group_pins ^ boards.group_pins
    entry.answer = UNKNOWN if differences | entry.kind ^ kind else entry.answer
    entry.held, entry.held_twice = boards.held, boards.held_twice
    entry.must, entry.must_twice = boards.must, boards.must_twice
    entry.run_pins, entry.group_pins, entry.kind = boards.run_pins, boards.group_pins, kind
    return entry
