"""What a picture shows, as plain data, and its boxes and words on a sheet or in SVG."""

import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import escape
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

FROM_RACK = "+"
MOVED = "↔"  # within its set, or from one that the picture does not name

# Tiles keep their own pale face on any theme, so one set of inks serves light and dark.
FACE, NEW_FACE, MOVED_FACE, EDGE, OUTLINE = "#ffe", "#fea", "#def", "#887", "#111"
INK_AND_PAPER = {False: ("#111", "#fff"), True: ("#eee", "#111")}  # by whether the page is dark

_TILE_WIDTH, _TILE_HEIGHT = 30, 42
ACROSS, DOWN = _TILE_WIDTH + 2, _TILE_HEIGHT + 2  # from one tile to the next
_BETWEEN_SETS, _BETWEEN_LINES, MARGIN, _TAG_WIDTH = 16, 12, 6, 14
_TEXT_SIZE, _TITLE_SIZE = 13, 15
_LETTER_WIDTH = {False: 0.58, True: 0.68}  # of the font's size, plain and bold, erring on the wide
_BADGE = 14


class Look(NamedTuple):
    """How one colour, or one kind of joker, is told from the others."""

    ink: str
    sign: str  # printed under the number, for those who cannot tell the inks apart
    swatch: str = ""  # a character that has the colour by itself


LOOKS = {
    "R": Look("#b12", "●R", "🔴"),
    "B": Look("#06c", "■B", "🔵"),
    "K": Look("#111", "▲K", "⚫"),
    "O": Look("#c70", "◆O", "🟠"),
    "G": Look("#075", "✚G", "🟢"),
    "P": Look("#83a", "▼P", "🟣"),
    "J": Look("#111", "★"),
    "D": Look("#111", "★★"),
    "C": Look("#111", "⇄"),
    "M": Look("#111", "▷◁"),
    "F": Look("#111", "☆"),
}


class Face(NamedTuple):
    """One tile. Its `note`, a suit or a joker's meaning, takes the place of its look's sign."""

    look: str
    text: str
    spoken: str
    note: str = ""
    mark: str = ""  # FROM_RACK, MOVED, or the tag of the set that it came from

    @property
    def background(self) -> str:
        return NEW_FACE if self.mark == FROM_RACK else MOVED_FACE if self.mark else FACE


class Block(NamedTuple):
    """A rack, a set, or a cluster of crossing sets, in which None is a gap."""

    rows: tuple[tuple[Face | None, ...], ...]
    spoken: str
    tag: str = ""
    is_grid: bool = False

    def faces(self) -> Iterator[tuple[int, int, Face]]:
        """Yield each tile with its column and row."""
        return ((x, y, f) for y, row in enumerate(self.rows) for x, f in enumerate(row) if f)

    def wrapped(self, columns: int) -> "Block":
        (row,) = self.rows
        rows = tuple(row[start : start + columns] for start in range(0, len(row), columns))
        return self._replace(rows=rows)


class Section(NamedTuple):
    """A labelled line of blocks. A table's sets are `underlined`, to part them at a glance."""

    label: str
    blocks: tuple[Block, ...]
    underlined: bool = False

    @property
    def empty_text(self) -> str:
        return "no sets" if self.underlined else "no tiles"


class Scene(NamedTuple):
    sections: tuple[Section, ...]
    title: str = ""
    lines: tuple[str, ...] = ()  # sentences under the title


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    radius: float
    fill: str
    edge: str
    thickness: float = 1
    dashed: bool = False


class Words(NamedTuple):
    """Text on a baseline. With no `color` it takes that of the page's own text."""

    x: float
    y: float
    text: str
    size: float
    color: str = ""
    bold: bool = True
    centred: bool = True


@dataclass
class Sheet:
    width: float = 0
    height: float = MARGIN
    boxes: list[Box] = field(default_factory=list)
    words: list[Words] = field(default_factory=list)


