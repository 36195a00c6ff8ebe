"""A CSV file, an Excel file or a DataFrame as rows of cells, each of which knows its place."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from rummisim._base.checks import quoted, shortened
from rummisim._base.files import as_path, read_bytes, read_text
from rummisim.records.names import composed

MAX_BYTES, MAX_CELLS = 10_000_000, 1_000_000
_MOST_UNPACKED = 20 * MAX_BYTES
_INVISIBLE = re.compile("[\ufeff\u200b\u200e\u200f\u2060\x1a]")
_SCORE = re.compile(r"\W?\d+(?:[.,]0+)?|[WL]")
_BLANK = re.compile(r"nan|<NA>|NaT|Unnamed: \d+")  # as pandas spells it


class Cell(NamedTuple):
    """`row` counts from 1 as in a spreadsheet, where a DataFrame's column names are row 1."""

    text: str
    row: int
    column: int

    @property
    def place(self) -> str:
        high, low = divmod(self.column, 26)
        return f"cell {chr(64 + high) * bool(high)}{chr(65 + low)}{self.row}"


Row = list[Cell]


def read_cells(source: Any, tab: str | None) -> list[Row]:
    """Return the rows that hold anything, all of one length."""
    rows, size = [], 0
    for number, values in enumerate(_values(source, tab), 1):
        texts = [_text(value) for value in values]
        if (size := size + max(1, len(texts))) > MAX_CELLS:
            raise _too_large()
        if any(texts):
            rows.append((number, texts))
    used = sorted({column for _, texts in rows for column, text in enumerate(texts) if text})
    if len(rows) * len(used) > MAX_CELLS:
        raise _too_large()
    return [
        [Cell(texts[column] if column < len(texts) else "", number, column) for column in used]
        for number, texts in rows
    ]


def _too_large() -> ValueError:
    return ValueError(f"the sheet is too large: the limit is {MAX_CELLS:,} cells")


def _values(source: Any, tab: str | None) -> Iterable[Iterable[object]]:
    suffix = "" if hasattr(source, "columns") else as_path(source).suffix.lower()
    if suffix in (".xlsx", ".xlsm"):
        return _excel_rows(read_bytes(source, MAX_BYTES), tab)
    if tab is not None:
        raise ValueError("only an Excel file has tabs")
    if suffix in (".xls", ".ods", ".numbers"):
        raise ValueError(f"a {suffix} file cannot be read; save it as .xlsx or as CSV")
    if hasattr(source, "columns"):
        return _frame_rows(source)
    return _csv_rows(read_text(source, MAX_BYTES))


def _frame_rows(frame: Any) -> Iterator[Iterable[object]]:
    # The index comes last, so that the columns keep the letters that a spreadsheet gives them.
    is_telling = any(frame.index.names) or frame.index.dtype.kind not in "iu"
    levels = range(frame.index.nlevels * is_telling)
    yield [*frame.columns, *(frame.index.names[level] or "index" for level in levels)]
    labels = map(frame.index.get_level_values, levels)
    for values, *label in zip(frame.to_numpy(object), *labels, strict=True):
        yield [*values, *label]


def _csv_rows(text: str) -> Iterator[list[str]]:
    lines = [line for line in text.split("\n", 200)[:200] if re.search(r"\d", line)]
    # Commas come last, since they also occur within numbers and dates.
    marks = [mark for mark in "\t;|" if 2 * sum(mark in line for line in lines) > len(lines)]
    reader = csv.reader(
        io.StringIO(text), delimiter=[*marks, ","][0], skipinitialspace=True, strict=True
    )
    try:
        yield from reader
    except csv.Error as error:
        raise ValueError(f"line {reader.line_num} is not CSV: {error}") from None


def _excel_rows(content: bytes, tab: str | None) -> Iterator[Iterable[object]]:
    import openpyxl  # Deferred: it is slow to import.

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as packed:
            if sum(part.file_size for part in packed.infolist()) > _MOST_UNPACKED:
                raise _too_large()
        with warnings.catch_warnings(action="ignore"):  # of styles that it does not know
            book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)
        for page in book.worksheets:
            page.reset_dimensions()  # which some programs write wrongly
        tabs = {page.title: page for page in book.worksheets if _has_scores(page.values)}
        if tab is None and len(tabs) < 2:
            yield from (row for page in tabs.values() for row in page.values)
            return
        if tab not in tabs:
            raise ValueError(f"say which tab holds the games; numbers are on {quoted([*tabs])}")
        yield from tabs[tab].values
    except (zipfile.BadZipFile, KeyError, SyntaxError, OSError) as error:
        raise ValueError(f"this is not an Excel file: {shortened(str(error))}") from None


def _has_scores(rows: Iterable[Iterable[object]]) -> bool:
    """Tell a tab of games from one of notes."""
    scores = (value for row in rows for value in row if _SCORE.fullmatch(str(value).strip()))
    return len([*islice(scores, 2)]) == 2


def _text(value: object) -> str:
    if value is None:
        return ""
    text = composed(_INVISIBLE.sub("", str(value)))
    if isinstance(value, float):
        text = text.removesuffix(".0")
    return "" if _BLANK.fullmatch(text) else text
