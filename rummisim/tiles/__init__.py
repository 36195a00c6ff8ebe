"""Tiles, rows of tiles and tables: immutable values that print and draw themselves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property, total_ordering
from itertools import chain, zip_longest
from operator import attrgetter
from typing import Self

from rummisim._base.checks import quoted, whole_number
from rummisim.tiles.drawing.drawn import Drawn
from rummisim.tiles.drawing.scene import FROM_RACK, MOVED, Block, Face, Scene, Section

COLOR_LETTERS = "RBKOGP"
COLOR_NAMES = ("red", "blue", "black", "orange", "green", "purple")
NAME_OF_COLOR = dict(zip(COLOR_LETTERS, COLOR_NAMES, strict=True))
SUIT_LETTERS = "HCSD"
SUIT_SYMBOLS = "♥♣♠♦"
SUIT_NAMES = ("hearts", "clubs", "spades", "diamonds")
RANKS = ("A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K")
JOKER_NAMES = {
    "J": "joker",
    "D": "double joker",
    "C": "colour-change joker",
    "M": "mirror joker",
    "F": "false joker",
}
_KINDS = "".join(JOKER_NAMES)
_ROW = 8  # codes for each number; those of the number 0 are the jokers
_SUIT_LOOKS = "RKKR"
_RANK_NAMES = {1: "ace", 11: "jack", 12: "queen", 13: "king"}


class _Coded:
    """A slot that is no field of the dataclass: the number by which kernels know a tile."""

    __slots__ = ("_code",)
    _code: int


@total_ordering
@dataclass(frozen=True, slots=True, repr=False)
class Tile(_Coded):
    """A `color` (0 to 5: R B K O G P) and a `number` (1 to 13). A joker has 0 for both.

    A joker's `kind` is "J", Twist's "D", "C" or "M", or Okey's "F"; a numbered tile's is "".
    On the table, a joker may be `declared` as a tile (in a run) or as a number (in a group). It is
    still the same piece, and equals any other joker of its kind.

    Tiles sort by colour, then number, with jokers last.

    Parameters
    ----------
    color
        The colour's place among the box's colours, from 0. Under `palette="RBKG"`, green is 3.
    number
        From 1 to 13, or 0 for a joker.
    kind
        Which joker it is; by default the plain one.
    declared
        What a joker on the table stands for.
    letter
        The colour that the tile is written and drawn in, where a palette changes it. Tiles that
        the library hands out have it set, and it plays no part in comparing them.

    Examples
    --------
    >>> sorted([JOKER, Tile(1, 2), Tile(0, 6)])
    [R6, B2, J]
    >>> six = Tile(0, 0, declared=Tile(0, 6))
    >>> six, six == JOKER
    (J=R6, True)
    """

    color: int
    number: int
    _: KW_ONLY
    kind: str = ""
    declared: Tile | int | None = field(default=None, compare=False)
    letter: str = field(default="", compare=False)

    def __post_init__(self) -> None:
        for name, high in (("color", len(COLOR_LETTERS) - 1), ("number", len(RANKS))):
            object.__setattr__(self, name, whole_number(name, getattr(self, name), 0, high))
        if self.letter not in ("", *COLOR_LETTERS * bool(self.number)):
            raise ValueError(
                f"a numbered tile's letter is one of {COLOR_LETTERS}, got {quoted(self.letter)}"
            )
        if not self.number:
            self._check_joker()
        elif self.kind or self.declared is not None:
            raise ValueError("only a joker, whose number is 0, has a kind or can be declared")
        self._set_code()

    def _set_code(self) -> None:
        code = _ROW * self.number + self.color if self.number else _KINDS.index(self.kind)
        object.__setattr__(self, "_code", code)

    def _check_joker(self) -> None:
        if self.color:
            raise ValueError(f"number 0 is the joker, whose color is 0, got color {self.color}")
        object.__setattr__(self, "kind", self.kind or "J")
        if self.kind not in tuple(_KINDS):
            raise ValueError(
                f"a joker's kind is one of {', '.join(_KINDS)}, got {quoted(self.kind)}"
            )
        if self.declared is None:
            return
        if self.kind not in "JF":
            raise ValueError(f"a {JOKER_NAMES[self.kind]} cannot be declared as one tile")
        if not isinstance(self.declared, Tile):
            number = whole_number("a declared number", self.declared, 1, len(RANKS))
            object.__setattr__(self, "declared", number)
        elif self.declared.is_joker:
            raise ValueError("a joker cannot be declared as another joker")

    def __setstate__(self, state: list[object]) -> None:
        for name, value in zip(self.__slots__, state, strict=True):
            object.__setattr__(self, name, value)
        self._set_code()

    @property
    def is_joker(self) -> bool:
        """Whether this is a joker of any kind."""
        return self.number == 0

    def __lt__(self, other: Tile) -> bool:
        if not isinstance(other, Tile):
            return NotImplemented
        if self.number and other.number:
            return (self.color, self.number) < (other.color, other.number)
        if self.number or other.number:
            return self.number > other.number
        return _KINDS.index(self.kind) < _KINDS.index(other.kind)

    def __repr__(self) -> str:
        if self.number:
            return f"{color_letter(self)}{self.number}"
        return self.kind if self.declared is None else f"{self.kind}={self.declared}"


JOKERS = {kind: Tile(0, 0, kind=kind) for kind in _KINDS}
JOKER, DOUBLE, COLOR_CHANGE, MIRROR, FALSE_JOKER = JOKERS.values()


code_of: Callable[[Tile], int] = attrgetter("_code")


def codes_of(tiles: Iterable[Tile]) -> bytes:
    """Return tiles in a form that is quick to count, to compare and to hand to a kernel."""
    return bytes(map(code_of, tiles))


def undeclared(tile: Tile) -> Tile:
    return tile if tile.declared is None else JOKERS[tile.kind]


def color_letter(tile: Tile) -> str:
    return tile.letter or COLOR_LETTERS[tile.color]


def painted(tile: Tile, palette: str | None) -> Tile:
    """Return the same tile as a box of these colours shows it."""
    if isinstance(tile.declared, Tile):
        meaning = painted(tile.declared, palette)
        return tile if meaning is tile.declared else replace(tile, declared=meaning)
    letter = palette[tile.color] if palette and tile.number else ""
    return tile if letter == tile.letter else Tile(tile.color, tile.number, letter=letter)


def tile_name(tile: Tile, *, cards: bool) -> str:
    """Return "R12", or "QH" for cards. A card's joker is spelled out, since J is also the jack."""
    if not cards or tile.color >= len(SUIT_LETTERS) or (tile.is_joker and tile != JOKER):
        return str(tile)
    if tile.number:
        return RANKS[tile.number - 1] + SUIT_LETTERS[tile.color]
    return "Joker" if tile.declared is None else f"Joker={meaning_name(tile.declared, cards=True)}"


