"""Readying an installation: compiling ahead of use, and handing out the notebooks."""

import time
from collections import Counter
from functools import partial
from pathlib import Path

from tqdm import tqdm

import rummisim as rs
from rummisim._base.files import as_path, reporting, write_whole
from rummisim._core.compiler.workers import run_apart
from rummisim._core.rummikub.batch import play_games
from rummisim._core.rummikub.view import VIEW
from rummisim.games.rummikub.warm_up import engine_parts
from rummisim.games.strategies import prepare_strategy
from rummisim.positions.bridge.ahead import jobs_for
from rummisim.positions.bridge.conversion import new_records
from rummisim.rules import traits_of
from rummisim.runs.tasks import checked_threads

_MOST_PROCESSES = 8  # each takes about 400 MB
# Side by side, since the notebooks read their data and link to the manual by relative paths.
_PARTS = ("notebooks/**/*", "data/**/*", "docs/*.md", "docs/*.png")


def compile(*, presets: list[str], threads: int | None) -> None:
    """Compile what some presets and the built-in players need, or with no presets, everything."""
    rules = [rs.Rules.preset(name) for name in presets or rs.PRESETS]
    processes, start = min(checked_threads(threads), _MOST_PROCESSES), time.monotonic()
    folder = getattr(play_games._cache, "folder", None)  # type: ignore[attr-defined]
    if folder is None:
        raise ValueError("compiled code cannot be kept with this version of numba")
    if not folder.is_writable():
        raise ValueError(
            f"cannot write to {folder.path.parent}; free some space, or set NUMBA_CACHE_DIR"
        )
    shared: list[partial[None]] = []
    own = [partial(_use_rules, each) for each in rules]
    if any(traits_of(each).has_table for each in rules):
        shared = jobs_for(engine_parts(rs.Rules(), [rs.Strategy("family")]))
        own = [partial(_use_views), partial(_use_players), partial(_use_analyses), *own]
    with tqdm(desc="Compiling", total=len(shared + own), disable=None, leave=False) as bar:
        for jobs in (shared, own):  # or each process would compile the shared parts for itself
            for _, error in run_apart(jobs, processes):
                if error:
                    raise ValueError(f"could not compile: {error}")
                bar.update()
    print(f"Ready after {time.monotonic() - start:.0f} s. The code is in {folder.path.parent}")


def _use_rules(rules: rs.Rules) -> None:
    rs.simulate(1, rules=rules, seed=0, threads=1, progress=False).replay(0)
    if traits_of(rules).has_table:
        return
    for strategy in ("expert", lambda view: view.ask("greedy")):
        rs.simulate(1, rules=rules, strategies=strategy, seed=0, threads=1, progress=False)


def _use_players() -> None:
    for name in rs.STRATEGIES:
        prepare_strategy(new_records(VIEW)[0], rs.Strategy(name), rs.Rules())
    prepare_strategy(new_records(VIEW)[0], rs.Strategy("family", without="regroup"), rs.Rules())


def _use_views() -> None:
    str(rs.solve("R1 R2 R3 R4", table="B1 B2 B3").techniques)
    rs.puzzles(1, sets=1, seed=0)
    rs.simulate(1, record_moves=True, seed=0, threads=1, progress=False)
    game = rs.Game(seed=0)
    while not game.over:
        view = game.view()
        view.candidates(), view.splits("R1 R2 R3"), view.ask("greedy")
        game.play(view.solve())
    rs.simulate(1, strategies=lambda view: view.solve(), seed=0, threads=1, progress=False)


def _use_analyses() -> None:
    rs.opening_odds(rules=rs.Rules(values=5, rack_size=5, opening_points=9))
    rs.simulate_deals(1, seed=0)


def notebooks(*, folder: str) -> None:
    """Copy what is missing. A file that is there is never replaced: it may hold the user's work."""
    source, target = _bundle(), as_path(folder)
    outcomes: Counter[str] = Counter()
    with reporting("copy to", target):
        for path in sorted(path for part in _PARTS for path in source.glob(part)):
            name = path.relative_to(source)
            if path.is_dir() or any(part.startswith(".") for part in name.parts):
                continue
            copy, content = target / name, path.read_bytes()
            if not copy.exists() and not copy.is_symlink():
                write_whole(copy, content)
                outcomes["copied"] += 1
            elif copy.is_file() and copy.read_bytes() == content:
                outcomes["already there"] += 1
            else:
                print(f"Kept your {copy}, which differs; delete it to get the original")
                outcomes["kept"] += 1
    print(f"Files in {target}: {', '.join(f'{n} {what}' for what, n in outcomes.items())}")
    # JupyterLab follows no link that leads above the folder in which it was started.
    print(f"Start jupyter lab in {target}, and open notebooks; the extra [notebooks] installs it")


def _bundle() -> Path:
    package = Path(rs.__file__).parent
    for root in (package / "_bundled", package.parent):  # in a wheel, and in a checkout
        if (root / "notebooks" / "00-tour.ipynb").is_file():
            return root
    raise ValueError("this installation of rummisim came without its notebooks")
