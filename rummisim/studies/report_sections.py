"""What the report says and shows. Titles are neutral, since any rules may come."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, fields
from functools import partial
from typing import Any

import pandas as pd

from rummisim import plots
from rummisim._base.words import column_in_words, rules_in_words
from rummisim.estimates.ranges import range_sheet
from rummisim.estimates.tidy import Sheet
from rummisim.games.rummikub.ladder import LADDER
from rummisim.games.strategies import Player, Strategy
from rummisim.rules import Rules, traits_of

_SETS = "A set is three or more tiles: a run in one colour, or one number in different colours."
_DISCARDS = f"Each turn takes a tile from the stock or the last discard, and discards one. {_SETS}"
_GAMES = {
    "okey": f"Each is dealt 14 tiles, and two tiles are wild. {_DISCARDS} Nothing is laid until a "
    "player wins, with a whole rack of sets or of pairs. The others then lose points.",
    "okey101": f"Each is dealt 21 tiles, and two tiles are wild. {_DISCARDS} A player opens with "
    "sets worth {opening_points} or with five pairs, and may then add to any set. The first with "
    "no tiles wins and scores -101, and the others score what they hold.",
    "american": f"Each is dealt 14 tiles. {_DISCARDS} A player opens with sets worth "
    "{opening_points}, and may then add to any set. The first with no tiles wins the value of the "
    "others' racks. These rules are a reconstruction.",
    "international": f"Each is dealt 14 tiles. {_DISCARDS} A player opens with sets worth "
    "{opening_points}, or goes out in one turn for a better score. The winner scores -100 or less, "
    "and the others score what they hold. These rules are a reconstruction.",
    "dice": "Each has five turns. A turn throws nine dice with tiles on their faces, and may "
    f"reroll any twice. Dice in sets score points, and the highest total wins. {_SETS}",
}
_OPENINGS = {"any": "one or more sets", "single": "one set", "run": "one run"}
_BLOCKED = {"fewest_tiles": "fewest tiles", "lowest_value": "lowest total of numbers"}
_SCORING = {
    "value": "Each loser pays the winner the numbers on their rack, a joker counting {}.",
    "count": "Everyone loses a point for each tile that they still hold.",
    "win": "The winner scores 1 point, and the others none.",
}
_TOLD = {"players", "colors", "values", "copies", "jokers", "rack_size", "opening_points", "game"}
_TOLD |= {"opening_sets", "blocked_winner", "scoring", "joker_penalty", "match_rank"}
# For the switches whose short labels would mean little to a stranger.
_AT_LENGTH = {
    "draw=river": "a draw takes two tiles and lays one face up, where anyone may take it to play",
    "twist=True": "jokers are of four kinds: plain, double, colour change and mirror",
    "grid=True": "sets may cross like the words of a crossword",
    "joker_rule=replace": "a joker on the table is freed only by the tile that it stands for",
    "joker_rule=rack_only": "a joker on the table is freed only by its tile, played from a rack",
    "joker_rule=locked": "a joker's set can only be extended until a rack tile takes its place",
    "joker_rule=new_set": "a joker is freed only by its tile, and must then join a newly laid tile",
    "unopened_penalty=True": "a rack that never opened counts 100, or 200 if it could have",
    "blocked_scoring=difference": "a blocked game's losers pay their rack less the winner's",
    "partners=True": "opposite seats are partners, who win and score together",
}
_MODEL = "is a model of {}, checked against very little data about people"
_PLAYERS = {
    "beginner": _MODEL.format("a newcomer"),
    "family": _MODEL.format("an ordinary player"),
    "club": _MODEL.format("a practised player"),
    "champion": _MODEL.format("a very strong player"),
    "random": "plays a random part of its rack",
    "novice": "lays sets and adds to them, but never rearranges the table",
    "casual": "lays what it can by rearranging a few sets",
    "greedy": "lays as many tiles as it can",
    "points": "lays as many points as it can",
    "keeper": "lays all it can, but keeps its jokers until the end is near",
    "minimal": "lays as little as it can, unless it can go out",
    "hoarder": "opens, and then draws until it can go out at once or the pool is empty",
    "saver": "lays all it can, less what its habits keep back",
    **dict.fromkeys(("expert", "search", "master"), "is a program trained to play well"),
}
_PLAYERS_ELSEWHERE = {
    "random": "chooses at random",
    "greedy": "makes whatever choice helps most at once",
    "expert": "also weighs what it may get next",
}
_SETTINGS = {
    "sets": "takes at most {} of the table's sets apart in a turn",
    "miss": "stops looking at each further set with a chance of {:.0%}",
    "tiles": "lays at most {} tiles in a turn",
    "blind": "overlooks a tile {:.0%} of the time",
    "without": "never finds these techniques: {}",
    "think_seconds": "is assumed to think for {:g} seconds a turn",
    "joker=reserve": "lays a joker only to avoid a draw",
    "joker=keep": "keeps jokers until it opens or the end is near",
    "joker=keep_from_start": "keeps jokers until the end is near, and does not open with them",
}
_COLUMNS = {
    "turns": "A turn is one player's move.",
    "rounds": "A round is one turn for each player.",
    "minutes": "Minutes follow from the players' assumed pace, and omit shuffling and scoring.",
    "blocked": "Blocked games are the percentage of games that end with nobody out of tiles.",
    "no_winner": "Games without a winner are a percentage of all games.",
    "win_rate": "A win rate is the percentage of games won.",
    "score": "Scores are in points per game, and the {best} score is best.",
    "chance": "A chance is the percentage of racks that hold an opening.",
    "opens_at_once": "Those who open on their first turn are a percentage of all players.",
    "never_opens": "Those who never open are a percentage of all players.",
    "opening_round": "The round of opening is the mean among those who open, from 1.",
    "won_gain": "A gain of one percentage point is one more win in a hundred games.",
    "first_seat": "The first seat's edge is the starter's win rate less the average seat's.",
    "fair_shares": "One fair share is winning as often as the others, and two is twice that.",
}


@dataclass(frozen=True)
class Figure:
    title: str
    draw: Callable[..., Any]  # takes title= and ax=


Block = Figure | Sheet | str


class Topic(ABC):
    """One table of a study: a line on how to read it, and its figures and tables."""

    study: str
    table: str
    name: str
    method: str
    unshown: tuple[str, ...] = ()  # statistics
    # Across tables of players: the column that tells rows apart, its heading, and what is drawn.
    row = ("", "")
    drawn: tuple[str, ...] = ()  # the first of these statistics that there is

    @abstractmethod
    def blocks(self, table: pd.DataFrame, rules: Rules) -> Iterator[Block]: ...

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


class _Overview(Topic):
    study, table, name = "variant_balance", "overview", "Seats"
    method = "Every seat has the same kind of player, and seat 0 starts."
    unshown = ("opens_at_once", "opening_round")
    row, drawn = ("seat", "seat"), ("win_rate",)

    def blocks(self, table: pd.DataFrame, rules: Rules) -> Iterator[Block]:
        yield plots.table(table[table["seat"].isna()], rows="statistic", columns="strategy")
        if rules.players > 1:
            seats = table[table["seat"].notna()]
            wins = _rows(seats, "win_rate")
            fair = None if _series(wins) else wins["value"].mean()
            draw = partial(plots.dots, wins, y="seat", series=_series(wins), fair=fair)
            yield Figure("Win rate by seat; seat 0 moves first", draw)
            yield from _sheets(seats, "seat")


def _chances(table: pd.DataFrame, x: str, own: int, across: str, title: str) -> Iterator[Block]:
    """Show the chance of an opening against `x`, writing the values at the rules' `own` x."""
    if table[x].nunique() > 1:
        draw = partial(plots.curves, table, x=x, series="rack", direct=True, labels=[own])
        yield Figure(title, partial(draw, xlabel=across, ylabel="Chance of holding an opening"))
    yield plots.table(table.rename(columns={x: across}), rows=across, columns="rack")


