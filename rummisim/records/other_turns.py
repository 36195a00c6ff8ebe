"""Following the turns of a discard game or the dice game. Melds and scores are not judged."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from rummisim.games.discards.moves import read_rows
from rummisim.positions.notation import parse_tiles
from rummisim.records.entries import NO_TILES, Entry, Heading, Mistakes
from rummisim.records.headings import one_tile
from rummisim.records.knowledge import in_order
from rummisim.records.lines import TypedTurn
from rummisim.records.plays import read_play
from rummisim.records.table_turns import actions_of, read_draw, seat_of
from rummisim.rules.traits import traits_of
from rummisim.tiles import Table, Tile

_DICE, _THROWS = 9, 3


def follow_discards(
    heading: Heading, turns: list[TypedTurn], mistakes: Mistakes
) -> tuple[Entry, ...]:
    entries: list[Entry] = []
    rack = Counter(heading.rack)
    for turn, seat in _seated(heading, turns, mistakes):
        with mistakes.at(turn.line):
            entry = _discard_turn(heading, turn, seat, is_first=turn is turns[0])
            offered = [*(entries[-1].discarded if entries else ())]
            offered += heading.face_up * (not traits_of(heading.rules).has_indicator)
            # After a bad line, neither the discards nor the rack are known.
            if entry.taken and entry.taken[0] not in offered and not mistakes:
                raise ValueError(f"cannot take {entry.taken}: it is not on offer")
            if entry.seat == heading.seat and not mistakes:
                rack = _rack_after(rack, entry, heading)
            with mistakes.at((turn.table or turn).line):
                rows = read_rows(turn.table.text if turn.table else "", heading.rules)
                entries.append(replace(entry, table=Table(rows)))
    return tuple(entries)


def follow_dice(heading: Heading, turns: list[TypedTurn], mistakes: Mistakes) -> tuple[Entry, ...]:
    entries = []
    for turn, seat in _seated(heading, turns, mistakes):
        with mistakes.at(turn.line):
            if turn.table or {action for action, _ in turn.actions} != {"rolls"}:
                raise ValueError("in the dice game a player only rolls")
            throws = tuple(parse_tiles(text, heading.rules) for _, text in turn.actions)
            if len(throws) > _THROWS or any(len(throw) != _DICE for throw in throws):
                raise ValueError(f"a turn has up to {_THROWS} throws, each showing {_DICE} dice")
            entries.append(Entry(seat=seat, throws=throws, line=turn.line))
    return tuple(entries)


def _seated(
    heading: Heading, turns: list[TypedTurn], mistakes: Mistakes
) -> Iterator[tuple[TypedTurn, int]]:
    """Yield the turns whose player is known, each with the seat, and check their order."""
    due: int | None = 0
    for turn in turns:
        seat = seat_of(turn, heading, due, mistakes)
        due = None if seat is None else (seat + 1) % heading.rules.players
        if seat is not None:
            yield turn, seat


def _discard_turn(heading: Heading, turn: TypedTurn, seat: int, is_first: bool) -> Entry:
    rules, actions = heading.rules, actions_of(turn, heading.rules)
    if is_first and traits_of(rules).has_indicator:
        shapes, expected = [{"discards"}], "the starter does not draw, and discards"
    else:
        shapes = [{"draws", "discards"}, {"takes", "discards"}]
        expected = "a player draws or takes, and then discards"
    if set(actions) - {"plays", "out", "wins"} not in shapes:
        raise ValueError(f"in {rules.game} {expected}")
    count, drawn = None, NO_TILES
    if "draws" in actions:
        count, drawn = read_draw(actions["draws"], rules, seat == heading.seat)
    if count not in (None, 1):
        raise ValueError(f"this draw takes 1 tile, not {count}")
    play = read_play(actions["plays"], rules, None) if "plays" in actions else None
    return Entry(
        seat=seat,
        draws=int("draws" in actions),
        drawn=drawn,
        taken=one_tile(actions["takes"], rules) if "takes" in actions else NO_TILES,
        played=play.tiles(rules) if play else NO_TILES,
        discarded=one_tile(actions["discards"], rules),
        line=turn.line,
    )


def _rack_after(rack: Counter[Tile], entry: Entry, heading: Heading) -> Counter[Tile]:
    held, spent = rack + Counter(entry.drawn + entry.taken), Counter(entry.played + entry.discarded)
    if lacking := spent - held:
        shown, missing = (in_order(part.elements(), heading.rules) for part in (held, lacking))
        raise ValueError(f"the rack {shown} lacks {missing}")
    return held - spent
