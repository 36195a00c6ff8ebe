"""A run in a few estimates. The game is always the unit, since its seats are not independent."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from rummisim._base.checks import one_of, quoted
from rummisim._base.slow_types import Axes
from rummisim.estimates import Estimate, proportion
from rummisim.estimates.tidy import Sheet, Tabled, rows_of
from rummisim.games.run_settings import Settings
from rummisim.positions.deals import Deal
from rummisim.rules import traits_of
from rummisim.runs import sources
from rummisim.runs.sources import NOT_NUMBERS, Source, Totals, add_to, mean_of, value_counts

_HEADINGS = ("", "Estimate", "95% interval", "Games")
_OVERALL = ("turns", "minutes", "blocked", "no_winner", "opens_at_once", "opening_round")
_NO_ESTIMATE = mean_of(None)


@dataclass(frozen=True, kw_only=True, repr=False)
class Summary(Tabled):
    """The main estimates of a run, under a `title` that names its rules, strategies and seed.

    A figure that the game lacks has `n` 0.

    Attributes
    ----------
    title : str
        The number of games, the rules, the players and the seed.
    lowest_wins : bool
        Whether a lower score is better.
    turns, minutes : Estimate
        The mean length of a game. Minutes are known only where every player has a pace.
    blocked, no_winner : Estimate
        The share of games that ended with nobody out, and the share that nobody won.
    opens_at_once : Estimate
        How often seat 0 opens on its first turn.
    opening_round : Estimate
        The mean round, from 1, in which those who open do so.
    win_rate_by_seat, score_by_seat : tuple of Estimate
        Each seat's share of the games, and its mean score.
    win_rate_by_strategy, score_by_strategy : mapping of str to Estimate
        The same by player's label, for mixed tables only. They are per seat that the player takes,
        so an even win rate is 1 / players, or twice that with partners.
    fallbacks : int
        How many turns had a position too large for the solver, and took a simple play instead.
    """

    title: str
    lowest_wins: bool
    turns: Estimate
    blocked: Estimate
    no_winner: Estimate
    opens_at_once: Estimate
    opening_round: Estimate
    win_rate_by_seat: tuple[Estimate, ...]
    score_by_seat: tuple[Estimate, ...]
    win_rate_by_strategy: Mapping[str, Estimate]
    score_by_strategy: Mapping[str, Estimate]
    minutes: Estimate = _NO_ESTIMATE
    fallbacks: int = 0
    _provenance: Mapping[str, object] = field(default_factory=dict, compare=False)

    @property
    def estimates(self) -> pd.DataFrame:
        """The same figures as a tidy table, with the run's rules, strategies and seed in each row.

        `seat` and `strategy` are missing for a figure about the whole game.
        """
        known = {name: value for name, value in self._provenance.items() if value != ""}
        return self._figures().assign(**known)

    def _figures(self) -> pd.DataFrame:
        listed: list[tuple[str, int | None, str | None, Estimate]]
        listed = [(name, None, None, getattr(self, name)) for name in _OVERALL]
        for name in ("win_rate", "score"):
            by_seat, by_label = (getattr(self, f"{name}_by_{who}") for who in ("seat", "strategy"))
            listed += [(name, seat, None, each) for seat, each in enumerate(by_seat)]
            listed += [(name, None, label, each) for label, each in by_label.items()]
        types = {"statistic": "string", "seat": "Int32", "strategy": "string"}
        types |= {"value": "float64", "low": "float64", "high": "float64", "n": "int64"}
        cells = [(*keys, *asdict(each).values()) for *keys, each in listed if each.n]
        return pd.DataFrame(cells, columns=list(types)).astype(types)

    def plot(self, statistic: str | None = None, *, by: str | None = None, **options: Any) -> Axes:
        """Draw one statistic with its 95% intervals, and return the axes.

        Parameters
        ----------
        statistic
            What to draw, such as ``"turns"`` or ``"win_rate"``; by default the win rate.
        by
            ``"strategy"`` or ``"seat"``; by default the strategies, if they differ.
        **options
            As for `Comparison.plot`.
        """
        from rummisim.plots._curves import named

        rows = rows_of(self.estimates, statistic or "win_rate")
        if rows["seat"].isna().all() and rows["strategy"].isna().all():
            return named(rows, "statistic", **options)
        by = by or ("strategy" if rows["strategy"].notna().any() else "seat")
        by = one_of("grouping", by, ("strategy", "seat"))
        fair = rows.loc[rows["seat"].notna(), "value"].mean()
        return named(rows[rows[by].notna()], by, **{"fair": fair, **options})

    def _sheets(self) -> Iterator[Sheet]:
        rows = [
            ("Turns per game", self.turns, ".2f"),
            ("Minutes per game", self.minutes, ".2f"),
            ("Blocked games", self.blocked, ".3%"),
            *([("Games without a winner", self.no_winner, ".3%")] if self.no_winner.value else []),
            ("Seat 0 opens at once", self.opens_at_once, ".2%"),
            ("Round of opening", self.opening_round, ".3f"),
        ]
        score = "Mean score (low wins)" if self.lowest_wins else "Mean score"
        for measure, estimates, spec in (
            ("Win rate, seat", enumerate(self.win_rate_by_seat), ".2%"),
            (f"{score}, seat", enumerate(self.score_by_seat), "+.2f"),
            ("Win rate per seat,", self.win_rate_by_strategy.items(), ".2%"),
            (f"{score} per seat,", self.score_by_strategy.items(), "+.2f"),
        ):
            rows += [(f"{measure} {who}", each, spec) for who, each in estimates]
        body = [(label, *_cells(each, spec)) for label, each, spec in rows if each.n]
        note = sources.describe_fallbacks(self.fallbacks) if self.fallbacks else ""
        yield Sheet(_HEADINGS, body, self.title, note)


def describe_run(settings: Settings, games: int) -> str:
    """Name everything that a run's findings depend on, in one line."""
    labels = settings.labels()
    if len(set(labels)) == 1:
        players = f"{len(labels)} players, all {labels[0]}" if labels[1:] else f"{labels[0]} alone"
    else:
        players = f"{', '.join(labels)} in {'rotating' if settings.rotate else 'fixed'} seats"
    parts = [f"{games:,} game{'s' * (games != 1)}", f"rules {settings.rules}", players]
    if settings.deal != Deal():
        parts.append(repr(settings.deal))
    return "; ".join([*parts, f"seed {settings.seed}"])


