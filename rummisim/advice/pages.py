"""Tables and paragraphs for advice and reviews, as text and as HTML that fits a phone."""

from collections.abc import Sequence
from html import escape

Cell = tuple[str, str]  # a figure or a name, and the small print that goes with it
_CELL = "padding:3px 8px 3px 0;text-align:left;vertical-align:top;overflow-wrap:break-word"


def table_lines(heads: Sequence[str], rows: Sequence[Sequence[Cell]]) -> list[str]:
    texts = [heads, *([text + f" ({note})" * bool(note) for text, note in row] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*texts, strict=True)]
    return ["  ".join(map(str.ljust, row, widths)).rstrip() for row in texts]


def table_html(heads: Sequence[str], rows: Sequence[Sequence[Cell]]) -> str:
    """The small print goes under its figure, which keeps the columns narrow."""
    lines = ["".join(f'<th style="{_CELL}">{escape(head)}</th>' for head in heads)]
    lines += [
        "".join(
            f'<td style="{_CELL}">{escape(text)}<br><small>{escape(note)}</small></td>'
            for text, note in row
        )
        for row in rows
    ]
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return f'<table style="margin:.5em 0;table-layout:auto;max-width:100%">{body}</table>'


def paragraph(text: str) -> str:
    return f'<p style="margin:.5em 0;max-width:44em">{escape(text)}</p>'


def between(low: float, high: float, spec: str) -> str:
    return f"{low:{spec}} to {high:{spec}}"
