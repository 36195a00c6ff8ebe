"""What the analysis of results needs to know about a kind of game."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True, kw_only=True)
class Traits:
    opens: bool = True  # players make an opening
    blocks: bool = True  # a game can end with nobody going out
    has_fixed_sum: bool = False  # every game's scores add up to the same
    counts_down: bool = False  # a match starts everyone with points to lose
    takes_handicaps: bool = False  # and racks of different sizes
    standing: Literal["rack_size", "distance", "score"] = (
        "rack_size"  # the column that shows the lead
    )
