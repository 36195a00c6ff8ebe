"""Compiling entry points side by side, ahead of their first use."""

import sys
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any

from rummisim._base.checks import warn
from rummisim._base.resources import usable_cores
from rummisim._core.compiler.jit import WANTED, Part
from rummisim._core.compiler.notice import announce
from rummisim._core.compiler.workers import compile_entry_point, run_apart

_MOST_PROCESSES = 4
# These take seconds each, so they are begun first, in this order.
_SLOWEST = ("play_out", "limited_solver", "standard_solver", "play_games", "master", "sweep")


def parts_of(prepare: Callable[[], object]) -> list[Part]:
    """Return the parts whose addresses some set-up asks for, without compiling them.

    The addresses are all 0, so whatever the set-up makes must be thrown away.
    """
    parts: list[Part] = []
    token = WANTED.set(parts)
    try:
        prepare()
    finally:
        WANTED.reset(token)
    return parts


def compile_ahead(parts: Iterable[Part], *, spares_memory: bool = False) -> None:
    """Fill the cache with the parts that it lacks. Should that fail, they compile as usual.

    The compiler never gives back the memory that it takes. To spare it, this process only waits.
    """
    jobs = jobs_for(parts)
    others = min(len(jobs), usable_cores(), _MOST_PROCESSES) - (not spares_memory)
    if others < 1 or getattr(sys, "frozen", False):
        return
    announce(*(job.args[0] for job in jobs))
    try:
        outcomes = run_apart(jobs, others, works_too=not spares_memory)
        errors = [error for _, error in outcomes if error]
    except OSError as error:
        errors = [str(error)]
    if errors:
        warn(f"could not compile in other processes, so this one will, more slowly: {errors[0]}")


def jobs_for(parts: Iterable[Part]) -> list[partial[None]]:
    """Return a job for each part that the cache lacks and could keep, the slowest first."""
    return [
        partial(compile_entry_point, kernel.__module__, kernel.__name__, signature)
        for kernel, signature in sorted(dict.fromkeys(parts), key=_rank)
        if hasattr(kernel._cache, "awaits")  # it does not under a numba that we do not know
        and signature not in kernel.overloads
        and kernel._cache.awaits(signature, kernel.targetctx)
    ]


def is_cold(kernel: Any) -> bool:
    """Say whether an entry point has never been compiled, which is far quicker than `jobs_for`."""
    folder = getattr(kernel._cache, "folder", None)
    return not kernel.signatures and not (folder and any(folder.path.glob(f"{kernel.__name__}-*")))


def _rank(part: Part) -> int:
    name = f"{part[0].__module__}.{part[0].__name__}"
    return next((rank for rank, slow in enumerate(_SLOWEST) if slow in name), len(_SLOWEST))
