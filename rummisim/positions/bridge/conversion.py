"""Making the records that kernels use, and converting tiles and tables to them and back."""

import mmap
import weakref
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rummisim._core import rules as core_rules
from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.layouts import MAX_SET_SIZE, MAX_SETS
from rummisim._core.solvers.question import SOLVER
from rummisim._core.tiles import ANY_COLOR, CODES, ROW, Bag
from rummisim.rules import Rules, per_rules
from rummisim.rules.grids import Cell, Grid, lines_of, rows_of
from rummisim.rules.sets import declares_jokers, in_reading_order
from rummisim.tiles import JOKERS, Table, Tile, Tiles, code_of, codes_of, painted

Kernel = Callable[[Record, Record], None]  # given the record that it serves, and its own memory

code = code_of
TILE_OF_CODE = {
    ROW * number + color: Tile(color, number)
    for color in range(core_rules.MAX_COLORS)
    for number in range(1, core_rules.MAX_VALUES + 1)
} | dict(enumerate(JOKERS.values()))
_SORTED_CODES = np.array(list(TILE_OF_CODE))
_PLACE_OF_CODE = {key: place for place, key in enumerate(TILE_OF_CODE)}


def new_records(dtype: np.dtype[Any], count: int = 1) -> Any:
    """Allocate zeroed records, in pages that cost nothing until they are touched.

    Most of a solver is room for rare positions. numpy would ask for huge pages and fill them.
    """
    return np.frombuffer(mmap.mmap(-1, count * dtype.itemsize, access=mmap.ACCESS_COPY), dtype)


def pack_rules(record: Record, rules: Rules) -> None:
    for name in core_rules.NUMBERS:
        number = getattr(rules, name)
        record[name] = core_rules.NONE_AS[name] if number is None else number
    for name, codes in core_rules.CHOICES.items():
        record[name] = codes[getattr(rules, name)]
    record["keeps_layout"] = keeps_layout(rules)


def keeps_layout(rules: Rules) -> bool:
    """Say whether the solver must see the table as it lies, and not just its tiles."""
    return rules.grid or rules.joker_rule != "free" or rules.max_disturbed is not None


def install(
    link: Record, kernel: Kernel, memory: np.dtype[Any], serves: np.dtype[Any] = SOLVER
) -> Record:
    """Point a link at a kernel, and return its working memory, which lives as long as the link."""
    link["address"] = address_of(kernel, serves, memory)
    records = new_records(memory)
    link["memory"] = records.ctypes.data
    owner = link
    while isinstance(owner.base, np.ndarray | np.void):
        owner = owner.base
    weakref.finalize(owner, len, records).atexit = False
    return records[0]


@cache
def tiles_by_code(palette: str | None) -> dict[int, Tile]:
    """Return `TILE_OF_CODE` in the colours of a palette."""
    colors = len(palette) if palette else core_rules.MAX_COLORS
    return {
        key: painted(tile, palette) for key, tile in TILE_OF_CODE.items() if tile.color < colors
    }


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
    return np.bincount(np.frombuffer(codes_of(tiles), np.uint8), minlength=CODES).astype(np.int8)


def unpack_codes(codes: Iterable[int], rules: Rules) -> Tiles:
    return Tiles([*map(tiles_by_code(rules.palette).__getitem__, codes)], cards=rules.cards)


def unpack_sorted(codes: Iterable[int], rules: Rules) -> Tiles:
    return unpack_codes(sorted(codes, key=_PLACE_OF_CODE.__getitem__), rules)


def unpack_bag(bag: Bag, rules: Rules) -> Tiles:
    return unpack_codes(_SORTED_CODES.repeat(bag[_SORTED_CODES]).tolist(), rules)


def pack_layout(layout: Record, table: Table, *, is_plain: bool = False) -> list[bytes]:
    """Write a table into a layout, and return the codes of its sets.

    A layout that `is_plain` never holds a grid or a declared joker, so there are none to clear.
    """
    rows, count = [tiles._codes for tiles in table], len(table)
    sizes = list(map(len, rows))
    if count > MAX_SETS or max(sizes, default=0) > MAX_SET_SIZE:
        raise ValueError(f"a table holds at most {MAX_SETS} sets of up to {MAX_SET_SIZE} tiles")
    padded = b"".join([row.ljust(MAX_SET_SIZE, b"\0") for row in rows])
    layout["count"] = count
    layout["sizes"][:count] = sizes
    layout["sets"][:count] = np.frombuffer(padded, np.int8).reshape(count, MAX_SET_SIZE)
    if is_plain:
        return rows
    for name in ("means", "joined", "vertical", "x", "y", "crossed"):
        layout[name].fill(0)
    for index, tiles in enumerate(table):
        if tiles._meanings:
            layout["means"][index, : len(tiles)] = [meaning_code(tile) for tile in tiles]
    if isinstance(table, Grid):
        _pack_places(layout, table)
    return rows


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
    count = int(layout["count"])
    rows = _rows(layout["sets"], layout["sizes"][:count].tolist())
    if rules.grid:
        return _unpack_grid(layout, rows, rules)
    old = before or ()
    places: list[Sequence[int]] = [*rows]
    old_places: list[Sequence[int]] = [tiles._codes for tiles in old]
    if declares_jokers(rules):
        meanings = _rows(layout["means"], list(map(len, rows)))
        places = list(map(_with_meanings, rows, meanings))
        old_places = [_with_meanings(tiles._codes, map(meaning_code, tiles)) for tiles in old]
    unchanged = {tuple(sorted(key)): tiles for key, tiles in zip(old_places, old, strict=True)}
    unpack_set = _set_reader(rules)
    keys = [tuple(sorted(each)) for each in places]
    return Table([unchanged.get(key) or unpack_set(key) for key in keys], cards=rules.cards)


def _rows(array: NDArray[np.int8], sizes: list[int]) -> list[bytes]:
    flat = array[: len(sizes)].tobytes()
    starts = range(0, len(flat), MAX_SET_SIZE)
    return [flat[start : start + size] for start, size in zip(starts, sizes, strict=True)]


def _with_meanings(codes: bytes, meanings: Iterable[int]) -> list[int]:
    """Return one number for each tile, which is just its code unless it is a declared joker."""
    return [
        tile + CODES * means * (tile < ROW) for tile, means in zip(codes, meanings, strict=True)
    ]


@per_rules
def _set_reader(rules: Rules) -> Callable[[tuple[int, ...]], Tiles]:
    @lru_cache(maxsize=4096)  # A Python bot is shown the same sets turn after turn.
    def unpack_set(places: tuple[int, ...]) -> Tiles:
        tiles = [unpack_tile(place % CODES, place // CODES) for place in places]
        tiles.sort(key=lambda tile: (code(tile), meaning_code(tile)))
        return in_reading_order([painted(tile, rules.palette) for tile in tiles], rules)

    return unpack_set


def _unpack_grid(layout: Record, rows: list[bytes], rules: Rules) -> Grid:
    tiles = tiles_by_code(rules.palette)
    clusters: list[dict[Cell, Tile]] = []
    for index, row in enumerate(rows):
        joined, down, x, y = (int(layout[name][index]) for name in ("joined", "vertical", "x", "y"))
        if not joined:
            clusters.append({})
        for step, tile in enumerate(row):
            clusters[-1][(x, y + step) if down else (x + step, y)] = tiles[tile]
    return Grid(map(rows_of, clusters), cards=rules.cards)
