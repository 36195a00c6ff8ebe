"""What a user's bot sees in a discard game, and what it may answer."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property, lru_cache
from threading import get_ident

import numpy as np

from rummisim._base.checks import one_of, quoted
from rummisim._core.compiler.jit import Record
from rummisim._core.discards import views as core
from rummisim._core.discards.boards import BOX, NO_TILE, PAIR
from rummisim._core.discards.players import decide
from rummisim._core.discards.scores import makes_hand
from rummisim._core.discards.searches import MAX_RACK
from rummisim._core.randomness import next_random
from rummisim.games.discards import conversion
from rummisim.games.discards.conversion import STRATEGIES, Faces, Melds, read_tiles, unpack_melds
from rummisim.positions import pictures
from rummisim.positions.notation import TilesLike
from rummisim.rules import Rules, traits_of
from rummisim.tiles import JOKER, Table, Tile, Tiles
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.scene import Scene

Answer = str | Tile | tuple[Table, Tile]
SOURCES = ("stock", "discard", "trump")

# The fields from which a view is made. The others hold traces of the last mover's rack.
_VISIBLE = [
    *("seat", "turns", "pool_size", "marker", "offered", "takes", "table", "opened"),
    *("opened_pairs", "pair_openers", "rack_sizes", "known", "hidden"),
    *("has_drawn", "rack", "drawn", "random", "source"),
]
_SNAPSHOT = np.dtype([(name, core.VIEW[name]) for name in _VISIBLE], align=True)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class View:
    """Half a turn as its player sees it.

    While `drawing`, a bot returns one of `sources`. After that it returns its discard, or the pair
    (table, discard). A view is a copy, and holds nothing hidden.
    """

    rules: Rules
    seat: int
    turn: int
    drawing: bool
    sources: tuple[str, ...]
    offered: Tile | None
    drawn: Tile | None
    rack: Tiles
    indicator: Tile | None
    okey: Tile | None
    trump: Tile | None
    pool_size: int
    rack_sizes: tuple[int, ...]
    seats_opened: tuple[bool, ...]
    opened_pairs: tuple[bool, ...]
    _faces: Faces
    _discards: tuple[int, ...]
    _state: Record

    @property
    def opened(self) -> bool:
        return self.seats_opened[self.seat]

    @cached_property
    def table(self) -> Table:
        return self._faces.table(unpack_melds(self._state["table"]))

    @cached_property
    def discards(self) -> tuple[Tiles, ...]:
        """Each seat's pile, oldest first."""
        seats = self.rules.players
        return tuple(
            Tiles(self._faces.tile(tile) for tile in self._discards[seat::seats] if tile != NO_TILE)
            for seat in range(seats)
        )

    @cached_property
    def taken(self) -> tuple[Tiles, ...]:
        """The tiles that each seat took face up and still holds."""
        return tuple(map(self._faces.tiles, self._state["known"][: self.rules.players]))

    @cached_property
    def unseen(self) -> Tiles:
        """The tiles of the stock and those of other racks that have never been face up."""
        own = Counter(self.rack) - Counter(self.taken[self.seat])
        return Tiles((Counter(self._faces.tiles(self._state["hidden"])) - own).elements())

    def random(self) -> float:
        """Return a number from 0 up to 1, from a stream that the seed, game and seat decide."""
        return next_random(self._state["random"])

    def distance(self, tiles: TilesLike = None, *, discarding: bool = False) -> int:
        """Return how many of `tiles`, by default the rack, must be exchanged to go out.

        Parameters
        ----------
        tiles
            The tiles to measure.
        discarding
            Whether the least useful tile is put aside first, as it is from a rack that has drawn.
        """
        held = self.rack if tiles is None else read_tiles(tiles, self._faces, self.rules)
        keep = len(held) - (not self.drawing if tiles is None else bool(discarding))
        if self.rules.game == "okey" and keep != self.rules.rack_size:
            raise ValueError(f"a hand of Okey keeps {self.rules.rack_size} tiles, not {keep}")
        if keep < 0 or len(held) > MAX_RACK:
            raise ValueError(f"can measure from 1 to {MAX_RACK} tiles, got {len(held)}")
        spare = self._in_spare_view()
        spare["rack"] = self._faces.rack(held)
        return core.measure_rack(spare, keep)

    def ask(self, strategy: str = "greedy") -> Answer:
        """Return what a built-in player would answer now. `advice` is another name for this.

        Parameters
        ----------
        strategy
            "random", "greedy" or "expert".
        """
        strategy = str(strategy)
        chosen, near = STRATEGIES[one_of("strategy", strategy, STRATEGIES)], self.distance()
        spare = self._in_spare_view()
        spare["strategy"], spare["distance"], spare["may_help"] = chosen, near, BOX
        decide(spare)
        self._state["random"]["state"] = spare["random"]["state"]
        if self.drawing:
            return SOURCES[int(spare["source"])]
        discard = self._faces.tile(spare["discard"])
        if self._faces.tiles(spare["rest"]) == self.rack:
            return discard
        return self._faces.table(unpack_melds(spare["after"])), discard

    advice = ask

    def candidates(self) -> list[Answer]:
        """Return different legal answers: the built-in players' first, then plain ones."""
        answers = [self.ask("expert"), self.ask("greedy")]
        # In Okey 101 a discard that is taken must be melded at once, and the trump needs a win.
        is_free, source = self.rules.game != "okey101", self._state["source"]
        if self.drawing:
            answers += ["stock", *["discard"] * (is_free and "discard" in self.sources)]
        elif source != core.TRUMP and (is_free or source != core.DISCARD):
            answers += self.rack
        return list(dict.fromkeys(answers))

    def __repr__(self) -> str:
        return f"<View: {self._title()}; rack {self.rack}; table {self.table or 'empty'}>"

    def _repr_html_(self) -> str:
        table = [pictures.sets("Table", self.table)] if self.table else []
        rack = pictures.row("Rack", self.rack, filter(None, [self.drawn]))
        return html.picture(Scene((*table, rack), self._title()))

    def _title(self) -> str:
        return f"Turn {self.turn}, seat {self.seat} to {'draw' if self.drawing else 'discard'}"

    def _in_spare_view(self) -> Record:
        spare = _spare_view(self.rules, get_ident())
        for name in _VISIBLE:
            spare[name] = self._state[name]
        return spare