class _Thresholds(Topic):
    study, table, name = "opening_odds", "thresholds", "Points"
    method = "Racks are searched for an opening just as they are dealt, so no player is involved."

    def blocks(self, table: pd.DataFrame, rules: Rules) -> Iterator[Block]:
        title = "Chance that a dealt rack can open, by the points needed"
        return _chances(table, "points", rules.opening_points, "Points needed", title)


class _Sizes(Topic):
    study, table, name = "opening_odds", "sizes", "Draws"
    method = "A rack that cannot open grows with each draw."

    def blocks(self, table: pd.DataFrame, rules: Rules) -> Iterator[Block]:
        title = "Chance that a rack can open, by its size"
        return _chances(table, "tiles", rules.rack_size, "Tiles on the rack", title)


class _InPlay(Topic):
    study, table, name = "opening_odds", "in_play", "In play"
    method = "In whole games, over all seats. A player may overlook an opening, or wait."

    def blocks(self, table: pd.DataFrame, rules: Rules) -> Iterator[Block]:
        yield plots.table(table, rows="strategy")


class _Dealt(Topic):
    study, table, name = "joker_value", "deals", "Dealt jokers"
    method = (
        "The same shuffles are played with each number of jokers on seat 0's rack. Gains and "
        "changes are from the first row."
    )
    row, drawn = ("level", "jokers_dealt"), ("won_gain",)

    def blocks(self, table: pd.DataFrame, rules: Rules) -> Iterator[Block]:
        table = table.rename(columns={"level": "jokers_dealt"})
        wins = _rows(table, "won").drop(columns="baseline")
        draw = partial(plots.dots, wins, y="jokers_dealt", series=_series(wins))
        yield Figure("Seat 0's win rate, by the jokers dealt to it", draw)
        yield from _sheets(table, "jokers_dealt", names={"score_gain": "Change in score"})


