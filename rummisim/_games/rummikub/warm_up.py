"""Compiling the engine in another process, ahead of a large run.

The compiler never gives back the 130 MB or so that it takes, and a large run needs the room.
"""

import contextlib
import os
import subprocess
import sys
from typing import Any

from numba.core import event

from rummisim._core.rummikub.batch import play_games
from rummisim._core.solvers.standard.solver import find_play
from rummisim._games.rummikub.engine import Engine
from rummisim._games.settings import checked_settings
from rummisim.rules import Rules

_LARGE_RUN = 500_000  # games


def warm_up(rules: Rules, games: int) -> None:
    """Before a large run, fill an empty cache. Should that fail, the engine compiles as usual."""
    if games < _LARGE_RUN or rules.game != "rummikub":
        return
    missing = [kernel for kernel in (find_play, play_games) if _is_missing(kernel)]
    if not missing:
        return
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    announcement = {"dispatcher": missing[0], "args": (), "return_type": None}
    with event.trigger_event("numba:compile", announcement), contextlib.suppress(OSError):
        subprocess.run([sys.executable, "-P", "-m", __name__], env=environment, capture_output=True)


def _is_missing(kernel: Any) -> bool:
    return not kernel.signatures and kernel._cache.is_empty()


if __name__ == "__main__":
    usual = checked_settings(rules="standard", strategies="greedy", seed=0, rotate=True, deal=None)
    Engine(usual).play(0, 1)
