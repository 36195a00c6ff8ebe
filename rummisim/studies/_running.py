"""Running a study at some size, or fetching its stored full-size tables."""

import importlib
import os
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from rummisim._analysis.experiments import look_up
from rummisim._checks import one_of
from rummisim._games.settings import checked_seed
from rummisim.estimates import Estimate
from rummisim.rules import Rules, RulesLike, as_rules
from rummisim.strategies import Strategy, as_players
from rummisim.studies._parts import Part, Setup
from rummisim.studies._shelf import Shelf, from_text, to_text

STUDIES = (
    "how_to_play",
    "opening_odds",
    "joker_value",
    "player_count",
    "variant_balance",
    "relatives",
    "validation",
)
SEED = 1

# The share of the full size at which a table is played, if it has to be.
_SHARES = {"stored": 1 / 10, "quick": 1 / 10, "full": 1.0, "tiny": 1 / 1000}


@dataclass(frozen=True, repr=False, eq=False)
class Findings(Mapping[str, pd.DataFrame]):
    """A study's tables by name. Its text says what they rest on."""

    rules: Rules
    strategies: tuple[str, ...]
    seed: int
    _tables: dict[str, pd.DataFrame]
    _stored: int
    _played: int
    _share: float

    def __getitem__(self, name: str) -> pd.DataFrame:
        return self._tables[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._tables)

    def __len__(self) -> int:
        return len(self._tables)

    def estimate(self, table: str, /, **labels: object) -> Estimate:
        """Return the estimate in the one row of a table that has these values in these columns."""
        rows = self[table]
        for column, label in labels.items():
            rows = rows[rows[one_of("column", column, list(rows))] == label]
        if len(rows) != 1:
            raise ValueError(f"{len(rows)} rows of {table!r} have {labels}; exactly one must")
        return look_up(rows)

    def __repr__(self) -> str:
        size = "full size" if self._share == 1 else f"{self._share * 100:g}% of full size"
        source = f"All tables were played just now, at {size}"
        if not self._played:
            source = "All tables are from the stored full-size run"
        elif self._stored:
            source = (
                f"{self._stored} tables are from the stored full-size run, and {self._played} "
                f"were played just now at {size}"
            )
        players = ", ".join(self.strategies)
        return f"Rules: {self.rules}. Players: {players}. Seed {self.seed}. {source}."


def run(
    study: str,
    *,
    rules: RulesLike = "standard",
    strategies: str | Strategy | Iterable[str | Strategy] | None = None,
    seed: int = SEED,
    size: str = "stored",
    data: str | os.PathLike[str] = "data",
) -> Findings:
    """Return a study's tables.

    With `size="stored"`, a table comes from the full-size run in the folder `data` if that had the
    same rules, strategies and seed, and is otherwise played at the quick size. `"quick"` (a tenth),
    `"full"` and `"tiny"` (a thousandth) play everything afresh. Nothing is written.
    """
    study, size = one_of("study", study, STUDIES), one_of("size", size, _SHARES)
    setup = _setup(study, rules, strategies, seed, _SHARES[size])
    pieces: dict[str, list[pd.DataFrame]] = {}
    stored = played = 0
    for table, name, part, own in _pieces(study, setup):
        piece = Shelf(Path(data), study).read(name, own) if size == "stored" else None
        stored, played = stored + (piece is not None), played + (piece is None)
        # By way of text, so that a fresh table has the same types as a stored one.
        pieces.setdefault(table, []).append(from_text(_make(part, own)) if piece is None else piece)
    tables = {table: pd.concat(each, ignore_index=True) for table, each in pieces.items()}
    return Findings(setup.rules, setup.strategies, setup.seed, tables, stored, played, setup.share)


def rebuild(study: str, data: Path) -> Iterator[str]:
    """Store each full-size table of a study that is missing or outdated, reporting as it goes."""
    study = one_of("study", study, STUDIES)
    shelf = Shelf(data, study)
    for _, name, part, own in _pieces(study, _setup(study, "standard", None, SEED, 1.0)):
        if shelf.read(name, own) is None:
            start = time.perf_counter()
            text = _make(part, own)
            seconds = time.perf_counter() - start
            shelf.write(name, own, text, seconds)
            yield f"{study}: made {name} in {seconds:.0f} s"
        else:
            yield f"{study}: {name} is up to date"


def _setup(
    study: str,
    rules: RulesLike,
    strategies: str | Strategy | Iterable[str | Strategy] | None,
    seed: int,
    share: float,
) -> Setup:
    if strategies is None:
        strategies = importlib.import_module(f"rummisim.studies._{study}").STRATEGIES
    players = as_players(strategies)
    if not players or not all(isinstance(player, Strategy) for player in players):
        raise ValueError("a study takes one or more built-in strategies; for a bot, use compare")
    labels = tuple(dict.fromkeys(map(str, players)))
    return Setup(rules=as_rules(rules), strategies=labels, seed=checked_seed(seed), share=share)


def _pieces(study: str, setup: Setup) -> Iterator[tuple[str, str, Part, Setup]]:
    """Yield the table, name, part and setup of each piece that is played and stored by itself."""
    parts: Mapping[str, Part] = importlib.import_module(f"rummisim.studies._{study}").PARTS
    for table, part in parts.items():
        if part.uses == "each":
            for strategy in setup.strategies:
                yield table, f"{table} {strategy}", part, replace(setup, strategies=(strategy,))
        else:
            yield table, table, part, setup if part.uses == "all" else replace(setup, strategies=())


def _make(part: Part, setup: Setup) -> str:
    table = part.make(setup)
    return to_text(table.assign(strategy=setup.strategy) if part.uses == "each" else table)
