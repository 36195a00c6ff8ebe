"""Commands that answer a question about a rack, a hand, a roll or a game that was written down."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict
from typing import Any

import rummisim as rs
from rummisim._base.checks import whole_number
from rummisim._base.interrupts import listening
from rummisim.advice.puzzles import checked_sheet
from rummisim.cli.values import color_key, given, number, print_json
from rummisim.positions.notation import parse_table, parse_tiles
from rummisim.rules import Rules, traits_of
from rummisim.rules.grids import Grid
from rummisim.tiles import Table, Tiles, spoken, tile_name

_INDENT = 13


def solve(
    *,
    rack: list[str],
    table: list[str],
    river: list[str],
    opened: bool,
    objective: str,
    rules: Rules,
    **limits: Any,
) -> None:
    _refuse_other_games(rules, "solve")
    held, sets = parse_tiles(" ".join(rack), rules), parse_table(", ".join(table), rules)
    upstream = parse_tiles(" ".join(river), rules)
    limits = given(**limits)
    options: dict[str, Any] = {"opened": opened, "objective": objective, "rules": rules, **limits}
    move = listening(lambda: rs.solve(held, table=sets, river=upstream, **options))
    _show("Rules", f"{rules}; {'opened' if opened or rules.starts_opened else 'not yet opened'}")
    if limits:
        _show("Limits", ", ".join(f"{name}={value}" for name, value in limits.items()))
    _show_tiles("Rack", [held])
    _show_table("Table", sets)
    if upstream:
        _show_tiles("River", [upstream])
    print(f"\n{move}")
    for line in filter(None, (*move.steps, move.reason)):
        print(f"  {line}")
    if move.helpful:
        _show("Would help", str(Tiles(move.helpful, cards=rules.cards)))
    if move:
        _show("Techniques", f"{', '.join(move.techniques)}; sets taken apart: {move.sets_apart}")
        _show_table("Table after", move.table)
        _show_tiles("Rack after", [move.rack])


def odds(*, rack: list[str], seen: list[str], draws: int | None, effort: int, rules: Rules) -> None:
    if rules.game == "dice":
        _refuse_other_games(rules, "count")
    if not rack:
        if seen:
            raise ValueError("--seen needs a RACK")
        return print(listening(lambda: "\n".join(_random_rack_odds(draws, effort, rules))))
    options = given(seen=", ".join(seen), draws=draws, effort=effort, rules=rules)
    answer = listening(lambda: rs.rack_odds(" ".join(rack), **options))
    print(f"Rules: {rules}", *color_key(rules), answer, sep="\n")


def okey(*, tiles: list[str], seen: list[str], table: list[str], **options: Any) -> None:
    options = given(seen=", ".join(seen), table=", ".join(table), **options)
    hand = listening(lambda: rs.okey_hand(" ".join(tiles), **options))
    print(*color_key(options["rules"]), hand, sep="\n")


def dice(*, roll: list[str], rerolls: int | None, strategy: str | None, rules: Rules) -> None:
    if roll and strategy is not None:
        raise ValueError("--strategy is for the odds; with a ROLL, the best reroll is shown")
    if not roll and rerolls is not None:
        raise ValueError("--rerolls needs a ROLL")
    if roll:
        options = given(rerolls=rerolls, rules=rules)
        advice = listening(lambda: rs.dice.solve(" ".join(roll), **options))
        print(*color_key(rules), advice, sep="\n")
    else:
        print(listening(lambda: rs.dice.odds(**given(strategy=strategy, rules=rules))))


def _refuse_other_games(rules: Rules, verb: str) -> None:
    if not traits_of(rules).has_table:
        commands = {"okey": "okey", "okey101": "okey --preset okey101", "dice": "dice"}
        command = commands.get(rules.game, "simulate")
        raise ValueError(f"cannot {verb} that under {rules.game} rules; use rummisim {command}")


def _random_rack_odds(draws: int | None, effort: int, rules: Rules) -> Iterator[str]:
    from rummisim.odds import as_percent, opening_odds

    size = rules.rack_size
    ahead = whole_number("draws", draws or 0, 0, rules.tiles - rules.players * size)

    def line(label: str, tiles: int, jokers: int | None = None) -> str:
        chance = opening_odds(tiles, jokers=jokers, rules=rules, effort=effort)
        return f"  {label:<16}{as_percent(chance):>8}"

    yield f"Rules: {rules}"
    yield f"Exact chance that a random rack of {size} can open"
    yield line("as dealt", size)
    if rules.jokers:
        for held in range(max(0, size + rules.jokers - rules.tiles), min(rules.jokers, size) + 1):
            yield line(f"with {held} joker{'s' * (held != 1)}", size, held)
    for drawn in range(1, ahead + 1):
        yield line(f"after {drawn} draw{'s' * (drawn != 1)}", size + drawn)


def _show(label: str, text: str) -> None:
    print(f"{label and label + ':':<{_INDENT}}{text}")


def _show_tiles(label: str, rows: Iterable[Tiles]) -> None:
    """Spell the colours out beside the short names, since other tools write B for black."""
    lines = [
        f"{row}  ({', '.join(spoken(tile, card=row.cards) for tile in row)})" for row in rows if row
    ]
    for index, line in enumerate(lines or ["empty"]):
        _show("" if index else label, line)


def _show_table(label: str, table: Table) -> None:
    """List the sets, and then draw each part of a grid in which sets cross."""
    _show_tiles(label, table)
    for cluster in table.clusters if isinstance(table, Grid) else ():
        if len(cluster) > 1 and len(cluster[0]) > 1:
            rows = [[tile_name(t, cards=table.cards) if t else "." for t in row] for row in cluster]
            width = max(len(name) for row in rows for name in row)
            print()
            for row in rows:
                _show("", " ".join(name.ljust(width) for name in row).rstrip())


def advise(
    *, rack: list[str], record: str | None, as_json: bool, rules: Rules, **typed: Any
) -> None:
    counts = [number(count) for count in typed["rival_tiles"] or ()]
    table, river = ", ".join(typed["table"]) or None, " ".join(typed["river"]) or None
    options = given(**typed | {"table": table, "river": river, "rival_tiles": counts or None})
    if bool(rack) == (record is not None):
        raise ValueError("give either a RACK or --record FILE")
    position = " ".join(rack) if record is None else rs.Record.read(record)
    if counts and len(counts) + 1 != rules.players:
        rules = rules.replace(players=len(counts) + 1)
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
