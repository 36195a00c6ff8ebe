"""A grid of rules and strategies, played into one dataset."""

import dataclasses
import itertools
import math
import os
from collections.abc import Iterable, Iterator, Mapping
from concurrent.futures import Executor
from typing import Any, Self

import pandas as pd

from rummisim._base.checks import concerning, flag, properly_named, quoted, warn, whole_number
from rummisim._base.files import as_path, read_toml, reporting, write_whole
from rummisim.games import strategies
from rummisim.games.families import checked_settings, family_of
from rummisim.games.run_settings import checked_seed
from rummisim.games.strategies import Player, PlayersLike, describes_one, holds_counts, read_players
from rummisim.positions.deals import Deal
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.runs.frames import asked_for, columns_of
from rummisim.runs.simulation import MAX_GAMES, Forecast, cell_of, forecast
from rummisim.runs.sources import warn_of_fallbacks
from rummisim.runs.storage import chunks, reader
from rummisim.runs.storage.folders import SUMMARY
from rummisim.runs.storage.manifest import Cell, Manifest, checksum, settings_fields
from rummisim.runs.storage.stream import Request, left_unsaid, stream
from rummisim.runs.sweep_results import SweepResults, cell_table
from rummisim.runs.tasks import Workforce

MAX_CELLS = 10_000
_AND_SO_ON = "..."
_FILE_KEYS = (
    "games", "rules", "vary", "strategies", "seed", "rotate", "summary_only",
    "record_turns", "record_tiles", "record_moves",
)  # fmt: skip


class Sweep:
    """Every combination of some `rules`, the values in `vary`, and some `strategies`.

    Each combination is a cell. The cells share one seed, and so their deals. `effects` says
    what each factor does, alone and together with another.

    Parameters
    ----------
    games : int
        How many games each cell plays.
    rules : Rules, str, path, or a list of those
        The rules to start from.
    vary : dict, optional
        The values to try for each switch, as in ``{"players": [2, 4]}``.
    strategies : list, or dict from labels
        The tables to try. Each is one strategy or Player for all the seats, a dict as in
        `simulate`, or a list with one per seat, which may end in "..." to give the remaining seats
        its last strategy.
    seed, rotate, deal, record_turns, record_tiles, record_moves, summary_only
        As in `simulate`.

    Examples
    --------
    >>> Sweep(1000, vary={"players": [2, 4]}, strategies=["greedy", ["keeper", "greedy", "..."]])
    <Sweep: 4 cells of 1,000 games>
    """

    def __init__(
        self,
        games: int,
        *,
        rules: RulesLike | Iterable[RulesLike] = "standard",
        vary: Mapping[str, Any] | None = None,
        strategies: PlayersLike | Iterable[PlayersLike] | Mapping[str, PlayersLike] = "greedy",
        seed: int | None = None,
        rotate: bool | None = None,
        deal: Deal | None = None,
        record_turns: bool = False,
        record_tiles: bool = False,
        record_moves: bool = False,
        summary_only: bool = False,
    ) -> None:
        games = whole_number("games", games, 1, MAX_GAMES)
        self._unsaid = left_unsaid(seed=seed, rotate=rotate)
        bases, axes = [as_rules(each) for each in _listed("rules", rules)], _axes(vary)
        tables, seed = _tables(strategies), checked_seed(seed)
        rotate = None if rotate is None else flag("rotate", rotate)
        recorded = asked_for(
            turns=record_turns, tiles=record_tiles, moves=record_moves, summary_only=summary_only
        )
        size = len(bases) * len(tables) * math.prod(map(len, axes.values()))
        if size > MAX_CELLS:
            raise ValueError(f"this sweep has {size:,} cells, but the limit is {MAX_CELLS:,}")
        cells: dict[str, Cell] = {}
        points = itertools.product(*axes.values())
        for base, values, (label, seats, goes_on) in itertools.product(bases, points, tables):
            switches = dict(zip(axes, values, strict=True))
            point = ", ".join([str(base), *(f"{k}={v}" for k, v in switches.items())])
            with concerning(f"in the cell {point} with {label}"):
                own = base.replace(**switches)
                spare = own.players - len(seats) if goes_on else 0
                seated = seats + seats[-1:] * spare
                settings = checked_settings(own, seated, seed, rotate, deal)
            labels = {"cell": len(cells), "preset": str(base), "rules": str(own)}
            labels |= {"strategies": label} | {name: _plain(getattr(own, name)) for name in axes}
            cell = cell_of(settings, recorded, summary_only=summary_only)
            key = checksum(settings_fields(settings))  # cells that come out alike are played once
            cells.setdefault(key, dataclasses.replace(cell, labels=labels))
        self._manifest = Manifest(tuple(_without_clashes(list(cells.values()))), games)

    @classmethod
    def read(cls, path: str | os.PathLike[str], **options: Any) -> Self:
        """Return the sweep in a TOML file.

        Parameters
        ----------
        path : path
            The file, whose keys are the arguments of `Sweep`.
        **options
            Arguments that take the place of the file's.
        """
        as_path(path)
        fields = read_toml(path)
        with concerning(path):
            given = properly_named("option", fields, _FILE_KEYS)
            if "rules" in given:
                given["rules"] = [_beside(path, each) for each in _listed("rules", given["rules"])]
            if "games" not in given | options:
                raise ValueError("it does not say how many games; write, say, games = 10_000")
            return cls(**given | options)

    @property
    def cells(self) -> pd.DataFrame:
        """A row per cell."""
        return cell_table(self._manifest)

    def forecast(
        self,
        out: str | os.PathLike[str] | None = None,
        *,
        threads: int | None = None,
        progress: bool | None = None,
        overwrite: bool = False,
        shard: tuple[int, int] | None = None,
    ) -> Forecast:
        """Play each cell briefly, write nothing, and return the time and space that `run` needs.

        Parameters
        ----------
        out : path, optional
            The folder that `run` would get. Games that are already there are not counted.
        threads, progress, overwrite, shard
            As `run` would get them.
        """
        request = Request(self._manifest, self._unsaid, out, overwrite, shard)
        return forecast(request, threads=threads, progress=progress)

    def run(
        self,
        out: str | os.PathLike[str],
        *,
        threads: int | None = None,
        progress: bool | None = None,
        overwrite: bool = False,
        same_bots: bool = False,
        executor: Executor | None = None,
        shard: tuple[int, int] | None = None,
    ) -> SweepResults:
        """Play into a folder, going on from what is there.

        If a game fails, its cell stops there and the others go on. A warning says so, and the
        results' `failures` has the reasons. Only if every cell fails is the error raised.

        Parameters
        ----------
        out : path
            The folder. The same call resumes the sweep there, or extends it to more games.
        threads, progress, overwrite, same_bots, executor
            As in `simulate`.
        shard : (int, int), optional
            Which part of every cell to play: ``(3, 8)`` is the third eighth.
        """
        folder = as_path(out)
        request = Request(self._manifest, self._unsaid, folder, overwrite, shard, same_bots)
        cells = stream(request, Workforce(threads, executor, progress))
        manifest, results = cells[0].manifest, SweepResults(cells)
        with reporting("save to", folder):
            held = chunks.places(folder)
            if not reader.missing_games(manifest, held, range(manifest.games)):
                if shard is not None:
                    cells = reader.open_cells(folder, manifest, held, verify=False)
                write_whole(folder / SUMMARY, chunks.to_parquet(SweepResults(cells).summary()))
        warn_of_fallbacks(sum(cell.fallbacks for cell in cells))
        for cell, reason in list(results.failures.items())[:1]:
            warn(f"{len(results.failures):,} of the cells stopped short; cell {cell}: {reason}")
        return results

    def __repr__(self) -> str:
        cells, games = len(self._manifest.cells), self._manifest.games
        return f"<Sweep: {cells:,} cell{'s' * (cells != 1)} of {games:,} game{'s' * (games != 1)}>"


