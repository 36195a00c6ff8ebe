"""How much memory and how many cores this process can use, in a container or a batch job too."""

import contextlib
import math
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import psutil

_MEMBERSHIP, _GROUPS = Path("/proc/self/cgroup"), Path("/sys/fs/cgroup")


def free_memory() -> int:
    """Return the machine's free bytes, or fewer if a container or a batch job sets a limit."""
    free, limit = int(psutil.virtual_memory().available), _memory_limit()
    return free if limit is None else max(0, min(free, limit - psutil.Process().memory_info().rss))


def visible_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def usable_cores() -> int:
    return min([visible_cores(), *_cpu_quotas()])


@cache
def _memory_limit() -> int | None:
    limits = _numbers("memory", ["memory.max"], ["memory.limit_in_bytes"])
    return min((limit for (limit,) in limits), default=None)


@cache
def _cpu_quotas() -> list[int]:
    quotas = _numbers("cpu", ["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"])
    return [math.ceil(time / period) for time, period in quotas if time > 0]


def _numbers(controller: str, version_2: list[str], version_1: list[str]) -> Iterator[list[int]]:
    """Yield the numbers in these files, for this process's control group and each one above it."""
    with contextlib.suppress(OSError):  # only Linux has control groups
        for line in _MEMBERSHIP.read_text().splitlines():
            _, controllers, name = line.split(":", 2)
            if controllers and controller not in controllers.split(","):
                continue
            root, files = (_GROUPS / controller, version_1) if controllers else (_GROUPS, version_2)
            group = Path(name.lstrip("/"))
            for level in (group, *group.parents):
                with contextlib.suppress(OSError, ValueError):  # no limit reads "max"
                    text = " ".join((root / level / file).read_text() for file in files)
                    yield [int(word) for word in text.split()]
