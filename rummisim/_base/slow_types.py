"""Types for annotations, from libraries that are too slow to import only for that."""

from typing import TYPE_CHECKING, NewType

__all__ = ["Axes", "DataFrame"]

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from pandas import DataFrame
else:
    Axes, DataFrame = NewType("Axes", object), NewType("DataFrame", object)
