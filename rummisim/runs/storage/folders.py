"""What a folder holds, which paths belong to a run, and who may write to it."""

import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path

from filelock import FileLock, Timeout

from rummisim._base.checks import warn
from rummisim.runs.storage.chunks import RECEIPTS, Place, places
from rummisim.runs.storage.manifest import MANIFEST, TABLES, is_manifest

SUMMARY = "summary.parquet"
LOCKS = ".locks"
OVERWRITE = "choose another path, or replace it with --overwrite (overwrite=True in Python)"

_OWN = (MANIFEST, SUMMARY, LOCKS, RECEIPTS, *TABLES)
# Left by file browsers, editors and network file systems.
_LITTER = re.compile(
    r"\.DS_Store|\._.*|__MACOSX|Icon\r|\.localized|\.AppleDouble|\.directory|@eaDir"
    r"|(eh)?thumbs\.db|desktop\.ini|~\$.*|\.ipynb_checkpoints|\.~lock\..*#|\..*\.sw[a-p]"
    r"|\.nfs[0-9a-f]+|\.fuse_hidden[0-9a-f]+|\.smbdelete\w+",
    re.IGNORECASE,
)
_DRAFT = re.compile(r"\.(run\.json|summary\.parquet)\.\w+\.tmp")


def holds_run(folder: Path, *, alone: bool) -> bool:
    """Tell a run from an empty or absent folder, and refuse everything else.

    Unless it must be `alone`, a run may have other files beside it, though not among its tables.
    """
    refuse_part_of_run(folder, "save to")
    try:
        entries = _entries(folder)
    except FileNotFoundError:
        return False
    except NotADirectoryError:
        raise ValueError(f"cannot save to {folder}: a file is in the way") from None
    found = is_manifest(folder / MANIFEST)  # after listing, as another shard may be starting
    if not found and places(folder) and not is_manifest(folder / MANIFEST):
        raise ValueError(f"cannot save to {folder}: {lost_manifest(folder)}")
    for entry in entries:
        if entry.name == LOCKS or _DRAFT.fullmatch(entry.name):
            strangers = []
        elif found and entry.name in (RECEIPTS, *TABLES) and entry.is_dir():
            strangers = [path for path in _entries(entry) if not Place.of(path.name)]
        else:
            is_welcome = found and (not alone or entry.name in (MANIFEST, SUMMARY))
            strangers = [] if is_welcome else [entry]
        if strangers:
            raise ValueError(
                f"cannot save to {folder}: it holds {strangers[0].relative_to(folder)}, which is "
                "not part of a readable run and will never be overwritten; choose another path"
            )
    return found


def _entries(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not _LITTER.fullmatch(entry.name))


def refuse_part_of_run(path: Path, action: str) -> None:
    """Raise if the path is, or lies within, something that a saved run keeps for itself."""
    for way in (path.absolute(), path.resolve()):
        for part in (way, *way.parents):
            is_named = part.name.lower() in _OWN and ".." not in way.parts
            if is_named and (is_manifest(part.parent / MANIFEST) or places(part.parent)):
                raise ValueError(
                    f"cannot {action} {path}: {part.name} is part of the run saved in "
                    f"{part.parent}; choose another path"
                )


def lost_manifest(folder: Path) -> str:
    """Explain a folder that has a run's chunks, but no manifest that can be read."""
    damaged = (folder / MANIFEST).exists()
    return (
        f"{folder / MANIFEST} is {'damaged' if damaged else 'missing'}, though the run's games are "
        f"there; restore it from a copy, or {'delete it and ' * damaged}run the command that wrote "
        "it again with the same seed, which rebuilds it"
    )


@contextmanager
def gate(folder: Path) -> Iterator[None]:
    """Admit one writer at a time to read or change the manifest and take its lock."""
    (folder / LOCKS).mkdir(parents=True, exist_ok=True)
    if not (can_lock := _can_lock(folder)):
        warn(f"{folder} is on a file system without locks; see that no other run writes to it")
    with FileLock(folder / LOCKS / "gate") if can_lock else nullcontext():
        yield


@contextmanager
def writing(folder: Path, team: str, member: int) -> Iterator[None]:
    """Hold a writer's lock. Only different members of one team may write at the same time.

    The system frees a lock when its process ends in any way.
    """
    refuse_writers(folder, but=team)
    with _taken(folder / LOCKS / f"{team}.{member}.writer") if _can_lock(folder) else nullcontext():
        yield


def refuse_writers(folder: Path, *, but: str | None = None) -> None:
    others = [path for path in (folder / LOCKS).glob("*.writer") if path.name.split(".")[0] != but]
    for path in others if others and _can_lock(folder) else ():
        with _taken(path):
            pass


@contextmanager
def _taken(path: Path) -> Iterator[None]:
    lock = FileLock(path, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise ValueError(
            f"another run is writing to {path.parents[1]}; wait for it, or choose another path"
        ) from None
    try:
        yield
    finally:
        lock.release()


def _can_lock(folder: Path) -> bool:
    """Without `flock`, filelock waits for ever, or leaves a lock that outlives a killed run."""
    if sys.platform != "win32":
        import fcntl

        with (folder / LOCKS / "probe").open("a+b") as file:
            try:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
            except OSError:
                return False
    return True
