"""Writing the report's sections as one self-contained piece of HTML, or as text."""

import base64
import io
import os
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from pathlib import Path

from rummisim._base.checks import flag
from rummisim._base.files import as_path, reporting
from rummisim._base.words import printable
from rummisim.estimates.sheets import Sheet
from rummisim.plots._layout import figure_of, unseen_axes
from rummisim.plots._style import styled
from rummisim.studies import Findings
from rummisim.studies.report_sections import SECTIONS, Block, Figure, Topic
from rummisim.studies.report_words import the_columns, the_player, the_rules

_MARK = "<title>Report: "  # by which a file is known to be an earlier report
_DPI = 220
_WIDTH = 46  # em
_DOCUMENT = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title}</title>
<style>body {{ font: 16px/1.5 system-ui, sans-serif; color: #1a1a1a; background: white;
max-width: {width}em; margin: 2em auto; padding: 0 1em }} h2 {{ margin-top: 2em }}
table {{ font-size: 0.9em }}</style>
</head><body>{body}</body></html>
"""


def document(title: str, body: str) -> str:
    return _DOCUMENT.format(title=escape(title), width=_WIDTH, body=body)


def as_html(title: str, basis: str, studies: Mapping[str, Findings], is_across: bool) -> str:
    parts = [f"<h1>{escape(title)}</h1><p>{escape(basis)}</p>"]
    for heading, blocks in _sections(studies, is_across):
        parts.append(f"<h2>{heading}</h2>")
        for block in blocks:
            if isinstance(block, str):
                parts.append(f"<p>{escape(block)}</p>")
            else:
                parts.append(_image(block) if isinstance(block, Figure) else block._repr_html_())
    return f'<div style="max-width:{_WIDTH}em">{"".join(parts)}</div>'


def as_text(title: str, basis: str, studies: Mapping[str, Findings], is_across: bool) -> str:
    parts = [title, basis]
    for heading, blocks in _sections(studies, is_across):
        shown = (block for block in blocks if isinstance(block, str | Sheet))
        parts += [heading.upper(), *map(str, shown)]
    return "\n\n".join(parts)


def _sections(
    studies: Mapping[str, Findings], is_across: bool
) -> Iterator[tuple[str, Iterable[Block]]]:
    first = next(iter(studies.values()))
    yield "The rules", [the_rules(first.rules)]
    yield "The players", [printable(the_player(player, first.rules)) for player in first._players]
    explained: set[str] = set()
    for heading, topics in SECTIONS.items():
        yield heading, _blocks(topics, studies, explained, is_across)


def _blocks(
    topics: list[Topic], studies: Mapping[str, Findings], explained: set[str], is_across: bool
) -> Iterator[Block]:
    reasons = [studies[topic.study].skipped.get(topic.table) for topic in topics]
    if all(reasons):
        yield f"Does not apply. {' '.join(map(str, dict.fromkeys(reasons)))}"
        return
    for topic, reason in zip(topics, reasons, strict=True):
        if reason:
            yield f"{topic.name}: does not apply. {reason}"
        else:
            study = studies[topic.study]
            table, rules = study[topic.table], study.rules
            table = table[~table["statistic"].isin(topic.unshown)]
            new = [name for name in table["statistic"].unique() if name not in explained]
            explained.update(new)
            yield f"{topic.method} {the_columns(new, rules)}".strip()
            is_ranged = is_across and "strategy" in table
            yield from (topic.ranges if is_ranged else topic.blocks)(table, rules)
            yield from map(printable, study.left_out.get(topic.table, ()))


def _image(figure: Figure) -> str:
    page = figure_of(figure.draw(title=figure.title, ax=unseen_axes()))
    content = io.BytesIO()
    with styled():
        page.savefig(content, format="png", dpi=_DPI)
    source = f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
    size = "width:100%;max-width:42em"
    return f'<p><img alt="{escape(figure.title)}" style="{size}" src="{source}"></p>'


def checked_target(path: str | os.PathLike[str], overwrite: bool) -> Path:
    target, overwrite = as_path(path), flag("overwrite", overwrite)
    if target.is_dir():
        raise ValueError(f"{target} is a folder; name a file, as in report.html")
    if target.exists() and not overwrite:
        with reporting("read", target), target.open("rb") as file:
            if _MARK.encode() not in file.read(500):
                raise ValueError(f"{target} is not a report; to replace it, use overwrite")
    return target
