"""What the person at the table sees of a game. No rival's tile shows until the game is over."""

from __future__ import annotations

from dataclasses import replace
from html import escape

from rummisim.advice.reviews import review
from rummisim.explorer.session import Session
from rummisim.games.replays import Replay
from rummisim.positions.changes import parts_of
from rummisim.positions.pictures import sections
from rummisim.positions.pictures.turns import Shown, follow
from rummisim.tiles import Tile
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.scene import Scene, Section

INSTRUCTIONS = html.page(
    html.fold_html(
        "Click tiles on your rack and press <b>Lay tiles</b>, or else <b>Draw</b>. More…",
        "<p>Be the first to lay all your tiles. Every tile on the table must be in a run, which is "
        "three or more numbers in a row in one colour, or in a group, which is one number in three "
        "or more colours. A joker stands for any tile.</p>"
        "<p>Once you have opened, you may add to the table and rearrange it. You never move its "
        "tiles yourself: choose all the tiles of your turn, and they are laid if there is any way "
        "to do it. If there is none, you are told why, and it is still your turn.</p>"
        "<p><b>Hint</b> weighs your moves and raises the tiles of the best. <b>Undo</b> takes back "
        "your last move. When the game ends, you get a review of it.</p>",
        is_open=False,
    )
)


class Pages:
    def __init__(self, session: Session) -> None:
        self._session, self._seat = session, session.seat
        self._replay: Replay = session.game.replay()
        turns = list(follow(self._replay.turns, self._replay.table))
        own = [index for index, shown in enumerate(turns) if shown.turn.seat == self._seat]
        self._own = turns[own[-1]] if own else None
        self._answers = turns[own[-1] + 1 :] if own else turns

    @property
    def gained(self) -> list[Tile]:
        """The tiles that the person's last turn put on their rack."""
        return [*self._own.turn.drawn, *self._own.turn.taken[1:]] if self._own else []

    def board(self) -> str:
        game = self._session.game
        parts = [self._table()]
        if game.rules.draw == "river" and not game.over:
            parts.append(sections.river(game.view().river))
        if game.over:
            parts += [
                sections.row(f"{self._name(seat)}: {score:+}", rack)
                for seat, (rack, score) in enumerate(zip(game.racks, game.scores, strict=True))
            ]
        lines = () if game.over else (self._rivals(),)
        page = html.scene_html(Scene(tuple(parts), self._title(), lines))
        return html.page(page + html.label_html("Your rack" * (not game.over)))

    def log(self) -> str:
        """Return the person's last turn and those since. A play unfolds to show what moved."""
        turns = [*filter(None, [self._own]), *self._answers]
        return html.page("".join(map(self._turn, turns))) if turns else ""

    def review(self) -> str:
        session = self._session
        helps = f"Hints: {session.hints}. Moves undone: {session.undos}."
        caution = f"<p>{helps} The review counts the moves that stood as your own.</p>"
        page = review(session.record())._repr_html_()
        return f"<b>Review</b>{page}{caution * bool(session.hints or session.undos)}"

    def _title(self) -> str:
        game = self._session.game
        if game.over:
            winner = self._replay.winner or 0
            won = (winner - self._seat) % game.rules.sides == 0
            who = "You win" if won else f"{self._name(winner)} wins"
            return f"{who}{' a blocked game' * self._replay.blocked}. The seed was {game.seed}."
        view, rules = game.view(), game.rules
        kind = {"any": "sets", "single": "one set", "run": "one run"}[rules.opening_sets]
        worth = f" worth {rules.opening_points} or more" * bool(rules.opening_points)
        return "Your turn" + f": to open, lay {kind}{worth} from your rack" * (not view.opened)

    def _rivals(self) -> str:
        view = self._session.game.view()
        players = view.rules.players
        seats = [(self._seat + step) % players for step in range(1, players)]
        rivals = [
            f"{self._name(seat)} holds {view.rack_sizes[seat]}"
            + ", not opened" * (not view.seats_opened[seat])
            for seat in seats
        ]
        return " · ".join([*rivals, f"pool {view.pool_size}"])

    def _table(self) -> Section:
        """Mark what the rivals have played since the person's turn, with each set in its place."""
        table, played = self._session.game.table, [t for s in self._answers for t in s.turn.played]
        own = self._own.change if self._own else None
        before = [part.rows for part in own.new] if own else parts_of(self._replay.table)
        label = "Table" + " (+ played since your turn)" * bool(played)
        change = sections.change_of(before, table, played)
        if change is None:
            return sections.sets(label, table, played)
        if self._answers and (last := self._answers[-1].change):
            places = {part.rows: index for index, part in enumerate(last.new)}
            parts = sorted(change.new, key=lambda part: places.get(part.rows, len(places)))
            change = replace(change, new=tuple(parts))
        return sections.changed(label, table, change, {})

    def _turn(self, shown: Shown) -> str:
        turn = shown.turn
        move = turn._move(hide_draw=turn.seat != self._seat)
        line = escape(f"{turn.number}. {self._name(turn.seat)} {move}")
        if not turn.played:
            return f'<div style="padding:3px 0 3px 1em">{line}</div>'
        body = html.scene_html(Scene(tuple(shown.table()), lines=shown.steps()))
        return html.fold_html(line, body, is_open=False)

    def _name(self, seat: int) -> str:
        return f"Seat {seat} ({'you' if seat == self._seat else self._session.rival(seat)})"
