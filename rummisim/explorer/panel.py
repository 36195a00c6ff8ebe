"""The buttons of a tab in which a click is a move, and so must not count twice."""

from __future__ import annotations

from collections.abc import Callable
from time import monotonic

import ipywidgets

from rummisim.explorer import widgets
from rummisim.explorer.widgets import BUSY_NOTICE, Widget, show

# In seconds. Clicks wait in line while the kernel is busy, and all arrive just as it finishes.
_DOUBLE_CLICK, _LONG_WAIT, _ARRIVAL = 0.5, 0.3, 0.25


class Panel:
    """A `widget` for the tab's rows. Its buttons drop a double click, and those made in a wait."""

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
                with widgets.reporting_to(pane):
                    show(pane, action() or "")
            finally:
                self.widget.remove_class("rsim-busy")
                self._ended = monotonic()

        made = widgets.button(label, clicked, **settings)
        return made

    def _is_stale(self, button: Widget) -> bool:
        now = monotonic()
        was_waiting = now < self._ended + _ARRIVAL
        if button is self._latest:
            return was_waiting or now < self._began + _DOUBLE_CLICK
        return was_waiting and self._ended - self._began > _LONG_WAIT
