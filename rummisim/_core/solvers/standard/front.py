"""From the sweep's front at one number to its front at the next.

Each state is expanded into *candidates*: groups first, then each colour. A candidate is one word,
laid out as in options.py. Those that no other beats join the new front one at a time, and the last
fills the gap of one that falls. That order decides among equally good plays, so vectors only sift
out the candidates that would not join.
"""

from rummisim._core.compiler import vectors
from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, inlined, kernel, lowest_bit, popcount, unsigned
from rummisim._core.compiler.vectors import WORDS, Vector, lane_numbers, load, store, true_lanes
from rummisim._core.rules import MAX_VALUES, MIN_SET, NO_WRAP
from rummisim._core.solvers.standard import options, packed
from rummisim._core.solvers.standard.limits import MAX_CANDIDATES, MAX_FRONT
from rummisim._core.solvers.standard.options import CHARGED, GROUPS, PADDED, PARENT, SPENT
from rummisim._core.solvers.standard.packed import FIELD, ROW_BITS, defenses, excess, field
from rummisim._core.tiles import ROW

STAGGER = 72  # keeps arrays of a power of two in size from competing for one cache line
_PADDED_BIAS = 16  # how far the bias of PADDED exceeds that of CHARGED
_JOKER_FIELDS = 15 << SPENT | 15 << CHARGED | 7 << options.RESERVED

_HOPELESS = 1 << 60  # a value of `lacks` that beats no real state
_INDEX_BITS = MAX_FRONT.bit_length()


