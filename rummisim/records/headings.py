"""Reading a record's fields: the rules, the players, and the deal."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from rummisim._base.checks import one_of, quoted, whole_number
from rummisim._base.files import as_path
from rummisim.games.run_settings import MAX_SEED
from rummisim.games.strategies import Strategy, as_players
from rummisim.positions.notation import check_supply, parse_tiles
from rummisim.records import entries
from rummisim.records.entries import NO_SETS, NO_TILES, OWN_NAMES, Heading, find_name, seat_named
from rummisim.records.knowledge import in_order, seats_rules
from rummisim.records.lines import Field, check_name
from rummisim.records.plays import read_table
from rummisim.rules import PRESETS, Rules, traits_of
from rummisim.tiles import Table, Tile, Tiles

_Value = TypeVar("_Value")
_ANY_SCORE, _MOST_OPENING = (-(10**9), 10**9), 10_000
_EVERYONE = dict.fromkeys(("all", "both", "everyone", "everybody", "all players"), True)
_EVERYONE |= dict.fromkeys(("none", "nobody", "no one", "no-one", "-"), False)
_NAMED_NUMBER = re.compile(
    r"(?:and )?([^\W\d][^,;:=]{0,199}?)(?<!-)[ :=]+([-+]?\d+)(?= ?[,;.]| [^\W\d]|$)"
)
_TABLE_FIELDS = ("sizes", "opened", "table", "starts", "river", "pool", "openings")
# A switch ends at a comma that is not within a list or a quoted text.
_SWITCH = re.compile(r'(?:\[(?:"(?:\\.|[^"\\])*"|[^\]"])*\]|[^,;])+')
_RIVAL = re.compile(r"\w+(?: ?\((?:[^()]|\([^()]*\))*\))?|[^\s,;]+")


class Fields:
    """A record's fields. One that cannot be read is noted as a mistake, and takes its default."""

    def __init__(self, given: Mapping[str, Field], mistakes: entries.Mistakes) -> None:
        self.given, self.mistakes = given, mistakes

    def read(
        self, name: str, read: Callable[[str], _Value], default: _Value, example: str = ""
    ) -> _Value:
        """Read a field. One that has an `example` is needed."""
        if name in self.given:
            with self.mistakes.at(self.given[name].line):
                text = self.given[name].text
                return read(text if name in ("table", "rack") else text.replace("\n", " "))
        elif example:
            self.mistakes.add(0, f"the record needs a line such as '{name}: {example}'")
        return default


def read_heading(fields: Fields, folder: Path) -> Heading:
    """Return the heading, or raise if there is too little of it to follow the turns."""
    rules, names, seat = _read_seating(fields, folder)
    _refuse_other_games_fields(fields, rules)
    openers: list[int] = fields.read("opened", lambda text: _openers(text, names, seat), [])
    table = fields.read("table", lambda text: _table(text, rules), NO_SETS)

    def numbers(name: str, low: int, high: int, default: tuple[int, ...]) -> tuple[int, ...]:
        return fields.read(name, lambda t: by_seat(name, t, names, seat, (low, high)), default)

    sizes, rack, face_up = numbers("sizes", 1, rules.tiles, usual_sizes(rules)), NO_TILES, NO_TILES
    if traits_of(rules).has_racks:
        rack = fields.read("rack", lambda t: _rack(t, sizes[seat], table, rules), rack, "R1 R7 J")
    if name := face_up_field(rules):
        face_up = fields.read(name, lambda text: one_tile(text, rules), face_up, "K12")
    openings = numbers("openings", 0, _MOST_OPENING, ())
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
        starter=fields.read("starts", lambda name: seat_named(name, names, seat), 0),
        river=fields.read("river", lambda t: _river(t, [*rack, *table.tiles], rules), NO_TILES),
        openings=openings,
        rivals=fields.read("rivals", lambda t: checked_rivals(_RIVAL.findall(t), rules), ()),
    )
    heading = fields.read("seed", lambda text: _seeded(text, heading), heading)
    if traits_of(rules).has_table and heading.unplaced < 0:
        excess = -heading.unplaced
        fields.mistakes.add(0, f"the heading places {excess} more tiles than the box holds")
        raise fields.mistakes.error()
    return replace(heading, pool=fields.read("pool", lambda text: _pool(text, heading), None))


