"""The style file, and which look each series gets."""

from collections.abc import Hashable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import matplotlib as mpl

STYLE = Path(__file__).with_name("rummisim.mplstyle")
SETTINGS: Any = mpl.rc_params_from_file(STYLE, use_default_template=False)
FAIR_LINE: dict[str, Any] = {"color": "0.45", "linewidth": 0.8, "linestyle": "-", "marker": ""}

MUTED = "0.62"  # for what is not highlighted
NOTE_COLOR, NOTE_SIZE = "0.4", 6.5

_LOOKS = list(SETTINGS["axes.prop_cycle"])
# In the order of the style's cycle, so that the most plotted get the most distinct looks.
_STRATEGIES = (
    *("family", "club", "beginner", "champion", "greedy"),
    *("master", "casual", "expert", "hoarder", "keeper"),
)


def styled() -> AbstractContextManager[None]:
    """Apply the style for a moment. Labels are users' text, so a $ in them is not mathematics."""
    return mpl.rc_context({**SETTINGS, "text.parse_math": False, "text.usetex": False})


def looks(labels: Sequence[Hashable]) -> list[dict[str, Any]]:
    """Give the main strategies their own colour, marker and dashes, and the rest what is free."""
    if len(labels) > len(_LOOKS):
        raise ValueError(f"a plot can tell {len(_LOOKS)} series apart, got {len(labels)}")
    fixed = {name: _LOOKS[index] for index, name in enumerate(_STRATEGIES) if name in labels}
    free = (look for look in _LOOKS if look not in fixed.values())
    return [fixed.get(str(label)) or next(free) for label in labels]
