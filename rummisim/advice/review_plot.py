"""A reviewed game's chance of winning, turn by turn."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from rummisim.plots._curves import curves
from rummisim.plots._style import styled

_MISSED: dict[str, Any] = {"color": "0.35"}


def win_chances(
    turns: pd.DataFrame,
    missed: pd.DataFrame,
    fair: float,
    title: str,
    about: dict[str, object],
    ax: Axes | None,
) -> Axes:
    """Draw the chance after each move, and above a missed move the chance that it offered."""
    table = turns[["turn", "low", "high"]].assign(value=turns["win"], n=turns["deals"], **about)
    ylabel = "Chance of winning, after the move"
    ax = curves(table, x="turn", fair=fair, percent=True, title=title, ylabel=ylabel, ax=ax)
    with styled():
        tops = (missed["win"] + missed["loss"]).to_numpy()
        ax.vlines(missed["turn"], missed["win"], tops, **_MISSED, linestyle=":")
        ax.plot(missed["turn"], tops, **_MISSED, marker="^", linestyle="")
        if len(missed):
            turn, top = missed["turn"].iloc[tops.argmax()], tops.max()
            side = -1 if turn > turns["turn"].median() else 1
            ax.annotate(
                "with the best move",
                (turn, top),
                xytext=(7 * side, 0),
                textcoords="offset points",
                ha="left" if side > 0 else "right",
                va="center",
            )
        ax.set_ylim(0, 1.05)
    return ax
