"""Output that several commands share."""

import json
import math
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from rummisim._runs.workers import Bar
from rummisim.rules import Rules
from rummisim.tiles import COLOR_LETTERS, COLOR_NAMES


@contextmanager
def compile_notice() -> Iterator[None]:
    """Explain the wait to someone at a terminal, if and when the compiler really starts."""

    class Notice(event.Listener):  # type: ignore[misc]
        due = sys.stderr.isatty()

        def on_start(self, started: Any) -> None:
            if self.due and started.data["dispatcher"].py_func.__module__.startswith("rummisim"):
                self.due = False
                Bar.write("Compiling, on first use only. This can take a minute.", sys.stderr)

        def on_end(self, ended: Any) -> None:
            pass

    with event.install_listener("numba:compile", Notice()):
        yield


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
