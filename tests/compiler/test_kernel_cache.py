"""The compiled-code cache must notice a change in a kernel that another file calls."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import rummisim

CALLER = """
from rummisim._core.callee import answer
from rummisim._core.compiler.jit import entry_point

@entry_point
def ask():
    return answer()
"""
CALLEE = """
from rummisim._core.compiler.jit import kernel

@kernel
def answer():
    return {}
"""
PROGRAM = "from rummisim._core.caller import ask; print(ask(), len(ask.stats.cache_hits))"


def test_the_cache_is_used_until_a_callee_changes(tmp_path):
    core = shutil.copytree(Path(rummisim.__file__).parent, tmp_path / "rummisim") / "_core"
    (core / "caller.py").write_text(CALLER)

    def run(answer, cache):
        (core / "callee.py").write_text(CALLEE.format(answer))
        env = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
        command = [sys.executable, "-B", "-c", PROGRAM]
        return subprocess.check_output(command, cwd=tmp_path, env=env, text=True).split()

    assert run(1, tmp_path / "cache") == ["1", "0"]
    assert run(1, tmp_path / "cache") == ["1", "1"]
    assert run(2, tmp_path / "cache") == ["2", "0"]
    assert run(2, core / "caller.py" / "unwritable") == ["2", "0"]
    assert not list(core.rglob("*.nbi"))


def test_warming_up_leaves_nothing_to_compile(tmp_path):
    program = """
import rummisim as rs
from rummisim._games.rummikub.warm_up import find_play, play_games, warm_up
warm_up(rs.Rules(), 10**6)
rs.simulate(1)
print(*(len(kernel.stats.cache_hits) for kernel in (find_play, play_games)))
"""
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", program], env=env).split() == [b"1", b"1"]
