"""The grammar of typed tiles.

Text is cut into lines, lines into pieces at commas, and pieces into words. A word such as "R3-5"
names tiles by itself. The others ("red", "5") are gathered into phrases, in which every colour
must stand before its numbers or every colour after them. Anything else is refused, not guessed.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, pairwise

from rummisim._base.checks import shortened
from rummisim.tiles import (
    COLOR_LETTERS,
    FALSE_JOKER,
    JOKER,
    JOKER_NAMES,
    JOKERS,
    NAME_OF_COLOR,
    Tile,
    painted,
    tile_name,
    vocabulary,
)
from rummisim.tiles.box import Box, color_names, run_numbers
from rummisim.tiles.vocabulary import CARD_GRAMMAR, FACES, NUMBER_WORDS, PLAIN, SUITS, may_part_sets

OKEY_GAMES = ("okey", "okey101")


def checked_tile(tile: Tile, rules: Box) -> Tile:
    """Return a tile in the colours of the rules' box, or raise if the box has no such tile."""
    if not tile.number:
        _check_joker(tile, rules)
    elif tile.color >= rules.colors:
        name = f"Tile({tile.color}, {tile.number})" if rules.palette else None
        raise ValueError(
            f"there is no {name or tile_name(tile, cards=rules.cards)} in these rules, "
            f"which have {', '.join(color_names(rules))}"
        )
    elif tile.number > rules.values:
        raise _no_such_number(tile_name(tile, cards=rules.cards), rules)
    return painted(tile, rules.palette)


def _check_joker(joker: Tile, rules: Box) -> None:
    home, at_home = "twist", rules.twist
    if joker == FALSE_JOKER:
        home, at_home = "okey", rules.game in OKEY_GAMES
    if joker != JOKER and not at_home:
        raise ValueError(
            f"there is no {JOKER_NAMES[joker.kind]} ({joker.kind}) in these rules; "
            f"it belongs to rules={home!r}"
        )
    if isinstance(joker.declared, Tile):
        checked_tile(joker.declared, rules)
    elif joker.declared and joker.declared > rules.values:
        raise _no_such_number(str(joker.declared), rules)


def _no_such_number(shown: str, rules: Box) -> ValueError:
    return ValueError(f"there is no {shown} in these rules, whose numbers are 1 to {rules.values}")


# Words

_LONGEST_WORD = 200
SPACED_DASH = " - "


@dataclass
class _Word:
    """A colour, some numbers, both, or neither (a joker), as typed."""

    text: str
    piece: int  # how many commas precede it on its line
    color: str = ""
    numbers: tuple[str, ...] = ()  # several for a range
    color_first: bool = False
    whole: bool = False  # typed with both colour and numbers
    lopsided: bool = False  # a range with a colour at one end only
    joker: Tile = JOKER

    @property
    def lacks_color(self) -> bool:
        return bool(self.numbers) and not self.color


def tidy(text: str) -> str:
    """Return lower-case text with plain punctuation, single spaces and dashes of two kinds."""
    text = "\n".join(unicodedata.normalize("NFD", text).translate(PLAIN).lower().splitlines())
    text = re.sub(rf"(?<![a-z])({vocabulary.JOKER_WORD}|j):(?=[a-z]+[0-9])", r"\1=", text)
    text = re.sub(
        r"(?<![0-9]):|\b(?:of|de|di|and|et|und|en)\b|[+&]|#(?=[0-9])|(?<=wild) card", " ", text
    )
    text = re.sub(r" ?= ?", "=", re.sub(r"[^\S\n]+", " ", text))
    text = re.sub(rf"=({vocabulary.LONG_COLOR}) (?=[0-9])", r"=\1", text)
    text = vocabulary.JOKER_PHRASE.sub(lambda found: str(found.lastgroup).upper(), text)
    text = re.sub(r" ?(?:\.\.|\bto\b) ?", "-", re.sub(r" - ?|- ", SPACED_DASH, text))
    return text.strip().removesuffix(".")


def only_tile_words(text: str) -> bool:
    """Say whether some text could be tiles or cards, since it has no other words."""
    words = re.findall(r"[^\W\d_]{2,}", vocabulary.spell_out_tiles(tidy(text)))
    known = (CARD_GRAMMAR.colors, vocabulary.TILE_JOKERS, NUMBER_WORDS, FACES)
    return all(any(word in each for each in known) or _read_word(word, 0, True) for word in words)


