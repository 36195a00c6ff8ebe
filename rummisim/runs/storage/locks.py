"""Who may write to a run's folder. The system frees a lock when its process ends in any way."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from rummisim._base.warnings import warn

LOCKS = ".locks"


@contextmanager
def gate(folder: Path) -> Iterator[None]:
    """Admit one writer at a time to read or change the manifest and take its lock."""
    (folder / LOCKS).mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        if _can_lock(folder):
            stack.enter_context(FileLock(folder / LOCKS / "gate"))
        else:
            warn(f"{folder} is on a file system without locks; see that no other run writes to it")
        yield


@contextmanager
def writing(folder: Path, team: str, member: int) -> Iterator[None]:
    """Hold a writer's lock. Only different members of one team may write at the same time."""
    refuse_writers(folder, but=team)
    with ExitStack() as stack:
        if _can_lock(folder):
            stack.enter_context(_taken(folder / LOCKS / f"{team}.{member}.writer"))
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
