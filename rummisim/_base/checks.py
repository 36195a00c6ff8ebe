"""Argument checks shared by the public functions. Each raises ValueError naming the cause."""

import difflib
import numbers
import reprlib
from collections.abc import Collection, Sized

_BRIEF = reprlib.Repr()
_BRIEF.maxlevel, _BRIEF.maxstring, _BRIEF.maxother = 3, 80, 80


def shortened(text: str, limit: int = 60) -> str:
    return text if len(text) <= limit else text[:limit] + "..."


def quoted(value: object) -> str:
    """Return the repr of some input for a message, cut short if it is long."""
    if isinstance(value, str):
        return repr(shortened(value, 80))
    return shortened(_BRIEF.repr(value), 120)


def whole_number(name: str, value: object, low: int, high: int) -> int:
    """Return `value` as an int between `low` and `high`. A float such as 1e6 is accepted."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise ValueError(f"{name} must be a whole number, got {quoted(value)}")
    if not low <= int(value) <= high:
        raise ValueError(
            f"{name} must be from {low:,} to {high:,}, got {shortened(f'{int(value):,}')}"
        )
    return int(value)


def flag(name: str, value: object) -> bool:
    """Return `value` as a bool. Text is refused, since "false" would count as true."""
    if isinstance(value, Sized) or value not in (True, False):
        raise ValueError(f"{name} must be true or false, got {quoted(value)}")
    return bool(value)


def one_of(name: str, value: object, choices: Collection[str]) -> str:
    """Return the choice that `value` names, in any letter case."""
    text = value.strip().lower().replace("-", "_") if isinstance(value, str) else ""
    if text in choices:
        return text
    close = difflib.get_close_matches(shortened(text), list(choices), n=1)
    hint = f"did you mean {close[0]!r}? The choices are" if close else "the choices are"
    raise ValueError(f"unknown {name} {quoted(value)}; {hint} {', '.join(choices)}")