def _read_word(text: str, piece: int, cards: bool) -> list[_Word] | None:
    """Return what one word says, which is several things for "R3R4R5", or None."""
    grammar = CARD_GRAMMAR if cards else vocabulary.TILE_GRAMMAR
    if len(text) > _LONGEST_WORD:
        return None
    # `tidy` leaves a capital for a joker that was spelled out, which cannot be a suit.
    if joker := JOKERS.get(text) or grammar.jokers.get(text):
        return [_Word(text, piece, joker=joker)]
    if text in NUMBER_WORDS or (cards and text in FACES) or re.fullmatch(grammar.numbers, text):
        return [_Word(text, piece, numbers=tuple(text.split("-")))]
    if text in grammar.colors:
        return [_Word(text, piece, color=text)]
    for color_first, pattern in ((True, grammar.color_first), (False, grammar.color_last)):
        parts = re.findall(pattern, text)
        if "".join(parts) == text:
            return [_whole_word(part, piece, color_first, grammar) for part in parts]
    return None


def _whole_word(text: str, piece: int, color_first: bool, grammar: vocabulary.Grammar) -> _Word:
    color, number = "(?P<color>.*?)", "(?P<number>[0-9]+|.)"
    shape = color + number if color_first else number + color
    ends = [end for part in text.split("-") if (end := re.fullmatch(shape, part))]
    colors = [end["color"] for end in ends if end["color"]]
    if len({grammar.colors[name] for name in colors}) > 1:
        raise ValueError(
            f"{_quoted(text)} is a range with two colours; put spaces between tiles, "
            "and commas between sets"
        )
    numbers, lopsided = tuple(end["number"] for end in ends), len(colors) < len(ends)
    return _Word(text, piece, colors[0], numbers, color_first, whole=True, lopsided=lopsided)


def _words(line: str, rules: Box) -> Iterator[_Word]:
    line = re.sub(" ?- ?", "-", line)
    line = vocabulary.spell_out_cards(line) if rules.cards else vocabulary.spell_out_tiles(line)
    line = vocabulary.undash_lists(line, cards=rules.cards)
    for piece, piece_text in enumerate(vocabulary.COMMA.split(line)):
        for text in piece_text.split():
            if "=" in text:
                yield _declared_word(text, piece, rules)
                continue
            words = _read_word(text, piece, rules.cards)
            if words is None:
                raise ValueError(f"unknown tile {_quoted(text)}; {_word_hint(text, rules)}")
            yield from words


def _declared_word(text: str, piece: int, rules: Box) -> _Word:
    """Read "J=R6" or "J=5"."""
    name, _, meaning = text.partition("=")
    jack = rules.cards and meaning == "j"
    jokers = _read_word(name, piece, rules.cards) or []
    meant = _read_word("11" if jack else meaning, piece, rules.cards) or []
    shape = [(len(word.numbers), bool(word.color)) for word in [*jokers, *meant]]
    if len(jokers) != 1 or shape not in ([(0, False), (1, False)], [(0, False), (1, True)]):
        raise ValueError(
            f"cannot read {_quoted(text)}; declare a joker like J=R6 in a run, or J=5 in a group"
        )
    word = meant[0]
    tile = _word_tiles(word, rules)[0] if word.color else None
    declared = tile or FACES.get(word.text) or _number(word.text, word, rules)
    return _Word(text, piece, joker=replace(jokers[0].joker, declared=declared))


def _word_hint(text: str, rules: Box) -> str:
    if rules.game in OKEY_GAMES and re.fullmatch(r"[ms][0-9]+|[0-9]+[ms]", text):
        return "write kırmızı (R), mavi (B), siyah (K) or sarı (O): Turkish initials clash"
    if rules.twist and re.fullmatch(r"[dcm]+[0-9]*|[0-9]+[dcm]", text):
        return "the jokers D, C and M have no number, and need spaces around them"
    if re.fullmatch(r"bl[0-9]*|[0-9]+bl", text):
        return "it could be blue or black: B is blue and K is black"
    if text in (".", "_"):
        return "only a table on a grid has gaps, as with rules='french'"
    if text in ("color", "colour", "number", "value"):
        return "if these are records in JSON, a bracket, comma or quote is missing"
    if text == "as":
        return "declare a joker like J=R6"
    if text == "jokers":
        return "write each joker out"
    if rules.cards:
        return "write cards like QH, 10♠ or 3-7D, and a joker as *"
    as_card = _read_word(text, 0, cards=True)
    if as_card and all(word.color in SUITS or not word.color for word in as_card):
        return "for playing cards use a card preset, such as rules='cards'"
    return "write tiles like R5, K12, B3-7 or J (R red, B blue, K black, O orange)"


