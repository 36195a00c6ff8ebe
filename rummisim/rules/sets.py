"""What makes tiles a run or a group, what a set is worth, and the order it is shown in."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rummisim.rules import Rules, twist_sets
from rummisim.tiles import FALSE_JOKER, JOKER, Tile, Tiles, painted
from rummisim.tiles.runs import run_numbers

SMALLEST_SET = 3


class _Reading(NamedTuple):
    """One way to read a set: its tiles in order, and the number in each place."""

    tiles: tuple[Tile, ...]
    numbers: tuple[int, ...]
    is_run: bool


def set_value(tiles: Sequence[Tile], rules: Rules, *, as_run: bool = False) -> int | None:
    """Return the sum of the highest reading of `tiles`, in any order, or None if not a set."""
    readings = [each for each in _readings(tiles, rules) if each.is_run or not as_run]
    return max((sum(each.numbers) for each in readings), default=None)


def is_run(tiles: Sequence[Tile], rules: Rules) -> bool:
    """Return whether `tiles`, in any order, can be read as a run. R13 J J is a group as well."""
    return set_value(tiles, rules, as_run=True) is not None


def in_reading_order(tiles: Sequence[Tile], rules: Rules) -> Tiles:
    """Return a set as its highest reading: a run ascending, or a group by colour."""
    best = max(_readings(tiles, rules), key=lambda each: sum(each.numbers), default=None)
    if best is None:
        raise ValueError(f"{Tiles(tiles, cards=rules.cards)} is not a run or a group")
    return Tiles(best.tiles, cards=rules.cards)


def reads_in_order(tiles: Sequence[Tile], rules: Rules, *, as_run: bool = False) -> bool:
    """Return whether `tiles` are a group, or a run ascending with each joker in a valid place."""
    if twist_sets.has_twist_joker(tiles):
        return len(tiles) >= SMALLEST_SET and twist_sets.reads_in_order(tiles, rules)
    readings = [each for each in _readings(tiles, rules) if each.is_run or not as_run]
    return any(_lies_as_read(tiles, each) for each in readings)


def declares_jokers(rules: Rules) -> bool:
    """Return whether a joker on the table keeps the meaning that it was given."""
    return rules.joker_rule != "free" or rules.game in ("okey101", "american", "international")


def declared(tiles: Sequence[Tile], rules: Rules) -> Tiles:
    """Return a valid set in order with each joker declared, or raise if its place leaves doubt."""
    readings = _readings(tiles, rules)
    as_typed = [
        each._replace(tiles=tuple(tiles)) for each in readings if _lies_as_read(tiles, each)
    ]
    colors = {color for color, _ in map(_face, tiles) if color is not None}
    options = {
        (each.is_run, *sorted(each.numbers)): _declare(each, min(colors, default=0), rules)
        for each in reversed(as_typed or readings)
    }
    (run, *_), chosen = next(iter(options.items()))
    if len(options) > 1 or (run and not colors):
        examples = " or ".join(map(str, list(options.values())[:2]))
        raise ValueError(
            f"in these rules a joker keeps its meaning, and {Tiles(tiles, cards=rules.cards)} "
            f"leaves it open; declare it, as in {examples}"
        )
    return chosen


def _face(tile: Tile) -> tuple[int | None, int]:
    """Return the colour and number that a tile shows or is declared as; None and 0 where open."""
    if tile.number:
        return tile.color, tile.number
    if isinstance(tile.declared, Tile):
        return tile.declared.color, tile.declared.number
    return None, tile.declared or 0


def _lies_as_read(tiles: Sequence[Tile], reading: _Reading) -> bool:
    places = zip(tiles, reading.numbers, strict=True)
    return all(_face(tile)[1] in (0, number) for tile, number in places)


def _declare(reading: _Reading, color: int, rules: Rules) -> Tiles:
    return Tiles(
        [
            Tile(
                0,
                0,
                declared=painted(Tile(color, number), rules.palette) if reading.is_run else number,
            )
            if tile == JOKER
            else tile
            for tile, number in zip(reading.tiles, reading.numbers, strict=True)
        ],
        cards=rules.cards,
    )


def _readings(tiles: Sequence[Tile], rules: Rules) -> list[_Reading]:
    """Return the readings of tiles in any order, a group first."""
    if any(tile.kind == FALSE_JOKER.kind and not isinstance(tile.declared, Tile) for tile in tiles):
        raise ValueError(
            "what a false joker is depends on the indicator; name its tile, as in F=R6"
        )
    faces = [_face(tile) for tile in tiles]
    colors = [color for color, _ in faces if color is not None]
    if len(tiles) < SMALLEST_SET or max(colors, default=0) >= rules.colors:
        return []
    if twist_sets.has_twist_joker(tiles):
        if any(tile.declared for tile in tiles):
            raise ValueError("Twist's jokers move freely, so none is declared; leave out the '='")
        return [_Reading(*each) for each in twist_sets.readings(tiles, rules)]
    numbers = [number for _, number in faces if number]
    return [*_groups(tiles, colors, numbers, rules), *_runs(tiles, colors, numbers, rules)]


def _runs(
    tiles: Sequence[Tile], colors: list[int], numbers: list[int], rules: Rules
) -> Iterator[_Reading]:
    wanted = set(numbers)
    if len(set(colors)) > 1 or len(wanted) < len(numbers):
        return
    by_number = {_face(tile)[1]: tile for tile in tiles}
    for run in run_numbers(len(tiles), rules.values, rules.wrap):
        if wanted.issubset(run):
            yield _Reading(tuple([by_number.get(number, JOKER) for number in run]), run, True)


def _groups(
    tiles: Sequence[Tile], colors: list[int], numbers: list[int], rules: Rules
) -> Iterator[_Reading]:
    """Yield the highest reading as a group, if there is one."""
    number = max(numbers, default=rules.values)
    fits = len(tiles) <= rules.colors and number <= rules.values
    if fits and len(set(numbers)) <= 1 and len(set(colors)) == len(colors):
        yield _Reading(tuple(sorted(tiles)), (number,) * len(tiles), False)
