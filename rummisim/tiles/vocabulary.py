"""The characters and words that tiles are typed with."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import NamedTuple

from rummisim.tiles import COLOR_LETTERS, JOKER, JOKERS, SUIT_LETTERS, SUIT_NAMES, SUIT_SYMBOLS

# English, Turkish, French, German, Dutch, Spanish, Italian, Portuguese and Polish, in that order.
# A word is followed by the endings that it may take.
_WORDS = {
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


class Grammar(NamedTuple):
    """The words of one kind of game: tiles, or cards."""

    colors: dict[str, int]
    any_color: str  # this and the next are parts of regular expressions
    any_number: str
    numbers: re.Pattern[str]  # 3, 3-7
    color_first: re.Pattern[str]  # R3, R3-7, R3-R7
    color_last: re.Pattern[str]  # 3R, 3-7R, 3R-7R


def _grammar(colors: dict[str, int], number: str) -> Grammar:
    color = "|".join(sorted(colors, key=len, reverse=True))
    return Grammar(
        colors,
        f"(?:{color})",
        number,
        re.compile(rf"{number}(?:-{number})*"),
        re.compile(rf"(?:{color}){number}(?:-(?:{color})?{number})*"),
        re.compile(rf"(?:{number}(?:{color})?-)*{number}(?:{color})"),
    )


_DIGITS = "[0-9]+(?![0-9])"
TILE_GRAMMAR = _grammar(_COLORS, _DIGITS)
# Only one-letter ranks join their suit, or "kings" would be the king of spades.
CARD_GRAMMAR = _grammar(_COLORS | SUITS, f"(?:{_DIGITS}|[atjqk])")
