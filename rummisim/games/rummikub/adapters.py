"""Readying a view for any player, users' bots included."""

from functools import partial
from typing import Any

from numba.extending import is_jitted

from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub.view import ASK_PYTHON
from rummisim.games.rummikub.compiled_bots import CompiledBot
from rummisim.games.rummikub.movers import Mover, prepare_strategy, prepare_user
from rummisim.games.strategies import Bot, Policy, check_playable
from rummisim.games.view import Draw, snapshot, write_choice, write_move
from rummisim.rules import Rules


def is_compiled(bot: Bot) -> bool:
    function = bot.function
    return bool(is_jitted(function.func if isinstance(function, partial) else function))


def runs_in_python(player: Policy) -> bool:
    return isinstance(player, Bot) and not is_compiled(player)


def prepare_player(view: Record, player: Policy, rules: Rules) -> Mover:
    """Ready a new VIEW record for a built-in strategy or a user's bot."""
    if not isinstance(player, Bot):
        return prepare_strategy(view, player, rules)
    check_playable(player)
    needs_layout = prepare_user(view, rules)
    if is_compiled(player):
        bot = CompiledBot(player, view, rules)
        return Mover(bot.address, needs_layout=needs_layout, provide=bot.provide)

    function: Any = player.function
    chosen: Any = None

    def move(record: Record) -> None:
        nonlocal chosen
        if isinstance(chosen, Draw) and record["keeps"] == ASK_PYTHON:
            write_choice(view, chosen, rules)
            return
        seen = snapshot(record, rules)
        chosen = function(seen)
        write_move(record, seen, chosen)

    return Mover(function=move, needs_layout=True)
