"""Rules as saved runs hold them."""

import dataclasses
from typing import Any

from rummisim.rules import Rules

# Later than format 1, and stored only when set, so that a run without them keeps its identity.
_LATER = (
    *("turn_seconds", "rack_limit", "draw_penalty", "draw_count", "max_rounds", "win_bonus"),
    *("loss_cap", "partners", "play_on", "unopened_shared", "palette", "strict_wins"),
)
_DEFAULTS = dataclasses.asdict(Rules())


def stored_fields(rules: Rules) -> dict[str, Any]:
    fields = dataclasses.asdict(rules).items()
    return {name: each for name, each in fields if name not in _LATER or each != _DEFAULTS[name]}


def is_earlier_reading(stored: Rules, asked: Rules) -> bool:
    """Say whether the program that now asks for International once got `stored` by that name."""
    if not asked.strict_wins:
        return False
    loose = asked.replace(strict_wins=False)
    is_usual = asked.opening_points == Rules(game=asked.game).opening_points
    return stored == loose or (is_usual and stored == loose.replace(opening_points=0))


def stored_rules(fields: dict[str, Any]) -> Rules:
    """A switch that is not stored takes its default, whatever its game's preset says."""
    return Rules(**_DEFAULTS | fields)
