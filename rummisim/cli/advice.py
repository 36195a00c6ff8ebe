"""Commands that weigh the moves of a position, or of a game that was written down."""

from dataclasses import asdict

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
    opened: bool,
    rival_tiles: list[str] | None,
    rivals_opened: list[bool] | None,
    passes: int | None,
    rivals: list[str] | None,
    player: str | None,
    aim: str | None,
    deals: int | None,
    seed: int | None,
    as_json: bool,
    rules: Rules,
) -> None:
    options = given(rivals=rivals, player=player, aim=aim, deals=deals, seed=seed)
    options |= given(
        table=", ".join(table) or None,
        river=" ".join(river) or None,
        opened=None if opened else False,
        rival_tiles=rival_tiles and [number(count) for count in rival_tiles],
        rivals_opened=rivals_opened,
        passes=passes,
    )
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


def review(
    *,
    file: str,
    rivals: list[str] | None,
    player: str | None,
    deals: int | None,
    seed: int | None,
    as_json: bool,
) -> None:
    record = rs.Record.read(file)
    options = given(rivals=rivals, player=player, deals=deals, seed=seed)
    result = listening(lambda: rs.review(record, **options))
    if as_json:
        totals = {name: asdict(getattr(result, name)) for name in ("error", "skill", "luck")}
        names = ("won", "player", "rivals", "seed", "turns", "found")
        print_json(totals | {name: getattr(result, name) for name in names})
    else:
        print(*color_key(record.rules), result, sep="\n")
