"""French: whether a grid is valid, whether a play is legal, and the best play by brute force.

A table is a list of clusters, each a dict from (x, y) to a tile. A *reading* gives every cell the
tile that it is or stands for. The brute force adds one tile at a time to a real grid, and knows
nothing of how the engine looks for crossings. It is for about ten tiles in play.
"""

from collections import Counter
from itertools import product

from . import referee
from .sets import COLORS, JOKER, SHORTEST_SET, rack_value, require, starts_opened

ACROSS, DOWN = (1, 0), (0, 1)


def read(grid):
    """Turn the rows of a `Grid` into cells."""
    return [
        {(x, y): str(tile) for y, row in enumerate(rows) for x, tile in enumerate(row) if tile}
        for rows in (grid.clusters if len(grid) else ())
    ]


def tiles_of(table):
    return [tile for cluster in table for tile in cluster.values()]


def line_through(cells, cell, direction):
    (x, y), (dx, dy) = cell, direction
    while (x - dx, y - dy) in cells:
        x, y = x - dx, y - dy
    line = []
    while (x, y) in cells:
        line.append((x, y))
        x, y = x + dx, y + dy
    return line


def lines(cells, direction):
    """List the maximal lines of two or more touching tiles."""
    found = {tuple(line_through(cells, cell, direction)) for cell in cells}
    return sorted(line for line in found if len(line) > 1)


def crossings(table):
    """Count the tiles that lie in two sets."""
    return sum(
        all(len(line_through(cells, cell, direction)) > 1 for direction in (ACROSS, DOWN))
        for cells in table
        for cell in cells
    )


def neighbours(cell):
    x, y = cell
    return [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]


def is_connected(cells):
    reached, edge = set(), list(cells)[:1]
    while edge:
        cell = edge.pop()
        if cell in cells and cell not in reached:
            reached.add(cell)
            edge += neighbours(cell)
    return len(reached) == len(cells)


def agrees(faces, cell):
    """Say whether the two lines through a cell could be parts of a run and of a group."""
    run = [faces[each] for each in line_through(faces, cell, ACROSS)]
    group = [faces[each] for each in line_through(faces, cell, DOWN)]
    color, number = run[0]
    return (
        run == [(color, number + step) for step in range(len(run))]
        and len({number for _, number in group}) == 1
        and len({color for color, _ in group}) == len(group)
    )


def readings(cluster, rules):
    """Yield each way to give every cell a (colour, number) that makes all its lines sets."""
    all_lines = lines(cluster, ACROSS) + lines(cluster, DOWN)
    if not all_lines or min(map(len, all_lines)) < SHORTEST_SET or not is_connected(cluster):
        return
    real = {cell: (tile[0], int(tile[1:])) for cell, tile in cluster.items() if tile != JOKER}
    if all(agrees(real, cell) for cell in real):
        yield from _with_jokers(real, cluster, rules)


def _with_jokers(faces, cluster, rules):
    unread = [cell for cell in cluster if cell not in faces]
    if not unread:
        yield faces
        return
    cell = max(unread, key=lambda cell: any(near in faces for near in neighbours(cell)))
    for face in product(COLORS[: rules.colors], range(rules.values, 0, -1)):
        if agrees(more := faces | {cell: face}, cell):
            yield from _with_jokers(more, cluster, rules)


def is_valid(cluster, rules):
    return next(readings(cluster, rules), None) is not None


def opening_value(cluster, rules):
    """Return a valid cluster's highest reading, a crossing tile counting once."""
    return max(sum(number for _, number in faces.values()) for faces in readings(cluster, rules))


def check_table(table, rules):
    for cluster in table:
        require(is_valid(cluster, rules), f"{cluster} is not a valid cluster")


def shape(cluster):
    """Return a cluster in a form that does not depend on where it lies."""
    left, top = min(x for x, _ in cluster), min(y for _, y in cluster)
    return frozenset(((x - left, y - top), tile) for (x, y), tile in cluster.items())


def shapes(table):
    return Counter(map(shape, table))


