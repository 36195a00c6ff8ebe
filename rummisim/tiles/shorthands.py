"""Spelling out the shorthands that solvers and guides use, so that the grammar can read them.

Everything here takes text that `grammar.tidy` has put in lower case. The longer patterns take
a tenth of a second to compile, so they wait until some text needs them.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import pairwise, takewhile

from rummisim._base.checks import quoted
from rummisim.tiles import Tile
from rummisim.tiles.vocabulary import (
    CARD_GRAMMAR,
    FACES,
    JOKER_WORD,
    LONG_COLOR,
    SUIT_OF_WORD,
    TILE_GRAMMAR,
    Grammar,
)

_JOKER = rf"(?:{JOKER_WORD}|j)"
_COLOR = TILE_GRAMMAR.any_color
_NOT_A_WORD = r"(?![a-z])"
Piece = Sequence[Sequence[Tile]]  # the tiles of each word between two commas


def _bracket_of(item: str) -> str:
    return rf"[(\[]((?:[\s,-]*+(?:{item}|{_JOKER}){_NOT_A_WORD})++)[\s,]*+[)\]]"


_NUMBERS, _COLORS = _bracket_of("[0-9]++"), _bracket_of(_COLOR)
# What brackets hold, and the word that they share with it.
_SHARED = [
    (held, rf"(?<![a-z0-9])({word}) ?{held}", rf"{held} ?({word})(?![a-z0-9])")
    for held, word in ((_NUMBERS, _COLOR), (_COLORS, "[0-9]++"))
]
_PACKED_COLORS = re.compile(r"(?<![a-z])[rbkoygp]{3,6}(?![a-z])")
_ARTICLE = r"\b(?:an?|the) "
_BEFORE_TILE = rf"(?=(?:{LONG_COLOR}) ?[0-9]|{_COLOR}[0-9]|(?:{_JOKER}|[DCMF]){_NOT_A_WORD})"
_FOREIGN_SUIT = re.compile(rf"\b(?:{'|'.join(SUIT_OF_WORD)})\b")
_SUIT, _RANK = CARD_GRAMMAR.any_color, CARD_GRAMMAR.any_number
_TILE = rf"(?:{_SUIT} ?{_RANK}|{_RANK} ?{_SUIT})"
_NUMBERED_JOKER = re.compile(rf"[(\[] ?(?:0[ ,]*{_JOKER}|{_JOKER}[ ,]*0) ?[)\]]")
_MEANT = (
    rf"(?<![a-z])({_JOKER}|[fF]) ?[(\[] ?(?:=|as )?({_TILE}|[0-9]+) ?[)\]](?! ?{_SUIT}(?:$|[,;]))"
)
_MARKED_AS_JOKER = rf"{_TILE}[(\[]{_JOKER}[)\]]"


def spell_out_jokers(text: str) -> str:
    """Turn "(0 joker)" into "(joker)", and "j(k9)" into "j=k9"."""
    if "(" not in text and "[" not in text:
        return text
    if marked := re.search(_MARKED_AS_JOKER, text):
        raise ValueError(
            f"{quoted(marked[0].upper())} is ambiguous, one tile or two; declare a joker like J=R6"
        )
    text = _NUMBERED_JOKER.sub("(joker)", text)
    return re.sub(_MEANT, lambda found: f"{found[1]}={found[2].replace(' ', '')} ", text)


def share_out_brackets(text: str) -> str:
    """Turn "(3,4,5)r" and "r(3,4,5)" into "(3 4 5 r)" and "(r 3 4 5)", and "5(r,b,k)" likewise."""
    if "(" not in text and "[" not in text:
        return text
    for bracket, word_first, word_last in _SHARED:
        # In "r(3,4,5) b(6,7,8)" the b touches two brackets, so one reading must suit them all.
        first_suits = len(re.findall(word_first, text)) >= len(re.findall(word_last, text))
        if re.search(bracket, text):
            text = re.sub(word_first if first_suits else word_last, _moved_inside, text)
    return text


def _moved_inside(found: re.Match[str]) -> str:
    parts = found.groups()
    if any(re.fullmatch(rf"(?:[\s,]*+{_JOKER})++", part) for part in parts):
        return found[0]
    return f"({' '.join(' '.join(parts).replace(',', ' ').split())})"


def spell_out_tiles(line: str) -> str:
    """Turn "5rbk" into "5 r b k", and drop articles. Two letters stay: to some, BK is black."""
    if re.search(_ARTICLE, line):
        line = re.sub(_ARTICLE + _BEFORE_TILE, "", line)
    return _PACKED_COLORS.sub(lambda found: f" {' '.join(found[0])} ", line)


def spell_out_cards(line: str) -> str:
    """Beside a suit in another language, "as" is any ace, and not that of spades."""
    return re.sub(r"\bas\b", "ace", line) if _FOREIGN_SUIT.search(line) else line


class _DashedList:
    """Tiles with dashes between them, all with the colour first or all with it last."""

    def __init__(self, grammar: Grammar, shape: str, joker: str) -> None:
        color, number = grammar.any_color, grammar.any_number
        item = f"(?:{shape.format(color=color, number=number)}|{joker})"
        self._list = re.compile(rf"(?<![\w=-]){item}(?:-{item})+(?![\w=-])")
        self._tile = re.compile(
            shape.format(color=f"(?P<color>{color})", number=f"(?P<n>{number})")
        )
        self._colors = grammar.colors

    def undash(self, line: str) -> str:
        return self._list.sub(self._undashed, line)

    def _undashed(self, found: re.Match[str]) -> str:
        """Leave alone whatever could be a range, as in "R1-R5-B1-B5" or "R9-J"."""
        items = found[0].split("-")
        tiles = [*map(self._read, items)]
        neighbours = [(one, other) for one, other in pairwise(tiles) if one and other]
        if len(items) == 2:
            is_list = any(a[0] != b[0] and a[1] == b[1] for a, b in neighbours)
        else:
            is_list = all(a[0] != b[0] or a[1] + 1 == b[1] for a, b in neighbours)
        return " ".join(items) if is_list else found[0]

    def _read(self, item: str) -> tuple[int, int] | None:
        """Return a tile's colour and number, or None for a joker."""
        tile = self._tile.fullmatch(item)
        return tile and (self._colors[tile["color"]], FACES.get(tile["n"]) or int(tile["n"][:9]))


