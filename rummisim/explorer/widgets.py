"""The widgets that every tab is built from."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from html import escape
from threading import Lock
from time import monotonic
from typing import Any

import ipywidgets

from rummisim._base.checks import quoted
from rummisim.tiles import Tile, face_of
from rummisim.tiles.drawing.scene import EDGE, FACE, LOOKS, NEW_FACE, OUTLINE

Widget = Any
Page = str | Callable[[], str]  # HTML, or a long count that gives it

WIDE = {"width": "min(95%, 46em)"}
NARROW = {"width": "15em"}
BUSY_NOTICE = '<p role="status"><i>Working… The first use of a solver or a bot compiles it.</i></p>'
_PATIENCE: float | None = 1  # the seconds for which a count may keep the kernel waiting
# In seconds. Clicks wait in line while the kernel is busy, and all arrive just as it finishes.
_DOUBLE_CLICK, _LONG_WAIT, _ARRIVAL = 0.5, 0.3, 0.25

# Widgets give their text the tall lines of a form, and their tables no padding. The tints are
# see-through, to suit a light theme and a dark one.
_STYLE = (
    "<style>.rsim-pane{line-height:1.5;overflow-wrap:anywhere}"
    ".rsim-pane :is(th,td){padding-right:.6em;text-align:left}"
    "div.rsim-pane pre{line-height:1.4;word-break:normal}"
    ".rsim-pane [role=alert]{margin:.4em 0;padding:.4em .7em;border-left:4px solid #e33;"
    "background:#e332}.rsim-pane img{max-width:100%}"
    ".rsim-tabs{margin-bottom:8px;border-bottom:1px solid #8888}"
    ".rsim-tabs .jupyter-button{padding:0 7px}.rsim-tabs i{display:none}"
    ".rsim-tabs .jupyter-button.mod-active{font-weight:bold;box-shadow:inset 0 -3px #29f}"
    ".rsim-busy{pointer-events:none}.rsim-busy button{opacity:.5;transition:opacity 0s .3s}</style>"
)

_TILE = ".rsim-rack .jupyter-button.rsim-tile"
_RACK_STYLE = (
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


def show(pane: Widget, html: str) -> None:
    pane.value = f'<div class="rsim-pane">{html}</div>' if html else ""


def alert(text: object) -> str:
    return f'<p role="alert">⚠ {escape(str(text))}</p>'


def note(text: str) -> Widget:
    pane = ipywidgets.HTML()
    show(pane, escape(text))
    return pane


@contextmanager
def reporting_to(pane: Widget) -> Iterator[None]:
    """Show a refusal in `pane`. Any other failure is raised too, but leaves no stale page."""
    try:
        yield
    except ValueError as error:
        show(pane, alert(error))
    except BaseException as error:
        show(pane, alert(f"Stopped by {error!r}"))
        raise


def live_pane(pages: Callable[[], Iterator[Page]], *controls: Widget) -> Widget:
    """Return HTML that shows each of `pages` as it comes, now and whenever a control changes.

    A long count goes on in the background, or the kernel would not hear the next change. Its answer
    is dropped if there has been one.
    """
    pane, counter, lock = ipywidgets.HTML(), ThreadPoolExecutor(1), Lock()
    changes = 0

    def finish(count: Callable[[], str], change: int) -> None:
        try:
            page = count() if change == changes else ""
        except Exception as error:
            page = alert(f"Stopped by {error!r}")
        with lock:
            if change == changes:
                show(pane, page)

    def refresh(_change: object = None) -> None:
        nonlocal changes
        with lock:
            changes += 1
        with reporting_to(pane):
            for page in pages():
                if isinstance(page, str):
                    show(pane, page)
                else:
                    wait([counter.submit(finish, page, changes)], _PATIENCE)

    for control in controls:
        control.observe(refresh, "value")
    refresh()
    return pane


def tabbed(tabs: dict[str, Callable[[], list[Widget]]]) -> Widget:
    """Return a bar of titles over the chosen tab, whose rows are made when it is first shown.

    An `ipywidgets.Tab` never hears a click if it was drawn off the screen, as after a reload.
    """
    bar = ipywidgets.ToggleButtons(options=list(tabs), style={"button_width": "auto"})
    pages = {title: ipywidgets.VBox() for title in tabs}
    pane = ipywidgets.HTML()

    def switch(_change: object = None) -> None:
        chosen = pages[bar.value]
        for page in pages.values():
            set_visible(page, page is chosen)
        show(pane, BUSY_NOTICE * (not chosen.children))
        with reporting_to(pane):
            chosen.children = chosen.children or tabs[bar.value]()
            show(pane, "")

    bar.observe(switch, "value")
    bar.add_class("rsim-tabs")
    switch()
    style = ipywidgets.HTML(_STYLE, layout={"display": "none"})
    return ipywidgets.VBox([bar, pane, *pages.values(), style])


def text_box(label: str, text: object, layout: dict[str, str], hint: str = "") -> Widget:
    """Return a box that reports on Enter or on leaving it, so that half a tile is no error."""
    box = ipywidgets.Text(str(text), description=label, placeholder=hint, layout=layout)
    box.continuous_update, box.style.description_width = False, "4.2em"
    return box


def menu(label: str, options: Any, **settings: Any) -> Widget:
    style = {"description_width": "initial"}
    layout = {"width": "auto", "margin": "2px 10px 2px 2px"}
    return ipywidgets.Dropdown(
        options=options, description=label, layout=layout, style=style, **settings
    )


def button(label: str, action: Callable[[], object], **settings: Any) -> Widget:
    made = ipywidgets.Button(description=label, layout={"width": "auto"}, **settings)
    made.on_click(lambda _: action())
    return made


def row(*controls: Widget) -> Widget:
    return ipywidgets.HBox(controls, layout={"flex_flow": "row wrap"})


def set_visible(widget: Widget, visible: object) -> None:
    widget.layout.display = None if visible else "none"


def typed_number(name: str, text: str) -> int:
    """Read a number from a text box, since a browser rounds one as large as a seed can be."""
    try:
        return int(text.replace(",", ""))
    except ValueError:
        raise ValueError(f"{name} must be a whole number, got {quoted(text)}") from None


class Panel:
    """The `widget` of a tab in which a click is a move. It drops double clicks and stale ones."""

    def __init__(self) -> None:
        self.widget = ipywidgets.VBox()
        self.passing: list[Widget] = []  # panes whose words hold only until the next click
        self._latest: Widget = None
        self._began = self._ended = 0.0

    def button(
        self, label: str, action: Callable[[], str | None], pane: Widget, **settings: str
    ) -> Widget:
        """Return a button whose action's answer, or refusal, shows in `pane`."""

        def clicked() -> None:
            if self._is_stale(made):
                return
            self._latest, self._began = made, monotonic()
            self.widget.add_class("rsim-busy")
            for each in self.passing:
                show(each, "")
            show(pane, BUSY_NOTICE)
            try:
                with reporting_to(pane):
                    show(pane, action() or "")
            finally:
                self.widget.remove_class("rsim-busy")
                self._ended = monotonic()

        made = button(label, clicked, **settings)
        return made

    def _is_stale(self, button: Widget) -> bool:
        now = monotonic()
        was_waiting = now < self._ended + _ARRIVAL
        if button is self._latest:
            return was_waiting or now < self._began + _DOUBLE_CLICK
        return was_waiting and self._ended - self._began > _LONG_WAIT


class RackButtons:
    def __init__(self) -> None:
        self._tiles: list[Tile] = []
        self._buttons: list[Widget] = []  # reused, since a widget lives until it is closed
        self._style = ipywidgets.HTML(f"<style>{_RACK_STYLE}</style>", layout={"display": "none"})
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
