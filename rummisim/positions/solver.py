"""Solving one position, and saying why a rack or a part of it cannot be played."""

import secrets
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain
from typing import NamedTuple

from rummisim._base.cache_hook import note
from rummisim._base.checks import flag, one_of, whole_number
from rummisim._core.solvers.question import ANY_PLAY, BLIND_TURNS, MOST_POINTS, MOST_TILES
from rummisim.positions import notation, pictures
from rummisim.positions.bridge import conversion
from rummisim.positions.bridge.solvers import are_binding
from rummisim.positions.bridge.solving import Limits, best_play
from rummisim.positions.changes import Change, change_of, parts_of
from rummisim.positions.notation import TableLike, TilesLike, parse_table, parse_tiles, table_value
from rummisim.positions.techniques import LIMITS, check_possible, technique_names
from rummisim.rules import Rules, RulesLike, as_rules, check_has_table
from rummisim.tiles import Table, Tile, Tiles, codes_of
from rummisim.tiles.drawing.drawn import Drawn
from rummisim.tiles.drawing.scene import Scene

OBJECTIVES = {"tiles": MOST_TILES, "points": MOST_POINTS}
_NO_TILES = Tiles()
_TAKEN = "Taken from the river: the Key, then the Plunder"
_LIMITS = ("sets", "miss", "tiles", "blind", "blind_turns", "without")
NO_LIMITS = (None, 0, None, 0, BLIND_TURNS, "")

_OF_OPENINGS = (
    *("colors", "values", "copies", "jokers", "wrap", "twist", "grid", "cards", "palette"),
    *("opening_sets", "opening_jokers"),
)


class _Start(NamedTuple):
    """The position that a move was made in."""

    rules: Rules
    table: Table
    opened: bool
    # Set only by `solve` without limits, since only there does an empty move show that none exists.
    river: Tiles | None = None


@dataclass(frozen=True)
class Move(Drawn):
    """A play, or no play if `tiles` is empty. It draws itself, showing what moved and from where.

    Parameters
    ----------
    tiles
        The tiles played from the rack.
    table
        The table as the move leaves it.
    points
        The rack value shed, a joker counting `joker_penalty`. See also `opening_value`.
    rack
        The rack as the move leaves it.
    exact
        If false, the move is legal but a better one may exist. That can happen in crowded
        positions on a grid, with Twist's or declared jokers, or under `max_disturbed`.
    taken
        In the river game, the Key and then the Plunder. The Key is among the `tiles`.
    """

    tiles: Tiles
    table: Table
    points: int
    rack: Tiles = field(kw_only=True)
    exact: bool = field(default=True, kw_only=True)
    taken: Tiles = field(default=Tiles(), kw_only=True)
    _start: _Start | None = field(default=None, kw_only=True, compare=False, repr=False)

    @cached_property
    def steps(self) -> tuple[str, ...]:
        """How to make the move, in sentences. There are none for no play."""
        if not self:
            return ()
        take = [f"Take {self.taken} from the river onto the rack."] * bool(self.taken)
        made = self._change and self._change.steps()
        return (*take, *(made or [f"Play {self.tiles}, so that the table is {self.table}."]))

    @property
    def techniques(self) -> tuple[str, ...]:
        """The simplest of `rummisim.TECHNIQUES` that explain the move. No play has none."""
        return self._known_change().techniques if self else ()

    @property
    def sets_apart(self) -> int:
        """How many sets of the table no longer lie together. One that only grows is not counted."""
        return self._known_change().sets_apart if self else 0

    def _known_change(self) -> Change:
        if self._change is None:
            raise ValueError(
                "this move does not know the table that it was made on; make it with view.move_to"
            )
        return self._change

    @cached_property
    def opening_value(self) -> int | None:
        """What an opening counts toward `opening_points`, and None for any other move."""
        start = self._start
        if not self or start is None or start.opened:
            return None
        if start.rules.table_on_opening_turn:
            return _best_opening(self.tiles, start.rules)[1]
        return table_value(self.table, start.rules) - table_value(start.table, start.rules)

    @cached_property
    def reason(self) -> str:
        """Why `solve` found no play, in a sentence or two. It is empty for any other move."""
        start = self._start
        if self or start is None or start.river is None or not self.exact:
            return ""
        reason = _why_no_play(self.rack, start.table, start.rules, opened=start.opened)
        return reason + " No take from the river leaves a better rack." * bool(start.river)

    @cached_property
    def helpful(self) -> dict[Tile, int]:
        """Where `solve` found no play, each draw that would give one, with its unseen copies."""
        start = self._start
        if self or start is None or start.river is None:
            return {}
        rules, table, opened = start.rules, start.table, start.opened
        unseen = Counter(notation.box(rules)) - Counter([*self.rack, *table.tiles, *start.river])
        return {
            tile: copies
            for tile, copies in unseen.items()
            if best_play(rules, [*self.rack, tile], table, opened=opened, objective=ANY_PLAY)[0]
        }

    @cached_property
    def _change(self) -> Change | None:
        if self._start is None:
            return None
        return change_of(parts_of(self._start.table), self.table, self.tiles)

    def __bool__(self) -> bool:
        return bool(self.tiles)

    def __str__(self) -> str:
        if not self.tiles:
            return "No play" if self.exact else "No play found; one may exist"
        count = f"{len(self.tiles)} tile{'s' * (len(self.tiles) != 1)}"
        worth = f"{self.points} point{'s' * (self.points != 1)}"
        if self.opening_value is not None:
            worth = f"an opening worth {self.opening_value}"
        verb = f"Take {self.taken} and play" if self.taken else "Play"
        doubt = "" if self.exact else "; may not be the best"
        return f"{verb} {self.tiles} ({count}, {worth}{doubt})"

    def _scene(self) -> Scene:
        parts = [pictures.row(_TAKEN, self.taken)] if self.taken else []
        parts += pictures.play(self.table, self.tiles, self._change)
        plunder = self.taken[1:]
        parts.append(pictures.row("Rack" + " (+ the Plunder)" * bool(plunder), self.rack, plunder))
        if self.helpful:
            label = f"Draws that would give a play ({sum(self.helpful.values())} unseen tiles)"
            parts.append(pictures.row(label, Tiles(self.helpful, cards=self.rack.cards)))
        return Scene(tuple(parts), str(self), (self.reason,) if self.reason else self.steps)


