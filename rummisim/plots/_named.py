"""The plot that a result draws of its own estimates, in the kind that the user picks."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes

from rummisim._base.checks import one_of
from rummisim.plots._curves import curves
from rummisim.plots._dots import bars, dots


def named(rows: pd.DataFrame, column: str, kind: str = "dots", **options: Any) -> Axes:
    """Draw an estimate for each label in `column`."""
    kind = one_of("kind", kind, ("dots", "bars", "curves"))
    if kind == "curves":
        return curves(rows, **{"x": column, **options})
    axis = {} if "x" in options else {"y": column}
    return (dots if kind == "dots" else bars)(rows, **{**axis, **options})
