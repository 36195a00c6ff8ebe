"""Players' names, which match whatever their case, accents or Unicode form."""

import re
import unicodedata
from collections.abc import Sequence

from rummisim._base.checks import quoted, shortened

OWN_NAMES = ("me", "i", "you")
_BREAK = r"[,;]|\band\b|& (?=(?i:me|i|you)$)"
_UNACCENTED = str.maketrans("ıłøđ’", "ilod'", "".join(map(chr, range(0x300, 0x370))))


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
