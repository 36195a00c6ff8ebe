"""One page about any rules: their opening odds, joker value, player count and balance."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from html import escape
from pathlib import Path
from typing import Any

from rummisim._base.checks import flag, one_of
from rummisim._base.files import PathLike, as_path, reporting, saved
from rummisim._base.version import __version__
from rummisim._base.words import printable, rules_in_words
from rummisim.experiments.arms import read_tables
from rummisim.games.strategies import PlayersLike
from rummisim.plots._layout import figure_of, styled, unseen_axes
from rummisim.rules import PRESETS, RulesLike
from rummisim.runs.tasks import ProgressBar
from rummisim.studies import SEED, Findings, findings, report_sections, setups_for
from rummisim.studies._tables import WITHOUT_PLAYERS
from rummisim.studies.report_sections import SECTIONS, Block, Figure, Topic, the_player, the_rules
from rummisim.tiles.drawing.html import document, figure_html

_MOST_STRATEGIES = 6
_MARK = b"<title>Report: "  # by which a file is known to be an earlier report
_DPI = 220
_WIDTH = "max-width:46em"
_STYLE = (
    f"body{{font:16px/1.5 system-ui,sans-serif;color:#1a1a1a;background:white;{_WIDTH};"
    "margin:2em auto;padding:0 1em}h2{margin-top:2em}table{font-size:.9em}:root{color-scheme:light}"
)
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

    def save(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """Write the page as one HTML file, with its figures inside it, and return the path.

        Parameters
        ----------
        path
            The file to write. An earlier report there is replaced.
        overwrite
            Whether to replace a file that is not a report.
        """
        target = checked_page(path, overwrite)
        return saved(target, document(self._title, self._html, _STYLE).encode())

    @cached_property
    def _html(self) -> str:
        parts = [f"<h1>{escape(self._title)}</h1><p>{escape(self._basis)}</p>"]
        for heading, blocks in self._sections():
            parts += [f"<h2>{heading}</h2>", *map(_as_html, blocks)]
        return f'<div style="{_WIDTH}">{"".join(parts)}</div>'

    def _repr_html_(self) -> str:
        return self._html

    def __repr__(self) -> str:
        parts = [self._title, self._basis]
        for heading, blocks in self._sections():
            parts += [heading.upper(), *(str(each) for each in blocks if type(each) is not Figure)]
        return "\n\n".join(parts)

    def _sections(self) -> Iterator[tuple[str, Iterable[Block]]]:
        first = next(iter(self.values()))
        yield "The rules", [the_rules(first.rules)]
        yield "The players", [printable(the_player(each, first.rules)) for each in first._players]
        explained: set[str] = set()
        for heading, topics in SECTIONS.items():
            yield heading, self._blocks(topics, explained)

    def _blocks(self, topics: list[Topic], explained: set[str]) -> Iterator[Block]:
        reasons = [self[topic.study].skipped.get(topic.table) for topic in topics]
        if all(reasons):
            yield f"Does not apply. {' '.join(map(str, dict.fromkeys(reasons)))}"
            return
        for topic, reason in zip(topics, reasons, strict=True):
            if reason:
                yield f"{topic.name}: does not apply. {reason}"
            else:
                study = self[topic.study]
                table, rules = study[topic.table], study.rules
                table = table[~table["statistic"].isin(topic.unshown)]
                new = [name for name in table["statistic"].unique() if name not in explained]
                explained.update(new)
                yield f"{topic.method} {report_sections.the_columns(new, rules)}".strip()
                is_ranged = self._is_across and "strategy" in table
                yield from (topic.ranges if is_ranged else topic.blocks)(table, rules)
                yield from map(printable, study.left_out.get(topic.table, ()))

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
    rules, seed, threads, progress
        As in `simulate`.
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


def _as_html(block: Block) -> str:
    if not isinstance(block, Figure):
        return f"<p>{escape(block)}</p>" if isinstance(block, str) else block._repr_html_()
    page = figure_of(block.draw(title=block.title, ax=unseen_axes()))
    with styled():
        return f"<p>{figure_html(page, block.title, 'width:100%;max-width:42em', _DPI)}</p>"


def checked_page(path: PathLike, overwrite: bool) -> Path:
    target, overwrite = as_path(path), flag("overwrite", overwrite)
    if target.is_dir():
        raise ValueError(f"{target} is a folder; name a file, as in report.html")
    if target.exists() and not overwrite:
        with reporting("read", target), target.open("rb") as file:
            if _MARK not in file.read(500):
                raise ValueError(f"{target} is not a report; to replace it, use overwrite")
    return target
