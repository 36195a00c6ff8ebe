"""How did I play, and how lucky was I?"""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from rummisim._base.checks import whole_number
from rummisim.advice.advising import DEALS, DEFAULT_PLAYER
from rummisim.advice.found_plays import found_plays
from rummisim.advice.playouts import lineup_of, names_from
from rummisim.advice.reviewed_turns import ReviewedTurn, own_turns, review_turn, total
from rummisim.advice.typed_view import check_has_table
from rummisim.estimates import Estimate
from rummisim.games.settings import checked_seed
from rummisim.records.record import Record

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_TURN_COLUMNS = [
    *("turn", "play", "best", "before", "win", "low", "high"),
    *("loss", "loss_low", "loss_high", "luck", "laid", "possible", "deals"),
]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Review:
    """One seat's game, as `review` judged it. Chances, losses and luck are shares of one win.

    The result, 1 or 0, is the fair share of a win plus `luck` plus `skill`. In a game that is not
    over, the last win chance stands for the result.

    Attributes
    ----------
    turns
        A row for each turn of the seat. `play` is what it did, and `best` the best move found.
        `before` is its chance of winning as the turn began, and `win` its chance after the move,
        from `low` to `high` with 95% confidence. `loss` is what the best move would have added,
        at least 0. `luck` is the change from then until the seat's next turn, or the end.
        `laid` counts the tiles played, and `possible` the most that could have been.
    missed
        The rows of `turns` where another move was clearly better, or where the seat drew or
        passed although a play was best.
    error
        The losses added up, which can pass one win if several chances were missed. A move that
        looked best and then did worse counts below 0 here, so that chance does not inflate it.
    skill
        What the seat's moves added to those that `player` would have made.
    luck
        What the deal, the draws and the rivals' turns added.
    found
        A row for the seat and for each named player, over the `n` turns on which the seat had a
        play: the `share` on which they lay something, from `low` to `high`, and the share of the
        possible `tiles` that they lay. A play that is held back counts as not found.
    won
        Whether the seat won, or None if that is not known.
    record, player, rivals, seed
        The game as the seat saw it, the strategies that played it out, and the seed.
    """

    turns: pd.DataFrame
    missed: pd.DataFrame
    error: Estimate
    skill: Estimate
    luck: Estimate
    found: pd.DataFrame
    won: bool | None
    record: Record
    player: str
    rivals: tuple[str, ...]
    seed: int

    def plot(self, *, ax: Axes | None = None, title: str | None = None) -> Axes:
        """Plot the chance of winning after each of the seat's moves, and mark what was missed.

        Parameters
        ----------
        ax
            The axes to draw on. By default a new figure is made.
        title
            The title. By default it says how the game ended.
        """
        from rummisim.advice.review_plot import win_chances

        fair = 1 / self.record.rules.sides
        about = {
            "rules": str(self.record.rules),
            "strategies": ", ".join([self.player, *self.rivals]),
            "seed": self.seed,
        }
        return win_chances(self.turns, self.missed, fair, title or self._title(), about, ax)

    def __repr__(self) -> str:
        missed = [f"  {line}" for line in self._missed()]
        found = [f"  {line}" for line in self._found()]
        return "\n".join(
            [
                f"{self._title()}.",
                *self._totals(),
                "Missed:" if missed else "No move was clearly missed.",
                *missed,
                self._found_title(),
                *found,
                self._method(),
            ]
        )

    def _repr_html_(self) -> str:
        return f'<pre style="white-space: pre-wrap">{escape(repr(self))}</pre>'

    def _title(self) -> str:
        name = self.record.names[self.record.seat]
        ending = {True: "won", False: "lost", None: "has no result yet"}[self.won]
        if name.casefold() in ("me", "i", "you"):
            return f"You {ending.replace('has', 'have')}"
        return f"{name} {ending}"

    def _totals(self) -> Iterator[str]:
        yield f"In points of win chance, from a fair share of {1 / self.record.rules.sides:.0%}:"
        yield f"  luck   {_points(self.luck)}"
        yield f"  skill  {_points(self.skill)}, against the moves of {self.player}"
        yield f"  error  {_points(self.error)}, given up to the best moves, over all turns"

    def _missed(self) -> Iterator[str]:
        for row in self.missed.to_dict("records"):
            yield (
                f"turn {row['turn']}: {row['best']} instead of {row['play']}, "
                f"{100 * row['loss']:+.0f} points "
                f"({100 * row['loss_low']:+.0f} to {100 * row['loss_high']:+.0f})"
            )

    def _found_title(self) -> str:
        count = int(self.found["n"].iloc[0])
        if not count:
            return "There was never a play to find."
        return f"Plays found, on the {count} turn{'s' * (count != 1)} that had one:"

    def _found(self) -> Iterator[str]:
        width = max(map(len, self.found["player"]))
        for row in self.found[self.found["n"] > 0].to_dict("records"):
            yield (
                f"{row['player']:<{width}}  {row['share']:.0%} ({row['low']:.0%} to "
                f"{row['high']:.0%}), with {row['tiles']:.0%} of the tiles"
            )

    def _method(self) -> str:
        return (
            f"Played out by {self.player} against {', '.join(self.rivals) or 'nobody'}, on "
            f"{self.error.n:,} deals a turn. 95% intervals; seed {self.seed}."
        )