class _Boxes(Topic):
    study, table, name = "joker_value", "boxes", "The box"
    method = "Ordinary games with more or fewer jokers."
    row = ("jokers", "jokers_in_the_box")

    def blocks(self, table: pd.DataFrame, rules: Rules) -> Iterator[Block]:
        return _sheets(table.rename(columns={"jokers": "jokers_in_the_box"}), "jokers_in_the_box")


class _Counts(Topic):
    study, table, name = "player_count", "tables", "Players"
    method = "The same rules and box, at each table size that they can be dealt to."
    row, drawn = ("players", "players"), ("minutes", "turns")

    def blocks(self, table: pd.DataFrame, rules: Rules) -> Iterator[Block]:
        draw = partial(plots.curves, x="players", series=_series(table), direct=True)
        table = _edges_as_differences(table)
        yield Figure("Length of a game, by players", partial(draw, _length(table), labels=True))
        draw = partial(draw, kind="bars", ylabel="Win rate over the average seat's")
        yield Figure("The first seat's edge, by players", partial(draw, _rows(table, "first_seat")))
        yield from _sheets(table, "players")


class _Guests(Topic):
    study, table, name = "variant_balance", "guests", "Ways of playing"
    method = "One seat goes to another player, who moves round the table."
    row, drawn = ("guest", "guest"), ("fair_shares",)

    def blocks(self, table: pd.DataFrame, rules: Rules) -> Iterator[Block]:
        draw = partial(plots.dots, table, y="guest", series=_series(table))
        yield Figure("Wins of one different player at the table", draw)
        hosts = "Fair shares among " + table["strategy"]
        yield plots.table(table.assign(host=hosts), rows="guest", columns="host")
        yield from (the_player(Player(guest), rules) for guest in table["guest"].unique())


class _Switches(Topic):
    study, table, name = "variant_balance", "switches", "House rules"
    method = (
        "Each row changes one rule, and gives the difference from these rules. Among so many "
        "intervals, about one in twenty misses its true value."
    )
    unshown = ("rounds",)
    row, drawn = ("arm", "arm"), ("minutes", "turns")

    def blocks(self, table: pd.DataFrame, rules: Rules) -> Iterator[Block]:
        length = _length(table).sort_values("value", ascending=False)
        draw = partial(plots.bars, length, series=_series(table))
        yield Figure("Change in the length of a game, by house rule", draw)
        names = {name: f"Change in {name}" for name in ("turns", "minutes")}
        names |= {"blocked": "Change in blocked games", "first_seat": "Change in first seat's edge"}
        yield from _sheets(table, "arm", names=names)


