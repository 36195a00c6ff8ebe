"""The switches that only Rummikub's relatives have: International's Hands, and the dice's faces."""

import re
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any, NamedTuple

from rummisim._base.checks import concerning, quoted
from rummisim.tiles import Tile, undeclared
from rummisim.tiles.box import Box
from rummisim.tiles.grammar import read_line, tidy
from rummisim.tiles.vocabulary import LINE_BREAK

HANDS: tuple[str, ...] = (
    "Low Hand: runs=2-4 colors=2 numbers=1-9 score=-500",
    "High Hand: runs=3 colors=3 numbers=10-1 score=-800",
)
MAX_HANDS = 100

_TILES = 14
_JOKER_COUNTS = 3
_FOOT, _BEST_SCORE = -200, -100_000
# Each term's limits, and what it is when left out.
_TERMS = {
    "runs": (0, 4, (0, 0)),
    "groups": (0, 4, (0, 0)),
    "colors": (1, 4, (1, 4)),
    "numbers": (1, 13, (1, 13)),
}
_TERM = re.compile(r"(\w+)=(-?\d{1,9})(?:-(\d{1,9}))?")
_SCORES = re.compile(r"\bscores?=(-?\d{1,9}(?: ?/ ?-?\d{1,9})*)(?![^\s,])")

LAYOUT: tuple[str, ...] = (
    "R1 R10 B6 K2 K11 O7",
    "R2 R11 B7 K3 K12 O8",
    "R3 R12 B8 K4 K13 O9",
    "R4 R13 B9 K5 O1 O10",
    "R5 B1 B10 K6 O2 O11",
    "R6 B2 B11 K7 O3 O12",
    "R7 B3 B12 K8 O4 O13",
    "R8 B4 B13 K9 O5 J",
    "R9 B5 K1 K10 O6 J",
)
MAX_FACES, MAX_JOKERS = 6, 9

_LONGEST_DIE = 1000  # characters
_BETWEEN_DICE = re.compile(r"[\r\n;/|]")


class Hand(NamedTuple):
    """A pattern of International. Each pair is a lowest and a highest; the 1 after 13 is 14."""

    name: str
    runs: tuple[int, int]
    groups: tuple[int, int]
    colors: tuple[int, int]
    numbers: tuple[int, int]
    scores: tuple[int, ...]  # with no joker, one and two


def checked_hands(hands: object) -> tuple[str, ...]:
    """Return Hands in their plain form. Several in one text are separated by semicolons."""
    if isinstance(hands, str):
        hands = [hand for hand in re.split(r"[;\n]", hands) if hand.strip()]
    if not isinstance(hands, Iterable) or isinstance(hands, Mapping | bytes):
        raise ValueError(f"hands must be a list of texts such as {HANDS[0]!r}, got {quoted(hands)}")
    read = [read_hand(hand) for hand in islice(hands, MAX_HANDS + 1)]
    if len(read) > MAX_HANDS:
        raise ValueError(f"hands can list at most {MAX_HANDS} patterns")
    return tuple(map(_written, read))


def read_hand(text: object) -> Hand:
    """
    >>> read_hand("High Hand: runs=3 colors=3 numbers=10-1 score=-800").numbers
    (10, 14)
    """
    name, _, rest = str(text).rpartition(":")
    plain = re.sub(r"\s*=\s*", "=", re.sub("[–−]", "-", rest.lower().replace("colour", "color")))
    found = _SCORES.search(plain)
    scores = tuple(map(int, found[1].split("/"))) if found else ()
    plain = _SCORES.sub("", plain, count=1)
    terms = [_TERM.fullmatch(word) for word in plain.replace(",", " ").split()]
    given = {term[1]: (int(term[2]), int(term[3] or term[2])) for term in terms if term}
    if not isinstance(text, str) or not name.strip() or len(given) < len(terms):
        raise ValueError(f"cannot read the Hand {quoted(text)}; write it as in {HANDS[0]!r}")
    try:
        return _checked(" ".join(name.split()), given, scores)
    except ValueError as error:
        raise ValueError(f"the Hand {quoted(text)} {error}") from None


