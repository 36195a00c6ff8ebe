"""Turning the kernels' rows into the tables of a Results, those that it was asked to record too."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rummisim._base.checks import flag
from rummisim._base.resources import free_memory
from rummisim._core.batches import NEVER
from rummisim._core.rummikub.batch import NO_PLAY
from rummisim._core.tiles import CODES
from rummisim.games.engine import Recorded, Rows
from rummisim.games.families import family_of
from rummisim.games.run_settings import Settings
from rummisim.positions.notation import box
from rummisim.positions.techniques import TECHNIQUES
from rummisim.rules import Rules, per_rules, traits_of
from rummisim.tiles import FALSE_JOKER, JOKER, code_of, tile_name
from rummisim.tiles.box import color_names

Tables = Mapping[str, pd.DataFrame]
ColumnTypes = dict[str, dict[str, str]]  # pandas types, by table and column
_Labels = tuple[list[str], NDArray[np.int8]]  # the texts, and for each code its place, or -1

RECORDABLE: Recorded = ("turns", "tiles", "moves")
_WIDER = {"int8": "int32", "int16": "int32", "Int8": "Int32", "Int16": "Int32"}
_INDEX_BYTES, _COLUMN_BYTES = 14, 4  # the first for saying which game, seat and strategy a row is
_RECORDED_BYTES = 6000  # for a typical game in one recorded table, which is copied on the way
_KNOWN_COLUMNS: dict[tuple[str, Recorded, frozenset[str]], ColumnTypes] = {}


def asked_for(*, turns: bool, tiles: bool, moves: bool, summary_only: bool = False) -> Recorded:
    """Return the tables that the options `record_turns` and so on ask for."""
    options = zip(RECORDABLE, (turns, tiles, moves), strict=True)
    recorded = tuple(name for name, option in options if flag(f"record_{name}", option))
    if flag("summary_only", summary_only) and recorded:
        raise ValueError(f"record_{recorded[0]} needs rows, which summary_only does not keep")
    return recorded


def recorded_among(tables: Collection[str]) -> Recorded:
    return tuple(name for name in RECORDABLE if name in tables)


def check_recordable(recorded: Recorded, rules: Rules) -> None:
    reasons = {"tiles": "deals no tiles", "moves": "has no table to rearrange"}
    for name in recorded:
        if name not in family_of(rules).engine.LOGS:
            raise ValueError(
                f"record_{name} has no meaning for {rules.game}, which {reasons[name]}; "
                "record_turns gives a row per turn"
            )


def widened(kind: Any) -> Any:
    """Return a type that pandas may compute in: in a narrower one, `2 * 100` is -56."""
    return _WIDER.get(str(kind), kind)


def columns_from(name: str, rows: Rows, rules: Rules) -> dict[str, Any]:
    """Return the columns of a recorded table, from the rows that a kernel wrote."""
    if name == "tiles":
        return _tile_columns(rows, rules)
    names = rows.dtype.names or ()
    columns = {column: rows[column].astype(widened(rows.dtype[column])) for column in names}
    return _move_columns(columns) if name == "moves" else columns


def _tile_columns(rows: Rows, rules: Rules) -> dict[str, Any]:
    (names, name_of), (colors, color_of), number_of = _labels(rules)
    faces = rows["face"].astype(np.intp)
    turns = ("played",) if traits_of(rules).has_table else ("played", "discarded")
    return {
        "game": rows["game"].copy(),
        "seat": rows["seat"].astype(np.int32),
        "tile": pd.Categorical.from_codes(name_of[rows["tile"]], names, validate=False),
        "color": pd.Categorical.from_codes(color_of[faces], colors, validate=False),
        "number": _missing_where(number_of[faces], 0),
        "arrived": rows["arrived"].astype(np.int32),
        **{column: _missing_where(rows[column], NEVER) for column in turns},
    }


def _move_columns(columns: dict[str, Any]) -> dict[str, Any]:
    techniques, had_opened = columns.pop("techniques"), columns.pop("had_opened")
    used = {name: techniques & 1 << place != 0 for place, name in enumerate(TECHNIQUES)}
    easiest = _missing_where(columns["easiest"], NO_PLAY)
    return columns | {"easiest": easiest, "had_opened": had_opened} | used


def _missing_where(values: NDArray[Any], missing: int) -> Any:
    wide = values.astype(np.int32)
    return pd.arrays.IntegerArray(wide, wide == missing)


def categories_of(rules: Rules) -> dict[str, list[str]]:
    """Return all the values of the tiles table's columns of text, in their order."""
    (names, _), (colors, _), _ = _labels(rules)
    return {"tile": names, "color": colors}


@per_rules
def _labels(rules: Rules) -> tuple[_Labels, _Labels, NDArray[np.int32]]:
    """Return the tiles' names, their colours and their numbers, by code."""
    wild = (JOKER, FALSE_JOKER) * traits_of(rules).has_indicator
    tiles = sorted({*box(rules), *wild})
    name_of, color_of = np.full((2, CODES), -1, np.int8)
    number_of = np.zeros(CODES, np.int32)
    for place, tile in enumerate(tiles):
        name_of[code_of(tile)], number_of[code_of(tile)] = place, tile.number
        if tile.number:
            color_of[code_of(tile)] = tile.color
    names = [tile_name(tile, cards=rules.cards) for tile in tiles]
    return (names, name_of), (color_names(rules), color_of), number_of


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
