"""What comparisons, tournaments and matches share: rotations, progress and tidy tables."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from tqdm.auto import tqdm

from rummisim._analysis.tallies import Floats
from rummisim._checks import flag
from rummisim._games.settings import Settings
from rummisim._runs.workers import is_watched
from rummisim.estimates import Estimate
from rummisim.results import Results
from rummisim.rules import Rules
from rummisim.summaries import provenance as provenance

MAX_DEALS = 10**12
FIRST_BATCH, MAX_BATCH = 500, 16_000  # deals
PROVENANCE = ("rules", "strategies", "deal", "seed")


def check_rivals(rules: Rules, what: str) -> None:
    if rules.players == 1:
        raise ValueError(
            f"{what} sets players against each other, and these rules have only one; "
            "raise players, or use compare with statistic='score'"
        )


def rotations(settings: Settings) -> list[Settings]:
    """Return each different seating in which a deal is played."""
    lineups = [settings.seated(shift) for shift in range(settings.rules.players)]
    distinct = [lineup for shift, lineup in enumerate(lineups) if lineup not in lineups[:shift]]
    return [replace(settings, lineup=lineup, rotate=False) for lineup in distinct]


def next_batch(done: int, most: int) -> range:
    """Return the deals to play next. Batches double, so that slow players show progress early."""
    return range(done, min(most, done + min(max(done, FIRST_BATCH), MAX_BATCH)))


def progress_bar(games: int | None, progress: bool | None) -> Any:
    shown = is_watched() if progress is None else flag("progress", progress)
    delay = 2 if progress is None else 0
    return tqdm(total=games, unit=" games", unit_scale=True, disable=not shown, delay=delay)


def by_seat(results: Results, column: str) -> Floats:
    """Return a column of `results.players` as (games, seats), NaN where missing."""
    values: Floats = results.players[column].to_numpy(np.float64, na_value=np.nan)
    return values.reshape(len(results.games), -1)


def seats_of(settings: Settings, label: str) -> list[int]:
    return [seat for seat, player in enumerate(settings.lineup) if str(player) == label]


def tidy(rows: Iterable[dict[str, object]]) -> pd.DataFrame:
    table = pd.DataFrame(rows)
    return table if table["deal"].any() else table.drop(columns="deal")


def as_text(table: pd.DataFrame) -> str:
    shown = table.drop(columns=list(PROVENANCE), errors="ignore")
    return str(shown.to_string(index=False, float_format="{:.4g}".format))


def look_up(table: pd.DataFrame, **wanted: object) -> Estimate:
    """Return the estimate in the one row with these labels. A label of None may be any."""
    for column, label in wanted.items():
        known = list(dict.fromkeys(table[column]))
        if label not in known and (label is not None or len(known) > 1):
            raise ValueError(f"{column} must be one of {_listed(known)}; got {label!r}")
        table = table[[label is None or each == label for each in table[column]]]
    row = table.iloc[0]
    return Estimate(float(row["value"]), float(row["low"]), float(row["high"]), int(row["n"]))


def _listed(labels: Sequence[object]) -> str:
    return ", ".join(map(repr, labels))
