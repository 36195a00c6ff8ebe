"""Commands that play, read and export runs and sweeps."""

import dataclasses
import logging
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from rummisim._base.interrupts import listening, unwinding
from rummisim.cli.values import color_key, given, print_json
from rummisim.runs.frames import RECORDABLE
from rummisim.runs.results import Results
from rummisim.runs.simulation import Forecast, forecast, plan
from rummisim.runs.simulation import simulate as play
from rummisim.runs.sweep_results import SweepResults, load
from rummisim.runs.sweeps import Sweep

_CONNECT_SECONDS = 30


def simulate(
    *, games: int, scheduler: str | None, dry_run: bool, as_json: bool, **options: Any
) -> None:
    options["strategies"] = options["strategies"] or "greedy"
    out, threads = options["out"], options["threads"]
    for name in RECORDABLE:
        if out is None and options[f"record_{name}"] and not dry_run:
            raise ValueError(f"--record-{name} needs --out PATH")
    request = plan(games, options)
    if dry_run:
        return _dry_run(
            lambda: forecast(request, threads=threads, progress=None), scheduler, as_json
        )
    with _executor(scheduler, threads) as executor, _interruptible(out):
        results = play(games, executor=executor, **options)
    _print_run(results, out, options["shard"], as_json)


def sweep(
    *, file: str, scheduler: str | None, dry_run: bool, as_json: bool, **options: Any
) -> None:
    games, seed, out = options.pop("games"), options.pop("seed"), options.pop("out")
    flags = ("summary_only", *(f"record_{name}" for name in RECORDABLE))
    kept = {name: True for name in flags if options.pop(name)}  # the others are left to the file
    grid = Sweep.read(file, **given(games=games, seed=seed), **kept)
    if dry_run:
        return _dry_run(lambda: grid.forecast(out, **options), scheduler, as_json)
    if out is None:
        raise ValueError("a sweep needs --out PATH, or --dry-run")
    with _executor(scheduler, options["threads"]) as executor, _interruptible(out):
        results = grid.run(out, executor=executor, **options)
    _print_run(results, out, options["shard"], as_json)
    if results.failures:
        failures = (f"cell {cell} failed: {why}" for cell, why in results.failures.items())
        raise ValueError("\n".join(failures))


def summary(*, path: str, partial: bool, as_json: bool) -> None:
    _print_summary(load(path, partial=partial), as_json)


def export(*, path: str, partial: bool, file: str, table: str, overwrite: bool) -> None:
    results = load(path, partial=partial)
    with unwinding():
        results.to_csv(file, table=table, overwrite=overwrite)
    print(f"Wrote {file}")


def replay(
    *, path: str, partial: bool, game: int, cell: int | None, out: str | None, **options: Any
) -> None:
    if out is None and (options["names"] or options["overwrite"] or not options["chances"]):
        raise ValueError("--names, --no-chances and --overwrite go with --out FILE")
    results = load(path, partial=partial)
    if isinstance(results, SweepResults):
        if cell is None:
            raise ValueError(f"{path} is a sweep; give --cell, from 0 to {len(results) - 1}")
        results = results[cell]
    elif cell is not None:
        raise ValueError(f"{path} is a single run, which has no cells")
    played = listening(lambda: results.replay(game))
    if out is None:
        return print(played, *color_key(results.rules), sep="\n")
    print(f"Wrote {listening(lambda: played.save(out, **options))}")


def _dry_run(project: Callable[[], Forecast], scheduler: str | None, as_json: bool) -> None:
    if scheduler is not None:
        raise ValueError("a dry run times this machine; give the cluster's cores as --threads")
    print_json(vars(project())) if as_json else print(project())


@contextmanager
def _executor(scheduler: str | None, threads: int | None) -> Iterator[Any]:
    if scheduler is None:
        yield None
        return
    if threads is not None or not scheduler.strip():
        raise ValueError("--scheduler needs an address, and takes the place of --threads")
    try:
        from distributed import Client
    except ImportError:
        raise ValueError("--scheduler needs Dask: install rummisim with the extra [dask]") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # failures reach us as errors
    with Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False) as client:
        if not client.nthreads():
            print(f"rummisim: waiting for workers to join {scheduler}", file=sys.stderr)
        yield client


@contextmanager
def _interruptible(out: str | None) -> Iterator[None]:
    """Let Ctrl-C save the games under way, and only then end the process."""
    if out is None:
        yield
        return
    try:
        with unwinding():
            yield
    except KeyboardInterrupt:
        notice = f"rummisim: stopped; the same command goes on from {out}"
        print(notice, file=sys.stderr, flush=True)
        signal.raise_signal(signal.SIGINT)
        raise


def _print_run(results: Any, out: str | None, shard: tuple[int, int] | None, as_json: bool) -> None:
    _print_summary(results, as_json)
    if out is not None and not as_json:
        print(f"Saved {f'shard {shard[0]}/{shard[1]} ' if shard else ''}in {out}")


def _print_summary(results: Results | SweepResults, as_json: bool) -> None:
    if isinstance(results, Results):
        print_json(_fields(results)) if as_json else print(results.summary())
    elif as_json:
        labels = results.cells.to_dict("records")
        cells = [{"labels": own, **_fields(run)} for own, run in zip(labels, results, strict=True)]
        print_json({"seed": results.seed, "cells": cells})
    else:
        print(*(f"Cell {cell}: {run.summary()}" for cell, run in enumerate(results)), sep="\n\n")


def _fields(results: Results) -> dict[str, Any]:
    found = results.summary()
    return {
        "games": found.turns.n,
        "rules": dataclasses.asdict(results.rules),
        "strategies": results.strategies,
        "rotate": results._settings.rotate,
        "seed": results.seed,
        **{name: each for name, each in dataclasses.asdict(found).items() if name[0] != "_"},
    }
