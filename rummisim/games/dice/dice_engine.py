"""Playing the dice game: one thread's engine, a game's positions, and its replay throw by throw."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar

import numpy as np

from rummisim._core.batches import DEALING, MOVING, NEEDS_MOVE
from rummisim._core.dice import game as core
from rummisim._core.dice.game import GAME, ROUNDS
from rummisim.games.dice import tables
from rummisim.games.dice.dice_view import STRATEGIES, View, snapshot, write_move
from rummisim.games.dice.rolls import TILE_OF_CODE, Roll, packed, places, read_roll
from rummisim.games.engine import BaseEngine, Family, Log, PackedPosition, Rows, check_off_table
from rummisim.games.films import Filmed
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Strategy, check_playable
from rummisim.positions import pictures
from rummisim.positions.deals import Deal
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.frames import Frame
from rummisim.tiles.drawing.scene import Scene

_NO_TABLE = np.frombuffer(bytes(4), np.uint16).reshape(tables.REROLLS, 1)


def checked(settings: Settings) -> Settings:
    if settings.deal != Deal():
        raise ValueError(
            "the dice game deals nothing, so it takes no Deal; set dice_layout instead"
        )
    for player in settings.lineup:
        check_off_table(player, "the dice game", STRATEGIES, "choose a reroll")
    return settings


class Engine(BaseEngine):
    BATCH, ROWS = core.GAME, (core.GAME_ROW, core.PLAYER_ROW)
    LOGS: ClassVar = {"turns": Log(core.TURN_ROW, 1024 * core.MAX_TURNS)}

    def _prepare(self) -> None:
        game, rules = self.batch, self.settings.rules
        game["players"], game["layout"] = rules.players, packed(rules.dice_layout)
        for index, player in enumerate(self.settings.lineup):
            if isinstance(player, Strategy):
                game["lineup"][index] = STRATEGIES[player.name]
            check_playable(player)
        has_expert = core.EXPERT in game["lineup"]
        self._keeps = tables.expert_keeps(rules.dice_layout) if has_expert else _NO_TABLE

    def _resume(self, games: Rows, players: Rows) -> int:
        game = self.batch
        status = core.play_games(self.batch_row, self._keeps, games, players, self.logs["turns"])
        if status == NEEDS_MOVE:
            view = snapshot(game, self.settings.rules)
            self.ask_bot(view, game["turn"] + 1, partial(write_move, game, view))
        return status


class Position(PackedPosition):
    STATE, mover, table, pool = GAME, None, Table(), Tiles()

    def __init__(self, rules: Rules, packed: bytes) -> None:
        self._arguments = rules, packed
        self.rules, self.state = rules, np.frombuffer(packed, GAME)[0]
        self.turns = int(self.state["turn"])
        self.over, self.seat = self.turns == ROUNDS * rules.players, self.turns % rules.players
        self.racks = (Tiles(),) * rules.players
        self.scores = tuple(self.state["totals"][: rules.players * self.over].tolist())

    @property
    def winner(self) -> int | None:
        best = max(self.scores, default=0)
        return self.scores.index(best) if self.scores.count(best) == 1 else None

    def view(self) -> View:
        return snapshot(self.state, self.rules)

    def after(self, view: View, chosen: object) -> Position:
        engine = Engine(Settings.plain(self.rules), pauses=True)
        engine.batch_row[0] = self.state
        write_move(engine.batch, view, chosen)
        return next(follow(engine, int(self.state["index"]), MOVING))


def follow(engine: Engine, index: int, phase: int = DEALING) -> Iterator[Position]:
    """Yield the positions of a game, from an engine that pauses."""
    for _ in engine.steps(index, *engine.new_rows(1), phase=phase):
        yield Position(engine.settings.rules, engine.batch_row.tobytes())


def first_position(settings: Settings, index: int) -> Position:
    return next(follow(Engine(settings, pauses=True), index))


@dataclass(frozen=True)
class Turn:
    """One player's turn, numbered from 1.

    `throws` has what the dice showed after each throw, and `rerolled` the places of the dice that
    were picked up in between. `roll` is the last throw as it scored, and `score` the new total.
    """

    number: int
    seat: int
    throws: tuple[Tiles, ...]
    rerolled: tuple[tuple[int, ...], ...]
    roll: Roll
    score: int

    def __str__(self) -> str:
        return f"{self.number}. Seat {self.seat} scores {self.roll}"

    def _steps(self) -> Iterator[tuple[str, Tiles, Tiles]]:
        """Yield each throw's description, its dice, and those among them that are new."""
        yield "Rolls", self.throws[0], Tiles()
        for before, after, thrown in zip(self.throws, self.throws[1:], self.rerolled, strict=False):
            old, new = (Tiles(dice[die] for die in thrown) for dice in (before, after))
            yield f"Rerolls {old} and has", after, new


@dataclass(frozen=True, kw_only=True, repr=False)
class Replay(Filmed):
    """A whole dice game. `winner` is None where the highest total is shared."""

    turns: tuple[Turn, ...]

    def _lines(self) -> Iterator[str]:
        yield from (f"Seat {seat} is {name}" for seat, name in enumerate(self.strategies))
        for turn in self.turns:
            yield str(turn)
            yield from (f"    {words} {dice}" for words, dice, _ in turn._steps())

    def _repr_html_(self) -> str:
        page = html.title_html(self._title())
        for turn in self.turns:
            scene = Scene((*(pictures.row(*step) for step in turn._steps()), turn.roll._sets()))
            is_last = turn is self.turns[-1]
            page += html.fold_scene(f"{turn} · total {turn.score}", scene, is_open=is_last)
        return html.page(page)

    def _frames(self, labels: Sequence[str]) -> Iterator[Frame]:
        seats = [pictures.row(f"{label}: 0", Tiles()) for label in labels]
        yield Frame("The start", tuple(seats), (pictures.sets("Sets", Table()),))
        for turn in self.turns:
            seats[turn.seat] = pictures.row(f"{labels[turn.seat]}: {turn.score}", turn.roll.dice)
            throws = tuple(f"{words} {dice}." for words, dice, _ in turn._steps())
            yield Frame(str(turn), tuple(seats), (turn.roll._sets(),), throws, turn.seat)

    def _ending(self) -> str:
        ending = "nobody wins a tie at" if self.winner is None else "wins with"
        return f"{ending} {max(self.scores)}" if self.scores else "unfinished"


def play_again(settings: Settings, index: int) -> tuple[Replay, int]:
    """Return a game, and the fingerprint by which to tell that it went as it did before."""
    positions = tuple(follow(Engine(settings, pauses=True), index))
    replay = FAMILY.replay(positions, settings.seed, index, settings.labels(index))
    return replay, int(positions[-1].state["fingerprint"]) % 2**32


def replay_of(positions: tuple[Position, ...], **common: Any) -> Replay:
    last = positions[-1]
    turns, totals = [], [0] * last.rules.players
    for number in range(last.turns):
        thrown = [places(dice) for dice in last.state["throws"][number].tolist() if dice]
        shown = last.state["shown"][number, : len(thrown)].tolist()
        throws = tuple(Tiles(TILE_OF_CODE[face] for face in faces) for faces in shown)
        seat, roll = number % len(totals), read_roll(throws[-1])
        totals[seat] += roll.points
        turns.append(Turn(number + 1, seat, throws, tuple(thrown[1:]), roll, totals[seat]))
    return Replay(turns=tuple(turns), **common)


FAMILY = Family(Engine, checked, first_position, play_again, replay_of)
