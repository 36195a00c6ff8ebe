"""Values as they are typed on a command line, and as they are printed there."""

import argparse
import json
import math
import re
import tomllib
from decimal import Decimal
from typing import Any

from rummisim._base.checks import quoted
from rummisim.rules import Rules
from rummisim.tiles import NAME_OF_COLOR

_NUMBER = re.compile(r"[+-]?(\d{1,3}(,\d{3})+|\d+(_\d+)*(\.\d+)?(e\+?\d\d?)?)", re.IGNORECASE)
_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Mistyped(argparse.ArgumentTypeError, ValueError):
    """Reported in one line, whether argparse or a command reads the value."""


def shard(text: str) -> tuple[int, int]:
    if not (found := re.fullmatch(r"\s*(\d+)\s*/\s*(\d+)\s*", text)):
        raise Mistyped(f"expected I/N, as in 3/8; got {quoted(text)}")
    return int(found[1]), int(found[2])


def number(text: str) -> int:
    if _NUMBER.fullmatch(text.strip()):
        value = Decimal(text.replace(",", ""))
        # "1.000" is a thousand in much of the world, so a point needs an exponent.
        if value == int(value) and ("." not in text or "e" in text.lower()):
            return int(value)
    raise Mistyped(f"expected a whole number, got {quoted(text)}")


def switch(text: str) -> tuple[str, object]:
    name, equals, value = (part.strip() for part in text.partition("="))
    if not equals:
        raise Mistyped(f"expected FIELD=VALUE, as in players=2; got {quoted(text)}")
    if value.startswith("["):
        try:
            return name, tomllib.loads(f"list = {value}")["list"]
        except (ValueError, RecursionError):
            raise Mistyped(f'write a list as in ["a", "b"]; got {quoted(text)}') from None
    return name, number(value) if _NUMBER.fullmatch(value) else _FLAGS.get(value.lower(), value)


def names(text: str) -> list[str]:
    """Split at the commas that are outside brackets."""
    return [name.strip() for name in re.split(r",(?![^()]*\))", text)]


def words(text: str) -> list[str]:
    return text.replace(",", " ").split()


def flags(text: str) -> list[bool]:
    if not words(text) or set(words(text.lower())) - set(_FLAGS):
        raise Mistyped(f"expected yes or no, or one of those for each; got {quoted(text)}")
    return [_FLAGS[word] for word in words(text.lower())]


def color_key(rules: Rules) -> list[str]:
    names = (f"{letter} {NAME_OF_COLOR[letter]}" for letter in rules.color_letters)
    return [] if rules.cards else [f"Colours: {', '.join(names)}"]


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
