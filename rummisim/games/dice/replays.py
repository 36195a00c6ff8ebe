"""One dice game, played again from its seed and kept throw by throw."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from rummisim.games.dice.dice_engine import Engine
from rummisim.games.dice.dice_position import Position, follow
from rummisim.games.dice.layouts import TILE_OF_CODE
from rummisim.games.dice.rolls import Roll, places, read_roll, sets_html
from rummisim.games.films import Filmed
from rummisim.games.run_settings import Settings
from rummisim.positions.pictures import sections
from rummisim.positions.pictures.html_parts import fold, picture, row
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles
from rummisim.tiles.drawing.frames import Frame


@dataclass(frozen=True, kw_only=True)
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

    game: int
    seed: int
    rules: Rules
    strategies: tuple[str, ...]
    turns: tuple[Turn, ...]
    winner: int | None
    scores: tuple[int, ...]
    blocked: bool = False
    _positions: tuple[Position, ...] = field(default=(), compare=False)

    def __repr__(self) -> str:
        return f"<Replay: {self._title()}>"

    def __str__(self) -> str:
        lines = [self._title()]
        lines += [f"Seat {seat} is {name}" for seat, name in enumerate(self.strategies)]
        for turn in self.turns:
            lines += [str(turn), *(f"    {words} {dice}" for words, dice, _ in turn._steps())]
        lines += [f"Scores: {', '.join(map(str, self.scores))}"] * bool(self.scores)
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        folds = (
            fold(
                f"{turn} · total {turn.score}",
                "".join(row(*step) for step in turn._steps()) + sets_html(turn.roll),
                is_open=turn is self.turns[-1],
            )
            for turn in self.turns
        )
        return picture(self._title(), *folds)

    def _frames(self, labels: Sequence[str]) -> Iterator[Frame]:
        seats = [sections.row(f"{label}: 0", Tiles()) for label in labels]
        yield Frame("The start", tuple(seats), (sections.sets("Sets", Table()),))
        for turn in self.turns:
            seats[turn.seat] = sections.row(f"{labels[turn.seat]}: {turn.score}", turn.roll.dice)
            scored = sections.sets("Sets", Table([*turn.roll.runs, *turn.roll.groups]))
            throws = tuple(f"{words} {dice}." for words, dice, _ in turn._steps())
            yield Frame(str(turn), tuple(seats), (scored,), throws, turn.seat)

    def _title(self) -> str:
        if not self.scores:
            return f"Game {self.game} of seed {self.seed} ({self.rules}): unfinished"
        ending = "nobody wins a tie at"
        if self.winner is not None:
            ending = f"seat {self.winner} ({self.strategies[self.winner]}) wins with"
        return f"Game {self.game} of seed {self.seed} ({self.rules}): {ending} {max(self.scores)}"


def play_again(settings: Settings, index: int) -> tuple[Replay, int]:
    """Return a game, and the fingerprint by which to tell that it went as it did before."""
    positions = tuple(follow(Engine(settings, pauses=True), index))
    replay = replay_of(positions, settings.seed, index, settings.labels(index))
    return replay, int(positions[-1].state["fingerprint"]) % 2**32


def replay_of(
    positions: tuple[Position, ...], seed: int, index: int, strategies: tuple[str, ...]
) -> Replay:
    last = positions[-1]
    turns, totals = [], [0] * last.rules.players
    for number in range(last.turns):
        thrown = [places(dice) for dice in last.state["throws"][number].tolist() if dice]
        shown = last.state["shown"][number, : len(thrown)].tolist()
        throws = tuple(Tiles(TILE_OF_CODE[face] for face in faces) for faces in shown)
        seat, roll = number % len(totals), read_roll(throws[-1])
        totals[seat] += roll.points
        turns.append(
            Turn(
                number=number + 1,
                seat=seat,
                throws=throws,
                rerolled=tuple(thrown[1:]),
                roll=roll,
                score=totals[seat],
            )
        )
    return Replay(
        game=index,
        seed=seed,
        rules=last.rules,
        strategies=strategies,
        turns=tuple(turns),
        winner=last.winner,
        scores=last.scores,
        _positions=positions,
    )
