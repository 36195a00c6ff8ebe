"""The outcome of a run: its tables, and the way back to any game in it."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any, Self, cast

import pandas as pd

from rummisim._base.checks import flag, one_of, whole_number
from rummisim._base.slow_types import Axes
from rummisim._base.version import BEHAVIOR_VERSION
from rummisim.games.families import family_of
from rummisim.games.replays import Replay
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Bot, PlayersLike, Policy, read_lineup
from rummisim.positions.deals import Deal
from rummisim.rules import Rules
from rummisim.runs.sources import InMemory, Source
from rummisim.runs.storage import writer
from rummisim.runs.storage.manifest import TABLES, UnknownStrategy
from rummisim.runs.summaries import Spread, Summary, describe_run, summarize


class _NotRecorded(ValueError, AttributeError):
    """Also an AttributeError, so that hasattr and tab completion keep working."""


class TabledRun(ABC):
    """The tables of a run or a sweep. A sweep's rows begin with the columns of its `cells`."""

    @abstractmethod
    def _whole(self, name: str) -> pd.DataFrame: ...

    @abstractmethod
    def _pieces(self, name: str) -> Iterator[pd.DataFrame]:
        """Return a table chunk by chunk, or raise at once if it was not kept."""

    @abstractmethod
    def _figures(self) -> pd.DataFrame: ...

    @cached_property
    def games(self) -> pd.DataFrame:
        """A row per game.

        Its columns include the `game`'s index, its length in `turns`, whether it was `blocked`, the
        `winner`'s seat, and its `minutes` where every player has a pace.
        """
        return self._whole("games")

    @cached_property
    def players(self) -> pd.DataFrame:
        """A row per game and seat.

        Its columns include the `game`, the `seat`, the player's label as `strategy`, whether it
        `won`, and its `score`.
        """
        return self._whole("players")

    @cached_property
    def turns(self) -> pd.DataFrame:
        """A row per turn, if the run recorded them."""
        return self._whole("turns")

    @cached_property
    def tiles(self) -> pd.DataFrame:
        """A row for each tile that reached a rack, if the run recorded them.

        Its columns are the `game` and `seat`; the `tile`, as "R5" or "J", with its `color` and
        `number`, which a joker lacks; the turn on which it `arrived`, 0 if it was dealt; and the
        turn on which it was `played`, missing if it never was. The discard games add the turn on
        which it was `discarded`. Of two equal tiles, the one that came first leaves first.
        """
        return self._whole("tiles")

    @cached_property
    def moves(self) -> pd.DataFrame:
        """A row per turn that sets the move beside what was possible, if the run recorded them.

        After the `game`, `turn` and `seat` come the count of tiles `played`; `available`, the most
        that could be laid; `sets_apart`; and `easiest`, the fewest sets apart of any play found,
        missing if there was none. `table_tiles` and `had_opened` are as the turn began. Each of
        `rummisim.TECHNIQUES` has a column that says whether the move used it.
        """
        return self._whole("moves")

    def to_csv(
        self, path: str | os.PathLike[str], *, table: str = "games", overwrite: bool = False
    ) -> None:
        """Write one of the tables, or the summary, as CSV, a chunk at a time.

        Text that a spreadsheet would run as a formula gets a leading apostrophe.

        Parameters
        ----------
        path : path
            The file to write. It cannot be one of a saved run's own.
        table : {"games", "players", "turns", "tiles", "moves", "summary"}
            Which table.
        overwrite : bool
            Whether a file that is there may be replaced.
        """
        name = one_of("table", table, (*TABLES, "summary"))
        pieces = [self._figures()] if name == "summary" else self._pieces(name)
        writer.write_csv(path, pieces, overwrite=overwrite)


