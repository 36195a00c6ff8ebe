"""Following the turns of a game on Rummikub's table, and checking all that one seat could."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress

from rummisim._base.checks import quoted
from rummisim.games.rummikub.legality import check_play
from rummisim.positions.notation import check_supply, parse_table, parse_tiles
from rummisim.positions.solver import best_move, solve
from rummisim.records.entries import NO_TILES, Entry, Heading, at_line
from rummisim.records.headings import one_tile
from rummisim.records.knowledge import Knowledge, at_the_deal, in_order, known_tiles
from rummisim.records.lines import TypedTurn, seat_named
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles

_COUNT = re.compile(r"(?:(\d{1,4})|an?|one)? ?(?:tiles?|cards?)?", re.I)
_DECLARATION = re.compile(r" ?= ?\w+")
# The actions that can make up one turn.
_SHAPES = [
    *({"draws"}, {"draws", "discards"}, {"passes"}, {"plays"}, {"takes", "plays"}),
    *({"failed"}, {"failed", "draws"}, {"failed", "passes"}),
]


def follow(heading: Heading, turns: list[TypedTurn]) -> Knowledge:
    """Return the last position, whose past holds every turn."""
    position = at_the_deal(heading)
    for turn in turns:
        with at_line(turn.line):
            if position.over:
                raise ValueError(f"the game ended on line {position.past[-1].line}")
            check_turn_order(turn, heading, position.mover)
            actions = actions_of(turn)
            if set(actions) not in _SHAPES:
                raise ValueError("a turn is one of a play, a draw and a pass")
            if turn.table and "plays" not in actions:
                raise ValueError("a table is written after this turn, but only a play changes it")
        if "plays" in actions:
            position = position.after(_play(position, actions, turn))
        with at_line(turn.line):
            if "plays" not in actions:
                position = position.after(_draw(position, actions, turn.line))
            _check_supply(position)
    return position


def check_turn_order(turn: TypedTurn, heading: Heading, mover: int) -> None:
    if seat_named(turn.name, heading.names, heading.seat) != mover:
        raise ValueError(
            f"it is the turn of {heading.names[mover]}, not of {turn.name}; is a line missing?"
        )


def actions_of(turn: TypedTurn) -> dict[str, str]:
    """Return each action's text. "Opens with R10-12 and plays K5" is one play."""
    actions: dict[str, str] = {}
    for action, text in turn.actions:
        if action in actions and action != "plays":
            raise ValueError("a turn is written on a line of its own, with each action once")
        if text and action in ("passes", "failed"):
            raise ValueError(f"cannot read {quoted(text)}; a note begins with #")
        actions[action] = f"{actions[action]}, {text}" if action in actions else text
    return actions


def read_draw(text: str, rules: Rules, own: bool) -> tuple[int | None, Tiles]:
    """Return how many tiles were drawn, if that is said, and which."""
    count = _COUNT.fullmatch(text)
    if own and count:
        raise ValueError("name what you drew, as in 'me draws R5'")
    if count:
        return int(count[1]) if count[1] else None, NO_TILES
    drawn = in_order(parse_tiles(text, rules), rules)
    if not own:
        raise ValueError(f"a rival's draw is hidden, so leave out {drawn}; or is 'me' wrong?")
    return len(drawn), drawn


def played_tiles(text: str, rules: Rules) -> Tiles:
    played = in_order(parse_tiles(_DECLARATION.sub("", text), rules), rules)
    if not played:
        raise ValueError("name the tiles played")
    return played


def _draw(position: Knowledge, actions: Mapping[str, str], line: int) -> Entry:
    rules, own, failed = position.rules, position.mover == position.seat, "failed" in actions
    due = min(rules.failure_penalty if failed else rules.draw_count, position.pool)
    if "passes" in actions and due:
        raise ValueError(f"nobody passes while the pool has tiles, and it has {position.pool}")
    if "draws" in actions and not position.pool:
        raise ValueError("the pool is empty, so this turn is a pass")
    count, drawn = read_draw(actions.get("draws", ""), rules, own) if due else (0, NO_TILES)
    if rules.draw == "until_playable" and not failed and due:
        if count is None or not 1 <= count <= position.pool:
            raise ValueError(f"say how many tiles were drawn, from 1 to {position.pool}")
    elif count not in (None, due):
        raise ValueError(f"this draw takes {due} tile{'s' * (due != 1)}, not {count}")
    discarded = NO_TILES
    if rules.draw == "river" and not failed and position.pool >= 2:
        if "discards" not in actions:
            raise ValueError("say which tile goes to the river, as in 'draws, puts K5'")
        discarded = one_tile(actions["discards"], rules)
    elif "discards" in actions:
        raise ValueError("no tile goes to a river on this turn")
    return Entry(
        seat=position.mover,
        failed=failed,
        draws=count or due,
        drawn=drawn,
        discarded=discarded,
        line=line,
    )


