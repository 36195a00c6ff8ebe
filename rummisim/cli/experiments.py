"""Commands that compare, rate and fit players, or study rules."""

import re
from pathlib import Path
from typing import Any

import rummisim as rs
from rummisim.cli import values
from rummisim.cli.values import given, print_json
from rummisim.rules import Rules


def compare(*, arms: list[str], rules: Rules, across: Any, as_json: bool, **options: Any) -> None:
    if len(set(arms)) < len(arms):
        raise ValueError("an arm is given twice")
    options["across"] = rs.fit() if across is True else across
    found = rs.compare({text: _arm(text, rules) for text in arms}, rules=rules, **given(**options))
    print_json(vars(found)) if as_json else print(found)


def tournament(*, strategies: list[list[str]], as_json: bool, **options: Any) -> None:
    found = rs.tournament([name for names in strategies for name in names], **given(**options))
    print_json(vars(found) | {"rules": vars(found.rules)}) if as_json else print(found)
    wins = found.estimates[found.estimates["statistic"] == "win_rate"]
    if not as_json and not found.rules.partners and wins["value"].any():
        print("", rs.ratings(found), sep="\n")


def ratings(*, file: str, running: str | None, as_json: bool, **options: Any) -> None:
    try:
        found = rs.ratings(file, running=None if running is None else running == "yes", **options)
    except ValueError as error:  # Name the options as they are typed here.
        message = str(error).replace("running=True", "--running yes")
        message = message.replace("running=False", "--running no")
        raise ValueError(re.sub(r"winner='(\w+)'", r"--winner \1", message)) from None
    print_json(vars(found)) if as_json else print(found)


def _arm(text: str, rules: Rules) -> object:
    """Read "jokers=4,players=2" as changes to the rules, and "a,b" as a strategy per seat."""
    if text.lower().endswith(".toml"):
        return text
    parts = values.names(text)
    if all("=" in part.partition("(")[0] for part in parts):
        return rules.replace(**dict(map(values.switch, parts)))
    return parts if len(parts) > 1 else text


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


def report(*, rules: Rules, across: Any, out: str, overwrite: bool, **options: Any) -> None:
    from rummisim.studies.report import checked_page  # Deferred: it imports matplotlib.

    checked_page(out, overwrite)  # before the games, not after
    options["across"] = rs.fit() if across is True else across
    found = rs.report(rules, **given(**options))
    path = found.save(out, overwrite=overwrite)
    print(f"{found}\n\nWrote {path}, with the figures")
