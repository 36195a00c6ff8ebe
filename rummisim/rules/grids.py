"""The table of the French game: runs lie across, groups lie down, and they cross."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple, Self

from rummisim._base.checks import quoted
from rummisim.rules import Rules
from rummisim.rules.sets import SMALLEST_SET, reads_in_order, set_value
from rummisim.tiles import Table, Tile, Tiles, face_of, tile_name, undeclared
from rummisim.tiles.drawing.scene import Block, Scene, Section

Cell = tuple[int, int]  # x rightwards, y downwards
Cluster = tuple[tuple[Tile | None, ...], ...]
GAP = "."


class Line(NamedTuple):
    """Two or more tiles that touch in a row, or in a column if `vertical`."""

    vertical: bool
    cells: tuple[Cell, ...]
    tiles: tuple[Tile, ...]


class Grid(Table):
    """A table of crossing sets. Like any `Table` it is a tuple of sets, which here share tiles.

    `clusters` holds each connected part as rows from the top, with None where no tile lies.
    A cluster's runs come before its groups. `tiles` lists a crossing tile once.

    Parameters
    ----------
    clusters
        Each a list of rows, and each row a list of `Tile` objects and None.
    cards
        Whether the tiles are written and drawn as playing cards.

    Examples
    --------
    >>> red = [Tile(0, number) for number in (5, 6, 7)]
    >>> grid = Grid([[red, [None, Tile(1, 6)], [None, Tile(2, 6)]]])
    >>> grid
    Grid({R5 R6 R7 / . B6 . / . K6 .})
    >>> list(grid), len(grid.tiles), grid.clusters[0][2][1]
    ([Tiles(R5 R6 R7), Tiles(R6 B6 K6)], 5, K6)
    """

    clusters: tuple[Cluster, ...]

    def __new__(
        cls, clusters: Iterable[Iterable[Iterable[Tile | None]]] = (), *, cards: bool = False
    ) -> Self:
        parts = [part for rows in clusters for part in _connected(cells_of(rows))]
        rows = tuple(map(rows_of, parts))
        sets = [line.tiles for cluster in rows for line in lines_of(cluster)]
        self = super().__new__(cls, sets, cards=cards)
        self.clusters = rows
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[Any], dict[str, bool]]:
        return (self.clusters,), {"cards": self.cards}

    @property
    def tiles(self) -> Tiles:
        """Every tile on the table once, cluster by cluster and row by row."""
        rows = (row for cluster in self.clusters for row in cluster)
        return Tiles((undeclared(tile) for row in rows for tile in row if tile), cards=self.cards)

    def __eq__(self, other: object) -> bool:
        return self.clusters == other.clusters if isinstance(other, Grid) else tuple(self) == other

    def __ne__(self, other: object) -> bool:
        return not self == other

    __hash__ = Table.__hash__

    def __str__(self) -> str:
        return ", ".join(cluster_text(cluster, cards=self.cards) for cluster in self.clusters)

    def __repr__(self) -> str:
        return f"Grid({self})"

    def _scene(self) -> Scene:
        blocks = tuple(cluster_block(rows, cards=self.cards) for rows in self.clusters)
        return Scene((Section("", blocks, underlined=True),))


def cluster_block(cluster: Cluster, marks: Sequence[str] = (), *, cards: bool) -> Block:
    """Return a cluster's picture. The `marks` go with its tiles, row by row."""
    cells = cells_of(cluster)
    marked = dict(zip(cells, marks, strict=False))
    faces = {cell: face_of(tile, marked.get(cell, ""), card=cards) for cell, tile in cells.items()}
    rows = tuple(tuple(faces.get((x, y)) for x in range(len(row))) for y, row in enumerate(cluster))
    words = "; ".join(
        f"{'down' if line.vertical else 'across'}: "
        + ", ".join(faces[cell].spoken for cell in line.cells)
        for line in lines_of(cluster)
    )
    return Block(rows, words, is_grid=True)


def cluster_text(cluster: Cluster, *, cards: bool) -> str:
    """Write a cluster's rows in braces, or a lone set plainly if it shows which way it lies."""
    rows = [[tile_name(tile, cards=cards) if tile else GAP for tile in row] for row in cluster]
    column = [row[0].number for row in cluster if len(row) == 1 and row[0] and row[0].number]
    if len(rows) == 1 or len(column) > 1 == len(set(column)):
        return " ".join(name for row in rows for name in row)
    return "{" + " / ".join(map(" ".join, rows)) + "}"