def solve(
    rack: TilesLike,
    *,
    table: TableLike = (),
    opened: bool = True,
    objective: str = "tiles",
    rules: RulesLike = "standard",
    river: TilesLike = (),
    sets: int | None = None,
    miss: float = 0,
    tiles: int | None = None,
    blind: float = 0,
    blind_turns: float = BLIND_TURNS,
    without: str | Sequence[str] = "",
    seed: int | None = None,
) -> Move:
    """Return the best legal play, with every rearrangement of the table considered.

    Sets stay as they are where the play does not need them.

    Parameters
    ----------
    rack
        Text such as "R6 B7 J" or "6 red, 7 blue, joker", or a list of tiles, of pairs such as
        ("red", 6), or of records such as {"color": "red", "number": 6}.
    table
        The sets on the table, with commas between them. Loose tiles are sorted into sets, unless
        the rules care how the table lies.
    opened
        Whether the player has made an opening.
    objective
        "tiles" means most tiles, then most points, and "points" the reverse.
    rules
        A `Rules`, a preset's name or a TOML file.
    river
        In the river game, its tiles from left to right. A take is chosen if it leaves a better
        rack by the same objective, or where there is no other play, a rack that is no worse.
    sets, miss, tiles, blind, blind_turns, without
        Limits, as a `Strategy` has them. The answer is then the play that such a player finds,
        which may not be the best within them. `blind_turns` has no effect on a single position.
    seed
        Decides what `miss` and `blind` leave unseen. Without one, each call draws afresh.

    Examples
    --------
    >>> move = solve("R6 B7 K1", table="R3-5, K7 O7 R7")
    >>> print(move, "->", move.table)
    Play R6 B7 (2 tiles, 13 points) -> R3 R4 R5 R6, R7 B7 K7 O7
    >>> move = solve("B8", table="B6-10", sets=1)
    >>> move.techniques, move.sets_apart
    (('split_run',), 1)
    """
    rules = as_rules(rules)
    check_has_table(rules, "solve")
    held, before = parse_tiles(rack, rules), parse_table(table, rules)
    has_no_river = type(river) is tuple and not river  # the default, which needs no reading
    upstream = _NO_TILES if has_no_river else notation.parse_river(river, rules)
    notation.check_supply(chain(held, *([before.tiles] if rules.grid else before), upstream), rules)
    opened, objective = flag("opened", opened), one_of("objective", objective, OBJECTIVES)
    limits = _checked_limits((sets, miss, tiles, blind, blind_turns, without), seed, rules)
    find = partial(
        best_move, rules, held, before, opened=opened, objective=objective, limits=limits
    )
    best = find()

    def burden(move: Move) -> tuple[int, ...]:
        measures = len(move.rack), _points(move.rack, rules)
        return (*(measures if objective == "tiles" else measures[::-1]), not move)

    for key in reversed(range(len(upstream))):
        move = find(taken=upstream[key:])
        exact = best.exact and move.exact
        best = replace(min(best, move, key=burden), exact=exact)
    if best:
        return best
    start = _Start(rules, before, opened or rules.starts_opened, None if limits else upstream)
    return replace(best, _start=start)


def _checked_limits(given: tuple[object, ...], seed: int | None, rules: Rules) -> Limits | None:
    if given == NO_LIMITS:
        return None
    values = {
        name: LIMITS[name].checked(name, value) for name, value in zip(_LIMITS, given, strict=True)
    }
    check_possible(technique_names("without", values["without"]), rules)
    if seed is None and (values["miss"] or values["blind"]):
        note("fresh seed")
        seed = secrets.randbits(32)
    limits = Limits(values, whole_number("seed", seed or 0, 0, 2**63 - 1))
    return limits if are_binding(values, rules) else None


