"""What a picture shows, as plain data, and the colours that it is shown in."""

from typing import NamedTuple

FROM_RACK = "+"
MOVED = "↔"  # within its set, or from one that the picture does not name

# Tiles keep their own pale face on any theme, so one set of inks serves light and dark.
FACE, NEW_FACE, MOVED_FACE, EDGE, OUTLINE = "#ffe", "#fea", "#def", "#887", "#111"
INK_AND_PAPER = {False: ("#111", "#fff"), True: ("#eee", "#111")}  # by whether the page is dark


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