def _quoted(*words: str) -> str:
    return repr(shortened(" ".join(words)).upper())


# Phrases


def read_line(line: str, rules: Box) -> list[list[Tile]]:
    """Return the tiles in each comma-separated piece of `line`."""
    words = list(_words(line, rules))
    phrases = [
        list(phrase)
        for (_, whole), phrase in groupby(words, key=lambda word: (word.piece, word.whole))
        if not whole
    ]
    if rules.cards:
        _find_jacks(phrases)
    for phrase in phrases:
        _color_phrase(phrase)
    _refuse_counts(words)
    _borrow_colors(words)
    said = [word for word in words if word.numbers or not word.color]
    pieces = [list(piece) for _, piece in groupby(said, key=lambda word: word.piece)]
    tiles = [[_word_tiles(word, rules) for word in piece] for piece in pieces]
    for index, piece in enumerate(pieces):
        for place, word in enumerate(piece):
            at, spaced = (index, place), SPACED_DASH in line
            if len(word.numbers) == 2 and may_part_sets(tiles, at, spaced, not word.lopsided):
                raise ValueError(
                    f"the dash of {_quoted(word.text)} is ambiguous: it could mark a range or part "
                    "two sets; write a range like R3-7, and put commas between sets"
                )
    return [list(chain(*piece)) for piece in tiles]


def _find_jacks(phrases: list[list[_Word]]) -> None:
    """Read J as a jack in "J ♥" and as a joker among whole cards. Refuse "♥ 10 J Q"."""
    suit_is_shared = False
    for phrase in phrases:
        suits = [bool(word.color) for word in phrase]
        if len(phrase) % 2 == 0 and all(left != right for left, right in pairwise(suits)):
            for word in phrase:
                if word.text == "j":
                    word.numbers = ("j",)
        elif any(word.color or word.numbers for word in phrase):
            suit_is_shared = True
    if suit_is_shared and any(word.text == "j" and not word.numbers for word in chain(*phrases)):
        raise ValueError("'J' is ambiguous here, a jack or a joker; write jack, JH or joker")


def _refuse_counts(words: list[_Word]) -> None:
    """Keep "red 5, 1 joker" from gaining a red 1, and "a queen of hearts" an ace."""
    none = _Word("", piece=-1)
    padded = [none, *words, none]
    for before, word, after, last in zip(padded, words, padded[2:], padded[3:], strict=False):
        if word.piece != after.piece or (word.color_first and not before.numbers):
            continue
        one_card = after.whole or (bool(last.color) and not last.numbers)
        article = word.text == "a" and one_card and not after.color_first
        named_joker = after.text in (*vocabulary.JOKER_WORDS, *JOKERS)
        if article or (word.text in ("1", "one", "a") and named_joker):
            raise ValueError(
                f"{_quoted(word.text)} before {_quoted(after.text)} is ambiguous, a count or a "
                "tile; leave counts out, and join each tile to its colour or suit"
            )


