"""What a fit counts in real and simulated games, and reading a user's games as those counts.

A measure is a sum over a number of trials, such as the draws over the turns with a plain play. A
table of measures has a row for each seat's game, and the columns ("sum", name), ("trials", name).
"""

import numbers
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from rummisim._base.checks import quoted
from rummisim.positions.bridge.accounts import offered
from rummisim.positions.solver import move_of
from rummisim.records.record import Record, as_record
from rummisim.records.score_sheets import ScoreSheet
from rummisim.rules import Rules, check_has_table

# The turns of a seat that has opened, in order within each `sitting`, which is one seat's game.
TURN_COLUMNS = ["sitting", "rack", "jokers", "played", "jokers_played"]
TURN_COLUMNS += ["available", "easiest", "sets_apart"]

SHARES = {
    "plain_again": "passes over a plain play that it passed over the turn before",
    "plain_one": "draws when one tile could simply be laid",
    "plain_more": "draws when there is a plain play, and room for several tiles",
    "one_set": "draws when a play needs one set taken apart",
    "two_sets": "draws when a play needs two sets taken apart",
    "more_sets": "draws when a play needs three or more sets taken apart",
    "on_to_1": "goes on from a plain play to take a set apart",
    "on_to_2": "goes on to take a second set apart",
    "on_to_3": "goes on to take a third set apart",
    "on_to_4": "goes on to take a fourth set apart",
    "single": "lays a single tile when three or more could be laid",
    "left_over": "has a plain play on the turn after it played",
    "joker_draws": "draws with a joker that it could lay",
    "joker_stays": "keeps a joker back from a play",
}
MEANS = {
    "loss": "the points that a loser pays",
    "turns": "the turns in a game",
    "minutes": "the minutes in a game",
}
_MANY_TILES, _MANY_SETS, _DEEPEST = 3, 3, 4

MAX_RECORDS, MAX_LENGTHS, MAX_RULE_SETS = 2_000, 100_000, 8
_LONGEST = 10_000  # turns or minutes

Evidence = dict[Rules, pd.DataFrame]  # the measures of the games under each set of rules


def of_turns(turns: pd.DataFrame) -> pd.DataFrame:
    """Count the shares. Only turns without a joker tell of sight, since one may be kept."""
    played, available, apart = turns["played"], turns["available"], turns["sets_apart"]
    easiest = turns["easiest"].astype(float)
    drew, could, has_joker = played == 0, available > 0, turns["jokers"] > 0
    seen = could & ~has_joker
    plain = seen & (easiest == 0)
    again = (plain & drew).groupby(turns["sitting"]).shift(fill_value=False)
    had_played = (~drew).groupby(turns["sitting"]).shift(fill_value=False)
    events = {
        "plain_again": (drew, plain & again),
        "plain_one": (drew, plain & ~again & (available == 1)),
        "plain_more": (drew, plain & ~again & (available > 1)),
        "one_set": (drew, seen & (easiest == 1)),
        "two_sets": (drew, seen & (easiest == 2)),
        "more_sets": (drew, seen & (easiest >= _MANY_SETS)),
        "single": (played == 1, seen & ~drew & (available >= _MANY_TILES)),
        "left_over": (plain, had_played & ~has_joker),
        "joker_draws": (drew, could & has_joker),
        "joker_stays": (turns["jokers_played"] == 0, has_joker & ~drew & (played < turns["rack"])),
        # These two overlap the shares, and so are predicted but never weighed.
        "plain": (drew, plain),
        "needless": (drew, seen),
    }
    for depth in range(1, _DEEPEST + 1):
        had_begun = seen & ~drew & (easiest < depth) & (apart >= depth - 1)
        went_on = apart >= depth
        events[f"on_to_{depth}"] = (went_on, had_begun & (went_on | (played < available)))
    counted = {("sum", name): hit & trial for name, (hit, trial) in events.items()}
    counted |= {("trials", name): trial for name, (_, trial) in events.items()}
    return pd.DataFrame(counted).astype(float).groupby(turns["sitting"].to_numpy()).sum()


