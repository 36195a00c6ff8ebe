"""The best play, by integer program and by brute force, and whether a given play is legal.

The integer program chooses how often to lay each *template*, a set written without jokers. The
chosen templates open slots. Every number tile needs a slot with its own face, and jokers fill
exactly the slots left over. That is exact because any number of jokers may share a set.
"""

import warnings
from collections import Counter
from functools import cache
from itertools import combinations, product
from types import SimpleNamespace

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from .sets import (
    COLORS,
    JOKER,
    SHORTEST_SET,
    flatten,
    is_set,
    layout,
    opening_fault,
    rack_value,
    require,
    run_numbers,
    starts_opened,
)

NO_PLAY = (0, 0)
# Anything longer cuts into shorter sets with the same tiles and the same value.
LONGEST_UNCUTTABLE = 2 * SHORTEST_SET - 1
OPTIMAL, INFEASIBLE = 0, 2
# Presolve and feasibility jump cost more than they save on programs this small.
HIGHS_OPTIONS = {"mip_rel_gap": 0, "presolve": False, "mip_heuristic_run_feasibility_jump": False}


def best_play(rack, table, rules, *, opened, objective="tiles"):
    """Return (tiles, points) of the best legal play, or (0, 0) if there is none."""
    worth = _tile_worths(rack, rules, objective)
    program = _Program()
    played = {tile: program.variable(held, worth[tile]) for tile, held in Counter(rack).items()}
    if opened or starts_opened(rules):
        _split_into_sets(program, played, flatten(table), _short_templates(rules))
    elif rules.table_on_opening_turn:
        _split_into_sets(program, played, flatten(table), _short_templates(rules))
        _make_opening(program, _part_of(program, played), rules)
    else:
        _make_opening(program, played, rules)
    solution = program.maximise()
    if solution is None:
        return NO_PLAY
    tiles = [tile for tile, variable in played.items() for _ in range(solution[variable])]
    return len(tiles), rack_value(tiles, rules)


def holds_opening(tiles, rules):
    """Say whether some of the tiles would by themselves make a legal opening."""
    program = _Program()
    used = {tile: program.variable(held) for tile, held in Counter(tiles).items()}
    _make_opening(program, used, rules)
    return program.maximise() is not None


def brute_force_play(rack, table, rules, *, opened, objective="tiles"):
    """Return what `best_play` does by trying everything. For about a dozen tiles in all."""

    def opens(tiles):
        return any(opening_fault(sets, rules) is None for sets in _splits(tiles, rules))

    def fits(tiles):
        return next(_splits(tiles + flatten(table), rules), None) is not None

    def is_legal(tiles):
        if opened or starts_opened(rules):
            return fits(tiles)
        if rules.table_on_opening_turn:
            return fits(tiles) and any(opens(part) for part in _selections(tiles))
        return opens(tiles)

    plays = [(len(t), rack_value(t, rules)) for t in _selections(rack) if t and is_legal(t)]
    order = {"tiles": lambda play: play, "points": lambda play: play[::-1]}[objective]
    return max(plays, key=order, default=NO_PLAY)


def check_play(rack, old_table, played, new_table, rules, *, opened):
    """Raise AssertionError, with the reason, if the play is illegal."""
    require(played, "a play needs a tile from the rack")
    require(Counter(played) <= Counter(rack), f"played {played}, not all in the rack {rack}")
    before, after = Counter([*flatten(old_table), *played]), Counter(flatten(new_table))
    require(
        before == after, f"the table lost {dict(before - after)}, gained {dict(after - before)}"
    )
    for tiles in new_table:
        require(is_set(tiles, rules), f"{tiles} is not a set")
    if opened or starts_opened(rules):
        return
    if rules.table_on_opening_turn:
        require(holds_opening(played, rules), f"{played} includes no opening")
    else:
        require(layout(old_table) <= layout(new_table), "the opening changes a set on the table")
        fault = opening_fault(list((layout(new_table) - layout(old_table)).elements()), rules)
        require(fault is None, fault)


def _tile_worths(rack, rules, objective):
    """Weigh each tile so that one unit of the objective beats any amount of the tie-break."""
    per_tile, per_point = {
        "tiles": (rack_value(rack, rules) + 1, 1),
        "points": (1, len(rack) + 1),
    }[objective]
    return {tile: per_tile + per_point * rack_value([tile], rules) for tile in rack}