def _listed(name: str, given: Any) -> list[Any]:
    """Return one value or many as a list."""
    if isinstance(given, str) or not isinstance(given, Iterable):
        return [given]
    if isinstance(given, set | frozenset | Mapping):
        raise ValueError(f"{name} must be one value or a list, got {quoted(given)}")
    if not (values := list(itertools.islice(given, MAX_CELLS + 1))):
        raise ValueError(f"{name} is empty")
    return values


def _axes(vary: object) -> dict[str, list[Any]]:
    if not isinstance(vary, Mapping | None):
        raise ValueError(
            f"vary must give values by rule, as in players = [2, 4]; got {quoted(vary)}"
        )
    switches = [field.name for field in dataclasses.fields(Rules)]
    given = properly_named("rule", vary or {}, switches)
    return {name: _listed(name, given[name]) for name in switches if name in given}


def _tables(strategies: Any) -> list[tuple[str, tuple[Player, ...], bool]]:
    """Return each entry's label, its players, and whether the last of them fills the table.

    A player's label means the same in every cell.
    """
    names: list[str | None]
    if not isinstance(strategies, Mapping):
        given = _listed("strategies", strategies)
        names = [None] * len(given)
    elif describes_one(strategies) or holds_counts(strategies):
        given, names = [strategies], [None]
    else:
        given, names = _listed("strategies", strategies.values()), list(map(str, strategies))
    entries = [_entry(entry, name) for entry, name in zip(given, names, strict=True)]
    players = iter(read_players([player for seats, _ in entries for player in seats]))
    tables = []
    for name, (listed, goes_on) in zip(names, entries, strict=True):
        seats = tuple(itertools.islice(players, len(listed)))
        label = name or ", ".join([*map(str, seats), *[_AND_SO_ON] * goes_on])
        tables.append((label, seats, goes_on))
    return tables


def _entry(entry: Any, name: str | None) -> tuple[list[Player], bool]:
    is_named = isinstance(entry, Mapping)
    seats = strategies.listed_players(entry) if is_named else _listed("strategies", entry)
    goes_on = len(seats) > 1 and seats[-1] in (_AND_SO_ON, "…", ...)
    if name is not None and len(seats) == 1:
        return strategies.listed_players({name: seats[0]}), False
    return strategies.listed_players(seats[: len(seats) - goes_on]), goes_on


def _plain(value: object) -> object:
    return "; ".join(value) if isinstance(value, tuple) else value


def _without_clashes(cells: list[Cell]) -> Iterator[Cell]:
    """Put `rule_` before a switch that shares its name with a column, such as `rack_size`."""
    taken: set[str] = set()
    for settings in {cell.settings.rules.game: cell.settings for cell in cells}.values():
        taken.update(*columns_of(settings, tuple(family_of(settings.rules).engine.LOGS)).values())
    for cell in cells:
        labels = {f"rule_{k}" if k in taken else k: v for k, v in cell.labels.items()}
        yield dataclasses.replace(cell, labels=labels)


def _beside(sweep_file: str | os.PathLike[str], rules: object) -> object:
    """A sweep file names rules files from its own folder."""
    if isinstance(rules, str) and rules.strip().lower().endswith(".toml"):
        return as_path(sweep_file).parent / as_path(rules.strip().replace("\\", "/"))
    return rules
