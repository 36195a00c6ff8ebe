"""Commands that compare rules or strategies."""

from typing import Any

import rummisim as rs
from rummisim.cli import values
from rummisim.cli.notices import given, print_json
from rummisim.rules import Rules


def compare(*, arms: list[str], rules: Rules, as_json: bool, **options: Any) -> None:
    if len(set(arms)) < len(arms):
        raise ValueError("an arm is given twice")
    found = rs.compare({text: _arm(text, rules) for text in arms}, rules=rules, **given(**options))
    print_json(vars(found)) if as_json else print(found)


def tournament(*, strategies: list[list[str]], as_json: bool, **options: Any) -> None:
    found = rs.tournament([name for names in strategies for name in names], **given(**options))
    print_json(vars(found) | {"rules": vars(found.rules)}) if as_json else print(found)


def _arm(text: str, rules: Rules) -> object:
    """Read "jokers=4,players=2" as changes to the rules, and "a,b" as a strategy per seat."""
    if text.lower().endswith(".toml"):
        return text
    parts = values.names(text)
    if all("=" in part.partition("(")[0] for part in parts):
        return rules.replace(**dict(map(values.switch, parts)))
    return parts if len(parts) > 1 else text
