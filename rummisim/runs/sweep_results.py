"""The outcome of a sweep, which is a run for each cell of its grid, and opening what was saved."""

import os
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

import pandas as pd

from rummisim._base.checks import flag, whole_number
from rummisim._base.slow_types import Axes
from rummisim._base.words import rules_in_words
from rummisim.estimates.tidy import rows_of
from rummisim.rules import PRESETS
from rummisim.runs.frames import as_read
from rummisim.runs.results import Results, TabledRun
from rummisim.runs.storage import chunks
from rummisim.runs.storage.manifest import Manifest
from rummisim.runs.storage.reader import OnDisk, check_room, open_run


def cell_table(manifest: Manifest) -> pd.DataFrame:
    labels = pd.DataFrame([cell.labels for cell in manifest.cells])
    for name, kind in chunks.label_types(manifest.cells).items():
        order = pd.CategoricalDtype(labels[name].dropna().unique())  # the grid's, for plots
        labels[name] = labels[name].astype(order if kind == "category" else kind)
    return labels


class SweepResults(TabledRun):
    """What `Sweep.run` and `load` return for a sweep. Indexing it gives one cell's `Results`.

    Each table starts with the columns of `cells`, which say where in the grid a row belongs.

    Parameters
    ----------
    cells : sequence
        The stored cells, as `Sweep.run` and `load` open them.
    """

    def __init__(self, cells: Sequence[OnDisk]) -> None:
        self._sources, self._manifest = cells, cells[0].manifest
        self._runs = [Results._of(cell, self._manifest.behavior_version) for cell in cells]

    @property
    def cells(self) -> pd.DataFrame:
        """A row per cell."""
        return cell_table(self._manifest)

    @property
    def seed(self) -> int:
        """The seed that all the cells share."""
        return self._manifest.seed

    @property
    def failures(self) -> dict[int, str]:
        """For each cell that stopped short in the call that gave these results, the error."""
        return {cell: each.failure for cell, each in enumerate(self._sources) if each.failure}

    def summary(self) -> pd.DataFrame:
        """Return every cell's summary in one tidy table, which `rummisim.plots` can draw."""
        parts = [run._figures().assign(cell=cell) for cell, run in enumerate(self._runs)]
        estimates = pd.concat(parts).astype({"cell": "int32"})
        return self.cells.merge(estimates, on="cell").assign(seed=self.seed)

    def __getitem__(self, cell: int) -> Results:
        return self._runs[whole_number("cell", cell, 0, len(self) - 1)]

    def __iter__(self) -> Iterator[Results]:
        return iter(self._runs)

    def __len__(self) -> int:
        return len(self._runs)

    def plot(self, statistic: str | None = None, **options: Any) -> Axes:
        """Draw one statistic of every cell with its 95% intervals, and return the axes.

        Parameters
        ----------
        statistic, **options
            As for `Comparison.plot`.
        """
        from rummisim.plots._curves import named

        rows = rows_of(self.summary(), statistic)
        varied = [name for name in ("rules", "strategies") if rows[name].nunique() > 1] or ["rules"]
        if rows["seat"].isna().all() and rows["strategy"].isna().all():
            series = varied[1] if varied[1:] else None
            return named(rows, varied[0], **{"series": series, **options})
        has_mixed_tables = rows.groupby("cell")["strategy"].count().min() > 1
        by = "strategy" if has_mixed_tables else "seat"
        rows = rows[rows[by].notna()]
        words = rows.assign(rules=[rules_in_words(each, PRESETS) for each in rows["rules"]])
        rows = rows.assign(table=words[varied].astype(str).agg(": ".join, axis=1))
        return named(rows, "table", **{"series": by, **options})

    def __repr__(self) -> str:
        games = sum(source.games for source in self._sources)
        failed = f", of which {len(self.failures):,} failed" * bool(self.failures)
        return f"<SweepResults: {games:,} games in {len(self):,} cells{failed}; seed {self.seed}>"

    def _repr_html_(self) -> str:
        cells = self.cells.to_html(index=False, max_rows=20)
        return f"<p><b>{escape(repr(self)[1:-1])}</b></p>{cells}"

    def _whole(self, name: str) -> pd.DataFrame:
        self._runs[0]._kept(name)
        check_room(name, 2 * sum(source.bytes_of(name) for source in self._sources))  # with labels
        pieces = list(self._pieces(name))
        if not pieces:
            return pd.DataFrame(columns=list(chunks.shared_columns(self._manifest.cells)[name]))
        for column in pieces[0].select_dtypes("category"):
            names = dict.fromkeys(text for each in pieces for text in each[column].cat.categories)
            for piece in pieces:
                piece[column] = piece[column].cat.set_categories(list(names))
        return pd.concat(pieces, ignore_index=True)

    def _figures(self) -> pd.DataFrame:
        return self.summary()

    def _pieces(self, name: str) -> Iterator[pd.DataFrame]:
        types = as_read(chunks.shared_columns(self._manifest.cells))[self._runs[0]._kept(name)]
        runs = zip(self._manifest.cells, self._runs, strict=True)
        return (
            chunks.labelled(piece, cell.labels, types)
            for cell, run in runs
            for piece in run._pieces(name)
        )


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
