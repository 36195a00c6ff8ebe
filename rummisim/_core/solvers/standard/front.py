"""Turning candidates into states, and keeping those that no other beats.

States join the front one at a time, and the last fills the gap of one that falls. That order
decides among equally good plays, so vectors only sift out the candidates that would not join.
"""

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, inlined, lowest_bit, popcount, unsigned
from rummisim._core.compiler.vectors import (
    WORDS,
    Vector,
    gather,
    lane_numbers,
    least,
    least_lane,
    load,
    store,
    true_lanes,
)
from rummisim._core.rules import MAX_VALUES, MIN_SET
from rummisim._core.solvers.standard.candidates import PADDED_BIAS, fewest_real_tiles
from rummisim._core.solvers.standard.limits import MAX_FRONT
from rummisim._core.solvers.standard.options import (
    CHARGED,
    GROUPS,
    PADDED,
    PARENT,
    SPENT,
    THROUGH,
    UNPLAYED,
)
from rummisim._core.solvers.standard.packed import ALL_FIELDS, ROW_BITS, SEVENS, defenses, excess

_HOPELESS = 1 << 60  # a value of `lacks` that beats no real state
_INDEX_BITS = MAX_FRONT.bit_length()


@inlined
def keep_front(sweep: Record, rules: Record, number: int, count: int, width: int) -> int:
    """Make the front from `count` candidates, within `width` states, and return its size."""
    trail = sweep.trail_starts[unsigned(number)]
    if width == 1:
        return _keep_one(sweep, rules, number, count)
    kept = start = 0
    while start < count:
        debts, lacks, waiting = _make_states(sweep, rules, number, start, count - start)
        # Once a state is dropped for lack of room, those that it would beat may join after all.
        has_room = kept + popcount(waiting) <= width
        if has_room and kept + popcount(waiting) > 1:
            waiting &= ~_beaten_in_advance(sweep, kept, debts, lacks)
        for place in bits_of(waiting):
            lane = unsigned(place)
            debt, lack = sweep.new_debts[lane], sweep.new_lacks[lane]
            if has_room or not _is_beaten(sweep, kept, debt, lack):
                kept = _drop_beaten(sweep, trail, kept, debt, lack)
                _put(sweep, trail, kept, debt, lack, sweep.new_steps[lane])
                kept += 1
                if kept > width:
                    kept = _drop_worst(sweep, trail, kept)
        start += WORDS
    sweep.steps += count * (kept + 8)
    return kept


@inlined
def _keep_one(sweep: Record, rules: Record, number: int, count: int) -> int:
    """Do the same for a front of one state, which a glance mostly has, without its branches."""
    debt, lack, step, cost = ALL_FIELDS, _HOPELESS, 0, _HOPELESS
    start, narrowed = 0, False
    while start < count:
        _, _, waiting = _make_states(sweep, rules, number, start, count - start)
        while waiting:
            lane, waiting = unsigned(lowest_bit(waiting)), waiting & waiting - 1
            new_debt, new_lack = sweep.new_debts[lane], sweep.new_lacks[lane]
            new_cost = _cost(sweep, new_lack, sweep.new_steps[lane])
            joins = defenses(debt, lack, new_debt, new_lack) != 0
            is_alone = (defenses(new_debt, new_lack, debt, lack) == 0) | (lack == _HOPELESS)
            narrowed |= joins & ~is_alone  # type: ignore[assignment]
            taken = -int(joins & (is_alone | (new_cost <= cost)))
            debt, lack = debt ^ (debt ^ new_debt) & taken, lack ^ (lack ^ new_lack) & taken
            step ^= (step ^ sweep.new_steps[lane]) & taken
            cost ^= (cost ^ new_cost) & taken
        start += WORDS
    kept = int(lack != _HOPELESS)
    _put(sweep, sweep.trail_starts[unsigned(number)], 0, debt, lack, step)
    sweep.narrowed |= narrowed
    sweep.steps += count * (kept + 8)
    return kept


