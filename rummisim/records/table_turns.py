"""Following the turns of a game on Rummikub's table, and checking all that one seat could."""

import re
from collections import Counter
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from dataclasses import replace

from rummisim._base.checks import quoted
from rummisim.positions.notation import check_supply, parse_tiles
from rummisim.records.entries import NO_TILES, Entry, Heading, Mistakes
from rummisim.records.headings import one_tile
from rummisim.records.knowledge import Knowledge, at_the_deal, in_order, known_tiles
from rummisim.records.lines import TypedRecord, TypedTurn
from rummisim.records.names import seat_named
from rummisim.records.plays import check_table, find_table, read_play, read_table
from rummisim.rules import Rules
from rummisim.rules.traits import traits_of
from rummisim.tiles import Tiles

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
_REMARKS = ("stuck", "out", "wins")


def follow(heading: Heading, typed: TypedRecord, mistakes: Mistakes) -> Knowledge:
    """Return the last position, whose past holds every turn."""
    follower = _Follower(heading, mistakes)
    rack_line = typed.fields["rack"].line if "rack" in typed.fields else 0
    if typed.turns and any(rack_line != line < typed.turns[0].line for line in mistakes.lines):
        follower.doubt_everything()
    for turn in typed.turns:
        follower.take(turn)
    return follower.position


class _Follower:
    """Goes on past a bad line, and then reports only the mistakes that cannot follow from it."""

    def __init__(self, heading: Heading, mistakes: Mistakes) -> None:
        self.position, self._heading, self._mistakes = at_the_deal(heading), heading, mistakes
        self._everyone = set(range(heading.rules.players))
        self._unsure_racks = set() if heading.rack else {heading.seat}
        self._unsure_table = self._unsure_mover = False

    def doubt_everything(self) -> None:
        self._unsure_racks |= self._everyone
        self._unsure_table = self._unsure_mover = True

    def take(self, turn: TypedTurn) -> None:
        position, seat = self.position, None
        with self._mistakes.at(turn.line):
            seat = (
                seat_named(turn.name, self._heading.names, position.seat) if turn.actions else None
            )
        if seat is None:
            self._unsure_racks.add(position.mover)
            self._unsure_table = self._unsure_mover = True
            return
        with self._reporting(turn.line, not self._unsure_racks):
            if position.over:
                raise ValueError(f"the game ended on line {position.past[-1].line}")
        if position.over and not self._unsure_racks:
            return
        if seat != position.mover:
            with self._reporting(turn.line, not self._unsure_mover):
                check_turn_order(turn, self._heading, position.mover)
            players = len(self._everyone)
            skipped = range(position.mover, position.mover + (seat - position.mover) % players)
            self._unsure_racks |= {each % players for each in skipped}
            self._unsure_table, self.position = True, replace(position, mover=seat)
        self._unsure_mover = False
        if not self._made(turn):
            self._unsure_racks.add(seat)
            self._unsure_table |= any(action != "draws" for action, _ in turn.actions)
            self._unsure_mover = position.rules.play_on
            self.position = replace(self.position, mover=(seat + 1) % len(self._everyone))

    def _made(self, turn: TypedTurn) -> bool:
        """Make the turn, and return whether that could be done."""
        position, rules, entry = self.position, self.position.rules, None
        with self._mistakes.at(turn.line):
            actions = actions_of(turn, rules)
            if set(actions) - {*_REMARKS} not in _SHAPES or {"stuck", "plays"} <= set(actions):
                raise ValueError("a turn is one of a play, a draw and a pass")
            if turn.table and "plays" not in actions:
                raise ValueError("a table is written after this turn, but only a play changes it")
            if "plays" in actions:
                entry = self._play(turn, actions)
            else:
                with self._reporting(turn.line, not self._unsure_racks or position.pool > _FEW):
                    entry = _draw(position, actions, turn.line)
        if entry:
            with self._reporting(turn.line, not self._unsure_racks):
                after = position.after(entry)
                _check_supply(after)
                left = after.sizes[entry.seat]
                if left and ("out" in actions or ("wins" in actions and not after.over)):
                    raise ValueError(f"by these turns the rack is not empty, but holds {left}")
                self.position = after
                return True
        return False

    def _play(self, turn: TypedTurn, actions: Mapping[str, str]) -> Entry | None:
        position, rules, seat = self.position, self.position.rules, self.position.mover
        play = read_play(actions["plays"], rules, None if self._unsure_table else position.table)
        played, table, is_sure = play.tiles(rules), None, seat not in self._unsure_racks
        if turn.table:
            with self._mistakes.at(turn.table.line):
                table = read_table(turn.table.text, rules)
            if table is None:
                return None
        taken = None
        with self._reporting(
            turn.line, is_sure and not ("takes" in actions and self._unsure_racks)
        ):
            key = _taken(position, actions["takes"]) if "takes" in actions else NO_TILES
            _check_held(position, played, key)
            taken = key
        if taken is None:
            return None
        # An opening leaves the table alone, and so can be judged whatever lies there.
        is_apart = not (rules.table_on_opening_turn or turn.table)
        if not position.opened[seat]:
            is_sure = is_sure and (is_apart or not self._unsure_table)
        else:
            is_sure = not self._unsure_table
        with self._reporting((turn.table or turn).line, is_sure):
            if table is None:
                table = find_table(position, play)
            else:
                check_table(position, play, table)
            return Entry(seat=seat, taken=taken, played=played, table=table, line=turn.line)
        return None

    def _reporting(self, line: int, is_sure: bool) -> AbstractContextManager[None]:
        return self._mistakes.at(line) if is_sure or not self._mistakes else suppress(ValueError)


def check_turn_order(turn: TypedTurn, heading: Heading, mover: int) -> None:
    if seat_named(turn.name, heading.names, heading.seat) != mover:
        raise ValueError(
            f"it is the turn of {heading.names[mover]}, not of {turn.name}; is a line missing?"
        )


def actions_of(turn: TypedTurn, rules: Rules) -> dict[str, str]:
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


def read_draw(text: str, rules: Rules, own: bool) -> tuple[int | None, Tiles]:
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
