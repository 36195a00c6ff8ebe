"""A person's game against bots. A move that is refused says why, and changes nothing."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from rummisim.advice.advising import Advice, advise
from rummisim.advice.playouts import recorded_rivals
from rummisim.games.game import Game
from rummisim.games.view import View
from rummisim.positions.reasons import why_not_these
from rummisim.positions.solver import Move
from rummisim.records.record import Record
from rummisim.tiles import Tile, Tiles

_HINT_DEALS = 600
_HINT_SEED = 1  # A hint shows its seed, and the game's own would give away every hidden tile.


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
