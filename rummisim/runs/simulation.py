"""Playing many games, or forecasting from a short trial what that would take."""

import os
import shutil
import time
from collections import Counter
from concurrent.futures import Executor
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from rummisim._base.cache_hook import experiment
from rummisim._base.checks import flag, whole_number
from rummisim._base.files import reporting
from rummisim._base.interrupts import listening
from rummisim.games.engine import Recorded
from rummisim.games.families import checked_settings
from rummisim.games.rummikub.warm_up import warm_up
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import PlayersLike
from rummisim.positions.deals import Deal
from rummisim.rules import RulesLike
from rummisim.runs.batches import play_for_totals, play_runs
from rummisim.runs.dispatch import largest_chunk
from rummisim.runs.frames import RECORDABLE, asked_for, check_memory, columns_of
from rummisim.runs.results import Results
from rummisim.runs.sources import Source, warn_of_fallbacks
from rummisim.runs.storage import stream
from rummisim.runs.storage.chunks import Chunk
from rummisim.runs.storage.manifest import Cell, Manifest, playing
from rummisim.runs.storage.stream import Request, left_unsaid
from rummisim.runs.tasks import Games, ProgressBar, Watch, Workforce, checked_threads, play_task

MAX_GAMES = 10**12
_TRIAL_SECONDS, _SHORTEST_TRIAL = 1.0, 0.1  # for all cells together, and for one
_CHUNK_SECONDS = 10  # typical of an hour's run, or less; only the files' fixed parts depend on it


@experiment
def simulate(
    games: int,
    *,
    rules: RulesLike = "standard",
    strategies: PlayersLike = "greedy",
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    rotate: bool | None = None,
    deal: Deal | None = None,
    record_turns: bool = False,
    record_tiles: bool = False,
    record_moves: bool = False,
    summary_only: bool = False,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    same_bots: bool = False,
    executor: Executor | None = None,
    shard: tuple[int, int] | None = None,
) -> Results:
    """Play `games` games and return how they went.

    A game depends only on the seed and its index, never on the threads or the length of the run.

    Parameters
    ----------
    games : int
        How many games to play.
    rules : Rules, str or path
        The rules, a preset's name or a rules file.
    strategies : strategy, Player, list or dict
        One for all the seats, or a list with one per seat. A dict gives the players names, as in
        ``{"child": "novice", "parent": "casual"}``, or gives counts, as in
        ``{"expert": 1, "greedy": 3}``.
    seed : int, optional
        Without a seed, one is drawn and kept in the results.
    threads : int, optional
        By default, every core that the process may use. A plain Python bot gets one.
    progress : bool, optional
        Whether to show a bar. By default a long run shows one in a terminal or a notebook.
    rotate : bool, optional
        Whether the players move one seat on with each game. By default they do, unless different
        players sit at a `deal` that treats the seats differently.
    deal : Deal, optional
        Conditions on the deal, such as a rack or a joker for some seat.
    record_turns : bool
        Whether to add a table with a row per turn.
    record_tiles : bool
        Whether to add a table with a row for each tile that reached a rack.
    record_moves : bool
        Whether to add a table that sets each move beside what could have been played.
    summary_only : bool
        Whether to keep only totals, and no rows.
    out : path, optional
        A folder to which the games stream. The same call resumes or extends the run there.
    overwrite : bool
        Whether a different run in `out` may be replaced.
    same_bots : bool
        Whether to go on with a run in `out` although your bot's code, or a value that it reads, has
        changed. You vouch that it plays as before; the first games are still checked.
    executor : Executor or Dask client, optional
        Plays the games in place of this process's threads.
    shard : (int, int), optional
        Which part of the run to play into `out`: ``(3, 8)`` is the third eighth.

    Returns
    -------
    Results

    Examples
    --------
    >>> results = simulate(100, seed=1)
    >>> len(results.games), int(results.players["won"].sum())
    (100, 100)
    """
    settings = checked_settings(rules, strategies, seed, rotate, deal)
    games = whole_number("games", games, 1, MAX_GAMES)
    workforce = Workforce(threads, executor, progress)
    recorded = asked_for(
        turns=record_turns, tiles=record_tiles, moves=record_moves, summary_only=summary_only
    )
    source: Source
    if out is not None or flag("overwrite", overwrite) or shard is not None:
        manifest = Manifest((cell_of(settings, recorded, summary_only=summary_only),), games)
        unsaid = left_unsaid(seed=seed, rotate=rotate)
        request = Request(manifest, unsaid, out, overwrite, shard, same_bots)
        (source,) = stream.stream(request, workforce)
    else:
        with playing([settings]) as code:
            if summary_only:
                with workforce.showing(games):
                    source = play_for_totals(settings, range(games), workforce)
            else:
                source = _in_memory(settings, range(games), recorded, workforce)
        source.bot_code = code
    warn_of_fallbacks(source.fallbacks)
    return Results._of(source)


def plan(games: int, options: dict[str, Any]) -> Request:
    """Check those `options` of `simulate` that the command line has, for a dry run."""
    rules, strategies, seed, rotate = itemgetter("rules", "strategies", "seed", "rotate")(options)
    settings, is_bare = checked_settings(rules, strategies, seed, rotate), options["summary_only"]
    tables = {name: options[f"record_{name}"] for name in RECORDABLE}
    cell = cell_of(settings, asked_for(**tables, summary_only=is_bare), summary_only=is_bare)
    manifest = Manifest((cell,), whole_number("games", games, 1, MAX_GAMES))
    where = itemgetter("out", "overwrite", "shard")(options)
    return Request(manifest, left_unsaid(seed=seed), *where)


