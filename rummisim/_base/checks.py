"""What is said about a user's input: ValueErrors that name the cause, and warnings."""

import difflib
import inspect
import numbers
import reprlib
import warnings
from collections.abc import Collection, Iterator, Mapping, Sized
from contextlib import contextmanager
from pathlib import Path
from typing import Any

_BRIEF = reprlib.Repr()
_BRIEF.maxlevel, _BRIEF.maxstring, _BRIEF.maxother = 3, 80, 80
_PACKAGE = Path(__file__).parents[1]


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


def number_between(name: str, value: object, low: float, high: float) -> float:
    if not isinstance(value, numbers.Real) or not low <= float(value) <= high:
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}, got {quoted(value)}")
    return float(value)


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


def properly_named(kind: str, given: Mapping[str, Any], names: Collection[str]) -> dict[str, Any]:
    """Return values under their proper names, which may be typed in any letter case."""
    named = {}
    for typed, value in given.items():
        if (name := one_of(kind, typed, names)) in named:
            raise ValueError(f"{name} is given twice")
        named[name] = value
    return named


@contextmanager
def concerning(subject: object) -> Iterator[None]:
    """Say which part of the input a ValueError raised within is about."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{subject}: {error}") from None


def warn(message: str) -> None:
    frame, level = inspect.currentframe(), 1
    while frame is not None and Path(frame.f_code.co_filename).is_relative_to(_PACKAGE):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
