"""A person's game against bots, and what they see of it. A refused move changes nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from html import escape

from rummisim.advice.advising import Advice, advise
from rummisim.advice.playouts import recorded_rivals
from rummisim.advice.reviews import review
from rummisim.games.game import Game
from rummisim.games.view import View
from rummisim.positions import pictures
from rummisim.positions.changes import change_of, parts_of
from rummisim.positions.pictures import Shown, follow
from rummisim.positions.solver import Move, why_not_these
from rummisim.records.record import Record
from rummisim.tiles import Tile, Tiles
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.scene import Scene, Section

_HINT_DEALS = 600
_HINT_SEED = 1  # A hint shows its seed, and the game's own would give away every hidden tile.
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


class Session:
    """The `game`, in which the person has `seat` against `rivals` from the next seat on."""

    def __init__(self, game: Game, seat: int, rivals: Sequence[str]) -> None:
        self.seat, self.rivals = seat, tuple(rivals)
        self.hints = self.undos = 0
        self.offered = Tiles()  # by a draw in the river game, until one is kept
        past = game.replay()
        self._earlier = [Game.from_replay(past, t.number) for t in past.turns if t.seat == seat]
        self.game = self._after_rivals(game.copy())

    @property
    def can_undo(self) -> bool:
        return bool(self._earlier or self.offered)

    def rival(self, seat: int) -> str:
        return self.rivals[(seat - self.seat - 1) % (len(self.rivals) + 1)]

    def lay(self, tiles: Sequence[Tile], take: int = 0) -> None:
        """Play exactly these rack tiles, with the first of the river's last `take` tiles."""
        view, trial = self.game.view(), self.game.copy()
        if not tiles and not take:
            raise ValueError("Click the tiles that you want to lay first.")
        key = view.river[len(view.river) - take :][:1]
        chosen = Tiles(sorted([*tiles, *key]), cards=view.rules.cards)
        problem = f"Laying {chosen} would take longer than these rules allow for a turn."
        try:
            trial.play(self._with_take(tiles, take) if take else chosen)
        except ValueError as refusal:
            reason = why_not_these(chosen, view.table, view.rules, opened=view.opened)
            raise ValueError(reason or (problem if view.rules.turn_seconds else refusal)) from None
        if trial.replay().turns[-1].failed:
            raise ValueError(problem)
        self._go_on(trial)

    def _with_take(self, tiles: Sequence[Tile], take: int) -> Move:
        view: View = self.game.view()
        move = view.solve(take=take, hold=list((Counter(view.rack) - Counter(tiles)).elements()))
        if len(move.tiles) <= len(tiles):
            raise ValueError("No way was found to lay these tiles with the one from the river.")
        return move

    def draw(self) -> None:
        """Draw or pass. Where a draw offers two tiles, wait for `keep`."""
        trial, offered = self.game.copy(), list[Tile]()

        def look(first: Tile, second: Tile) -> Tile:
            offered.extend((first, second))
            return first

        trial.play(trial.view().draw(keep=look) if trial.rules.draw == "river" else None)
        if offered:
            self.offered = Tiles(offered, cards=trial.rules.cards)
        else:
            self._go_on(trial)

    def keep(self, tile: Tile) -> None:
        trial = self.game.copy()
        trial.play(trial.view().draw(keep=lambda *_: tile))
        self._go_on(trial)

    def undo(self) -> None:
        """Go back to before the person's last move."""
        if not self.can_undo:
            raise ValueError("There is no move to undo.")
        if not self.offered:
            self.game = self._earlier.pop()
        self.offered, self.undos = Tiles(), self.undos + 1

    def hint(self) -> Advice:
        self.hints += 1
        rivals = recorded_rivals(self.rivals)
        return advise(self.game.view(), rivals=rivals, deals=_HINT_DEALS, seed=_HINT_SEED)

    def record(self) -> Record:
        seats = range(self.game.rules.players)
        names = ["me" if seat == self.seat else f"Seat {seat}" for seat in seats]
        return Record.of(self.game, seat=self.seat, names=names, rivals=self.rivals, resumable=True)

    def _go_on(self, trial: Game) -> None:
        """Change nothing until the rivals have answered, so that an interruption loses nothing."""
        answered = self._after_rivals(trial)
        self._earlier.append(self.game)
        self.game, self.offered = answered, Tiles()

    def _after_rivals(self, game: Game) -> Game:
        while not game.over and game.seat != self.seat:
            game.play(game.view().ask(self.rival(game.seat)))
        return game


class Pages:
    def __init__(self, session: Session) -> None:
        self._session, self._seat = session, session.seat
        self._replay = session.game.replay()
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
            parts.append(pictures.river(game.view().river))
        if game.over:
            parts += [
                pictures.row(f"{self._name(seat)}: {score:+}", rack)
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
        change = change_of(before, table, played)
        if change is None:
            return pictures.sets(label, table, played)
        if self._answers and (last := self._answers[-1].change):
            places = {part.rows: index for index, part in enumerate(last.new)}
            parts = sorted(change.new, key=lambda part: places.get(part.rows, len(places)))
            change = replace(change, new=tuple(parts))
        return pictures.changed(label, table, change, {})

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