@lru_cache(maxsize=8)
def _spare_view(rules: Rules, thread: int) -> Record:
    return conversion.new_view(rules)


def face_up(view: Record, rules: Rules) -> tuple[Faces, Tile | None, Tile | None]:
    """Return a deal's names for tiles, its indicator and its trump."""
    marker = Faces(palette=rules.palette).tile(view["marker"])
    if traits_of(rules).has_indicator:
        return Faces(conversion.okey_of(marker), rules.palette), marker, None
    return Faces(palette=rules.palette), None, marker


def write_move(record: Record, view: View, answer: object) -> None:
    """Check a bot's answer to a view, and write it where the engine looks for the move."""
    rules = view.rules
    record["random"]["state"] = view._state["random"]["state"]
    if view.drawing:
        record["source"] = _source(view, answer)
        return
    table, discard = answer if type(answer) is tuple and len(answer) == 2 else (None, answer)
    before = unpack_melds(record["table"])
    after = before if table is None else conversion.read_melds(table, view._faces, rules)
    rest = _rest(view, before, after)
    named = isinstance(discard, Tile | str) and read_tiles(discard, view._faces, rules)
    if not named or len(named) != 1:
        raise ValueError(
            "after drawing, a bot must return one tile to discard or (table, discard), "
            f"got {quoted(answer)}"
        )
    if named[0] not in rest:
        raise ValueError(f"cannot discard {named}: the rack is left with {rest or 'nothing'}")
    conversion.pack_melds(record["after"], after)
    record["rest"], record["discard"] = view._faces.rack(rest), view._faces.bit(named[0])
    record["distance"] = 0  # so that the engine tests the hand


