"""Declared jokers and the time limit: whether a play is legal, and the best play.

On a table, a declared joker is "J=R6" in a run and "J=5" in a group.
"""

from collections import Counter
from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from . import referee, variants
from .referee import NO_PLAY
from .sets import (
    COLORS,
    JOKER,
    SHORTEST_SET,
    flatten,
    group_readings,
    is_set,
    layout,
    rack_value,
    require,
    run_numbers,
    starts_opened,
)

FREED_FROM_TABLE = ("replace", "new_set")


class Joker(NamedTuple):
    set: int
    place: int
    matches: list  # the tiles that it may count as
    needs: int  # how many different ones of them free it


def plain(tiles):
    """Forget what jokers are declared as."""
    return [tile.partition("=")[0] for tile in tiles]


def declarations(tiles, rules):
    """Yield every way to declare the jokers of some plain tiles so that they are a set."""
    real = [tile for tile in tiles if tile != JOKER]
    if rules.joker_rule == "free":
        yield from [tiles] * is_set(tiles, rules)
        return
    for worth in group_readings(tiles, rules):
        yield real + [f"J={worth // len(tiles)}"] * tiles.count(JOKER)
    for color, numbers in product(COLORS[: rules.colors], run_numbers(len(tiles), rules)):
        run = [f"{color}{number}" for number in numbers]
        if Counter(real) <= Counter(run):
            yield [tile if tile in real else f"J={tile}" for tile in run]


def is_declared_set(tiles, rules):
    return any(sorted(tiles) == sorted(way) for way in declarations(plain(tiles), rules))


def jokers_on(table, rules):
    found = []
    for index, tiles in enumerate(table):
        for place, tile in enumerate(tiles):
            meaning = tile.partition("=")[2]
            if meaning.isdigit():
                group = [color + meaning for color in COLORS[: rules.colors]]
                missing = [other for other in group if other not in tiles]
                is_lone = len(tiles) == SHORTEST_SET and plain(tiles).count(JOKER) == 1
                needs = min(2, len(missing)) if rules.joker_both_colors and is_lone else 1
                found.append(Joker(index, place, missing, needs))
            elif meaning:
                found.append(Joker(index, place, [meaning], 1))
    return found


# Whether a play is legal


def check_play(rack, old_table, played, new_table, rules, *, opened):
    """Raise AssertionError, with the reason, if the play is illegal."""
    old, new = [plain(tiles) for tiles in old_table], [plain(tiles) for tiles in new_table]
    referee.check_play(rack, old, played, new, rules, opened=opened)
    for tiles in new_table:
        require(is_declared_set(tiles, rules), f"{tiles} is not a set as declared")
    if opened or starts_opened(rules) or rules.table_on_opening_turn:
        fault = rearranging_fault(old_table, played, new_table, rules)
        require(fault is None, fault)
        return
    require(layout(old_table) <= layout(new_table), "the opening declares a joker anew")
    laid = flatten((layout(new_table) - layout(old_table)).elements())
    if rules.joker_rule != "free":
        worth = sum(int(tile.lstrip("J=" + COLORS)) for tile in laid)
        require(worth >= rules.opening_points, f"as declared, the opening is worth {worth}")
        is_group = any(tile.startswith("J=") and tile[2:].isdigit() for tile in laid)
        require(rules.opening_sets != "run" or not is_group, "the opening is declared a group")


def rearranging_fault(old_table, played, new_table, rules):
    """Say which rule the rearrangement breaks, or return None."""
    fault = "a joker changes its meaning without being freed"
    for old, new, unfreed in _identifications(old_table, played, new_table, rules):
        if rules.joker_rule == "new_set" and not _wilds_are_in_new_sets(new, played):
            fault = "a freed joker is not in a new set"
            continue
        locked = unfreed if rules.joker_rule == "locked" else set()
        limit = len(old) if rules.max_disturbed is None else rules.max_disturbed
        if can_keep(old, new, limit, locked):
            return None
        if can_keep(old, new, len(old), locked):
            fault = f"more than {limit} sets are disturbed"
        elif "disturbed" not in fault:
            fault = "a locked set is broken up"
    return fault


