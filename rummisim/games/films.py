"""A replay to step through: in a notebook, as a web page, or as an animated GIF."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rummisim._base.checks import flag, number_between, quoted, whole_number
from rummisim._base.files import PathLike, as_path, checked_target, saved
from rummisim._base.slow_types import DataFrame
from rummisim._base.words import printable
from rummisim.rules import Rules, traits_of
from rummisim.tiles.drawing import html
from rummisim.tiles.drawing.frames import Frame, stepper_html

_STAND_IN = "family"  # who plays on for a person or a user's bot


@dataclass(frozen=True, repr=False)
class Film:
    """What `Replay.film` returns. In a notebook it has buttons that need no kernel."""

    _frames: tuple[Frame, ...]
    _title: str
    _note: str
    _start: int | None

    def __repr__(self) -> str:
        return f"<Film: {self._title}>"

    def _repr_html_(self) -> str:
        return stepper_html(self._frames, self._title, self._note, self._start)

    def save(
        self, path: PathLike, *, overwrite: bool = False, dark: bool = False, seconds: float = 1.5
    ) -> Path:
        """Write the film to one file that needs nothing else, and return its path.

        Parameters
        ----------
        path
            A name that ends in .html or .gif.
        overwrite
            Whether to replace a file that is already there.
        dark
            Whether to draw a GIF for a dark page. A web page follows its reader's theme.
        seconds
            How long a GIF shows each turn, from 0.1 to 60.
        """
        file, dark = _checked_target(path, overwrite), flag("dark", dark)
        seconds = number_between("seconds", seconds, 0.1, 60)
        if file.suffix.lower() == ".gif":
            from rummisim.tiles.drawing.gif import gif  # Deferred: it is slow to import.

            content = gif(self._frames, self._title, self._note, dark=dark, seconds=seconds)
        else:
            content = html.document(self._title, self._repr_html_()).encode()
        return saved(file, content)


@dataclass(frozen=True, kw_only=True, repr=False)
class Filmed:
    """What the replay of any game has and can do, once it says what its lines and frames show."""

    game: int
    seed: int
    rules: Rules
    strategies: tuple[str, ...]
    turns: tuple[Any, ...]
    blocked: bool = False
    winner: int | None
    scores: tuple[int, ...]
    _positions: tuple[Any, ...] = field(default=(), compare=False)

    def _ending(self) -> str:
        raise NotImplementedError

    def _lines(self) -> Iterator[str]:
        raise NotImplementedError

    def _name(self) -> str:
        return f"Game {self.game} of seed {self.seed} ({self.rules})"

    def _title(self) -> str:
        who = "" if self.winner is None else f"seat {self.winner} ({self.strategies[self.winner]}) "
        return f"{self._name()}: {who}{self._ending()}"

    def __repr__(self) -> str:
        return f"<Replay: {self._title()}>"

    def __str__(self) -> str:
        scores = [f"Scores: {', '.join(map(str, self.scores))}"] if self.scores else []
        return "\n".join([self._title(), *self._lines(), *scores])

    def _frames(self, labels: Sequence[str]) -> Iterator[Frame]:
        """Yield the deal and then each turn, with these labels on the racks."""
        raise NotImplementedError

    def chances(self, *, stand_in: Any = None, seed: int | None = None) -> DataFrame:
        """Raise ValueError, since only the games with a table to rearrange are played out.

        Parameters
        ----------
        stand_in, seed
            As for the replay of a game of Rummikub.
        """
        raise ValueError(f"chances are played out only on Rummikub's table, not in {self.rules}")

    def film(
        self,
        *,
        chances: bool | DataFrame = True,
        names: Sequence[str] | None = None,
        title: str | None = None,
        turn: int | None = None,
    ) -> Film:
        """Return the game to step through with every rack open, or to `save` for a web page.

        Parameters
        ----------
        chances
            Whether to show everyone's chance of winning, in a game with a table to rearrange. Or
            else what `chances()` returned, to choose its options yourself.
        names
            A name for each seat. By default a rack has its seat's number and strategy.
        title
            The heading. By default it gives the game's index, seed and rules.
        turn
            The turn to open at, where 0 is the deal. It is also the still picture where scripts
            cannot run. By default the film opens at the deal, and the still is the last turn.
        """
        seats = [f"Seat {seat}" for seat in range(self.rules.players)]
        labels = [f"{seat} ({name})" for seat, name in zip(seats, self.strategies, strict=True)]
        if names is not None:
            labels = list(names) if isinstance(names, list | tuple) else []
            if len(labels) != len(seats):
                raise ValueError(f"names must list {len(seats)} names, got {quoted(names)}")
        labels = [" ".join(printable(label).split()) for label in labels]
        called = seats if names is None else labels
        start = None if turn is None else whole_number("turn", turn, 0, len(self.turns))
        frames = [
            frame._replace(title=frame.title.replace(seats[frame.mover], called[frame.mover], 1))
            if frame.mover is not None
            else frame
            for frame in self._frames(labels)
        ]
        if self.scores:
            frames[-1] = frames[-1]._replace(title=f"{frames[-1].title}. {self._outcome(called)}")
        has_table = traits_of(self.rules).has_table
        note = "+ marks a new tile" + ", and ↔ one that moved" * has_table + "."
        table: Any = chances if hasattr(chances, "columns") else None
        if table is None and flag("chances", chances) and has_table:
            table = self.chances(seed=self.seed, stand_in=_STAND_IN)
        if table is not None:
            for now, frame in enumerate(frames):
                frames[now] = frame._replace(chances=_after(table, now, len(seats)))
            note += _method(table)
        return Film(tuple(frames), printable(self._name() if title is None else title), note, start)

    def save(self, path: PathLike, *, overwrite: bool = False, **options: Any) -> Path:
        """Write the game as a web page or an animated GIF, and return the path.

        Parameters
        ----------
        path
            A name that ends in .html or .gif.
        overwrite
            Whether to replace a file that is already there.
        **options
            Those of `film`, such as `names` or `chances=False`.
        """
        _checked_target(path, overwrite)  # before the chances are played out, not after
        return self.film(**options).save(path, overwrite=overwrite)

    def _outcome(self, called: Sequence[str]) -> str:
        who = "Nobody" if self.winner is None else called[self.winner]
        scores = ", ".join(map(str, self.scores))
        return f"{who} wins{' a blocked game' * self.blocked}. Scores: {scores}"


def _after(chances: DataFrame, turn: int, players: int) -> tuple[tuple[float, str], ...]:
    has_columns = {"turn", "seat", "value", "low", "high", "n"} <= set(chances.columns)
    rows = chances[chances["turn"] == turn].sort_values("seat") if has_columns else ()
    if len(rows) != players:
        raise ValueError(f"chances must be this replay's own, with every seat after turn {turn}")
    return tuple(
        (round(value, 3), f"{value:.0%}" + f" ({100 * low:.0f} to {100 * high:.0f})" * (low < high))
        for value, low, high in rows[["value", "low", "high"]].to_numpy().tolist()  # type: ignore[call-overload]
    )


def _method(chances: DataFrame) -> str:
    players = ", ".join(dict.fromkeys(chances.attrs.get("strategies", ())))
    return (
        f" Chances of winning, with 95% intervals, are from {chances['n'].max():,} games played on"
        f"{f' by {players}' * bool(players)} from these racks, with the pool shuffled."
    )


def _checked_target(path: PathLike, overwrite: bool) -> Path:
    file = as_path(path)
    if file.suffix.lower() not in (".html", ".htm", ".gif"):
        raise ValueError(
            f"a replay's file must end in .html or .gif, got {quoted(file.name)}; "
            "for text, save rs.Record.of(replay)"
        )
    return checked_target(file, overwrite)
