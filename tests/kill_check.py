"""Kill runs at random moments, and compare what comes of them with runs left in peace.

python -m tests.kill_check [KILLS] [SEED]
"""

import os
import random
import signal
import sys
import tempfile
import time
import traceback
from collections import Counter
from pathlib import Path

import pandas as pd

import rummisim as rs
from rummisim.runs import dispatch

GAMES = 1200
OPTIONS = {"rules": rs.Rules(players=2), "strategies": ["points", "greedy"], "seed": 3}


def run(folder, options):
    return rs.simulate(GAMES, out=folder, threads=2, progress=False, **OPTIONS, **options)


def was_killed(folder, options, sent, seconds):
    """Run in a child, which starts at once because it is forked, and signal it after a while."""
    if not (child := os.fork()):
        try:
            signal.signal(signal.SIGINT, signal.default_int_handler)
            run(folder, options)
            os._exit(0)
        except KeyboardInterrupt:
            os._exit(130)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)
    time.sleep(seconds)
    os.kill(child, sent)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code in (0, 130, -sent), code
    return code != 0


def check(kills, seed):
    # Tiny chunks, so that most of the time goes into writing them.
    dispatch.MAX_CHUNK = dispatch.MAX_RECORDED_CHUNK = 40
    chance, tally = random.Random(seed), Counter()
    whole = rs.simulate(GAMES, record_turns=True, threads=1, **OPTIONS)
    while tally["kills"] < kills:
        options = [{"record_turns": True}, {"summary_only": True}][tally["runs"] % 2]
        with tempfile.TemporaryDirectory() as scratch:
            start = time.perf_counter()
            run(Path(scratch, "timed"), options)
            longest, folder = (time.perf_counter() - start) / 3, Path(scratch, "run")
            for _ in range(8):
                sent = chance.choice([signal.SIGKILL, signal.SIGKILL, signal.SIGINT])
                if was_killed(folder, options, sent, chance.uniform(0.005, longest)):
                    tally["kills"] += 1
                    tally["midway"] += 0 < len(list(folder.glob("chunks/*.json"))) < GAMES // 40
            assert run(folder, options).summary() == rs.load(folder).summary() == whole.summary()
            assert not list(folder.glob("*/*.tmp"))
            for name in ("games", "players", "turns") if "record_turns" in options else ():
                pd.testing.assert_frame_equal(pd.read_parquet(folder / name), getattr(whole, name))
        tally["runs"] += 1
    assert tally["midway"], "no run was caught in the middle"
    return tally


if __name__ == "__main__":
    kills, seed = [*map(int, sys.argv[1:]), *(200, 0)[len(sys.argv) - 1 :]]
    print(dict(check(kills, seed)))
