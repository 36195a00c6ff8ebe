"""What each switch of a sweep does by itself, and what two of them do together."""

import itertools
from collections.abc import Hashable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
import pandas as pd

from rummisim._base.cache_hook import experiment
from rummisim._base.checks import quoted, whole_number
from rummisim._base.slow_types import Axes
from rummisim._base.words import Numbers, rules_in_words
from rummisim.estimates import Estimate, Floats, Tally, paired_difference, tidy
from rummisim.estimates.tidy import Sheet, Tabled, sheet_of
from rummisim.experiments import shared
from rummisim.experiments.arms import Arm, Options, checked_arms, refuse_foregone
from rummisim.experiments.statistics import Measure, Statistics, as_measures, with_guest
from rummisim.games.engine import Recorded
from rummisim.games.run_settings import checked_seed
from rummisim.rules import PRESETS
from rummisim.runs.batches import play_runs
from rummisim.runs.frames import recorded_among
from rummisim.runs.results import Results
from rummisim.runs.sources import Source, warn_of_fallbacks
from rummisim.runs.storage.manifest import Manifest
from rummisim.runs.sweep_results import SweepResults
from rummisim.runs.sweeps import Sweep
from rummisim.runs.tasks import Workforce

MAIN, INTERACTION = "main effect", "interaction"
MAX_CELLS, MAX_VALUES = 1024, 50_000_000
_AND = " × "
_SHOWN = 15  # effects

Point = tuple[tuple[str, str], ...]  # a cell's place in the grid: each factor, with its level


@dataclass(frozen=True, repr=False, eq=False)
class Effects(Tabled):
    """What `effects` found.

    Attributes
    ----------
    estimates : DataFrame
        A row per statistic and `effect`, the largest first, with its 95% interval. `kind` is "main
        effect" or "interaction", and `baseline` has the levels that the effect starts from.
    cells : int
        How many cells the sweep has.
    """

    estimates: pd.DataFrame
    cells: int

    def effect(self, *changes: str, statistic: str | None = None) -> Estimate:
        """Return the main effect of one change, or the interaction of two.

        Parameters
        ----------
        *changes
            As in the column `effect`, such as ``"jokers=4"``, in either order.
        statistic
            Its label, which may be left out where there is only one.
        """
        labels = [_AND.join(map(str, order)) for order in (changes, changes[::-1])]
        label = labels[labels[1] in set(self.estimates["effect"])]
        return shared.look_up(self.estimates, statistic=statistic, effect=label)

    def plot(self, statistic: str | None = None, *, top: int = _SHOWN, **options: Any) -> Axes:
        """Draw the largest effects on one statistic with their 95% intervals, and return the axes.

        Parameters
        ----------
        statistic, **options
            As for `Comparison.plot`.
        top
            How many effects to draw.
        """
        from rummisim.plots._curves import named

        rows = tidy.rows_of(self.estimates, statistic)
        shown = rows.head(whole_number("top", top, 1, tidy.MAX_LABELS))
        options["names"] = _in_words(shown) | dict(options.get("names") or {})
        note = f"{self._title(rows, len(shown))}. {tidy.footnote(shown)}"
        label = tidy.value_label(shown.drop(columns="baseline"), Numbers(False, False))
        defaults = {"series": "kind", "note": note, "xlabel": f"Change in {label.lower()}"}
        kinds = pd.Categorical(shown["kind"], [MAIN, INTERACTION], ordered=True)  # for the colours
        return named(shown.assign(kind=kinds), "effect", **defaults | options)

    def _title(self, rows: pd.DataFrame, shown: int) -> str:
        part = f"The largest {shown} of {len(rows):,}" if shown < len(rows) else f"All {shown}"
        return f"{part} effects, each averaged over the rest of {self.cells:,} cells"

    def _sheets(self) -> Iterator[Sheet]:
        for _, rows in self.estimates.groupby("statistic", sort=False):
            shown = rows.head(_SHOWN)
            title = self._title(rows, len(shown))
            yield sheet_of(shown, "effect", "statistic", names=_in_words(shown), title=title)


def _in_words(rows: pd.DataFrame) -> dict[Hashable, str]:
    return {
        label: _AND.join(rules_in_words(change, PRESETS) for change in label.split(_AND))
        for label in rows["effect"]
    }


