"""Following a record's turns, and checking all that one seat could."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace

from rummisim._base.checks import quoted
from rummisim.games.discards.conversion import read_rows
from rummisim.positions.notation import check_supply, parse_tiles
from rummisim.records.entries import NO_TILES, Entry, Heading, Mistakes, blaming, seat_named
from rummisim.records.headings import one_tile
from rummisim.records.knowledge import Knowledge, at_the_deal, in_order, known_tiles
from rummisim.records.lines import TypedRecord, TypedTurn
from rummisim.records.plays import check_table, find_table, read_play, read_table
from rummisim.rules import Rules, traits_of
from rummisim.tiles import Table, Tile, Tiles

_COUNT = re.compile(r"(?:(\d{1,4})|an?|one|another)? ?(?:tiles?|cards?)?", re.I)
_FROM_POOL = re.compile(r"\bfrom (?:the )?(?:pool|pile|stock|bag|pouch|deck)\b", re.I)
_FROM_RIVER = re.compile(r"\bfrom (?:the )?(?:river|discards?(?: pile)?)\b", re.I)
_ARTICLE = re.compile(r"^(?:an?|one) (?:(?:tile|card)\b[ ,:]*)?", re.I)
# The actions that can make up one turn.
_SHAPES = [
    *({"draws"}, {"draws", "discards"}, {"passes"}, {"plays"}, {"takes", "plays"}),
    *({"failed"}, {"failed", "draws"}, {"failed", "passes"}),
]
_FEW = 20  # tiles in the pool, which a bad line or two may have emptied
_TABLE = -1  # among the seats that are in doubt
_REMARKS = ("stuck", "out", "wins")
_DICE, _THROWS = 9, 3


def follow(heading: Heading, typed: TypedRecord, mistakes: Mistakes) -> Knowledge:
    """Return the last position, whose past holds every turn.

    A bad line leaves its player's rack in doubt, and perhaps the table. The turns after it are
    still read, but what may only follow from such a doubt is not reported.
    """
    position, players = at_the_deal(heading), heading.rules.players
    doubted = set() if heading.rack else {heading.seat}
    rack_line = typed.fields["rack"].line if "rack" in typed.fields else 0
    if typed.turns and any(rack_line != line < typed.turns[0].line for line, _ in mistakes):
        doubted = {_TABLE, *range(players)}
    knows_mover = _TABLE not in doubted
    for turn in typed.turns:
        if position.over and not doubted:
            mistakes.add(turn.line, f"the game ended on line {position.past[-1].line}")
            break
        seat = _seat_of(turn, heading, position.mover if knows_mover else None, mistakes)
        if seat != position.mover:
            doubted |= {_TABLE, position.mover}
        knows_mover = False
        if seat is None:
            continue
        with mistakes.at(turn.line):
            position, knows_mover = _after(replace(position, mover=seat), turn, doubted), True
        if not knows_mover:
            only_draws = all(action == "draws" for action, _ in turn.actions)
            doubted |= {seat} if only_draws else {seat, _TABLE}
            position = replace(position, mover=(seat + 1) % players)
            knows_mover = not heading.rules.play_on
    return position


def _seat_of(turn: TypedTurn, heading: Heading, due: int | None, mistakes: Mistakes) -> int | None:
    """Return who made a turn, if that can be read, and note if the turn was another's."""
    seat = None
    with mistakes.at(turn.line):
        if turn.actions:
            seat = seat_named(turn.name, heading.names, heading.seat)
        if seat is not None and due is not None and seat != due:
            raise ValueError(
                f"it is the turn of {heading.names[due]}, not of {turn.name}; is a line missing?"
            )
    return seat


def _after(position: Knowledge, turn: TypedTurn, doubted: set[int]) -> Knowledge:
    actions = _actions_of(turn, position.rules)
    if set(actions) - {*_REMARKS} not in _SHAPES or {"stuck", "plays"} <= set(actions):
        raise ValueError("a turn is one of a play, a draw and a pass")
    if turn.table and "plays" not in actions:
        raise ValueError("a table is written after this turn, but only a play changes it")
    if "plays" in actions:
        entry = _play(position, actions, turn, doubted)
    else:
        with blaming(turn.line, if_sure=not doubted or position.pool > _FEW):
            entry = _draw(position, actions, turn.line)
    after = position.after(entry)
    with blaming(turn.line, if_sure=not doubted):
        _check_supply(after)
        left = after.sizes[entry.seat]
        if left and ("out" in actions or ("wins" in actions and not after.over)):
            raise ValueError(f"by these turns the rack is not empty, but holds {left}")
    return after


