"""The words that tiles are typed with, and spelling out the shorthands of solvers and guides."""

import re
from collections.abc import Iterable, Sequence
from functools import partial
from itertools import pairwise, takewhile

from rummisim._base.checks import quoted
from rummisim.tiles import (
    COLOR_LETTERS,
    JOKER,
    JOKERS,
    SUIT_LETTERS,
    SUIT_NAMES,
    SUIT_SYMBOLS,
    Tile,
)

# English, Turkish, French, German, Dutch, Spanish, Italian, Portuguese and Polish, in that order.
# A word is followed by the endings that it may take.
_WORDS = {  # in lower case, and without accents
    "R": "red kirmizi rouge/s rot/e/er/es/en rood rode rojo/s roja/s rosso rossa rossi "
    "vermelho/s vermelha/s czerwony czerwona czerwone",
    "B": "blue mavi bleu/e/s/es blau/e/er/es/en blauw/e azul/es blu azzurro azzurra "
    "niebieski/e niebieska",
    "K": "black siyah noir/e/s/es schwarz/e/er/es/en zwart/e negro/s negra/s nero nera neri "
    "preto/s preta/s czarny czarna czarne",
    # Boxes differ in whether the fourth colour is orange or yellow.
    "O": "orange/s yellow y sari turuncu jaune/s gelb/e/er/es/en oranje geel gele naranja/s "
    "amarillo/s amarilla/s arancione arancio giallo gialla gialli laranja/s amarelo/s amarela/s "
    "pomaranczowy pomaranczowa pomaranczowe zolty zolta zolte",
    "G": "green yesil vert/e/s/es grun/e/er/es/en gruen/e/er/es/en groen/e verde/s "
    "zielony zielona zielone",
    "P": "purple violet/te/t lila paars/e morado/s morada/s viola roxo/s roxa/s "
    "fioletowy fioletowa fioletowe",
}

_SUIT_WORDS = {
    "H": "kupa coeur/s herz harten corazon/es cuori copas kier",
    "C": "sinek trefle/s kreuz treff klaver/en trebol/es fiori paus trefl",
    "S": "maca pique/s pik schoppen pica/s picche espadas",
    "D": "karo carreau/x ruiten diamante/s quadri ouros",
}
_FACE_WORDS = {
    "A": "ace ass aas asso",
    "J": "jack vale valet/e bube boer jota fante walet",
    "Q": "queen kiz dame vrouw reina regina donna dama rainha",
    "K": "king papaz roi konig koenig heer koning rey re rei krol",
}

# Not NFKC normalisation, which would read R1² as R12.
PLAIN = str.maketrans(
    {chr(code + 0xFEE0): chr(code) for code in range(ord("!"), ord("~") + 1)}  # full-width forms
    | dict.fromkeys("\ufeff\ufe0e\ufe0f\u200b\u200c\u200d\u200e\u200f\u2060", "")  # invisible
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict(zip("♡♧♤♢", SUIT_SYMBOLS, strict=True))
    | {"🃏": " * ", "、": ",", "œ": "oe", "Œ": "oe", "ß": "ss"}
    | dict.fromkeys(map(chr, range(0x300, 0x370)), "")  # accents, once parted from their letters
    | dict(zip("ıłŁ", "ill", strict=True))
)
LINE_BREAK = re.compile(r"[\n;|/()\[\]{}]")
BRACKETED = re.compile(r"[(\[{]([^()\[\]{}]*)[)\]}]")  # the innermost
COMMA = re.compile(r"""[,'"`‘’“”„«»]""")


def _letters(table: dict[str, str]) -> dict[str, str]:
    return {
        stem + ending: letter
        for letter, words in table.items()
        for stem, *endings in (word.split("/") for word in words.split())
        for ending in ("", *endings)
    }


LETTER_OF_WORD, SUIT_OF_WORD, FACE_OF_WORD = map(_letters, (_WORDS, _SUIT_WORDS, _FACE_WORDS))


def _spellings(*lists: Iterable[str], start: int = 0) -> dict[str, int]:
    return {name.lower(): index for names in lists for index, name in enumerate(names, start)}


