"""One game, played again from its seed and kept turn by turn."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rummisim._bridge import conversion
from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub.batch import GAME_ROW, PLAYER_ROW
from rummisim._games.rummikub.engine import Engine
from rummisim._games.settings import Settings
from rummisim.pictures import replay_html
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles

_NO_TILES = Tiles()


@dataclass(frozen=True, kw_only=True)
class Turn:
    """One player's turn. The mover's `rack`, the `table` and the `pool` count are as it left them.

    Turns are numbered from 1. A pass has neither `played` nor `drawn` tiles. A play that `failed`
    the time limit is undone, and its penalty is in `drawn`.

    In the river game a draw keeps `drawn` and puts `discarded` in the `river`. `taken` is the Key,
    which is among the tiles played, and then the Plunder.
    """

    number: int
    seat: int
    played: Tiles
    drawn: Tiles
    rack: Tiles
    table: Table
    pool: int
    failed: bool = False
    river: Tiles = _NO_TILES
    taken: Tiles = _NO_TILES
    discarded: Tiles = _NO_TILES

    def __str__(self) -> str:
        deeds = [
            "runs out of time" * self.failed,
            f"takes {self.taken}" * bool(self.taken),
            f"plays {self.played}" * bool(self.played),
            f"draws {self.drawn}" * bool(self.drawn),
            f"puts {self.discarded} in the river" * bool(self.discarded),
            "passes" * (not self.played and not self.drawn),
        ]
        move = ", ".join(filter(None, deeds))
        return f"{self.number}. Seat {self.seat} {move} and holds {len(self.rack)}"


@dataclass(frozen=True, kw_only=True, repr=False)
class Replay:
    """A whole game. `racks`, `table`, `opened` and `pool` (in drawing order) are as dealt."""

    game: int
    seed: int
    rules: Rules
    strategies: tuple[str, ...]
    racks: tuple[Tiles, ...]
    table: Table
    opened: tuple[bool, ...]
    pool: Tiles
    turns: tuple[Turn, ...]
    blocked: bool
    winner: int
    scores: tuple[int, ...]
    redeals: int = 0

    def __repr__(self) -> str:
        return f"<Replay: {self._title()}>"

    def __str__(self) -> str:
        return "\n".join(self._lines())

    def _repr_html_(self) -> str:
        return replay_html(self._title(), self.racks, self.turns)

    def _title(self) -> str:
        ending = "wins a blocked game" if self.blocked else "goes out"
        return (
            f"Game {self.game} of seed {self.seed} ({self.rules}): seat {self.winner} "
            f"({self.strategies[self.winner]}) {ending} on turn {len(self.turns)}"
        )

    def _lines(self) -> Iterator[str]:
        yield self._title()
        if self.redeals:
            yield f"Deals thrown in for their pairs: {self.redeals}"
        for seat, rack in enumerate(self.racks):
            yield f"Seat {seat} ({self.strategies[seat]}) is dealt {rack}"
        if self.table:
            yield f"The table starts as {self.table}"
        for turn in self.turns:
            yield str(turn)
            if turn.played:
                yield f"    Table: {turn.table}"
            if turn.taken or turn.discarded:
                yield f"    River: {turn.river or 'empty'}"
        yield f"Scores: {', '.join(map(str, self.scores))}"


def play_again(settings: Settings, index: int) -> tuple[Replay, int]:
    """Return a game, and the fingerprint by which to tell that it went as it did before."""
    rules, engine = settings.rules, Engine(settings, pauses=True)
    game, seats = engine.game, slice(rules.players)
    steps = engine.steps(index, np.zeros(1, GAME_ROW), np.zeros((1, rules.players), PLAYER_ROW))
    next(steps)
    racks = tuple(conversion.unpack_bag(rack, rules) for rack in game["state"]["racks"][seats])
    table = conversion.unpack_layout(game["layout"], rules)
    opened = tuple(map(bool, game["state"]["public"]["opened"][seats]))
    pool_start = rules.tiles - game["state"]["public"]["pool_size"]
    turns = tuple(_turns(steps, game, rules, table))
    replay = Replay(
        game=index,
        seed=settings.seed,
        rules=rules,
        strategies=tuple(map(str, settings.seated(index))),
        racks=racks,
        table=table,
        opened=opened,
        pool=conversion.unpack_codes(
            game["state"]["deck"][pool_start : rules.tiles].tolist(), rules
        ),
        turns=turns,
        blocked=bool(game["state"]["blocked"]),
        winner=int(game["state"]["winner"]),
        scores=tuple(game["state"]["scores"][seats].tolist()),
        redeals=int(game["dealer"]["redeals"]),
    )
    return replay, int(game["state"]["fingerprint"])


def _turns(steps: Iterator[None], game: Record, rules: Rules, table: Table) -> Iterator[Turn]:
    """Play on, and tell each turn from how it changed the game."""
    public, racks, river = game["state"]["public"], game["state"]["racks"].copy(), _NO_TILES
    for number, _ in enumerate(steps, 1):
        seat = (number - 1) % rules.players
        rack, played = (
            game["state"]["racks"][seat],
            conversion.unpack_bag(game["state"]["played"], rules),
        )
        if played:
            table = conversion.unpack_layout(game["layout"], rules, before=table)
        old_river, river = (
            river,
            conversion.unpack_codes(public["river"][: public["river_size"]].tolist(), rules),
        )
        yield Turn(
            number=number,
            seat=seat,
            played=played,
            drawn=conversion.unpack_bag((rack - racks[seat]) * (not played), rules),
            rack=conversion.unpack_bag(rack, rules),
            table=table,
            pool=int(public["pool_size"]),
            failed=bool(game["state"]["failed"]),
            river=river,
            taken=Tiles(old_river[len(river) :], cards=rules.cards),
            discarded=Tiles(river[len(old_river) :], cards=rules.cards),
        )
        racks[seat] = rack
