import pytest

from rummisim.explorer import widgets


class Clock:
    now = 0.0

    def __call__(self):
        return self.now


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Let time pass only when a test says so, and wait for every count."""
    monkeypatch.setattr(widgets, "_PATIENCE", None)
    monkeypatch.setattr(widgets, "monotonic", Clock())
    return widgets.monotonic
