"""Twist: what its sets are worth, whether a play is legal, and the best play.

The integer program lays runs of any length as flows through the numbers, and groups whole. Both
open *slots*, each for one face; a slot takes that tile or a plain joker.
"""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from . import variants
from .referee import NO_PLAY, _part_of, _Program, _selections, _tile_worths
from .sets import (
    COLORS,
    SHORTEST_SET,
    flatten,
    is_joker,
    layout,
    rack_value,
    require,
    starts_opened,
)


class _Front(NamedTuple):
    """A run laid up to, but not including, `number`."""

    number: int
    color: str
    covered: tuple  # for each side, whether a double joker already covers `number`


def _starts(colors, values):
    """Yield each way to begin a run, and the mirror joker if it has one."""
    for number, color in product(range(1, values + 1), COLORS[:colors]):
        yield _Front(number, color, (False,)), []
        yield _Front(number, color, (False, False)), ["M"]


@cache
def _steps(front, colors, values):
    """List the ways to lay one more number, as (pieces, next front)."""
    number, color, covered = front
    if number > values:
        return []
    steps = [
        (
            [piece for piece in pieces if piece],
            _Front(number + 1, color, tuple(piece == "D" for piece in pieces)),
        )
        for pieces in product(*([None] if done else [f"{color}{number}", "D"] for done in covered))
    ]
    if not any(covered):
        others = COLORS[:colors].replace(color, "")
        steps += [(["C"] * len(covered), _Front(number + 1, new, covered)) for new in others]
    return steps


