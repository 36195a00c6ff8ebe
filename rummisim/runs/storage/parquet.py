"""Tables as Parquet. All files of a table share one schema, so that any reader can join them."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from rummisim.runs.frames import ColumnTypes
from rummisim.runs.storage.manifest import Cell

_TEXT = pa.dictionary(pa.int32(), pa.string())


def shared_columns(cells: Sequence[Cell]) -> ColumnTypes:
    """Return the labels and every cell's columns, each in a type that suits all the cells."""
    labels = label_types(cells)
    shared = {}
    for table in cells[0].columns:
        own = [cell.columns[table] for cell in cells]
        names = dict.fromkeys(name for columns in own for name in columns)
        shared[table] = labels | {name: _common({c.get(name) for c in own}) for name in names}
    return shared


def label_types(cells: Sequence[Cell]) -> dict[str, str]:
    return {name: _label_type(cell.labels[name] for cell in cells) for name in cells[0].labels}


def _label_type(values: Iterable[Any]) -> str:
    kinds = set(map(type, values))
    if str in kinds:
        return "category"
    return "bool" if bool in kinds else "int32" if kinds == {int} else "Int32"


def _common(kinds: set[str | None]) -> str:
    if len(kinds) == 1 or "category" in kinds:
        return str(kinds.pop()) if len(kinds) == 1 else "category"
    known = [pd.api.types.pandas_dtype(kind) for kind in kinds if kind]
    widest = np.result_type(*(getattr(kind, "numpy_dtype", kind) for kind in known))
    if None in kinds or not all(isinstance(kind, np.dtype) for kind in known):
        return str(pd.array(np.zeros(1, widest)).dtype)  # the nullable type
    return str(widest)


def labelled(table: pd.DataFrame, labels: dict[str, Any], types: dict[str, str]) -> pd.DataFrame:
    """Return a cell's rows with the columns of the whole dataset."""

    def column(name: str, kind: str) -> Any:
        if name in table:
            return table[name].array.astype(kind, copy=False)
        return pd.array([labels.get(name)], kind).repeat(len(table))

    return pd.DataFrame({name: column(name, kind) for name, kind in types.items()}, copy=False)


def as_arrow(table: pd.DataFrame) -> Any:
    rows = pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
    fields = [f.with_type(_TEXT) if pa.types.is_dictionary(f.type) else f for f in rows.schema]
    return rows.cast(pa.schema(fields, rows.schema.metadata))


def encode(table: pd.DataFrame) -> bytes:
    sink = pa.BufferOutputStream()
    pq.write_table(
        as_arrow(table),
        sink,
        compression="zstd",
        use_dictionary=[column for column in table if column not in ("game", "fingerprint")],
        column_encoding={"game": "DELTA_BINARY_PACKED"} if "game" in table else None,
    )
    return bytes(sink.getvalue())


def decode(content: bytes, columns: Iterable[str]) -> pd.DataFrame:
    file = pq.ParquetFile(pa.BufferReader(content))
    rows = file.read(list(columns), use_threads=False, use_pandas_metadata=True)
    return rows.to_pandas(use_threads=False)
