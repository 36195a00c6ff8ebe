"""One page about any rules: their opening odds, joker value, player count and balance."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from rummisim._base.checks import one_of
from rummisim._base.files import reporting, write_whole
from rummisim._base.version import __version__
from rummisim._base.words import printable, rules_in_words
from rummisim.experiments.arms import read_tables
from rummisim.games.players import PlayersLike
from rummisim.rules import PRESETS, RulesLike
from rummisim.runs.workers import ProgressBar
from rummisim.studies import Findings, report_page
from rummisim.studies._opening_odds import WITHOUT_PLAYERS
from rummisim.studies._runner import SEED, findings, setups_for
from rummisim.studies.report_sections import SECTIONS

_MOST_STRATEGIES = 6
_RANGES = (
    "Everything was played at a table of each of the players below. A range shows how far a figure "
    "moves between them, and “higher” or “lower” counts the tables whose whole interval says so. "
    "“pp” stands for percentage points. "
)
_SIZES = {
    "tiny": "At the tiny size the intervals are very wide: this is a preview, not a finding.",
    "quick": "This is a quick report, with a tenth of a full one's games.",
    "full": "This is the full size.",
}


class Report(Mapping[str, Findings]):
    """What `report` found. It shows as a page in Jupyter, and prints its tables as text.

    It maps the name of each study to that study's tidy tables, as in
    ``found["joker_value"]["deals"]``. A study's `skipped` says which do not apply, and why.

    Parameters
    ----------
    studies
        The findings of each study, by name. `report` gives them.
    size
        The size at which they were run: "tiny", "quick" or "full".
    is_across
        Whether to show ranges over the players, and not each player's own figures.
    """

    def __init__(
        self, studies: Mapping[str, Findings], size: str, *, is_across: bool = False
    ) -> None:
        self._studies, first = dict(studies), next(iter(studies.values()))
        self._is_across = is_across
        self._title = printable(f"Report: {rules_in_words(first.rules, PRESETS)}")
        self._basis = printable(
            "These figures come from games between computer players, and other players may give "
            "other results. A figure is followed by ± and the margin of its 95% interval, and n is "
            f"the number of games or racks behind it. {_RANGES * is_across}{_SIZES[size]} "
            f"Made by rummisim {__version__} with seed {first.seed} and the rules “{first.rules}”."
        )

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> Path:
        """Write the page as one HTML file, with its figures inside it, and return the path.

        Parameters
        ----------
        path
            The file to write. An earlier report there is replaced.
        overwrite
            Whether to replace a file that is not a report.
        """
        target = report_page.checked_target(path, overwrite)
        with reporting("write", target):
            write_whole(target, report_page.document(self._title, self._html).encode())
        return target

    @cached_property
    def _html(self) -> str:
        return report_page.as_html(self._title, self._basis, self._studies, self._is_across)

    def _repr_html_(self) -> str:
        return self._html

    def __repr__(self) -> str:
        return report_page.as_text(self._title, self._basis, self._studies, self._is_across)

    def __getitem__(self, study: str) -> Findings:
        return self._studies[study]

    def __iter__(self) -> Iterator[str]:
        return iter(self._studies)

    def __len__(self) -> int:
        return len(self._studies)


def report(
    rules: RulesLike = "standard",
    *,
    strategies: PlayersLike | None = None,
    across: Any = None,
    size: str = "quick",
    seed: int = SEED,
    threads: int | None = None,
    progress: bool | None = None,
) -> Report:
    """Run the studies of opening odds, joker value, player count and balance on some rules.

    What the rules do not have, such as an opening in Okey, is left out with the reason. So is
    a change of rules under which your bot fails.

    Parameters
    ----------
    rules
        A Rules, a preset's name or a rules file.
    strategies
        Up to six strategies, bots or `Player` objects, or a dict from names to them. Each fills a
        whole table in turn, and they are shown side by side. The default is ``"family"`` in games
        with a shared table, and otherwise ``"greedy"``.
    across
        In place of `strategies`, a list or dict of up to 60 players, or the result of `fit`. Every
        study is played at a table of each, and the page gives each figure's range over them.
    size
        ``"full"`` plays over a million games for each strategy, ``"quick"`` a tenth of that, and
        ``"tiny"`` a thousandth.
    seed
        Fixes the deals.
    threads
        How many to play on; by default one for each core.
    progress
        Whether to show a bar. By default a long run shows one in a terminal or a notebook.
    """
    size = one_of("size", size, _SIZES)
    if across is not None:
        if strategies is not None:
            raise ValueError("give strategies to see side by side, or across for a range; not both")
        tables = read_tables(across).items()
        strategies = [
            each if label == str(each) else replace(each, name=str(label)) for label, each in tables
        ]
    setups = setups_for(rules, strategies, seed, size, threads)
    if across is None and len(setups) > _MOST_STRATEGIES:
        raise ValueError(
            f"a report has room for {_MOST_STRATEGIES} strategies, got {len(setups)}; "
            "for more, use across"
        )
    wanted: dict[str, list[str]] = {}
    for topic in (topic for topics in SECTIONS.values() for topic in topics):
        wanted.setdefault(topic.study, []).append(topic.table)
    made = [name for names in wanted.values() for name in names]
    total = sum(1 if name in WITHOUT_PLAYERS else len(setups) for name in made)
    with ProgressBar(total, progress, unit="tables") as bar:
        studies = {
            study: findings(study, names, setups, bar.update) for study, names in wanted.items()
        }
    return Report(studies, size, is_across=across is not None)
