"""The switches that kernels read, each declared once with its default and its range.

The public `Rules` inherits them and explains them, and `_core.rules` derives its record from them.
"""

from dataclasses import dataclass, field
from typing import Any

UNLIMITED = -1


def number(default: int, low: int, high: int) -> Any:
    return field(default=default, metadata={"range": (low, high)})


def limit(low: int, high: int) -> Any:
    """A number or None. Kernels read None as 0, or as UNLIMITED where 0 is a value."""
    return field(default=None, metadata={"range": (low, high), "none": 0 if low else UNLIMITED})


def choice(*choices: str) -> Any:
    """The first is the default. Kernels read a choice as its index."""
    return field(default=choices[0], metadata={"choices": choices})


@dataclass(frozen=True, init=False, repr=False)
class Switches:
    players: int = number(4, 1, 8)
    colors: int = number(4, 3, 6)
    values: int = number(13, 3, 13)
    copies: int = number(2, 1, 4)
    jokers: int = number(2, 0, 8)
    rack_size: int = number(14, 1, 160)
    dealt_jokers: int = number(0, 0, 4)
    redeal_pairs: int = number(0, 0, 80)
    opening_points: int = number(30, 0, 10_000)
    opening_sets: str = choice("any", "single", "run")
    opening_jokers: bool = True
    table_on_opening_turn: bool = False
    joker_rule: str = choice("free", "replace", "rack_only", "locked", "new_set")
    joker_both_colors: bool = False
    joker_penalty: int = number(30, 0, 10_000)
    wrap: str = choice("none", "ace_high", "full")
    must_play: str = choice("never", "empty_pool", "always")
    draw: str = choice("single", "river", "until_playable")
    last_round: bool = False
    blocked_winner: str = choice("fewest_tiles", "lowest_value")
    blocked_scoring: str = choice("full", "difference")
    unopened_penalty: bool = False
    scoring: str = choice("value", "count", "win")
    match_rank: str = choice("points", "wins")
    max_disturbed: int | None = limit(0, 100)
    failure_penalty: int = number(3, 0, 160)
    cards: bool = False
    twist: bool = False
    grid: bool = False
    french_rearrange: bool = True
    turn_seconds: int | None = limit(1, 3600)
    rack_limit: int | None = limit(1, 320)
    draw_penalty: int = number(0, 0, 10_000)
    draw_count: int = number(1, 1, 160)
    max_rounds: int | None = limit(1, 1000)
    win_bonus: int = number(0, 0, 10_000)
    loss_cap: int | None = limit(1, 10_000)
    partners: bool = False
    play_on: bool = False
    unopened_shared: bool = False
