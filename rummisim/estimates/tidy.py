"""Tidy tables: reading their labels, numbers and origin, and laying them out as text."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from html import escape
from typing import Any

import numpy as np
import pandas as pd

from rummisim._base.checks import flag, one_of, quoted, whole_number
from rummisim._base.words import SHARES, Numbers, column_in_words, printable, rules_in_words
from rummisim.rules import PRESETS

MAX_LABELS = 60
PROVENANCE = ("rules", "strategies", "deal", "seed")
Names = Mapping[Any, str]
# The strategies in a list of them; their parameters may hold commas too.
_STRATEGY = re.compile(r"[^,(\s][^,(]*(?:\([^)]*\))?")

_CELL = "padding:0.3em 0.8em;border-bottom:1px solid #8884;vertical-align:bottom;text-align:"
_SHORT_LABEL = 28  # letters; a longer one may wrap
_FAINT = "opacity:0.7;font-size:0.85em"


def checked_table(data: Any, *keys: Hashable, value: str = "value") -> pd.DataFrame:
    """Return a copy that has one row for each combination of `keys`, and `attrs` as columns."""
    data = getattr(data, "estimates", data) if not isinstance(data, pd.DataFrame) else data
    if not isinstance(data, pd.DataFrame):
        raise ValueError(
            f"data must be a DataFrame, such as a result's .estimates; got {type(data).__name__}"
        )
    for key in (*keys, value):
        if not isinstance(key, Hashable):
            raise ValueError(f"a column is given by its name, such as 'arm'; got {quoted(key)}")
    named = list(dict.fromkeys(key for key in keys if key is not None))
    if not data.columns.is_unique:
        raise ValueError("data has two columns of the same name")
    if in_index := [name for name in data.index.names if name in named and name not in data]:
        data = data.reset_index(in_index)
    data = data if value == "value" or value not in data else _with_value(data, value)
    numbers = ["value", *(["low", "high"] if "low" in data or "high" in data else [])]
    for column in (*named, value, *numbers):
        if column not in data:
            raise ValueError(f"data has no column {quoted(column)}; it has {list(data.columns)}")
    if data.empty:
        raise ValueError("data has no rows")
    if data[named].isna().any(axis=None):
        raise ValueError(f"data has missing labels in {named}; select the rows that have them")
    if data.duplicated(named).any():
        raise ValueError(
            f"data has several rows for one {' and '.join(map(str, named))}; "
            "select some, such as one statistic, or give series="
        )
    for column in numbers:
        if not pd.api.types.is_numeric_dtype(data[column]):
            raise ValueError(f"the column {quoted(column)} must hold numbers")
    known = {key: data.attrs[key] for key in PROVENANCE if key in data.attrs and key not in data}
    table = data.assign(**{key: as_text(each) for key, each in known.items()})
    return table.astype(dict.fromkeys(numbers, np.float64)).reset_index(drop=True)


def rows_of(table: pd.DataFrame, statistic: str | None) -> pd.DataFrame:
    """Return the rows of one statistic, by default the first."""
    known = list(dict.fromkeys(table["statistic"]))
    if statistic not in known:
        statistic = known[0] if statistic is None else one_of("statistic", statistic, known)
    return table[table["statistic"] == statistic]


def _with_value(data: pd.DataFrame, column: str) -> pd.DataFrame:
    """Make this column the value. `low` and `high` belong to `value`, if there is one."""
    ends = {end: data[f"{column}_{end}"] for end in ("low", "high") if f"{column}_{end}" in data}
    if "value" in data:
        data = data.drop(columns=["low", "high", "fair"], errors="ignore")
    return data.assign(value=data[column], **ends, statistic=data.get("statistic", column))


def as_text(value: object) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)


def labels_of(table: pd.DataFrame, column: str) -> list[Hashable]:
    labels = list(dict.fromkeys(table[column]))
    if len(labels) > MAX_LABELS:
        raise ValueError(f"an axis has room for {MAX_LABELS} labels; {column} has {len(labels)}")
    return labels


def in_words(table: pd.DataFrame, column: str, names: Names | None) -> dict[Hashable, str]:
    """Return how each label of a column is shown."""
    if not isinstance(names, Mapping | None):
        raise ValueError(f"names must be a dict from labels to text, got {quoted(names)}")
    # A label such as "double" is taken for a preset only where the table says that it is one.
    played = {rules.split(", ")[0] for rules in entries(table, "rules")}
    presets = PRESETS if column in ("rules", "preset", "variant") else played & {*PRESETS}

    def shown(label: Hashable) -> str:
        if names and label in names:
            return names[label]
        if isinstance(label, float):
            return f"{label:g}"
        if column == "seat" and not isinstance(label, str):
            return f"Seat {label}"
        if column == "statistic":
            return column_in_words(label)
        whole = entries(table[table[column] == label], "rules") if "=" in str(label) else []
        return rules_in_words(label, presets, ", ".join(whole))

    return {label: printable(shown(label)) for label in labels_of(table, column)}


def split(table: pd.DataFrame, series: str | None) -> dict[Hashable, pd.DataFrame]:
    if series is None:
        # Naming a lone series after its strategy gives it that strategy's colour and marker.
        strategies = set(table.get("strategies", []))
        return {strategies.pop() if len(strategies) == 1 else None: table}
    has_order = getattr(table[series].dtype, "ordered", False)
    return dict(iter(table.groupby(series, sort=has_order, observed=True)))


def with_fair(table: pd.DataFrame, fair: float | str | None) -> pd.DataFrame:
    """Put the value under fair play, given as a number or a column, in the column `fair`."""
    if fair is None:
        return table
    if not (fair in table if isinstance(fair, str) else isinstance(fair, int | float | np.number)):
        raise ValueError(f"fair must be a number or a column, got {quoted(fair)}")
    return table.assign(fair=table[fair] if isinstance(fair, str) else float(fair))


def margins(table: pd.DataFrame) -> pd.Series:
    """Return the longer side of each interval, NaN where there is none."""
    if "low" not in table:
        return pd.Series(np.nan, index=table.index)
    return np.maximum(table["high"] - table["value"], table["value"] - table["low"])


def is_difference(table: pd.DataFrame) -> bool:
    return "baseline" in table and bool(table["baseline"].notna().all())


def numbers_of(table: pd.DataFrame, percent: bool | str | None, decimals: int | None) -> Numbers:
    if percent is None:
        percent = "statistic" in table and set(table["statistic"]) <= SHARES
    if isinstance(percent, str) and percent != "points":
        raise ValueError(f"percent must be true, false or 'points', got {quoted(percent)}")
    in_points = percent == "points"
    numbers = Numbers(in_points or flag("percent", percent), in_points or is_difference(table))
    if decimals is not None:
        return replace(numbers, decimals=whole_number("decimals", decimals, 0, 12))
    return numbers.suited_to(table["value"], margins(table))


def value_label(table: pd.DataFrame, numbers: Numbers, given: str | None = None) -> str:
    """Name the values, with their unit if the ticks do not show it."""
    label = given
    if label is None:
        statistics = set(table.get("statistic", []))
        label = column_in_words(statistics.pop()) if len(statistics) == 1 else "Value"
        if is_difference(table):
            first, *others = in_words(table, "baseline", None).values()
            label += ", difference" + ("" if others else f" from “{first}”")
    has_unit = not numbers.unit or not label or "point" in label.lower()
    return label if has_unit else f"{label} ({numbers.unit})"


def entries(table: pd.DataFrame, column: str) -> list[str]:
    """Return a column's different values, also under the names that a merge gives it."""
    cells = (cell for suffix in ("", "_x", "_y") for cell in table.get(column + suffix, []))
    whole = (int(cell) if isinstance(cell, float) and cell.is_integer() else cell for cell in cells)
    return list(dict.fromkeys(str(cell) for cell in whole if pd.notna(cell) and cell != ""))


