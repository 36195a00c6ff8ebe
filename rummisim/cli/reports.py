"""The command that writes a report."""

from typing import Any

import rummisim as rs
from rummisim.cli.notices import given
from rummisim.rules import Rules
from rummisim.studies.report import checked_page


def report(*, rules: Rules, across: Any, out: str, overwrite: bool, **options: Any) -> None:
    checked_page(out, overwrite)  # before the games, not after
    options["across"] = rs.fit() if across is True else across
    found = rs.report(rules, **given(**options))
    path = found.save(out, overwrite=overwrite)
    print(f"{found}\n\nWrote {path}, with the figures")
