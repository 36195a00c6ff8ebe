"""Fitting a model player to real games."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pandas as pd

from rummisim._base.slow_types import Axes
from rummisim._base.words import listed
from rummisim.estimates.tidy import Sheet, Tabled
from rummisim.fitting import evidence, posterior, rehearsal
from rummisim.fitting.posterior import LEVELS, match
from rummisim.fitting.rehearsal import SETTINGS
from rummisim.games.run_settings import checked_seed
from rummisim.games.strategies import Strategy, limits_of
from rummisim.records.record import Record
from rummisim.records.score_sheets import ScoreSheet, read_sheet
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.runs.tasks import Workforce

_PLAUSIBLE = 12
_MARGIN = 0.04  # of a plot, beyond the candidates' range
_MEANINGS = {
    "sets": "the most sets taken apart in a turn",
    "miss": "the chance of stopping short at each set",
    "blind": "the share of turns that a tile is overlooked",
    "blind_turns": "the turns that an oversight lasts",
    "think_seconds": "the seconds of thought in a turn",
}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Fit(Tabled):
    """The model players that could have played some games. `fit` returns one.

    Attributes
    ----------
    player : Strategy
        The player in the middle of what the evidence allows.
    plausible : tuple of Strategy
        Twelve players, spread over what it allows. Pass them as `across` to `compare` or `report`.
    estimates : DataFrame
        A row for each limit, named in `statistic`: its `value`, its 95% interval from `low` to
        `high`, the `n` games behind it, and whether those games were `informative` about it.
    jokers : mapping of str to float
        The chance of each habit with a joker.
    levels : mapping of str to float
        For each named player, the chance that it is the nearest in how often it draws when it
        could play.
    level : str or None
        The likeliest of those, or None without records enough to make one likelier than not.
    misfit : str
        Empty, unless no player of the model explains the games. It then says where they differ.
    basis : str
        What was fitted, in words.
    seed : int or None
        The seed of the simulated games, or None if none had to be played.
    """

    player: Strategy
    plausible: tuple[Strategy, ...]
    estimates: pd.DataFrame
    jokers: Mapping[str, float]
    levels: Mapping[str, float]
    level: str | None
    misfit: str
    basis: str
    seed: int | None

    def plot(self, *, title: str | None = None, ax: Axes | None = None) -> Axes:
        """Draw the plausible players and the named ones by `miss` and `blind`; return the axes.

        Parameters
        ----------
        title
            The figure's title.
        ax
            The axes to draw on; by default those of a new figure.
        """
        from rummisim.plots import _layout  # Deferred: matplotlib is slow to import.

        rows = self.estimates.set_index("statistic")
        miss, blind = rows.loc["miss"], rows.loc["blind"]
        limits = pd.DataFrame(map(limits_of, self.plausible))
        named = pd.DataFrame([limits_of(Strategy(level)) for level in LEVELS], index=LEVELS)
        with _layout.drawing(ax, self.estimates, title, f"Fitted to {self.basis}.") as (ax, panel):
            (look,) = panel.looks(["plausible"])
            corners = [miss["low"], miss["high"]], blind["low"], blind["high"]
            box = ax.fill_between(*corners, color=look["color"], alpha=0.12, linewidth=0)
            (dots,) = ax.plot(limits["miss"], limits["blind"], "o", color=look["color"])
            (marks,) = ax.plot(named["miss"], named["blind"], "^", color=_layout.MUTED, zorder=1.5)
            panel.legend |= {"plausible players": dots, "95% intervals": box}
            panel.legend["named players"] = marks
            for place, (level, own) in enumerate(named.iterrows()):
                side = "above" if place % 2 else "below"
                panel.labels.add_value(ax, level, (own["miss"], own["blind"]), side)
            ax.set_xlim(-_MARGIN, SETTINGS["miss"][-1] + _MARGIN)
            ax.set_ylim(-_MARGIN, SETTINGS["blind"][-1] + _MARGIN)
            _layout.label_axes(ax, "miss: stops short of a harder play", "blind: overlooks a tile")
        return ax

    def _sheets(self) -> Iterator[Sheet]:
        rows = [
            [
                f"{row.statistic}: {_MEANINGS[row.statistic]}",
                f"{row.value:g}",
                f"{row.low:.3g} to {row.high:.3g}",
            ]
            for row in self.estimates.itertuples()
        ]
        yield Sheet(["Limit", "Estimate", "95% interval"], rows, f"Fitted to {self.basis}")

    def _notes(self) -> Iterator[str]:
        if self.misfit:
            yield f"The fit is poor, so do not trust these intervals. {self.misfit}"
        unknown = self.estimates.query("not informative")["statistic"]
        if len(unknown) and self.estimates["n"].any():
            yield f"These games say little about {listed(unknown)}, so the answer stays wide."
        chances = (f"{habit} {chance:.0%}" for habit, chance in self.jokers.items())
        yield f"The habit with a joker: {', '.join(chances)}."
        if self.level:
            yield f"The nearest named player is {self.level} ({self.levels[self.level]:.0%} sure)."
        yield f"The player in the middle is {self.player}."


def fit(
    records: Any = None,
    *,
    scores: Any = None,
    turns: Iterable[float] | None = None,
    minutes: Iterable[float] | None = None,
    rules: RulesLike | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Fit:
    """Find the model players that could have played some real games.

    Any of the evidence may be left out. With none, the answer is the players that the little
    published evidence does not rule out, and the first of those is `family`.

    Parameters
    ----------
    records
        Up to 2,000 games of one person, each as a `Record`, its text or its file. A replay or a
        `Game` counts for seat 0. Only records can tell `miss` from `blind`.
    scores
        A score sheet, as `ratings` takes it. The losers' racks are used, and they say little.
    turns, minutes
        The lengths of whole games, counting every player's turns. These and the sheet are taken
        to come from a table at which everyone plays alike.
    rules
        The rules of the sheet's games, and of those whose lengths are given. By default they are
        the records', or else the standard rules for four. A sheet's rows tell how many played.
    seed
        Decides the simulated games. None are needed under the standard rules for up to four.
    threads, progress
        As for `simulate`.

    Examples
    --------
    >>> print(fit().plausible[0])
    family
    >>> slow = fit(minutes=[45, 38, 52, 41]).estimates.set_index("statistic")
    >>> bool(slow.loc["think_seconds", "low"] > 14), bool(slow.loc["miss", "informative"])
    (True, False)
    """
    read = evidence.read_records(records)
    sheet = scores if isinstance(scores, ScoreSheet | None) else read_sheet(scores)
    given = {"turns": turns, "minutes": minutes}
    lengths = {name: evidence.read_lengths(name, each) for name, each in given.items()}
    is_needed = sheet is not None or any(lengths.values())
    own = _rules_of(read if is_needed else []) if rules is None else as_rules(rules)
    found = evidence.gather(read, sheet, lengths, own)
    unplayed = [each for each in found if each not in rehearsal.STORED_RULES]
    seed = checked_seed(seed) if unplayed or seed is not None else 0
    workforce = Workforce(threads, None, progress)
    with workforce.showing(len(unplayed) * rehearsal.CANDIDATES * rehearsal.GAMES):
        matches = [
            match(table, rehearsal.emulator_for(each, table, seed, workforce))
            for each, table in found.items()
        ]
    weighed = posterior.Posterior(matches)
    counts = {f"the {unit} of": len(each) for unit, each in lengths.items() if each}
    if sheet:
        counts = {"the losers' racks in": sum(bool(game.racks) for game in sheet.games), **counts}
    basis = [_counted(len(read), "record")] if read else []
    basis += [f"{what} {_counted(count, 'game')}" for what, count in counts.items()]
    levels = weighed.levels()
    likeliest = max(levels, key=levels.__getitem__)
    return Fit(
        player=rehearsal.as_strategy(weighed.middle()),
        plausible=tuple(islice(weighed.players(), _PLAUSIBLE)),
        estimates=weighed.estimates(len(read) + sum(counts.values())),
        jokers=weighed.chances("joker"),
        levels=levels,
        level=likeliest if read and levels[likeliest] > 0.5 and weighed.has_sight else None,
        misfit=weighed.misfit(),
        basis=listed(basis) or "the published evidence alone",
        seed=seed if unplayed else None,
    )


def _rules_of(records: list[Record]) -> Rules:
    played = {record.rules for record in records} or {Rules()}
    if len(played) > 1:
        raise ValueError("the records have several rules; give rules= for the other games")
    return played.pop()


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"
