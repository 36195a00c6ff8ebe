"""The command that writes a report."""

from typing import Any

import rummisim as rs
from rummisim._commands.notices import given
from rummisim._report.page import checked_target
from rummisim.rules import Rules


def report(*, rules: Rules, out: str, overwrite: bool, **options: Any) -> None:
    checked_target(out, overwrite)  # before the games, not after
    found = rs.report(rules, **given(**options))
    path = found.save(out, overwrite=overwrite)
    print(f"{found}\n\nWrote {path}, with the figures")
