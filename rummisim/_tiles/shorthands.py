"""Spelling out the shorthands that solvers and guides use, so that the grammar can read them.

Everything here takes text that `grammar.tidy` has put in lower case.
"""

import re

from rummisim._tiles.vocabulary import CARD_GRAMMAR, JOKER_WORD, TILE_GRAMMAR, Grammar

_JOKER = rf"(?:{JOKER_WORD}|j)"
_COLOR = TILE_GRAMMAR.any_color
_NOT_A_WORD = r"(?![a-z])"


def _bracket_of(item: str) -> str:
    return rf"[(\[]((?:[\s,-]*+(?:{item}|{_JOKER}){_NOT_A_WORD})++)[\s,]*+[)\]]"


_NUMBERS, _COLORS = _bracket_of("[0-9]++"), _bracket_of(_COLOR)
# What brackets hold, and the word that they share with it.
_SHARED = [
    (
        re.compile(held),
        re.compile(rf"(?<![a-z0-9])({word}) ?{held}"),
        re.compile(rf"{held} ?({word})(?![a-z0-9])"),
    )
    for held, word in ((_NUMBERS, _COLOR), (_COLORS, "[0-9]++"))
]
_PACKED_GROUP = re.compile(r"\b([0-9]+)([rbkoygp]{3,6})\b")


def share_out_brackets(text: str) -> str:
    """Turn "(3,4,5)r" and "r(3,4,5)" into "(3 4 5 r)" and "(r 3 4 5)", and "5(r,b,k)" likewise."""
    if "(" not in text and "[" not in text:
        return text
    for bracket, word_first, word_last in _SHARED:
        # In "r(3,4,5) b(6,7,8)" the b touches two brackets, so one reading must suit them all.
        first_suits = len(word_first.findall(text)) >= len(word_last.findall(text))
        if bracket.search(text):
            text = (word_first if first_suits else word_last).sub(_moved_inside, text)
    return text


def _moved_inside(found: re.Match[str]) -> str:
    parts = found.groups()
    if any(re.fullmatch(rf"(?:[\s,]*+{_JOKER})++", part) for part in parts):
        return found[0]
    return f"({' '.join(' '.join(parts).replace(',', ' ').split())})"


def unpack_groups(line: str) -> str:
    """Turn "5rbk" into "5 r b k". Two letters are left alone: to some, BK is black."""
    return _PACKED_GROUP.sub(lambda found: " ".join([found[1], *found[2]]), line)


def _dashed_lists(grammar: Grammar, joker: str) -> list[re.Pattern[str]]:
    color, number = grammar.any_color, grammar.any_number
    items = (f"(?:{tile}|{joker})" for tile in (f"{color} ?{number}", f"{number} ?{color}"))
    return [re.compile(rf"(?<![\w=-]){item}(?:-{item})+(?![\w=-])") for item in items]


# Among cards, the J of "10H-J-QH" is a jack.
_DASHED = {
    False: _dashed_lists(TILE_GRAMMAR, _JOKER),
    True: _dashed_lists(CARD_GRAMMAR, JOKER_WORD),
}


def undash_lists(line: str, *, cards: bool) -> str:
    """Drop the dashes of "9 red-9 blue-9 black", where they part tiles and mark no range."""
    if "-" in line:
        for pattern in _DASHED[cards]:
            line = pattern.sub(_undashed, line)
    return line


def _undashed(found: re.Match[str]) -> str:
    items = found[0].split("-")
    numbers = [re.sub(r"\D", "", item) for item in items]
    is_pair = items[0] != items[1] and numbers[0] == numbers[1] != ""
    has_joker = any(re.fullmatch(_JOKER, item) for item in items)
    return " ".join(items) if len(items) > 2 or is_pair or has_joker else found[0]