def cell_of(settings: Settings, recorded: Recorded, *, summary_only: bool) -> Cell:
    """Describe a run, with the arguments of `simulate`, as a folder stores it."""
    return Cell(settings, {} if summary_only else columns_of(settings, recorded))


def play(
    settings: Settings, games: range, *, threads: int | None, progress: bool | None
) -> Results:
    """Play the games with these indices. The other arguments are as in `simulate`."""
    return Results._of(_in_memory(settings, games, (), Workforce(threads, None, progress)))


def _in_memory(
    settings: Settings, games: range, recorded: Recorded, workforce: Workforce
) -> Source:
    check_memory(settings, len(games), recorded)  # before waiting for the compiler
    if workforce.executor is None:
        warm_up(settings, len(games))
    played: dict[int, Source] = {}
    with workforce.showing(len(games)):
        play_runs([(settings, games, recorded)], played.__setitem__, workforce)
    return played[0]


@dataclass(frozen=True, kw_only=True, repr=False)
class Forecast:
    """What is left of a run, projected from a short trial.

    Attributes
    ----------
    cells : int
        How many cells the sweep has, or 1 for a single run.
    games : int
        The games still to play, in all the cells.
    sampled : int
        The games that were timed.
    threads : int
        The threads that the forecast assumes, each as fast as the one that was timed.
    core_seconds, seconds : float
        The time on one core, and on that many threads. Both leave out compiling.
    bytes, free_bytes : int
        The space that the games need, and the room at the destination.
    """

    cells: int
    games: int
    sampled: int
    threads: int
    core_seconds: float
    seconds: float
    bytes: int
    free_bytes: int

    def __repr__(self) -> str:
        if not self.games:
            return "Nothing is left to play."
        cells = f" in {self.cells:,} cells" * (self.cells > 1)
        return (
            f"{self.games:,} games to play{cells}, projected from a trial of {self.sampled:,}\n"
            f"Time: about {duration(self.seconds)} on {self.threads:,} "
            f"thread{'s' * (self.threads != 1)} ({duration(self.core_seconds)} of one core)\n"
            f"Disk: about {size(self.bytes)}, with {size(self.free_bytes)} free"
        ) + "; it will not fit" * (self.bytes > self.free_bytes)


def forecast(request: Request, *, threads: int | None, progress: bool | None) -> Forecast:
    threads, cells = checked_threads(threads), stream.jobs_of(request.manifest)
    left: Counter[int] = Counter()
    for number, indices in stream.still_to_play(request):
        left[number] += len(indices)
    trial = max(_TRIAL_SECONDS / len(cells), _SHORTEST_TRIAL)
    sampled, core_seconds, in_python, space = 0, 0.0, 0.0, 0.0
    with ProgressBar(len(left), progress, unit="cells") as bar:
        for number, games in left.items():
            job = cells[number]
            count, each_seconds, each_bytes = _sample(job, games, trial)
            sampled, space = sampled + count, space + games * each_bytes
            core_seconds += games * each_seconds
            in_python += games * each_seconds * job.runs_in_python  # these take turns on one core
            bar.update()
    with reporting("look at", request.folder):
        folder = request.folder.absolute()
        free = shutil.disk_usage(next(p for p in (folder, *folder.parents) if p.exists())).free
    return Forecast(
        cells=len(cells),
        games=left.total(),
        sampled=sampled,
        threads=threads,
        core_seconds=core_seconds,
        seconds=max(core_seconds / threads, in_python),
        bytes=round(space),
        free_bytes=free,
    )


def _sample(job: Games, games: int, seconds: float) -> tuple[int, float, float]:
    """Return how many games were tried, and the seconds and bytes that a game takes."""
    most = min(games, largest_chunk(job.recorded))
    fixed = _bytes(listening(lambda: _played(job, 1, 0))[1])  # compiles
    start = time.perf_counter()
    indices, chunk = _played(job, most, seconds)
    each_seconds = (time.perf_counter() - start) / len(indices)
    if not chunk.files:
        fixed = _bytes(chunk)  # totals hardly grow with the games
    per_chunk = max(1.0, min(most, _CHUNK_SECONDS / each_seconds))
    each_bytes = max(0, _bytes(chunk) - fixed) / max(1, len(indices) - 1) + fixed / per_chunk
    return len(indices), each_seconds, each_bytes


def _played(job: Games, games: int, seconds: float) -> tuple[range, Chunk]:
    outcome = play_task(job, range(games), seconds, Watch())
    if outcome.error is not None:
        raise outcome.error
    return outcome.indices, outcome.product


def _bytes(chunk: Chunk) -> int:
    return len(chunk.receipt("")) + sum(map(len, chunk.files.values()))


def duration(seconds: float) -> str:
    for unit, length in (("days", 86_400), ("hours", 3_600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{_rounded(seconds / length)} {unit}"
    return f"{_rounded(seconds)} seconds"


def size(count: float) -> str:
    for unit, length in (("TB", 1e12), ("GB", 1e9), ("MB", 1e6)):
        if count >= length:
            return f"{_rounded(count / length)} {unit}"
    return f"{_rounded(count / 1e3)} kB"


def _rounded(number: float) -> str:
    return f"{number:,.{int(number < 10)}f}"
