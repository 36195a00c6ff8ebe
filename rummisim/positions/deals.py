"""Experiments on the deal: chosen racks, joker counts and starting positions."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeVar

from rummisim._base.checks import flag, quoted, whole_number
from rummisim._core.compiler.jit import Record
from rummisim._core.deck import FREE
from rummisim.positions.bridge import conversion
from rummisim.positions.notation import TableLike, TilesLike, check_supply, parse_table, parse_tiles
from rummisim.rules import Rules
from rummisim.tiles import JOKER, Tile

_Value = TypeVar("_Value")
_Handicaps = Sequence[Mapping[str, int]]  # by seat, the rules that are different for it
NEVER = 10**6  # the largest `joker_on_draw`; anything past the pool's size never comes


@dataclass(frozen=True, kw_only=True, repr=False)
class Deal:
    """Conditions on the deal. Whatever they leave open is dealt fairly at random.

    A deal belongs to the seats, and seat 0 moves first. If it treats the seats differently, the
    players keep theirs unless `rotate=True`. For something that follows one player, see `Player`.

    Parameters
    ----------
    racks : mapping of seat to tiles
        The seat's tiles. That is its whole rack, unless `sizes` asks for more.
    sizes : mapping of seat to int
        How many tiles the seat is dealt.
    jokers : mapping of seat to int
        Exactly how many jokers the seat is dealt. For a seat here or in `racks`, the experiment
        takes the place of `dealt_jokers` in the rules or in a handicap.
    joker_on_draw : mapping of seat to int
        Which of the seat's draws, counting from 1, brings a joker. That joker waits at the bottom
        of the pool until then.
    table : str or Table
        The sets that are on the table at the start.
    opened : list of seats, or mapping of seat to bool
        Who has already opened.

    Examples
    --------
    >>> Deal(jokers={0: 1})
    Deal(jokers={0: 1})
    """

    racks: Mapping[int, TilesLike] = field(default_factory=dict)
    sizes: Mapping[int, int] = field(default_factory=dict)
    jokers: Mapping[int, int] = field(default_factory=dict)
    joker_on_draw: Mapping[int, int] = field(default_factory=dict)
    table: TableLike = ""
    opened: Sequence[int] | Mapping[int, bool] = ()

    def __repr__(self) -> str:
        given = {name: value for name, value in dataclasses.asdict(self).items() if value}
        return f"Deal({', '.join(f'{name}={value!r}' for name, value in given.items())})"


def checked_deal(deal: Deal, rules: Rules, handicaps: _Handicaps = ()) -> Deal:
    """Return the deal with its tiles as plain text, or raise if no shuffle could meet it."""
    if isinstance(deal.opened, str) or not isinstance(deal.opened, Iterable):
        raise ValueError(f"opened must list seats, as in [0, 2]; got {quoted(deal.opened)}")

    def numbers(name: str, low: int, high: int) -> dict[int, int]:
        return _by_seat(deal, name, rules, lambda value: whole_number(name, value, low, high))

    opened: Iterable[int] = deal.opened
    if isinstance(opened, Mapping):
        by_seat = _by_seat(deal, "opened", rules, lambda value: flag("opened", value))
        opened = filter(by_seat.get, by_seat)
    checked = Deal(
        racks=_by_seat(deal, "racks", rules, lambda tiles: str(parse_tiles(tiles, rules))),
        sizes=numbers("sizes", 1, rules.tiles),
        jokers=numbers("jokers", 0, rules.jokers),
        joker_on_draw=numbers("joker_on_draw", 1, NEVER),
        table=str(parse_table(deal.table, rules)),
        opened=tuple(sorted({_seat(seat, rules) for seat in opened})),
    )
    _check_jokers(checked, rules, *_places(checked, rules, handicaps))
    return checked


def treats_seats_differently(deal: Deal, rules: Rules) -> bool:
    """Tell whether it matters, under a checked deal, who sits where."""
    by_seat = deal.racks, deal.sizes, deal.jokers, deal.joker_on_draw, dict.fromkeys(deal.opened, 1)
    return any(len({each.get(seat) for seat in range(rules.players)}) > 1 for each in by_seat)


def pack_deal(dealer: Record, deal: Deal, rules: Rules, handicaps: _Handicaps = ()) -> None:
    """Set a dealer record to a deal that `checked_deal` has passed, with any handicaps by seat."""
    sizes, places = _places(deal, rules, handicaps)
    table = parse_table(deal.table, rules)
    dealer["sizes"][: rules.players] = sizes
    dealer["opened"][list(deal.opened)] = True
    conversion.pack_layout(dealer["layout"], table)
    dealer["arranges"] = deal != Deal() or rules.dealt_jokers > 0 or any(handicaps)
    dealer["fixed"][: rules.tiles] = [conversion.code(tile) if tile else FREE for tile in places]
    dealer["sources"][: rules.tiles] = _sources(sizes, len(table.tiles), rules)
    for seat in range(rules.players):
        dealer["jokers"][seat] = deal.jokers.get(seat, FREE)
        dealer["joker_draws"][seat] = deal.joker_on_draw.get(seat, 0)


def _seat(seat: object, rules: Rules) -> int:
    return whole_number("a seat", seat, 0, rules.players - 1)


def _by_seat(
    deal: Deal, name: str, rules: Rules, check: Callable[[Any], _Value]
) -> dict[int, _Value]:
    given = getattr(deal, name)
    if not isinstance(given, Mapping):
        raise ValueError(f"{name} must map seats to values, as in {{0: ...}}; got {quoted(given)}")
    return dict(sorted((_seat(seat, rules), check(value)) for seat, value in given.items()))


def _places(
    deal: Deal, rules: Rules, handicaps: _Handicaps = ()
) -> tuple[list[int], list[Tile | None]]:
    """Return the rack sizes, and the tile that each place of the deck must hold, if any."""
    sizes: list[int] = []
    places: list[Tile | None] = []
    for seat in range(rules.players):
        rack = parse_tiles(deal.racks.get(seat, ""), rules)
        own = handicaps[seat] if handicaps else {}
        usual = len(rack) if seat in deal.racks else own.get("rack_size", rules.rack_size)
        sizes.append(deal.sizes.get(seat, usual))
        if sizes[seat] == 0:
            raise ValueError(f"seat {seat}'s rack is empty")
        if sizes[seat] < len(rack):
            raise ValueError(f"seat {seat} is given {len(rack)} tiles but a size of {sizes[seat]}")
        given = list(rack)
        if seat not in deal.racks and seat not in deal.jokers:
            given = [JOKER] * min(own.get("dealt_jokers", rules.dealt_jokers), sizes[seat])
        places += [*given, *[None] * (sizes[seat] - len(given))]
    places += parse_table(deal.table, rules).tiles
    pool = rules.tiles - len(places) - len(deal.joker_on_draw)
    if pool < 0:
        raise ValueError(
            f"this deal needs {rules.tiles - pool} tiles, but the box has {rules.tiles}"
        )
    places += [*[None] * pool, *[JOKER] * len(deal.joker_on_draw)]
    check_supply(filter(None, places), rules)
    return sizes, places


def _jokers_in(places: list[Tile | None]) -> int:
    return sum(tile is not None and tile.is_joker for tile in places)


def _check_jokers(deal: Deal, rules: Rules, sizes: list[int], places: list[Tile | None]) -> None:
    loose, room = rules.jokers - _jokers_in(places), places.count(None)
    for seat, wanted in deal.jokers.items():
        rack = places[sum(sizes[:seat]) : sum(sizes[: seat + 1])]
        if not 0 <= wanted - _jokers_in(rack) <= rack.count(None):
            raise ValueError(f"seat {seat}'s rack cannot hold exactly {wanted} jokers")
        loose, room = loose - wanted + _jokers_in(rack), room - rack.count(None)
    if loose < 0:
        raise ValueError(
            f"this deal needs {rules.jokers - loose} jokers; the box has {rules.jokers}"
        )
    if loose > room:
        raise ValueError(f"this deal leaves no place for {loose - room} of the jokers")


def _sources(sizes: list[int], table_size: int, rules: Rules) -> list[int]:
    """Keep the racks and the top of the pool as ordinarily dealt; extras come off the bottom."""
    usual = rules.rack_size
    racks = [list(range(seat * usual, (seat + 1) * usual)) for seat in range(rules.players)]
    pool = list(range(rules.players * usual, rules.tiles))
    for rack, size in zip(racks, sizes, strict=True):
        pool += rack[size:]
    dealt = []
    for rack, size in zip([*racks, []], [*sizes, table_size], strict=True):
        dealt += rack[:size] + [pool.pop() for _ in range(size - len(rack))]
    return dealt + pool
