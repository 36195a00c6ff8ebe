"""The tab that steps through a game with every rack open."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import ipywidgets

from rummisim._base.checks import whole_number
from rummisim.explorer import widgets
from rummisim.explorer.widgets import BUSY_NOTICE, NARROW, Widget
from rummisim.games.families import checked_settings, family_of
from rummisim.games.game import Game
from rummisim.games.replays import Replay
from rummisim.games.strategies import STRATEGIES
from rummisim.positions import pictures
from rummisim.positions.pictures import Shown, follow
from rummisim.rules import Rules, traits_of
from rummisim.runs.simulation import MAX_GAMES
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.scene import Scene

SEED = 1
_OF_OTHER_GAMES = ("random", "greedy", "expert")


def replay_tab(rules: Rules) -> list[Widget]:
    has_table = traits_of(rules).has_table
    seed, game = widgets.text_box("Seed", SEED, NARROW), widgets.text_box("Game", 0, NARROW)
    first, others = (
        widgets.menu(label, STRATEGIES if has_table else _OF_OTHER_GAMES, value="greedy")
        for label in ("Seat 0", "Other seats")
    )
    turn = ipywidgets.IntSlider(description="Turn", layout={"width": "min(95%, 30em)"})
    back = widgets.button("Back", lambda: setattr(turn, "value", turn.value - 1))
    forward = widgets.button("Next", lambda: setattr(turn, "value", turn.value + 1))
    latest = None

    def pages() -> Iterator[str]:
        nonlocal latest
        numbers = widgets.typed_number("seed", seed.value), widgets.typed_number("game", game.value)
        chosen = (*numbers, first.value, others.value)
        if chosen != latest:  # A step through the same game is too quick to announce.
            yield BUSY_NOTICE
        replay, latest = replay_of(rules, *chosen), chosen
        turn.max = len(replay.turns)
        yield _position_html(replay, turn.value) if has_table else replay._repr_html_()

    pane = widgets.live_pane(pages, seed, game, first, others, turn)
    steps = [widgets.row(turn, back, forward)] if has_table else []
    return [widgets.row(seed, game, first, others), *steps, pane]


@lru_cache(maxsize=8)
def replay_of(rules: Rules, seed: int, game: int, first: str, others: str) -> Any:
    lineup = [first] + [others] * (rules.players - 1)
    settings = checked_settings(rules, lineup, seed, rotate=False)
    return family_of(rules).play_again(settings, whole_number("game", game, 0, MAX_GAMES - 1))[0]


@lru_cache(maxsize=1)
def _followed(replay: Replay) -> list[Shown]:
    return list(follow(replay.turns, replay.table))


def _position_html(replay: Replay, step: int) -> str:
    """Put what changes height last, so that the racks and the table stay where they are."""
    game = Game.from_replay(replay, step + 1)
    racks, table = game.racks, game.table
    last = _followed(replay)[step - 1] if step else None
    labels = [f"Seat {seat} ({name})" for seat, name in enumerate(replay.strategies)]
    held = [pictures.row(label, rack) for label, rack in zip(labels, racks, strict=True)]
    if last is None:
        title = f"The deal · pool {len(replay.pool)}"
        return html.page(html.scene_html(Scene((*held, pictures.sets("Table", table)), title)))
    held[last.turn.seat] = last.rack(labels[last.turn.seat])
    *apart, after = last.table()
    page = html.scene_html(
        Scene((*held, after, *last.river()), f"{last.turn} · pool {last.turn.pool}")
    )
    page += html.scene_html(Scene(tuple(apart))) + html.scene_html(Scene((), lines=last.steps()))
    return html.page(page + html.title_html(replay._outcome(labels)) * game.over)