_COLORS = _spellings(COLOR_LETTERS) | {
    word: COLOR_LETTERS.index(letter) for word, letter in LETTER_OF_WORD.items()
}
SUITS = _spellings(SUIT_LETTERS, SUIT_SYMBOLS, SUIT_NAMES, (name[:-1] for name in SUIT_NAMES))
SUITS |= {word: SUIT_LETTERS.index(letter) for word, letter in SUIT_OF_WORD.items()}
_NUMBER_WORDS = "one two three four five six seven eight nine ten eleven twelve thirteen"
NUMBER_WORDS = _spellings(_NUMBER_WORDS.split(), start=1)
FACES = {"a": 1, "t": 10, "j": 11, "q": 12, "k": 13}
FACES |= {word: FACES[letter.lower()] for word, letter in FACE_OF_WORD.items()}
JOKER_WORDS = ("joker", "okey", "wildcard", "wild", "w", "comodin", "jolly", "curinga", "dzoker")
JOKER_WORD = f"(?:{'|'.join(JOKER_WORDS)}|[*])"
CARD_JOKERS = dict.fromkeys(("j", "*", *JOKER_WORDS), JOKER)
# Among cards, C and D are suits.
TILE_JOKERS = CARD_JOKERS | {kind.lower(): joker for kind, joker in JOKERS.items()}
_JOKER_PHRASES = {
    "d": r"double(?:[ -]joker)?",
    "c": r"(?:colou?r[ -]?)?change(?:[ -]joker)?",
    "m": r"mirror(?:[ -]joker)?",
    "f": r"(?:false|fake|sahte)(?:[ -]?(?:joker|okey))?",
}
JOKER_PHRASE = re.compile(
    "|".join(rf"\b(?P<{kind}>{phrase})\b" for kind, phrase in _JOKER_PHRASES.items())
)
LONG_COLOR = "|".join(name for name in _COLORS if len(name) > 1)


class Grammar:
    """The words of one kind of game: tiles, or cards."""

    def __init__(self, colors: dict[str, int], jokers: dict[str, Tile], number: str) -> None:
        self.colors, self.jokers = colors, jokers
        color = f"(?:{'|'.join(sorted(colors, key=len, reverse=True))})"
        # The rest are regular expressions, which are slow to compile.
        self.any_color, self.any_number = color, number
        self.numbers = f"{number}(?:-{number})*"  # 3, 3-7
        self.color_first = f"{color}{number}(?:-{color}?{number})*"  # R3, R3-7, R3-R7
        self.color_last = f"(?:{number}{color}?-)*{number}{color}"  # 3R, 3-7R, 3R-7R


_DIGITS = "[0-9]+(?![0-9])"
TILE_GRAMMAR = Grammar(_COLORS, TILE_JOKERS, _DIGITS)
# Only one-letter ranks join their suit, or "kings" would be the king of spades.
CARD_GRAMMAR = Grammar(_COLORS | SUITS, CARD_JOKERS, f"(?:{_DIGITS}|[atjqk])")


# Shorthands are sought in text that `grammar.tidy` has put in lower case. The longer patterns take
# a tenth of a second to compile, so they wait until some text needs them.
_JOKER = rf"(?:{JOKER_WORD}|j)"
_COLOR = TILE_GRAMMAR.any_color
_NOT_A_WORD = r"(?![a-z])"
Piece = Sequence[Sequence[Tile]]  # the tiles of each word between two commas


def _bracket_of(item: str) -> str:
    return rf"[(\[]((?:[\s,-]*+(?:{item}|{_JOKER}){_NOT_A_WORD})++)[\s,]*+[)\]]"


_IN_NUMBERS, _IN_COLORS = _bracket_of("[0-9]++"), _bracket_of(_COLOR)
# What brackets hold, and the word that they share with it.
_SHARED = [
    (held, rf"(?<![a-z0-9])({word}) ?{held}", rf"{held} ?({word})(?![a-z0-9])")
    for held, word in ((_IN_NUMBERS, _COLOR), (_IN_COLORS, "[0-9]++"))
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


def undash_lists(line: str, *, cards: bool) -> str:
    """Drop the dashes of "9 red-9 blue-9 black", where they part tiles and mark no range."""
    if "-" not in line:
        return line
    # Among cards, the J of "10H-J-QH" is a jack.
    grammar, joker = (CARD_GRAMMAR, JOKER_WORD) if cards else (TILE_GRAMMAR, _JOKER)
    color, number = grammar.any_color, grammar.any_number
    for shape in ("{color} ?{number}", "{number} ?{color}"):  # One list has one shape.
        item = f"(?:{shape.format(color=color, number=number)}|{joker})"
        tile = shape.format(color=f"(?P<color>{color})", number=f"(?P<n>{number})")
        undashed = partial(_undashed, tile, grammar.colors)
        line = re.sub(rf"(?<![\w=-]){item}(?:-{item})+(?![\w=-])", undashed, line)
    return line


def _undashed(tile: str, colors: dict[str, int], found: re.Match[str]) -> str:
    """Leave alone whatever could be a range, as in "R1-R5-B1-B5" or "R9-J"."""
    items = found[0].split("-")
    reads = [re.fullmatch(tile, item) for item in items]  # None for a joker
    faces = [m and (colors[m["color"]], FACES.get(m["n"]) or int(m["n"][:9])) for m in reads]
    neighbours = [(one, other) for one, other in pairwise(faces) if one and other]
    if len(items) == 2:
        is_list = any(a[0] != b[0] and a[1] == b[1] for a, b in neighbours)
    else:
        is_list = all(a[0] != b[0] or a[1] + 1 == b[1] for a, b in neighbours)
    return " ".join(items) if is_list else found[0]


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
