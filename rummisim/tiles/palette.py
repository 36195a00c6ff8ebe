"""Reading which colours a box has."""

import re

from rummisim._base.checks import quoted
from rummisim.tiles import COLOR_LETTERS, COLOR_NAMES

_BY_LETTER = {letter.lower(): letter for letter in COLOR_LETTERS} | {"y": "O"}
_BY_NAME = dict(zip(COLOR_NAMES, COLOR_LETTERS, strict=True)) | {"yellow": "O"}


def checked_palette(palette: object) -> str | None:
    """Return colours, given by letter or by name, as capital letters; None for no palette.

    >>> checked_palette("red, blue, black, green"), checked_palette("rbky")
    ('RBKG', 'RBKO')
    """
    if isinstance(palette, list | tuple) and all(isinstance(each, str) for each in palette):
        palette = " ".join(palette)
    if palette is None or (isinstance(palette, str) and palette.strip().lower() == "none"):
        return None
    words = re.findall(r"[^\s,]+", palette.lower()) if isinstance(palette, str) else []
    letters = "".join(
        _BY_NAME.get(word) or "".join(_BY_LETTER.get(letter, "?") for letter in word)
        for word in words
    )
    if not letters or "?" in letters:
        known = ", ".join(f"{_BY_NAME[name]} ({name})" for name in COLOR_NAMES)
        raise ValueError(
            f"palette must name colours, as in 'RBKG', from {known}; got {quoted(palette)}"
        )
    if len(set(letters)) < len(letters):
        raise ValueError(f"palette {quoted(palette)} names a colour twice; black is K")
    return letters