def _wilds_are_in_new_sets(new, played):
    """Each set with a freed joker, or one just played, needs a played tile of its own."""
    offers = [set(tiles) & set(played) for tiles in new if JOKER in tiles]
    return any(Counter(choice) <= Counter(played) for choice in product(*offers))


def can_keep(old, new, limit, locked=()):
    """Say whether all but `limit` old sets, and all the `locked` ones, each finish in one set."""
    room = [Counter(tiles) for tiles in new]
    homes = [[has for has in room if Counter(tiles) <= has] for tiles in old]
    order = sorted(range(len(old)), key=lambda index: (index not in locked, len(homes[index])))

    def keeps(rest, allowed):
        if allowed >= len(rest) and not any(index in locked for index in rest):
            return True
        tiles = Counter(old[rest[0]])
        for has in homes[rest[0]]:
            if tiles <= has:
                has.subtract(tiles)
                if keeps(rest[1:], allowed):
                    return True
                has.update(tiles)
        return allowed > 0 and rest[0] not in locked and keeps(rest[1:], allowed - 1)

    return keeps(order, limit)


def _identifications(old_table, played, new_table, rules):
    """Yield each way to free some old jokers and find the others on the new table.

    That is both tables, each unfreed joker having a name of its own, and the sets that had one.
    """
    old_jokers, new_jokers = jokers_on(old_table, rules), jokers_on(new_table, rules)
    supply = Counter(played + (flatten(old_table) if rules.joker_rule in FREED_FROM_TABLE else []))

    def follow(rest, supply, found):
        if not rest:
            yield found
            return
        joker = rest[0]
        for tiles in map(Counter, combinations(joker.matches, joker.needs)):
            if tiles <= supply:
                yield from follow(rest[1:], supply - tiles, found)
        for now, tile in product(new_jokers, joker.matches):
            taken = any(now == it or (now.set, tile) == (it.set, as_) for _, it, as_ in found)
            if tile in now.matches and not taken:
                yield from follow(rest[1:], supply, [*found, (joker, now, tile)])

    seen = set()
    for found in follow(old_jokers, supply, []):
        homes = tuple((joker.set, now.set) for joker, now, _ in found)
        if homes not in seen:
            seen.add(homes)
            old, new = [plain(tiles) for tiles in old_table], [plain(tiles) for tiles in new_table]
            for name, (joker, now, _) in enumerate(found):
                old[joker.set][joker.place] = new[now.set][now.place] = f"unfreed {name}"
            yield old, new, {joker.set for joker, _, _ in found}


# The best play


def brute_force_play(rack, table, rules, *, objective="tiles"):
    """Return what `best_play` does for an opened player by trying everything. For ten tiles."""

    def is_legal(tiles):
        return any(
            rearranging_fault(table, tiles, list(new), rules) is None
            for sets in referee._splits(tiles + plain(flatten(table)), rules)
            for new in product(*(declarations(each, rules) for each in sets))
        )

    plays = [(len(t), rack_value(t, rules)) for t in referee._selections(rack) if t and is_legal(t)]
    order = {"tiles": lambda play: play, "points": lambda play: play[::-1]}[objective]
    return max(plays, key=order, default=NO_PLAY)


def best_play(rack, table, rules, *, opened, objective="tiles", forced=()):
    """Return (tiles, points) of the best legal play that includes `forced`, or (0, 0)."""
    worth = referee._tile_worths(rack, rules, objective)
    program = referee._Program()
    played = {tile: program.variable(held, worth[tile]) for tile, held in Counter(rack).items()}
    for tile, count in Counter(forced).items():
        program.constrain({played[tile]: 1}, count, np.inf)
    if opened or starts_opened(rules):
        _Rearrangement(program, played, table, rules)
    elif rules.table_on_opening_turn:
        _Rearrangement(program, played, table, rules)
        referee._make_opening(program, referee._part_of(program, played), rules)
    else:
        referee._make_opening(program, played, rules)
    solution = program.maximise()
    if solution is None:
        return NO_PLAY
    tiles = [tile for tile, variable in played.items() for _ in range(solution[variable])]
    return len(tiles), rack_value(tiles, rules)


