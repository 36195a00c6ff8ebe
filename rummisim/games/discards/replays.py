"""One deal of a discard game, played again from its seed and kept turn by turn."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rummisim._core.compiler.jit import Record
from rummisim._core.discards.scores import NOBODY, PENALTY_101
from rummisim._core.discards.views import NO_DRAW
from rummisim.games.discards.conversion import Faces, Melds, swapped, unpack_melds
from rummisim.games.discards.discard_engine import Engine, Position, checked, first_position, follow
from rummisim.games.discards.discard_view import SOURCES, face_up
from rummisim.games.engine import Family
from rummisim.games.films import Filmed
from rummisim.games.run_settings import Settings
from rummisim.positions import pictures
from rummisim.rules import Rules
from rummisim.rules.relatives import read_hand
from rummisim.tiles import Table, Tile, Tiles
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.frames import Frame
from rummisim.tiles.drawing.scene import Scene, Section

_DRAWS = {"stock": "draws", "discard": "takes", "trump": "takes the trump"}


@dataclass(frozen=True, kw_only=True)
class Turn:
    """One player's turn, from 1. `rack`, `table`, `pool` and `distance` are as it left them.

    `source` is "stock", "discard", "trump", or None where the starter skips the draw. `played` left
    the rack for the table, and the `swapped` among them took a joker's place. A set keeps its index
    on the table. `penalty` is what the discard cost.
    """

    number: int
    seat: int
    source: str | None
    drawn: Tiles
    played: Tiles
    swapped: Tiles
    discard: Tile
    penalty: int
    rack: Tiles
    table: Table
    pool: int
    distance: int

    def __str__(self) -> str:
        steps = [f"{_DRAWS[self.source]} {self.drawn}"] if self.source else []
        steps += [f"melds {self.played}"] if self.played else []
        steps += [f"frees a joker with {tile}" for tile in self.swapped]
        steps.append(f"discards {self.discard}" + f" for {self.penalty}" * bool(self.penalty))
        state = f"; holds {len(self.rack)}, distance {self.distance}" if self.rack else ""
        return f"{self.number}. Seat {self.seat} {', '.join(steps)}{state}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Replay(Filmed):
    """A whole deal. `racks` and `pool`, the stock in drawing order, are as dealt.

    Okey and Okey 101 have an `indicator`. Their wild tiles, which show the face `okey`, are written
    J, and the false jokers, which count as that face, F. The other two games have a `trump`.
    """

    racks: tuple[Tiles, ...]
    indicator: Tile | None
    okey: Tile | None
    trump: Tile | None
    pool: Tiles
    turns: tuple[Turn, ...]
    ending: str

    def _repr_html_(self) -> str:
        racks = (pictures.row(f"Seat {seat}", rack) for seat, rack in enumerate(self.racks))
        folds = [html.fold_scene("The deal", Scene((self._marker(), *racks)), is_open=True)]
        for turn in self.turns:
            parts = [pictures.sets("Table", turn.table, turn.played)] if turn.table else []
            parts.append(pictures.row(f"Rack of seat {turn.seat}", turn.rack, turn.drawn))
            scene = Scene((*parts, pictures.row("Discard", Tiles([turn.discard]))))
            folds.append(html.fold_scene(str(turn), scene, is_open=turn is self.turns[-1]))
        return html.page(html.title_html(self._title()) + "".join(folds))

    def _frames(self, labels: Sequence[str]) -> Iterator[Frame]:
        held, marker = list(map(pictures.row, labels, self.racks)), self._marker()
        shared = marker, pictures.row("Discard", Tiles()), pictures.sets("Table", Table())
        yield Frame(f"The deal · stock {len(self.pool)}", tuple(held), shared)
        for turn in self.turns:
            seats, table = held.copy(), pictures.sets("Table", turn.table, turn.played)
            seats[turn.seat] = pictures.row(labels[turn.seat], turn.rack, turn.drawn)
            shared = marker, pictures.row("Discard", Tiles([turn.discard])), table
            yield Frame(f"{turn} · stock {turn.pool}", tuple(seats), shared, mover=turn.seat)
            held[turn.seat] = pictures.row(labels[turn.seat], turn.rack)

    def _ending(self) -> str:
        return f"{self.ending} on turn {len(self.turns)}"

    def _marker(self) -> Section:
        wild = f"The indicator is {self.indicator}: J is the wild {self.okey}, and F a plain one"
        label = f"The trump is {self.trump}" if self.trump else wild
        return pictures.row(label, Tiles(filter(None, [self.indicator, self.trump])))

    def _lines(self) -> Iterator[str]:
        yield self._marker().label
        for seat, rack in enumerate(self.racks):
            yield f"Seat {seat} ({self.strategies[seat]}) is dealt {rack}"
        for turn in self.turns:
            yield str(turn)
            if turn.played:
                yield f"    Table: {turn.table}"
        if self.rules.game == "okey" and self.winner is not None:
            yield f"    Shows: {self.turns[-1].rack}"


def play_again(settings: Settings, index: int) -> tuple[Replay, int]:
    """Return a game, and the fingerprint by which to tell that it went as it did before."""
    positions = tuple(follow(Engine(settings, recorded=("turns",), pauses=True), index))
    replay = FAMILY.replay(positions, settings.seed, index, settings.labels(index))
    return replay, int(positions[-1].state["row"]["fingerprint"])


def replay_of(positions: tuple[Position, ...], **common: Any) -> Replay:
    first, last, rules = positions[0], positions[-1], positions[0].rules
    faces, indicator, trump = face_up(first.state["seen"], rules)
    turns: list[Turn] = []
    melds: Melds = ()
    for state, distance in filter(None, (position.ended_turn for position in positions)):
        turns.append(_last_turn(state, faces, melds, distance))
        melds = unpack_melds(state["seen"]["table"])
    result, is_foot = last.state["row"], bool(last.state["is_foot"])
    return Replay(
        racks=first.racks,
        indicator=indicator,
        okey=faces.okey,
        trump=trump,
        pool=first.pool,
        turns=tuple(turns),
        blocked=bool(result["blocked"]),
        ending=_ending(result, rules, is_foot=is_foot) if last.over else "the deal is unfinished",
        **common,
    )


def _last_turn(game: Record, faces: Faces, before: Melds, distance: int) -> Turn:
    view = game["seen"]
    drew, after = view["source"] != NO_DRAW, unpack_melds(view["table"])
    return Turn(
        number=int(view["turns"]),
        seat=int(view["seat"]),
        source=SOURCES[view["source"]] if drew else None,
        drawn=Tiles([faces.tile(view["drawn"])] if drew else []),
        played=faces.tiles(game["played"]),
        swapped=faces.tiles(map(swapped, before, after)),
        discard=faces.tile(view["discard"]),
        penalty=PENALTY_101 * int(game["penalized"]),
        rack=faces.tiles(game["racks"][view["seat"]]),
        table=faces.table(after),
        pool=int(view["pool_size"]),
        distance=distance,
    )


def _ending(result: Record, rules: Rules, *, is_foot: bool) -> str:
    if result["void"]:
        return "a fourth opening with pairs voids the deal"
    if result["blocked"]:
        return "the deal is exhausted" if result["winner"] == NOBODY else "wins an exhausted deal"
    ways = []
    if result["hand"]:
        ways.append(f"with a {read_hand(rules.hands[result['hand'] - 1]).name}")
    elif result["one_turn"]:
        ways.append("with a Foot" if rules.game == "international" and is_foot else "in one turn")
    ways += ["with pairs"] * int(result["pairs"])
    ways += ["by discarding a joker"] * int(result["joker_discard"])
    return " ".join(["goes out", *ways])


FAMILY = Family(Engine, checked, first_position, play_again, replay_of)
