"""How the sweep packs its counts: four bits a colour, of which the top one stays free.

One subtraction then compares every field at once: the free bit survives where there was no borrow.
The kernels here work on one word or on a vector of them.
"""

from rummisim._core.compiler.jit import kernel
from rummisim._core.rules import MAX_COLORS

FIELD = 4
EACH_COLOR = 0x111111
ROW_BITS = FIELD * MAX_COLORS
ALL_FIELDS = (1 << ROW_BITS) - 1
GUARDS = 8 * EACH_COLOR
SEVENS = 7 * EACH_COLOR

# A state is two words in which less is better in every field.
#   debts: ones, short runs, jokers spent      lacks: 7 - runs, loss
_DEBT_GUARDS = GUARDS | GUARDS << ROW_BITS | 1 << 2 * ROW_BITS + 4
_LACK_GUARDS = GUARDS | 1 << 62


@kernel
def field(packed: int, color: int) -> int:
    return packed >> FIELD * color & 7


@kernel
def excess(left: int, right: int) -> int:
    """Return `max(0, left - right)` for every colour."""
    difference = (left | GUARDS) - right
    kept = difference & GUARDS
    return difference & (kept - (kept >> 3))


@kernel
def total(packed: int) -> int:
    """Return the sum over the colours."""
    pairs = (packed + (packed >> FIELD)) & 0x0F0F0F
    return pairs * 0x010101 >> 16 & 0xFF


@kernel
def defenses(debts: int, lacks: int, other_debts: int, other_lacks: int) -> int:
    """Return 0 where the first state beats or equals the other."""
    in_debts = _DEBT_GUARDS & ~((other_debts | _DEBT_GUARDS) - debts)
    return in_debts | _LACK_GUARDS & ~((other_lacks | _LACK_GUARDS) - lacks)