def provenance(settings: Settings) -> dict[str, object]:
    """Return the same facts as columns for a tidy table, where they survive filters and joins."""
    labels = settings.labels()
    return {
        "rules": str(settings.rules),
        "strategies": labels[0] if len(set(labels)) == 1 else ", ".join(labels),
        "deal": "" if settings.deal == Deal() else repr(settings.deal),
        "seed": settings.seed,
    }


def summarize(settings: Settings, totals: Totals) -> Summary:
    def share(name: str) -> Estimate:
        sums = totals.get(name, {})
        return proportion(sums.get("sum", 0), sums.get("n", 0))

    def win_rate(label: str, taken: int) -> Estimate:
        # Two seats of a strategy can both win as partners, so the game's share is of two wins.
        most = min(taken, rules.players // rules.sides)
        sums = totals.get(f"won/strategy/{label}", {})
        return _divided(proportion(sums.get("sum", 0) / most, sums.get("n", 0)), taken / most)

    rules, labels = settings.rules, settings.labels()
    seats = range(rules.players)
    mixed = {label: labels.count(label) for label in labels if len(set(labels)) > 1}
    turns = mean_of(totals.get("turns"))
    traits = traits_of(rules)
    return Summary(
        title=describe_run(settings, turns.n),
        _provenance=provenance(settings),
        lowest_wins=rules.lowest_wins,
        turns=turns,
        minutes=_divided(mean_of(totals["seconds"]), 60) if "seconds" in totals else _NO_ESTIMATE,
        fallbacks=totals.get("fallbacks", {}).get("sum", 0),
        blocked=share("blocked") if traits.blocks else _NO_ESTIMATE,
        no_winner=share("nobody"),
        opens_at_once=share("opens_at_once") if traits.opens else _NO_ESTIMATE,
        opening_round=mean_of(totals.get("opening_round")) if traits.opens else _NO_ESTIMATE,
        win_rate_by_seat=tuple(share(f"won/seat/{seat}") for seat in seats),
        score_by_seat=tuple(mean_of(totals.get(f"score/seat/{seat}")) for seat in seats),
        win_rate_by_strategy={label: win_rate(label, taken) for label, taken in mixed.items()},
        score_by_strategy={
            label: _divided(mean_of(totals.get(f"score/strategy/{label}")), taken)
            for label, taken in mixed.items()
        },
    )


def _divided(total: Estimate, by: float) -> Estimate:
    return Estimate(total.value / by, total.low / by, total.high / by, total.n)


def _cells(estimate: Estimate, spec: str) -> tuple[str, str, str]:
    interval = f"{estimate.low:{spec}} to {estimate.high:{spec}}"
    interval = "none" if math.isnan(estimate.low) else interval
    return format(estimate.value, spec), interval, f"{estimate.n:,}"


class Spread:
    """What a plot needs to know of one column of a run: its `table`, and its values' `counts`."""

    def __init__(self, source: Source, column: str) -> None:
        self._source, self._column = source, column
        self.table, self.provenance = _table_with(source, column), provenance(source.settings)
        totals = {column: dict(source.totals.get(f"counts/{self.table}/{column}", {}))}
        for _, tables in source.pieces([self.table]) if source else ():
            add_to(totals, {column: value_counts(tables[self.table][column])})
        if not totals[column]:
            raise ValueError(f"every value of {column} is missing")
        self.counts = {int(value): count for value, count in totals[column].items()}

    def shares(self, starts: range) -> Iterator[Estimate]:
        """Estimate the share of values in each bin, with the game as the unit.

        The interval is Wilson's, for the number of independent values that would give the variance
        seen (Kish). Without rows to tell that, a game counts as one value, which is cautious.
        """
        values, inside = sum(self.counts.values()), Counter[int]()
        for value, count in self.counts.items():
            inside[(value - starts.start) // starts.step] += count
        source, by_player = self._source, self.table == "players"
        games = source.games if by_player else values
        clusters = _cluster_sums(source, self._column, starts) if by_player and source else {}
        for index in range(len(starts)):
            share, independent = inside[index] / values, min(games, values)
            if clusters and (variance := sources.ratio_moments(clusters[str(index)])[1] / games**2):
                independent = max(1, round(share * (1 - share) / variance))
            yield replace(proportion(share * independent, independent), value=share, n=games)


def _table_with(source: Source, column: str) -> str:
    """Return "games" or "players", whichever has this column."""
    kept = [key.split("/")[1:] for key in source.totals if key.startswith("counts/")]
    kept += [[name, each] for name in ("games", "players") for each in source.columns.get(name, ())]
    tables = {each: name for name, each in kept if each not in NOT_NUMBERS}
    if column not in tables:
        raise ValueError(f"column must be one of {', '.join(tables)}; got {quoted(column)}")
    return tables[column]


def _cluster_sums(source: Source, column: str, starts: range) -> Totals:
    """Return, by bin, the sums for a ratio of each game's values inside to all its values."""
    totals: Totals = {}
    for indices, tables in source.pieces(["players"]):
        values = tables["players"][column].to_numpy(np.float64, na_value=np.nan)
        bins = ((values - starts.start) // starts.step).reshape(len(indices), -1).T.copy()
        weights = (~np.isnan(bins)).sum(axis=0)
        for index in range(len(starts)):
            add_to(totals, {str(index): sources.ratio_sums((bins == index).sum(axis=0), weights)})
    return totals
