"""Figures and tables of estimates, and their export for print, slides and the web.

They take tidy tables, with a row per estimate. A plot function draws on `ax`, or on a new figure,
and returns the axes.
"""

from rummisim.plots._curves import curves, distribution
from rummisim.plots._dots import bars, dots, ranges
from rummisim.plots._export import export
from rummisim.plots._grid import heatmap, table, tournament
from rummisim.plots._layout import STYLE

__all__ = [
    "STYLE",
    "bars",
    "curves",
    "distribution",
    "dots",
    "export",
    "heatmap",
    "ranges",
    "table",
    "tournament",
]
