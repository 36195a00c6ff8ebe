"""What the report shows of each study's tables. Titles are neutral, since any rules may come."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import pandas as pd

from rummisim import plots
from rummisim._base.words import column_in_words
from rummisim.estimates.ranges import range_sheet
from rummisim.estimates.tidy import Sheet
from rummisim.games.strategies import Player
from rummisim.rules import Rules
from rummisim.studies.report_words import the_player


@dataclass(frozen=True)
class Figure:
    title: str
    draw: Callable[..., Any]  # takes title= and ax=


Block = Figure | Sheet | str


@dataclass(frozen=True)
class Topic:
    """One table of a study: a line on how to read it, and its figures and tables."""

    study: str
    table: str
    name: str
    method: str
    blocks: Callable[[pd.DataFrame, Rules], Iterator[Block]] = field(repr=False)
    unshown: tuple[str, ...] = ()  # statistics
    # Across tables of players: the column that tells rows apart, its heading, and what is drawn.
    row: tuple[str, str] = ("", "")
    drawn: tuple[str, ...] = ()  # the first of these statistics that there is

    def ranges(self, table: pd.DataFrame, rules: Rules) -> Iterator[Block]:
        """Yield the blocks that stand for `blocks` in a report across tables of players."""
        column, heading = self.row
        table = table.rename(columns={column: heading, "strategy": "table"})
        if "baseline" not in table:
            table = _edges_as_differences(table)
        has_row = table[heading].notna() if heading else pd.Series(False, table.index)
        if len(whole := table[~has_row]):
            yield range_sheet(whole, ["statistic"])
        if len(table := table[has_row]):
            for statistic in [each for each in self.drawn if each in set(table["statistic"])][:1]:
                draw = partial(plots.ranges, _rows(table, statistic), y=heading)
                yield Figure(f"{self.name}: {column_in_words(statistic).lower()}", draw)
            yield range_sheet(table, ["statistic", heading], names_unclear=False)
        if column == "guest":
            yield from (the_player(Player(guest), rules) for guest in table["guest"].unique())


def _rows(table: pd.DataFrame, *statistics: str) -> pd.DataFrame:
    return table[table["statistic"].isin(statistics)]


def _series(table: pd.DataFrame) -> str | None:
    return "strategy" if table["strategy"].nunique() > 1 else None


def _sheets(table: pd.DataFrame, rows: str, **options: Any) -> Iterator[Sheet]:
    """Yield a table for each strategy, with a column for each statistic."""
    for strategy, own in table.groupby("strategy", sort=False):
        title = f"At a table of {strategy}" if _series(table) else None
        yield plots.table(own, rows=rows, title=title, **options)


def _length(table: pd.DataFrame) -> pd.DataFrame:
    timed = _rows(table, "minutes")
    return timed if set(timed["strategy"]) == set(table["strategy"]) else _rows(table, "turns")


def _edges_as_differences(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(baseline=table["statistic"].map({"first_seat": "the average seat"}))


def _overview(table: pd.DataFrame, rules: Rules) -> Iterator[Block]:
    whole = table[table["seat"].isna()]
    yield plots.table(whole, rows="statistic", columns="strategy")
    if rules.players > 1:
        seats = table[table["seat"].notna()]
        wins = _rows(seats, "win_rate")
        fair = None if _series(wins) else wins["value"].mean()
        draw = partial(plots.dots, wins, y="seat", series=_series(wins), fair=fair)
        yield Figure("Win rate by seat; seat 0 moves first", draw)
        yield from _sheets(seats, "seat")


def _chances(x: str, across: str, title: str) -> Callable[[pd.DataFrame, Rules], Iterator[Block]]:
    def blocks(table: pd.DataFrame, rules: Rules) -> Iterator[Block]:
        if table[x].nunique() > 1:
            own = [rules.opening_points if x == "points" else rules.rack_size]
            draw = partial(plots.curves, table, x=x, series="rack", direct=True, labels=own)
            yield Figure(title, partial(draw, xlabel=across, ylabel="Chance of holding an opening"))
        yield plots.table(table.rename(columns={x: across}), rows=across, columns="rack")

    return blocks


def _in_play(table: pd.DataFrame, _: Rules) -> Iterator[Block]:
    yield plots.table(table, rows="strategy")


def _dealt(table: pd.DataFrame, _: Rules) -> Iterator[Block]:
    table = table.rename(columns={"level": "jokers_dealt"})
    wins = _rows(table, "won").drop(columns="baseline")
    draw = partial(plots.dots, wins, y="jokers_dealt", series=_series(wins))
    yield Figure("Seat 0's win rate, by the jokers dealt to it", draw)
    yield from _sheets(table, "jokers_dealt", names={"score_gain": "Change in score"})


def _boxes(table: pd.DataFrame, _: Rules) -> Iterator[Block]:
    yield from _sheets(table.rename(columns={"jokers": "jokers_in_the_box"}), "jokers_in_the_box")


def _counts(table: pd.DataFrame, _: Rules) -> Iterator[Block]:
    draw = partial(plots.curves, x="players", series=_series(table), direct=True)
    table = _edges_as_differences(table)
    yield Figure("Length of a game, by players", partial(draw, _length(table), labels=True))
    edges, ylabel = _rows(table, "first_seat"), "Win rate over the average seat's"
    yield Figure(
        "The first seat's edge, by players", partial(draw, edges, kind="bars", ylabel=ylabel)
    )
    yield from _sheets(table, "players")


def _guests(table: pd.DataFrame, rules: Rules) -> Iterator[Block]:
    draw = partial(plots.dots, table, y="guest", series=_series(table))
    yield Figure("Wins of one different player at the table", draw)
    names = {host: f"Fair shares among {host}" for host in table["strategy"]}
    yield plots.table(table.assign(host=table["strategy"].map(names)), rows="guest", columns="host")
    yield from (the_player(Player(guest), rules) for guest in table["guest"].unique())


def _switches(table: pd.DataFrame, _: Rules) -> Iterator[Block]:
    length = _length(table).sort_values("value", ascending=False)
    draw = partial(plots.bars, length, series=_series(table))
    yield Figure("Change in the length of a game, by house rule", draw)
    names = {name: f"Change in {name}" for name in ("turns", "minutes")}
    names |= {"blocked": "Change in blocked games", "first_seat": "Change in first seat's edge"}
    yield from _sheets(table, "arm", names=names)


SECTIONS = {
    "The game": [
        Topic(
            "variant_balance",
            "overview",
            "Seats",
            "Every seat has the same kind of player, and seat 0 starts.",
            _overview,
            unshown=("opens_at_once", "opening_round"),
            row=("seat", "seat"),
            drawn=("win_rate",),
        ),
    ],
    "Opening odds": [
        Topic(
            "opening_odds",
            "thresholds",
            "Points",
            "Racks are searched for an opening just as they are dealt, so no player is involved.",
            _chances(
                "points", "Points needed", "Chance that a dealt rack can open, by the points needed"
            ),
        ),
        Topic(
            "opening_odds",
            "sizes",
            "Draws",
            "A rack that cannot open grows with each draw.",
            _chances("tiles", "Tiles on the rack", "Chance that a rack can open, by its size"),
        ),
        Topic(
            "opening_odds",
            "in_play",
            "In play",
            "In whole games, over all seats. A player may overlook an opening, or wait.",
            _in_play,
        ),
    ],
    "Joker value": [
        Topic(
            "joker_value",
            "deals",
            "Dealt jokers",
            "The same shuffles are played with each number of jokers on seat 0's rack. Gains and "
            "changes are from the first row.",
            _dealt,
            row=("level", "jokers_dealt"),
            drawn=("won_gain",),
        ),
        Topic(
            "joker_value",
            "boxes",
            "The box",
            "Ordinary games with more or fewer jokers.",
            _boxes,
            row=("jokers", "jokers_in_the_box"),
        ),
    ],
    "Player count": [
        Topic(
            "player_count",
            "tables",
            "Players",
            "The same rules and box, at each table size that they can be dealt to.",
            _counts,
            row=("players", "players"),
            drawn=("minutes", "turns"),
        ),
    ],
    "Variant balance": [
        Topic(
            "variant_balance",
            "guests",
            "Ways of playing",
            "One seat goes to another player, who moves round the table.",
            _guests,
            row=("guest", "guest"),
            drawn=("fair_shares",),
        ),
        Topic(
            "variant_balance",
            "switches",
            "House rules",
            "Each row changes one rule, and gives the difference from these rules. Among so many "
            "intervals, about one in twenty misses its true value.",
            _switches,
            unshown=("rounds",),
            row=("arm", "arm"),
            drawn=("minutes", "turns"),
        ),
    ],
}
