"""Playing many games."""

import os
from collections.abc import Iterable
from concurrent.futures import Executor
from typing import Any

from rummisim._cache_hook import experiment
from rummisim._checks import flag, whole_number
from rummisim._games.families import GameEngine, family_of
from rummisim._games.rummikub.adapters import runs_in_python
from rummisim._games.rummikub.warm_up import warm_up
from rummisim._games.settings import Settings, checked_settings
from rummisim._runs.dispatch import Workforce, checked_workforce, dispatch
from rummisim._runs.frames import Columns, check_memory, columns_of
from rummisim._runs.tasks import Job
from rummisim._runs.totals import add_to
from rummisim._runs.workers import checked_threads, share_out
from rummisim._storage.chunks import Chunk, Packer
from rummisim._storage.manifest import Cell, Manifest
from rummisim._storage.sources import InMemory, OnlyTotals
from rummisim._storage.stream import Request, checked_request, stream
from rummisim.deals import Deal
from rummisim.results import Results
from rummisim.rules import RulesLike
from rummisim.strategies import StrategyLike

MAX_GAMES = 10**12


@experiment
def simulate(
    games: int,
    *,
    rules: RulesLike = "standard",
    strategies: StrategyLike | Iterable[StrategyLike] = "greedy",
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    rotate: bool = True,
    deal: Deal | None = None,
    record_turns: bool = False,
    summary_only: bool = False,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    executor: Executor | None = None,
    shard: tuple[int, int] | None = None,
) -> Results:
    """Play `games` games and return how they went.

    A game depends only on the seed and its index, never on the threads or the length of the run.
    Without a seed, one is drawn and kept in the results.

    `strategies` is one for all seats, or one per seat. A list moves one seat on with each game,
    unless `rotate` is false. `deal` sets conditions on the deal, and `record_turns` adds a table
    with a row per turn. `threads` defaults to every core; a plain Python bot gets one.

    With `out`, games stream to that folder, and the same call resumes or extends the run there.
    `overwrite` lets it replace a different run. `summary_only` keeps totals instead of rows.
    `executor` plays the games elsewhere, and `shard=(3, 8)` plays only the third eighth of them.
    docs/batch.md explains these.

    >>> results = simulate(100, seed=1)
    >>> len(results.games), int(results.players["won"].sum())
    (100, 100)
    """
    request = plan(
        games,
        rules=rules,
        strategies=strategies,
        seed=seed,
        rotate=rotate,
        deal=deal,
        record_turns=record_turns,
        summary_only=summary_only,
        out=out,
        overwrite=overwrite,
        shard=shard,
    )
    workforce = checked_workforce(threads, executor, progress)
    if out is not None:
        return Results._of(stream(request, workforce)[0])
    (cell,), indices = request.manifest.cells, request.indices
    if summary_only:
        return _play_for_totals(cell, indices, workforce)
    if workforce.executor is not None:
        return _play_elsewhere(cell.settings, indices, workforce, record_turns=bool(record_turns))
    return play(
        cell.settings, indices, threads=threads, progress=progress, record_turns=record_turns
    )


def plan(
    games: int,
    *,
    seed: int | None,
    record_turns: bool,
    summary_only: bool,
    out: str | os.PathLike[str] | None,
    overwrite: bool,
    shard: tuple[int, int] | None,
    **options: Any,
) -> Request:
    """Check the arguments of `simulate` that say what to play."""
    settings = checked_settings(seed=seed, **options)
    cell = cell_of(settings, record_turns=record_turns, summary_only=summary_only)
    manifest = Manifest((cell,), whole_number("games", games, 1, MAX_GAMES))
    return checked_request(manifest, seed is None, out, overwrite, shard)


def cell_of(settings: Settings, *, record_turns: bool, summary_only: bool) -> Cell:
    record_turns = flag("record_turns", record_turns)
    if not flag("summary_only", summary_only):
        return Cell(settings, columns_of(settings, record_turns=record_turns))
    if record_turns:
        raise ValueError("record_turns needs rows, which summary_only does not keep")
    return Cell(settings, {})


def play(
    settings: Settings,
    games: range,
    *,
    threads: int | None,
    progress: bool | None,
    record_turns: bool = False,
) -> Results:
    """Play the games with these indices."""
    threads, record_turns = checked_threads(threads), flag("record_turns", record_turns)
    if any(map(runs_in_python, settings.lineup)):
        threads = 1  # more would gain nothing, and the bot may keep state between turns
    check_memory(settings, len(games), record_turns=record_turns)
    columns = Columns(settings, games, record_turns=record_turns)
    warm_up(settings.rules, len(games))

    def play_chunk(engine: GameEngine, chunk: range) -> None:
        columns.add(chunk, *engine.play(chunk.start, len(chunk)), engine.turns)
        engine.turns.clear()

    share_out(
        games,
        lambda: family_of(settings.rules).Engine(settings, record_turns=record_turns),
        play_chunk,
        threads=threads,
        progress=progress,
    )
    return Results._of(InMemory(settings, columns.tables()))


def _play_elsewhere(
    settings: Settings, games: range, workforce: Workforce, *, record_turns: bool
) -> Results:
    check_memory(settings, len(games), record_turns=record_turns)
    columns = Columns(settings, games, record_turns=record_turns)
    job = Job(settings, record_turns)
    dispatch([job], [(0, games)], lambda played: columns.add(*played), workforce)
    return Results._of(InMemory(settings, columns.tables()))


def _play_for_totals(cell: Cell, games: range, workforce: Workforce) -> Results:
    source = OnlyTotals(cell.settings, games)

    def take(chunk: Chunk) -> None:
        add_to(source.totals, chunk.totals)
        if chunk.place.start == games.start:
            source.sample = chunk.fingerprints

    dispatch([Job(cell.settings, False, Packer(0, cell, {}))], [(0, games)], take, workforce)
    return Results._of(source)