@cache
def _groups(number, colors):
    """List each group of a number, plain or mirrored, as (pieces, value)."""
    groups = set()
    for width in range(1, colors + 1):
        for faces in combinations([f"{color}{number}" for color in COLORS[:colors]], width):
            sides = [
                (*kept, *["D"] * doubles)
                for doubles in range(width // 2 + 1)
                for kept in combinations(faces, width - 2 * doubles)
            ]
            groups |= {(side, width * number) for side in sides if len(side) >= SHORTEST_SET}
            for left, right in product(sides, repeat=2):
                groups.add((tuple(sorted([*left, "M", *right])), 2 * width * number))
    return sorted(groups)


def _without(tiles, pieces):
    """Return the tiles left once the pieces are laid, or None. A plain joker fills any slot."""
    left = list(tiles)
    for piece in pieces:
        tile = piece if piece in left or is_joker(piece) else "J"
        if tile not in left:
            return None
        left.remove(tile)
    return left


def run_readings(tiles, rules):
    """List the value of each way to read the tiles, in any order, as a run."""

    def values(front, left):
        if not left and not any(front.covered):
            yield 0
        for pieces, following in _steps(front, rules.colors, rules.values):
            if (rest := _without(left, pieces)) is not None:
                yield from (len(front.covered) * front.number + v for v in values(following, rest))

    starts = [(f, _without(tiles, mirror)) for f, mirror in _starts(rules.colors, rules.values)]
    found = [value for front, left in starts if left for value in values(front, left)]
    return found if len(tiles) >= SHORTEST_SET else []


def group_readings(tiles, rules):
    numbers = {int(tile[1:]) for tile in tiles if not is_joker(tile)}
    return [
        value
        for number in numbers or range(1, rules.values + 1)
        for pieces, value in _groups(number, rules.colors)
        if len(pieces) == len(tiles) and _without(tiles, pieces) == []
    ]


def set_value(tiles, rules):
    """Return the highest opening value of the tiles as one set, or None if they are not one."""
    return _set_value(tuple(sorted(tiles)), rules)


@cache
def _set_value(tiles, rules):
    return max(run_readings(tiles, rules) + group_readings(tiles, rules), default=None)


def is_set(tiles, rules):
    return set_value(tiles, rules) is not None


def is_opening(sets, rules):
    """Say whether these valid sets are an opening."""
    if not sets or (not rules.opening_jokers and any(map(is_joker, flatten(sets)))):
        return False
    if rules.opening_sets != "any" and len(sets) > 1:
        return False
    if rules.opening_sets == "run":
        return max(run_readings(sets[0], rules), default=-1) >= rules.opening_points
    return sum(set_value(tiles, rules) for tiles in sets) >= rules.opening_points


def keeps_enough(old_table, new_table, most_disturbed):
    """Say whether all but so many old sets can each be found within one new set."""

    def fits(old, rooms, spare):
        if len(old) <= spare:
            return True
        return any(
            fits(old[1:], [*rooms[:place], room - old[0], *rooms[place + 1 :]], spare)
            for place, room in enumerate(rooms)
            if old[0] <= room
        ) or (spare > 0 and fits(old[1:], rooms, spare - 1))

    return fits(list(map(Counter, old_table)), list(map(Counter, new_table)), most_disturbed)


def check_play(rack, old_table, played, new_table, rules, *, opened):
    """Raise AssertionError, with the reason, if the play is illegal."""
    require(played, "a play needs a tile from the rack")
    require(Counter(played) <= Counter(rack), f"played {played}, not all in the rack {rack}")
    before, after = Counter([*flatten(old_table), *played]), Counter(flatten(new_table))
    require(before == after, f"the table lost {before - after}, gained {after - before}")
    for tiles in new_table:
        require(is_set(tiles, rules), f"{tiles} is not a set")
    if rules.max_disturbed is not None:
        require(keeps_enough(old_table, new_table, rules.max_disturbed), "too many sets disturbed")
    if opened or starts_opened(rules):
        return
    if rules.table_on_opening_turn:
        require(holds_opening(played, rules), f"{played} includes no opening")
    else:
        require(layout(old_table) <= layout(new_table), "the opening changes a set on the table")
        new_sets = list((layout(new_table) - layout(old_table)).elements())
        require(is_opening(new_sets, rules), f"{new_sets} is no opening")


def best_play(rack, table, rules, *, opened, objective="tiles", forced=()):
    """Return (tiles, points) of the best play, or (0, 0). The time limit is not considered."""
    worth = _tile_worths(rack, rules, objective)
    program = _Program()
    played = {tile: program.variable(held, worth[tile]) for tile, held in Counter(rack).items()}
    for tile, count in Counter(forced).items():
        program.constrain({played[tile]: 1}, count, np.inf)
    opened = opened or starts_opened(rules)
    if opened or rules.table_on_opening_turn:
        _split_into_sets(program, played, flatten(table), rules)
    if not opened:
        part = _part_of(program, played) if rules.table_on_opening_turn else played
        _make_opening(program, part, rules)
    solution = program.maximise()
    if solution is None:
        return NO_PLAY
    tiles = [tile for tile, variable in played.items() for _ in range(solution[variable])]
    return len(tiles), rack_value(tiles, rules)


def holds_opening(tiles, rules):
    program = _Program()
    _make_opening(program, {t: program.variable(n) for t, n in Counter(tiles).items()}, rules)
    return program.maximise() is not None


def brute_force_play(rack, table, rules, *, opened, objective="tiles"):
    """Return what `best_play` does by trying everything, the time limit too. For ten tiles."""

    def is_legal(tiles):
        if not (opened or starts_opened(rules)):
            return any(is_opening(sets, rules) for sets in _splits(tiles, rules))
        limit = len(table) if rules.max_disturbed is None else rules.max_disturbed
        splits = _splits(tiles + flatten(table), rules)
        return any(keeps_enough(table, sets, limit) for sets in splits)

    order = {"tiles": lambda play: play, "points": lambda play: play[::-1]}[objective]
    plays = sorted(((len(t), rack_value(t, rules)), t) for t in _selections(rack) if t)
    plays.sort(key=lambda play: order(play[0]), reverse=True)
    return next((measures for measures, tiles in plays if is_legal(tiles)), NO_PLAY)


def _splits(tiles, rules):
    """Yield every way to split the tiles into valid sets."""
    if not tiles:
        yield []
        return
    first, *rest = tiles
    for others in _selections(rest):
        if is_set([first, *others], rules):
            for sets in _splits(list((Counter(rest) - Counter(others)).elements()), rules):
                yield [[first, *others], *sets]


def _split_into_sets(program, chosen, fixed, rules, with_groups=True):
    """Make the `chosen` ({tile: variable}) and `fixed` tiles sets.

    Return the terms that count the sets, and those that add up their value.
    """
    on_table = Counter(fixed)
    supply = on_table + Counter({tile: program.limits[count] for tile, count in chosen.items()})
    uses, flows, sets, values = defaultdict(Counter), defaultdict(Counter), {}, {}

    def lay(pieces, value):
        variable = program.variable(rules.copies + rules.jokers)
        values[variable] = value
        for piece in pieces:
            uses[piece][variable] += 1
        return variable

    def can_lay(pieces):
        return _without(list(supply.elements()), pieces) is not None

    # A node is a front and the tiles laid so far, counted up to a set's least.
    waiting = []
    for front, mirror in _starts(rules.colors, rules.values):
        if can_lay(mirror):
            variable = lay(mirror, 0)
            sets[variable] = flows[front, len(mirror)][variable] = 1
            waiting.append((front, len(mirror)))
    for node in waiting:
        front, count = node
        for pieces, following in _steps(front, rules.colors, rules.values):
            if can_lay(pieces):
                target = following, min(SHORTEST_SET, count + len(pieces))
                if target not in flows:
                    waiting.append(target)
                variable = lay(pieces, len(front.covered) * front.number)
                flows[node][variable], flows[target][variable] = -1, 1
    for (front, count), terms in flows.items():
        may_end = count == SHORTEST_SET and not any(front.covered)
        program.constrain(terms, 0, np.inf if may_end else 0)
    for number in range(1, rules.values + 1) if with_groups else ():
        sets |= {lay(*group): 1 for group in _groups(number, rules.colors) if can_lay(group[0])}

    for piece in sorted((set(uses) | set(supply) | set(chosen)) - {"J"}):
        if not is_joker(piece):
            stand_ins = program.variable(supply["J"])
            uses[piece][stand_ins], uses["J"][stand_ins] = -1, 1
    for piece in sorted(set(uses) | set(supply) | set(chosen)):
        terms = dict(uses[piece]) | ({chosen[piece]: -1} if piece in chosen else {})
        program.constrain(terms, on_table[piece], on_table[piece])
    return sets, values


def _make_opening(program, chosen, rules):
    for tile, variable in chosen.items():
        if is_joker(tile) and not rules.opening_jokers:
            program.limits[variable] = 0
    sets, values = _split_into_sets(program, chosen, [], rules, rules.opening_sets != "run")
    program.constrain(sets, 1, np.inf if rules.opening_sets == "any" else 1)
    program.constrain(values, rules.opening_points, np.inf)


class Judge(variants.Judge):
    @property
    def sees_every_play(self):
        return self.rules.max_disturbed is None

    def check_table(self, table):
        for tiles in table:
            require(is_set(tiles, self.rules), f"{tiles} on the starting table is not a set")

    def check_play(self, rack, table, played, new_table, *, opened):
        check_play(rack, table, played, new_table, self.rules, opened=opened)

    def best_play(self, rack, table, *, opened):
        require(self.rules.max_disturbed is None, "the referee cannot search under a time limit")
        return best_play(rack, table, self.rules, opened=opened)

    def can_play(self, rack, table, *, opened):
        """Under a time limit, look only for a new set or a single tile that extends one."""
        if not (opened or starts_opened(self.rules)):
            return self.holds_opening(rack)
        if any(is_set([*tiles, tile], self.rules) for tiles in table for tile in rack):
            return True
        in_reach = table if self.rules.max_disturbed is None else []
        return best_play(rack, in_reach, self.rules, opened=True) != NO_PLAY

    def holds_opening(self, rack):
        return holds_opening(rack, self.rules)
