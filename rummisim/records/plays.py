"""Reading what a play says, and finding the table that it left."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import accumulate, chain, islice, pairwise, product
from typing import NamedTuple

from rummisim._base.checks import quoted
from rummisim.games.rummikub.legality import check_play
from rummisim.positions.notation import check_supply, parse_table, parse_tiles, typed_sets
from rummisim.positions.solver import best_move
from rummisim.records.knowledge import Knowledge, in_order
from rummisim.rules import Rules
from rummisim.rules.grids import Grid
from rummisim.rules.sets import SMALLEST_SET, is_run, set_value
from rummisim.tiles import JOKER, Table, Tile, Tiles, color_letter, undeclared
from rummisim.tiles.vocabulary import JOKER_WORD, LETTER_OF_WORD, LONG_COLOR

Sets = list[list[Tile]]

_POINTS = re.compile(
    r"\((?:for |worth |= ?)?(\d{1,4})(?: ?(?:points?|pts?))?\)|(?:\bfor |\bworth |= ?)(\d{1,4})\b"
    r"(?: ?(?:points?|pts?)\b)?|(?: -+ )?\b(\d{1,4}) ?(?:points?|pts?)\b",
    re.I,
)
_TAKES_NUMBER = re.compile(rf"(?:^|\W)(?:{JOKER_WORD}|[jf]|{LONG_COLOR}) ?$", re.I)
_JOKER_AS = re.compile(
    rf"(?<![a-z])({JOKER_WORD}|j) (?:as|for) (?:an? |the )?(?!\d\d\b(?<!1[0-3]))", re.I
)
_ONTO = re.compile(r"\b(on ?to|on|to)\b", re.I)
_BREAK = re.compile(r"[,;]|\band\b|$", re.I)
_DESCRIPTION = re.compile(
    rf"(?:(?:the|my|his|her|their|\w+['’]s|end of|start of) )*(?P<color>{LONG_COLOR})? ?"
    r"(?P<kind>run|group|set|table)?(?: of)? ?(?:(?P<number>\d\d?)['’]?s)?",
    re.I,
)
_MOST_POINTS_OF_JOKER, _MOST_TRIES = 50, 64


class Play(NamedTuple):
    """The tiles of a play, in the `sets` that were typed, and the `additions` to named sets."""

    sets: Sets
    additions: list[tuple[list[Tile], list[Tiles]]]  # each with the sets that it could mean

    @property
    def typed(self) -> list[Tile]:
        return [*chain(*self.sets), *chain(*(tiles for tiles, _ in self.additions))]

    def tiles(self, rules: Rules) -> Tiles:
        return in_order(map(undeclared, self.typed), rules)


def read_play(text: str, rules: Rules, table: Table | None) -> Play:
    """Read "K1-3 (6), B9 on B6-8". Without the `table`, the sets that it names are not sought."""
    text, figures = _without_points(text if rules.cards else _JOKER_AS.sub(r"\1=", text))
    play, start = Play([], []), 0
    for onto in _ONTO.finditer(text):
        if onto.start() < start:
            continue
        if target := _target(text[onto.end() :], rules, table, 1 + (onto[1].lower() == "to")):
            _add(play, typed_sets(text[start : onto.start()], rules), target, rules)
            start = onto.end() + target.length
        elif onto[1].lower() != "to":  # which may still be that of a range
            raise ValueError(f"the table has no set like {quoted(text[onto.end() :].strip())}")
    play.sets.extend(typed_sets(text[start:], rules))
    if not play.typed:
        raise ValueError("name the tiles played")
    for before, points in figures:
        _check_points(points, play if len(figures) == 1 or start else None, text[:before], rules)
    return play


def read_table(text: str, rules: Rules) -> Table:
    """A line break parts two sets, unless the line was wrapped in the middle of one."""
    whole, *lines = text.split("\n")
    for line in lines:
        ends = re.split("[,;|]", whole.rpartition("\n")[2])[-1], re.split("[,;|]", line)[0]
        whole += ("\n" if rules.grid or all(_is_set(end, rules) for end in ends) else " ") + line
    return parse_table(whole, rules)


def _is_set(text: str, rules: Rules) -> bool:
    with suppress(ValueError):
        return all(set_value(tiles, rules) for tiles in typed_sets(text, rules))
    return False


def _without_points(text: str) -> tuple[str, list[tuple[int, int]]]:
    """Blank out each "(36)", and return where it stood. "J=9" and "red (9)" are no points."""
    figures = []
    for found in _POINTS.finditer(text):
        points, before = int(found[found.lastindex or 0]), text[: found.start()]
        is_bare = not re.search("[a-z]", found[0], re.I) and points <= 13
        after = re.match(rf" ?(?:{LONG_COLOR}|[a-z])\b(?! ?\d)", text[found.end() :], re.I)
        if not (is_bare and (_TAKES_NUMBER.search(before[-20:]) or after)):
            figures.append((found.start(), points))
            text = before + ",".ljust(len(found[0])) + text[found.end() :]
    return text, figures


def _check_points(points: int, play: Play | None, text: str, rules: Rules) -> None:
    """A figure counts all the tiles before it, or the last sets of them."""
    whole = play or Play(typed_sets(text, rules), [])
    sets = [*whole.sets, *(tiles for tiles, _ in whole.additions)]
    sums = [[tile.number for tile in chain(*sets[first:])] for first in range(len(sets))]
    sums += [[tile.number for tile in tiles] for tiles in sets if play]
    if not any(0 <= points - sum(each) <= each.count(0) * _MOST_POINTS_OF_JOKER for each in sums):
        raise ValueError(f"the tiles played do not add up to {points}; a note begins with #")


class _Target(NamedTuple):
    """The sets that tiles are said to go on, and how many characters say so."""

    homes: list[Tiles]
    length: int
    told: re.Match[str] | None = None  # a description, where the set's tiles are not listed


def _target(text: str, rules: Rules, table: Table | None, fewest: int) -> _Target | None:
    """Read the set that `text` begins with, which takes `fewest` tiles or more to name."""
    ends, listed = [found.start() for found in islice(_BREAK.finditer(text), 14)], {}
    if (told := _DESCRIPTION.fullmatch(text[: ends[0]].strip())) and any(told.groups()):
        kind = (told["kind"] or "").lower()
        kinds = {"run": [True], "group": [False], "table": []}.get(kind, [True, False])
        homes = [s for s in table or () if is_run(s, rules) in kinds and _is_described(s, told)]
        return _Target(homes, ends[0], told)
    for end in ends:
        with suppress(ValueError):
            tiles = Tiles(map(undeclared, chain(*typed_sets(text[:end], rules))), cards=rules.cards)
            if set_value(tiles, rules) or (end == ends[0] and fewest <= len(tiles) < SMALLEST_SET):
                listed[end] = tiles
    for end, tiles in reversed(listed.items()):
        if homes := [home for home in table or () if Counter(tiles) <= Counter(home)]:
            return _Target([*sorted(homes, key=len), tiles], end)
    # The solver may have laid the table out in another way than the players did.
    for end, tiles in listed.items():
        if len(tiles) >= SMALLEST_SET and (table is None or Counter(tiles) <= Counter(table.tiles)):
            return _Target([tiles], end)
    return None


def _is_described(tiles: Sequence[Tile], told: re.Match[str]) -> bool:
    letter = LETTER_OF_WORD.get((told["color"] or "").lower())
    return all(
        letter in (None, color_letter(tile)) and int(told["number"] or tile.number) == tile.number
        for tile in tiles
        if tile.number
    )


def _add(play: Play, sets: Sets, target: _Target, rules: Rules) -> None:
    """Put the last of the typed tiles on a set, as many as will go."""
    tiles, homes = list(chain(*sets)), target.homes
    for count in range(min(len(tiles), rules.values), 0, -1):
        if fitting := [home for home in homes if set_value([*home, *tiles[-count:]], rules)]:
            ends = pairwise(accumulate(map(len, sets), initial=0))
            play.sets.extend(filter(None, (tiles[:-count][low:high] for low, high in ends)))
            play.additions.append((tiles[-count:], fitting))
            return
    # It may instead split a run, or free a joker.
    last = Tiles(tiles[-1:], cards=rules.cards)
    if target.told and not _is_described(last, target.told):
        raise ValueError(f"{last} does not go on {target.told[0]}")
    if not target.told and not any({JOKER, *last} & {*home} for home in homes):
        raise ValueError(f"{last or 'a play'} does not go on {homes[0]}")
    play.sets.extend(sets)


def find_table(position: Knowledge, play: Play) -> Table:
    """Lay the tiles as they were typed, or else as the solver can."""
    rules, opened = position.own_rules[position.mover], position.opened[position.mover]
    played, declared = play.tiles(rules), [tile for tile in play.typed if tile.declared]
    for sets in chain(_as_typed(position.table, play), _as_declared(position, play)):
        with suppress(ValueError):
            table = parse_table(", ".join(map(str, sets)), rules)
            check_table(position, play, table)
            return table
    move = best_move(rules, played, position.table, opened=opened)
    if len(move.tiles) == len(played):
        check_meanings(declared, move.table, rules)
        return move.table
    if not move.exact:
        raise ValueError(f"no way was found to lay {played}; write the table on the next line")
    if not opened:
        raise ValueError(f"{played} is not a legal opening")
    raise ValueError(f"{played} cannot all be laid on the table {position.table}")


def _as_typed(table: Table, play: Play) -> Iterator[Sequence[object]]:
    new = [Tiles(tiles, cards=table.cards) for tiles in play.sets]
    if not play.additions:
        yield [table, *new]
    if not play.additions or isinstance(table, Grid):
        return
    lying = ([home for home in homes if home in table] for _, homes in play.additions)
    for homes in islice(product(*lying), _MOST_TRIES):
        sets = [[*tiles] for tiles in table]
        for (tiles, _), home in zip(play.additions, homes, strict=True):
            sets[table.index(home)] += tiles
        yield [*Table(sets, cards=table.cards), *new]


def _as_declared(position: Knowledge, play: Play) -> Iterator[Table]:
    """Try a declared joker on each set, and then have the solver lay the tile that it means."""
    rules, table = position.own_rules[position.mover], position.table
    jokers = [tile for tile in play.typed if tile.declared]
    if not jokers or rules.grid:
        return
    for index in range(len(table)):
        longer = [*table[index], *play.typed]
        yield Table([*table[:index], longer, *table[index + 1 :]], cards=rules.cards)
    plain = [tile for tile in play.typed if not tile.declared]
    for meant in islice(product(*(_meanings(joker, rules) for joker in jokers)), _MOST_TRIES):
        with suppress(ValueError):
            rack = in_order([*plain, *meant], rules)
            check_supply([*rack, *table.tiles], rules)
            opened = position.opened[position.mover]
            laid = best_move(rules, rack, table, opened=opened).table
            sets = [[*tiles] for tiles in laid]
            for joker, tile in zip(jokers, meant, strict=True):
                homes = [tiles for tiles in sets if tile in tiles]
                home = max(homes, key=lambda tiles: tuple(tiles) not in table)
                home[home.index(tile)] = joker
            yield Table(sets, cards=rules.cards)


def _meanings(joker: Tile, rules: Rules) -> list[Tile]:
    if isinstance(joker.declared, Tile):
        return [joker.declared]
    number = joker.declared or 0
    return list(parse_tiles([Tile(color, number) for color in range(rules.colors)], rules))


def check_meanings(declared: Sequence[Tile], table: Table, rules: Rules) -> None:
    """Raise unless the table has a joker that is what each declared one was said to be."""
    places = [(tiles, at) for tiles in table for at, tile in enumerate(tiles) if tile == JOKER]
    for joker in (joker for joker in declared if joker == JOKER):
        for tiles, at in places:
            others, kept = [*tiles[:at], *tiles[at + 1 :]], tiles[at].declared
            fits = any(set_value([*others, tile], rules) for tile in _meanings(joker, rules))
            if fits and (kept is None or _number(kept) == _number(joker.declared)):
                places.remove((tiles, at))
                break
        else:
            raise ValueError(f"the joker cannot lie as {joker}; if it does, write the whole table")


def _number(meaning: Tile | int | None) -> int | None:
    return meaning.number if isinstance(meaning, Tile) else meaning


def check_table(position: Knowledge, play: Play, table: Table) -> None:
    rules = position.own_rules[position.mover]
    played = play.tiles(rules)
    due, shown = Counter(position.table.tiles) + Counter(played), Counter(table.tiles)
    if due != shown:
        faults = {"lacks": due - shown, "should not have": shown - due}
        told = [
            f"{verb} {in_order(tiles.elements(), rules)}" for verb, tiles in faults.items() if tiles
        ]
        raise ValueError(f"after the play of {played}, this table {' and '.join(told)}")
    check_meanings([tile for tile in play.typed if tile.declared], table, rules)
    check_play(played, position.table, table, rules, opened=position.opened[position.mover])
