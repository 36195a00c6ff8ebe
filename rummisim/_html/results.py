"""Each kind of result as Jupyter shows it."""

from functools import singledispatch
from html import escape

import pandas as pd

from rummisim._analysis import tidy
from rummisim._html.tables import Sheet, sheet_of
from rummisim._words import column_in_words
from rummisim.comparisons import Comparison
from rummisim.designs import Designs
from rummisim.matches import Matches
from rummisim.tournaments import Tournament


@singledispatch
def as_html(result: object) -> str:
    return f"<pre>{escape(repr(result))}</pre>"


@as_html.register
def _comparison(result: Comparison) -> str:
    html = _table(result.estimates, "arm", "statistic", _heading(result))
    if len(result.differences):
        (baseline,) = tidy.in_words(result.differences, "baseline", None).values()
        html += _table(result.differences, "arm", "statistic", f"Difference from “{baseline}”")
    return html


@as_html.register
def _tournament(result: Tournament) -> str:
    better = " (lower is better)" * result.rules.lowest_wins
    tables = (
        _table(
            rows,
            "strategy",
            "against",
            f"{column_in_words(name)}{better * (name == 'score')} against each column",
        )
        for name, rows in result.estimates.groupby("statistic", sort=False)
    )
    heading = ". ".join(repr(result).splitlines()[:2])
    return f"<p>{escape(heading)}</p>{''.join(tables)}"


@as_html.register
def _matches(result: Matches) -> str:
    return _table(result.summary(), "strategy", "statistic", _heading(result))


@as_html.register
def _designs(result: Designs) -> str:
    table = result.confirmed.drop_duplicates(["arm", "statistic"])
    sheet = sheet_of(tidy.checked_table(table, "arm", "statistic"), "arm", "statistic")
    verdicts = table.drop_duplicates("arm")["overall"]
    rows = [[*row, verdict] for row, verdict in zip(sheet.rows, verdicts, strict=True)]
    targets = "; ".join(dict.fromkeys(result.confirmed["target"]))
    shown = Sheet([*sheet.headings, targets], rows, _heading(result), sheet.note)._repr_html_()
    return shown + "".join(f"<p>{escape(note)}</p>" for note in result._notes())


def _heading(result: object) -> str:
    return repr(result).splitlines()[0]


def _table(table: pd.DataFrame, rows: str, columns: str, title: str) -> str:
    if max(table[rows].nunique(), table[columns].nunique()) > tidy.MAX_LABELS:
        return f"<p><b>{escape(title)}</b></p>{table.to_html(index=False, max_rows=20)}"
    checked = tidy.checked_table(table, rows, columns)
    return sheet_of(checked, rows, columns, title=title)._repr_html_()
