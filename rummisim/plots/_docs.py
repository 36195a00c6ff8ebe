"""The parameters that several plots share, explained once for all their docstrings."""

import re
import textwrap
from collections.abc import Callable
from typing import TypeVar

_Function = TypeVar("_Function", bound=Callable[..., object])

_PARAMETERS = {
    "data": "A tidy table with a row per estimate, or a result that has `estimates`. The columns "
    "`low` and `high`, if present, are the 95% interval, and `n` is the sample size.",
    "value": "The column that holds the values.",
    "fair": "Marks the value under fair play: a number, or a column. By default the column `fair`.",
    "percent": "Whether to write shares as percentages; by default, for win rates and the like. A "
    'comparison\'s differences are then in percentage points, as is any table with ``"points"``.',
    "decimals": "How many decimals the written values have. By default their intervals decide.",
    "highlight": "A label, or a list of them, to keep in colour while the rest turn grey.",
    "names": "A dict from labels to the text that is shown for them. Presets and switches are put "
    "into words without it.",
    "title": "Stands above the plot, and wraps to fit.",
    "xlabel": "Replaces the x axis's label.",
    "ylabel": "Replaces the y axis's label.",
    "note": 'Replaces the line below, which gives the sample size and players; ``""`` removes it.',
    "ax": "The axes to draw on, by default those of a new figure.",
}


def with_shared_parameters(function: _Function) -> _Function:
    """Expand each line of a docstring such as "{title, ax}"."""

    def expanded(match: re.Match[str]) -> str:
        indent, deeper = match[1], match[1] + " " * 4
        return "\n".join(
            f"{indent}{name}\n"
            + textwrap.fill(_PARAMETERS[name], 96, initial_indent=deeper, subsequent_indent=deeper)
            for name in match[2].split(", ")
        )

    function.__doc__ = re.sub(r"(?m)^( *)\{([a-z, ]+)\}$", expanded, function.__doc__ or "")
    return function
