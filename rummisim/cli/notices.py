"""Output that several commands share."""

import json
import math
from typing import Any

from rummisim.rules import Rules
from rummisim.tiles import COLOR_LETTERS, COLOR_NAMES


def color_key(rules: Rules) -> list[str]:
    names = [(letter, COLOR_NAMES[COLOR_LETTERS.index(letter)]) for letter in rules.color_letters]
    return [] if rules.cards else [f"Colours: {', '.join(map(' '.join, names))}"]


def print_json(fields: dict[str, Any]) -> None:
    """Print strict JSON. A table becomes a list of rows, and a missing number null."""
    print(json.dumps(_plain(fields), indent=2, allow_nan=False))


def _plain(value: Any) -> Any:
    if hasattr(value, "to_dict"):
        return _plain(value.to_dict("records"))
    if isinstance(value, dict):
        return {name: _plain(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(_plain, value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def given(**options: Any) -> dict[str, Any]:
    """Return the options that were typed, so that the others keep the library's defaults."""
    return {name: value for name, value in options.items() if value is not None}