def meaning_name(meaning: Tile | int, *, cards: bool) -> str:
    if isinstance(meaning, Tile):
        return tile_name(meaning, cards=cards)
    return RANKS[meaning - 1] if cards else str(meaning)


def spoken(tile: Tile, *, card: bool) -> str:
    """Return a tile's name in words, as a playing card's if `card`."""
    if isinstance(tile.declared, Tile):
        return f"{JOKER_NAMES[tile.kind]} as {spoken(tile.declared, card=card)}"
    if tile.is_joker:
        return JOKER_NAMES[tile.kind] + f" as {tile.declared}" * bool(tile.declared)
    if card and tile.color < len(SUIT_NAMES):
        return f"{_RANK_NAMES.get(tile.number, tile.number)} of {SUIT_NAMES[tile.color]}"
    return f"{NAME_OF_COLOR[color_letter(tile)]} {tile.number}"


def face_of(tile: Tile, mark: str, *, card: bool) -> Face:
    note = {"": "", FROM_RACK: " (new)", MOVED: " (moved)"}.get(mark, f" (from {mark})")
    words = spoken(tile, card=card) + note
    if tile.is_joker:
        card = card and tile == JOKER
        meaning = f"={meaning_name(tile.declared, cards=card)}" if tile.declared else "Joker" * card
        return Face(tile.kind, "★" if card else tile.kind, words, meaning, mark)
    if card and tile.color < len(SUIT_NAMES):
        rank, suit = RANKS[tile.number - 1], SUIT_SYMBOLS[tile.color]
        return Face(_SUIT_LOOKS[tile.color], rank, words, suit, mark)
    return Face(color_letter(tile), str(tile.number), words, mark=mark)