def review(
    game: Any,
    *,
    seat: int | None = None,
    rivals: Any = DEFAULT_PLAYER,
    player: Any = None,
    deals: int = 300,
    seed: int | None = None,
) -> Review:
    """Go through one seat's turns: its chance of winning, what it missed, its error and its luck.

    Each turn is judged by what the seat knew then. The best move is chosen as `advise` would, and
    is then compared with the move made on fresh deals.

    Parameters
    ----------
    game
        A replay, a `Game`, which need not be over, a `Record`, or a record's text or file.
    seat
        Whose turns to review, from 0. It defaults to a record's own seat, and otherwise to 0.
    rivals
        The built-in strategy that the rivals are taken to play, or one for each, beginning with
        the seat after this one.
    player
        The seat's own strategy and limits. It plays the imagined games, and moves beyond its
        limits do not count as missed. By default every legal move counts, and "family" plays.
    deals
        The imagined deals for each turn, from 8 to a million.
    seed
        Decides the imagined deals. By default one is chosen, and kept as `review.seed`.

    Examples
    --------
    >>> from rummisim import simulate
    >>> replay = simulate(1, strategies="family", seed=1).replay(0)
    >>> turns = review(replay, seat=0, deals=20, seed=1).turns
    >>> turns["turn"].tolist()[:3]
    [1, 5, 9]
    """
    record = _record(game, seat)
    rules, own = record.rules, DEFAULT_PLAYER if player is None else player
    check_has_table(rules)
    deals, seed = whole_number("deals", deals, *DEALS), checked_seed(seed)
    known = list(record._knowledge())
    lineup, made = lineup_of(own, rivals, record.seat, known[0].own_rules), list(own_turns(known))
    if not made:
        raise ValueError(f"{record.names[record.seat]} has not had a turn yet")
    turns = [review_turn(*turn, lineup, player is not None, seed, deals) for turn in made]

    won = None if record.winner is None else (record.winner - record.seat) % rules.sides == 0
    gains = [turn.win - turn.before for turn in turns]
    result = turns[-1].win if won is None else np.full(deals, float(won))
    luck = [-gain for gain in gains[:-1]] + [result - gains[-1] - 1 / rules.sides]
    table = _table(turns, won)
    drew_instead = (table["laid"] == 0) & (table["best"] != table["play"])
    names = names_from(record.seat, lineup)
    return Review(
        turns=table,
        missed=table[(table["loss_low"] > 0) | drew_instead],
        error=total([turn.best_win - turn.win for turn in turns]),
        skill=total(gains),
        luck=total(luck),
        found=found_plays(turns, record.names[record.seat], seed),
        won=won,
        record=record,
        player=names[0],
        rivals=tuple(names[1:]),
        seed=seed,
    )


def _points(share: Estimate) -> str:
    return f"{100 * share.value:+.0f} ({100 * share.low:+.0f} to {100 * share.high:+.0f})"


def _record(game: Any, seat: int | None) -> Record:
    if isinstance(game, str) and "\n" in game:
        game = Record.parse(game)
    elif isinstance(game, str | Path):
        game = Record.read(game)
    if not isinstance(game, Record):
        return Record.of(game, seat=0 if seat is None else seat)
    if seat not in (None, game.seat):
        raise ValueError(f"this record holds only what seat {game.seat} knew, not seat {seat}")
    return game


def _table(turns: list[ReviewedTurn], won: bool | None) -> pd.DataFrame:
    ends = [turn.before.mean() for turn in turns[1:]] + [math.nan if won is None else won]
    rows = [
        turn.row() | {"luck": end - turn.win.mean()} for turn, end in zip(turns, ends, strict=True)
    ]
    return pd.DataFrame(rows, columns=_TURN_COLUMNS)