def may_open_with(cluster, rules):
    """Say whether a valid cluster may be part of an opening, whatever its value."""
    runs, groups = len(lines(cluster, ACROSS)), len(lines(cluster, DOWN))
    if not rules.opening_jokers and JOKER in cluster.values():
        return False
    return {"any": True, "single": runs + groups == 1, "run": (runs, groups) == (1, 0)}[
        rules.opening_sets
    ]


def check_play(rack, table, played, new_table, rules, *, opened):
    """Raise AssertionError unless the play is legal."""
    require(played and Counter(played) <= Counter(rack), f"{played} is not part of the rack")
    conserved = Counter(tiles_of(new_table)) == Counter(tiles_of(table)) + Counter(played)
    require(conserved, "the new table is not the old one and the tiles played")
    check_table(new_table, rules)
    if opened or starts_opened(rules):
        require(rules.french_rearrange or _stay_put(table, new_table), "placed tiles have moved")
        return
    require(shapes(table) <= shapes(new_table), "the opening does not stand apart")
    opening = [dict(cells) for cells in (shapes(new_table) - shapes(table)).elements()]
    require(rules.opening_sets == "any" or len(opening) == 1, "the opening must be one set")
    require(all(may_open_with(each, rules) for each in opening), "the opening has a barred set")
    value = sum(opening_value(cluster, rules) for cluster in opening)
    require(value >= rules.opening_points, f"the opening is worth only {value}")


def _stay_put(table, new_table):
    """Say whether each old cluster lies, unchanged, in a new cluster of its own."""
    hosts = [[i for i, new in enumerate(new_table) if _lies_in(old, new)] for old in table]
    guests = {}

    def lodge(guest, asked):
        for host in hosts[guest]:
            if host not in asked:
                asked.add(host)
                if host not in guests or lodge(guests[host], asked):
                    guests[host] = guest
                    return True
        return False

    return all(lodge(guest, set()) for guest in range(len(table)))


def _lies_in(old, new):
    x0, y0 = next(iter(old))
    return any(
        all(new.get((x - x0 + x1, y - y0 + y1)) == tile for (x, y), tile in old.items())
        for x1, y1 in new
    )


def best_play(rack, table, rules, *, opened, objective="tiles"):
    """Return (tiles, points) of the best legal play, or (0, 0) if there is none."""
    scores = [(len(play), rack_value(play, rules)) for play in plays(rack, table, rules, opened)]
    return max(scores, key=None if objective == "tiles" else lambda s: s[::-1], default=(0, 0))


def plays(rack, table, rules, opened):
    """Return every choice of rack tiles that can be played, each as a sorted tuple."""
    if not (opened or starts_opened(rules)):
        parts = _bags(c for c in clusters(rack, rules) if may_open_with(c[0], rules))
        found = _unions({(): 0}, parts, rack) if rules.opening_sets == "any" else parts
        return {play for play, value in found.items() if play and value >= rules.opening_points}
    if rules.french_rearrange:
        old, held = Counter(tiles_of(table)), [*rack, *tiles_of(table)]
        found = map(Counter, _unions({(): 0}, _bags(clusters(held, rules)), held))
        return {tuple(sorted((bag - old).elements())) for bag in found if bag > old}
    found = {(): 0}
    for cluster in table:
        starts = [_by_number(cluster, faces) for faces in readings(cluster, rules)]
        added = {
            tuple(sorted((Counter(grown.values()) - Counter(cluster.values())).elements())): 0
            for grown, _ in _grow([(start, Counter(rack)) for start in starts], rules)
        }
        found = _sums(found, added, rack)
    return set(_unions(found, _bags(clusters(rack, rules)), rack)) - {()}


def clusters(tiles, rules):
    """Yield every valid cluster that some of the tiles make, with the value of a reading."""
    starts = [
        ({(number, 0): (color, tile)}, Counter(tiles) - Counter([tile]))
        for color, number in product(COLORS[: rules.colors], range(1, rules.values + 1))
        for tile in (f"{color}{number}", JOKER)
        if tile in tiles and (tile != JOKER or tiles.count(JOKER) >= SHORTEST_SET)
    ]
    return _grow(starts, rules)


