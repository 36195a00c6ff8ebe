"""Compiling the engine's parts side by side, in other processes, ahead of a first run.

That also keeps a large run small, since the compiler never gives back the memory that it takes.
"""

import sys
from functools import partial
from typing import Any

import numba

from rummisim._base.warnings import warn
from rummisim._core.compiler.notice import announce
from rummisim._core.compiler.workers import compile_entry_point, run_apart
from rummisim._core.rummikub.batch import play_games
from rummisim._core.rummikub.view import VIEW
from rummisim._core.solvers import fallback, recall
from rummisim._core.solvers.question import SOLVER
from rummisim._core.solvers.standard import standard_solver, sweep
from rummisim.games.rummikub.ladder import LADDER
from rummisim.games.rummikub.table_engine import Engine
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Strategy
from rummisim.rules.traits import traits_of

_LARGE_RUN = 500_000  # games
_MOST_PROCESSES = 4  # three parts take nearly all of the time


def warm_up(settings: Settings, games: int, cores: int) -> None:
    """Fill an empty cache. Should that fail, warn; the engine then compiles as usual."""
    if not traits_of(settings.rules).has_table or play_games.signatures:  # type: ignore[attr-defined]
        return
    jobs = missing_parts(with_solver=not settings.rules.twist)
    is_worthwhile = len(jobs) > 0 if games >= _LARGE_RUN else min(len(jobs), cores) > 1
    if not is_worthwhile or getattr(sys, "frozen", False):
        return
    rungs = [LADDER[each.name] for each in settings.lineup if isinstance(each, Strategy)]
    small = [(rung.kernel, _records(VIEW, rung.memory)) for rung in rungs]
    wrappers = [(each.find_play, _records(SOLVER, each.MEMORY)) for each in (fallback, recall)]
    jobs += _missing(small + wrappers)
    announce(*(job.args[0] for job in jobs))
    try:
        errors = [error for _, error in run_apart(jobs, min(cores, _MOST_PROCESSES)) if error]
    except OSError as error:
        errors = [str(error)]
    if errors:
        warn(f"could not compile in other processes, so this one will, more slowly: {errors[0]}")


def missing_parts(*, with_solver: bool = True) -> list[partial[None]]:
    """Return jobs for those of the engine's large parts that the cache lacks, and could keep."""
    (game, player), logs = Engine.ROWS, [(log.row, 1) for log in Engine.LOGS.values()]
    rows = (Engine.BATCH, 1), (VIEW, 1), (game, 1), (player, 2), *logs
    arrays = tuple(numba.types.Array(numba.from_dtype(dtype), axes, "C") for dtype, axes in rows)
    parts: list[tuple[Any, tuple[Any, ...]]] = [(play_games, arrays)]
    if with_solver:
        parts.insert(0, (standard_solver.find_play, _records(SOLVER, standard_solver.MEMORY)))
        parts.append((sweep.sweep_numbers, _records(sweep.SWEEP)))
    return _missing(parts)


def _records(*dtypes: Any) -> tuple[Any, ...]:
    return tuple(map(numba.from_dtype, dtypes))


def _missing(parts: list[tuple[Any, tuple[Any, ...]]]) -> list[partial[None]]:
    return [
        partial(compile_entry_point, kernel.__module__, kernel.__name__, signature)
        for kernel, signature in dict(parts).items()
        if not kernel.signatures
        and hasattr(kernel._cache, "awaits")  # it does not under a numba that we do not know
        and kernel._cache.awaits(signature, kernel.targetctx)
    ]
