"""The command that fits a player to real games."""

from pathlib import Path
from typing import Any

import rummisim as rs
from rummisim.cli.notices import given, print_json
from rummisim.rules import Rules


def fit(*, files: list[str], rules: Rules, as_json: bool, **options: Any) -> None:
    records = [path for name in files for path in _records_in(Path(name))]
    found = rs.fit(records, rules=None if rules == Rules() else rules, **given(**options))
    players = {"player": str(found.player), "plausible": list(map(str, found.plausible))}
    if as_json:
        print_json(vars(found) | players)
    else:
        print(found, "Plausible players:", *(f"  {each}" for each in found.plausible), sep="\n")


def _records_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    if not (found := sorted(path.glob("*.txt"))):
        raise ValueError(f"the folder {path} holds no records, as .txt files")
    return found