SECTIONS: dict[str, list[Topic]] = {
    "The game": [_Overview()],
    "Opening odds": [_Thresholds(), _Sizes(), _InPlay()],
    "Joker value": [_Dealt(), _Boxes()],
    "Player count": [_Counts()],
    "Variant balance": [_Guests(), _Switches()],
}


def the_rules(rules: Rules) -> str:
    """Return the rules as a paragraph."""
    usual = Rules() if traits_of(rules).has_table else Rules.preset(rules.game)
    told = _TOLD if traits_of(rules).has_table else {"players", "opening_points"}
    changed = [
        f"{each.name}={value}"
        for each in fields(rules)
        if each.name not in told
        and (value := getattr(rules, each.name)) != getattr(usual, each.name)
    ]
    others = "; ".join(_AT_LENGTH.get(each) or _phrase(each) for each in changed)
    game = _GAMES.get(rules.game, "").format(opening_points=rules.opening_points)
    table = f"The game has {_phrase(f'players={rules.players}')}."
    return f"{table} {game or _table_game(rules)}" + f" Other rules: {others}." * bool(others)


def _table_game(rules: Rules) -> str:
    worth = f", worth {rules.opening_points} or more" * (rules.opening_points > 1)
    opening = (
        "No opening is needed: everyone may use the table from the start."
        if rules.starts_opened
        else f"The opening, a first play, is {_OPENINGS[rules.opening_sets]} from the rack{worth}."
    )
    return (
        f"Each is dealt a rack of {rules.rack_size} from {rules.tiles} tiles: the numbers 1 to "
        f"{rules.values} in {rules.colors} colours, {rules.copies} of each, and "
        f"{_phrase(f'jokers={rules.jokers}')}. A turn lays tiles on the table, where all must end "
        f"in sets, or else draws. {_SETS} {opening} The first with no tiles wins. If nobody gets "
        f"there, the game is blocked, and the rack with the {_BLOCKED[rules.blocked_winner]} wins. "
        f"{_SCORING[rules.scoring].format(rules.joker_penalty)}"
    )


def _phrase(switch: str) -> str:
    words = rules_in_words(switch)
    return words[:1].lower() + words[1:]


def the_player(player: Player, rules: Rules) -> str:
    """Return a sentence or two on how a player plays."""
    strategy = player.strategy
    if not isinstance(strategy, Strategy):
        text = "is a bot that the report's maker supplied."
    elif not traits_of(rules).has_table:
        text = f"{_PLAYERS_ELSEWHERE[strategy.name]}."
    else:
        values = {key: each.default for key, each in LADDER[strategy.name].accepted.items()}
        traits = [
            words.format(value)
            for key, value in (values | dict(strategy.parameters)).items()
            if (words := _SETTINGS.get(key) or _SETTINGS.get(f"{key}={value}"))
            and (value or (key, value) == ("sets", 0))
        ]
        text = f"{_PLAYERS.get(strategy.name, 'is a built-in strategy')}."
        text += f" It {'; it '.join(traits)}." * bool(traits)
    if player.name and player.name != str(strategy):
        text += f" Its full name is {strategy}."
    if handicap := ", ".join(f"{rule}={value}" for rule, value in player.handicap.items()):
        text += f" In games, though not in the odds of racks, it has: {_phrase(handicap)}."
    return f"“{player}” {text}"


def the_columns(statistics: Iterable[str], rules: Rules) -> str:
    """Return what these statistics mean, with their units."""
    best = "lowest" if rules.lowest_wins else "highest"
    return " ".join(_COLUMNS[name].format(best=best) for name in statistics if name in _COLUMNS)
