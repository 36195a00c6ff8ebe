"""A sheet as SVG, with its words kept as text."""

from html import escape
from itertools import groupby

from rummisim.tiles.drawing.scene import Box, Sheet, Words


def svg(sheet: Sheet, *, description: str, ink: str, paper: str) -> str:
    """Return a whole file. The `description` is for screen readers."""
    size = f"{sheet.width:.0f}", f"{sheet.height:.0f}"
    spoken = "".join(filter(str.isprintable, description))
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{size[0]}" height="{size[1]}" '
        f'viewBox="0 0 {" ".join(size)}" role="img" aria-label="{escape(spoken)}" '
        'font-family="DejaVu Sans,system-ui,sans-serif">',
        f'<rect width="100%" height="100%" fill="{paper}"/>',
    ]
    return "\n".join([*parts, *elements(sheet, ink), "</svg>\n"])


def elements(sheet: Sheet, ink: str) -> list[str]:
    """Return the markup of the sheet's boxes, and then of its words in each font."""
    parts = list(map(_rect, sheet.boxes))
    for (size, color, bold, centred), group in groupby(sorted(sheet.words, key=_font), _font):
        style = ' font-weight="bold"' * bold + ' text-anchor="middle"' * centred
        texts = "".join(f'<text x="{w.x:g}" y="{w.y:g}">{escape(w.text)}</text>' for w in group)
        parts.append(f'<g font-size="{size:g}" fill="{color or ink}"{style}>{texts}</g>')
    return parts


def _font(words: Words) -> tuple[float, str, bool, bool]:
    return words.size, words.color, words.bold, words.centred


def _rect(box: Box) -> str:
    thick = f' stroke-width="{box.thickness:g}"' * (box.thickness != 1)
    dashes = ' stroke-dasharray="4 2"' * box.dashed
    return (
        f'<rect x="{box.x:g}" y="{box.y:g}" width="{box.width:g}" height="{box.height:g}" '
        f'rx="{box.radius:g}" fill="{box.fill}" stroke="{box.edge}"{thick}{dashes}/>'
    )
