"""An entry on disk: one JSON file, with a version, a checksum and the meanings that it rests on."""

import json
import re
from pathlib import Path
from typing import Any

from rummisim._base.descriptions import Uncacheable, changed_fields, digest
from rummisim._base.files import write_whole
from rummisim._base.version import BEHAVIOR_VERSION
from rummisim.experiments.cache.watching import state_of
from rummisim.games.rummikub.ladder import LADDER, read_weights
from rummisim.rules import PRESETS, as_rules

FORMAT = "rummisim experiment"
FORMAT_VERSION = 2  # raise it too when an experiment's tables change, though its games do not
MAX_BYTES = 5_000_000
_NAME = re.compile(r"\w+-[0-9a-f]{16}\.json")

_WEIGHTS = {
    **dict.fromkeys(("expert", "search"), (("expert", "wins"), ("expert", "score"))),
    "master": (("master", "wins"), ("master", "score"), ("master", "danger")),
}


class Miss(Exception):
    """Why an entry cannot be used."""


def path_of(folder: Path, function_name: str, key: str) -> Path:
    return folder / f"{re.sub(r'[^A-Za-z0-9_]', '', function_name)[:60] or 'call'}-{key}.json"


def listed(folder: Path) -> list[Path]:
    """Return the entries of a folder, and nothing else that it holds."""

    def is_entry(path: Path) -> bool:
        with path.open("rb") as file:
            return FORMAT.encode() in file.read(100)

    paths = sorted(folder.glob("*.json"))
    return [
        path for path in paths if _NAME.fullmatch(path.name) and path.is_file() and is_entry(path)
    ]


def write(path: Path, **fields: Any) -> None:
    """Write an entry, with a line for each field so that git shows what changed."""
    versions = {"format_version": FORMAT_VERSION, "behavior_version": BEHAVIOR_VERSION}
    fields = {"format": FORMAT, **versions, **fields}
    fields["checksum"] = digest(fields)
    lines = (
        f'"{name}": {json.dumps(each, separators=(",", ":"))}' for name, each in fields.items()
    )
    text = "{\n" + ",\n".join(lines) + "\n}\n"
    if len(text) > MAX_BYTES:
        raise Uncacheable(f"its result takes over {MAX_BYTES // 10**6} MB; return a smaller table")
    try:
        write_whole(path, text.encode())
    except OSError as error:
        raise Uncacheable(f"{path.parent} cannot be written: {error.strerror or error}") from None


def read(path: Path) -> dict[str, Any]:
    """Return an entry's fields if it is whole and its games would be played the same today."""
    try:
        with path.open("rb") as file:
            fields: dict[str, Any] = json.loads(file.read(4 * MAX_BYTES))
        is_whole = fields.pop("checksum") == digest(fields)
    except (FileNotFoundError, NotADirectoryError):
        raise Miss("it has not been played with these arguments") from None
    except (OSError, ValueError, RecursionError, LookupError, AttributeError, TypeError):
        is_whole = False
    if not is_whole:
        raise Miss(f"{path.name} is damaged")
    if fields.get("format_version") != FORMAT_VERSION:
        raise Miss(f"{path.name} is in another version's format")
    if fields["behavior_version"] != BEHAVIOR_VERSION:
        raise Miss(f"{path.name} was played by a version that plays differently")
    if changed := [n for n, then in fields["depends_on"].items() if not _still_holds(n, then)]:
        raise Miss(
            f"the meaning of {' and '.join(changed)} has changed since {path.name} was played"
        )
    if changed := [name for name, then in fields["files"].items() if state_of(name) != then]:
        raise Miss(f"{changed[0]} has changed since {path.name} was played")
    return fields


def definition(name: str) -> dict[str, Any]:
    """Return a player's default parameters and its weights, a preset's switches, or nothing."""
    # Code is left out, since a speed-up keeps the games; `BEHAVIOR_VERSION` speaks for it.
    if name in PRESETS:
        return {"switches": digest(changed_fields(as_rules(name)))}
    if name not in LADDER:
        return {}
    defaults = {key: parameter.default for key, parameter in LADDER[name].accepted.items()}
    weights = [read_weights(*file).tolist() for file in _WEIGHTS.get(name, ())]
    return defaults | ({"weights": digest(weights)} if weights else {})


def _still_holds(name: str, stored: dict[str, Any]) -> bool:
    """A new parameter is no change, since by default a player keeps its games."""
    today = definition(name)
    return digest(stored) == digest({key: today[key] for key in stored if key in today})
