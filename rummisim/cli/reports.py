"""The command that writes a report."""

from typing import Any

import rummisim as rs
from rummisim.cli.notices import given
from rummisim.rules import Rules
from rummisim.studies.report_page import checked_target


def report(*, rules: Rules, out: str, overwrite: bool, **options: Any) -> None:
    checked_target(out, overwrite)  # before the games, not after
    found = rs.report(rules, **given(**options))
    path = found.save(out, overwrite=overwrite)
    print(f"{found}\n\nWrote {path}, with the figures")
