"""CSV files that a spreadsheet opens without running anything."""

from collections.abc import Iterable

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from rummisim._base.files import PathLike, as_path, checked_target, inert, reporting, whole_file
from rummisim.runs.storage.folders import refuse_part_of_run


def write_csv(path: PathLike, pieces: Iterable[pd.DataFrame], *, overwrite: bool) -> None:
    """Write a table that arrives in pieces. Text is always quoted, so no separator splits it."""
    target = as_path(path)
    with reporting("write", target):
        refuse_part_of_run(target, "write")
        if target.exists() and not target.is_file():
            raise ValueError(f"cannot write {target}: it is not a file")
        with whole_file(checked_target(target, overwrite).resolve()) as file:
            for number, piece in enumerate(pieces):
                rows = pa.table({name: _column(column) for name, column in piece.items()})
                options = pyarrow.csv.WriteOptions(include_header=number == 0)
                pyarrow.csv.write_csv(rows, file, options)


def _column(column: pd.Series) -> object:
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column, from_pandas=True)
    codes, texts = pd.factorize(column)
    safe = pa.array([inert(str(text)) for text in texts], pa.string())
    return safe.take(pa.array(codes, mask=codes < 0))
