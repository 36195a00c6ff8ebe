"""Calling a player that imagines games, as one calls any other: with a view alone."""

from rummisim._core.compiler.jit import Record, call, call_with, entry_point
from rummisim._core.rummikub.view import NO_KEY


@entry_point
def look_ahead(view: Record) -> None:
    if view.river_weigher:
        call(view.river_weigher, view)
    if view.key == NO_KEY:
        call_with(view.thinker.address, view, view.thinker.memory)
