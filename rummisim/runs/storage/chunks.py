"""A chunk: a range of one cell's games, stored as a Parquet file per table and a receipt.

The receipt is written last, and holds the files' checksums and the games' totals. Files without a
receipt count for nothing, so a run that is cut off at any moment holds only whole chunks.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from rummisim._base.files import write_whole
from rummisim.runs.frames import Columns, ColumnTypes, Tables
from rummisim.runs.sources import SAMPLE, Totals, counts_of, totals_of
from rummisim.runs.storage.manifest import TABLES, Cell, Manifest, check_seal, read_json, sealed
from rummisim.runs.tasks import Played

RECEIPTS = "chunks"
_NAME = re.compile(r"\.?(\d{5})-(\d{13})-(\d{13})\.(json|parquet)(\.\w+\.tmp)?")
_TEXT = pa.dictionary(pa.int32(), pa.string())


class ForeignChunk(ValueError):
    """A sound chunk of some other run, which is not ours to delete."""


class Place(NamedTuple):
    """Which games a chunk holds."""

    cell: int
    start: int
    stop: int

    @classmethod
    def of(cls, name: str) -> Self | None:
        found = _NAME.fullmatch(name)
        return cls(int(found[1]), int(found[2]), int(found[3]) + 1) if found else None

    @property
    def indices(self) -> range:
        return range(self.start, self.stop)

    def touches(self, indices: range) -> bool:
        return self.start < indices.stop and indices.start < self.stop

    def path(self, folder: Path, table: str = RECEIPTS) -> Path:
        suffix = "json" if table == RECEIPTS else "parquet"
        return folder / table / f"{self.cell:05}-{self.start:013}-{self.stop - 1:013}.{suffix}"


@dataclass(frozen=True)
class Chunk:
    place: Place
    totals: Totals
    fingerprints: list[int]
    files: dict[str, bytes]

    def write(self, folder: Path, identity: str) -> None:
        for table, content in self.files.items():
            write_whole(self.place.path(folder, table), content)
        write_whole(self.place.path(folder), self.receipt(identity))

    def receipt(self, identity: str) -> bytes:
        fields = {
            "identity": identity,
            "cell": self.place.cell,
            "first_game": self.place.start,
            "games": len(self.place.indices),
            "files": {table: sha256(content).hexdigest() for table, content in self.files.items()},
            "fingerprints": self.fingerprints,
            "totals": self.totals,
        }
        return sealed(fields)


@dataclass(frozen=True)
class Packer:
    """Makes chunks of one cell's games. It runs where they are played."""

    number: int
    cell: Cell
    shared: ColumnTypes

    def __call__(self, played: Played) -> Chunk:
        columns = Columns(self.cell.settings, played.indices, tuple(played.recorded))
        columns.add(*played)
        return self.chunk(played.indices, columns.tables())

    def chunk(self, indices: range, tables: Tables) -> Chunk:
        files = {}
        for name, types in self.shared.items():
            own = tables[name][list(self.cell.columns[name])]
            files[name] = to_parquet(labelled(own, self.cell.labels, types))
        return Chunk(
            Place(self.number, indices.start, indices.stop),
            totals_of(self.cell.settings, tables) | ({} if files else counts_of(tables)),
            tables["games"]["fingerprint"].iloc[:SAMPLE].tolist(),
            files,
        )


class Receipt:
    """What a stored chunk says of itself, once that has been read and checked."""

    def __init__(self, folder: Path, place: Place, manifest: Manifest) -> None:
        self.folder, self.place, path = folder, place, place.path(folder)
        try:
            fields = read_json(path)
        except FileNotFoundError:
            raise ValueError(f"{path} is missing") from None
        check_seal(path, fields)
        if fields.get("identity") != manifest.identity:
            raise ForeignChunk(f"{path} belongs to another run; move that chunk's files away")
        if (fields["cell"], fields["first_game"], fields["first_game"] + fields["games"]) != place:
            raise ValueError(f"{path} is damaged: it describes other games than its name does")
        self.totals: Totals = fields["totals"]
        self.fingerprints: list[int] = fields["fingerprints"]
        self.checksums: dict[str, str] = fields["files"]

    def read(self, table: str) -> bytes:
        path = self.place.path(self.folder, table)
        try:
            content = path.read_bytes()
        except FileNotFoundError:
            raise ValueError(f"{path} is missing") from None
        if sha256(content).hexdigest() != self.checksums[table]:
            raise ValueError(f"{path} is damaged: its checksum does not match")
        return content

    def verify(self) -> None:
        for table in self.checksums:
            self.read(table)