def lone_cluster(tiles: Iterable[Tile], rules: Rules) -> Cluster:
    """Lay a set by itself: across if it reads as a run just as it is, and otherwise down."""
    row = tuple(tiles)
    return (row,) if reads_in_order(row, rules, as_run=True) else tuple((tile,) for tile in row)


def cells_of(rows: Iterable[Iterable[Tile | None]]) -> dict[Cell, Tile]:
    cells = {}
    for y, row in enumerate(rows):
        if isinstance(row, str) or not isinstance(row, Iterable):
            raise ValueError(
                f"a cluster is a list of rows, each a list of tiles, got {quoted(row)}"
            )
        for x, tile in enumerate(row):
            if isinstance(tile, Tile):
                cells[x, y] = tile
            elif tile is not None:
                raise ValueError(f"a cluster's rows hold Tile objects and None, got {quoted(tile)}")
    return cells


def rows_of(cells: Mapping[Cell, Tile]) -> Cluster:
    """Return the smallest rectangle of rows that holds the cells."""
    xs, ys = (range(min(axis), max(axis) + 1) for axis in zip(*cells, strict=True))
    return tuple(tuple(cells.get((x, y)) for x in xs) for y in ys)


def lines_of(cluster: Cluster) -> list[Line]:
    """Return a cluster's lines, those that lie across first."""
    cells, lines = cells_of(cluster), []
    for right, down in ((1, 0), (0, 1)):
        for x, y in cells:
            if (x - right, y - down) not in cells and (x + right, y + down) in cells:
                line = [(x, y)]
                while (ahead := (line[-1][0] + right, line[-1][1] + down)) in cells:
                    line.append(ahead)
                lines.append(Line(bool(down), tuple(line), tuple(cells[cell] for cell in line)))
    return lines


def cluster_value(cluster: Cluster, rules: Rules) -> int:
    """Return a cluster's highest value, each tile counted once, or raise ValueError if invalid."""
    cells, lines = cells_of(cluster), lines_of(cluster)
    if not lines:
        raise ValueError(f"{cluster_text(cluster, cards=rules.cards)} stands alone on the grid")
    for line in lines:
        _check_line(line, rules)
    # Numbers rise by one to the right and stay the same downwards, so one fixes them all.
    last_start = rules.values - len(cluster[0]) + 1
    starts = {tile.number - x for (x, _), tile in cells.items() if tile.number} or {last_start}
    numbers_agree = len(starts) == 1 and 1 <= min(starts) <= last_start
    if not (numbers_agree and _colors_agree(cells, lines, rules)):
        raise ValueError(
            f"in {cluster_text(cluster, cards=rules.cards)} a joker would have to be one tile "
            "in its run and another in its group"
        )
    return sum(min(starts) + x for x, _ in cells)


def _check_line(line: Line, rules: Rules) -> None:
    tiles = Tiles(line.tiles, cards=rules.cards)
    if len(tiles) < SMALLEST_SET:
        raise ValueError(f"{tiles} touch on the grid, but a set needs {SMALLEST_SET} tiles")
    if not line.vertical and not reads_in_order(tiles, rules, as_run=True):
        raise ValueError(f"{tiles} lies across the grid, but is not a run ascending rightwards")
    may_be_group = len({tile.number for tile in tiles} - {0}) <= 1 and len(tiles) <= rules.colors
    if line.vertical and not (may_be_group and set_value(tiles, rules)):
        raise ValueError(f"{tiles} lies down the grid, but is not a group")


def _colors_agree(cells: Mapping[Cell, Tile], lines: list[Line], rules: Rules) -> bool:
    """Return whether the runs can take colours that leave none twice in a group."""
    numbered = {cell: tile.color for cell, tile in cells.items() if tile.number}
    runs = [line for line in lines if not line.vertical]
    groups = [line for line in lines if line.vertical]
    choices = [
        {tile.color for tile in run.tiles if tile.number} or range(rules.colors) for run in runs
    ]
    for colors in product(*choices):
        known = {cell: color for run, color in zip(runs, colors, strict=True) for cell in run.cells}
        known = numbered | known
        columns = ([known[cell] for cell in group.cells if cell in known] for group in groups)
        if all(len(set(column)) == len(column) for column in columns):
            return True
    return False


def _connected(cells: dict[Cell, Tile]) -> Iterator[dict[Cell, Tile]]:
    """Empty `cells` into the parts whose tiles touch."""
    while cells:
        edge, part = [next(iter(cells))], {}
        while edge:
            x, y = cell = edge.pop()
            if cell in cells:
                part[cell] = cells.pop(cell)
                edge += [(x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)]
        yield part
