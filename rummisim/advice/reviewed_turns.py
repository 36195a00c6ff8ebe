"""Judging the turns of a game that was played: what was overlooked, and what wins more often.

A joker may have been kept on purpose, so it counts only where it would have opened or gone out.
"""

import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from rummisim.advice.moves import easiest, identity, in_words, moves_to_weigh, plain
from rummisim.advice.playouts import playouts_for
from rummisim.advice.race import Values, difference, is_clear, race
from rummisim.advice.typed_view import view_of
from rummisim.estimates import Estimate, clustered_mean, mean, proportion, student_t
from rummisim.games.rummikub.playouts import Lineup, Trial
from rummisim.games.strategies import Strategy, limits_of
from rummisim.games.view import View
from rummisim.positions.solver import Move, move_of, solve
from rummisim.records.knowledge import Knowledge, in_order
from rummisim.tiles import Tile, Tiles

_COLUMNS = {
    "turn": "int64",
    "play": "str",
    "techniques": "object",
    "sets_apart": "int64",
    "goes_out": "bool",
    "left": "str",
    "turns": "object",
}
NAMED_PLAYERS = ("beginner", "family", "club", "champion")
OwnTurn = tuple[View, Move, bool]


@dataclass(frozen=True)
class Oversight:
    """In `view` the seat `made` one move, and so `left` on its rack some tiles of a `play`.

    Some of those tiles were overlooked on each of these `turns`.
    """

    view: View
    made: Move
    play: Move
    left: Tiles
    turns: tuple[int, ...]

    @property
    def goes_out(self) -> bool:
        return not self.play.rack

    def row(self) -> tuple[object, ...]:
        play = str(self.play.tiles), self.play.techniques, self.play.sets_apart
        return self.view.turn, *play, self.goes_out, str(self.left), self.turns

    def size(self) -> tuple[bool, int, int]:
        return self.goes_out, len(self.left), -self.view.turn


def oversights(turns: Sequence[tuple[View, Move]]) -> tuple[Oversight, ...]:
    """Return what was overlooked, the largest first. A tile that stayed stuck is listed once."""
    every = [found for view, made in turns if (found := _oversight(view, made, set()))]
    listed: list[Oversight] = []
    known: set[Tile] = set()
    for found in sorted(every, key=Oversight.size, reverse=True):
        if new := _oversight(found.view, found.made, known):
            if found.goes_out and not new.goes_out:
                continue  # its turn is named with the row that has its other tiles
            again = [each.view.turn for each in every if set(new.left) & set(each.left)]
            listed.append(replace(new, turns=tuple(sorted({*new.turns, *again}))))
            known |= set(new.left)
    listed.sort(key=Oversight.size, reverse=True)
    return tuple(replace(each, play=easiest(each.play, each.view)) for each in listed)


def oversight_table(found: Sequence[Oversight]) -> pd.DataFrame:
    return pd.DataFrame([each.row() for each in found], columns=list(_COLUMNS)).astype(_COLUMNS)


def _oversight(view: View, made: Move, known: set[Tile]) -> Oversight | None:
    """Find a play larger than the one made, in which no `known` tile that was kept has a part."""
    if made.taken or not made.rack:
        return None
    held = [tile for tile in made.rack if tile in known]
    play = view.solve(hold=held)
    if play.rack:
        jokers = [tile for tile in made.rack if not tile.number and tile not in held]
        sparing = view.solve(hold=held + jokers)
        play = sparing if sparing or view.opened or made else play
    if len(play.tiles) <= len(made.tiles):
        return None
    left = in_order((Counter(play.tiles) - Counter(made.tiles)).elements(), view.rules)
    return Oversight(view, made, play, left, (view.turn,))


def found_plays(turns: Sequence[tuple[View, Move]], name: str) -> pd.DataFrame:
    """Set the share of plays that a seat found beside the named players' in its positions.

    Good players keep their jokers, so only plays that everyone wants to make are counted: those
    that go out, and otherwise those that need no joker from the rack.
    """
    offered = [(view, made) for view, made in turns if not made.taken and _wanted(view)]
    possible = np.array([_wanted(view) for view, _ in offered])
    own = np.array([[_laid(view, made) for view, made in offered]])
    rows = [_row(name, own, np.ones(1), possible)]
    for player in NAMED_PLAYERS:
        limits: dict[str, Any] = limits_of(Strategy(player))
        # The chances that on a turn it looks no further than 0 sets, 1 set, and so on.
        chances = (1 - limits["miss"]) ** np.arange(limits["sets"] + 1.0)
        chances[:-1] *= limits["miss"]
        laid = [
            [_wanted(view, sets=sets, tiles=limits["tiles"]) for view, _ in offered]
            for sets in range(len(chances))
        ]
        rows.append(_row(player, np.array(laid), chances, possible))
    return pd.DataFrame(rows, columns=["player", "share", "low", "high", "tiles", "n"])


def _wanted(view: View, **limits: Any) -> int:
    """Count the tiles of the largest play that keeps the rack's jokers, or else goes out."""
    play = view.solve(**limits)
    if play.rack and not all(tile.number for tile in play.tiles):
        play = view.solve(hold_jokers=True, **limits)
    return len(play.tiles)


def _laid(view: View, made: Move) -> int:
    """Count the tiles of a move that it did not owe to a joker from the rack."""
    if not made.rack or all(tile.number for tile in made.tiles):
        return len(made.tiles)
    return len(view.solve(hold=made.rack, hold_jokers=True).tiles)


