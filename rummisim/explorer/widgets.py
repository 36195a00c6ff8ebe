"""The widgets that every tab is built from."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import escape
from typing import Any

import ipywidgets

from rummisim._base.checks import quoted

Widget = Any

WIDE = {"width": "min(95%, 46em)"}
NARROW = {"width": "15em"}
BUSY_NOTICE = '<p role="status"><i>Working… The first use of a solver or a bot compiles it.</i></p>'

# Widgets give their text the tall lines of a form, and their tables no padding. The tints are
# see-through, to suit a light theme and a dark one.
_STYLE = (
    "<style>.rsim-pane{line-height:1.5;overflow-wrap:anywhere}"
    ".rsim-pane :is(th,td){padding-right:1em;text-align:left}"
    "div.rsim-pane pre{line-height:1.4;word-break:normal}"
    ".rsim-pane [role=alert]{margin:.4em 0;padding:.4em .7em;border-left:4px solid #e33;"
    "background:#e332}</style>"
)


def show(pane: Widget, html: str) -> None:
    pane.value = f'{_STYLE}<div class="rsim-pane">{html}</div>' if html else ""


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


def live_pane(pages: Callable[[], Iterator[str]], *controls: Widget) -> Widget:
    """Return HTML that shows each of `pages` as it comes, now and whenever a control changes."""
    pane = ipywidgets.HTML()

    def refresh(_change: object = None) -> None:
        with reporting_to(pane):
            for page in pages():
                show(pane, page)

    for control in controls:
        control.observe(refresh, "value")
    refresh()
    return pane


def text_box(label: str, text: object, layout: dict[str, str], hint: str = "") -> Widget:
    """Return a box that reports on Enter or on leaving it, so that half a tile is no error."""
    return ipywidgets.Text(
        str(text), description=label, placeholder=hint, continuous_update=False, layout=layout
    )


def menu(label: str, options: Any, **settings: Any) -> Widget:
    return ipywidgets.Dropdown(options=options, description=label, layout=NARROW, **settings)


def button(label: str, action: Callable[[], object], **settings: Any) -> Widget:
    made = ipywidgets.Button(description=label, layout={"width": "9em"}, **settings)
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
