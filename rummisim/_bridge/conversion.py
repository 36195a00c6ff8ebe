"""Converting tiles and tables to the records that kernels use, and back."""

from collections.abc import Iterable
from functools import cache, lru_cache

import numpy as np

from rummisim._core import rules as core_rules
from rummisim._core.compiler.jit import Record
from rummisim._core.tiles import ANY_COLOR, CODES, MAX_SET_SIZE, MAX_SETS, ROW, Bag
from rummisim.grids import Cell, Grid, lines_of, rows_of
from rummisim.rules import Rules
from rummisim.sets import declares_jokers, in_reading_order
from rummisim.tiles import JOKERS, Table, Tile, Tiles, painted

_CODE_OF_KIND = {kind: index for index, kind in enumerate(JOKERS)} | {"": 0}
TILE_OF_CODE = {
    ROW * number + color: Tile(color, number)
    for color in range(core_rules.MAX_COLORS)
    for number in range(1, core_rules.MAX_VALUES + 1)
} | dict(enumerate(JOKERS.values()))
_SORTED_CODES = np.array(list(TILE_OF_CODE))


@cache
def tiles_by_code(palette: str | None) -> dict[int, Tile]:
    """Return `TILE_OF_CODE` in the colours of a palette."""
    colors = len(palette) if palette else core_rules.MAX_COLORS
    return {
        key: painted(tile, palette) for key, tile in TILE_OF_CODE.items() if tile.color < colors
    }


def code(tile: Tile) -> int:
    return ROW * tile.number + tile.color + _CODE_OF_KIND[tile.kind]


def meaning_code(tile: Tile) -> int:
    """Return what a layout's `means` holds for a tile."""
    if isinstance(tile.declared, Tile):
        return code(tile.declared)
    return ROW * tile.declared + ANY_COLOR if tile.declared else 0


def unpack_tile(tile: int, means: int) -> Tile:
    """Return a tile from its code, and if it is a joker, declared as `means` says."""
    known = TILE_OF_CODE[tile]
    if not means or known.number:
        return known
    number, color = divmod(means, ROW)
    return Tile(
        0, 0, kind=known.kind, declared=number if color == ANY_COLOR else Tile(color, number)
    )


def pack_bag(tiles: Iterable[Tile]) -> Bag:
    codes = np.array([code(tile) for tile in tiles], dtype=np.intp)
    return np.bincount(codes, minlength=CODES).astype(np.int8)


def unpack_codes(codes: Iterable[int], rules: Rules) -> Tiles:
    return Tiles(map(tiles_by_code(rules.palette).__getitem__, codes), cards=rules.cards)


def unpack_bag(bag: Bag, rules: Rules) -> Tiles:
    return unpack_codes(_SORTED_CODES.repeat(bag[_SORTED_CODES]).tolist(), rules)


def pack_layout(layout: Record, table: Table) -> None:
    longest = max(map(len, table), default=0)
    if len(table) > MAX_SETS or longest > MAX_SET_SIZE:
        raise ValueError(f"a table holds at most {MAX_SETS} sets of up to {MAX_SET_SIZE} tiles")
    sizes, sets, means = layout["sizes"], layout["sets"], layout["means"]
    layout["count"] = len(table)
    for name in ("means", "joined", "vertical", "x", "y", "crossed"):
        layout[name][: len(table)] = 0
    for index, tiles in enumerate(table):
        sizes[index] = len(tiles)
        sets[index, : len(tiles)] = [code(tile) for tile in tiles]
        if any(tile.declared for tile in tiles):
            means[index, : len(tiles)] = [meaning_code(tile) for tile in tiles]
    if isinstance(table, Grid):
        _pack_places(layout, table)


def _pack_places(layout: Record, grid: Grid) -> None:
    index = 0
    for lines in map(lines_of, grid.clusters):
        in_runs = {cell for line in lines if not line.vertical for cell in line.cells}
        for line in lines:
            layout["joined"][index], layout["vertical"][index] = line != lines[0], line.vertical
            layout["x"][index], layout["y"][index] = line.cells[0]
            if line.vertical:
                crossed = [place for place, cell in enumerate(line.cells) if cell in in_runs]
                layout["crossed"][index] = sum(1 << place for place in crossed)
            index += 1


def unpack_layout(layout: Record, rules: Rules, *, before: Table | None = None) -> Table:
    """Return a layout's sets in reading order. One unchanged from `before` keeps its order."""
    count = layout["count"]
    sizes = layout["sizes"][:count].tolist()
    rows = [row[:size] for row, size in zip(layout["sets"][:count].tolist(), sizes, strict=True)]
    if rules.grid:
        return _unpack_grid(layout, rows, rules)
    meanings = layout["means"][:count] * declares_jokers(rules)
    unchanged = {
        tuple(sorted((code(tile), meaning_code(tile)) for tile in tiles)): tiles
        for tiles in before or ()
    }
    sets = []
    for row, means in zip(rows, meanings.tolist(), strict=True):
        places = tuple(sorted(zip(row, means, strict=False)))
        sets.append(unchanged.get(places) or _unpack_set(places, rules))
    return Table(sets, cards=rules.cards)


@lru_cache(maxsize=4096)  # A Python bot is shown the same sets turn after turn.
def _unpack_set(places: tuple[tuple[int, int], ...], rules: Rules) -> Tiles:
    return in_reading_order(
        [painted(unpack_tile(*place), rules.palette) for place in places], rules
    )


def _unpack_grid(layout: Record, rows: list[list[int]], rules: Rules) -> Grid:
    clusters: list[dict[Cell, Tile]] = []
    for index, row in enumerate(rows):
        joined, down, x, y = (int(layout[name][index]) for name in ("joined", "vertical", "x", "y"))
        if not joined:
            clusters.append({})
        for step, tile in enumerate(row):
            clusters[-1][(x, y + step) if down else (x + step, y)] = tiles_by_code(rules.palette)[
                tile
            ]
    return Grid(map(rows_of, clusters), cards=rules.cards)