@inlined
def list_candidates(sweep: Record, rules: Record, number: int, count: int) -> int:
    """Expand a front of `count` states, and return how many candidates that makes."""
    busy = _take_front(sweep, rules, number, count)
    made = _choose_groups(sweep, rules, number, count)
    for bit in bits_of(busy):
        made = _choose_runs(sweep, rules, number, bit // FIELD, made)
    return made


@kernel
def _fewest_real_tiles(rules: Record, number: int) -> int:
    """A group of one tile and two jokers is needed only where they could not start a run."""
    return 2 if number <= rules.values - 2 else 1


@inlined
def _take_front(sweep: Record, rules: Record, number: int, count: int) -> int:
    """Make each state a candidate. Mark by their free bits the colours with a tile or a run."""
    busy = sweep.columns[unsigned(number)]
    if number >= rules.values - 2 and sweep.jokers > 0:
        busy |= sweep.columns[number + 1] | sweep.columns[number + 2]  # a joker may lead a run
    trail = sweep.trail_starts[unsigned(number - 1)]
    due, start = sweep.reserves_due[unsigned(number)] << options.RESERVED, 0
    while start < count:
        debts, lacks = load(sweep.debts, start), load(sweep.lacks, start)
        store(sweep.old_debts, start, debts)
        store(sweep.old_lacks, start, lacks)
        parents = lane_numbers(debts) + start
        for color in range(rules.colors):
            runs = field(~lacks, color)
            state = options.state_index(field(debts, color), field(debts >> ROW_BITS, color), runs)
            store(sweep.states[unsigned(color)], start, state * (rules.copies + 1) ** 2)
            busy |= int(true_lanes((runs > 0) & (count > parents)) != 0) << FIELD * color
        jokers = load(sweep.trail, trail + start) & _JOKER_FIELDS
        released = jokers & due
        jokers = jokers - released - (vectors.popcounts(released) << CHARGED)
        padded = (jokers >> CHARGED & 15) + _PADDED_BIAS
        store(sweep.candidates, start, jokers | padded << PADDED | parents << PARENT)
        start += WORDS
    return int(busy + packed.SEVENS & packed.GUARDS)


@inlined
def _choose_groups(sweep: Record, rules: Record, number: int, count: int) -> int:
    """Pair each state of the front with each number of groups that it can afford."""
    made = count
    column, fewest = sweep.columns[unsigned(number)], _fewest_real_tiles(rules, number)
    for groups in range(1, rules.copies + 1):
        # No more groups are needed than the fullest colour fills.
        if excess(column, (groups - 1) * packed.EACH_COLOR) == 0:
            break
        if packed.total(column - excess(column, groups * packed.EACH_COLOR)) < fewest * groups:
            break
        start = 0
        while start < count:
            loose = excess(column, load(sweep.old_debts, start) >> ROW_BITS & packed.ALL_FIELDS)
            grouped = packed.total(loose - excess(loose, groups * packed.EACH_COLOR))
            candidates = load(sweep.candidates, start) + (groups << GROUPS)
            candidates = candidates + (MIN_SET * groups - grouped << PADDED)
            is_fit = (candidates & options.OVER_BUDGET == 0) & (grouped > fewest * groups - 1)
            chosen = true_lanes(is_fit & (count - start > lane_numbers(loose)))
            vectors.store_chosen(sweep.candidates, made, candidates, chosen)
            made, start = made + popcount(chosen), start + WORDS
    return made


@inlined
def _choose_runs(sweep: Record, rules: Record, number: int, color: int, count: int) -> int:
    """Expand the candidates by one colour's options, and return how many there are then."""
    radix = rules.copies + 1
    tile = unsigned(ROW * number + color)
    next1 = sweep.held[unsigned(ROW * (number + 1) + color)]
    next2 = sweep.held[unsigned(ROW * (number + 2) + color)]
    stage = options.EARLY if number < rules.values - 2 else options.LATE
    if number > rules.values - 2 and rules.wrap == NO_WRAP:
        stage = options.NO_STARTS
    held, must = sweep.held[tile], sweep.must[tile]
    start = options.find_options(sweep, radix, stage, held, must, next1, next2)
    if count * radix > MAX_CANDIDATES:
        count = MAX_CANDIDATES // radix
        sweep.narrowed = True

    states, reserve = sweep.states[unsigned(color)], sweep.reserve_at[tile] << options.RESERVED
    for index in range(count):
        candidate = sweep.candidates[index]
        entry = states[unsigned(candidate >> PARENT)] + (candidate >> GROUPS & 7) * radix
        choices = vectors.load_words(sweep.options, start + entry)
        runs = choices & 7 << options.THROUGH
        children = candidate + choices - runs + (runs << FIELD * color)
        if reserve:
            refund = (reserve | 1 << CHARGED | 1 << PADDED) * (candidate & reserve != 0)
            children = children - (refund & (choices & 15 << CHARGED > 0))
        store(sweep.children, radix * index, children)
    return _keep_affordable(sweep, radix * count)


@inlined
def _keep_affordable(sweep: Record, count: int) -> int:
    """Make the candidates of those children that are within their budgets, and count them."""
    made = start = 0
    while start < count:
        children = load(sweep.children, start)
        is_fit = (children & options.OVER_BUDGET == 0) & (count - start > lane_numbers(children))
        chosen = true_lanes(is_fit)
        vectors.store_chosen(sweep.candidates, made, children, chosen)
        made, start = made + popcount(chosen), start + WORDS
    return made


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
    debt, lack, step, cost = packed.ALL_FIELDS, _HOPELESS, 0, _HOPELESS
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
    old_debts = vectors.gather(sweep.old_debts, parents)
    old_lacks = vectors.gather(sweep.old_lacks, parents)
    padding = (steps >> PADDED & 31) - _PADDED_BIAS - (steps >> CHARGED & 15)
    padding = padding & (padding > 0)
    steps = steps + (padding << SPENT) + (padding << CHARGED)
    unplayed = steps >> options.UNPLAYED & 31
    loss = (old_lacks >> ROW_BITS) + unplayed * sweep.weights[unsigned(number)]
    most_padding = (steps >> GROUPS & 7) << MIN_SET - 1 - _fewest_real_tiles(rules, number)
    is_legal = ~(padding > most_padding) & (sweep.best > loss) & (count > lane_numbers(steps))

    through, spent = steps >> options.THROUGH & packed.ALL_FIELDS, steps >> SPENT & 15
    ones = excess(through, ~old_lacks & packed.SEVENS)
    short = ones + (old_debts & packed.ALL_FIELDS)
    # Finished runs with nothing ahead to take are forgotten, so that more states compare.
    next1, next2 = sweep.columns[unsigned(number + 1)], sweep.columns[unsigned(number + 2)]
    ahead = next1 + (excess(next2, next1) & ~(spent == sweep.jokers))
    runs = through - excess(through, ahead + excess(short, ahead))
    debts = ones | short << ROW_BITS | spent << 2 * ROW_BITS
    lacks = (packed.SEVENS - runs | loss << ROW_BITS) & is_legal | _HOPELESS & ~is_legal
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
        weakest = vectors.least(weakest, against | (lane + 1 > lane_numbers(debts)))
    while index < count:
        against = defenses(sweep.debts[unsigned(index)], sweep.lacks[unsigned(index)], debts, lacks)
        weakest, index = vectors.least(weakest, against), index + 1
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
        worst = vectors.least(worst, ~costs << _INDEX_BITS | places | (places > count - 1))
        start += WORDS
    return _remove(sweep, trail, count, vectors.least_lane(worst) & (1 << _INDEX_BITS) - 1)


@inlined
def _cost(sweep: Record, lacks: Vector, step: Vector) -> Vector:
    """Return a state's loss, counting each joker that it has spent or owes as two tiles."""
    return (lacks >> ROW_BITS) + (step >> CHARGED & 15) * (2 * sweep.weights[MAX_VALUES // 2])
