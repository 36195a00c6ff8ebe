"""Compiled code is kept, is never stale or foreign, and can do without numba's private parts."""

import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

import rummisim
from rummisim._base.resources import usable_cores
from rummisim._core.compiler import notice
from rummisim._core.compiler.workers import run_apart

CALLER = """
from rummisim._core import (
    callee,
)
from rummisim._core.compiler.jit import entry_point

answer = callee.answer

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
ASK = "from rummisim._core.caller import ask; print(ask(), len(ask.stats.cache_hits))"
# Vectors, records, and a call through an address.
PLAY = """
import numpy as np
from rummisim._core.compiler.jit import address_of, call, entry_point, inlined
from rummisim._core.compiler.vectors import load, popcounts, store
ROW = np.dtype([("address", np.int64), ("lanes", np.int32, (16,))])
@inlined
def counted(lanes):
    return popcounts(lanes), 0
@entry_point
def inner(row):
    store(row.lanes, 0, counted(load(row.lanes, 0))[0])
@entry_point
def outer(row):
    call(row.address, row)
row = np.array([(address_of(inner, ROW), range(16))], ROW)[0]
outer(row)
print(row["lanes"].sum(), type(outer._cache).__name__)
"""
# LLVM drops the unused argument from the entry point's copy of the kernel, but not from the bot's.
SHARE = """
import numba
from numba.extending import intrinsic
from rummisim._core.compiler.jit import entry_point, kernel
@intrinsic
def never_inline(context):
    return numba.none(), lambda _, builder, *__: builder.function.attributes.add("noinline")
@kernel
def difference(unused, left, right):
    never_inline()
    return left - right
@entry_point
def engine(first, second, third):
    return difference(first, second, third)
@numba.njit
def bot(first, second, third):
    return difference(first, second, third)
print(engine(100, 20, 3), bot(100, 20, 3))
"""


@pytest.fixture
def python(tmp_path):
    """Run a program beside a copy of the kernels, with a cache of its own."""
    core = tmp_path / "rummisim" / "_core"
    shutil.copytree(Path(rummisim.__file__).parent / "_core", core)
    (core.parent / "__init__.py").touch()
    (core / "caller.py").write_text(CALLER)

    def run(program=ASK, answer=1, **environment):
        (core / "callee.py").write_text(CALLEE.format(answer))
        (tmp_path / "program.py").write_text(program)
        env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")} | environment
        command = [sys.executable, "-B", "program.py"]
        done = subprocess.run(command, cwd=tmp_path, env=env, text=True, capture_output=True)
        return done.stdout.split(), done.stderr

    return run


@pytest.mark.slow
def test_the_cache_is_used_until_a_callee_changes_or_it_is_damaged(python, tmp_path):
    assert python() == (["1", "0"], "")
    (file,) = tmp_path.glob("cache/*/*.code")
    assert python() == (["1", "1"], "")
    file.write_bytes(file.read_bytes()[:1000])
    assert python() == (["1", "0"], "")
    assert file.stat().st_size > 1000
    assert python(answer=2) == (["2", "0"], "")
    assert python(NUMBA_CACHE_DIR=str(file / "unwritable")) == (["1", "0"], "")


@pytest.mark.slow
def test_each_processor_gets_its_own_code(python, tmp_path):
    python()
    assert python(NUMBA_CPU_NAME="generic") == (["1", "0"], "")
    assert len(list(tmp_path.glob("cache/*/*.code"))) == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "cache"),
    [
        ("", "KernelCache"),
        ("del numba.core.codegen.JITCodeLibrary", "NullCache"),
        ("del numba.core.compiler.CompileResult._reduce", "NullCache"),
    ],
)
def test_an_unknown_numba_is_tried_and_if_need_be_used_plainly(python, change, cache):
    printed, warned = python(f"import numba\nnumba.__version__ = '9.0.0'\n{change}\n{PLAY}")
    assert printed == ["32", cache]
    assert ("does not know the workings of numba 9.0.0" in warned) == bool(change)


@pytest.mark.slow
def test_a_bot_can_call_a_kernel_that_an_entry_point_has_reshaped(python):
    assert python(SHARE) == (["17", "17"], "")


def test_running_without_the_compiler_is_refused(python):
    _, error = python(NUMBA_DISABLE_JIT="1")
    assert error.splitlines()[-1].startswith("ValueError: rummisim cannot run with NUMBA_DISABLE")


def test_workers_report_each_job_whatever_becomes_of_it():
    jobs = [partial(print, "noise", end=""), partial(int, "x"), partial(os._exit, 1), partial(int)]
    errors = dict(run_apart(jobs, 1))
    assert [errors[job][:10] for job in jobs] == ["", "ValueError", "its proces", "its proces"]


def test_workers_start_whatever_is_on_the_import_path(monkeypatch, tmp_path):
    monkeypatch.setattr(sys, "path", [tmp_path, b"bytes", None, *sys.path])
    assert [error for _, error in run_apart([partial(int)], 1)] == [""]


def test_a_waiting_user_is_told_of_each_part_once(monkeypatch, capsys):
    monkeypatch.setattr(notice, "_ANNOUNCED", set())
    notice.announce("rummisim._core.dice.game")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    for _ in range(2):
        notice.announce("rummisim._core.solvers.recall", "rummisim._core.rummikub.batch", "other")
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("Compiling the solver and the game,")


@pytest.mark.slow
def test_warming_up_leaves_nothing_to_compile(tmp_path):
    program = """
import rummisim as rs
from numba.core import event
from rummisim.games.rummikub import warm_up
warm_up._LARGE_RUN = 1  # for which this process leaves all the compiling to others
with event.install_recorder("numba:compile") as compiled:
    rs.simulate(1, strategies=["master", "greedy", "greedy", "greedy"])
print(len(compiled.buffer))
"""
    if usable_cores() < 2:
        pytest.skip("one core compiles in its own process")
    env = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert subprocess.check_output([sys.executable, "-c", program], env=env).split() == [b"0"]