def _play(position: Knowledge, actions: Mapping[str, str], turn: TypedTurn) -> Entry:
    with at_line(turn.line):
        taken = _taken(position, actions["takes"]) if "takes" in actions else NO_TILES
        played = played_tiles(actions["plays"], position.rules)
        _check_held(position, played, taken)
        table = None if turn.table else _find_table(position, played, actions["plays"])
    if turn.table:
        with at_line(turn.table.line):
            table = parse_table(turn.table.text, position.rules)
            _check_table(position, played, table)
    assert table is not None
    return Entry(seat=position.mover, taken=taken, played=played, table=table, line=turn.line)


def _taken(position: Knowledge, text: str) -> Tiles:
    """Read the Key and the Plunder, or the Key alone."""
    river, named = position.river, parse_tiles(text, position.rules)
    for key in reversed(range(len(river))):
        if named in (river[key:], river[key : key + 1]):
            return parse_tiles(river[key:], position.rules)
    raise ValueError(f"cannot take {named}: the river is {river or 'empty'}")


def _check_held(position: Knowledge, played: Tiles, taken: Tiles) -> None:
    if taken and taken[0] not in played:
        raise ValueError(f"taking {taken} means playing the Key, {taken[0]}, at once")
    from_rack, size = Counter(played) - Counter(taken[:1]), position.sizes[position.mover]
    if position.mover == position.seat and (lacking := from_rack - Counter(position.rack)):
        missing = in_order(lacking.elements(), position.rules)
        raise ValueError(f"cannot play {played}: the rack {position.rack} lacks {missing}")
    if from_rack.total() > size:
        raise ValueError(f"cannot play {from_rack.total()} tiles from a rack of {size}")
    if position.mover != position.seat:
        seen = [*position.rack, *position.table.tiles, *position.river]
        check_supply([*seen, *from_rack.elements()], position.rules)


def _find_table(position: Knowledge, played: Tiles, text: str) -> Table:
    """Lay the tiles as the sets that they were typed in, or else as the solver can."""
    rules, opened = position.own_rules[position.mover], position.opened[position.mover]
    with suppress(ValueError):
        table = parse_table(f"{position.table}, {text}", rules)
        _check_table(position, played, table)
        return table
    move = best_move(rules, played, position.table, opened=opened, objective="tiles")
    if len(move.tiles) == len(played):
        return move.table
    if not move.exact:
        raise ValueError(f"no way was found to lay {played}; write the table on the next line")
    if not opened:
        raise ValueError(f"{played} is not a legal opening")
    raise ValueError(f"{played} cannot all be laid on the table {position.table}")


def _check_table(position: Knowledge, played: Tiles, table: Table) -> None:
    rules = position.own_rules[position.mover]
    due, shown = Counter(position.table.tiles) + Counter(played), Counter(table.tiles)
    if due != shown:
        faults = {"lacks": due - shown, "should not have": shown - due}
        told = [
            f"{verb} {in_order(tiles.elements(), rules)}" for verb, tiles in faults.items() if tiles
        ]
        raise ValueError(f"after the play of {played}, this table {' and '.join(told)}")
    check_play(
        played,
        position.table,
        table,
        rules,
        opened=position.opened[position.mover],
        holds_opening=lambda tiles: bool(solve(tiles, opened=False, rules=rules)),
    )


def _check_supply(position: Knowledge) -> None:
    seen = [*position.rack, *position.table.tiles, *position.river]
    for seat in set(range(position.rules.players)) - {position.seat}:
        known = known_tiles(position.past, seat)
        if known.total() > position.sizes[seat]:
            raise ValueError("these plays need more tiles than the player had, beside the river's")
        seen += known.elements()
    check_supply(seen, position.rules)
