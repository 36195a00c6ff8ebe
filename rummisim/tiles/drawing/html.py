"""Scenes as HTML, with no script and no images.

A tile is a <kbd> that holds its name as text, and its colour three times over. The style sheet
draws it in full. An untrusted notebook loses the sheet, but keeps the colours of a `style`
attribute. A site that drops those too still shows the coloured circle in the text.
"""

import base64
import io
import re
from html import escape
from itertools import compress
from typing import Any

from rummisim.tiles.drawing import scene
from rummisim.tiles.drawing.scene import EDGE, FACE, LOOKS, OUTLINE, Block, Face, Scene, Section

_NOT_EMOJI = "\ufe0e"
_FONT = "system-ui,sans-serif"

# Each rule is sent only with a picture that has the text which it is listed under.
_RULES = {
    "<kbd": {
        ".set": "display:flex;flex-wrap:wrap;gap:8px 2px;padding:7px 0 4px",
        ".set kbd": "display:flex;flex-direction:column;align-items:center;justify-content:center;"
        "position:relative;box-sizing:border-box;width:30px;height:42px;margin:0;padding:0;"
        f"border:1px solid {EDGE};border-radius:5px;box-shadow:none;background:{FACE};"
        f"font:700 18px/20px {_FONT};white-space:nowrap",
        ".set kbd::after": "font-size:11px;line-height:13px",
        "kbd b": "display:none",
    },
    '"row"': {
        ".row": "display:flex;flex-wrap:wrap;align-items:flex-start;gap:0 16px;margin:0",
        ".row .set": "border-bottom:2px solid #8888;margin-bottom:3px",
    },
    '"label"': {".label": "margin-top:6px;font-size:90%;opacity:.8"},
    '"tag"': {".tag": "align-self:center;margin-right:3px"},
    "<small": {
        ".set kbd:has(small)::after": "content:none",
        ".set kbd small": "font-size:17px;line-height:16px",
    },
    " worded": {
        ".set kbd.worded": "width:38px",
        ".set kbd.worded small": "font-size:11px;letter-spacing:-.5px",
    },
    " new": {".set kbd.new": f"top:-3px;border:2px solid {OUTLINE};background:{scene.NEW_FACE}"},
    " moved": {".set kbd.moved": f"border:2px dashed {OUTLINE};background:{scene.MOVED_FACE}"},
    "<sup": {
        "kbd sup": "position:absolute;top:-7px;right:-3px;min-width:13px;z-index:1;"
        f"border:1px solid #fff;border-radius:8px;background:{OUTLINE};color:#fff;"
        f"font:700 11px/13px {_FONT};text-align:center"
    },
    "<table": {
        ".set:has(table)": "max-width:100%;overflow-x:auto",
        ".set table": "margin:0;border:0;border-collapse:collapse;table-layout:auto",
        ".set table :is(tbody,tr,td):nth-child(n)": "border:0;padding:1px;background:none",
    },
    "<details": {
        "details": "border-top:1px solid #8885;padding:3px 0",
        "details>div": "margin-left:1em",
        "summary": "display:list-item;cursor:pointer",
    },
} | {
    f'<kbd class="{name}': {
        f".set kbd.{name}": f"color:{look.ink}",
        f"kbd.{name}::after": f'content:"{look.sign}"',
    }
    for name, look in LOOKS.items()
}
_INLINE_COLORS = re.compile(r'(<kbd class="[^"]*") style="[^"]*"')
_DOCUMENT = """<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark"><title>{title}</title>
<style>{style}</style></head><body>{body}</body></html>
"""
_PLAIN = f"body{{font:16px {_FONT};max-width:74em;margin:8px auto;padding:0 8px}}"


def document(title: str, body: str, style: str = _PLAIN) -> str:
    """Return a web page that needs no other file."""
    return _DOCUMENT.format(title=escape(title), style=style, body=body)


def page(body: str) -> str:
    """Return a whole picture: `body`, with as much of the style sheet as it needs."""
    needed = [sign in body for sign in _RULES]
    # Every sheet applies to the whole notebook, so each selection of rules has a class of its own.
    name = f"rs{sum(need << bit for bit, need in enumerate(needed)):x}"
    style = f".{name}{{line-height:1.4;text-align:left;overflow-wrap:anywhere}}" + "".join(
        f".{name} {selector}{{{properties}}}"
        for rules in compress(_RULES.values(), needed)
        for selector, properties in rules.items()
    )
    # The last two classes keep MathJax from reading a title's dollar signs as mathematics.
    return f'<div class="{name} tex2jax_ignore mathjax_ignore"><style>{style}</style>{body}</div>'


def picture(scene: Scene) -> str:
    return page(scene_html(scene))


def scene_html(scene: Scene) -> str:
    title = title_html(scene.title) if scene.title else ""
    lines = "".join(f"<div>{escape(line)}</div>" for line in scene.lines)
    return title + lines + "".join(map(section_html, scene.sections))


def title_html(title: str) -> str:
    return f"<div><b>{escape(title)}</b></div>"


def label_html(label: str) -> str:
    return f'<div class="label">{escape(label)}</div>' if label else ""


def figure_html(figure: Any, description: str, style: str, dpi: int) -> str:
    """Return a matplotlib figure as an image that needs no other file."""
    figure.savefig(content := io.BytesIO(), format="png", dpi=dpi, facecolor="white")
    source = f"data:image/png;base64,{base64.b64encode(content.getvalue()).decode()}"
    return f'<img alt="{escape(description)}" style="{style}" src="{source}">'


def fold_scene(summary: str, scene: Scene, *, is_open: bool = False) -> str:
    return fold_html(escape(summary), scene_html(scene), is_open=is_open)


def fold_html(summary: str, body: str, *, is_open: bool) -> str:
    """Return a line of HTML that unfolds. What it hides saves bytes by having no inline colours."""
    if is_open:
        return f"<details open><summary>{summary}</summary>{body}</details>"
    plain = _INLINE_COLORS.sub(r"\1", body)
    return f"<details><summary>{summary}</summary>{plain}</details>"


def section_html(section: Section) -> str:
    blocks = "".join(map(_block, section.blocks))
    if not blocks:
        blocks = f"<div><i>{section.empty_text}</i></div>"
    elif section.underlined:
        blocks = f'<div class="row">{blocks}</div>'
    return label_html(section.label) + blocks


def _block(block: Block) -> str:
    if block.is_grid:  # An HTML table stays a grid where the style sheet is lost.
        rows = ("".join(f"<td>{_face(face)}</td>" for face in row) for row in block.rows)
        faces = f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"
    else:
        faces = " ".join(map(_face, block.rows[0]))
    tag = f'<span class="tag">{block.tag}</span> ' if block.tag else ""
    return f'<div class="set" role="img" aria-label="{block.spoken}">{tag}{faces}</div>'


def _face(face: Face | None) -> str:
    if face is None:
        return ""
    look, classes, text = LOOKS[face.look], face.look, face.text
    if len(face.note) > 1:
        classes, text = f"{classes} worded", f"{text}<small>{face.note}</small>"
    elif face.note:
        text += f"<small>{face.note}{_NOT_EMOJI}</small>"
    elif look.swatch:
        text = f"<b>{look.swatch}{face.look}</b>{text}"
    if face.mark:
        classes += " new" if face.mark == scene.FROM_RACK else " moved"
        text += f"<sup>{face.mark}</sup>"
    colors = f"color:{look.ink};background:{face.background}"
    return f'<kbd class="{classes}" style="{colors}">{text}</kbd>'
