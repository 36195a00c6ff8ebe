"""Puzzles: positions to practise on, and the sheet that prints them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self, overload

from rummisim._base.files import PathLike, as_path, checked_target, saved
from rummisim.positions import pictures
from rummisim.positions.notation import TilesLike, parse_tiles
from rummisim.positions.solver import Move, best_move
from rummisim.positions.techniques import DESCRIPTIONS
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.drawn import Drawn
from rummisim.tiles.drawing.scene import Scene

_WHOLE = '<div style="break-inside:avoid;margin-bottom:1.5em">{}</div>'


@dataclass(frozen=True, kw_only=True, repr=False)
class Puzzle(Drawn):
    """A position in which to find a play. It draws itself without the answer.

    Attributes
    ----------
    rack, table, rules, opened
        The position.
    solution
        A `Move` that solves it, which is empty if there is no play.
    least
        The fewest tiles that an answer must lay.
    """

    rack: Tiles
    table: Table
    rules: Rules
    solution: Move
    opened: bool = True
    least: int = 1

    @property
    def techniques(self) -> tuple[str, ...]:
        """The techniques of the solution."""
        return self.solution.techniques

    @property
    def sets_apart(self) -> int:
        """How many sets the solution takes apart."""
        return self.solution.sets_apart

    @property
    def goal(self) -> str:
        """What to do, in a sentence that gives nothing away."""
        if self.least > 1:
            is_all = self.least == len(self.rack)
            return "Go out." if is_all else f"Lay at least {self.least} tiles."
        return f"Find {'a play' if self.opened else 'an opening'}, or say that there is none."

    @cached_property
    def hints(self) -> tuple[str, ...]:
        """Sentences that each tell more, and stop short of the answer."""
        move = self.solution
        if not move:
            return ("Not every position has a play.",)
        change = move._known_change()
        changed = [old for old, fate in enumerate(change.fates) if fate.techniques]
        names = ", ".join(map(change.old_name, change.taken_apart or changed))
        apart = f"{move.sets_apart or 'no'} set{'s' * (move.sets_apart > 1)}"
        tiles = f"{len(move.tiles)} tile{'s' * (len(move.tiles) > 1)}"
        return (
            f"You can lay {tiles}, taking {apart} apart.",
            " ".join(DESCRIPTIONS[name] for name in move.techniques),
            f"Look at {names}." if names else f"Start from your {move.tiles[0]}.",
        )

    def check(self, tiles: TilesLike | Move | None = None) -> bool:
        """Say whether an answer solves the puzzle.

        Parameters
        ----------
        tiles
            The tiles of the rack that you would lay. None at all say that there is no play.
        """
        laid = tiles.tiles if isinstance(tiles, Move) else parse_tiles(tiles, self.rules)
        if lacking := Counter(laid) - Counter(self.rack):
            missing = Tiles(lacking.elements(), cards=self.rules.cards)
            raise ValueError(f"cannot play {laid}: the rack {self.rack} lacks {missing}")
        if not laid or not self.solution:
            return not laid and not self.solution
        if Counter(laid) == Counter(self.solution.tiles):
            return True
        best = best_move(self.rules, laid, self.table, opened=self.opened)
        return len(best.tiles) == len(laid) >= self.least

    def __repr__(self) -> str:
        return f"<Puzzle: rack {self.rack}; table {self.table or 'empty'}>"

    def __str__(self) -> str:
        return f"{self.goal}\n  Table: {self.table or 'empty'}\n  Rack: {self.rack}"

    def _scene(self) -> Scene:
        parts = pictures.sets("Table", self.table), pictures.row("Rack", self.rack)
        return Scene(parts, self.goal)


class Puzzles(Sequence[Puzzle]):
    """What `puzzles` returns: a sequence of `Puzzle`. In a cell, each answer is folded away.

    Parameters
    ----------
    puzzles
        The puzzles, in order.
    seed
        The seed that found them, if they are from simulated games.
    """

    def __init__(self, puzzles: Sequence[Puzzle], seed: int | None = None) -> None:
        self._puzzles, self.seed = tuple(puzzles), seed

    @overload
    def __getitem__(self, index: int) -> Puzzle: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Puzzle | Self:
        if isinstance(index, slice):
            return type(self)(self._puzzles[index], self.seed)
        return self._puzzles[index]

    def __len__(self) -> int:
        return len(self._puzzles)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Puzzles) and self._puzzles == other._puzzles

    def __hash__(self) -> int:
        return hash(self._puzzles)

    def save(self, path: PathLike, *, overwrite: bool = False) -> Path:
        """Write a sheet to print, with the answers on pages of their own, and return its path.

        Parameters
        ----------
        path
            A name that ends in .html.
        overwrite
            Whether a file that is there may be replaced.
        """
        target = checked_sheet(path, overwrite)
        questions = "".join(_WHOLE.format(question) for question, _ in self._pictures())
        answers = "".join(_WHOLE.format(answer) for _, answer in self._pictures())
        body = f"<h1>Puzzles</h1><p>{html.title_html(self.title)}</p>{questions}"
        body += f'<h1 style="break-before:page">Answers</h1>{answers}'
        return saved(target, html.document(self.title, html.page(body)).encode())

    def __repr__(self) -> str:
        return f"<Puzzles: {self.title}>"

    def __str__(self) -> str:
        questions = [f"{number}. {puzzle}" for number, puzzle in enumerate(self, 1)]
        answers = [
            "\n  ".join([f"{number}. {puzzle.solution}", *puzzle.solution.steps])
            for number, puzzle in enumerate(self, 1)
        ]
        return "\n\n".join([self.title, *questions, "Answers", "\n".join(answers)])

    def _repr_html_(self) -> str:
        parts = (
            _WHOLE.format(question + html.fold_html("Answer", answer, is_open=False))
            for question, answer in self._pictures()
        )
        return html.page(html.title_html(self.title) + "".join(parts))

    @property
    def title(self) -> str:
        """How many puzzles these are, of which seed and rules."""
        rules = f" ({self[0].rules})" if self else ""
        seed = "" if self.seed is None else f" of seed {self.seed}"
        return f"{len(self):,} puzzle{'s' * (len(self) != 1)}{seed}{rules}"

    def _pictures(self) -> Iterator[tuple[str, ...]]:
        """Yield each puzzle's question and its answer, numbered."""
        for number, puzzle in enumerate(self, 1):
            scenes = puzzle._scene(), puzzle.solution._scene()
            yield tuple(
                html.scene_html(scene._replace(title=f"{number}. {scene.title}"))
                for scene in scenes
            )


def checked_sheet(path: PathLike, overwrite: bool) -> Path:
    target = as_path(path)
    if target.suffix.lower() not in (".html", ".htm"):
        raise ValueError(
            f"a sheet of puzzles is a web page, so end its name in .html; got {target}"
        )
    return checked_target(target, overwrite)
