"""The tab that moves the points needed to open."""

from __future__ import annotations

from collections.abc import Iterator
from html import escape

import ipywidgets

from rummisim.explorer import widgets
from rummisim.explorer.replay_tab import SEED
from rummisim.explorer.widgets import WIDE, Page, Widget
from rummisim.odds import TooLargeToCount, as_percent, opening_odds
from rummisim.odds.scope import joker_counts
from rummisim.rules import Rules
from rummisim.rules.traits import traits_of
from rummisim.runs.racks import simulate_deals

RACKS = 200_000  # behind an estimate: quick, and within a quarter of a point
_SLOW_RACKS = 20_000  # where judging a rack takes a search
_HIGHEST = 120


def threshold_tab(rules: Rules) -> list[Widget]:
    if not traits_of(rules).opens:
        return [widgets.note(f"There is no opening in {rules.game}, and so no threshold to move.")]
    points = ipywidgets.IntSlider(
        rules.opening_points,
        max=max(_HIGHEST, rules.opening_points),
        description="Points",
        continuous_update=False,
        layout=WIDE,
    )

    def pages() -> Iterator[Page]:
        return _opening_pages(rules.replace(opening_points=points.value))

    return [points, widgets.live_pane(pages, points)]


def _opening_pages(rules: Rules) -> Iterator[Page]:
    """Yield a quick estimate to look at during the count, and then the count or its refusal."""
    points = rules.opening_points
    goal = f"can open with {points} point{'s' * (points != 1)}" if points else "holds a set"
    question = f"<p>The chance that a dealt rack of {rules.rack_size} tiles {goal}</p>"
    yield f"{question}<p>Working…</p>"
    racks = _SLOW_RACKS if rules.twist or rules.grid else RACKS
    estimate = simulate_deals(racks, rules=rules, seed=SEED, progress=False)
    simulated = f"{question}<p><b>Simulated estimate:</b> {estimate:.2%}</p>"
    yield f"{simulated}<p>Working on the exact count, which can take half a minute…</p>"
    yield lambda: _counted(rules, question, simulated)


def _counted(rules: Rules, question: str, simulated: str) -> str:
    counts = joker_counts(rules.rack_size, None, rules)
    try:
        by_jokers = {held: opening_odds(jokers=held, rules=rules) for held in counts}
        exact = opening_odds(rules=rules)
    except TooLargeToCount:
        return f"{simulated}<p>This threshold is too large to count exactly here.</p>"
    except ValueError as refusal:
        return f"{simulated}<p>No exact count: {escape(str(refusal).partition(';')[0])}.</p>"
    rows = "".join(
        f"<li>with {held} joker{'s' * (held != 1)}: {escape(as_percent(chance))}</li>"
        for held, chance in reversed(by_jokers.items())
    )
    return f"{question}<p><b>Exact:</b> {escape(as_percent(exact))}</p><ul>{rows}</ul>"