def players_of(table: pd.DataFrame) -> list[str]:
    names = [name for each in entries(table, "strategies") for name in _STRATEGY.findall(each)]
    return list(dict.fromkeys(names or entries(table, "strategy") + entries(table, "against")))


def sample_size(table: pd.DataFrame) -> str:
    sizes = [int(n) for n in entries(table, "n") if n.isdigit()]
    ends = dict.fromkeys(f"{n:,}" for n in (min(sizes), max(sizes))) if sizes else ()
    return " to ".join(ends)


def footnote(table: pd.DataFrame, intervals: str = "95% intervals") -> str:
    """Say in a line what the estimates rest on."""
    players = players_of(table)
    counts = Counter(name.partition("(")[0] for name in players)
    kinds = [kind if count == 1 else f"{count} kinds of {kind}" for kind, count in counts.items()]
    parts: Iterable[str] = (
        intervals if margins(table).notna().any() else "",
        f"n = {size}" if (size := sample_size(table)) else "",
        f"players: {', '.join(players if len(players) <= 2 else kinds)}" if players else "",
    )
    text = "; ".join(filter(None, parts))
    return printable(text[:1].upper() + text[1:] if not text.startswith("n =") else text)


@dataclass(frozen=True, repr=False)
class Sheet:
    """A table of text, whose first `named` columns hold labels and the others numbers."""

    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    title: str = ""
    note: str = ""
    named: int = 1

    def __repr__(self) -> str:
        rows = [self.headings, *self.rows]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = [
            "  ".join(
                cell.ljust(width) if place < self.named else cell.rjust(width)
                for place, (cell, width) in enumerate(zip(row, widths, strict=True))
            )
            for row in rows
        ]
        # Windows writes to a file or a pipe in an encoding that lacks the minus sign.
        return "\n".join(filter(None, [self.title, *lines, self.note])).replace("−", "-")

    def _repr_html_(self) -> str:
        def line(tag: str, cells: Sequence[str]) -> str:
            return f"<tr>{''.join(self._cell(tag, *each) for each in enumerate(cells))}</tr>"

        title = self.title and f"<p><b>{escape(self.title)}</b></p>"
        note = self.note and f'<p style="{_FAINT};margin:0.4em 0 1em">{escape(self.note)}</p>'
        body = "".join(line("td", row) for row in self.rows)
        return (
            f'<div style="overflow-x:auto">{title}<table style="border-collapse:collapse;margin:0;'
            f'font-variant-numeric:tabular-nums"><thead>{line("th", self.headings)}</thead>'
            f"<tbody>{body}</tbody></table>{note}</div>"
        )

    def _cell(self, tag: str, place: int, text: str) -> str:
        if place < self.named or tag == "th":
            side = "left" if place < self.named else "right"
            side += ";white-space:nowrap" * (tag == "td" and len(text) <= _SHORT_LABEL)
            return f'<{tag} style="{_CELL}{side}">{escape(text)}</{tag}>'
        value, sign, margin = map(escape, text.partition("±"))
        faint = f'<span style="{_FAINT}">±{margin}</span>' if sign else ""
        return f'<td style="{_CELL}right;white-space:nowrap">{value}{faint}</td>'


