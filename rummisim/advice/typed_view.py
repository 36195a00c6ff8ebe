"""Making the view of a position that was typed in, or that a record has reached."""

from collections.abc import Iterable, Iterator

from rummisim._base.checks import flag, quoted, whole_number
from rummisim._core.rummikub import history
from rummisim._core.rummikub.game import NOT_BEGUN
from rummisim._core.rummikub.view import VIEW
from rummisim.games.view import View, snapshot
from rummisim.positions import notation
from rummisim.positions.bridge import conversion
from rummisim.positions.bridge.conversion import new_records
from rummisim.positions.notation import TableLike, TilesLike, parse_table, parse_tiles
from rummisim.records.entries import Entry
from rummisim.records.knowledge import Knowledge, in_order
from rummisim.rules import PRESETS, Rules, RulesLike, as_rules, check_has_table


def typed_position(
    rack: TilesLike,
    *,
    table: TableLike,
    river: TilesLike,
    opened: bool,
    rival_tiles: Iterable[int] | int | None,
    rivals_opened: Iterable[bool] | bool | None,
    passes: int,
    rules: RulesLike,
) -> Knowledge:
    """Return a checked position, with the seat to move as seat 0."""
    counts = None if rival_tiles is None else _listed("rival_tiles", rival_tiles)
    rules = _rules_for(rules, counts)
    held, sets = in_order(parse_tiles(rack, rules), rules), parse_table(table, rules)
    upstream = notation.parse_river(river, rules)
    if not held:
        raise ValueError("the rack is empty, so there is no move to make")
    notation.check_supply([*held, *sets.tiles, *upstream], rules)
    if counts is None:
        usual = min(len(held), rules.rack_size) if sets else rules.rack_size
        counts = [usual] * (rules.players - 1)
    sizes = [whole_number("each of rival_tiles", count, 1, rules.tiles) for count in counts]
    unseen = rules.tiles - len(held) - len(sets.tiles) - len(upstream)
    if sum(sizes) > unseen:
        raise ValueError(
            f"the rivals cannot hold {sum(sizes)} tiles, since only {unseen} are out of sight; "
            "check rival_tiles"
        )
    pool, passes = unseen - sum(sizes), whole_number("passes", passes, 0, rules.players - 1)
    if passes and pool:
        raise ValueError(f"nobody passes while the pool has tiles, and it has {pool}")
    others_opened = _rivals_opened(rivals_opened, sizes, bool(sets), rules)
    seats_opened = [flag("opened", opened), *others_opened]
    return Knowledge(
        rules=rules,
        seat=0,
        mover=0,
        rack=held,
        table=sets,
        river=upstream,
        pool=pool,
        sizes=(len(held), *sizes),
        opened=tuple(each or rules.starts_opened for each in seats_opened),
        passes=passes,
        turns_left=rules.players - passes if rules.last_round and not pool else None,
    ).with_last_round()


def view_of(known: Knowledge) -> View:
    """Return what the seat that knows this is shown on its turn."""
    record, seats = new_records(VIEW)[0], slice(known.rules.players)
    public = record["public"]
    public["seat"], public["turns"], public["pool_size"] = known.seat, known.turns, known.pool
    public["passes"], public["rounds"] = known.passes, known.rounds
    public["places"][list(known.out)] = range(1, len(known.out) + 1)
    public["turns_left"] = NOT_BEGUN if known.turns_left is None else known.turns_left
    public["rack_sizes"][seats], public["opened"][seats] = known.sizes, known.opened
    for entry in known.past:
        public["draws"][entry.seat] += entry.draws
        public["plays"][entry.seat] += bool(entry.played)
        public["waits"][entry.seat] = 0 if entry.played else public["waits"][entry.seat] + 1
    public["table"] = conversion.pack_bag(known.table.tiles)
    public["river_size"] = len(known.river)
    public["river"][: len(known.river)] = [conversion.code(tile) for tile in known.river]
    record["rack"] = conversion.pack_bag(known.rack)
    conversion.pack_layout(record["layout"], known.table)
    events = [event for turn in enumerate(known.past, 1) for event in _events(*turn)]
    record["history"]["count"] = len(events)
    record["history"]["events"][: len(events)] = events
    return snapshot(record, known.own_rules[known.seat])


def _events(turn: int, entry: Entry) -> Iterator[tuple[int, int, int, int]]:
    drawn = [conversion.code(tile) for tile in entry.drawn] or [history.HIDDEN] * entry.draws
    for kind, tiles in (
        (history.DISCARDED, map(conversion.code, entry.discarded)),
        (history.PENALTY if entry.failed else history.DRAWN, drawn),
        (history.TAKEN, map(conversion.code, entry.taken)),
        (history.PLAYED, map(conversion.code, entry.played)),
    ):
        yield from ((turn, entry.seat, kind, tile) for tile in tiles)


def _listed(name: str, values: object) -> list[object]:
    if isinstance(values, str):
        raise ValueError(
            f"{name} must be a list, with an item for each rival; got {quoted(values)}"
        )
    return list(values) if isinstance(values, Iterable) else [values]


def _rules_for(given: RulesLike, counts: list[object] | None) -> Rules:
    """A preset's name takes its number of players from the racks that are listed."""
    rules = as_rules(given)
    check_has_table(rules, "advice")
    if counts is None or len(counts) + 1 == rules.players:
        return rules
    if isinstance(given, str) and given.strip().lower() in PRESETS:
        return rules.replace(players=len(counts) + 1)
    raise ValueError(
        f"these rules have {rules.players} players, so rival_tiles needs {rules.players - 1} "
        f"counts; got {len(counts)}"
    )


def _rivals_opened(given: object, sizes: list[int], has_table: bool, rules: Rules) -> list[bool]:
    if given is None:
        return [has_table and size < rules.rack_size for size in sizes]
    flags = [flag("rivals_opened", each) for each in _listed("rivals_opened", given)]
    if len(flags) not in (1, len(sizes)):
        raise ValueError(f"rivals_opened needs one value or {len(sizes)}, got {len(flags)}")
    return flags * len(sizes) if len(flags) == 1 else flags