class _Place:
    """Part of the new table: some templates, which open slots, and the tiles that fill them."""

    def __init__(self, program, templates, most):
        self.laid = {program.variable(most): template for template in templates}
        self.faces = set(flatten(templates))
        self.real = {tile: program.variable(most) for tile in sorted(self.faces)}
        self.wilds = program.variable(100)
        self.unfreed = {}  # {variable: the tile that it counts as}

    def fill(self, program):
        for tile, real in self.real.items():
            slots = {variable: 1 for variable, template in self.laid.items() if tile in template}
            counted = {variable: -1 for variable, face in self.unfreed.items() if face == tile}
            program.constrain(slots | counted | {real: -1}, 0, np.inf)
        slots = {variable: len(template) for variable, template in self.laid.items()}
        tiles = [*self.real.values(), *self.unfreed, self.wilds]
        program.constrain(slots | dict.fromkeys(tiles, -1), 0, 0)


class _Rearrangement:
    """Constrains a program so that the table and the `played` tiles make a legal new table.

    Each old set that may have to be kept has a *home*: one new set, of any length, in which it and
    other old sets can finish. All other new sets are short, and share one place.
    """

    def __init__(self, program, played, table, rules):
        self.program, self.played, self.table, self.rules = program, played, table, rules
        self.old = [Counter(plain(tiles)) for tiles in table]
        self.on_table = sum(self.old, Counter())
        self.supply = self.on_table + Counter({t: program.limits[v] for t, v in played.items()})
        self.rest = _Place(program, self.fillable(referee._short_templates(rules)), 12)
        self.homes, self.kept = {}, {}  # kept: {(old set, home): variable}
        self.make_homes()
        self.places = [self.rest, *self.homes.values()]
        self.follow_jokers()
        self.keep_sets()
        if rules.joker_rule == "new_set":
            self.anchor_wilds()
        for place in self.places:
            place.fill(program)
        for tile in sorted({JOKER, *self.supply}.union(*(place.faces for place in self.places))):
            if tile == JOKER:
                used = [v for place in self.places for v in (place.wilds, *place.unfreed)]
            else:
                used = [place.real[tile] for place in self.places if tile in place.real]
            terms = dict.fromkeys(used, 1) | ({played[tile]: -1} if tile in played else {})
            program.constrain(terms, self.on_table[tile], self.on_table[tile])

    def fillable(self, templates):
        jokers = self.supply[JOKER]
        return [t for t in templates if sum(tile not in self.supply for tile in t) <= jokers]

    def make_homes(self):
        rules = self.rules
        templates = self.fillable(
            referee._templates(rules.colors, rules.values, rules.wrap, rules.values, rules.colors)
        )
        for index, tiles in enumerate(self.old):
            if rules.max_disturbed is not None or (rules.joker_rule == "locked" and tiles[JOKER]):
                fitting = [t for t in templates if set(tiles) - {JOKER} <= set(t)]
                home = self.homes[index] = _Place(self.program, fitting, 1)
                self.program.constrain(dict.fromkeys(home.laid, 1), 0, 1)
        for guest, host in product(self.homes, repeat=2):
            if host <= guest and set(self.old[guest]) - {JOKER} <= self.homes[host].faces:
                self.kept[guest, host] = self.program.variable(1)
        for joker in range(self.on_table[JOKER] * (rules.joker_rule == "new_set")):
            home = self.homes["for joker", joker] = _Place(self.program, templates, 1)
            self.program.constrain(dict.fromkeys(home.laid, 1), 0, 1)

    def follow_jokers(self):
        """Each declared joker is freed, or is somewhere as a tile that it matches."""
        program, freeing = self.program, {}
        self.stays = {pair: [] for pair in self.kept}  # unfreed jokers of a set, in a home
        for joker in jokers_on(self.table, self.rules):
            freed, unfreed = program.variable(1), []
            for host, place in [(None, self.rest), *self.homes.items()]:
                here = {program.variable(1): tile for tile in joker.matches if tile in place.faces}
                place.unfreed |= here
                unfreed += here
                if (joker.set, host) in self.kept:
                    self.stays[joker.set, host].append((freed, here))
            program.constrain(dict.fromkeys([freed, *unfreed], 1), 1, 1)
            by = {program.variable(1): tile for tile in joker.matches}
            program.constrain(dict.fromkeys(by, 1) | {freed: -joker.needs}, 0, 0)
            freeing |= by
            if self.rules.joker_rule == "locked":
                homes = [v for (guest, _), v in self.kept.items() if guest == joker.set]
                program.constrain(dict.fromkeys([freed, *homes], 1), 1, np.inf)
        for tile in sorted(set(freeing.values())):
            terms = {variable: 1 for variable, face in freeing.items() if face == tile}
            terms |= {self.played[tile]: -1} if tile in self.played else {}
            from_table = self.rules.joker_rule in FREED_FROM_TABLE
            program.constrain(terms, -np.inf, self.on_table[tile] * from_table)

    def anchor_wilds(self):
        """Only a home with a played tile in it takes freed jokers. Other wilds are just played."""
        program, anchors = self.program, {self.rest.wilds: JOKER}
        for home in self.homes.values():
            held = home.real | {JOKER: home.wilds}
            own = {program.variable(1): tile for tile in self.played if tile in held}
            for variable, tile in own.items():
                program.constrain({variable: 1, held[tile]: -1}, -np.inf, 0)
            program.constrain(dict.fromkeys(own, -100) | {home.wilds: 1}, -np.inf, 0)
            anchors |= own
        for tile in sorted(set(anchors.values())):
            terms = {variable: 1 for variable, face in anchors.items() if face == tile}
            terms |= {self.played[tile]: -1} if tile in self.played else {}
            program.constrain(terms, -np.inf, 0)

    def keep_sets(self):
        program = self.program
        for host, home in self.homes.items():
            guests = {guest: v for (guest, at), v in self.kept.items() if at == host}
            for tile, real in home.real.items():
                claims = {v: 1 for guest, v in guests.items() if tile in self.old[guest]}
                program.constrain(claims | {real: -1}, -np.inf, 0)
            wilds = {}
            for guest, kept in guests.items():
                if self.rules.joker_rule == "free":
                    wilds[kept] = self.old[guest][JOKER]
                for freed, here in self.stays[guest, host]:
                    wild_here = program.variable(1)
                    wilds[wild_here] = 1
                    program.constrain({wild_here: 1, freed: -1}, -np.inf, 0)
                    program.constrain(dict.fromkeys([wild_here, *here], 1) | {kept: -1}, 0, np.inf)
            program.constrain(wilds | {home.wilds: -1}, -np.inf, 0)
        for index in self.homes:
            program.constrain({v: 1 for (guest, _), v in self.kept.items() if guest == index}, 0, 1)
        if self.rules.max_disturbed is not None:
            fewest = len(self.old) - self.rules.max_disturbed
            program.constrain(dict.fromkeys(self.kept.values(), 1), fewest, np.inf)


class Judge(variants.Judge):
    """For declared jokers and the time limit."""

    def tiles(self, table):
        return plain([str(tile) for tile in flatten(table)])

    def check_table(self, table):
        for tiles in table:
            require(is_declared_set(tiles, self.rules), f"{tiles} on the table is not a set")

    def check_play(self, rack, table, played, new_table, *, opened):
        check_play(rack, table, played, new_table, self.rules, opened=opened)

    def best_play(self, rack, table, *, opened):
        return best_play(rack, table, self.rules, opened=opened)