def places(folder: Path) -> list[Place]:
    """Return, in order, the chunks that have a receipt."""
    paths = (folder / RECEIPTS).glob("[0-9]*.json")
    return sorted(filter(None, (Place.of(path.name) for path in paths)))


def chunk_files(folder: Path) -> Iterator[tuple[Place, Path]]:
    """Yield every file of every chunk, finished or not, receipts first."""
    for name in (RECEIPTS, *TABLES):
        for path in sorted((folder / name).glob("*")):
            if place := Place.of(path.name):
                yield place, path


def gaps(wanted: range, held: Iterable[range]) -> list[range]:
    """Return the parts of `wanted` that are outside the ranges `held`, which come in order."""
    missing, start = [], wanted.start
    for indices in (*held, range(wanted.stop, wanted.stop)):
        if gap := range(start, min(indices.start, wanted.stop)):
            missing.append(gap)
        start = max(start, indices.stop)
    return missing


def shared_columns(cells: Sequence[Cell]) -> ColumnTypes:
    """Return the labels and columns in types that suit all cells, so that files can be joined."""
    labels = label_types(cells)
    shared = {}
    for table in cells[0].columns:
        own = [cell.columns[table] for cell in cells]
        names = dict.fromkeys(name for columns in own for name in columns)
        shared[table] = labels | {name: _common({c.get(name) for c in own}) for name in names}
    return shared


def label_types(cells: Sequence[Cell]) -> dict[str, str]:
    return {name: _label_type({type(c.labels[name]) for c in cells}) for name in cells[0].labels}


def _label_type(kinds: set[type]) -> str:
    if str in kinds:
        return "category"
    return "bool" if bool in kinds else "int32" if kinds == {int} else "Int32"


def _common(kinds: set[str | None]) -> str:
    if len(kinds) == 1 or "category" in kinds:
        return str(kinds.pop()) if len(kinds) == 1 else "category"
    known = [pd.api.types.pandas_dtype(kind) for kind in kinds if kind]
    widest = np.result_type(*(getattr(kind, "numpy_dtype", kind) for kind in known))
    if None in kinds or not all(isinstance(kind, np.dtype) for kind in known):
        return str(pd.array(np.zeros(1, widest)).dtype)  # the nullable type
    return str(widest)


def labelled(table: pd.DataFrame, labels: dict[str, Any], types: dict[str, str]) -> pd.DataFrame:
    """Return a cell's rows with the columns of the whole dataset."""

    def column(name: str, kind: str) -> Any:
        if name in table:
            return table[name].array.astype(kind, copy=False)
        return pd.array([labels.get(name)], kind).repeat(len(table))

    return pd.DataFrame({name: column(name, kind) for name, kind in types.items()}, copy=False)


def to_parquet(table: pd.DataFrame) -> bytes:
    rows = pa.Table.from_pandas(table, preserve_index=False, nthreads=1)
    fields = [f.with_type(_TEXT) if pa.types.is_dictionary(f.type) else f for f in rows.schema]
    sink = pa.BufferOutputStream()
    pq.write_table(
        rows.cast(pa.schema(fields, rows.schema.metadata)),
        sink,
        compression="zstd",
        use_dictionary=[column for column in table if column not in ("game", "fingerprint")],
        column_encoding={"game": "DELTA_BINARY_PACKED"} if "game" in table else None,
    )
    return bytes(sink.getvalue())
