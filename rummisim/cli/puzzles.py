"""The command that sets puzzles."""

from typing import Any

import rummisim as rs
from rummisim._base.interrupts import listening
from rummisim.advice.puzzles import checked_sheet
from rummisim.cli.notices import color_key, given


def puzzles(
    *, count: int | None, record: str | None, out: str | None, overwrite: bool, **options: Any
) -> None:
    if out is not None:
        checked_sheet(out, overwrite)  # before the search, not after
    if count is not None and record is not None:
        raise ValueError("a record's puzzles are its overlooked plays, so give no number")
    source = given(count=count if record is None else rs.Record.read(record))
    found = listening(lambda: rs.puzzles(**source, **given(**options)))
    if out is None:
        print(found, *color_key(found[0].rules if found else options["rules"]), sep="\n")
    else:
        print(f"Wrote {found.save(out, overwrite=overwrite)}: {found.title}")
