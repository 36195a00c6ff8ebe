"""Opening a stored run, without bringing a large one into memory."""

from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from rummisim._base.files import PathLike, as_path, reporting
from rummisim._base.resources import free_memory
from rummisim.runs.frames import as_read, categories_of
from rummisim.runs.sources import Piece, Source, add_to
from rummisim.runs.storage.chunks import ForeignChunk, Place, Receipt, gaps, places
from rummisim.runs.storage.folders import lost_manifest
from rummisim.runs.storage.manifest import MANIFEST, Manifest, is_manifest, read_manifest

_SMALL = 1 << 25  # bytes of tables that are read at once, and so outlive their folder
_REPAIR = "run the command that wrote it again, which plays only what is missing"


class OnDisk(Source):
    """One cell of a stored run."""

    def __init__(self, folder: Path, manifest: Manifest, cell: int) -> None:
        self.folder, self.manifest = folder.absolute(), manifest
        self.settings = manifest.cells[cell].settings
        self.columns = as_read(manifest.cells[cell].columns)
        self.spans, self.totals, self.sample = [], {}, []
        self.failure: str | None = None  # why the call that just ended left games unplayed
        self._cell, self.bot_code = cell, manifest.bot_code
        self._read: dict[str, pd.DataFrame] = {}

    def add(self, receipt: Receipt) -> None:
        self.spans.append(receipt.place.indices)
        self.sample = self.sample or receipt.fingerprints
        # Chunks from an earlier version count fewer columns, and a count must cover every game.
        partial = self.totals.keys() ^ receipt.totals.keys() if self.spans[1:] else ()
        add_to(self.totals, receipt.totals)
        for name in partial:
            if name.startswith("counts/"):
                del self.totals[name]

    def follow(self, manifest: Manifest) -> None:
        """Go on reading from the folder after this cell was saved over it."""
        self.manifest, self._cell = manifest, 0

    def __getitem__(self, name: str) -> pd.DataFrame:
        if name not in self._read:
            check_room(name, self.bytes_of(name))
            parts = [tables[name] for _, tables in self.pieces([name])]
            empty = pd.DataFrame(columns=list(self.columns[name]))
            self._read[name] = pd.concat(parts or [self._typed(name, empty)], ignore_index=True)
        return self._read[name]

    def bytes_of(self, name: str) -> int:
        """Return about how much memory a table takes."""
        turns = self.totals.get("turns", {}).get("sum", 0)
        seats = self.games * self.settings.rules.players
        tiles = seats * self.settings.rules.rack_size + turns
        rows = {"games": self.games, "players": seats, "tiles": tiles}
        kinds = map(pd.api.types.pandas_dtype, self.columns[name].values())
        return rows.get(name, turns) * sum(getattr(kind, "itemsize", 1) for kind in kinds)

    def pieces(self, names: Collection[str], within: range | None = None) -> Iterator[Piece]:
        for span in self.spans:
            place = Place(self._cell, span.start, span.stop)
            if within is None or place.touches(within):
                yield span, {name: self._piece(place, name) for name in names}

    def _piece(self, place: Place, name: str) -> pd.DataFrame:
        if name in self._read:
            table = self._read[name]
            return table.iloc[slice(*table["game"].searchsorted([place.start, place.stop]))]
        with reporting("read", self.folder):
            content = Receipt(self.folder, place, self.manifest).read(name)
        try:
            file = pq.ParquetFile(pa.BufferReader(content))
            rows = file.read(list(self.columns[name]), use_threads=False, use_pandas_metadata=True)
            return self._typed(name, rows.to_pandas(use_threads=False))
        except pa.ArrowException as error:
            path = place.path(self.folder, name)
            raise ValueError(f"{path} cannot be read as Parquet: {error}") from error

    def _typed(self, name: str, table: pd.DataFrame) -> pd.DataFrame:
        table = table.astype(self.columns[name])
        categories = categories_of(self.settings.rules) if name == "tiles" else {}
        if "strategy" in table:
            categories["strategy"] = list(dict.fromkeys(self.settings.labels()))
        for column, values in categories.items():
            table[column] = table[column].cat.set_categories(values)
        return table


def check_room(name: str, size: int) -> None:
    if 2 * size > (free := free_memory()):  # its chunks are copied once on the way
        raise ValueError(
            f"reading all of {name} needs about {2 * size / 1e9:,.1f} GB of memory, but "
            f"{free / 1e9:,.1f} GB is free; use summary(), chunks(), or DuckDB on the folder"
        )


def open_run(path: PathLike, *, partial: bool) -> list[OnDisk]:
    """Return every cell, once all its files have been checked."""
    folder = as_path(path)
    with reporting("read", folder):
        if not folder.exists():
            raise ValueError(f"there is no saved run at {folder}: it does not exist")
        if not folder.is_dir():
            raise ValueError(f"{folder} is a file, but a saved run is a folder with {MANIFEST}")
        if not is_manifest(folder / MANIFEST) and places(folder):
            raise ValueError(lost_manifest(folder))
        if not (folder / MANIFEST).is_file():
            raise ValueError(f"{folder / MANIFEST} is missing, so {folder} is not a saved run")
        manifest, held = read_manifest(folder / MANIFEST), places(folder)
        if not partial and (missing := missing_games(manifest, held, range(manifest.games))):
            raise ValueError(_unfinished(folder, manifest, missing))
        try:
            return open_cells(folder, manifest, held, verify=True)
        except ForeignChunk:
            raise
        except ValueError as error:
            raise ValueError(f"{error}; {_REPAIR}") from None


def open_cells(
    folder: Path, manifest: Manifest, held: Iterable[Place], *, verify: bool
) -> list[OnDisk]:
    cells = [OnDisk(folder, manifest, number) for number in range(len(manifest.cells))]
    last = None
    for place in held:
        receipt = Receipt(folder, place, manifest)
        check_apart(folder, last, place)
        if verify:
            receipt.verify()
        cells[place.cell].add(receipt)
        last = place
    if not manifest.is_sweep and sum(map(cells[0].bytes_of, cells[0])) <= _SMALL:
        dict(cells[0])
    return cells


def check_apart(folder: Path, last: Place | None, place: Place) -> None:
    if last is not None and last.cell == place.cell and place.start < last.stop:
        raise ValueError(f"{place.path(folder)} repeats games of {last.path(folder).name}")


def missing_games(
    manifest: Manifest, held: Iterable[Place], wanted: range
) -> list[tuple[int, range]]:
    by_cell: list[list[range]] = [[] for _ in manifest.cells]
    for place in held:
        if place.cell < len(by_cell):
            by_cell[place.cell].append(place.indices)
    return [(cell, gap) for cell, spans in enumerate(by_cell) for gap in gaps(wanted, spans)]


def _unfinished(folder: Path, manifest: Manifest, missing: list[tuple[int, range]]) -> str:
    (cell, first), count = missing[0], sum(len(gap) for _, gap in missing)
    where = f" of cell {cell}" if manifest.is_sweep else ""
    return (
        f"{folder} is unfinished: {count:,} of {manifest.games * len(manifest.cells):,} games are "
        f"missing, the first being {first.start:,} to {first[-1]:,}{where}; {_REPAIR}, or read "
        "what is there with --partial (partial=True in Python)"
    )
