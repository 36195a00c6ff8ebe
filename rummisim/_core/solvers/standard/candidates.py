"""From the front at one number to the candidates for the next: groups first, then each colour.

A candidate is one word, laid out as in options.py. Their order decides among equally good plays.
"""

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, inlined, kernel, popcount, unsigned
from rummisim._core.compiler.vectors import (
    WORDS,
    lane_numbers,
    load,
    load_words,
    popcounts,
    store,
    store_chosen,
    true_lanes,
)
from rummisim._core.rules import MIN_SET, NO_WRAP
from rummisim._core.solvers.standard.limits import MAX_CANDIDATES
from rummisim._core.solvers.standard.options import (
    CHARGED,
    EARLY,
    GROUPS,
    LATE,
    NO_STARTS,
    OVER_BUDGET,
    PADDED,
    PARENT,
    RESERVED,
    SPENT,
    THROUGH,
    find_options,
    state_index,
)
from rummisim._core.solvers.standard.packed import (
    ALL_FIELDS,
    EACH_COLOR,
    FIELD,
    GUARDS,
    ROW_BITS,
    SEVENS,
    excess,
    field,
    total,
)
from rummisim._core.tiles import ROW

STAGGER = 72  # keeps arrays of a power of two in size from competing for one cache line
PADDED_BIAS = 16  # how far the bias of PADDED exceeds that of CHARGED
_JOKER_FIELDS = 15 << SPENT | 15 << CHARGED | 7 << RESERVED


@inlined
def list_candidates(sweep: Record, rules: Record, number: int, count: int) -> int:
    """Expand a front of `count` states, and return how many candidates that makes."""
    busy = _take_front(sweep, rules, number, count)
    made = _choose_groups(sweep, rules, number, count)
    for bit in bits_of(busy):
        made = _choose_runs(sweep, rules, number, bit // FIELD, made)
    return made


@kernel
def fewest_real_tiles(rules: Record, number: int) -> int:
    """A group of one tile and two jokers is needed only where they could not start a run."""
    return 2 if number <= rules.values - 2 else 1


@inlined
def _take_front(sweep: Record, rules: Record, number: int, count: int) -> int:
    """Make each state a candidate. Mark by their free bits the colours with a tile or a run."""
    busy = sweep.columns[unsigned(number)]
    if number >= rules.values - 2 and sweep.jokers > 0:
        busy |= sweep.columns[number + 1] | sweep.columns[number + 2]  # a joker may lead a run
    trail = sweep.trail_starts[unsigned(number - 1)]
    due, start = sweep.reserves_due[unsigned(number)] << RESERVED, 0
    while start < count:
        debts, lacks = load(sweep.debts, start), load(sweep.lacks, start)
        store(sweep.old_debts, start, debts)
        store(sweep.old_lacks, start, lacks)
        parents = lane_numbers(debts) + start
        for color in range(rules.colors):
            runs = field(~lacks, color)
            state = state_index(field(debts, color), field(debts >> ROW_BITS, color), runs)
            store(sweep.states[unsigned(color)], start, state * (rules.copies + 1) ** 2)
            busy |= int(true_lanes((runs > 0) & (count > parents)) != 0) << FIELD * color
        jokers = load(sweep.trail, trail + start) & _JOKER_FIELDS
        released = jokers & due
        jokers = jokers - released - (popcounts(released) << CHARGED)
        padded = (jokers >> CHARGED & 15) + PADDED_BIAS
        store(sweep.candidates, start, jokers | padded << PADDED | parents << PARENT)
        start += WORDS
    return int(busy + SEVENS & GUARDS)


@inlined
def _choose_groups(sweep: Record, rules: Record, number: int, count: int) -> int:
    """Pair each state of the front with each number of groups that it can afford."""
    made = count
    column, fewest = sweep.columns[unsigned(number)], fewest_real_tiles(rules, number)
    for groups in range(1, rules.copies + 1):
        # No more groups are needed than the fullest colour fills.
        if excess(column, (groups - 1) * EACH_COLOR) == 0:
            break
        if total(column - excess(column, groups * EACH_COLOR)) < fewest * groups:
            break
        start = 0
        while start < count:
            loose = excess(column, load(sweep.old_debts, start) >> ROW_BITS & ALL_FIELDS)
            grouped = total(loose - excess(loose, groups * EACH_COLOR))
            candidates = load(sweep.candidates, start) + (groups << GROUPS)
            candidates = candidates + (MIN_SET * groups - grouped << PADDED)
            is_fit = (candidates & OVER_BUDGET == 0) & (grouped > fewest * groups - 1)
            chosen = true_lanes(is_fit & (count - start > lane_numbers(loose)))
            store_chosen(sweep.candidates, made, candidates, chosen)
            made, start = made + popcount(chosen), start + WORDS
    return made


@inlined
def _choose_runs(sweep: Record, rules: Record, number: int, color: int, count: int) -> int:
    """Expand the candidates by one colour's options, and return how many there are then."""
    radix = rules.copies + 1
    tile = unsigned(ROW * number + color)
    next1, next2 = unsigned(ROW * (number + 1) + color), unsigned(ROW * (number + 2) + color)
    stage = EARLY if number < rules.values - 2 else LATE
    if number > rules.values - 2 and rules.wrap == NO_WRAP:
        stage = NO_STARTS
    held, must = sweep.held[tile], sweep.must[tile]
    start = find_options(sweep, radix, stage, held, must, sweep.held[next1], sweep.held[next2])
    if count * radix > MAX_CANDIDATES:
        count = MAX_CANDIDATES // radix
        sweep.narrowed = True

    states, reserve = sweep.states[unsigned(color)], sweep.reserve_at[tile] << RESERVED
    for index in range(count):
        candidate = sweep.candidates[index]
        entry = states[unsigned(candidate >> PARENT)] + (candidate >> GROUPS & 7) * radix
        options = load_words(sweep.options, start + entry)
        runs = options & 7 << THROUGH
        children = candidate + options - runs + (runs << FIELD * color)
        if reserve:
            refund = (reserve | 1 << CHARGED | 1 << PADDED) * (candidate & reserve != 0)
            children = children - (refund & (options & 15 << CHARGED > 0))
        store(sweep.children, radix * index, children)
    return _keep_affordable(sweep, radix * count)


@inlined
def _keep_affordable(sweep: Record, count: int) -> int:
    """Make the candidates of those children that are within their budgets, and count them."""
    made = start = 0
    while start < count:
        children = load(sweep.children, start)
        is_fit = (children & OVER_BUDGET == 0) & (count - start > lane_numbers(children))
        chosen = true_lanes(is_fit)
        store_chosen(sweep.candidates, made, children, chosen)
        made, start = made + popcount(chosen), start + WORDS
    return made