@inlined
def _make_states(
    sweep: Record, rules: Record, number: int, at: int, count: int
) -> tuple[Vector, Vector, int]:
    """Fill `new_*` from a vector of candidates. Return the states, and as bits the legal ones."""
    steps = load(sweep.candidates, at)
    parents = steps >> PARENT & MAX_FRONT - 1
    old_debts, old_lacks = gather(sweep.old_debts, parents), gather(sweep.old_lacks, parents)
    padding = (steps >> PADDED & 31) - PADDED_BIAS - (steps >> CHARGED & 15)
    padding = padding & (padding > 0)
    steps = steps + (padding << SPENT) + (padding << CHARGED)
    loss = (old_lacks >> ROW_BITS) + (steps >> UNPLAYED & 31) * sweep.weights[unsigned(number)]
    most_padding = (steps >> GROUPS & 7) << MIN_SET - 1 - fewest_real_tiles(rules, number)
    is_legal = ~(padding > most_padding) & (sweep.best > loss) & (count > lane_numbers(steps))

    through, spent = steps >> THROUGH & ALL_FIELDS, steps >> SPENT & 15
    ones = excess(through, ~old_lacks & SEVENS)
    short = ones + (old_debts & ALL_FIELDS)
    # Finished runs with nothing ahead to take are forgotten, so that more states compare.
    next1, next2 = sweep.columns[unsigned(number + 1)], sweep.columns[unsigned(number + 2)]
    ahead = next1 + (excess(next2, next1) & ~(spent == sweep.jokers))
    runs = through - excess(through, ahead + excess(short, ahead))
    debts = ones | short << ROW_BITS | spent << 2 * ROW_BITS
    lacks = (SEVENS - runs | loss << ROW_BITS) & is_legal | _HOPELESS & ~is_legal
    store(sweep.new_debts, 0, debts)
    store(sweep.new_lacks, 0, lacks)
    store(sweep.new_steps, 0, steps)
    return debts, lacks, true_lanes(is_legal)


@inlined
def _beaten_in_advance(sweep: Record, count: int, debts: Vector, lacks: Vector) -> int:
    """Return as bits the new states that the front beats, or that an earlier new one does."""
    weakest, index = debts | -1, 0
    for lane in range(WORDS - 1):
        against = defenses(sweep.new_debts[lane], sweep.new_lacks[lane], debts, lacks)
        weakest = least(weakest, against | (lane + 1 > lane_numbers(debts)))
    while index < count:
        against = defenses(sweep.debts[unsigned(index)], sweep.lacks[unsigned(index)], debts, lacks)
        weakest, index = least(weakest, against), index + 1
    return true_lanes(weakest == 0)


@inlined
def _in_use(states: int) -> int:
    return (1 << min(states, WORDS)) - 1


@inlined
def _is_beaten(sweep: Record, count: int, debts: int, lacks: int) -> bool:
    beating = start = 0
    while start < count:
        against = defenses(load(sweep.debts, start), load(sweep.lacks, start), debts, lacks)
        beating |= true_lanes(against == 0) & _in_use(count - start)
        start += WORDS
    return beating != 0


@inlined
def _drop_beaten(sweep: Record, trail: int, count: int, debts: int, lacks: int) -> int:
    start = 0
    while start < count:
        against = defenses(debts, lacks, load(sweep.debts, start), load(sweep.lacks, start))
        beaten = true_lanes(against == 0) & _in_use(count - start)
        if beaten:
            count = _remove(sweep, trail, count, start + lowest_bit(beaten))
        else:
            start += WORDS
    return count


@inlined
def _put(sweep: Record, trail: int, index: int, debts: int, lacks: int, step: int) -> None:
    """Write whole vectors, since the processor stalls on reading one that was written in part."""
    start = index & -WORDS
    old_debts, old_lacks = load(sweep.debts, start), load(sweep.lacks, start)
    is_here = lane_numbers(old_debts) == index - start
    store(sweep.debts, start, debts & is_here | old_debts & ~is_here)
    store(sweep.lacks, start, lacks & is_here | old_lacks & ~is_here)
    sweep.trail[unsigned(trail + index)] = step


@inlined
def _remove(sweep: Record, trail: int, count: int, index: int) -> int:
    last = unsigned(count - 1)
    step = sweep.trail[unsigned(trail + count - 1)]
    _put(sweep, trail, index, sweep.debts[last], sweep.lacks[last], step)
    return count - 1


@inlined
def _drop_worst(sweep: Record, trail: int, count: int) -> int:
    """Narrow the front by its least promising state."""
    sweep.narrowed = True
    worst, start = load(sweep.lacks, 0) | -1, 0
    while start < count:
        costs = _cost(sweep, load(sweep.lacks, start), load(sweep.trail, trail + start))
        places = lane_numbers(costs) + start
        worst = least(worst, ~costs << _INDEX_BITS | places | (places > count - 1))
        start += WORDS
    return _remove(sweep, trail, count, least_lane(worst) & (1 << _INDEX_BITS) - 1)


@inlined
def _cost(sweep: Record, lacks: Vector, step: Vector) -> Vector:
    """Return a state's loss, counting each joker that it has spent or owes as two tiles."""
    return (lacks >> ROW_BITS) + (step >> CHARGED & 15) * (2 * sweep.weights[MAX_VALUES // 2])