def _split_into_sets(program, chosen, fixed, templates):
    """Make the `chosen` ({tile: variable}) and `fixed` tiles fill whole templates.

    Returns {variable: template}, each variable counting how often its template is laid.
    """
    on_table = Counter(fixed)
    supply = on_table + Counter({tile: program.limits[count] for tile, count in chosen.items()})
    jokers = supply.pop(JOKER, 0)
    laid = {}
    slots = {tile: {} for tile in supply}
    for template in templates:
        present = [tile for tile in template if tile in supply]
        if len(template) - len(present) <= jokers:
            variable = program.variable(min(supply[tile] for tile in template) + jokers)
            laid[variable] = template
            for tile in present:
                slots[tile][variable] = 1
    for tile, terms in slots.items():
        if tile in chosen:
            terms[chosen[tile]] = -1
        program.constrain(terms, on_table[tile], on_table[tile] + jokers)
    all_slots = {variable: len(template) for variable, template in laid.items()}
    program.constrain(all_slots | dict.fromkeys(chosen.values(), -1), len(fixed), len(fixed))
    return laid


def _make_opening(program, chosen, rules):
    """Make the `chosen` tiles, all of them, an opening."""
    if not rules.opening_jokers and JOKER in chosen:
        program.limits[chosen[JOKER]] = 0
    if rules.opening_sets == "any":
        templates, most_sets = _short_templates(rules), np.inf
    else:
        longest_group = 0 if rules.opening_sets == "run" else rules.colors
        templates = _templates(rules.colors, rules.values, rules.wrap, rules.values, longest_group)
        most_sets = 1
    laid = _split_into_sets(program, chosen, [], templates)
    values = {variable: rack_value(template, rules) for variable, template in laid.items()}
    program.constrain(dict.fromkeys(laid, 1), 1, most_sets)
    program.constrain(values, rules.opening_points, np.inf)


def _part_of(program, chosen):
    """Return variables that pick some of the `chosen` tiles."""
    part = {tile: program.variable(program.limits[count]) for tile, count in chosen.items()}
    for tile in chosen:
        program.constrain({chosen[tile]: 1, part[tile]: -1}, 0, np.inf)
    return part


def _short_templates(rules):
    longest = LONGEST_UNCUTTABLE
    return _templates(rules.colors, rules.values, rules.wrap, longest, longest)


@cache
def _templates(colors, values, wrap, longest_run, longest_group):
    runs = {
        tuple(f"{color}{number}" for number in sorted(run))
        for length in range(SHORTEST_SET, longest_run + 1)
        for run in run_numbers(length, SimpleNamespace(values=values, wrap=wrap))
        for color in COLORS[:colors]
    }
    groups = {
        tuple(f"{color}{number}" for color in group)
        for length in range(SHORTEST_SET, longest_group + 1)
        for group in combinations(COLORS[:colors], length)
        for number in range(1, values + 1)
    }
    return sorted(runs | groups)


class _Program:
    """An integer program over variables that run from 0 to a limit."""

    def __init__(self):
        self.limits, self.worths, self.rows = [], [], []

    def variable(self, limit, worth=0):
        self.limits.append(limit)
        self.worths.append(worth)
        return len(self.limits) - 1

    def constrain(self, terms, low, high):
        """Keep the sum of `terms`, {variable: coefficient}, between `low` and `high`."""
        self.rows.append((terms, low, high))

    def maximise(self):
        """Return the best value of every variable, or None if the constraints cannot be met."""
        if not self.limits:
            return [] if all(low <= 0 <= high for _, low, high in self.rows) else None
        rows, lows, highs = zip(*self.rows, strict=True)
        matrix = np.zeros((len(rows), len(self.limits)))
        for row, terms in zip(matrix, rows, strict=True):
            row[list(terms)] = list(terms.values())
        with warnings.catch_warnings():
            # SciPy warns of options it does not know, then hands them to HiGHS.
            warnings.filterwarnings("ignore", "Unrecognized options")
            result = milp(
                -np.array(self.worths, dtype=float),
                integrality=1,
                bounds=Bounds(0, self.limits),
                constraints=LinearConstraint(matrix, lows, highs),
                options=dict(HIGHS_OPTIONS),
            )
        if result.status == INFEASIBLE:
            return None
        require(result.status == OPTIMAL, f"the integer program failed: {result.message}")
        solution = np.rint(result.x).astype(int)
        sums = matrix @ solution
        require(np.all((lows <= sums) & (sums <= highs)), "rounding broke a constraint")
        return solution.tolist()


def _selections(tiles):
    """Yield every sub-multiset of the tiles."""
    held = Counter(tiles)
    for counts in product(*(range(count + 1) for count in held.values())):
        yield [tile for tile, count in zip(held, counts, strict=True) for _ in range(count)]


def _splits(tiles, rules):
    """Yield every way to split the tiles into valid sets."""
    if not tiles:
        yield []
        return
    first, *rest = sorted(tiles, key=lambda tile: tile == JOKER)
    partners = [tile for tile in rest if tile[0] in (JOKER, first[0]) or tile[1:] == first[1:]]
    for others in _selections(partners):
        if is_set([first, *others], rules):
            for sets in _splits(list((Counter(rest) - Counter(others)).elements()), rules):
                yield [[first, *others], *sets]
