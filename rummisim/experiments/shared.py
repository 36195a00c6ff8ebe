"""What comparisons, tournaments and matches share: rotations, progress and tidy tables."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from rummisim._base.checks import quoted
from rummisim.estimates import Estimate, Floats
from rummisim.estimates.tidy import PROVENANCE
from rummisim.games.engine import Recorded
from rummisim.games.run_settings import Settings
from rummisim.rules import Rules
from rummisim.runs.batches import play_runs
from rummisim.runs.results import Results
from rummisim.runs.sources import Source
from rummisim.runs.summaries import provenance as provenance
from rummisim.runs.tasks import Workforce

MAX_DEALS = 10**12
FIRST_BATCH, MAX_BATCH = 500, 16_000  # deals


def check_rivals(rules: Rules, what: str) -> None:
    if rules.players == 1:
        raise ValueError(
            f"{what} sets players against each other, and these rules have only one; "
            "raise players, or use compare with statistic='score'"
        )


def rotations(settings: Settings) -> list[Settings]:
    """Return each different seating in which a deal is played."""
    shifts = range(settings.rules.players)
    return list({settings.labels(shift): settings.fixed_as(shift) for shift in shifts}.values())


def next_batch(done: int, most: int) -> range:
    """Return the deals to play next. Batches double, so that slow players show progress early."""
    return range(done, min(most, done + min(max(done, FIRST_BATCH), MAX_BATCH)))


def play_seatings(
    tables: Sequence[Sequence[Settings]],
    deals: range,
    read: Callable[[int, Results], Any],
    take: Callable[[int, list[Any]], None],
    workforce: Workforce,
    *,
    recorded: Sequence[Recorded] | None = None,
) -> None:
    """Play these deals in each seating of each table.

    `read(table, results)` reduces a seating's games as they arrive. `take(table, readings)` then
    gets each table in order, so that sums come out the same whoever played the games.
    """
    places = [(table, place) for table, each in enumerate(tables) for place in range(len(each))]
    readings: list[dict[int, Any]] = [{} for _ in tables]
    taken = 0

    def arrive(run: int, source: Source) -> None:
        nonlocal taken
        table, place = places[run]
        readings[table][place] = read(table, Results._of(source))
        while taken < len(tables) and len(readings[taken]) == len(tables[taken]):
            take(taken, [readings[taken].pop(each) for each in range(len(tables[taken]))])
            taken += 1

    kept = recorded or [()] * len(tables)
    play_runs([(tables[t][place], deals, kept[t]) for t, place in places], arrive, workforce)


def by_seat(results: Results, column: str) -> Floats:
    """Return a column of `results.players` as (games, seats), NaN where missing."""
    values: Floats = results.players[column].to_numpy(np.float64, na_value=np.nan)
    return values.reshape(len(results.games), -1)


def tidy(rows: Iterable[dict[str, object]]) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    return table if table["deal"].any() else table.drop(columns="deal")


def as_text(table: pd.DataFrame) -> str:
    shown = table.drop(columns=list(PROVENANCE), errors="ignore")
    return str(shown.to_string(index=False, float_format="{:.4g}".format))


def rows_with(table: pd.DataFrame, **wanted: object) -> pd.DataFrame:
    """Return the rows with these labels. A label of None stands for the only one."""
    for column, label in wanted.items():
        known = list(dict.fromkeys(table[column]))
        if label not in known and (label is not None or len(known) > 1):
            listed = ", ".join(map(repr, known))
            raise ValueError(f"{column} must be one of {listed}; got {quoted(label)}")
        table = table[[label is None or each == label for each in table[column]]]
    return table


def look_up(table: pd.DataFrame, **wanted: object) -> Estimate:
    """Return the estimate in the one row with these labels."""
    row = rows_with(table, **wanted).iloc[0]
    return Estimate(float(row["value"]), float(row["low"]), float(row["high"]), int(row["n"]))
