"""The tab in which a person plays against bots."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from html import escape
from pathlib import Path

import ipywidgets

from rummisim._base.checks import whole_number
from rummisim._base.files import as_path
from rummisim.explorer import widgets
from rummisim.explorer.play_pages import Pages, hint_html, review_html
from rummisim.explorer.rack_buttons import RackButtons
from rummisim.explorer.session import Session
from rummisim.explorer.widgets import BUSY_NOTICE, NARROW, Widget, set_visible, show
from rummisim.games.game import Game
from rummisim.games.strategies import STRATEGIES
from rummisim.rules import Rules
from rummisim.tiles import Tile, Tiles, tile_name

_ORDERS: dict[str, Callable[[Tile], object]] = {
    "by colour": lambda tile: tile,
    "by number": lambda tile: (tile.is_joker, tile.number, tile),
}


def play_tab(rules: Rules) -> list[Widget]:
    if rules.game != "rummikub":
        text = f"This tab plays games with a table to rearrange. To play {rules.game}, use rs.Game."
        return [widgets.note(text)]
    return _PlayTab(rules).rows


class _PlayTab:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        seats = range(max(4, rules.players))
        self._rival = widgets.menu("Rivals", STRATEGIES, value="family")
        self._players = widgets.menu("Players", [n + 1 for n in seats[1:]], value=rules.players)
        self._seat = widgets.menu("Your seat", seats)
        self._seed = widgets.text_box("Seed", "", NARROW, "a new shuffle")
        self._seed.continuous_update = True

        self._board, self._message, self._log, self._review = (ipywidgets.HTML() for _ in range(4))
        self._rack, self._order = RackButtons(), widgets.menu("Sort", list(_ORDERS))
        self._order.observe(lambda _: self._show_rack(self._rack.chosen), "value")
        self._take = widgets.menu("River", ())
        self._lay = self._button("Lay tiles", self._lay_chosen, button_style="primary")
        self._draw = self._button("Draw", lambda: self._move(self._session.draw))
        self._hint = self._button("Hint", self._give_hint)
        self._undo = self._button("Undo", lambda: self._move(self._session.undo))
        self._keeps = [self._button("Keep", partial(self._keep, place)) for place in range(2)]
        self._receipt = ipywidgets.HTML()
        self._file = widgets.text_box("File", "my-game.txt", {"width": "22em"})
        self._file.continuous_update = True

        setup = self._rival, self._players, self._seat, self._seed
        moves = self._take, self._lay, self._draw, *self._keeps, self._hint, self._undo
        self.rows = [
            widgets.row(*setup, self._button("New game", self._deal)),
            self._board,
            self._rack.widget,
            widgets.row(*moves, self._order),
            self._message,
            self._log,
            self._review,
            widgets.row(self._file, self._button("Save record", self._save, self._receipt)),
            self._receipt,
        ]
        self._deal()

    def _button(
        self, label: str, action: Callable[[], str | None], pane: Widget = None, **settings: str
    ) -> Widget:
        """Return a button whose action's answer, or refusal, shows in `pane` or as the message."""
        pane = pane or self._message

        def act() -> None:
            show(self._receipt, "")
            show(pane, BUSY_NOTICE)
            with widgets.reporting_to(pane):
                show(pane, action() or "")

        return widgets.button(label, act, **settings)

    def _deal(self) -> None:
        rules, typed = self._rules.replace(players=self._players.value), self._seed.value.strip()
        seat = whole_number("your seat", self._seat.value, 0, rules.players - 1)
        game = Game(rules, seed=widgets.typed_number("seed", typed) if typed else None)
        self._session = Session(game, seat, self._rival.value)
        self._saved: set[Path] = set()
        self._show_game()

    def _lay_chosen(self) -> None:
        self._move(lambda: self._session.lay(self._rack.chosen, self._take.value or 0))

    def _keep(self, place: int) -> None:
        if self._session.offered:  # A second click may have been on its way.
            self._move(lambda: self._session.keep(self._session.offered[place]))

    def _move(self, make: Callable[[], None]) -> None:
        make()
        self._show_game()

    def _give_hint(self) -> str:
        """Raise the tiles of the best move, so that one click makes it."""
        advice = self._session.hint()
        best, tiles = advice.best, list(advice.best.tiles)
        if best.taken:
            tiles.remove(best.taken[0])
        self._take.value = len(best.taken)
        self._show_rack(tiles)
        return hint_html(advice)

    def _save(self) -> str:
        path = as_path(self._file.value.strip()).absolute()
        if path.exists() and path not in self._saved:
            raise ValueError(f"{path} already exists; choose another name.")
        self._session.record().save(path, overwrite=True)
        self._saved.add(path)
        return f"<p>Saved as {escape(str(path))}. <code>rs.review</code> reads it.</p>"

    def _show_game(self) -> None:
        session, game = self._session, self._session.game
        self._pages = Pages(session)
        show(self._board, self._pages.board())
        show(self._log, self._pages.log())
        self._show_rack(())
        self._show_buttons()
        show(self._review, "<p><i>Going through your game…</i></p>" * game.over)
        if game.over:
            with widgets.reporting_to(self._review):
                show(self._review, review_html(session))

    def _show_rack(self, chosen: Iterable[Tile]) -> None:
        game = self._session.game
        rack = () if game.over else game.racks[self._session.seat]
        tiles = sorted(rack, key=_ORDERS[self._order.value])  # type: ignore[arg-type]
        self._rack.show(tiles, cards=game.rules.cards, chosen=chosen, new=self._pages.gained)

    def _show_buttons(self) -> None:
        session, game = self._session, self._session.game
        cards, river = game.rules.cards, () if game.over else game.view().river
        for button in (self._lay, self._draw, self._hint, self._take):
            button.disabled = game.over or bool(session.offered)
        self._undo.disabled = not session.can_undo
        self._draw.description = "Draw" if game.pool else "Pass"
        takes = [(f"take {Tiles(river[-n:], cards=cards)}", n) for n in range(1, len(river) + 1)]
        self._take.options, self._take.value = [("take nothing", 0), *takes], 0
        set_visible(self._take, game.rules.draw == "river")
        for button, tile in zip(self._keeps, session.offered, strict=False):
            button.description = f"Keep {tile_name(tile, cards=cards)}"
        for button in self._keeps:
            set_visible(button, session.offered)
