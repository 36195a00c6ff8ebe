"""Commands that weigh the moves of a position, or of a game that was written down."""

from dataclasses import asdict
from typing import Any

import rummisim as rs
from rummisim._base.interrupts import listening
from rummisim.cli.notices import color_key, given, print_json
from rummisim.cli.values import number
from rummisim.rules import Rules


def advise(
    *,
    rack: list[str],
    record: str | None,
    table: list[str],
    river: list[str],
    rival_tiles: list[str] | None,
    as_json: bool,
    rules: Rules,
    **options: Any,
) -> None:
    counts = [number(count) for count in rival_tiles] if rival_tiles else None
    tiles = given(table=", ".join(table) or None, river=" ".join(river) or None)
    options = given(rival_tiles=counts, **tiles, **options)
    if bool(rack) == (record is not None):
        raise ValueError("give either a RACK or --record FILE")
    position = " ".join(rack) if record is None else rs.Record.read(record)
    if rival_tiles and len(rival_tiles) + 1 != rules.players:
        rules = rules.replace(players=len(rival_tiles) + 1)
    if record is None or rules != Rules():
        options["rules"] = rules
    advice = listening(lambda: rs.advise(position, **options))
    if as_json:
        about = {name: getattr(advice, name) for name in ("aim", "player", "rivals", "seed")}
        best = {"toss_up": advice.toss_up, "table": str(advice.best.table)}
        print_json(about | best | {"options": advice.options})
    else:
        print(*color_key(getattr(position, "rules", rules)), advice, sep="\n")


def review(*, file: str, as_json: bool, **options: Any) -> None:
    record = rs.Record.read(file)
    result = listening(lambda: rs.review(record, **given(**options)))
    if as_json:
        totals = {name: asdict(getattr(result, name)) for name in ("error", "skill", "luck")}
        names = ("won", "player", "rivals", "seed", "overlooked", "missed", "turns", "found")
        print_json(totals | {name: getattr(result, name) for name in names})
    else:
        print(*color_key(record.rules), result, sep="\n")
