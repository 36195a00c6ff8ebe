"""Reading racks and tables as people type them, or as other programs hold them."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import chain, islice
from typing import Any, TypeAlias, cast

from rummisim._base.checks import quoted, shortened
from rummisim.positions.notation import foreign
from rummisim.positions.notation.lexicon import Lexicon, lexicon_of
from rummisim.positions.notation.lexicon import jokers_in_box as jokers_in_box
from rummisim.rules import Rules, RulesLike, as_rules, sets, traits_of
from rummisim.rules.grids import GAP, Cluster, Grid, cells_of, cluster_value, lone_cluster
from rummisim.rules.sets import SMALLEST_SET, declared, declares_jokers, reads_in_order, set_value
from rummisim.tiles import (
    FALSE_JOKER,
    JOKER,
    JOKER_NAMES,
    Table,
    Tile,
    Tiles,
    code_of,
    codes_of,
    tile_name,
    undeclared,
)
from rummisim.tiles.grammar import checked_tile, read_line, tidy
from rummisim.tiles.vocabulary import BRACKETED, LINE_BREAK, share_out_brackets, spell_out_jokers

TilesLike: TypeAlias = str | Tile | Iterable[Any] | None
TableLike: TypeAlias = str | Iterable[TilesLike] | None

MAX_INPUT = 10_000
"""The most characters, tiles and list items read at once. The largest box holds 320 tiles."""


def is_set(tiles: TilesLike, *, rules: RulesLike = "standard") -> bool:
    """Return whether `tiles`, in any order, are one run or one group.

    An unknown tile, or more copies of a numbered tile than the box holds, raises ValueError.

    Parameters
    ----------
    tiles
        Text such as "R3-5" or "7 red, 7 blue, joker", or a list of tiles, of pairs such as
        ("red", 13), or of records such as {"color": "red", "number": 13}.
    rules
        A `Rules`, a preset's name or a TOML file.

    Examples
    --------
    >>> is_set("R12 R13 J"), is_set("R7 R7 B7"), is_set("QH KH AH", rules="machiavelli")
    (True, False, True)
    """
    rules = as_rules(rules)
    read = _read_row(chain.from_iterable(_rows(tiles, rules)), rules)
    check_supply((tile for tile in read if not tile.is_joker), rules)
    return set_value(read, rules) is not None


def opening_value(sets: TableLike | TilesLike, *, rules: RulesLike = "standard") -> int:
    """Return what a set, or several together, count toward an opening.

    A joker counts as the highest tile that it can stand for, unless it is declared. Tiles that are
    not a set raise ValueError.

    Parameters
    ----------
    sets
        One set, or several with commas between them, typed as a table is.
    rules
        A `Rules`, a preset's name or a TOML file.

    Examples
    --------
    >>> opening_value("R10 R11 J"), opening_value("R9 J J"), opening_value("R1-3, K8 B8 O8")
    (33, 30, 30)
    """
    rules = as_rules(rules)
    if rules.grid:
        table: Sequence[Sequence[Tile]] = _parse_grid(sets, rules)
    else:
        table = typed_sets(sets, rules)
        for tiles in table:
            _check_set(tiles, rules, place="")
        check_supply((tile for tile in chain(*table) if not tile.is_joker), rules)
    return table_value(table, rules)


def table_value(table: Sequence[Sequence[Tile]], rules: Rules) -> int:
    """Return what some valid sets count toward an opening, a crossing tile counting once."""
    if isinstance(table, Grid):
        return sum(cluster_value(cluster, rules) for cluster in table.clusters)
    as_run = rules.opening_sets == "run"
    return sum(
        set_value(tiles, rules, as_run=as_run) or set_value(tiles, rules) or 0 for tiles in table
    )


def parse_tiles(value: TilesLike | Table, rules: Rules) -> Tiles:
    """Return the tiles that `value` names, in the order given.

    >>> parse_tiles("r3-5, 7 yellow, *", Rules())
    Tiles(R3 R4 R5 O7 J)
    """
    if (usual := _usual_tiles(value, lexicon_of(rules))) is not None:
        return Tiles(usual, cards=rules.cards)
    items = chain.from_iterable(_rows(value.tiles if isinstance(value, Table) else value, rules))
    plain = [undeclared(item) if isinstance(item, Tile) else item for item in items]
    tiles = Tiles(_read_row(plain, rules), cards=rules.cards)
    if any(tile.declared for tile in tiles):
        raise ValueError("only a joker in a set on the table can be declared, as J=K9; write J")
    return tiles


def parse_river(value: TilesLike, rules: Rules) -> Tiles:
    if (river := parse_tiles(value, rules)) and rules.draw != "river":
        raise ValueError("these rules have no river; use the preset 'river', or draw='river'")
    return river


def parse_table(value: TableLike | Tile, rules: Rules) -> Table:
    """Return the sets that `value` names, each checked. A run typed out of order is put in order.

    Loose tiles are sorted into sets, unless the rules care how the table lies.

    >>> parse_table("R5 R3 J, K7 O7 R7", Rules())
    Table(R3 J R5, K7 O7 R7)
    >>> parse_table("R5 R6 J, K7 O7 J", Rules.preset("sabra"))
    Table(R5 R6 J=R7, K7 O7 J=7)
    """
    if rules.grid:
        return _parse_grid(value, rules)
    if isinstance(value, Grid) and sum(map(len, value)) != len(value.tiles):
        raise ValueError("sets cross only on a grid; use rules='french'")
    lexicon = lexicon_of(rules)
    sets = _usual_sets(value, lexicon)
    if sets and all(known := [lexicon.sets.get((row._codes, row._meanings)) for row in sets]):
        return Table(cast(list[Tiles], known), cards=rules.cards)
    typed: Sequence[Sequence[Tile]] = sets or typed_sets(value, rules)
    if len(typed) == 1 and len(typed[0]) > SMALLEST_SET and set_value(typed[0], rules) is None:
        typed = _loose_sets([checked_tile(tile, rules) for tile in typed[0]], rules)
    return Table([_known_set(tiles, lexicon, rules) for tiles in typed], cards=rules.cards)


def box(rules: Rules) -> Tiles:
    """Return every tile in the box, sorted."""
    if not traits_of(rules).has_racks:
        raise ValueError("the dice game has dice, not a box of tiles")
    return Tiles(lexicon_of(rules).supply.elements(), cards=rules.cards)


def check_supply(tiles: Iterable[Tile], rules: Rules) -> None:
    """Raise ValueError if `tiles` hold more of any tile than the box does."""
    tiles = list(tiles)
    if lexicon_of(rules).supplies(codes_of(tiles)):
        return
    for tile, count in Counter(tiles).items():
        tile = checked_tile(tile, rules)
        # In Okey, J names the two copies that are wild.
        limit = lexicon_of(rules).supply.get(tile, rules.copies)
        if count > limit:
            what = f"copies of {tile_name(tile, cards=rules.cards)}"
            what = f"{JOKER_NAMES[tile.kind]}s" if tile.is_joker else what
            jack = "; a jack needs its suit, as in JH" if tile.is_joker and rules.cards else ""
            raise ValueError(f"too many {what}: got {count}, but these rules have {limit}{jack}")


# The usual input, which needs no grammar


def _usual_tiles(value: object, lexicon: Lexicon) -> list[Tile] | None:
    if not isinstance(value, str | tuple | list) or len(value) > MAX_INPUT:
        return None
    if isinstance(value, str):
        pieces = lexicon.read(value)
        return None if pieces is None else list(chain(*pieces))
    try:
        return [lexicon.tiles[code] for code in map(code_of, value)]
    except (AttributeError, KeyError):  # Not a tile, or not one of this box.
        return None


def _usual_sets(value: object, lexicon: Lexicon) -> Sequence[Tiles]:
    if isinstance(value, str) and len(value) <= MAX_INPUT:
        value = lexicon.read(value)
    elif not isinstance(value, Table):
        return ()
    sets = cast(Sequence[Tiles], value or ())
    sizes = [*map(len, sets)]
    return sets if sizes and min(sizes) >= SMALLEST_SET and sum(sizes) <= MAX_INPUT else ()


def _known_set(tiles: Sequence[Tile], lexicon: Lexicon, rules: Rules) -> Tiles:
    """Check a set and put it in order, unless that has been done before."""
    typed = tiles if isinstance(tiles, Tiles) else Tiles(tiles)
    key = typed._codes, typed._meanings
    return lexicon.sets.get(key) or lexicon.remember(
        key, Tiles(_checked_set(_read_row(tiles, rules), rules), cards=rules.cards)
    )


# Grids

_BRACED = re.compile(r"\{([^{}]*)\}")
_CLUSTER_BREAK = re.compile(r"[,;]|\n\s*\n")
_ROW_BREAK = re.compile(r"[/\n]")
_GAP = re.compile(rf"(?<![^\s/,])[{GAP}·_](?![^\s/,;])")


def _parse_grid(value: TableLike | Tile, rules: Rules) -> Grid:
    if isinstance(value, Grid):
        clusters = [
            tuple(tuple(tile and checked_tile(tile, rules) for tile in row) for row in rows)
            for rows in value.clusters
        ]
    elif isinstance(value, str) and isinstance(_decoded(value), str):
        clusters = _read_clusters(value, rules)
    else:
        rows = _rows(value, rules)
        if any(isinstance(item, str) and "{" in item for item in chain(*rows)):
            clusters = _read_clusters(", ".join(" ".join(map(str, row)) for row in rows), rules)
        else:
            clusters = _lone_clusters(rows, rules)
    check_supply((tile for rows in clusters for tile in cells_of(rows).values()), rules)
    grid = Grid(clusters, cards=rules.cards)
    if any(tile.declared for tile in chain(*grid)):
        raise ValueError("on a grid a joker's place says what it is; leave out the '='")
    for cluster in grid.clusters:
        cluster_value(cluster, rules)
    return grid


def _read_clusters(text: str, rules: Rules) -> list[Cluster]:
    """Read rows in braces, or rows that show a gap, as they lie. Every other set lies alone."""
    _check_size(len(text))
    clusters = []
    for index, part in enumerate(_BRACED.split("\n".join(text.splitlines()))):
        braced = index % 2 == 1
        if "{" in part or "}" in part:
            raise ValueError("each cluster needs its own pair of braces, as in {R9 / B9 / K9}")
        for piece in _CLUSTER_BREAK.split(part) if _GAP.search(part) and not braced else [part]:
            rows = _ROW_BREAK.split(piece.strip())
            if len(rows) > 1 and (braced or _GAP.search(piece)):
                clusters.append(tuple(_read_grid_row(row, rules) for row in rows if row.strip()))
            else:
                clusters += _lone_clusters(piece, rules)
    return clusters


def _read_grid_row(text: str, rules: Rules) -> tuple[Tile | None, ...]:
    stretches = [(*_read_row([stretch], rules), None) for stretch in _GAP.split(text)]
    return tuple(chain.from_iterable(stretches))


# Lists and sets


def _lone_clusters(value: object, rules: Rules) -> list[Cluster]:
    return [lone_cluster(_checked_set(tiles, rules), rules) for tiles in typed_sets(value, rules)]


def typed_sets(value: object, rules: Rules) -> list[list[Tile]]:
    """Return the tiles that `value` names, parted into sets as it parts them."""
    pieces = []
    for row in _rows(value, rules):
        is_text = len(row) == 1 and isinstance(row[0], str)
        pieces += _read_sets(str(row[0]), rules) if is_text else [_read_row(row, rules)]
    return _as_sets(pieces)


def _loose_sets(tiles: list[Tile], rules: Rules) -> list[list[Tile]]:
    """Sort tiles into sets, where no rule can tell one way of doing so from another."""
    if not traits_of(rules).has_table or any(tile.declared for tile in tiles):
        return [tiles]
    problem = f"{_shown(tiles, rules)} on the table is not a run or a group"
    if (declares_jokers(rules) and JOKER in tiles) or rules.max_disturbed is not None:
        raise ValueError(
            f"{problem}; if these are several sets, put commas between them, since under these "
            "rules it matters how the table lies"
        )
    check_supply(tiles, rules)
    from rummisim.positions.bridge import solving

    try:
        return [list(each) for each in solving.split(Tiles(tiles), rules)]
    except ValueError as error:
        raise ValueError(f"{problem}{_set_hint(tiles, rules) or f'; {error}'}") from None


def _rows(value: object, rules: Rules) -> list[list[str | Tile]]:
    """Return text, tiles, or up to two levels of lists of them, as a list of lists."""
    rows, size = [], 0
    for part in _items(_decoded(value), rules):
        row: list[str | Tile] = []
        for item in _items(_decoded(part), rules):
            if not isinstance(item, str | Tile):
                if (text := foreign.as_text(item, cards=rules.cards)) is None:
                    raise _not_tiles(item)
                item = text
            size += len(item) if isinstance(item, str) and item else 1
            row.append(item)
        _check_size(size)
        rows.append(row)
    return rows


def _decoded(value: object) -> object:
    if isinstance(value, str):
        _check_size(len(value))
        return foreign.decoded(value)
    return value.to_dict("records") if hasattr(value, "columns") else value  # type: ignore[attr-defined]


def _items(value: object, rules: Rules) -> list[object]:
    if value is None:
        return []
    if isinstance(value, str | Tile):
        return [value]
    if (text := foreign.as_text(value, cards=rules.cards)) is not None:
        return [text]
    # Any other mapping, such as a Counter, would lose its counts.
    if isinstance(value, Mapping | bytes | bytearray) or not isinstance(value, Iterable):
        raise _not_tiles(value)
    items = list(islice(value, MAX_INPUT + 1))
    _check_size(len(items))
    return items


def _not_tiles(value: object) -> ValueError:
    return ValueError(
        f"tiles must be text such as 'R5 B7 J' or a list of tiles, got {quoted(value)}"
    )


def _check_size(size: int) -> None:
    if size > MAX_INPUT:
        raise ValueError(f"the input is too long: the limit is {MAX_INPUT:,} characters or tiles")


def _read_row(row: Iterable[str | Tile], rules: Rules) -> list[Tile]:
    tiles = []
    for item in row:
        if isinstance(item, Tile):
            tiles.append(checked_tile(item, rules))
        else:
            tiles.extend(chain.from_iterable(_read_sets(item, rules)))
    return tiles


def _read_sets(text: str, rules: Rules) -> list[list[Tile]]:
    """Return the sets of some text. Brackets hold one set, however the line wraps."""
    _check_size(len(text))
    parts = BRACKETED.split(share_out_brackets(spell_out_jokers(tidy(text))))
    # Brackets round the whole text may be those of a list, which has a set on each line.
    may_be_list = len(parts) == 3 and not (parts[0] + parts[2]).strip()
    sets = []
    for index, part in enumerate(parts):
        sets += _bracketed_sets(part, rules, may_be_list) if index % 2 else _lines(part, rules)
    return sets


def _bracketed_sets(text: str, rules: Rules, may_be_list: bool) -> list[list[Tile]]:
    if may_be_list and "\n" in text:
        with suppress(ValueError):
            lines = _lines(text, rules)
            if all(_are_set(tiles, rules) for tiles in lines):
                return [whole] if _are_set(whole := list(chain(*lines)), rules) else lines
    pieces = _lines(" ".join(text.split()), rules)
    if len(pieces) > 1 and not may_be_list and _are_set(whole := list(chain(*pieces)), rules):
        return [whole]
    return pieces


def _are_set(tiles: list[Tile], rules: Rules) -> bool:
    """Like `set_value`, for tiles that may turn out to be a rack, with a false joker on it."""
    return FALSE_JOKER not in tiles and set_value(tiles, rules) is not None


def _lines(text: str, rules: Rules) -> list[list[Tile]]:
    return [tiles for line in LINE_BREAK.split(text) for tiles in _as_sets(read_line(line, rules))]


def _as_sets(pieces: list[list[Tile]]) -> list[list[Tile]]:
    """Take each piece as a set, unless all are single tiles, as in "R3, R4, R5"."""
    if all(len(piece) <= 1 for piece in pieces):
        return [tiles] if (tiles := list(chain.from_iterable(pieces))) else []
    return [piece for piece in pieces if piece]


def _check_set(tiles: Sequence[Tile], rules: Rules, *, place: str = " on the table") -> None:
    if set_value(tiles, rules) is None:
        hint = _set_hint(tiles, rules)
        if len(tiles) >= 2 * SMALLEST_SET and set_value(tiles[:SMALLEST_SET], rules) is not None:
            hint = "; if these are several sets, put commas between them"
        raise ValueError(f"{_shown(tiles, rules)}{place} is not a run or a group{hint}")


def _shown(tiles: Sequence[Tile], rules: Rules) -> str:
    return shortened(str(Tiles(tiles, cards=rules.cards)))


def _checked_set(tiles: Sequence[Tile], rules: Rules) -> Sequence[Tile]:
    _check_set(tiles, rules)
    if declares_jokers(rules) and JOKER in tiles:
        return declared(tiles, rules)
    ordered = tiles if reads_in_order(tiles, rules) else sets.in_reading_order(tiles, rules)
    return [JOKER if tile == JOKER else tile for tile in ordered]  # Free jokers keep no meaning.


def _set_hint(tiles: Sequence[Tile], rules: Rules) -> str:
    if len(tiles) < SMALLEST_SET:
        return f"; a set needs {SMALLEST_SET} tiles or more, with spaces between them"
    if any(tile.declared for tile in tiles if tile == JOKER):
        return ", as declared"
    wrapping = Rules(colors=rules.colors, values=rules.values, wrap="full", rack_size=1)
    if not rules.twist and set_value(tiles, wrapping) is not None:
        return f"; it wraps past {rules.values} further than wrap={rules.wrap!r} allows"
    return ""
