"""Which move should I make here?"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

from rummisim._base.checks import one_of, whole_number
from rummisim._base.slow_types import DataFrame
from rummisim.advice.moves import how, in_words, moves_to_weigh, plain_reason
from rummisim.advice.playouts import lineup_of, names_from, playouts_for, recorded_rivals
from rummisim.advice.race import Standing, rank
from rummisim.advice.typed_view import typed_position, view_of
from rummisim.games.rummikub.playouts import checked_threads
from rummisim.games.rummikub.warm_up import warm_up_advice
from rummisim.games.run_settings import checked_seed
from rummisim.games.view import View
from rummisim.positions.notation import TableLike, TilesLike
from rummisim.positions.solver import Move
from rummisim.records.record import Record
from rummisim.rules import Rules, RulesLike, check_has_table
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.scene import Scene

DEALS = (8, 1_000_000)  # the fewest and the most that can be asked for
_MEASURES = {"wins": "win", "score": "score"}
Cell = tuple[str, str]  # a figure or a name, and the small print that goes with it
_CELL = "padding:3px 8px 3px 0;text-align:left;vertical-align:top;overflow-wrap:break-word"


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Advice:
    """The moves that `advise` weighed, best first. Print it for the verdict in words.

    Attributes
    ----------
    aim
        What the moves are ranked by: "wins" or "score".
    player, rivals
        The strategies that played the games out, the rivals' in turn order.
    seed
        The seed that repeats this advice.
    """

    aim: str
    player: str
    rivals: tuple[str, ...]
    seed: int
    _view: View
    _standings: tuple[Standing, ...]

    @property
    def best(self) -> Move:
        """The best move found. It is empty for a draw or a pass."""
        return self._standings[0].move

    @property
    def moves(self) -> tuple[Move, ...]:
        """Every move weighed, in the order of `options`."""
        return tuple(standing.move for standing in self._standings)

    @property
    def reason(self) -> str:
        """What plainly sets the best move apart, such as going out or keeping a joker."""
        return plain_reason(self.best, self.moves, self._view)

    @property
    def toss_up(self) -> bool:
        """Whether some other move may be as good as the best, by its 95% interval."""
        return bool(self._close())

    @property
    def options(self) -> DataFrame:
        """A row for each move, best first.

        `play` names it. `win` is its chance of winning, from `low` to `high` with 95% confidence,
        and `score` its mean score. `behind` is what it gives up to the best move, in the aim.
        `deals` counts the imagined deals on which it was measured, and `techniques` says how it is
        played. Other deals chose the best move, so in a toss-up another may show a higher figure.
        """
        import pandas as pd  # Deferred: the command line does without it.

        rows = []
        for each in self._standings:
            row: dict[str, object] = {"play": in_words(each.move, self._view)}
            row |= {"win": each.win.value, "low": each.win.low, "high": each.win.high}
            for name, part in (("score", each.score), ("behind", each.behind)):
                row |= {name: part.value, f"{name}_low": part.low, f"{name}_high": part.high}
            rows.append(row | {"deals": each.win.n, "techniques": " ".join(each.move.techniques)})
        return pd.DataFrame(rows)

    def __repr__(self) -> str:
        table = [*self.best.steps, f"Table after: {self.best.table}"] * bool(self.best)
        rows = table_lines(self._heads(), list(self._rows()))
        return "\n".join([self._verdict(), self._why(), *table, "", *rows, "", self._method()])

    def _repr_html_(self) -> str:
        return self._html(picture=True)

    def _html(self, *, picture: bool) -> str:
        scene = self.best._scene() if picture else Scene((), lines=self.best.steps)
        scene = scene._replace(title=self._verdict(), lines=(self._why(), *scene.lines))
        figures = table_html(self._heads(), list(self._rows())) + paragraph(self._method())
        return html.page(html.scene_html(scene) + figures)

    def _why(self) -> str:
        return self.reason + (f" Technique: {how(self.best)}." if self.best else "")

    def _close(self) -> list[Standing]:
        first, *others = self._standings
        if self.aim == "wins" and first.win.low == 1:
            return []
        return [each for each in others if each.behind.low <= 0]

    def _verdict(self) -> str:
        def order(move: Move) -> str:
            return "play " * bool(move and not move.taken) + in_words(move, self._view)

        if len(self._standings) == 1:
            return f"The only move: {order(self.best)}"
        if not (close := self._close()):
            return f"Best: {order(self.best)}"
        more = f", or {len(close) - 1} more" * (len(close) > 1)
        return f"A toss-up: {order(self.best)}, or {order(close[0].move)}{more}"

    def _heads(self) -> tuple[str, ...]:
        unit = "Wins in 100" if self.aim == "wins" else "Score"
        return "Move", "Win chance", "Score", f"{unit} given up"

    def _rows(self) -> Iterator[list[Cell]]:
        scale = 100 if self.aim == "wins" else 1
        for each in self._standings:
            win, score, gap = each.win, each.score, each.behind
            behind = f"{scale * gap.value:.1f}", between(scale * gap.low, scale * gap.high, ".1f")
            yield [
                (in_words(each.move, self._view), f"{win.n:,} deals"),
                (f"{win.value:.0%}", between(win.low, win.high, ".0%")),
                (f"{score.value:+.1f}", between(score.low, score.high, "+.1f")),
                ("", "") if each is self._standings[0] else behind,
            ]

    def _method(self) -> str:
        view, count = self._view, len(self.rivals)
        seats = [(view.seat + step) % view.rules.players for step in range(1, count + 1)]
        rivals = "; ".join(
            f"{name} with {view.rack_sizes[seat]}" + ", not opened" * (not view.seats_opened[seat])
            for name, seat in zip(self.rivals, seats, strict=True)
        )
        return (
            f"You play on as {self.player}. Rivals and their tiles: {rivals or 'none'}. "
            f"Pool: {view.pool_size}. Rules: {view.rules}. 95% intervals; seed {self.seed}."
        )


def advise(
    rack: TilesLike | View | Record,
    *,
    table: TableLike = (),
    opened: bool = True,
    rival_tiles: Iterable[int] | int | None = None,
    rivals_opened: Iterable[bool] | bool | None = None,
    river: TilesLike = (),
    passes: int = 0,
    rules: RulesLike | None = None,
    rivals: Any = None,
    player: Any = None,
    aim: str = "wins",
    deals: int = 1600,
    threads: int | None = None,
    seed: int | None = None,
) -> Advice:
    """Rank the moves of a position, a draw included, by playing each out on imagined deals.

    Only what the seat may know is used. The hidden tiles are dealt so as to fit how the rivals
    have played, and every move is tried on the same deals. Half of the deals choose the best move,
    dropping those that fall behind. The other half give the figures, which the choice cannot bias.

    Parameters
    ----------
    rack
        Your tiles. Or else the whole position: a `View`, or a `Record` that stops at its own
        seat's turn. Those two also tell how the rivals have played, and take none of the options
        from `table` to `rules`.
    table
        The sets on the table, as in "R3-5, K7 O7 R7".
    opened
        Whether you have opened.
    rival_tiles
        How many tiles each rival holds, beginning with the next to move. By default each holds a
        dealt rack, or once the table has sets, no more than you. The pool is whatever remains.
    rivals_opened
        Whether they have opened: one value for all, or one each. By default, those who hold fewer
        tiles than were dealt have.
    river
        The river from left to right, where the rules have one.
    passes
        How many players have just passed in a row.
    rules
        A `Rules`, a preset or a rules file; "standard" by default. A preset's name takes its
        number of players from `rival_tiles`.
    rivals
        The built-in strategy that the rivals play, or one for each, beginning with the next. By
        default they play as a record says, or else as "family".
    player
        Your own strategy and limits, such as "club" or Strategy("family", sets=1). It plays your
        later turns, and moves beyond its limits are left out, unless the rules oblige one. By
        default any legal move may be advised, and "family" plays your later turns.
    aim
        "wins" ranks by the chance of winning, and prefers the better score among moves that cannot
        be told apart by that. "score" ranks by the mean score.
    deals
        The most imagined deals, from 8 to a million. Four times as many halve the intervals.
    threads
        How many cores to use, by default all. The advice does not depend on it.
    seed
        Decides the imagined deals. By default one is chosen, and kept as `advice.seed`.

    Examples
    --------
    >>> advice = advise("R6 B7 J", table="R3-5, K7 O7 R7", rival_tiles=[5, 9, 12], seed=1)
    >>> advice.best.tiles, advice.toss_up
    (Tiles(R6 B7 J), False)
    """
    position: dict[str, Any] = {"table": table, "opened": opened, "river": river, "passes": passes}
    position |= {"rival_tiles": rival_tiles, "rivals_opened": rivals_opened}
    view, own_rules = _view(rack, position, rules)
    aim, deals = one_of("aim", aim, _MEASURES), whole_number("deals", deals, *DEALS)
    seed, threads = checked_seed(seed), checked_threads(threads)
    if rivals is None and isinstance(rack, Record):
        rivals = recorded_rivals(rack.rivals)
    lineup = lineup_of(player, rivals, view.seat, own_rules)
    moves = moves_to_weigh(view, lineup[view.seat], limited=player is not None, seed=seed)
    standings = rank(playouts_for(view, lineup, threads), moves, _MEASURES[aim], seed, deals)
    names = names_from(view.seat, lineup)
    return Advice(
        aim=aim,
        player=names[0],
        rivals=tuple(names[1:]),
        seed=seed,
        _view=view,
        _standings=tuple(standings),
    )


def _view(
    given: Any, position: dict[str, Any], rules: RulesLike | None
) -> tuple[View, tuple[Rules, ...]]:
    """Return the position asked about, and the rules by which each seat plays."""
    if not hasattr(given, "rules"):
        rules = "standard" if rules is None else rules
        typed = typed_position(given, **position, rules=rules)
        warm_up_advice(typed.rules)
        return view_of(typed), typed.own_rules
    check_has_table(given.rules, "advice")
    defaults = advise.__kwdefaults__ or {}
    for name, value in (position | {"rules": rules}).items():
        if type(value) is not type(defaults[name]) or value != defaults[name]:
            raise ValueError(f"a {type(given).__name__} is the whole position; leave out {name}")
    if not isinstance(given, View | Record):
        raise ValueError(
            f"advise takes a rack, a View or a Record, not a {type(given).__name__}; for a Game, "
            "pass game.view()"
        )
    warm_up_advice(given.rules)
    if isinstance(given, View):
        return given, (given.rules,) * given.rules.players
    *_, last = given._knowledge()
    if last.over or given.winner is not None:
        raise ValueError("this record's game is over; rs.review goes through it")
    if last.mover != last.seat:
        raise ValueError(f"the record stops before a turn of {given.names[last.mover]}, not yours")
    return view_of(last), last.own_rules


def table_lines(heads: Sequence[str], rows: Sequence[Sequence[Cell]]) -> list[str]:
    texts = [heads, *([text + f" ({note})" * bool(note) for text, note in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in texts]


def table_html(heads: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
    """The small print goes under its figure, which keeps the columns narrow."""
    lines = ["".join(f'<th style="{_CELL}">{escape(head)}</th>' for head in heads)]
    for row in rows:
        cells = (f"{escape(text)}<br><small>{escape(note)}</small>" for text, note in row)
        lines.append("".join(f'<td style="{_CELL}">{cell}</td>' for cell in cells))
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<table style="margin:.5em 0;table-layout:auto;max-width:100%">{body}</table>'


def paragraph(text: str) -> str:
    return f'<p style="margin:.5em 0;max-width:44em">{escape(text)}</p>'


def between(low: float, high: float, spec: str) -> str:
    return f"{low:{spec}} to {high:{spec}}"
