"""The part of the rules that the checks and the tile reader need: all but Hands and dice."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from rummisim._base.checks import quoted
from rummisim._core.switches import Switches, choice
from rummisim.tiles import COLOR_LETTERS, COLOR_NAMES, NAME_OF_COLOR, SUIT_NAMES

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


def checked_by(check: Callable[[Any], object], default: object) -> Any:
    """Declare a switch that is neither a number, a choice nor a flag."""
    return field(default=default, metadata={"check": check})


@dataclass(frozen=True, init=False, repr=False)
class Box(Switches):
    """`Box()` is the standard one. `Rules` inherits from it, and so can read the faces of dice."""

    palette: str | None = checked_by(checked_palette, None)
    game: str = choice("rummikub", "okey", "okey101", "american", "international", "dice")

    @property
    def color_letters(self) -> str:
        """The letter of each of the box's colours, in order: the palette, or the usual ones."""
        return self.palette or COLOR_LETTERS[: self.colors]

    @property
    def tiles(self) -> int:
        """How many tiles the box holds, jokers included."""
        return self.colors * self.values * self.copies + self.jokers

    @property
    def starts_opened(self) -> bool:
        """Whether there is no opening requirement at all."""
        return self.opening_points == 0 and self.opening_sets == "any"


def color_names(box: Box) -> list[str]:
    if box.cards:
        return list(SUIT_NAMES[: box.colors])
    return [NAME_OF_COLOR[letter] for letter in box.color_letters]


@cache
def run_numbers(length: int, values: int, wrap: str) -> tuple[tuple[int, ...], ...]:
    """Return the numbers of every stretch of `length` tiles that may lie in a run."""
    if length > values:
        return ()
    last_start = {"none": values - length + 1, "ace_high": values - length + 2, "full": values}
    return tuple(
        tuple((start + step) % values + 1 for step in range(length))
        for start in range(last_start[wrap])
    )
