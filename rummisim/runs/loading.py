"""Opening what was saved."""

import os
from typing import Any

from rummisim._base.checks import flag
from rummisim.runs.results import Results
from rummisim.runs.storage.reader import open_run
from rummisim.runs.sweep_results import SweepResults


def load(path: str | os.PathLike[str], *, partial: bool = False) -> Any:
    """Return the `Results` of a saved run, or the `SweepResults` of a sweep.

    Every file is checked.

    Parameters
    ----------
    path : path
        The folder.
    partial : bool
        Whether to open what there is of an unfinished run, which is otherwise refused.
    """
    cells = open_run(path, partial=flag("partial", partial))
    manifest = cells[0].manifest
    if manifest.is_sweep:
        return SweepResults(cells)
    return Results._of(cells[0], manifest.behavior_version)