def _color_phrase(phrase: list[_Word]) -> None:
    """Give each number in "red 3 4 blue 5", "3 4 red 5 blue" or "5 r b k" its colour."""
    words = [word for word in phrase if word.color or word.numbers]
    if not any(word.color for word in words):
        return
    shown = _quoted(*(word.text for word in phrase))
    if words[0].numbers and words[-1].numbers:
        raise ValueError(
            f"{shown} is ambiguous: a colour could go with the number before it or the one after; "
            "join them, as in R5"
        )
    color_first = bool(words[0].color)
    if not color_first:
        words.reverse()
    spans = [list(span) for _, span in groupby(words, key=lambda word: bool(word.color))]
    if words[-1].color:
        raise ValueError(f"a colour or suit in {shown} has no number")
    for colors, numbers in zip(spans[::2], spans[1::2], strict=True):
        if len(colors) > 1 and len(numbers) > 1:
            raise ValueError(
                f"{shown} is ambiguous: several colours stand beside several numbers; "
                "join them, as in R5"
            )
        # "3 red hearts" is one card, and "3 yellow orange" one tile, if they are anything.
        named = {CARD_GRAMMAR.colors[word.color] for word in colors}
        if len(named) < len(colors) or len({word.color in SUITS for word in colors}) > 1:
            raise ValueError(f"a colour or suit in {shown} has no number")
        for word in numbers:
            word.color, word.color_first = colors[-1].color, color_first
        for word in colors[:-1]:
            word.numbers, word.color_first = numbers[0].numbers, color_first


def _borrow_colors(words: list[_Word]) -> None:
    """Colour the bare numbers of "R3 4 5" and "3, 4, 5 red" from a neighbour that faces them."""
    numbered = [word for word in words if word.numbers]
    spans = [list(span) for _, span in groupby(numbered, key=lambda word: word.lacks_color)]
    for index, span in enumerate(spans):
        if not span[0].lacks_color:
            continue
        lenders = [before[-1] for before in spans[:index][-1:] if before[-1].color_first]
        lenders += [after[0] for after in spans[index + 1 : index + 2] if not after[0].color_first]
        shown = _quoted(*(word.text for word in span))
        if any(word.text.startswith("0") for word in span):
            raise ValueError(f"{shown} has no colour; orange is the letter O, not a zero")
        if not lenders:
            raise ValueError(f"{shown} has no colour or suit; write it like R5 or red 5")
        if len(lenders) > 1:
            raise ValueError(f"{shown} is ambiguous: it could take the colour before or after it")
        for word in span:
            word.color = lenders[0].color


def _word_tiles(word: _Word, rules: Box) -> list[Tile]:
    if not word.numbers:
        return [] if word.color else [checked_tile(word.joker, rules)]
    color = _place_in_box(word, rules)
    ends = [_number(text, word, rules) for text in word.numbers]
    return [checked_tile(Tile(color, number), rules) for number in _range(ends, word, rules)]


def _place_in_box(word: _Word, rules: Box) -> int:
    """Return which of the box's colours a word names."""
    color = CARD_GRAMMAR.colors[word.color]
    letter, letters = COLOR_LETTERS[color], rules.color_letters
    if rules.cards:
        return color
    if letter not in letters:
        raise ValueError(
            f"there is no {letter}{word.numbers[0]} in these rules, which have "
            f"{', '.join(color_names(rules))}; if your box has {NAME_OF_COLOR[letter]}, "
            f"name its colours in the rules, as in palette='{letters[:-1]}{letter}'"
        )
    return letters.index(letter)


def _number(text: str, word: _Word, rules: Box) -> int:
    shown = _quoted(word.text) if word.whole else _quoted(word.color, word.text)
    if text in FACES and word.color not in SUITS:
        raise ValueError(
            f"{shown} is ambiguous: a card's rank needs a suit, as in KS, not a colour"
        )
    number = FACES.get(text) or NUMBER_WORDS.get(text) or int(text)
    if not 1 <= number <= rules.values:
        raise _no_such_number(shown, rules)
    return number


def _range(ends: list[int], word: _Word, rules: Box) -> Sequence[int]:
    """Return the numbers that 3, 3-7 or 3-4-5 stands for."""
    if len(ends) == 1:
        return ends
    length = (ends[-1] - ends[0]) % rules.values + 1
    numbers = tuple((ends[0] + step - 1) % rules.values + 1 for step in range(length))
    if length == 1 or (len(ends) > 2 and tuple(ends) != numbers):
        raise ValueError(
            f"{_quoted(word.text)} is ambiguous, a range or a list; "
            "write a range like R3-7, and put spaces between separate tiles"
        )
    if numbers not in run_numbers(length, rules.values, rules.wrap):
        raise ValueError(
            f"the range {_quoted(word.text)} must run from low to high, "
            f"since wrap={rules.wrap!r} does not let it go round from {rules.values} to {ends[-1]}"
        )
    return numbers