def lay_out(scene: Scene, columns: int) -> Sheet:
    """Return the sheet of a scene, whose lines wrap after about `columns` tiles."""
    sheet = Sheet()
    write(sheet, scene.title, columns, size=_TITLE_SIZE, bold=True)
    for line in scene.lines:
        write(sheet, line, columns)
    for section in scene.sections:
        _place_section(sheet, section, columns)
    sheet.width += MARGIN
    return sheet


def write(
    sheet: Sheet, text: str, columns: int, *, size: int = _TEXT_SIZE, bold: bool = False
) -> None:
    """Add a paragraph at the foot of the sheet."""
    printable = "".join(char if char.isprintable() else " " for char in text)
    letter = size * _LETTER_WIDTH[bold]
    for line in textwrap.wrap(printable, max(20, int(columns * ACROSS / letter))):
        sheet.words.append(Words(MARGIN, sheet.height + size, line, size, "", bold, False))
        sheet.width = max(sheet.width, MARGIN + letter * len(line))
        sheet.height += size + 6


def _place_section(sheet: Sheet, section: Section, columns: int) -> None:
    write(sheet, section.label, columns)
    if not section.blocks:
        write(sheet, f"({section.empty_text})", columns)
        return
    x, top, bottom = MARGIN, sheet.height + MARGIN, sheet.height
    for block in section.blocks:
        block = block if section.underlined else block.wrapped(columns)
        width = len(block.rows[0]) * ACROSS + _TAG_WIDTH * bool(block.tag)
        if x > MARGIN and x + width > MARGIN + columns * ACROSS:
            x, top = MARGIN, int(bottom) + _BETWEEN_LINES
        left = x + _TAG_WIDTH * bool(block.tag)
        if block.tag:
            sheet.words.append(Words(x + 5, top + 26, block.tag, _TEXT_SIZE))
        for across, down, face in block.faces():
            place_face(sheet, face, left + across * ACROSS, top + down * DOWN)
        sheet.width, bottom = max(sheet.width, x + width), max(bottom, top + len(block.rows) * DOWN)
        x += width + _BETWEEN_SETS
    sheet.height = bottom + MARGIN


def place_face(sheet: Sheet, face: Face, x: float, y: float) -> None:
    look, middle = LOOKS[face.look], x + _TILE_WIDTH / 2
    edge = (OUTLINE, 1.6, face.mark != FROM_RACK) if face.mark else (EDGE, 1, False)
    sheet.boxes.append(Box(x, y, _TILE_WIDTH, _TILE_HEIGHT, 5, face.background, *edge))
    note_size = 10 if not face.note else 16 if len(face.note) == 1 else 8
    sheet.words += [
        Words(middle, y + 22, face.text, 17, look.ink),
        Words(middle, y + 36, face.note or look.sign, note_size, look.ink),
    ]
    if face.mark:
        left, top = x + _TILE_WIDTH - _BADGE + 1, y - _BADGE / 2
        sheet.boxes.append(Box(left, top, _BADGE, _BADGE, _BADGE / 2, OUTLINE, "#fff"))
        sheet.words.append(Words(left + _BADGE / 2, y + 3.5, face.mark, 10, "#fff"))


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
    parts, font = list(map(_rect, sheet.boxes)), attrgetter("size", "color", "bold", "centred")
    for (size, color, bold, centred), group in groupby(sorted(sheet.words, key=font), font):
        style = ' font-weight="bold"' * bold + ' text-anchor="middle"' * centred
        texts = "".join(f'<text x="{w.x:g}" y="{w.y:g}">{escape(w.text)}</text>' for w in group)
        parts.append(f'<g font-size="{size:g}" fill="{color or ink}"{style}>{texts}</g>')
    return parts


def _rect(box: Box) -> str:
    thick = f' stroke-width="{box.thickness:g}"' * (box.thickness != 1)
    dashes = ' stroke-dasharray="4 2"' * box.dashed
    return (
        f'<rect x="{box.x:g}" y="{box.y:g}" width="{box.width:g}" height="{box.height:g}" '
        f'rx="{box.radius:g}" fill="{box.fill}" stroke="{box.edge}"{thick}{dashes}/>'
    )