def of_games(**figures: ArrayLike) -> pd.DataFrame:
    """Tabulate means, given each one's value in every game, or NaN."""
    values = pd.DataFrame({name: np.asarray(each, float) for name, each in figures.items()})
    return pd.concat({"sum": values.fillna(0), "trials": values.notna().astype(float)}, axis=1)


def read_records(given: Any) -> list[Record]:
    is_one = isinstance(given, str) or not isinstance(given, Iterable)
    games = [] if given is None else [given] if is_one else list(given)
    if len(games) > MAX_RECORDS:
        raise ValueError(f"a fit takes up to {MAX_RECORDS:,} records, got {len(games):,}")
    records: dict[str, Record] = {}
    for number, game in enumerate(games):
        record = as_record(game)
        check_has_table(record.rules, "a fit", instead="rs.ratings")
        if records.setdefault(str(record), record) is not record:
            raise ValueError(f"record {number} repeats an earlier one, and would count twice")
    return list(records.values())


def read_lengths(name: str, given: Any) -> list[float]:
    is_one = isinstance(given, str) or not isinstance(given, Iterable)
    lengths = [] if given is None else [given] if is_one else list(given)
    if len(lengths) > MAX_LENGTHS:
        raise ValueError(f"{name} takes up to {MAX_LENGTHS:,} games, got {len(lengths):,}")
    for each in lengths:
        is_number = isinstance(each, numbers.Real) and not isinstance(each, bool)
        if not (is_number and 0 < each <= _LONGEST):
            raise ValueError(
                f"{name} must list a number above 0 and up to {_LONGEST:,} for each game, "
                f"got {quoted(each)}"
            )
    return list(map(float, lengths))


def gather(
    records: list[Record], sheet: ScoreSheet | None, lengths: dict[str, list[float]], rules: Rules
) -> Evidence:
    """Sort the games by their rules. The sheet's and the lengths' are `rules`."""
    check_has_table(rules, "a fit", instead="rs.ratings")
    tables: defaultdict[Rules, list[pd.DataFrame]] = defaultdict(list)
    turns: defaultdict[Rules, list[tuple[Any, ...]]] = defaultdict(list)
    for number, record in enumerate(records):
        turns[record.rules] += [(number, *turn) for turn in _turns(record)]
    for own, rows in turns.items():
        if rows:
            tables[own].append(of_turns(pd.DataFrame(rows, columns=TURN_COLUMNS)))
    losses: defaultdict[int, list[float]] = defaultdict(list)
    for game in sheet.games if sheet else ():
        if game.racks:
            losses[len(game.players)].append(float(np.mean(game.racks)))
    for players, racks in losses.items():
        tables[rules.replace(players=players)].append(of_games(loss=racks))
    for name, values in lengths.items():
        if values:
            tables[rules].append(of_games(**{name: values}))
    if len(tables) > MAX_RULE_SETS:
        raise ValueError(
            f"these games have {len(tables)} different rules or numbers of players, and a fit "
            f"takes up to {MAX_RULE_SETS}"
        )
    return {own: pd.concat(parts).fillna(0) for own, parts in tables.items()}


def _turns(record: Record) -> Iterator[tuple[Any, ...]]:
    rules = record.rules
    for known, after in pairwise(record._knowledge()):
        entry, rack, table = after.past[-1], known.rack, known.table
        if known.mover != known.seat or not known.opened[known.seat] or entry.failed:
            continue
        available, easiest = offered(rack, table, rules, river=known.river)
        played, apart = entry.played, 0
        if played:
            made = move_of(played, entry.table, rack, rules, taken=entry.taken, before=table)
            apart = made.sets_apart
            easiest = apart if easiest is None else min(easiest, apart)
        held, laid = (sum(tile.is_joker for tile in tiles) for tiles in (rack, played))
        yield len(rack), held, len(played), laid, max(available, len(played)), easiest, apart
