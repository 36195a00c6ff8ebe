"""Saving a run that has been played, as a folder or as CSV, wholly or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.csv

from rummisim._base import files
from rummisim._base.files import PathLike, as_path, inert, reporting, whole_file, write_whole
from rummisim.runs.sources import Source
from rummisim.runs.storage import chunks, folders
from rummisim.runs.storage.chunks import Chunk, Place
from rummisim.runs.storage.manifest import MANIFEST, Cell, Manifest, read_manifest
from rummisim.runs.storage.reader import OnDisk


def save(path: PathLike, source: Source, *, behavior_version: int, overwrite: bool) -> None:
    """Write the run beside its destination, and move it there only once it is whole."""
    folder = as_path(path)
    if not source.spans:
        raise ValueError("there are no games to save")
    stored = source.manifest.games if isinstance(source, OnDisk) else 0
    cell, games = Cell(source.settings, source.columns), max(stored, source.spans[-1].stop)
    code = dict(source.bot_code)
    manifest = Manifest((cell,), games, behavior_version, bot_code=code).identified()
    with reporting("save to", folder):
        _check_replaceable(folder, manifest, source, overwrite)
        target = folder.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        staging = target.with_name(f".rummisim-{secrets.token_hex(6)}.new")
        try:
            write_whole(staging / MANIFEST, manifest.content())
            for chunk in _chunks(cell, source):
                chunk.write(staging, manifest.identity)
            _check_replaceable(folder, manifest, source, overwrite)  # again: writing takes time
            _move_into_place(staging, target)
        finally:
            shutil.rmtree(staging, ignore_errors=True)
    if isinstance(source, OnDisk) and source.folder.resolve() == target:
        source.follow(manifest)


def _chunks(cell: Cell, source: Source) -> Iterator[Chunk]:
    if source.columns:
        packer = chunks.Packer(0, cell, cell.columns)
        for indices, tables in source.pieces(source.columns):
            yield packer.chunk(indices, tables)
        return
    first, stop = source.spans[0].start, source.spans[-1].stop
    if stop - first != source.games:
        raise ValueError("cannot save the totals of an unfinished run; copy its folder instead")
    yield Chunk(Place(0, first, stop), source.totals, source.sample, {})


def _check_replaceable(folder: Path, new: Manifest, source: Source, overwrite: bool) -> None:
    """Raise unless saving loses nothing."""
    found = folders.holds_run(folder, alone=True)
    if not folder.exists():
        return
    if folder.samefile(os.curdir) or os.path.ismount(folder.resolve()):
        raise ValueError(
            f"cannot save to {folder}: the working directory or a mount point cannot be "
            "replaced; name a folder inside it"
        )
    if not os.access(folder, os.W_OK):
        raise ValueError(f"cannot save to {folder}: it is read-only")
    folders.refuse_writers(folder)
    if found and not overwrite:
        try:
            old = read_manifest(folder / MANIFEST)
            if loss := old.difference(new) or _loss(folder, old, source):
                raise ValueError(f"{folder} holds {loss}")
        except ValueError as error:
            raise ValueError(f"{error}; {folders.OVERWRITE}") from None


def _loss(folder: Path, old: Manifest, source: Source) -> str | None:
    if any(table not in source for table in old.cells[0].columns):
        return f"a run with {old.kept()}"
    held = chunks.places(folder)
    if any(chunks.gaps(place.indices, source.spans) for place in held):
        return f"a run with games that this one lacks (it has reached {held[-1].stop:,})"
    # The same settings can hide different games: a user's bot is known only by its name.
    before = sum(chunks.Receipt(folder, at, old).totals["fingerprint"]["sum"] for at in held)
    if source.columns:
        now = sum(sum(source.fingerprints(place.indices)) for place in held)
    elif sum(len(place.indices) for place in held) == source.games:
        now = source.totals["fingerprint"]["sum"]
    else:
        return "a shorter run, which totals cannot be checked against"
    return None if now == before else "a run whose games went differently"


def _move_into_place(staging: Path, target: Path) -> None:
    """Keep what was there until the new run has its name, and put it back on any failure."""
    old = staging.with_suffix(".old")
    try:
        if target.exists():
            shutil.copymode(target, staging)
            target.rename(old)
        staging.rename(target)
    finally:
        if old.exists() and staging.exists():
            old.rename(target)
        shutil.rmtree(old, ignore_errors=True)


def write_csv(path: PathLike, pieces: Iterable[pd.DataFrame], *, overwrite: bool) -> None:
    """Write a table that arrives in pieces. Text is always quoted, so no separator splits it."""
    target = as_path(path)
    with reporting("write", target):
        folders.refuse_part_of_run(target, "write")
        if target.exists() and not target.is_file():
            raise ValueError(f"cannot write {target}: it is not a file")
        with whole_file(files.checked_target(target, overwrite).resolve()) as file:
            for number, piece in enumerate(pieces):
                rows = pa.table({name: _column(column) for name, column in piece.items()})
                options = pyarrow.csv.WriteOptions(include_header=number == 0)
                pyarrow.csv.write_csv(rows, file, options)


def _column(column: pd.Series) -> object:
    if pd.api.types.is_numeric_dtype(column):
        return pa.array(column, from_pandas=True)
    codes, texts = pd.factorize(column)
    safe = pa.array([inert(str(text)) for text in texts], pa.string())
    return safe.take(pa.array(codes, mask=codes < 0))
