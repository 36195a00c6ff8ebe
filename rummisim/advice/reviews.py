"""What did I overlook, how did I play, and how lucky was I?"""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import Any, cast

import numpy as np
import pandas as pd

from rummisim._base.checks import whole_number
from rummisim._base.slow_types import Axes
from rummisim.advice import review_page as page
from rummisim.advice import reviewed_turns
from rummisim.advice.advising import DEALS
from rummisim.advice.playouts import lineup_of, names_from, recorded_rivals
from rummisim.advice.reviewed_turns import (
    Oversight,
    ReviewedTurn,
    found_plays,
    oversight_table,
    oversights,
    own_turns,
    review_turn,
    skill_from,
    total,
)
from rummisim.estimates import Estimate, clustered_mean
from rummisim.fitting.fits import fit
from rummisim.fitting.rehearsal import STORED_RULES
from rummisim.games.rummikub.playouts import checked_threads
from rummisim.games.run_settings import checked_seed
from rummisim.records.record import Record, as_record
from rummisim.rules import check_has_table


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Review:
    """One seat's game, as `review` judged it. Chances, losses and luck are shares of one win.

    The result, 1 or 0, is the fair share of a win plus `luck` plus `skill`. In a game that is not
    over, the last win chance stands for the result.

    Attributes
    ----------
    overlooked
        The plays that the seat could have made and did not, the largest first. They are the same
        under any seed. On that `turn` it could have laid the tiles of `play`, by these
        `techniques` and with so many `sets_apart`, and perhaps have gone out. `left` has those of
        the tiles that stayed on the rack. Each is listed once, with all the `turns` on which it
        was overlooked. A joker that was kept counts only if it would have opened or gone out.
    missed
        The rows of `turns` where another move was clearly better, the costliest first. A tile that
        stayed stuck fills one row, whose column `turns` has every turn on which it was costly.
    turns
        A row for each turn of the seat. `play` is what it did, and `best` the best move found.
        `before` is its chance of winning as the turn began, and `win` its chance after the move,
        from `low` to `high` with 95% confidence. `loss` is what the best move would have added,
        at least 0. `luck` is the change from then until the seat's next turn, or the end.
        `laid` counts the tiles played, and `possible` the most that could have been.
    error
        The losses added up, which can pass one win if several chances were missed. A move that
        looked best and then did worse counts below 0 here, so that chance does not inflate it.
    skill
        What the seat's moves added to those that `player` would have made. Its interval covers
        what `player` itself would gain or lose by chance, so one game seldom shows any.
    luck
        What the deal, the draws and the rivals' turns added.
    found
        A row for the seat, over the `n` turns of this game and the `earlier` ones that had a play
        which went out or needed no joker: the `share` on which it made one, from `low` to `high`,
        and the share of the possible `tiles` that it laid. The other rows have what each named
        player can be expected to find in those positions. They are the same under any seed.
    won
        Whether the seat won, or None if that is not known.
    record, player, rivals, seed
        The game as the seat saw it, the strategies that played it out, and the seed.
    """

    overlooked: pd.DataFrame
    missed: pd.DataFrame
    turns: pd.DataFrame
    error: Estimate
    skill: Estimate
    luck: Estimate
    found: pd.DataFrame
    won: bool | None
    record: Record
    player: str
    rivals: tuple[str, ...]
    seed: int
    _turns: tuple[ReviewedTurn, ...]
    _oversights: tuple[Oversight, ...]  # one for each row of `overlooked`
    _records: tuple[Record, ...]

    @cached_property
    def level(self) -> str | None:
        """The named player that `fit` finds nearest, over this game and the `earlier` ones.

        It is None while the games say too little. Under other rules than the standard ones for up
        to four, finding it takes some seconds, and the printed review leaves it out.
        """
        return fit(self._records, seed=self.seed, progress=False).level

    def plot(self, *, ax: Axes | None = None, title: str | None = None) -> Axes:
        """Plot the chance of winning after each of the seat's moves, and mark the better ones.

        Parameters
        ----------
        ax
            The axes to draw on. By default a new figure is made.
        title
            The title. By default it says how the game ended.
        """
        players, rules = ", ".join([self.player, *self.rivals]), self.record.rules
        table = self.turns.rename(columns={"win": "value", "deals": "n"})
        table = table[["turn", "low", "high", "value", "n"]]
        table = table.assign(rules=str(rules), strategies=players, seed=self.seed)
        title = self._title() if title is None else title
        return cast(Axes, page.win_chances(table, self.missed, 1 / rules.sides, title, ax))

    def __repr__(self) -> str:
        return page.as_text(self._title(), self._sections(), self._method())

    def _repr_html_(self) -> str:
        return page.as_html(self._title(), self.plot, self._sections(), self._method())

    def _title(self) -> str:
        name = self.record.names[self.record.seat]
        ending = {True: "won", False: "lost", None: "has no result yet"}[self.won]
        if name.casefold() in ("me", "i", "you"):
            return f"You {ending.replace('has', 'have')}"
        return f"{name} {ending}"

    def _sections(self) -> list[page.Section]:
        start, fair = clustered_mean(self._turns[0].before), 1 / self.record.rules.sides
        again = self.missed["turns"].tolist()
        totals = self.luck, self.error, self.skill
        return [
            page.overlooked_section(self._oversights),
            page.better_section([self._turns[row] for row in self.missed.index], again),
            page.totals_section(start, fair, totals, len(self._turns), self.player),
            page.found_section(self.found, len(self._records), self._level()),
        ]

    def _level(self) -> str:
        if not all(record.rules in STORED_RULES for record in self._records):
            return "For the nearest level under these rules, see rs.fit."
        return f"The nearest level is {self.level or 'not clear yet, so add earlier games'}."

    def _method(self) -> str:
        return (
            f"Played out by {self.player} against {', '.join(self.rivals) or 'nobody'}, on "
            f"{self.error.n:,} deals a turn. 95% intervals; seed {self.seed}."
        )


