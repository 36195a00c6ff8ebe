"""A film as an animated GIF. Pillow draws it, since matplotlib would take most of a minute."""

import io
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import matplotlib
from PIL import Image, ImageDraw, ImageFont

from rummisim._base.checks import shortened
from rummisim.tiles.drawing import scene
from rummisim.tiles.drawing.frames import BAR, LINE, Board, Frame, boards_of
from rummisim.tiles.drawing.scene import ACROSS, INK_AND_PAPER, MARGIN, Box, Sheet, Words, write

_SHARPNESS = 2  # drawn this much too large and then shrunk, for smooth edges
_LABEL, _GUTTER = 22, 20
_LABEL_LETTERS, _BAR_WIDTH, _CHANCE_WIDTH = 36, 100, 130
_PAUSE_AT_END = 3  # in frames


def gif(frames: Sequence[Frame], title: str, note: str, *, dark: bool, seconds: float) -> bytes:
    sheets = list(_sheets(frames, title, note))
    size = int(sheets[0].width), int(max(sheet.height for sheet in sheets))
    # With one palette for all, the file need hold only what changes from frame to frame.
    samples = Image.new("RGB", (size[0], 3 * size[1]))
    for place, sheet in enumerate([sheets[0], sheets[len(sheets) // 2], sheets[-1]]):
        samples.paste(_painted(sheet, size, dark), (0, place * size[1]))
    palette = samples.quantize(255, Image.Quantize.MAXCOVERAGE)
    first, *rest = (
        _painted(sheet, size, dark).quantize(palette=palette, dither=Image.Dither.NONE)
        for sheet in sheets
    )
    times = [1000 * seconds] * len(rest) + [1000 * seconds * _PAUSE_AT_END]
    content = io.BytesIO()
    first.save(content, "GIF", save_all=True, append_images=rest, duration=times, loop=0)
    return content.getvalue()


def _sheets(frames: Sequence[Frame], title: str, note: str) -> Iterator[Sheet]:
    """Yield the frames with the racks on the left. The longest words set every part's place."""
    boards, seats = boards_of(frames), len(frames[0].seats)
    right = MARGIN + boards[0].width + _GUTTER
    width = right + max(board.width for board in boards[seats:]) + MARGIN
    sheets, columns = [Sheet() for _ in frames], width // ACROSS
    for sheet, frame in zip(sheets, frames, strict=True):
        write(sheet, title, columns, size=15, bold=True)
        write(sheet, note, columns, size=11)
        write(sheet, frame.title, columns, size=15)
    top = max(sheet.height for sheet in sheets)
    for now, (sheet, frame) in enumerate(zip(sheets, frames, strict=True)):
        ends = {MARGIN: top, right: top}
        for index, board in enumerate(boards):
            x = MARGIN if index < seats else right
            _place_header(sheet, frame, index, x, ends[x], board.width)
            _place_board(sheet, board, now, x, ends[x] + _LABEL, has_plates=index >= seats)
            ends[x] += _LABEL + board.height
        sheet.height = max(ends.values()) + MARGIN
        for line in frame.lines:
            write(sheet, line, columns)
        sheet.width = width
        yield sheet


def _place_header(sheet: Sheet, frame: Frame, index: int, x: int, y: float, width: int) -> None:
    letters = _LABEL_LETTERS if frame.chances else 2 * _LABEL_LETTERS
    label = shortened(frame.sections[index].label, letters)
    if index < len(frame.chances):
        (share, words), left = frame.chances[index], x + width - _CHANCE_WIDTH - _BAR_WIDTH
        for length, fill in ((_BAR_WIDTH, "#8884"), (round(_BAR_WIDTH * share), BAR)):
            sheet.boxes += [Box(left, y + 9, length, 8, 0, fill, "none")] * (length > 0)
        sheet.words.append(Words(left + _BAR_WIDTH + 8, y + 18, words, 13, "", False, False))
    sheet.words.append(Words(x, y + 18, label, 13, "", index == frame.mover, False))


def _place_board(sheet: Sheet, board: Board, now: int, x: int, y: float, has_plates: bool) -> None:
    for spot in board.spots[now]:
        (left, top), plate = spot.corner, spot.plate
        sheet.boxes += [plate._replace(x=x + plate.x, y=y + plate.y)] * has_plates
        for across, down, face in spot.block.faces():
            scene.place_face(sheet, face, x + left + across * ACROSS, y + top + down * LINE)


def _painted(sheet: Sheet, size: tuple[int, int], dark: bool) -> Image.Image:
    ink, paper = INK_AND_PAPER[dark]
    image = Image.new("RGB", (size[0] * _SHARPNESS, size[1] * _SHARPNESS), paper)
    pen = ImageDraw.Draw(image, "RGBA")
    for box in sheet.boxes:
        corners = [_SHARPNESS * at for at in (box.x, box.y, box.x + box.width, box.y + box.height)]
        edge, thickness = None if box.edge == "none" else box.edge, _SHARPNESS * box.thickness
        pen.rounded_rectangle(corners, _SHARPNESS * box.radius, box.fill, edge, round(thickness))
    for words in sheet.words:
        at, font = (_SHARPNESS * words.x, _SHARPNESS * words.y), _font(words.size, words.bold)
        pen.text(at, words.text, words.color or ink, font, "ms" if words.centred else "ls")
    return image.reduce(_SHARPNESS)


@cache
def _font(size: float, bold: bool) -> ImageFont.FreeTypeFont:
    # This font comes with matplotlib, and has every sign.
    file = Path(matplotlib.get_data_path(), "fonts", "ttf", f"DejaVuSans{'-Bold' * bold}.ttf")
    return ImageFont.truetype(file, round(size * _SHARPNESS))
