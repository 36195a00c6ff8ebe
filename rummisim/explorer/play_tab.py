"""The tab in which a person plays against bots."""

from collections.abc import Callable, Iterable
from functools import partial
from html import escape
from pathlib import Path

import ipywidgets

from rummisim._base.checks import whole_number
from rummisim._base.files import as_path, read_text
from rummisim.explorer import widgets
from rummisim.explorer.session import INSTRUCTIONS, Pages, Session
from rummisim.explorer.widgets import NARROW, Panel, RackButtons, Widget, set_visible, show
from rummisim.games.game import Game
from rummisim.games.strategies import STRATEGIES
from rummisim.records.record import Record
from rummisim.rules import Rules, traits_of
from rummisim.tiles import Tile, Tiles, tile_name

_QUESTION = "Your game is neither over nor saved. Discard it?"
_ORDERS: dict[str, Callable[[Tile], object]] = {
    "by colour": lambda tile: tile,
    "by number": lambda tile: (tile.is_joker, tile.number, tile),
}


def play_tab(rules: Rules) -> list[Widget]:
    if not traits_of(rules).has_table:
        text = f"This tab plays games with a table to rearrange. To play {rules.game}, use rs.Game."
        return [widgets.note(text)]
    return [_PlayTab(rules).panel.widget]


class _PlayTab:
    def __init__(self, rules: Rules) -> None:
        self._rules, self.panel = rules, Panel()
        self._board, self._message, self._log, self._review, self._receipt = (
            ipywidgets.HTML() for _ in range(5)
        )
        self.panel.passing = [self._message, self._receipt]
        self._rack = RackButtons()
        instructions = ipywidgets.HTML()
        show(instructions, INSTRUCTIONS)
        self.panel.widget.children = [
            *self._setup_rows(),
            instructions,
            self._board,
            self._rack.widget,
            self._move_row(),
            self._message,
            self._log,
            self._review,
        ]
        self._begin(self._dealt(), {})

    def _setup_rows(self) -> list[Widget]:
        seats = range(max(4, self._rules.players))
        self._rival = widgets.menu("Rivals", STRATEGIES, value="family")
        self._players = widgets.menu("Players", range(2, len(seats) + 1), value=self._rules.players)
        self._seat = widgets.menu("Your seat", seats)
        self._seed = widgets.text_box("Seed", "", NARROW, "a new shuffle")
        self._file = widgets.text_box("File", "my-game.txt", NARROW)
        self._seed.continuous_update = self._file.continuous_update = True
        button = partial(self.panel.button, pane=self._receipt)
        new = button("New game", lambda: self._offer(self._dealt(), {}))
        self._answers = widgets.row(
            button("Discard it", lambda: self._begin(*self._offered), button_style="danger"),
            button("Keep playing", lambda: None),
        )
        # The answers show only with the question, and any click takes that away.
        self._receipt.observe(lambda c: set_visible(self._answers, _QUESTION in c["new"]), "value")
        set_visible(self._answers, False)
        setup = widgets.row(self._rival, self._players, self._seat, self._seed, new)
        save, load = button("Save game", self._save), button("Open game", self._open)
        return [setup, widgets.row(self._file, save, load), self._receipt, self._answers]

    def _move_row(self) -> Widget:
        button = partial(self.panel.button, pane=self._message)
        self._order, self._take = widgets.menu("Sort", list(_ORDERS)), widgets.menu("River", ())
        self._order.observe(lambda _: self._show_rack(self._rack.chosen), "value")
        self._lay = button("Lay tiles", self._lay_chosen, button_style="primary")
        self._draw = button("Draw", lambda: self._move(self._session.draw))
        self._hint = button("Hint", self._give_hint)
        self._undo = button("Undo", lambda: self._move(self._session.undo))
        self._keeps = [button("Keep", partial(self._keep, place)) for place in range(2)]
        moves = self._take, self._lay, self._draw, *self._keeps, self._hint, self._undo
        return widgets.row(*moves, self._order)

    def _dealt(self) -> Session:
        rules, typed = self._rules.replace(players=self._players.value), self._seed.value.strip()
        seat = whole_number("your seat", self._seat.value, 0, rules.players - 1)
        game = Game(rules, seed=widgets.typed_number("seed", typed) if typed else None)
        return Session(game, seat, [self._rival.value] * (rules.players - 1))

    def _open(self) -> str | None:
        record = Record.read(self._path)
        rivals = record.rivals or [self._rival.value] * (record.rules.players - 1)
        session = Session(record.resume(), record.seat, rivals)
        return self._offer(session, {self._path: str(session.record())})

    def _offer(self, session: Session, saved: dict[Path, str]) -> str | None:
        """Begin a game, but ask first if moves of the present one would be lost."""
        present, self._offered = self._session, (session, saved)
        is_running = present.can_undo and not present.game.over
        if is_running and str(present.record()) not in self._saved.values():
            return widgets.alert(_QUESTION)
        self._begin(session, saved)
        return None

    def _begin(self, session: Session, saved: dict[Path, str]) -> None:
        self._session, self._saved = session, saved
        self._show_game()

    @property
    def _path(self) -> Path:
        return as_path(self._file.value.strip()).absolute()

    def _save(self) -> str:
        """Replace no file but this game's own, and that only if nobody has written in it."""
        path, record = self._path, self._session.record()
        if path.exists() and (path not in self._saved or read_text(path) != self._saved[path]):
            raise ValueError(f"{path} already exists; choose another name.")
        record.save(path, overwrite=True)
        self._saved[path] = str(record)
        return f"<p>Saved as {escape(str(path))}, for Open game or <code>rs.review</code>.</p>"

    def _lay_chosen(self) -> None:
        self._move(lambda: self._session.lay(self._rack.chosen, self._take.value or 0))

    def _keep(self, place: int) -> None:
        if self._session.offered:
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
        return advice._html(picture=False)  # The table and the rack are already on show.

    def _show_game(self) -> None:
        game, self._pages = self._session.game, Pages(self._session)
        show(self._board, self._pages.board())
        show(self._log, self._pages.log())
        self._show_rack(())
        self._show_buttons()
        show(self._review, "<p><i>Going through your game…</i></p>" * game.over)
        if game.over:
            with widgets.reporting_to(self._review):
                show(self._review, self._pages.review())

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
