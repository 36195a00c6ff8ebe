"""Connecting users' bots to the engine."""

from functools import partial
from typing import Any

from numba.extending import is_jitted

from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub.view import ASK_PYTHON
from rummisim.games.strategies import Bot, Policy
from rummisim.games.view import Draw, snapshot, write_choice, write_move
from rummisim.rules import Rules


def runs_in_python(player: Policy) -> bool:
    if not isinstance(player, Bot):
        return False
    function = player.function
    return not is_jitted(function.func if isinstance(function, partial) else function)


class PythonBot:
    """Makes a plain function's moves in its view, which is an array of one record."""

    def __init__(self, bot: Bot, view_row: Record, rules: Rules) -> None:
        self._function: Any = bot.function
        self._view_row, self._rules = view_row, rules
        self._chosen: object = None

    def move(self) -> None:
        row = self._view_row
        if isinstance(self._chosen, Draw) and row["keeps"] == ASK_PYTHON:
            write_choice(row[0], self._chosen, self._rules)
            return
        seen = snapshot(row, self._rules)
        self._chosen = self._function(seen)
        write_move(row, seen, self._chosen)