def _play(
    position: Knowledge, actions: Mapping[str, str], turn: TypedTurn, doubted: set[int]
) -> Entry:
    rules, seat, knows_table = position.rules, position.mover, _TABLE not in doubted
    play = read_play(actions["plays"], rules, position.table if knows_table else None)
    played, table_line = play.tiles(rules), (turn.table or turn).line
    with blaming(table_line):
        table = read_table(turn.table.text, rules) if turn.table else None
    with blaming(turn.line, if_sure=not doubted if "takes" in actions else seat not in doubted):
        taken = _taken(position, actions["takes"]) if "takes" in actions else NO_TILES
        _check_held(position, played, taken)
    # An opening leaves the table alone, and so can be judged whatever lies there.
    is_apart = not (position.opened[seat] or rules.table_on_opening_turn or turn.table)
    with blaming(table_line, if_sure=knows_table or (is_apart and seat not in doubted)):
        if table is None:
            table = find_table(position, play)
        else:
            check_table(position, play, table)
    return Entry(seat=seat, taken=taken, played=played, table=table, line=turn.line)


def _actions_of(turn: TypedTurn, rules: Rules) -> dict[str, str]:
    """Return each action's text. "Opens with R10-12 and plays K5" is one play."""
    actions: dict[str, str] = {}
    for verb, words in turn.actions:
        action, text = _meant(verb, words, rules)
        if action in actions and action != "plays":
            raise ValueError("a turn has each action once; is a name missing?")
        if text and action in ("passes", "failed", *_REMARKS):
            raise ValueError(f"cannot read {quoted(text)}; a note begins with #")
        actions[action] = f"{actions[action]}, {text}" if action in actions else text
    if "draws" in actions:  # To some, every turn without a play is a pass.
        actions.pop("passes", None)
    return actions


def _meant(verb: str, words: str, rules: Rules) -> tuple[str, str]:
    """Settle the verbs whose meaning depends on whether any tiles lie face up."""
    face_up = not traits_of(rules).has_table or rules.draw == "river"
    if verb == "puts":
        return "discards" if face_up else "plays", words
    if verb not in ("draws", "takes", "picks"):
        return verb, words
    if _FROM_RIVER.search(words):
        return "takes", _FROM_RIVER.sub("", words).strip()
    if _FROM_POOL.search(words) or _COUNT.fullmatch(words) or not face_up:
        return "draws", _FROM_POOL.sub("", words).strip()
    if verb == "picks":
        raise ValueError("a tile picked up may be hidden or face up; write draws or takes")
    return verb, words


def _read_draw(text: str, rules: Rules, own: bool) -> tuple[int | None, Tiles]:
    """Return how many tiles were drawn, if that is said, and which."""
    count = _COUNT.fullmatch(text)
    if own and count:
        raise ValueError("name what you drew, as in 'me draws R5'")
    if count:
        return int(count[1]) if count[1] else None, NO_TILES
    try:
        drawn = in_order(parse_tiles(text, rules), rules)
    except ValueError:  # Only now, since "A ♥" is an ace.
        drawn = in_order(parse_tiles(_ARTICLE.sub("", text), rules), rules)
    if not own:
        raise ValueError(f"a rival's draw is hidden, so leave out {drawn}; or is 'me' wrong?")
    return len(drawn), drawn


def _draw(position: Knowledge, actions: Mapping[str, str], line: int) -> Entry:
    rules, own, failed = position.rules, position.mover == position.seat, "failed" in actions
    due = min(rules.failure_penalty if failed else rules.draw_count, position.pool)
    if "passes" in actions and due:
        raise ValueError(f"nobody passes while the pool has tiles, and it has {position.pool}")
    if "draws" in actions and not position.pool:
        raise ValueError("the pool is empty, so this turn is a pass")
    count, drawn = _read_draw(actions.get("draws", ""), rules, own) if due else (0, NO_TILES)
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
    seat, draws = position.mover, count or due
    return Entry(seat=seat, failed=failed, draws=draws, drawn=drawn, discarded=discarded, line=line)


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


def _check_supply(position: Knowledge) -> None:
    seen = [*position.rack, *position.table.tiles, *position.river]
    for seat in set(range(position.rules.players)) - {position.seat}:
        known = known_tiles(position.past, seat)
        if known.total() > position.sizes[seat]:
            raise ValueError("these plays need more tiles than the player had, beside the river's")
        seen += known.elements()
    check_supply(seen, position.rules)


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
        seat = _seat_of(turn, heading, due, mistakes)
        due = None if seat is None else (seat + 1) % heading.rules.players
        if seat is not None:
            yield turn, seat


def _discard_turn(heading: Heading, turn: TypedTurn, seat: int, is_first: bool) -> Entry:
    rules, actions = heading.rules, _actions_of(turn, heading.rules)
    if is_first and traits_of(rules).has_indicator:
        shapes, expected = [{"discards"}], "the starter does not draw, and discards"
    else:
        shapes = [{"draws", "discards"}, {"takes", "discards"}]
        expected = "a player draws or takes, and then discards"
    if set(actions) - {"plays", "out", "wins"} not in shapes:
        raise ValueError(f"in {rules.game} {expected}")
    count, drawn = None, NO_TILES
    if "draws" in actions:
        count, drawn = _read_draw(actions["draws"], rules, seat == heading.seat)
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