def effects(
    sweep: Sweep | SweepResults,
    *,
    statistic: Statistics = "turns",
    seat: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    executor: Executor | None = None,
) -> Effects:
    """Estimate the main effects and the interactions of a sweep's rules and strategies.

    A main effect is what changing one factor from its first level does, averaged over all levels
    of the others. An interaction is what two changes do together beyond the sum of what each does
    alone. The cells share their deals, so every effect is taken deal by deal.

    Parameters
    ----------
    sweep : Sweep or SweepResults
        A `Sweep` is played in memory, and `cache` can keep the outcome. The results of one that
        has been run are read from their folder. The limits are 1,024 cells, and 50 million values
        over all cells, games and statistics.
    statistic, seat
        As in `compare`, but only means. A guest, such as "club", needs a `Sweep`.
    threads, progress, executor
        As in `compare`.

    Examples
    --------
    >>> grid = Sweep(300, vary={"jokers": [2, 4], "rack_size": [14, 18]}, seed=1)
    >>> list(effects(grid).estimates["effect"])
    ['rack_size=18', 'jokers=4', 'jokers=4 × rack_size=18']
    """
    if not isinstance(sweep, Sweep | SweepResults):
        raise ValueError(f"effects takes a Sweep or its results, got {quoted(sweep)}")
    manifest, measures = sweep._manifest, as_measures(statistic)
    cells, games = _cells(manifest, seat), manifest.games
    if not 1 < len(cells) <= MAX_CELLS or len(cells) * games * len(measures) > MAX_VALUES:
        raise ValueError(
            f"effects takes 2 to {MAX_CELLS:,} cells and up to {MAX_VALUES:,} values; got "
            f"{len(cells):,} cells of {games:,} games and {len(measures)} statistics"
        )
    if isinstance(sweep, Sweep):
        return effects_of_cells(
            cells,
            deals=games,
            statistic={measure.name: measure.statistic for measure in measures},
            recorded=recorded_among(manifest.cells[0].columns),
            seed=None if "seed" in sweep._unsaid else manifest.seed,
            threads=threads,
            progress=progress,
            executor=executor,
        )
    arms = checked_arms(cells, manifest.seed)
    if guests := [quoted(measure.name) for measure in measures if measure.guest]:
        raise ValueError(f"{guests[0]} needs games of its own; give effects the Sweep itself")
    values = _Values(arms, measures, games)
    for cell, run in enumerate(sweep):
        for part in run.chunks():
            values.add(cell, measures, part)
    return values.effects()


def _cells(manifest: Manifest, seat: int | None) -> dict[Hashable, Options]:
    """Return each cell as an arm of a comparison, labelled by its `Point`."""

    def level(factor: str, value: object) -> str:
        is_name = factor in ("preset", "strategies")
        return str(value) if is_name else f"{factor.removeprefix('rule_')}={value}"

    factors = [name for name in manifest.cells[0].labels if name not in ("cell", "rules")]
    return {
        tuple((factor, level(factor, cell.labels[factor])) for factor in factors): {
            "rules": cell.settings.rules,
            "strategies": list(cell.settings.players),
            "deal": cell.settings.deal,
            "rotate": cell.settings.rotate,
            "seat": seat,
        }
        for cell in manifest.cells
    }


@experiment
def effects_of_cells(
    cells: dict[Hashable, Options],
    *,
    deals: int,
    statistic: Statistics,
    recorded: Recorded,
    seed: int | None,
    threads: int | None,
    progress: bool | None,
    executor: Executor | None,
) -> Effects:
    arms, measures = checked_arms(cells, checked_seed(seed)), as_measures(statistic)
    values, workforce = _Values(arms, measures, deals), Workforce(threads, executor, progress)
    guests = dict.fromkeys(measure.guest for measure in measures)
    runs = list(itertools.product(range(len(arms)), guests))
    tables = [with_guest(arms[cell].settings, guest) for cell, guest in runs]
    kept = recorded_among({*recorded, *("turns" for each in measures if each.needs_turns)})

    def take(run: int, source: Source) -> None:
        cell, guest = runs[run]
        values.add(cell, [each for each in measures if each.guest == guest], Results._of(source))

    batch = range(0)
    with workforce.showing(deals * len(runs)):
        while batch := shared.next_batch(batch.stop, deals):
            play_runs([(table, batch, kept) for table in tables], take, workforce)
    warn_of_fallbacks(workforce.fallbacks)
    return values.effects()


