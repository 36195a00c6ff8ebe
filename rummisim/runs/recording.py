"""The tables that a run records only if it is asked to: which they are, and how they read."""

from collections.abc import Collection
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rummisim._base.checks import flag
from rummisim._core.batches import NEVER
from rummisim._core.rummikub.batch import NO_PLAY
from rummisim._core.tiles import CODES
from rummisim.games.engine import Recorded, Rows
from rummisim.games.families import family_of
from rummisim.positions.notation import box
from rummisim.positions.techniques import TECHNIQUES
from rummisim.rules import Rules, per_rules, traits_of
from rummisim.tiles import FALSE_JOKER, JOKER, code_of, tile_name
from rummisim.tiles.box import color_names

RECORDABLE: Recorded = ("turns", "tiles", "moves")
_WIDER = {"int8": "int32", "int16": "int32", "Int8": "Int32", "Int16": "Int32"}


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


_Labels = tuple[list[str], NDArray[np.int8]]  # the texts, and for each code its place, or -1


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