def _read_seating(fields: Fields, folder: Path) -> tuple[Rules, tuple[str, ...], int]:
    listed: tuple[str, ...] = fields.read("players", _names, (), "Ann, me, Bob")
    names = tuple(name.removesuffix("(me)").strip() for name in listed)
    own = [s for s, name in enumerate(listed) if name.casefold() in OWN_NAMES or name != names[s]]
    rules = seat = None
    if names:
        rules = fields.read("rules", lambda text: _rules(text, len(names), folder), None)
        if "rules" not in fields.given:
            rules = fields.read("players", lambda _: Rules(players=len(names)), None)
        seat, example = (own[0], "") if len(own) == 1 else (None, names[0])
        seat = fields.read("me", lambda name: seat_named(name, names, seat), seat, example)
    if rules is None or seat is None:
        raise fields.mistakes.error()
    return rules, names, seat


def by_seat(
    name: str, text: str, names: Sequence[str], own: int, limits: tuple[int, int] = _ANY_SCORE
) -> tuple[int, ...]:
    """Read "23, -5, -18", or "Bob -18, Ann 23, me -5"."""
    text = re.sub("[−–]", "-", text)
    words = text.replace(",", " ").replace(";", " ").split()
    if (named := _NAMED_NUMBER.findall(text)) and not _NAMED_NUMBER.sub("", text).strip(" ,;."):
        pairs = sorted((seat_named(player, names, own), number) for player, number in named)
        words = [number for _, number in pairs] * (len(dict(pairs)) == len(pairs))
    if len(words) != len(names) or not all(re.fullmatch(r"[-+]?\d{1,12}", w) for w in words):
        raise ValueError(
            f"{name} needs {len(names)} whole numbers, in the players' order or each after a name"
        )
    return tuple(whole_number(name, int(word), *limits) for word in words)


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
    size = rules.rack_size if traits_of(rules).has_racks else 0
    return (size + traits_of(rules).has_indicator, *[size] * (rules.players - 1))


def starts_opened(rules: Rules) -> bool:
    return traits_of(rules).has_table and rules.starts_opened


def face_up_field(rules: Rules) -> str | None:
    if traits_of(rules).family != "discards":
        return None
    return "indicator" if traits_of(rules).has_indicator else "trump"


def one_tile(text: str, rules: Rules) -> Tiles:
    tiles = parse_tiles(text, rules)
    if len(tiles) != 1:
        raise ValueError(f"expected one tile, got {tiles or 'none'}")
    return tiles


def _refuse_other_games_fields(fields: Fields, rules: Rules) -> None:
    apply = {
        **dict.fromkeys(_TABLE_FIELDS, traits_of(rules).has_table),
        **{name: name == face_up_field(rules) for name in ("indicator", "trump")},
        "rack": traits_of(rules).has_racks,
    }
    for name, given in fields.given.items():
        if not apply.get(name, True):
            fields.mistakes.add(given.line, f"a record of {rules.game} has no {name} here")


def _openers(text: str, names: Sequence[str], own: int) -> list[int]:
    if find_name(text, names) is None and (every := _EVERYONE.get(text.lower())) is not None:
        return [*range(len(names))] * every
    return [seat_named(name, names, own) for name in entries.listed_names(text)]


def _names(text: str) -> tuple[str, ...]:
    names = tuple(entries.listed_names(text))
    for name in names:
        check_name(name)
    if not names or len({name.casefold() for name in names}) < len(names):
        raise ValueError("list the players in turn order, each with a different name")
    return names


def _rules(text: str, players: int, folder: Path) -> Rules:
    preset: str | Path = "standard"
    switches: dict[str, Any] = {}
    for index, part in enumerate(filter(str.strip, _SWITCH.findall(text))):
        name, equals, value = (piece.strip() for piece in part.partition("="))
        if not equals and index == 0:
            name = name.strip("\"'‘’“”")
            is_file = name.lower().endswith(".toml")
            preset = folder / as_path(name) if is_file else one_of("preset", name, PRESETS)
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
    return NO_SETS if text.lower() in ("", "empty", "none") else read_table(text, rules)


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
    try:
        rack = in_order(parse_tiles(text, rules), rules)
    except ValueError:  # The line may have been wrapped between a colour and its numbers.
        rack = in_order(parse_tiles(text.replace("\n", " "), rules), rules)
    if len(rack) != size:
        raise ValueError(f"the rack has {len(rack)} tiles, but this seat is dealt {size}")
    check_supply([*rack, *table.tiles], rules)
    return rack
