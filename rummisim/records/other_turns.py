"""Following the turns of a discard game or the dice game. Melds and scores are not judged."""

from collections import Counter
from dataclasses import replace

from rummisim.games.discards.moves import read_rows
from rummisim.positions.notation import parse_tiles
from rummisim.records.entries import NO_TILES, Entry, Heading, at_line
from rummisim.records.headings import one_tile
from rummisim.records.knowledge import in_order
from rummisim.records.lines import TypedTurn
from rummisim.records.table_turns import actions_of, check_turn_order, played_tiles, read_draw
from rummisim.tiles import Table, Tile
from rummisim.tiles.grammar import OKEY_GAMES

_DICE, _THROWS = 9, 3


def follow_discards(heading: Heading, turns: list[TypedTurn]) -> tuple[Entry, ...]:
    entries: list[Entry] = []
    rack = Counter(heading.rack)
    for index, turn in enumerate(turns):
        with at_line(turn.line):
            entry = _discard_turn(heading, turn, index)
            offered = [*(entries[-1].discarded if entries else ())]
            offered += heading.face_up * (heading.rules.game not in OKEY_GAMES)
            if entry.taken and entry.taken[0] not in offered:
                raise ValueError(f"cannot take {entry.taken}: it is not on offer")
            if entry.seat == heading.seat:
                rack = _rack_after(rack, entry, heading)
        if turn.table:
            with at_line(turn.table.line):
                entry = replace(entry, table=Table(read_rows(turn.table.text, heading.rules)))
        entries.append(entry)
    return tuple(entries)


def follow_dice(heading: Heading, turns: list[TypedTurn]) -> tuple[Entry, ...]:
    entries = []
    for index, turn in enumerate(turns):
        with at_line(turn.line):
            seat = index % heading.rules.players
            check_turn_order(turn, heading, seat)
            if turn.table or {action for action, _ in turn.actions} != {"rolls"}:
                raise ValueError("in the dice game a player only rolls")
            throws = tuple(parse_tiles(text, heading.rules) for _, text in turn.actions)
            if len(throws) > _THROWS or any(len(throw) != _DICE for throw in throws):
                raise ValueError(f"a turn has up to {_THROWS} throws, each showing {_DICE} dice")
            entries.append(Entry(seat=seat, throws=throws, line=turn.line))
    return tuple(entries)


def _discard_turn(heading: Heading, turn: TypedTurn, index: int) -> Entry:
    rules, seat, actions = heading.rules, index % heading.rules.players, actions_of(turn)
    check_turn_order(turn, heading, seat)
    if index == 0 and rules.game in OKEY_GAMES:
        shapes, expected = [{"discards"}], "the starter does not draw, and discards"
    else:
        shapes = [{"draws", "discards"}, {"takes", "discards"}]
        expected = "a player draws or takes, and then discards"
    if set(actions) - {"plays"} not in shapes:
        raise ValueError(f"in {rules.game} {expected}")
    count, drawn = None, NO_TILES
    if "draws" in actions:
        count, drawn = read_draw(actions["draws"], rules, seat == heading.seat)
    if count not in (None, 1):
        raise ValueError(f"this draw takes 1 tile, not {count}")
    return Entry(
        seat=seat,
        draws=int("draws" in actions),
        drawn=drawn,
        taken=one_tile(actions["takes"], rules) if "takes" in actions else NO_TILES,
        played=played_tiles(actions["plays"], rules) if "plays" in actions else NO_TILES,
        discarded=one_tile(actions["discards"], rules),
        line=turn.line,
    )


def _rack_after(rack: Counter[Tile], entry: Entry, heading: Heading) -> Counter[Tile]:
    held, spent = rack + Counter(entry.drawn + entry.taken), Counter(entry.played + entry.discarded)
    if lacking := spent - held:
        shown, missing = (in_order(part.elements(), heading.rules) for part in (held, lacking))
        raise ValueError(f"the rack {shown} lacks {missing}")
    return held - spent
