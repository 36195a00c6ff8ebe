"""Turning the kernels' rows into the tables of a Results, without a second copy in memory."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rummisim._base.resources import free_memory
from rummisim.games.engine import Recorded, Rows
from rummisim.games.families import family_of
from rummisim.games.run_settings import Settings
from rummisim.rules import Rules
from rummisim.runs.recording import check_recordable, columns_from, widened

Tables = Mapping[str, pd.DataFrame]
ColumnTypes = dict[str, dict[str, str]]  # pandas types, by table and column

_INDEX_BYTES, _COLUMN_BYTES = 14, 4  # the first for saying which game, seat and strategy a row is
_RECORDED_BYTES = 6000  # for a typical game in one recorded table, which is copied on the way
_KNOWN_COLUMNS: dict[tuple[str, Recorded, frozenset[str]], ColumnTypes] = {}


class Columns:
    """Collects chunks of rows, in any order."""

    def __init__(self, settings: Settings, games: range, recorded: Recorded) -> None:
        self._engine = family_of(settings.rules).engine
        self._settings, self._range = settings, games
        unknown = self._engine.unknown_columns(settings)

        def empty(row: np.dtype[np.void], *shape: int) -> dict[str, NDArray[Any]]:
            names = [name for name in row.names or () if name not in unknown]
            return {name: np.zeros(shape, widened(row[name])) for name in names}

        game_row, player_row = self._engine.ROWS
        self._games = empty(game_row, len(games))
        self._players = empty(player_row, len(games), settings.rules.players)
        self._recorded: dict[str, list[Rows]] = {name: [] for name in recorded}

    def add(
        self, chunk: range, games: Rows, players: Rows, recorded: dict[str, list[Rows]]
    ) -> None:
        rows = slice(chunk.start - self._range.start, chunk.stop - self._range.start)
        for name, column in self._games.items():
            column[rows] = games[name]
        for name, column in self._players.items():
            column[rows] = players[name]
        for name, parts in recorded.items():
            self._recorded[name] += parts

    def tables(self) -> dict[str, pd.DataFrame]:
        indices = np.arange(self._range.start, self._range.stop, dtype=np.int64)
        games = {"game": indices, **self._games}
        games["winner"] = pd.arrays.IntegerArray(games["winner"], games["winner"] < 0)
        columns = {"games": games, "players": self._player_columns(indices)}
        for name, parts in self._recorded.items():
            in_order = sorted(parts, key=lambda rows: rows["game"][0])
            rows = joined(in_order or [np.zeros(0, self._engine.LOGS[name].row)])
            columns[name] = columns_from(name, rows, self._settings.rules)
        return {name: pd.DataFrame(each, copy=False) for name, each in columns.items()}

    def _player_columns(self, indices: NDArray[np.int64]) -> dict[str, Any]:
        seats = np.arange(self._settings.rules.players, dtype=np.int32)
        columns = {
            "game": indices.repeat(len(seats)),
            "seat": np.tile(seats, len(self._range)),
            "strategy": self._strategies(),
            "won": wins_by_seat(self._games["winner"], self._settings.rules).ravel(),
            **{name: column.ravel() for name, column in self._players.items()},
        }
        if (opening := columns.get("opening_turn")) is not None:
            columns["opening_turn"] = pd.arrays.IntegerArray(opening, opening == 0)
        return columns

    def _strategies(self) -> pd.Categorical:
        lineup = self._settings.labels()
        labels = list(dict.fromkeys(lineup))
        seatings = map(self._settings.labels, self._range[: len(lineup)])
        cycle = [list(map(labels.index, seating)) for seating in seatings]
        codes = np.tile(np.array(cycle, np.int8).ravel(), len(self._range) // len(cycle) + 1)
        return pd.Categorical.from_codes(codes[: len(self._range) * len(lineup)], labels)


def joined(parts: Sequence[Rows]) -> Rows:
    """Join them as bytes, since numpy would compare the fields of every pair."""
    plain = np.dtype((np.void, parts[0].itemsize))
    return np.concatenate([part.view(plain) for part in parts]).view(parts[0].dtype)


def wins_by_seat(winners: NDArray[Any], rules: Rules) -> NDArray[np.bool_]:
    """Return, by game and seat, who won: the winner, if there is one, and any partner."""
    seats = np.arange(rules.players, dtype=np.int8)
    won: NDArray[np.bool_] = winners[:, None] == seats
    return won | np.roll(won, rules.sides, axis=1) if rules.partners else won


def column_types(tables: Tables) -> ColumnTypes:
    return {
        name: {column: str(kind) for column, kind in table.dtypes.items()}
        for name, table in tables.items()
    }


def as_read(stored: ColumnTypes) -> ColumnTypes:
    """Return the types in which columns are read. Release 0.1 stored narrower integers."""
    return {
        name: {column: widened(kind) for column, kind in types.items()}
        for name, types in stored.items()
    }


def columns_of(settings: Settings, recorded: Recorded = ()) -> ColumnTypes:
    """Return the columns that a run would have, without playing it."""
    check_recordable(recorded, settings.rules)
    key = settings.rules.game, recorded, family_of(settings.rules).engine.unknown_columns(settings)
    if key not in _KNOWN_COLUMNS:  # building tables would be a large part of a small run
        _KNOWN_COLUMNS[key] = column_types(Columns(settings, range(1), recorded).tables())
    return _KNOWN_COLUMNS[key]


def check_memory(settings: Settings, games: int, recorded: Recorded) -> None:
    game_row, player_row = family_of(settings.rules).engine.ROWS
    each = _COLUMN_BYTES * len(game_row.names or ()) + _INDEX_BYTES
    each += settings.rules.players * (_COLUMN_BYTES * len(player_row.names or ()) + _INDEX_BYTES)
    each += _RECORDED_BYTES * len(recorded)
    if games * each > (free := free_memory()):
        raise ValueError(
            f"{games:,} games need about {games * each / 1e9:,.1f} GB of memory, but "
            f"{free / 1e9:,.1f} GB is free; stream them to disk with out= (--out PATH), or keep "
            "only totals with summary_only=True (--summary-only)"
        )
