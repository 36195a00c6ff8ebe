"""How much more memory this process can take."""

import contextlib
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import psutil

_GROUPS = Path("/sys/fs/cgroup")


def free_memory() -> int:
    """Return the machine's free bytes, or fewer if a container or a batch job sets a limit."""
    free, limit = int(psutil.virtual_memory().available), _limit()
    return free if limit is None else max(0, min(free, limit - psutil.Process().memory_info().rss))


@cache
def _limit() -> int | None:
    limits = []
    with contextlib.suppress(OSError):  # only Linux has control groups
        for path in _limit_files():
            with contextlib.suppress(OSError, ValueError):  # no limit reads "max"
                limits.append(int(path.read_text()))
    return min(limits, default=None)


def _limit_files() -> Iterator[Path]:
    for line in Path("/proc/self/cgroup").read_text().splitlines():
        _, controllers, name = line.split(":", 2)
        group = Path(name.lstrip("/"))
        for level in (group, *group.parents):
            if not controllers:
                yield _GROUPS / level / "memory.max"
            elif controllers == "memory":
                yield _GROUPS / "memory" / level / "memory.limit_in_bytes"
