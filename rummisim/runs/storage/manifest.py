"""run.json: what the games of a run or a sweep depend on, and which columns they have."""

import dataclasses
import hashlib
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from rummisim._base.descriptions import Describer, digest
from rummisim._base.version import BEHAVIOR_VERSION, __version__
from rummisim.games.families import checked_settings
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Bot, Player, Policy, as_player
from rummisim.positions.deals import Deal
from rummisim.rules import Rules
from rummisim.runs.frames import RECORDABLE, ColumnTypes, recorded_among

MANIFEST = "run.json"
FORMAT_VERSION = 2
TABLES = ("games", "players", *RECORDABLE)
_FORMAT = "rummisim run"
_MAX_BYTES = 1 << 26
# Later than format 1, and stored only when set, so that a run without them keeps its identity.
_LATER = (
    *("turn_seconds", "rack_limit", "draw_penalty", "draw_count", "max_rounds", "win_bonus"),
    *("loss_cap", "partners", "play_on", "unopened_shared", "palette", "strict_wins"),
)
_DEFAULTS = dataclasses.asdict(Rules())

BotCode = dict[str, str]  # by the bot's label

# A bot with a memory changes what it reads by playing, and is the same bot for all that.
_GREW_FROM: dict[str, str] = {}


class UnknownStrategy(Bot):
    """A built-in strategy of the version that saved a run, which this version cannot play."""


@dataclass(frozen=True)
class Cell:
    """The games of a run, or of one point in a sweep's grid.

    It has no `columns` if only totals are kept. A sweep adds the `labels` to each row.
    """

    settings: Settings
    columns: ColumnTypes
    labels: dict[str, Any] = field(default_factory=dict)

    def with_settings(self, **changes: Any) -> "Cell":
        return replace(self, settings=replace(self.settings, **changes))


@dataclass(frozen=True)
class Manifest:
    """`games` is per cell. Every chunk carries the `identity`, which lasts as long as the run.

    `bot_code` has a checksum for each of the user's bots. Runs from before version 0.2 have none.
    """

    cells: tuple[Cell, ...]
    games: int
    behavior_version: int = BEHAVIOR_VERSION
    identity: str = ""
    bot_code: dict[str, str] = field(default_factory=dict)

    @property
    def is_sweep(self) -> bool:
        return bool(self.cells[0].labels)

    @property
    def seed(self) -> int:
        return self.cells[0].settings.seed

    def with_seed(self, seed: int) -> "Manifest":
        return replace(self, cells=tuple(cell.with_settings(seed=seed) for cell in self.cells))

    def with_readings(self, old: "Manifest") -> "Manifest":
        """Return this run with the rules of `old`, where that has an earlier reading of them."""
        cells = list(self.cells)
        for number, (cell, stored) in enumerate(zip(self.cells, old.cells, strict=False)):
            if _is_earlier_reading(stored.settings.rules, cell.settings.rules):
                cells[number] = cell.with_settings(rules=stored.settings.rules)
        return replace(self, cells=tuple(cells))

    def with_rotation(self, old: "Manifest") -> "Manifest":
        """Return this run with its players rotating wherever those of `old` do."""
        cells = list(self.cells)
        for number, (cell, stored) in enumerate(zip(self.cells, old.cells, strict=False)):
            if stored.settings.rotate:
                cells[number] = cell.with_settings(rotate=True)
        return replace(self, cells=tuple(cells))

    def continuing(self, old: "Manifest") -> "Manifest":
        """Return this run as more of `old`, whose columns and labels its files must keep."""
        same = self.with_seed(old.seed).with_readings(old).with_rotation(old)
        cells = zip(old.cells, same.cells, strict=True)
        playable = (replace(stored, settings=new.settings) for stored, new in cells)
        return replace(old, cells=tuple(playable), games=self.games, bot_code=self.bot_code)

    def identified(self) -> "Manifest":
        content = {"cells": self._cells(), "behavior_version": self.behavior_version}
        return replace(self, identity=self.identity or checksum(content)[:16])

    def content(self) -> bytes:
        fields = {
            "format": _FORMAT,
            "format_version": FORMAT_VERSION,
            "behavior_version": self.behavior_version,
            "rummisim_version": __version__,
            "identity": self.identity,
            "games": self.games,
            "cells": self._cells(),
            **({"bot_code": self.bot_code} if self.bot_code else {}),
        }
        return sealed(fields, indent=1)

    def difference(self, new: "Manifest") -> str | None:
        """Name what keeps `new` from being the same run, but for its length and its tables."""
        if (self.is_sweep, len(self.cells)) != (new.is_sweep, len(new.cells)):
            return f"a sweep of {len(self.cells):,} cells" if self.is_sweep else "a single run"
        changed: dict[str, None] = {}
        for before, now in zip(self._cells(), new._cells(), strict=True):
            for cell in (before, now):  # a later version may have another name for the same rules
                cell["labels"] = {k: v for k, v in cell["labels"].items() if k != "rules"}
            changed |= {name: None for name in now if now[name] != before[name]}
        changed.pop("columns", None)
        if len(changed) > 1:
            changed.pop("labels", None)  # which only repeat the others
        if changed:
            return f"a run with other settings ({', '.join(changed)})"
        if self.behavior_version != new.behavior_version:
            return f"a run with behaviour version {self.behavior_version}"
        return None

    def kept(self) -> str:
        """Describe which tables the run has."""
        tables = self.cells[0].columns
        if not tables:
            return "only totals"
        if recorded := recorded_among(tables):
            return f"recorded {' and '.join(recorded)}"
        return "rows but no recorded turns, tiles or moves"

    def _cells(self) -> list[dict[str, Any]]:
        return [
            settings_fields(cell.settings) | {"columns": cell.columns, "labels": cell.labels}
            for cell in self.cells
        ]


