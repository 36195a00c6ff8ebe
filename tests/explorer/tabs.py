"""Driving one tab of the explorer through its widgets, as a browser would."""

import importlib
import re
from html import unescape

import ipywidgets

from rummisim.explorer import widgets
from rummisim.rules import as_rules


class Tab:
    def __init__(self, title, rules="standard", *, page=None):
        name = f"{title.lower()}_tab"
        module = "rack_tab" if name in ("replay_tab", "threshold_tab") else name
        make = getattr(importlib.import_module(f"rummisim.explorer.{module}"), name)
        self.page = page or ipywidgets.VBox(make(as_rules(rules)))

    def of_kind(self, kind):
        def within(widget):
            yield widget
            for child in getattr(widget, "children", ()):
                yield from within(child)

        return [each for each in within(self.page) if isinstance(each, kind)]

    def __getitem__(self, label):
        widgets = self.of_kind(ipywidgets.Widget)
        (found,) = (each for each in widgets if getattr(each, "description", "") == label)
        return found

    def press(self, label):
        """Click a button, once the last click is a while ago."""
        widgets.monotonic.now += 1
        self[label].click()

    def __setitem__(self, label, value):
        self[label].value = value

    @property
    def panes(self):
        return self.of_kind(ipywidgets.HTML)

    @property
    def html(self):
        return "".join(pane.value for pane in self.panes)

    @property
    def text(self):
        return unescape(re.sub(r"<style>.*?</style>|<[^>]*>", "", self.html, flags=re.DOTALL))