def row_block(tiles: Sequence[Tile], marks: Sequence[str] = (), *, cards: bool) -> Block:
    pairs = zip_longest(tiles, marks, fillvalue="")
    faces = tuple(face_of(tile, mark, card=cards) for tile, mark in pairs)  # type: ignore[arg-type]
    return Block((faces,), ", ".join(face.spoken for face in faces))


def _refuse_unless_list(value: object, holds: str) -> None:
    if isinstance(value, str):
        raise ValueError(f"{holds}, not text such as {value[:20]!r}")
    if not isinstance(value, Iterable):
        raise ValueError(f"{holds} in a list, got {quoted(value)}")


class Tiles(Drawn, tuple[Tile, ...]):
    """A tuple of tiles in the order given: a rack, a set, or the tiles played.

    Parameters
    ----------
    tiles
        `Tile` objects. Functions that take tiles also take them as text.
    cards
        Whether they are written and drawn as playing cards.

    Examples
    --------
    >>> print(Tiles([Tile(0, 12), JOKER]), "/", Tiles([Tile(0, 12), JOKER], cards=True))
    R12 J / QH Joker
    """

    cards: bool = False

    def __new__(cls, tiles: Iterable[Tile] = (), *, cards: bool = False) -> Self:
        if type(tiles) is not list:
            _refuse_unless_list(tiles, "Tiles holds Tile objects")
        self = tuple.__new__(cls, tiles)
        for tile in self:
            if not isinstance(tile, Tile):
                raise ValueError(f"Tiles holds Tile objects, got {quoted(tile)} among them")
        if cards:  # Otherwise the class's default serves, and no attribute dict is allocated.
            self.cards = True
        return self

    def __getstate__(self) -> dict[str, bool] | None:
        """Leave out what is cached, so that equal tiles pickle alike."""
        return {"cards": True} if self.cards else None

    @cached_property
    def _codes(self) -> bytes:
        return codes_of(self)

    @cached_property
    def _meanings(self) -> tuple[Tile | int | None, ...]:
        """What each tile is declared as; nothing at all if none is."""
        meanings = tuple([tile.declared for tile in self])
        return meanings if any(meanings) else ()

    def __str__(self) -> str:
        return " ".join(tile_name(tile, cards=self.cards) for tile in self)

    def __repr__(self) -> str:
        return f"Tiles({self})"

    def _scene(self) -> Scene:
        return Scene((Section("", (row_block(self, cards=self.cards),) if self else ()),))


class Table(Drawn, tuple[Tiles, ...]):
    """A tuple of sets, each a `Tiles`.

    Parameters
    ----------
    sets
        Lists of `Tile` objects. Nothing here checks that they are runs or groups.
    cards
        Whether they are written and drawn as playing cards.

    Examples
    --------
    >>> Table([[Tile(0, 3), Tile(0, 4), JOKER], [Tile(color, 7) for color in range(3)]])
    Table(R3 R4 J, R7 B7 K7)
    """

    cards: bool = False

    def __new__(cls, sets: Iterable[Iterable[Tile]] = (), *, cards: bool = False) -> Self:
        if type(sets) is not list:
            _refuse_unless_list(sets, "Table holds sets of Tile objects")
        rows = [
            row if type(row) is Tiles and row.cards == cards else Tiles(row, cards=cards)
            for row in sets
        ]
        self = tuple.__new__(cls, rows)
        if cards:
            self.cards = True
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[tuple[Tiles, ...]], dict[str, bool]]:
        """Pickle `cards` as an argument, or __new__ would turn each set back into plain tiles."""
        return (tuple(self),), {"cards": self.cards}

    @property
    def tiles(self) -> Tiles:
        """Every tile on the table, set after set, with jokers undeclared."""
        return Tiles(map(undeclared, chain.from_iterable(self)), cards=self.cards)

    def __str__(self) -> str:
        return ", ".join(map(str, self))

    def __repr__(self) -> str:
        return f"Table({self})"

    def _scene(self) -> Scene:
        blocks = tuple(row_block(tiles, cards=self.cards) for tiles in self if tiles)
        return Scene((Section("", blocks, underlined=True),))