def _checked(name: str, given: dict[str, tuple[int, int]], scores: tuple[int, ...]) -> Hand:
    if unknown := given.keys() - {*_TERMS, "score"}:
        raise ValueError(
            f"has an unknown term {quoted(min(unknown))}; use {', '.join(_TERMS)} and score"
        )
    if "score" in given or not scores or not all(_BEST_SCORE <= each < _FOOT for each in scores):
        raise ValueError(f"needs a score from {_BEST_SCORE:,} to {_FOOT - 1}, to beat a plain Foot")
    if len(scores) not in (1, _JOKER_COUNTS):
        raise ValueError("needs one score, or three: with no joker, with one and with two")
    ranges = {}
    for term, (least, most, usual) in _TERMS.items():
        low, high = given.get(term, usual)
        through_ace = term == "numbers" and high == 1 < low
        if not least <= low <= (most if through_ace else high) <= most:
            raise ValueError(f"needs {term} from {least} to {most}, the lower first")
        ranges[term] = (low, most + 1 if through_ace else high)
    hand = Hand(name, **ranges, scores=(scores * _JOKER_COUNTS)[:_JOKER_COUNTS])
    length = min(hand.numbers[1] - hand.numbers[0] + 1, _TERMS["numbers"][1])
    if not any(
        3 * (runs + groups) <= _TILES <= length * runs + 4 * groups and (length >= 3 or not runs)
        for runs in range(hand.runs[0], hand.runs[1] + 1)
        for groups in range(hand.groups[0], hand.groups[1] + 1)
    ):
        raise ValueError(f"has no runs and groups that hold exactly {_TILES} tiles")
    return hand


def _written(hand: Hand) -> str:
    terms = []
    for term, (_, most, usual) in _TERMS.items():
        low, high = getattr(hand, term)
        if (low, high) != usual:
            terms.append(f"{term}={low}" + f"-{1 if high > most else high}" * (high != low))
    scores = hand.scores if len(set(hand.scores)) > 1 else hand.scores[:1]
    return f"{hand.name}: {' '.join(terms)} score={'/'.join(map(str, scores))}"


def checked_layout(layout: object) -> tuple[str, ...]:
    """Return each die's faces as sorted plain text, from a list of dice or from one text."""
    dice = []
    for number, die in enumerate(_dice_of(layout), 1):
        with concerning(f"dice_layout, die {number}"):
            faces = sorted(_faces_of(die))
            if not 1 <= len(faces) <= MAX_FACES:
                raise ValueError(f"a die has 1 to {MAX_FACES} faces, got {len(faces)}")
        dice.append(faces)
    if (jokers := sum(face.is_joker for faces in dice for face in faces)) > MAX_JOKERS:
        raise ValueError(f"dice_layout may have {MAX_JOKERS} jokers at most, got {jokers}")
    return tuple(" ".join(map(str, faces)) for faces in dice)


def _faces_of(die: object) -> list[Tile]:
    if isinstance(die, Iterable) and not isinstance(die, str | Mapping | bytes):
        faces = islice(die, _LONGEST_DIE)
        die = ", ".join(str(undeclared(each) if isinstance(each, Tile) else each) for each in faces)
    if not isinstance(die, str | Tile) or len(str(die)) > _LONGEST_DIE:
        raise ValueError(f"expected faces such as {LAYOUT[0]!r}, got {quoted(die)}")
    lines = LINE_BREAK.split(tidy(str(die)))
    tiles = [tile for line in lines for piece in read_line(line, Box()) for tile in piece]
    if any(tile.declared for tile in tiles):
        raise ValueError("a joker on a die cannot be declared; leave out the '='")
    return tiles


def _dice_of(layout: object) -> list[Any]:
    dice = []
    if isinstance(layout, str):
        parts = _BETWEEN_DICE.split(layout.strip())
        dice = [part for part in (parts if len(parts) > 1 else layout.split(",")) if part.strip()]
    elif isinstance(layout, Iterable) and not isinstance(layout, Mapping | bytes | set | frozenset):
        dice = list(islice(layout, len(LAYOUT) + 1))
    if len(dice) != len(LAYOUT):
        raise ValueError(
            f"dice_layout must list the faces of {len(LAYOUT)} dice, as in "
            f"{LAYOUT[0]!r}, {LAYOUT[1]!r} and so on; got {quoted(layout)}"
        )
    return dice