def review(
    game: Any,
    *,
    seat: int | None = None,
    earlier: Iterable[Any] = (),
    rivals: Any = None,
    player: Any = None,
    deals: int = 300,
    threads: int | None = None,
    seed: int | None = None,
) -> Review:
    """Go through one seat's turns: what it overlooked, better moves, its error and its luck.

    Each turn is judged by what the seat knew then. The best move is chosen as `advise` would, and
    is then compared with the move made on fresh deals.

    Parameters
    ----------
    game
        A replay, a `Game`, which need not be over, a `Record`, or a record's text or file.
    seat
        Whose turns to review, from 0. It defaults to a record's own seat, and otherwise to 0.
    earlier
        Other games of the same player. They add to `found` and `level`, for which one game has too
        few plays, and are not played out.
    rivals
        The built-in strategy that the rivals are taken to play, or one for each, beginning with
        the seat after this one. By default they play as the game says, or else as "family".
    player
        The seat's own strategy and limits. It plays the imagined games, and moves beyond its
        limits are not offered as better. By default every legal move counts, and "family" plays.
    deals
        The imagined deals for each turn, from 8 to a million.
    threads
        How many cores to use, by default all. The review does not depend on it.
    seed
        Decides the imagined deals, and is kept as `review.seed`. By default it is the record's, or
        else one is chosen.

    Examples
    --------
    >>> from rummisim import simulate
    >>> replay = simulate(1, strategies="family", seed=1).replay(0)
    >>> turns = review(replay, seat=0, deals=20, seed=1).turns
    >>> turns["turn"].tolist()[:3]
    [1, 5, 9]
    """
    record = _record(game, seat)
    games = earlier if isinstance(earlier, Iterable) and not isinstance(earlier, str) else [earlier]
    # A record knows its own seat, which need not be the same from game to game.
    others = [_record(each, seat if hasattr(each, "racks") else None) for each in games]
    records, rules = (*others, record), record.rules
    deals, threads = whole_number("deals", deals, *DEALS), checked_threads(threads)
    seed = checked_seed(record.seed if seed is None else seed)
    known = list(record._knowledge())
    rivals = recorded_rivals(record.rivals) if rivals is None else rivals
    lineup = lineup_of(player, rivals, record.seat, known[0].own_rules)
    if not (made := list(own_turns(known))):
        raise ValueError(f"{record.names[record.seat]} has not had a turn yet")
    judge = partial(review_turn, lineup=lineup, limited=player is not None, threads=threads)
    turns = [judge(turn, seed=seed, deals=deals) for turn in made]

    won = None if record.winner is None else (record.winner - record.seat) % rules.sides == 0
    gains = [turn.win - turn.before for turn in turns]
    result = turns[-1].win if won is None else np.full(deals, float(won))
    luck = [-gain for gain in gains[:-1]] + [result - gains[-1] - 1 / rules.sides]
    ends = [turn.before.mean() for turn in turns[1:]] + [math.nan if won is None else won]
    table = pd.DataFrame(map(ReviewedTurn.row, turns, ends))
    names = names_from(record.seat, lineup)
    better = reviewed_turns.better_moves(turns)
    overlooked = oversights([turn[:2] for turn in made])
    pooled = [*(turn for each in others for turn in own_turns(each._knowledge())), *made]
    return Review(
        overlooked=oversight_table(overlooked),
        turns=table,
        missed=table.loc[list(better)].assign(turns=list(better.values())),
        error=total([turn.best_win - turn.win for turn in turns]),
        skill=skill_from(gains),
        luck=total(luck),
        found=found_plays([turn[:2] for turn in pooled], record.names[record.seat]),
        won=won,
        record=replace(record, _heading=replace(record._heading, rivals=tuple(names[1:]))),
        player=names[0],
        rivals=tuple(names[1:]),
        seed=seed,
        _turns=tuple(turns),
        _oversights=overlooked,
        _records=records,
    )


def _record(game: Any, seat: int | None) -> Record:
    if isinstance(game, list | tuple):
        raise ValueError("review goes through one game; pass the others as earlier=[...]")
    record = as_record(game, seat or 0)
    check_has_table(record.rules, "a review")
    if seat not in (None, record.seat):
        raise ValueError(f"this record holds only what seat {record.seat} knew, not seat {seat}")
    return record