def _row(
    name: str, laid: np.ndarray, chances: np.ndarray, possible: np.ndarray
) -> tuple[object, ...]:
    """`laid` has the tiles played, by depth and position. The intervals count the positions."""
    if not len(possible):
        return name, math.nan, math.nan, math.nan, math.nan, 0
    share = proportion(round((chances @ (laid > 0)).sum(), 9), len(possible))
    tiles = (chances @ np.minimum(laid, possible)).sum() / possible.sum()
    return name, share.value, share.low, share.high, tiles, share.n


@dataclass(frozen=True, kw_only=True)
class ReviewedTurn:
    """The wins on each imagined deal: after the strategy's own move, the one made, and the best."""

    view: View
    made: Move
    failed: bool
    best: Move  # the very move made, unless another looked better
    before: Values
    win: Values
    best_win: Values

    def loss(self) -> Estimate:
        if self.best_win.sum() <= self.win.sum():
            return Estimate(0.0, 0.0, 0.0, len(self.win))
        return difference(self.best_win, self.win)

    def changes(self) -> set[tuple[Tile, bool]]:
        """Return the tiles that the best move treats otherwise, and whether it lays each."""
        best, made = Counter(self.best.tiles), Counter(self.made.tiles)
        return {(tile, True) for tile in best - made} | {(tile, False) for tile in made - best}

    def made_in_words(self) -> str:
        return "out of time" if self.failed else in_words(self.made, self.view)

    def best_in_words(self) -> str:
        return in_words(self.best, self.view) if self.loss().value else self.made_in_words()

    def row(self, next_chance: float) -> dict[str, object]:
        win, loss, view = clustered_mean(self.win), self.loss(), self.view
        most = solve(
            view.rack, table=view.table, opened=view.opened, rules=view.rules, river=view.river
        )
        return {
            "turn": self.view.turn,
            "play": self.made_in_words(),
            "best": self.best_in_words(),
            "before": self.before.mean(),
            "win": win.value,
            "low": win.low if self.made.rack else win.value,
            "high": win.high,
            "loss": loss.value,
            "loss_low": loss.low,
            "loss_high": loss.high,
            "luck": next_chance - self.win.mean(),
            "laid": len(self.made.tiles),
            "possible": max(len(self.made.tiles), len(most.tiles)),
            "deals": win.n,
        }


def own_turns(game: Iterable[Knowledge]) -> Iterator[OwnTurn]:
    """Yield each view of the seat, the move that it made, and whether that ran out of time."""
    for before, after in pairwise(game):
        if before.mover == before.seat:
            view, entry = view_of(before), after.past[-1]
            table = entry.table if entry.played else view.table
            made = move_of(entry.played, table, view.rack, view.rules, taken=entry.taken)
            yield view, plain(made, view), entry.failed


def review_turn(
    turn: OwnTurn, *, lineup: Lineup, limited: bool, seed: int, deals: int, threads: int
) -> ReviewedTurn:
    view, made, failed = turn
    moves = moves_to_weigh(view, lineup[view.seat], limited=limited, seed=seed)
    others = [move for move in moves if identity(move) != identity(made) or failed]
    playouts = playouts_for(view, lineup, threads)
    # Each turn has deals of its own, and the move that looks best is measured on fresh ones.
    first, best = 2 * deals * view.turn, made
    if others and made.rack:
        entrants = others if failed else [made, *others]
        best = entrants[race(playouts, entrants, "win", seed, range(first, first + deals))[0][0]]
    trials: list[Trial] = ["fails" if failed else made]
    trials += ["own"] if others or made else []
    trials += [] if best is made else [best]
    wins = playouts.play(trials, seed, range(first + deals, first + 2 * deals))["win"]
    return ReviewedTurn(
        view=view,
        made=made,
        failed=failed,
        best=best,
        before=wins[:, min(1, len(trials) - 1)],
        win=wins[:, 0],
        best_win=wins[:, 0 if best is made else -1],
    )


def better_moves(turns: Sequence[ReviewedTurn]) -> dict[int, tuple[int, ...]]:
    """Find the clearly better moves, the costliest first, and each once.

    Return each one's place among the turns, and the numbers of all the turns on which a better
    move would have laid or kept one of the same tiles.
    """
    losses = {place: loss for place, turn in enumerate(turns) if is_clear(loss := turn.loss())}
    alike: dict[int, list[int]] = {}
    for place in sorted(losses, key=lambda place: -losses[place].value):
        changes = turns[place].changes()
        first = next((other for other in alike if turns[other].changes() & changes), place)
        alike.setdefault(first, []).append(turns[place].view.turn)
    return {place: tuple(sorted(numbers)) for place, numbers in alike.items()}


def total(parts: Sequence[Values]) -> Estimate:
    """Estimate the sum of the means of independent samples, all of one size."""
    means = [mean(part) for part in parts]
    centre = sum(each.value for each in means)
    same = np.zeros(len(parts[0]))
    least = difference(same, same).high  # even where no deal told the moves apart
    margin = math.hypot(least, *(each.high - each.value for each in means))
    return Estimate(centre, centre - margin, centre + margin, len(parts[0]))


def skill_from(gains: Sequence[Values]) -> Estimate:
    """Add up what each move gained on the strategy's, with room for that strategy's own chance.

    It finds a play on one turn and overlooks it on the next, so even its own game would show gains
    and losses. Their sizes tell how far from 0 their sum can stray with no difference in skill.
    """
    summed, spread = total(gains), math.hypot(*(gain.mean() for gain in gains))
    by_chance = student_t(len(gains)) * spread
    margin = max(summed.high - summed.value, by_chance)
    return Estimate(summed.value, summed.value - margin, summed.value + margin, summed.n)