class _Values:
    """The sum and the count of each statistic's values, by cell and deal."""

    def __init__(self, arms: list[Arm], measures: list[Measure], deals: int) -> None:
        refuse_foregone(measures, arms)
        for measure in measures:
            if not isinstance(measure.tally(arms[0].settings.rules), Tally):
                raise ValueError(f"{quoted(measure.name)} is not a mean, so it has no effects")
        self._arms, shape = arms, (len(arms), deals)
        self._sums = {measure.name: np.zeros(shape) for measure in measures}
        self._counts = {measure.name: np.zeros(shape, np.uint8) for measure in measures}
        self._played = np.zeros(shape, np.bool_)

    def add(self, cell: int, measures: list[Measure], results: Results) -> None:
        arm, games = self._arms[cell], results.games["game"].to_numpy()
        seats = list(range(arm.settings.rules.players)) if arm.seat is None else [arm.seat]
        for measure in measures:
            values = measure.read(results, seats)
            if values.shape[1] > 1 and isinstance(measure.statistic, str):
                labels = results.players["strategy"].to_numpy().reshape(values.shape)
                values = np.where(labels == arm.settings.labels()[0], values, np.nan)
            self._sums[measure.name][cell, games] = np.nansum(values, axis=1)
            self._counts[measure.name][cell, games] = (~np.isnan(values)).sum(axis=1)
        self._played[cell, games] = True

    def effects(self) -> Effects:
        if not (everywhere := self._played.all(axis=0)).any():
            raise ValueError("no deal has been played in every cell yet; finish the sweep")
        points: list[Any] = [arm.label for arm in self._arms]
        contrasts, first, rows = list(_contrasts(points)), self._arms[0].settings, []
        if not contrasts:
            raise ValueError("no two cells of this sweep differ in just one factor")
        players = dict.fromkeys(label for arm in self._arms for label in arm.settings.labels())
        source = shared.provenance(first) | {"strategies": ", ".join(players)}
        for name in self._sums:
            values = _by_deal(self._sums[name][:, everywhere], self._counts[name][:, everywhere])
            found = []
            for labels, plus, minus in contrasts:
                gap = paired_difference(values[plus].mean(axis=0), values[minus].mean(axis=0))
                times = 2 if labels["kind"] == INTERACTION else 1  # each side is a mean of two
                gap = Estimate(gap.value * times, gap.low * times, gap.high * times, gap.n)
                found.append({"statistic": name, **labels, **asdict(gap), **source})
            rows += sorted(found, key=lambda row: -np.nan_to_num(abs(row["value"])))
        return Effects(shared.tidy(rows), len(points))


def _by_deal(sums: Floats, counts: Any) -> Floats:
    """Return a value for each cell and deal, even where some are missing.

    A cell's mean is a ratio of sums to counts. These values have that mean, and vary as the delta
    method says that it does. With nothing missing, they are each deal's own mean.
    """
    usual = counts.mean(axis=1, keepdims=True)
    with np.errstate(invalid="ignore", divide="ignore"):
        means = sums.mean(axis=1, keepdims=True) / usual
        return np.asarray(sums / usual + means * (1 - counts / usual))


def _contrasts(points: Sequence[Point]) -> Iterator[tuple[dict[str, str], list[int], list[int]]]:
    """Yield each effect's labels, the cells that count for it and those that count against it."""
    cell_at = {point: cell for cell, point in enumerate(points)}
    levels = [list(dict.fromkeys(column)) for column in zip(*points, strict=True)]
    changes = [[(own[0], level) for level in own[1:]] for own in levels]
    for size, kind in ((1, MAIN), (2, INTERACTION)):
        for factors in itertools.combinations(changes, size):
            for chosen in itertools.product(*factors):
                sides: tuple[list[int], list[int]] = [], []
                for point in (each for each in points if all(old in each for old, _ in chosen)):
                    corners = {
                        tuple(dict(made).get(level, level) for level in point): (size - count) % 2
                        for count in range(size + 1)
                        for made in itertools.combinations(chosen, count)
                    }
                    # A sweep drops a cell that repeats another, which leaves a gap in its grid.
                    for corner, side in corners.items() if corners.keys() <= cell_at.keys() else ():
                        sides[side].append(cell_at[corner])
                baseline, effect = (
                    _AND.join(level for _, level in end) for end in zip(*chosen, strict=True)
                )
                if sides[0]:
                    yield {"effect": effect, "kind": kind, "baseline": baseline}, *sides