class Tabled:
    """A result that shows as its sheets and notes: as text, or as HTML in a notebook."""

    def _sheets(self) -> Iterable[Sheet]:
        raise NotImplementedError

    def _notes(self) -> Iterable[str]:
        return ()

    def __repr__(self) -> str:
        return "\n".join(["\n\n".join(map(repr, self._sheets())), *self._notes()])

    def _repr_html_(self) -> str:
        notes = "".join(f"<p>{escape(note)}</p>" for note in self._notes())
        return "".join(sheet._repr_html_() for sheet in self._sheets()) + notes


def sheet_of(
    table: pd.DataFrame,
    rows: str,
    columns: str | None,
    percent: bool | str | list[str] | None = None,
    decimals: int | None = None,
    names: Names | None = None,
    *,
    title: str | None = None,
    note: str | None = None,
) -> Sheet:
    """Lay out a checked tidy table. Each column is rounded by itself."""
    labels, groups = in_words(table, rows, names), split(table, columns)
    shown = in_words(table, columns, names) if columns else {}
    headings, cells = [column_in_words(rows)], []
    for label, group in groups.items():
        is_share = (label in percent or None) if isinstance(percent, list) else percent
        # Where each row is another statistic, each is rounded by itself too.
        parts = [row for _, row in group.groupby(level=0)] if rows == "statistic" else [group]
        texts = {}
        for part in parts:
            numbers = numbers_of(part, is_share, decimals)
            unit = " pp" * bool(numbers.unit and rows == "statistic")
            for row, value, margin in zip(part[rows], part["value"], margins(part), strict=True):
                texts[row] = f"{numbers.value(value)}{unit} {numbers.margin(margin)}".strip()
        heading = shown.get(label) if columns else value_label(group, numbers)
        in_points = numbers.unit and columns and rows != "statistic"
        headings.append(f"{heading} ({numbers.unit})" if in_points else str(heading))
        cells.append(texts)
    body = [[text, *(column.get(label, "") for column in cells)] for label, text in labels.items()]
    note = footnote(table, "± is the 95% interval") if note is None else note
    return Sheet(headings, body, printable(title or ""), printable(note))


def html_of(table: pd.DataFrame, rows: str, columns: str, title: str) -> str:
    """Show a result's estimates in Jupyter, as pandas does if there are too many to lay out."""
    if max(table[rows].nunique(), table[columns].nunique()) > MAX_LABELS:
        return f"<p><b>{escape(title)}</b></p>{table.to_html(index=False, max_rows=20)}"
    return sheet_of(checked_table(table, rows, columns), rows, columns, title=title)._repr_html_()
