"""Where a fit's players lie, by the two ways in which they overlook plays."""

from collections.abc import Sequence

import pandas as pd
from matplotlib.axes import Axes

from rummisim.fitting.candidates import SETTINGS
from rummisim.fitting.posterior import LEVELS
from rummisim.games.strategies import Strategy, limits_of
from rummisim.plots import _layout
from rummisim.plots._style import MUTED

_MARGIN = 0.04


def draw_players(
    estimates: pd.DataFrame,
    players: Sequence[Strategy],
    note: str,
    title: str | None,
    ax: Axes | None,
) -> Axes:
    miss, blind = (estimates.set_index("statistic").loc[name] for name in ("miss", "blind"))
    limits = pd.DataFrame(map(limits_of, players))
    named = pd.DataFrame([limits_of(Strategy(level)) for level in LEVELS], index=LEVELS)
    with _layout.drawing(ax, estimates, title, note) as (ax, panel):
        (look,) = panel.looks(["plausible"])
        corners = [miss["low"], miss["high"]], blind["low"], blind["high"]
        box = ax.fill_between(*corners, color=look["color"], alpha=0.12, linewidth=0)
        (dots,) = ax.plot(limits["miss"], limits["blind"], "o", color=look["color"])
        (marks,) = ax.plot(named["miss"], named["blind"], "^", color=MUTED, zorder=1.5)
        panel.legend |= {"plausible players": dots, "95% intervals": box, "named players": marks}
        for place, (level, own) in enumerate(named.iterrows()):
            side = "above" if place % 2 else "below"
            panel.labels.add_value(ax, level, (own["miss"], own["blind"]), side)
        ax.set_xlim(-_MARGIN, SETTINGS["miss"][-1] + _MARGIN)
        ax.set_ylim(-_MARGIN, SETTINGS["blind"][-1] + _MARGIN)
        _layout.label_axes(ax, "miss: stops short of a harder play", "blind: overlooks a tile")
    return ax
