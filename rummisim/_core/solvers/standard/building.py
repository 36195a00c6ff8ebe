"""From the sweep's answer, which is counts, to tiles and to sets."""

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import kernel
from rummisim._core.compiler.vectors import WORDS, load, true_lanes
from rummisim._core.layouts import Layout, add_set, add_to_set
from rummisim._core.rules import ACE_HIGH, FULL_WRAP, MIN_SET, Rules
from rummisim._core.solvers.standard.packed import field
from rummisim._core.solvers.standard.sweep import Sweep
from rummisim._core.tiles import JOKER, ROW, Bag, clear

# With at least this many numbers any run has room for more jokers, if need be by splitting.
ROOMY = 2 * MIN_SET - 1


@kernel
def count_used(used: Bag, sweep: Sweep, rules: Rules) -> None:
    """Fill `used` with the tiles that the answer places, and every joker."""
    clear(used)
    used[JOKER] = sweep.jokers
    for number in bits_of(_numbers_used(sweep, rules) & (2 << rules.values) - 1):
        through = sweep.through[number]
        if number == 1 and rules.wrap == ACE_HIGH:
            through += sweep.through[rules.values + 1]
        for color in range(rules.colors):
            places = (through >> 4 * color & 15) + sweep.groups[number]
            used[ROW * number + color] = min(sweep.held[ROW * number + color], places)


@kernel
def _numbers_used(sweep: Sweep, rules: Rules) -> int:
    """Return as bits the numbers that have a run or a group. A high 1 counts at both ends."""
    numbers = 0
    for first in range(0, len(sweep.through), WORDS):
        numbers |= true_lanes((load(sweep.through, first) | load(sweep.groups, first)) > 0) << first
    numbers &= (2 << rules.values) - 2
    if rules.wrap == ACE_HIGH and sweep.through[rules.values + 1]:
        numbers |= 2 | 2 << rules.values
    return int(numbers)


@kernel
def surely_builds(sweep: Sweep, rules: Rules) -> bool:
    """Say, without trying, that `build_sets` would succeed."""
    runs = 0
    for number in range(1, rules.values + 1):
        runs |= sweep.through[number]
    return bool(rules.values >= ROOMY and (runs != 0 or sweep.spent == sweep.jokers))


@kernel
def build_sets(layout: Layout, loose: Bag, places: Bag, sweep: Sweep, rules: Rules) -> bool:
    """Lay out the answer, or return False where the tiles have no room as the sweep placed them.

    `loose` and `places` are working memory.
    """
    layout.count = 0
    count_used(loose, sweep, rules)
    numbers = _numbers_used(sweep, rules)
    runs = with_groups = 0
    for number in bits_of(numbers):
        runs |= sweep.through[number]
        with_groups |= (sweep.groups[number] > 0 and number <= rules.values) << number
    for color in range(rules.colors):
        has_runs = field(runs, color) > 0
        if has_runs and not _build_runs(layout, loose, places, sweep, rules, color, numbers):
            return False
    for number in bits_of(with_groups):
        _build_groups(layout, loose, rules, number, sweep.groups[number])
    return _place_jokers(layout, rules, loose[JOKER])


@kernel
def _build_runs(
    layout: Layout, loose: Bag, places: Bag, sweep: Sweep, rules: Rules, color: int, numbers: int
) -> bool:
    """Start a run wherever the count of runs rises, and extend each as far as places remain."""
    last = rules.values + (rules.wrap == ACE_HIGH)
    circular = rules.wrap == FULL_WRAP
    rises = 0  # as bits, the numbers at which a run starts
    clear(places)
    for number in bits_of(numbers):
        places[number] = field(sweep.through[number], color)
        rises |= (_starts(sweep, rules, color, number) > 0) << number
    for number in bits_of(rises):
        for step in range(MIN_SET):
            places[_wrapped(number + step, last)] -= _starts(sweep, rules, color, number)

    for number in bits_of(rises):
        for _ in range(_starts(sweep, rules, color, number)):
            length = MIN_SET
            while True:
                place = _wrapped(number + length, last) if circular else number + length
                if places[place] == 0:
                    break
                places[place] -= 1
                length += 1
            if not _lay_run(layout, loose, rules, color, number, length):
                return False
    for _ in range(places[1]):  # what no run reached is whole circles
        _lay_run(layout, loose, rules, color, 1, rules.values)
    return True


@kernel
def _wrapped(number: int, last: int) -> int:
    """Go round from the last number to 1. A division would take most of the time of a layout."""
    while number > last:
        number -= last
    return number


@kernel
def _starts(sweep: Sweep, rules: Rules, color: int, number: int) -> int:
    before = sweep.through[number - 1]
    if number == 1 and rules.wrap == FULL_WRAP:
        before = sweep.through[rules.values]
    return max(0, field(sweep.through[number], color) - field(before, color))


@kernel
def _lay_run(layout: Layout, loose: Bag, rules: Rules, color: int, first: int, length: int) -> bool:
    """Lay a chain of numbers as one run, or as several if it is longer than a run may be."""
    while length > 0:
        piece = length if length <= rules.values else min(rules.values, length - MIN_SET)
        if piece < MIN_SET:
            return False
        index = add_set(layout)
        for number in range(first, first + piece):
            tile = ROW * _wrapped(number, rules.values) + color
            if loose[tile] == 0:
                tile = JOKER
            loose[tile] -= 1
            add_to_set(layout, index, tile)
        first, length = first + piece, length - piece
    return True


@kernel
def _build_groups(layout: Layout, loose: Bag, rules: Rules, number: int, groups: int) -> None:
    """Deal the tiles round the groups, which keeps the colours apart and the sizes even."""
    first = layout.count
    for _ in range(groups):
        add_set(layout)
    index = first
    for tile in range(ROW * number, ROW * number + rules.colors):
        for _ in range(loose[tile]):
            add_to_set(layout, index, tile)
            index = index + 1 if index + 1 < layout.count else first
    for index in range(first, layout.count):
        while layout.sizes[index] < MIN_SET:
            add_to_set(layout, index, JOKER)
            loose[JOKER] -= 1


@kernel
def _place_jokers(layout: Layout, rules: Rules, jokers: int) -> bool:
    while jokers > 0:
        index = _set_with_room(layout, rules)
        if index >= 0:
            add_to_set(layout, index, JOKER)
            jokers -= 1
        elif jokers >= MIN_SET:
            index = add_set(layout)
            for _ in range(MIN_SET):
                add_to_set(layout, index, JOKER)
            jokers -= MIN_SET
        else:
            return False
    return True


@kernel
def _set_with_room(layout: Layout, rules: Rules) -> int:
    """Return a set that can take a joker, splitting two tiles off a long one if all are full."""
    for index in range(layout.count):
        if layout.sizes[index] < _capacity(layout, index, rules):
            return index
    for index in range(layout.count):
        if layout.sizes[index] >= ROOMY:
            split = add_set(layout)
            layout.sizes[index] -= 2
            for place in range(layout.sizes[index], layout.sizes[index] + 2):
                add_to_set(layout, split, layout.sets[index, place])
            return split
    return -1


@kernel
def _capacity(layout: Layout, index: int, rules: Rules) -> int:
    first = JOKER
    for place in range(layout.sizes[index]):
        tile = layout.sets[index, place]
        if first == JOKER:
            first = tile
        elif tile != JOKER:
            return int(rules.colors if tile // ROW == first // ROW else rules.values)
    return int(max(rules.colors, rules.values))