def snapshot(game: Record, rules: Rules) -> View:
    record, state, seats = game["seen"], np.zeros(1, _SNAPSHOT)[0], slice(rules.players)
    for name in _VISIBLE:
        state[name] = record[name]
    faces, indicator, trump = face_up(record, rules)
    drawing = not state["has_drawn"]
    offered = faces.tile(state["offered"]) if drawing and state["offered"] != NO_TILE else None
    barred = rules.strict_wins and state["opened"][state["seat"]]
    may_take = (True, offered, trump and not barred and state["takes"] < 2 * rules.players)
    return View(
        rules=rules,
        seat=int(state["seat"]),
        turn=int(state["turns"]) + 1,
        drawing=drawing,
        sources=tuple(name for name, may in zip(SOURCES, may_take, strict=True) if may and drawing),
        offered=offered,
        drawn=None if state["drawn"] == NO_TILE else faces.tile(state["drawn"]),
        rack=faces.tiles(state["rack"]),
        indicator=indicator,
        okey=faces.okey,
        trump=trump,
        pool_size=int(state["pool_size"]),
        rack_sizes=tuple(state["rack_sizes"][seats].tolist()),
        seats_opened=tuple(map(bool, state["opened"][seats])),
        opened_pairs=tuple(map(bool, state["opened_pairs"][seats])),
        _faces=faces,
        _discards=tuple(game["discards"][: state["turns"]].tolist()),
        _state=state,
    )


def _source(view: View, answer: object) -> int:
    name = answer.strip().lower() if isinstance(answer, str) else None
    if name in view.sources:
        return SOURCES.index(name)
    if name not in SOURCES:
        choices = " or ".join(map(repr, view.sources))
        raise ValueError(f"while drawing, a bot must return {choices}, got {quoted(answer)}")
    if name == "trump" and not view.trump:
        raise ValueError(f"{view.rules.game} has no trump")
    if name == "trump" and view.rules.strict_wins and view.opened:
        raise ValueError("the trump may be taken only for a Hand, so not after melding")
    if view.turn == 1:
        raise ValueError("there is no discard to take yet")
    raise ValueError(
        f"{view._state['takes']} discards were taken in a row, so only the stock is open"
    )


def _rest(view: View, before: Melds, after: Melds) -> Tiles:
    """Return the rack after melding, or raise if the rules forbid the change to the table."""
    rules, faces, new = view.rules, view._faces, after[len(before) :]
    if rules.game == "okey" and after:
        raise ValueError("nothing is melded in okey: a discard that leaves a winning hand wins")
    conversion.check_old_melds(before, after, faces)
    old, laid = Counter(view.table.tiles), Counter(faces.table(after).tiles)
    if old - laid:
        raise ValueError("a joker that is swapped out must be melded again in the same turn")
    played, rack = laid - old, Counter(view.rack)
    if lacking := played - rack:
        raise ValueError(f"the rack {view.rack} lacks {Tiles(lacking.elements())}")
    pairs = sum(meld.kind == PAIR for meld in new)
    source, rest = view._state["source"], Tiles((rack - played).elements())
    wins_at_once = rules.strict_wins and not view.opened and len(rest) == 1 and bool(new)
    is_hand = wins_at_once and _is_hand(view, after)
    is_foot = wins_at_once and after[: len(before)] != before
    if played and not view.opened and not (is_hand or is_foot):
        conversion.check_opening(new, played[JOKER], rules)
    if view.opened_pairs[view.seat] and pairs < len(new):
        raise ValueError("a player who opened with pairs lays no new sets")
    if pairs and not any(view.opened_pairs) and (view.opened or pairs < len(new)):
        raise ValueError("pairs cannot be laid until somebody has opened with them")
    if rules.game == "okey101" and source == core.DISCARD and view.drawn not in played:
        raise ValueError(f"the discard taken, {view.drawn}, must be melded in the same turn")
    if source == core.TRUMP and len(rest) > 1:
        raise ValueError("the trump may be taken only to go out in the same turn")
    if source == core.TRUMP and rules.strict_wins and not is_hand:
        raise ValueError("the trump may be taken only for a Hand, and these melds make none")
    return rest


def _is_hand(view: View, after: Melds) -> bool:
    spare = view._in_spare_view()
    conversion.pack_melds(spare["after"], after)
    return makes_hand(spare)
