"""Judging one turn of a game that was played."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rummisim.advice.moves import identity, in_words, moves_to_weigh
from rummisim.advice.playouts import Lineup, Trial, playouts_for
from rummisim.advice.race import Values, difference, race
from rummisim.advice.typed_view import view_of
from rummisim.estimates import Estimate, mean, proportion
from rummisim.games.view import View
from rummisim.positions.solver import Move, move_of, solve
from rummisim.records.entries import Entry
from rummisim.records.knowledge import Knowledge


@dataclass(frozen=True, kw_only=True)
class ReviewedTurn:
    """The wins on each imagined deal: after the strategy's own move, the one made, and the best."""

    view: View
    made: Move
    failed: bool
    best: Move | None  # None where it is the move made
    possible: int
    before: Values
    win: Values
    best_win: Values

    def row(self) -> dict[str, object]:
        deals = len(self.win)
        win, loss = proportion(int(self.win.sum()), deals), Estimate(0.0, 0.0, 0.0, deals)
        play = best = "out of time" if self.failed else in_words(self.made, self.view)
        if self.best is not None and self.best_win.sum() > self.win.sum():
            best, loss = in_words(self.best, self.view), difference(self.best_win, self.win, "win")
        return {
            "turn": self.view.turn,
            "play": play,
            "best": best,
            "before": self.before.mean(),
            "win": win.value,
            "low": win.low if self.made.rack else win.value,
            "high": win.high,
            "loss": loss.value,
            "loss_low": loss.low,
            "loss_high": loss.high,
            "laid": len(self.made.tiles),
            "possible": self.possible,
            "deals": deals,
        }


def own_turns(game: Iterable[Knowledge]) -> Iterator[tuple[View, Entry]]:
    for before, after in pairwise(game):
        if before.mover == before.seat:
            yield view_of(before), after.past[-1]


def review_turn(
    view: View, entry: Entry, lineup: Lineup, limited: bool, seed: int, deals: int
) -> ReviewedTurn:
    table = entry.table if entry.played else view.table
    made = move_of(entry.played, table, view.rack, view.rules, taken=entry.taken)
    moves = moves_to_weigh(view, lineup[view.seat], limited=limited, seed=seed)
    others = [move for move in moves if identity(move) != identity(made) or entry.failed]
    playouts = playouts_for(view, lineup)
    # Each turn has deals of its own, and the move that looks best is measured on fresh ones.
    # On the deals that chose it, it would look better than it is.
    first, best = 2 * deals * view.turn, None
    if others and made.rack:
        entrants = others if entry.failed else [made, *others]
        best = race(playouts, entrants, "win", seed, range(first, first + deals))[0].move
        best = None if best is made else best
    trials: list[Trial] = ["fails" if entry.failed else made]
    trials += ["own"] if others or made else []
    trials += [] if best is None else [best]
    wins = playouts.play(trials, seed, range(first + deals, first + 2 * deals))["win"]
    return ReviewedTurn(
        view=view,
        made=made,
        failed=entry.failed,
        best=best,
        possible=max(len(made.tiles), _most_tiles(view)),
        before=wins[:, min(1, len(trials) - 1)],
        win=wins[:, 0],
        best_win=wins[:, 0 if best is None else -1],
    )


def total(parts: Sequence[Values]) -> Estimate:
    """Estimate the sum of the means of independent samples, all of one size."""
    means = [mean(part) for part in parts]
    centre = sum(each.value for each in means)
    same = np.zeros(len(parts[0]))
    least = difference(same, same, "win").high  # even where no deal told the moves apart
    margin = math.hypot(least, *(each.high - each.value for each in means))
    return Estimate(centre, centre - margin, centre + margin, len(parts[0]))


def _most_tiles(view: View) -> int:
    move = solve(
        view.rack, table=view.table, opened=view.opened, rules=view.rules, river=view.river
    )
    return len(move.tiles)
