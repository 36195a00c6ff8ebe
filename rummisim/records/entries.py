"""What a record holds: its players' names, a heading, and an entry for each turn."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from rummisim._base.checks import quoted, shortened
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles

VERSION = 1
_MOST_TOLD = 40
NO_TILES, NO_SETS = Tiles(), Table()

OWN_NAMES = ("me", "i", "you")
_BREAK = r"[,;]|\band\b|& (?=(?i:me|i|you)$)"
_UNACCENTED = str.maketrans("ıłøđ’", "ilod'", "".join(map(chr, range(0x300, 0x370))))


@dataclass(frozen=True, kw_only=True)
class Heading:
    """The deal as `seat` saw it. `face_up` is a discard game's indicator or trump.

    `pool` is given only if tiles are left out of the game, and `openings` only with handicaps.
    `rivals` has a strategy for each seat after `seat`. `seed` and `index` deal the game again.
    """

    rules: Rules
    names: tuple[str, ...]
    seat: int
    rack: Tiles
    sizes: tuple[int, ...]
    table: Table = NO_SETS
    opened: tuple[bool, ...]
    face_up: Tiles = NO_TILES
    starter: int = 0
    river: Tiles = NO_TILES
    pool: int | None = None
    openings: tuple[int, ...] = ()
    rivals: tuple[str, ...] = ()
    seed: int | None = None
    index: int = 0

    @property
    def unplaced(self) -> int:
        """How many tiles are on neither a rack, the table nor the river."""
        return self.rules.tiles - sum(self.sizes) - len(self.table.tiles) - len(self.river)


@dataclass(frozen=True, kw_only=True)
class Entry:
    """One turn. Of its `draws` hidden tiles, `drawn` has those that the record's seat saw.

    `taken` tiles were face up, and `discarded` ones end so. `table` is what a play left.
    """

    seat: int
    failed: bool = False
    draws: int = 0
    drawn: Tiles = NO_TILES
    taken: Tiles = NO_TILES
    played: Tiles = NO_TILES
    discarded: Tiles = NO_TILES
    table: Table = NO_SETS
    throws: tuple[Tiles, ...] = ()
    line: int = field(default=0, compare=False)


class _Blamed(ValueError):
    line: int | None


@contextmanager
def blaming(line: int, *, if_sure: bool = True) -> Iterator[None]:
    """Have `Mistakes.at` lay an error on this line, or on none if an earlier one may cause it."""
    try:
        yield
    except ValueError as error:
        blamed = _Blamed(str(error))
        blamed.line = line if if_sure else None
        raise blamed from None


class Mistakes(list[tuple[int, str]]):
    """What is wrong with a record, and on which lines, so that it can all be put right at once."""

    def add(self, line: int, message: str) -> None:
        """Note a mistake on a line, or with 0, in the record as a whole."""
        self.append((line, shortened(message, 600)))

    @contextmanager
    def at(self, line: int) -> Iterator[None]:
        """Note any ValueError raised within, and go on."""
        try:
            yield
        except _Blamed as error:
            if error.line is not None or not self:
                self.add(error.line or line, str(error))
        except ValueError as error:
            self.add(line, str(error))

    def error(self) -> ValueError:
        found = sorted(self, key=lambda each: each[0])
        told = [f"line {line}: " * bool(line) + message for line, message in found[:_MOST_TOLD]]
        told += ["and more"] * (len(found) > _MOST_TOLD)
        return ValueError("\n  ".join([f"{len(found)} mistakes:"] * (len(found) > 1) + told))


def composed(text: str) -> str:
    """Return text in the one Unicode form that is kept, with single spaces."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def folded(name: str) -> str:
    return unicodedata.normalize("NFKD", composed(name).casefold()).translate(_UNACCENTED)


def find_name(name: str, names: Sequence[str]) -> int | None:
    """Return the place of the one name that matches. Accents count only where they must."""
    for fold in (str.casefold, folded):
        places = [place for place, each in enumerate(names) if fold(each) == fold(name)]
        if len(places) == 1:
            return places[0]
    return None


def seat_named(name: str, names: Sequence[str], own: int | None) -> int:
    seat = find_name(name, names)
    if seat is None and folded(name) in OWN_NAMES:
        seat = own
    if seat is None:
        listed = shortened(", ".join(names), 200)
        raise ValueError(f"{quoted(name)} is not one of the players, {listed}")
    return seat


def listed_names(text: str) -> list[str]:
    """Split at commas, or at spaces if there are none."""
    breaks = _BREAK if re.search(_BREAK, text) else r"(?<!Seat) (?!\()| ?& "
    return [part.strip() for part in re.split(breaks, composed(text)) if part.strip()]