def _by_number(cluster, faces):
    """Shift a cluster so that x is each cell's number, and pair each tile with its colour."""
    return {(faces[x, y][1], y): (faces[x, y][0], tile) for (x, y), tile in cluster.items()}


def _grow(starts, rules):
    """Yield every valid cluster that contains a start and takes its other tiles from the bag."""
    stack, seen = list(starts), set()
    while stack:
        cells, bag = stack.pop()
        faces = {(x, y): (color, x) for (x, y), (color, _) in cells.items()}
        pairs = [line for way in (ACROSS, DOWN) for line in lines(cells, way) if len(line) == 2]
        if pairs:  # every valid cluster that contains these cells lengthens this line
            (x0, y0), (x1, y1) = pairs[0]
            spots = {(2 * x0 - x1, 2 * y0 - y1), (2 * x1 - x0, 2 * y1 - y0)}
        else:
            spots = {near for cell in cells for near in neighbours(cell)} - set(cells)
            if len(cells) > 1:
                yield {cell: tile for cell, (_, tile) in cells.items()}, sum(x for x, _ in cells)
        for (x, y), color in product(sorted(spots), COLORS[: rules.colors]):
            for tile in (f"{color}{x}", JOKER):
                if (
                    bag[tile]
                    and 1 <= x <= rules.values
                    and agrees(faces | {(x, y): (color, x)}, (x, y))
                ):
                    more = cells | {(x, y): (color, tile)}
                    if (key := (min(more)[0], shape(more))) not in seen:
                        seen.add(key)
                        stack.append((more, bag - Counter([tile])))


def _bags(valued_clusters):
    """Map the tiles of each cluster, sorted, to the most that they can be worth."""
    bags = {}
    for cluster, value in valued_clusters:
        bag = tuple(sorted(cluster.values()))
        bags[bag] = max(value, bags.get(bag, 0))
    return bags


def _sums(bags, others, held):
    sums, held = {}, Counter(held)
    for (bag, value), (other, more) in product(bags.items(), others.items()):
        total = tuple(sorted(bag + other))
        if all(total.count(tile) <= held[tile] for tile in other):
            sums[total] = max(value + more, sums.get(total, 0))
    return sums


def _unions(bags, parts, held):
    """Add any number of the parts to the bags."""
    found = dict(bags)
    while bags:
        bags = {b: v for b, v in _sums(bags, parts, held).items() if v > found.get(b, -1)}
        found |= bags
    return found


class Judge:
    """What the game checker asks about a grid."""

    sees_every_play = False

    def __init__(self, rules):
        self.rules = rules

    def read(self, table):
        return read(table)

    def tiles(self, table):
        return tiles_of(table)

    def same(self, table, other):
        return shapes(table) == shapes(other)

    def check_table(self, table):
        check_table(table, self.rules)

    def check_play(self, rack, table, played, new_table, *, opened):
        check_play(rack, table, played, new_table, self.rules, opened=opened)

    def best_play(self, rack, table, *, opened):
        return best_play(rack, table, self.rules, opened=opened)

    def can_play(self, rack, table, *, opened):
        """Look only for the plain plays: a set from the rack, or one more tile on the grid."""
        if referee.best_play(rack, [], self.rules, opened=opened) != referee.NO_PLAY:
            return True
        return (opened or starts_opened(self.rules)) and any(
            is_valid(cluster | {spot: tile}, self.rules)
            for cluster in table
            for spot in {near for cell in cluster for near in neighbours(cell)} - set(cluster)
            for tile in set(rack)
        )

    def holds_opening(self, rack):
        if referee.holds_opening(rack, self.rules):
            return True
        most = sum(self.rules.values if tile == JOKER else int(tile[1:]) for tile in rack)
        if self.rules.opening_sets != "any" or most < self.rules.opening_points:
            return False
        rack = [tile for tile in rack if tile != JOKER or self.rules.opening_jokers]
        if any(value >= self.rules.opening_points for _, value in clusters(rack, self.rules)):
            return True
        return bool(plays(rack, [], self.rules, False))
