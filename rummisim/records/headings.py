"""Reading a record's fields: the rules, the players, the deal and the result."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from rummisim._base.checks import one_of, quoted, whole_number
from rummisim.games.settings import MAX_SEED
from rummisim.games.strategies import Strategy, as_players
from rummisim.positions.notation import check_supply, parse_table, parse_tiles
from rummisim.records.entries import NO_SETS, NO_TILES, Heading, at_line
from rummisim.records.knowledge import in_order, seats_rules
from rummisim.records.lines import OWN_NAMES, Field, check_name, seat_named
from rummisim.rules import PRESETS, Rules
from rummisim.tiles import Table, Tile, Tiles
from rummisim.tiles.grammar import OKEY_GAMES

_Value = TypeVar("_Value")
Fields = Mapping[str, Field]
_MOST_POINTS, _MOST_OPENING = 10**9, 10_000
_TABLE_FIELDS = ("sizes", "opened", "table", "starts", "river", "pool", "openings")
# A switch ends at a comma that is not within a list or a quoted text.
_SWITCH = re.compile(r'(?:\[(?:"(?:\\.|[^"\\])*"|[^\]"])*\]|[^,;])+')
_RIVAL = re.compile(r"\w+(?: ?\((?:[^()]|\([^()]*\))*\))?|[^\s,;]+")


def read_heading(fields: Fields) -> Heading:
    names = _needed(fields, "players", _names, "Ann, me, Bob")
    rules = _read(fields, "rules", lambda text: _rules(text, len(names)), None)
    with at_line(fields["players"].line):
        rules = rules or Rules(players=len(names))
    own = [seat for seat, name in enumerate(names) if name.casefold() in OWN_NAMES]
    if len(own) == 1 and "me" not in fields:
        seat = own[0]
    else:
        seat = _needed(fields, "me", lambda name: seat_named(name, names, None), names[0])
    _refuse_other_games_fields(fields, rules)

    def opened(text: str) -> list[int]:
        return [seat_named(name, names, seat) for name in _parts(text)]

    openers: list[int] = _read(fields, "opened", opened, [])
    table = _read(fields, "table", lambda text: _table(text, rules), NO_SETS)
    sizes = _read(fields, "sizes", lambda text: _sizes(text, rules), usual_sizes(rules))
    rack = face_up = NO_TILES
    if rules.game != "dice":
        rack = _needed(fields, "rack", lambda t: _rack(t, sizes[seat], table, rules), "R1 R7 J")
    if name := face_up_field(rules):
        face_up = _needed(fields, name, lambda text: one_tile(text, rules), "K12")
    openings: tuple[int, ...] = _read(
        fields, "openings", lambda t: _numbers("openings", t, rules, 0, _MOST_OPENING), ()
    )
    free = [starts_opened(own) for own in seats_rules(rules, openings)]
    heading = Heading(
        rules=rules,
        names=names,
        seat=seat,
        rack=rack,
        sizes=sizes,
        table=table,
        opened=tuple(each in openers or free[each] for each in range(len(names))),
        face_up=face_up,
        starter=_read(fields, "starts", lambda name: seat_named(name, names, seat), 0),
        river=_read(
            fields, "river", lambda text: _river(text, [*rack, *table.tiles], rules), NO_TILES
        ),
        openings=openings,
        rivals=_read(fields, "rivals", lambda t: checked_rivals(_RIVAL.findall(t), rules), ()),
    )
    heading = _read(fields, "seed", lambda text: _seeded(text, heading), heading)
    if rules.game == "rummikub" and heading.unplaced < 0:
        raise ValueError(f"the heading places {-heading.unplaced} more tiles than the box holds")
    return replace(heading, pool=_read(fields, "pool", lambda text: _pool(text, heading), None))


def read_winner(fields: Fields, heading: Heading) -> int | None:
    return _read(fields, "winner", lambda n: seat_named(n, heading.names, heading.seat), None)


def read_scores(fields: Fields, rules: Rules) -> tuple[int, ...] | None:
    def scores(text: str) -> tuple[int, ...]:
        return _numbers("scores", text, rules, -_MOST_POINTS, _MOST_POINTS)

    return _read(fields, "scores", scores, None)


def checked_rivals(rivals: Any, rules: Rules) -> tuple[str, ...]:
    """Return the text of a built-in strategy for each rival, given one for all or one each."""
    given, count = as_players(rivals), rules.players - 1
    if len(given) not in (1, count) or not all(isinstance(each, Strategy) for each in given):
        raise ValueError(f"rivals needs one built-in strategy, or one for each of the {count}")
    return tuple(map(str, given * count))[:count]


def _seeded(text: str, heading: Heading) -> Heading:
    if not (found := re.fullmatch(r"(\d{1,20})(?:,? game (\d{1,20}))?", text, re.I)):
        raise ValueError("write the seed as in 'seed: 5' or 'seed: 5, game 17'")
    seed, index = (whole_number("seed", int(each or 0), 0, MAX_SEED) for each in found.groups())
    return replace(heading, seed=seed, index=index)


def usual_sizes(rules: Rules) -> tuple[int, ...]:
    size = 0 if rules.game == "dice" else rules.rack_size
    return (size + (rules.game in OKEY_GAMES), *[size] * (rules.players - 1))


def starts_opened(rules: Rules) -> bool:
    return rules.game == "rummikub" and rules.starts_opened


def face_up_field(rules: Rules) -> str | None:
    if rules.game in ("rummikub", "dice"):
        return None
    return "indicator" if rules.game in OKEY_GAMES else "trump"


def one_tile(text: str, rules: Rules) -> Tiles:
    tiles = parse_tiles(text, rules)
    if len(tiles) != 1:
        raise ValueError(f"expected one tile, got {tiles or 'none'}")
    return tiles


def _read(fields: Fields, name: str, read: Callable[[str], _Value], default: _Value) -> _Value:
    if name not in fields:
        return default
    with at_line(fields[name].line):
        return read(fields[name].text)


def _needed(fields: Fields, name: str, read: Callable[[str], _Value], example: str) -> _Value:
    if name not in fields:
        raise ValueError(f"the record needs a line such as '{name}: {example}'")
    with at_line(fields[name].line):
        return read(fields[name].text)


def _refuse_other_games_fields(fields: Fields, rules: Rules) -> None:
    apply = {
        **dict.fromkeys(_TABLE_FIELDS, rules.game == "rummikub"),
        **{name: name == face_up_field(rules) for name in ("indicator", "trump")},
        "rack": rules.game != "dice",
    }
    for name, given in fields.items():
        if not apply.get(name, True):
            raise ValueError(f"line {given.line}: a record of {rules.game} has no {name} here")


def _parts(text: str) -> list[str]:
    """Split at commas, or at spaces if there are none."""
    parts = re.split(r"[,;]|\band\b" if re.search(r"[,;]|\band\b", text) else r"(?<!Seat) ", text)
    return [part.strip() for part in parts if part.strip()]


def _names(text: str) -> tuple[str, ...]:
    names = tuple(_parts(text))
    for name in names:
        check_name(name)
    if not names or len({name.casefold() for name in names}) < len(names):
        raise ValueError("list the players in turn order, each with a different name")
    return names


def _rules(text: str, players: int) -> Rules:
    preset, switches = "standard", dict[str, Any]()
    for index, part in enumerate(filter(str.strip, _SWITCH.findall(text))):
        name, equals, value = (piece.strip() for piece in part.partition("="))
        if not equals and index == 0:
            preset = one_of("preset", name, PRESETS)
        elif not equals or name.lower() in switches:
            raise ValueError(
                f"cannot read {quoted(part.strip())}; write each rule once, as in "
                "'rules: retail, jokers=4'"
            )
        else:
            switches[name.lower()] = _switch_value(value)
    rules = Rules.preset(preset, **{"players": players, **switches})
    if rules.players != players:
        raise ValueError(f"these rules have {rules.players} players, but {players} are listed")
    return rules


def _switch_value(text: str) -> object:
    try:
        return json.loads(text.lower() if text.lower() in ("true", "false") else text)
    except (ValueError, RecursionError):
        return text.strip("'‘’“”")


def _table(text: str, rules: Rules) -> Table:
    return NO_SETS if text.lower() in ("", "empty", "none") else parse_table(text, rules)


def _numbers(name: str, text: str, rules: Rules, low: int, high: int) -> tuple[int, ...]:
    words = re.sub("[−–]", "-", text).replace(",", " ").replace(";", " ").split()
    if len(words) != rules.players or not all(re.fullmatch(r"[-+]?\d{1,12}", w) for w in words):
        raise ValueError(f"{name} needs {rules.players} whole numbers, in the players' order")
    return tuple(whole_number(name, int(word), low, high) for word in words)


def _sizes(text: str, rules: Rules) -> tuple[int, ...]:
    return _numbers("sizes", text, rules, 1, rules.tiles)


def _river(text: str, seen: list[Tile], rules: Rules) -> Tiles:
    if rules.draw != "river":
        raise ValueError("these rules have no river")
    river = parse_tiles(text, rules)
    check_supply([*seen, *river], rules)
    return river


def _pool(text: str, heading: Heading) -> int | None:
    count = int(text) if re.fullmatch(r"\d{1,9}", text) else text
    size = whole_number("pool", count, 0, heading.unplaced)
    return None if size == heading.unplaced else size


def _rack(text: str, size: int, table: Table, rules: Rules) -> Tiles:
    rack = in_order(parse_tiles(text, rules), rules)
    if len(rack) != size:
        raise ValueError(f"the rack has {len(rack)} tiles, but this seat is dealt {size}")
    check_supply([*rack, *table.tiles], rules)
    return rack
