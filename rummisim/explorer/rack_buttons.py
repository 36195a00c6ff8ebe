"""A rack whose tiles can be clicked."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

import ipywidgets

from rummisim.explorer.widgets import Widget
from rummisim.tiles import Tile, face_of
from rummisim.tiles.drawing.scene import EDGE, FACE, LOOKS, NEW_FACE, OUTLINE

_TILE = ".rsim-rack .jupyter-button.rsim-tile"
_STYLE = (
    f"{_TILE}{{display:flex;flex-direction:column;align-items:center;justify-content:center;"
    "position:relative;overflow:visible;width:38px;height:52px;margin:14px 2px 4px;padding:0;"
    f"border:1px solid {EDGE};border-radius:6px;background:{FACE};box-shadow:none;"
    "font:700 20px/24px system-ui,sans-serif}"
    f"{_TILE} i{{display:none}}{_TILE}::after{{font-size:12px;line-height:14px}}"
    f"{_TILE}.rsim-card{{font-size:16px}}"
    f"{_TILE}.mod-active{{top:-11px;border:3px solid {OUTLINE};background:{NEW_FACE};"
    "box-shadow:0 0 0 1px #fff}"
    f"{_TILE}:focus-visible{{outline:2px solid #29f}}"
    f'{_TILE}.rsim-new::before{{content:"+";position:absolute;top:-7px;right:-4px;width:14px;'
    f"border:1px solid #fff;border-radius:8px;background:{OUTLINE};color:#fff;font-size:12px;"
    "line-height:14px}"
) + "".join(
    f"{_TILE}.rsim-{name}{{color:{look.ink}}}"
    f'{_TILE}.rsim-{name}:not(.rsim-card)::after{{content:"{look.sign}"}}'
    for name, look in LOOKS.items()
)


class RackButtons:
    def __init__(self) -> None:
        self._tiles: list[Tile] = []
        self._buttons: list[Widget] = []  # reused, since a widget lives until it is closed
        self._style = ipywidgets.HTML(f"<style>{_STYLE}</style>", layout={"display": "none"})
        self.widget = ipywidgets.HBox(layout={"flex_flow": "row wrap", "overflow": "visible"})
        self.widget.add_class("rsim-rack")

    @property
    def chosen(self) -> list[Tile]:
        return [t for t, button in zip(self._tiles, self._buttons, strict=False) if button.value]

    def show(
        self,
        tiles: Sequence[Tile],
        *,
        cards: bool,
        chosen: Iterable[Tile] = (),
        new: Iterable[Tile] = (),
    ) -> None:
        self._tiles, to_raise, to_mark = list(tiles), Counter(chosen), Counter(new)
        self._buttons += [ipywidgets.ToggleButton() for _ in tiles[len(self._buttons) :]]
        for tile, button in zip(tiles, self._buttons, strict=False):
            face = face_of(tile, "", card=cards)
            classes = ["tile", face.look] + ["card"] * cards + ["new"] * (to_mark[tile] > 0)
            with button.hold_sync():
                button.description = face.text + face.note * (not tile.is_joker)
                button.tooltip, button.value = face.spoken, to_raise[tile] > 0
                button._dom_classes = tuple(f"rsim-{name}" for name in classes)
            to_raise[tile] -= 1
            to_mark[tile] -= 1
        self.widget.children = (self._style, *self._buttons[: len(tiles)])