_SHAPES = ("{color} ?{number}", "{number} ?{color}")


@cache
def _dashed_lists(cards: bool) -> list[_DashedList]:
    # Among cards, the J of "10H-J-QH" is a jack.
    grammar, joker = (CARD_GRAMMAR, JOKER_WORD) if cards else (TILE_GRAMMAR, _JOKER)
    return [_DashedList(grammar, shape, joker) for shape in _SHAPES]


def undash_lists(line: str, *, cards: bool) -> str:
    """Drop the dashes of "9 red-9 blue-9 black", where they part tiles and mark no range."""
    for dashed in _dashed_lists(cards) if "-" in line else ():
        line = dashed.undash(line)
    return line


def may_part_sets(pieces: Sequence[Piece], at: tuple[int, int], spaced: bool, alike: bool) -> bool:
    """Say whether the ends of a range could as well belong to the tiles that stand beside them.

    `at` is the range's piece and its place there. Its ends are `alike` if both or neither have a
    colour, and its line is `spaced` if a dash has a space beside it.
    """
    piece, place = at
    tiles, words = pieces[piece][place], pieces[piece]
    before, after = [*words[:place]][::-1], [*words[place + 1 :]]
    if len(words) == 1:  # Commas may part single tiles.
        before, after = (
            [each[0] for each in takewhile(lambda each: len(each) == 1, side)]
            for side in (pieces[:piece][::-1], pieces[piece + 1 :])
        )
    fewer, more = sorted([_ties(tiles[0], before), _ties(tiles[-1], after)])
    if not spaced:
        return alike and fewer == 2
    return fewer > 0 or (alike and more > 0 and len(tiles) > 2)


def _ties(end: Tile, beside: Sequence[Sequence[Tile]]) -> int:
    """Count how many of the two nearest tiles could lie in one set with `end`."""
    group, ties = [end], 0
    for count, (tile,) in enumerate(takewhile(lambda word: len(word) == 1, beside[:4]), 1):
        if tile.number and len(group) < 3:
            group.append(tile)
            numbers, colors = {each.number for each in group}, {each.color for each in group}
            is_run = len(colors) == 1 and max(numbers) - min(numbers) <= count
            if len(set(group)) == len(group) and (is_run or len(numbers) == 1):
                ties = min(count, 2)
    return ties