class Results(TabledRun):
    """What `simulate` and `load` return.

    The tables are yours to sort, filter and add to: the methods always use the run as it was
    played. A large run on disk is read only when you ask for a table, and no method needs it whole.

    Parameters
    ----------
    settings
        What decided the games, as another Results holds it.
    games, players, turns : DataFrame
        The tables. `turns` may be left out.
    """

    def __init__(
        self,
        settings: Settings,
        games: pd.DataFrame,
        players: pd.DataFrame,
        turns: pd.DataFrame | None = None,
    ) -> None:
        tables = {"games": games, "players": players} | ({} if turns is None else {"turns": turns})
        self._tables: Source = InMemory(settings, tables)
        self._settings, self._behavior_version = settings, BEHAVIOR_VERSION

    @classmethod
    def _of(cls, source: Source, behavior_version: int = BEHAVIOR_VERSION) -> Self:
        results = cls.__new__(cls)
        results._tables, results._settings = source, source.settings
        results._behavior_version = behavior_version
        return results

    @property
    def rules(self) -> Rules:
        """The rules of the games."""
        return self._settings.rules

    @property
    def seed(self) -> int:
        """The seed, which with a game's index decides its deal."""
        return self._settings.seed

    @property
    def strategies(self) -> tuple[str, ...]:
        """The label of each seat's player in game 0."""
        return self._settings.labels()

    @property
    def deal(self) -> Deal:
        """The conditions on the deal."""
        return self._settings.deal

    def summary(self) -> Summary:
        """Return the main estimates, each with its 95% interval and sample size."""
        return summarize(self._settings, self._tables.totals)

    def chunks(self) -> Iterator[Self]:
        """Yield the run in order, in parts of up to 131,072 whole games that each fit in memory."""
        self._kept("games")
        for _, tables in self._tables.pieces(self._tables.columns):
            own = {name: table.reset_index(drop=True) for name, table in tables.items()}
            yield self._of(InMemory(self._settings, own), self._behavior_version)

    def replay(self, game: int, *, strategies: PlayersLike | None = None) -> Replay:
        """Play one game again from its seed, or refuse if it would go differently.

        Parameters
        ----------
        game : int
            The game's index.
        strategies : optional
            As you passed them to `simulate`. They are needed after `load` if your own bots played,
            since their code is not saved with a run.
        """
        spans = self._tables.spans
        if not spans:
            raise ValueError("cannot replay: no game has been played yet")
        game = whole_number("game", game, spans[0].start, spans[-1].stop - 1)
        if not any(game in span for span in spans):
            raise ValueError(f"cannot replay: game {game} has not been played yet")
        if self._behavior_version != BEHAVIOR_VERSION:
            raise ValueError(
                f"cannot replay: this run was played under behaviour version "
                f"{self._behavior_version}, and the installed rummisim has version "
                f"{BEHAVIOR_VERSION}, which plays differently"
            )
        settings = self._playable_settings(strategies)
        replay, fingerprint = family_of(self.rules).play_again(settings, game)
        if self._tables.fingerprints(range(game, game + 1)) not in ([], [fingerprint]):
            cause = (
                "a bot has changed, or depends on more than its view of this game"
                if any(isinstance(player, Bot) for player in settings.lineup)
                else "the installed rummisim is not the one that played it"
            )
            raise ValueError(f"cannot replay: game {game} would be played differently; {cause}")
        return cast(Replay, replay)  # the discard games and dice have classes of their own

    def save(self, path: str | os.PathLike[str], *, overwrite: bool = False) -> None:
        """Write the run to a folder, wholly or not at all.

        Parameters
        ----------
        path : path
            The folder. A run already there is replaced if this one contains it. A path that holds
            anything other than a run is always refused.
        overwrite : bool
            Whether a different run may be replaced.
        """
        version, overwrite = self._behavior_version, flag("overwrite", overwrite)
        writer.save(path, self._tables, behavior_version=version, overwrite=overwrite)

    def plot(self, statistic: str | None = None, **options: Any) -> Axes:
        """Draw how a column is spread, and return the axes.

        Parameters
        ----------
        statistic
            Any numeric column of the games or players; by default ``"turns"``.
        **options
            Passed to `rummisim.plots.distribution`, such as `title` and `ax`.
        """
        from rummisim.plots import distribution

        return distribution(self, statistic or "turns", **options)

    def _spread(self, column: str) -> Spread:
        return Spread(self._tables.without_rows(), column)

    def __repr__(self) -> str:
        return f"<Results: {describe_run(self._settings, self._tables.games)}>"

    def _repr_html_(self) -> str:
        parts = ", ".join(f"<code>.{name}</code>" for name in (*self._tables, "summary()"))
        return f"{self.summary()._repr_html_()}<p>{parts}, <code>.plot()</code></p>"

    def _kept(self, name: str) -> str:
        if not self._tables:
            raise _NotRecorded(f"this run kept only totals, and no {name}; use summary()")
        if name not in self._tables:
            raise _NotRecorded(f"this run kept no {name}; pass record_{name}=True to simulate")
        return name

    def _whole(self, name: str) -> pd.DataFrame:
        return self._tables[self._kept(name)].copy(deep=False)

    def _figures(self) -> pd.DataFrame:
        return self.summary()._figures()

    def _pieces(self, name: str) -> Iterator[pd.DataFrame]:
        return (tables[name] for _, tables in self._tables.pieces([self._kept(name)]))

    def _playable_settings(self, strategies: PlayersLike | None) -> Settings:
        played = given = self._settings
        if strategies is not None:
            given = replace(played, players=read_lineup(strategies, self.rules))
        lineup = zip(played.players, map(_stand_in, played.lineup, given.lineup), strict=True)
        return replace(played, players=tuple(replace(each, strategy=new) for each, new in lineup))


def _stand_in(played: Policy, given: Policy) -> Policy:
    """Return who takes the place of `played` in a replay, under the label it had."""
    if isinstance(played, UnknownStrategy):
        raise ValueError(f"cannot replay: the installed rummisim has no strategy {played}")
    if isinstance(played, Bot) and isinstance(given, Bot):
        if given.function is None:
            raise ValueError(
                f"cannot replay: the code of the bot {played} is not saved with a run; "
                "in Python, call replay(game, strategies=...) with the strategies that played"
            )
        return replace(given, name=played.name)
    if given != played:
        raise ValueError(f"cannot replay with {given} where {played} played")
    return given
