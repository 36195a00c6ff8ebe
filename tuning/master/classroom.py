"""The tables at which a student plays, and what it wrote down at them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

import rummisim as rs
from rummisim.games.rummikub.ladder import teach
from rummisim.positions.bridge.conversion import new_records
from tuning.arena import Arena, Guest, Outcomes
from tuning.challengers import STYLES, challenger
from tuning.master.student import STUDENT, learn
from tuning.network import Floats

SELF = "self"  # in a lineup, the student


@dataclass(frozen=True)
class Table:
    """So many games a round against strategies or challengers, repeated to fill the seats."""

    rules: rs.Rules
    rivals: Sequence[str | Guest]
    games: int


class Classroom:
    """Plays each game on a new deal of one seed."""

    def __init__(self, seed: int, *, has_other_plays: bool = False) -> None:
        self._guest = Guest(learn, new_records(STUDENT))
        self._student = self._guest.memory[0]
        self._student["has_other_plays"] = has_other_plays
        self._arenas: dict[tuple[rs.Rules, tuple[str | Guest, ...]], Arena] = {}
        self._seed, self.played = seed, 0

    def teach(self, aim: str, policy: Floats, danger: Floats) -> None:
        teach(self._student["mind"], aim, policy, danger)

    def decisions(self, table: Table) -> tuple[NDArray[np.void], Outcomes]:
        outcomes = self._play(table, studies_danger=False)
        rows = self._student["decisions"][: self._student["count"]]
        return rows[np.lexsort((rows["seat"], rows["game"]))], outcomes

    def examples(self, table: Table) -> NDArray[np.void]:
        self._play(table, studies_danger=True)
        return np.array(self._student["examples"][: self._student["count"]])

    def _player(self, name: str | Guest) -> str | Guest:
        if isinstance(name, Guest):
            return name
        return self._guest if name == SELF else challenger(name) if name in STYLES else name

    def _play(self, table: Table, *, studies_danger: bool) -> Outcomes:
        key = table.rules, tuple(table.rivals)
        if key not in self._arenas:
            names = [SELF, *list(table.rivals) * table.rules.players][: table.rules.players]
            self._arenas[key] = Arena(table.rules, [self._player(name) for name in names])
        self._student["count"], self._student["studies_danger"] = 0, studies_danger
        games = range(self.played, self.played + table.games)
        self.played += table.games
        return self._arenas[key].play(games, self._seed, self._student["witness"])
