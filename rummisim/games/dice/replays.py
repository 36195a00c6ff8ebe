"""One dice game, played again from its seed and kept throw by throw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from rummisim.games.dice.dice_engine import Engine, Position, checked, first_position, follow
from rummisim.games.dice.rolls import TILE_OF_CODE, Roll, places, read_roll
from rummisim.games.engine import Family
from rummisim.games.films import Filmed
from rummisim.games.run_settings import Settings
from rummisim.positions import pictures
from rummisim.tiles import Table, Tiles
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.frames import Frame
from rummisim.tiles.drawing.scene import Scene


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
