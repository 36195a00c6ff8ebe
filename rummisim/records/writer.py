"""Turning a replay into a record's entries, and those into text."""

import json
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from rummisim.records.entries import NO_SETS, NO_TILES, VERSION, Entry, Heading
from rummisim.records.headings import face_up_field, starts_opened, usual_sizes
from rummisim.records.knowledge import in_order
from rummisim.rules import Rules, traits_of
from rummisim.tiles import Tiles


def heading_of(replay: Any, names: tuple[str, ...], seat: int) -> Heading:
    """Return the deal of any game's replay, as one seat saw it."""
    rules = replay.rules
    on_table, marker = traits_of(rules).has_table, face_up_field(rules)
    racks = [NO_TILES] * rules.players if rules.game == "dice" else replay.racks
    heading = Heading(
        rules=rules,
        names=names,
        seat=seat,
        rack=in_order(racks[seat], rules),
        sizes=tuple(map(len, racks)),
        table=replay.table if on_table else NO_SETS,
        opened=replay.opened if on_table else (False,) * rules.players,
        face_up=Tiles([getattr(replay, marker)]) if marker else NO_TILES,
    )
    if not on_table or not replay._positions:
        return heading
    first = replay._positions[0]
    start = first.view()
    openings = tuple(own.opening_points for own in first._own_rules)
    openings = openings if set(openings) - {rules.opening_points} else ()
    heading = replace(heading, starter=start.seat, river=start.river, openings=openings)
    return replace(heading, pool=None if start.pool_size == heading.unplaced else start.pool_size)


def entry_of(turn: Any, rules: Rules, seat: int) -> Entry:
    """Return a turn of any game's replay, as one seat saw it."""
    if rules.game == "dice":
        return Entry(seat=turn.seat, throws=turn.throws)
    if traits_of(rules).has_table:
        failed, hidden, taken, discarded = turn.failed, turn.drawn, turn.taken, turn.discarded
    else:
        hidden, taken = (turn.drawn, NO_TILES) if turn.source == "stock" else (NO_TILES, turn.drawn)
        failed, discarded = False, Tiles([turn.discard])
    return Entry(
        seat=turn.seat,
        failed=failed,
        draws=len(hidden),
        drawn=in_order(hidden, rules) if turn.seat == seat else NO_TILES,
        taken=taken,
        played=in_order(turn.played, rules),
        discarded=discarded,
        table=turn.table if turn.played else NO_SETS,
    )


def lines_of(
    heading: Heading, entries: Sequence[Entry], winner: int | None, scores: Sequence[int] | None
) -> Iterator[str]:
    yield from _heading_lines(heading)
    yield ""
    for number, entry in enumerate(entries, 1):
        yield f"{number}. {heading.names[entry.seat]} {_actions(entry, heading.rules)}"
        if entry.table:
            yield f"    table: {entry.table}"
    if winner is not None or scores is not None:
        yield ""
    if winner is not None:
        yield f"winner: {heading.names[winner]}"
    if scores is not None:
        yield f"scores: {', '.join(map(str, scores))}"


def _heading_lines(heading: Heading) -> Iterator[str]:
    rules, names = heading.rules, heading.names
    openers = [name for name, opened in zip(names, heading.opened, strict=True) if opened]
    fields = {
        "rules": _rules_text(rules),
        "players": _listed(names),
        "me": names[heading.seat],
        "rivals": ", ".join(heading.rivals),
        "seed": heading.seed is not None
        and f"{heading.seed}{f', game {heading.index}' * bool(heading.index)}",
        "sizes": heading.sizes != usual_sizes(rules) and ", ".join(map(str, heading.sizes)),
        "openings": ", ".join(map(str, heading.openings)),
        "opened": (heading.openings or not starts_opened(rules)) and _listed(openers),
        "starts": heading.starter and names[heading.starter],
        "pool": heading.pool is not None and str(heading.pool),
        "river": heading.river,
        "table": heading.table,
        face_up_field(rules): heading.face_up,
        "rack": heading.rack,
    }
    yield f"rummisim record {VERSION}"
    yield from (f"{name}: {value}" for name, value in fields.items() if value)


def _listed(names: Sequence[str]) -> str:
    """A lone name with a space in it keeps a comma, or it would read as two."""
    return ", ".join(names) + "," * (len(names) == 1 and " " in names[0])


def _rules_text(rules: Rules) -> str:
    switches = tomllib.loads(rules.to_toml())
    parts = [switches.pop("preset")]
    for name, value in switches.items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        parts.append(f"{name}=" + text.replace("#", r"\u0023"))  # or it would begin a note
    return ", ".join(parts)


def _actions(entry: Entry, rules: Rules) -> str:
    count = entry.draws if entry.draws > 1 or rules.draw == "until_playable" else ""
    discard = "puts {} in the river" if traits_of(rules).has_table else "discards {}"
    actions = [
        "runs out of time" * entry.failed,
        f"draws {entry.drawn or count}".strip() * bool(entry.draws),
        f"takes {entry.taken}" * bool(entry.taken),
        f"plays {entry.played}" * bool(entry.played),
        discard.format(entry.discarded) * bool(entry.discarded),
        *(f"rolls {throw}" for throw in entry.throws),
    ]
    return ", ".join(filter(None, actions)) or "passes"