def best_move(
    rules: Rules,
    rack: Tiles,
    table: Table,
    *,
    opened: bool = True,
    objective: str = "tiles",
    taken: Sequence[Tile] = (),
    limits: Limits | None = None,
) -> Move:
    """Solve a checked position. The first of any tiles `taken` from the river must be played."""
    aim = OBJECTIVES[objective]
    tiles, after, exact = best_play(
        rules, rack, table, opened=opened, objective=aim, forced=taken[:1], limits=limits
    )
    taken = taken if tiles else ()
    return move_of(tiles, after, rack, rules, taken=taken, exact=exact, before=table, opened=opened)


def move_of(
    tiles: Tiles,
    table: Table,
    rack: Tiles,
    rules: Rules,
    *,
    taken: Sequence[Tile] = (),
    exact: bool = True,
    before: Table | None = None,
    opened: bool = True,
) -> Move:
    """Return the move that plays `tiles` from `rack` and leaves `table`.

    With the table `before` it, and whether the player had `opened`, it can tell its steps.
    """
    codes = bytearray(codes_of(rack) + codes_of(taken))
    for code in codes_of(tiles):
        codes.remove(code)
    kept = conversion.unpack_sorted(codes, rules)
    taken = Tiles(taken, cards=rules.cards)
    start = None if before is None else _Start(rules, before, opened or rules.starts_opened)
    points = _points(tiles, rules)
    return Move(tiles, table, points, rack=kept, exact=exact, taken=taken, _start=start)


def _points(tiles: Tiles, rules: Rules) -> int:
    return sum([tile.number or rules.joker_penalty for tile in tiles])


def opening_rules(rules: Rules, points: int) -> Rules:
    """Return rules for an opening alone. Those about old sets do not matter on an empty table."""
    switches = {name: getattr(rules, name) for name in _OF_OPENINGS}
    return Rules(players=2, rack_size=1, opening_points=points, **switches)


def _best_opening(rack: Tiles, rules: Rules) -> tuple[Table, int]:
    """Return the opening of the highest value that a rack holds, however low, and that value."""
    best, value = Table(), 0
    while True:
        higher = opening_rules(rules, value + 1)
        played, sets, _ = best_play(higher, rack, Table(), opened=False, objective=MOST_POINTS)
        if not played or table_value(sets, rules) <= value:
            return best, value
        best, value = sets, table_value(sets, rules)


def _why_no_play(rack: Tiles, table: Table, rules: Rules, *, opened: bool) -> str:
    if not rack:
        return "The rack is empty."
    if opened and not table:
        return "The rack holds no set, and the table is empty."
    if opened:
        return f"The rack holds no set, and none of its tiles fits, {_how(table, rules)}."
    sets, value = _best_opening(rack, rules)
    what = _kind_of_opening(rack, rules)
    off_limits = " The table is off limits until you have opened." * bool(table)
    if not sets:
        missing = f"opening{what}" if what else "set to open with"
        return f"The rack holds no {missing}.{off_limits}"
    return (
        f"The best opening{what} on this rack, {sets}, is worth {value}, "
        f"and {rules.opening_points} is needed.{off_limits}"
    )


def why_not_these(tiles: Tiles, table: Table, rules: Rules, *, opened: bool) -> str:
    """Say why some tiles cannot all be played together, or nothing if the table allows it."""
    if len(best_play(rules, tiles, table, opened=opened, objective=MOST_TILES)[0]) == len(tiles):
        return ""
    usable = table if opened or rules.table_on_opening_turn else Table()
    part, _, exact = best_play(rules, tiles, usable, opened=True, objective=MOST_TILES)
    spare = Tiles((Counter(tiles) - Counter(part)).elements(), cards=rules.cards)
    if not exact:
        return f"No way was found to lay {tiles}, although this table is too crowded to be sure."
    if spare and not opened and not rules.table_on_opening_turn:
        return (
            f"{spare} would be in no set. Until you have opened, you lay whole sets from your "
            "rack, and leave the table alone."
        )
    if spare:
        if part:
            return f"You can lay {part}, but not {spare} as well, {_how(table, rules)}."
        return f"There is no place for {spare}, {_how(table, rules)}."
    sets, value = _best_opening(tiles, rules)
    needs = _kind_of_opening(tiles, rules).strip()
    if needs and (value >= rules.opening_points or not sets):
        return f"These rules ask for an opening {needs}."
    return f"As an opening these tiles are worth {value}, and you need {rules.opening_points}."


def _how(table: Table, rules: Rules) -> str:
    if rules.max_disturbed is not None:
        return f"with at most {rules.max_disturbed} of the table's sets taken apart"
    if not rules.french_rearrange:
        return "since placed tiles never move"
    if rules.joker_rule != "free" and any(tile.is_joker for tile in table.tiles):
        return "while the table's jokers keep their meaning until they are freed"
    return "however the table is rearranged"


def _kind_of_opening(tiles: Tiles, rules: Rules) -> str:
    kind = {"any": "", "single": " of one set", "run": " of one run"}[rules.opening_sets]
    return kind + " with no joker" * (not rules.opening_jokers and any(t.is_joker for t in tiles))
