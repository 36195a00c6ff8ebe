"""Reading a user's records, score sheet and games' lengths as tables of measures."""

import numbers
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from rummisim._base.checks import quoted
from rummisim.fitting import measures
from rummisim.positions.bridge.examining import offered
from rummisim.positions.solver import move_of
from rummisim.records.record import Record, as_record
from rummisim.records.score_sheets import ScoreSheet, read_sheet
from rummisim.rules import Rules, check_has_table

MAX_RECORDS, MAX_LENGTHS, MAX_RULE_SETS = 2_000, 100_000, 8
_LONGEST = 10_000  # turns or minutes

Evidence = dict[Rules, pd.DataFrame]  # the measures of the games under each set of rules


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


def read_scores(given: Any) -> ScoreSheet | None:
    if given is None or isinstance(given, ScoreSheet):
        return given
    return read_sheet(given)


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
            tables[own].append(measures.of_turns(pd.DataFrame(rows, columns=measures.TURN_COLUMNS)))
    losses: defaultdict[int, list[float]] = defaultdict(list)
    for game in sheet.games if sheet else ():
        if game.racks:
            losses[len(game.players)].append(float(np.mean(game.racks)))
    for players, racks in losses.items():
        tables[rules.replace(players=players)].append(measures.of_games(loss=racks))
    for name, values in lengths.items():
        if values:
            tables[rules].append(measures.of_games(**{name: values}))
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
