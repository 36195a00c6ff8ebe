"""Estimates as a table in HTML or text. Styles are inline, so they survive any page."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape

import pandas as pd

from rummisim._base.words import column_in_words, printable
from rummisim.estimates import tidy

_CELL = "padding:0.3em 0.8em;border-bottom:1px solid #8884;vertical-align:bottom;text-align:"
_SHORT_LABEL = 28  # letters; a longer one may wrap
_FAINT = "opacity:0.7;font-size:0.85em"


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

        title = f"<p><b>{escape(self.title)}</b></p>" if self.title else ""
        note = (
            f'<p style="{_FAINT};margin:0.4em 0 1em">{escape(self.note)}</p>' if self.note else ""
        )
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
    """A result that shows as its sheets: as text when printed, and as HTML in a notebook."""

    def _sheets(self) -> Iterable[Sheet]:
        raise NotImplementedError

    def __repr__(self) -> str:
        return "\n\n".join(map(repr, self._sheets()))

    def _repr_html_(self) -> str:
        return "".join(sheet._repr_html_() for sheet in self._sheets())


def sheet_of(
    table: pd.DataFrame,
    rows: str,
    columns: str | None,
    percent: bool | str | list[str] | None = None,
    decimals: int | None = None,
    names: tidy.Names | None = None,
    *,
    title: str | None = None,
    note: str | None = None,
) -> Sheet:
    """Lay out a checked tidy table. Each column is rounded by itself."""
    labels, groups = tidy.in_words(table, rows, names), tidy.split(table, columns)
    shown = tidy.in_words(table, columns, names) if columns else {}
    headings, cells = [column_in_words(rows)], []
    for label, group in groups.items():
        is_share = (label in percent or None) if isinstance(percent, list) else percent
        # Where each row is another statistic, each is rounded by itself too.
        parts = [row for _, row in group.groupby(level=0)] if rows == "statistic" else [group]
        texts = {}
        for part in parts:
            numbers = tidy.numbers_of(part, is_share, decimals)
            unit = " pp" * bool(numbers.unit and rows == "statistic")
            for row, value, margin in zip(
                part[rows], part["value"], tidy.margins(part), strict=True
            ):
                texts[row] = f"{numbers.value(value)}{unit} {numbers.margin(margin)}".strip()
        heading = shown.get(label) if columns else tidy.value_label(group, numbers)
        in_points = numbers.unit and columns and rows != "statistic"
        headings.append(f"{heading} ({numbers.unit})" if in_points else str(heading))
        cells.append(texts)
    body = [[text, *(column.get(label, "") for column in cells)] for label, text in labels.items()]
    note = tidy.footnote(table, "± is the 95% interval") if note is None else note
    return Sheet(headings, body, printable(title or ""), printable(note))


def html_of(table: pd.DataFrame, rows: str, columns: str, title: str) -> str:
    """Show a result's estimates in Jupyter, as pandas does if there are too many to lay out."""
    if max(table[rows].nunique(), table[columns].nunique()) > tidy.MAX_LABELS:
        return f"<p><b>{escape(title)}</b></p>{table.to_html(index=False, max_rows=20)}"
    checked = tidy.checked_table(table, rows, columns)
    return sheet_of(checked, rows, columns, title=title)._repr_html_()
