"""Tiles as other programs hold them: pairs such as ("red", 13), records, and JSON of either."""

import ast
import json
import numbers
import re
from collections.abc import Mapping
from enum import Enum

from rummisim._base.checks import quoted
from rummisim.tiles import JOKERS
from rummisim.tiles.grammar import tidy
from rummisim.tiles.vocabulary import CARD_GRAMMAR, CARD_JOKERS, TILE_GRAMMAR

_KEYS = {"color": ("color", "colour", "suit"), "number": ("number", "value", "num", "rank")}
_KIND_KEYS = ("type", "kind", "tiletype", "jokertype", "jokerkind")
_COUNT_KEYS = ("count", "copies", "quantity", "qty")
_ABOUT_JOKERS = re.compile("joker|okey|wild|fake|false|sahte|mirror")
_YES, _NO = ("true", "1", "yes", "y"), ("false", "0", "no", "n", "none", "")


def decoded(text: str) -> object:
    """Return the lists and records that JSON or Python text spells, or else the text itself."""
    code = text.strip().removeprefix("\ufeff")
    if not code.startswith(("[", "(", "{")) or not ('"' in code or "'" in code):
        return text
    # Python warns of a backslash that it cannot read.
    for read in (json.loads,) if "\\" in code else (json.loads, ast.literal_eval):
        try:
            value = read(code)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        is_nested = isinstance(value, list | tuple) and not all(isinstance(x, str) for x in value)
        return value if is_nested or isinstance(value, dict) else text
    return text


def as_text(value: object, *, cards: bool) -> str | None:
    """Return the text of the tile that a pair or a record names, or None if it is neither."""
    if isinstance(value, Mapping):
        return _record_text(value)
    if not isinstance(value, tuple | list) or len(value) != 2:
        return None
    first, second = map(_word, value)
    if first is None or second is None:
        return None
    colors = (CARD_GRAMMAR if cards else TILE_GRAMMAR).colors
    for word, other in ((first, second), (second, first)):
        if word in colors and (other not in CARD_JOKERS or (cards and other == "j")):
            return f"{first} {second}"
        # Real jokers are red or black, and programs number them 0, or 30 for their penalty.
        if word in CARD_JOKERS and (other in colors or not other.strip("-0123456789")):
            return "joker" if other in (*colors, "", "0", "-1", "30") else None
    if first.isdigit() and second.isdigit():
        raise _numbered_color(value)
    return None


def _record_text(record: Mapping[object, object]) -> str | None:
    given = {re.sub("[^a-z]", "", str(key).lower()): value for key, value in record.items()}
    fields = {}
    for field, keys in _KEYS.items():
        words = {_word(given.pop(key)) for key in keys if key in given}
        if len(words) > 1:
            raise ValueError(f"{quoted(record)} gives two different values as its {field}")
        if words:
            fields[field] = words.pop()
    color, number = fields.get("color"), fields.get("number")
    if any(_word(given[key]) != "1" for key in _COUNT_KEYS if key in given):
        raise ValueError(f"{quoted(record)} has a count; list each tile by itself")
    if joker := _flagged_joker(given, color, record):
        return joker
    if not fields:
        return None
    if number in CARD_JOKERS and (number != "j" or not color or color in TILE_GRAMMAR.colors):
        return "joker"
    if not color or not number:
        raise ValueError(
            f"{quoted(record)} is not a tile; write {{'color': 'red', 'number': 13}} "
            "or {'joker': True}"
        )
    if color.isdigit():
        raise _numbered_color(record)
    return f"{color} {number}"


def _flagged_joker(given: Mapping[str, object], color: str | None, record: object) -> str | None:
    """Return the joker that a record's other keys name, as in isOkey=True or type="joker"."""
    named = {"joker" if color in CARD_JOKERS else color if color in JOKERS else None}
    for key, value in given.items():
        text = str(value).strip().lower()
        word = text if text in _YES + _NO else _word(value)
        if key in _KIND_KEYS:
            # A bare letter may be anything, but `tidy` leaves a capital for a joker's name.
            may_name = word and word not in _NO and (word[1:] or word.isupper())
            joker = _joker_named(word) if may_name else None
            is_unclear = word not in _NO and bool(_ABOUT_JOKERS.search(f"{key} {word}"))
        elif _ABOUT_JOKERS.search(key):
            joker = _joker_named(key.removeprefix("is")) if word in _YES else None
            is_unclear = word not in _NO
        else:
            continue
        if is_unclear and not joker:
            raise ValueError(
                f"cannot tell what {quoted(key)} says in {quoted(record)}; mark a joker with "
                "'joker': True, and Okey's false joker with 'false_joker': True"
            )
        named.add(joker)
    # Programs flag a false or a Twist joker as a joker too, but never as the okey.
    kinds = named - {None, "joker"}
    if len(kinds) > 1:
        raise ValueError(f"{quoted(record)} is flagged as two different jokers")
    return kinds.pop() if kinds else "joker" if "joker" in named else None


def _joker_named(word: str | None) -> str | None:
    """Return "joker", "okey", or the letter of another kind."""
    word = tidy(re.sub("_|(?<=[a-z])(?=joker|okey)", " ", word or ""))
    if word in CARD_JOKERS:
        return "okey" if word == "okey" else "joker"
    return word.upper() if word in (*"FDCM", *"fdcm") else None


def _numbered_color(value: object) -> ValueError:
    return ValueError(
        f"{quoted(value)} is ambiguous, since programs number the colours differently; "
        "name the colour, as in ('red', 13)"
    )


def _word(value: object) -> str | None:
    """Return one field as a word, "" if it is blank, and None if it is no word at all."""
    if isinstance(value, Enum):
        value = value.value if isinstance(value.value, str) else value.name
    if isinstance(value, float):  # A DataFrame with a blank turns its numbers into floats.
        return "" if value != value else f"{value:g}"
    if isinstance(value, str | numbers.Integral):
        return tidy(str(value)) if len(str(value)) < 40 else None
    return "" if value is None else None
