"""The tab that poses puzzles, and keeps count of the techniques that the person finds."""

from collections import Counter
from collections.abc import Sequence
from functools import partial
from html import escape
from typing import Any

import ipywidgets

from rummisim.advice.puzzle_search import puzzles
from rummisim.advice.puzzles import Puzzle
from rummisim.explorer import widgets
from rummisim.explorer.widgets import Panel, RackButtons, Widget, show
from rummisim.positions import pictures
from rummisim.positions.solver import Move, solve, why_not_these
from rummisim.positions.techniques import DESCRIPTIONS
from rummisim.records.record import Record
from rummisim.rules import Rules
from rummisim.tiles import Tile, Tiles
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.scene import Scene

_AT_A_TIME = 5
_OUTCOMES = _FOUND, _HELPED, _MISSED = "Found", "Helped", "Missed"
_NO_PLAY = "no play"
_KEY = "Helped means after a hint or a wrong answer. A puzzle that you skip counts as missed."


def puzzles_tab(rules: Rules) -> list[Widget]:
    try:
        return [_PuzzlesTab(rules).panel.widget]
    except ValueError as refusal:
        return [widgets.note(f"No puzzles: {refusal}.")]


class _PuzzlesTab:
    _puzzle: Puzzle

    def __init__(self, rules: Rules) -> None:
        self._rules, self.panel, self._rack = rules, Panel(), RackButtons()
        self._board, self._message, self._counts = (ipywidgets.HTML() for _ in range(3))
        self._technique = widgets.menu("Technique", ["any", *DESCRIPTIONS])
        self._sets = widgets.menu("Sets apart", ["any", 0, 1, 2, 3, 4])
        hint = "a saved game's file"
        self._file = widgets.text_box("Or from", "", {"width": "min(95%, 20em)"}, hint)
        self._file.continuous_update = True
        button = partial(self.panel.button, pane=self._message)
        self._tries = [
            button("Lay tiles", self._lay, button_style="primary"),
            button("No play", lambda: self._answer(())),
            button("Hint", self._hint),
            button("Give up", lambda: self._close(_MISSED, self._puzzle.solution)),
        ]
        self.panel.widget.children = [
            widgets.row(self._technique, self._sets, self._file),
            self._board,
            self._rack.widget,
            widgets.row(*self._tries, button("Next puzzle", self._next)),
            self._message,
            self._counts,
        ]
        self._outcomes: Counter[tuple[str, str]] = Counter()
        self._asked, self._waiting = self._choices(), self._found()
        self._pose()

    def _choices(self) -> tuple[Any, ...]:
        return self._technique.value, self._sets.value, self._file.value.strip()

    def _found(self) -> list[Puzzle]:
        technique, sets, file = (None if each in ("any", "") else each for each in self._choices())
        if file is None:
            return list(puzzles(_AT_A_TIME, technique=technique, sets=sets, rules=self._rules))
        overlooked = [
            puzzle
            for puzzle in puzzles(Record.read(file))
            if technique in (None, *puzzle.techniques) and sets in (None, puzzle.sets_apart)
        ]
        if not overlooked:
            raise ValueError(f"In {file} no such play was overlooked.")
        return sorted(overlooked, key=lambda puzzle: puzzle.sets_apart)

    def _next(self) -> str:
        is_same = self._choices() == self._asked
        starts_again = is_same and not self._waiting and self._file.value.strip()
        if not (is_same and self._waiting):
            self._waiting, self._asked = self._found(), self._choices()
        if self._is_open and (is_same or self._is_helped):
            self._close(_MISSED, self._puzzle.solution)
        self._pose()
        return "<p>That game has no more, so here is its first again.</p>" * bool(starts_again)

    def _pose(self) -> None:
        self._puzzle = puzzle = self._waiting.pop(0)
        self._hints, self._is_helped = 0, False
        scene = Scene((pictures.sets("Table", puzzle.table),), puzzle.goal)
        label = html.label_html("Your rack: click the tiles to lay")
        show(self._board, html.page(html.scene_html(scene) + label))
        self._rack.show(puzzle.rack, cards=puzzle.rules.cards)
        self._set_open(True)

    def _set_open(self, is_open: bool) -> None:
        self._is_open = is_open
        for button in self._tries:
            button.disabled = not is_open

    def _lay(self) -> str:
        if not self._rack.chosen:
            raise ValueError("Click the tiles that you want to lay first.")
        return self._answer(self._rack.chosen)

    def _answer(self, chosen: Sequence[Tile]) -> str:
        puzzle = self._puzzle
        tiles, move = Tiles(chosen, cards=puzzle.rules.cards), puzzle.solution
        if not puzzle.check(tiles):
            self._is_helped = True
            if not tiles:
                return widgets.alert("There is a play. Look again.") + self._hints_given()
            why = why_not_these(tiles, puzzle.table, puzzle.rules, opened=puzzle.opened)
            return widgets.alert(why or "That does not solve it.") + self._hints_given()
        if sorted(tiles) != sorted(move.tiles):
            move = solve(tiles, table=puzzle.table, opened=puzzle.opened, rules=puzzle.rules)
        return "<p><b>✓ Right.</b></p>" + self._close(_HELPED if self._is_helped else _FOUND, move)

    def _hint(self) -> str:
        self._hints, self._is_helped = self._hints + 1, True
        return self._hints_given()

    def _hints_given(self) -> str:
        return "".join(f"<p>{escape(hint)}</p>" for hint in self._puzzle.hints[: self._hints])

    def _close(self, outcome: str, move: Move) -> str:
        """Count the puzzle for each technique of its answer, and return that answer's picture."""
        self._outcomes.update((name, outcome) for name in move.techniques or [_NO_PLAY])
        self._set_open(False)
        rows = "".join(
            f'<tr><td title="{DESCRIPTIONS.get(name, "")}">{name}</td>'
            + "".join(f"<td>{count}</td>" for count in counts)
            + "</tr>"
            for name in (*DESCRIPTIONS, _NO_PLAY)
            if any(counts := [self._outcomes[name, each] for each in _OUTCOMES])
        )
        heads = "".join(f"<th>{head}</th>" for head in ("Technique", *_OUTCOMES))
        table = f'<table style="white-space:nowrap;font-size:90%"><tr>{heads}</tr>{rows}</table>'
        show(self._counts, f"{table}<p>{_KEY}</p>")
        return move._repr_html_()