def settings_fields(settings: Settings) -> dict[str, Any]:
    """Return the settings as plain data, as they read back from JSON."""
    switches = dataclasses.asdict(settings.rules).items()
    fields = {
        "rules": {k: v for k, v in switches if k not in _LATER or v != _DEFAULTS[k]},
        "strategies": [
            {"label": str(player.strategy), "built_in": type(player.strategy) is not Bot}
            | ({"name": player.name} if player.name else {})
            | ({"handicap": player.handicap} if player.handicap else {})
            for player in settings.players
        ],
        "seed": settings.seed,
        "rotate": settings.rotate,
        "deal": {name: value for name, value in dataclasses.asdict(settings.deal).items() if value},
    }
    return dict(json.loads(json.dumps(fields)))


def _is_earlier_reading(stored: Rules, asked: Rules) -> bool:
    """Say whether the program that now asks for International once got `stored` by that name."""
    if not asked.strict_wins:
        return False
    loose = asked.replace(strict_wins=False)
    is_usual = asked.opening_points == Rules(game=asked.game).opening_points
    return stored == loose or (is_usual and stored == loose.replace(opening_points=0))


def checksum(fields: dict[str, Any]) -> str:
    """Hash the content rather than the bytes, which editors and git may change harmlessly."""
    return hashlib.sha256(json.dumps(fields, sort_keys=True).encode()).hexdigest()


def sealed(fields: dict[str, Any], *, indent: int | None = None) -> bytes:
    return (json.dumps({**fields, "sha256": checksum(fields)}, indent=indent) + "\n").encode()


def read_json(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        content = file.read(min(path.stat().st_size, _MAX_BYTES))
    try:
        fields = json.loads(content)  # from bytes, this detects UTF-16 and byte-order marks
    except (ValueError, RecursionError) as error:
        raise ValueError(f"{path} is damaged: it is not valid JSON ({error})") from None
    if not isinstance(fields, dict):
        raise ValueError(f"{path} is damaged, or was not written by rummisim")
    return fields


def check_seal(path: Path, fields: dict[str, Any]) -> None:
    if fields.pop("sha256", None) != checksum(fields):
        raise ValueError(f"{path} is damaged or was edited: its checksum does not match")


def is_manifest(path: Path) -> bool:
    """Tell whether a file is a manifest of any version, even an edited one."""
    try:
        return path.is_file() and read_json(path).get("format") == _FORMAT
    except ValueError:
        return False


def read_manifest(path: Path) -> Manifest:
    fields = read_json(path)
    if fields.get("format") != _FORMAT:
        raise ValueError(f"{path} is damaged, or was not written by rummisim")
    version = fields.get("format_version")
    if isinstance(version, int) and version > FORMAT_VERSION:
        raise ValueError(
            f"{path} has format version {version}, but this rummisim reads up to "
            f"{FORMAT_VERSION}; upgrade rummisim"
        )
    check_seal(path, fields)
    try:
        cells = [Cell(_settings(each), each["columns"], each["labels"]) for each in fields["cells"]]
        if not cells or any(table not in TABLES for cell in cells for table in cell.columns):
            raise ValueError("it lists the wrong tables")
        version, identity = fields["behavior_version"], fields["identity"]
        code = dict(fields.get("bot_code", {}))
        return Manifest(tuple(cells), fields["games"], version, identity, code)
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(
            f"{path} was written by rummisim {fields.get('rummisim_version')}, and version "
            f"{__version__} cannot read it: {error}"
        ) from error


def _settings(fields: dict[str, Any]) -> Settings:
    deal: dict[str, Any] = {
        name: {int(seat): each for seat, each in value.items()} if type(value) is dict else value
        for name, value in fields["deal"].items()
    }
    return checked_settings(
        # A switch that is not stored takes its default, whatever its game's preset says.
        rules=Rules(**_DEFAULTS | fields["rules"]),
        strategies=list(map(_player, fields["strategies"])),
        seed=fields["seed"],
        rotate=fields["rotate"],
        deal=Deal(**deal),
    )


def _player(fields: dict[str, Any]) -> Player:
    strategy = _strategy(fields["label"], fields["built_in"])
    return Player(strategy, name=fields.get("name"), **fields.get("handicap", {}))


def _strategy(label: str, built_in: bool) -> Policy:
    if not built_in:
        return Bot(label, None)
    with suppress(ValueError):
        # The label changes if a parameter's default has, and then so has the others' meaning.
        if str(player := as_player(label)) == label:
            return player
    return UnknownStrategy(label, None)


class _Lenient(Describer):
    def refuse(self, reason: str, value: object = None) -> object:
        return value.to_csv() if isinstance(value, pd.DataFrame | pd.Series) else reason


def bot_code(runs: Iterable[Settings]) -> BotCode:
    """Return a checksum of each bot's code and values, by which a resumed run notices a change."""
    return {label: _GREW_FROM.get(now, now) for label, now in _checksums(runs).items()}


@contextmanager
def playing(runs: list[Settings]) -> Iterator[BotCode]:
    """Yield the bots' checksums, which they keep whatever they remember of these games."""
    before = bot_code(runs)
    try:
        yield before
    finally:
        after = _checksums(runs)
        _GREW_FROM.update({after[bot]: was for bot, was in before.items() if after[bot] != was})


def _checksums(runs: Iterable[Settings]) -> BotCode:
    bots = {str(each): each for run in runs for each in run.lineup if isinstance(each, Bot)}
    found = {}
    for label, bot in bots.items():
        try:
            found[label] = digest(_Lenient().describe(bot.function))
        except RecursionError:
            found[label] = "too deep"
    return found
