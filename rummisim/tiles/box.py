"""The part of the rules that the checks and the tile reader need: all but Hands and dice."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from rummisim._core.switches import Switches, choice
from rummisim.tiles import COLOR_LETTERS
from rummisim.tiles.palette import checked_palette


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
