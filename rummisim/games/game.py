"""One game, played a move at a time."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from copy import deepcopy
from html import escape
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from rummisim._base.checks import quoted, whole_number
from rummisim.games.families import checked_settings, family_of
from rummisim.games.rummikub import table_position
from rummisim.games.run_settings import MAX_SEED
from rummisim.games.strategies import PlayersLike
from rummisim.positions.deals import Deal
from rummisim.positions.notation import TableLike, TilesLike
from rummisim.rules import Rules, RulesLike, as_rules, check_has_table
from rummisim.tiles import Table, Tiles

if TYPE_CHECKING:
    from rummisim.games.dice import dice_engine
    from rummisim.games.discards import discard_engine

    Position = table_position.Position | discard_engine.Position | dice_engine.Position

_UNNAMED = "player"


class Game:
    """A game of any preset, which moves on when you give it a move.

    It plays by the same engine as `simulate`, so the same moves lead to the same end. A game can be
    copied and pickled. A pickle is for the version of rummisim that wrote it.

    Parameters
    ----------
    rules
        A `Rules`, the name of a preset, or a file of rules.
    seed, index
        The game gets the deal of `simulate(..., seed=seed)`'s game `index`. Without a seed, one is
        chosen at random and kept as `game.seed`.
    deal
        Conditions on the deal, as for `simulate`.
    players
        Who sits in each seat, given as `simulate`'s strategies are. The game takes their names and
        handicaps; their moves are still yours to make, as with ``view.ask(player)``.

    Attributes
    ----------
    seed, index
        The seed of the deal, and which of that seed's games this is.

    Examples
    --------
    >>> game = Game(seed=1, index=17)
    >>> while not game.over:
    ...     game.play(game.view().ask("greedy"))
    >>> game.scores[game.winner] == max(game.scores)
    True
    """

    def __init__(
        self,
        rules: RulesLike = "standard",
        *,
        seed: int | None = None,
        index: int = 0,
        deal: Deal | None = None,
        players: PlayersLike | None = None,
    ) -> None:
        lineup = "greedy" if players is None else players
        settings = checked_settings(rules, lineup, seed, rotate=False, deal=deal)
        index = whole_number("index", index, 0, MAX_SEED)
        first = family_of(settings.rules).first_position(settings, index)
        self._begin(settings.seed, index, (first,), () if players is None else settings.labels())

    def _begin(
        self, seed: int, index: int, positions: tuple[Position, ...], names: tuple[str, ...] = ()
    ) -> Game:
        self.seed, self.index, self._positions, self._names = seed, index, positions, names
        self._view: Any = None  # the latest that was handed out, for its random stream
        return self

    @classmethod
    def from_position(
        cls,
        racks: Sequence[TilesLike] | Mapping[int, TilesLike],
        *,
        table: TableLike = (),
        pool: TilesLike | None = None,
        opened: Sequence[int] = (),
        seat: int = 0,
        river: TilesLike = (),
        rules: RulesLike = "standard",
        seed: int | None = None,
    ) -> Game:
        """Return a game of Rummikub, or of a variant with a table, that starts from a position.

        Parameters
        ----------
        racks
            The tiles of every seat, in order.
        table
            The sets on the table.
        pool
            The whole pool, in drawing order. Tiles that are then named nowhere take no part,
            though the players count them as unseen. By default the pool is all other tiles,
            shuffled.
        opened
            The seats that have opened.
        seat
            The seat to move, with which every round begins.
        river
            The river from left to right, where the rules have one.
        rules
            A `Rules`, the name of a preset, or a file of rules, with a player for each rack.
        seed
            Decides any shuffle of the pool, and the players' random numbers.

        Examples
        --------
        >>> game = Game.from_position(
        ...     ["R6 K1", "B9"], table="R3-5", pool="O2", opened=[0, 1], seat=1,
        ...     rules=Rules(players=2),
        ... )
        >>> game.play(None)
        >>> game.racks
        (Tiles(R6 K1), Tiles(B9 O2))
        """
        if isinstance(racks, str) or not isinstance(racks, Iterable):
            raise ValueError(
                f"racks must list each seat's tiles, as in ['R1 B2', 'K3']; got {quoted(racks)}"
            )
        rules = as_rules(rules)
        by_seat = dict(racks if isinstance(racks, Mapping) else enumerate(racks))
        check_has_table(rules, "starting in the middle", instead="Game.from_replay, or a Deal")
        if len(by_seat) != rules.players:
            raise ValueError(
                f"got {len(by_seat)} racks for {rules.players} players; give one for each seat, "
                "or rules with that many players"
            )
        deal = Deal(racks=by_seat, table=table, opened=opened)
        settings = checked_settings(rules, "greedy", seed, rotate=False, deal=deal)
        first = table_position.set_position(settings, seat=seat, pool=pool, river=river)
        return cls.__new__(cls)._begin(settings.seed, 0, (first,))

    @classmethod
    def from_replay(cls, replay: Any, turn: int = 1) -> Game:
        """Return a replay's game as it stood before one of its turns.

        Parameters
        ----------
        replay
            What `results.replay(...)` or `game.replay()` returned.
        turn
            The number of the turn that is to be played next, from 1. One more than the last gives
            the game as it ended.
        """
        positions = getattr(replay, "_positions", ())
        if not positions:
            raise ValueError("from_replay takes what results.replay() or game.replay() returns")
        turn = whole_number("turn", turn, 1, len(replay.turns) + 1)
        count = next(n for n, position in enumerate(positions, 1) if position.turns == turn - 1)
        count = len(positions) if turn > len(replay.turns) else count
        # Labels that only tell whose moves were played go on following the moves.
        names = () if replay.strategies == _labels_by_moves(positions) else replay.strategies
        return cls.__new__(cls)._begin(replay.seed, replay.game, positions[:count], names)

    @property
    def rules(self) -> Rules:
        """The rules in play."""
        return self._positions[-1].rules

    @property
    def over(self) -> bool:
        """Whether the game has ended."""
        return self._positions[-1].over

    @property
    def seat(self) -> int:
        """The seat to move, from 0."""
        return self._positions[-1].seat

    @property
    def turn(self) -> int:
        """The number of the turn to be played, counting every player's from 1."""
        return self._positions[-1].turns + 1

    @property
    def winner(self) -> int | None:
        """The winner's seat. It is None while the game goes on, and where nobody wins."""
        return self._positions[-1].winner

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's final score. It is empty while the game goes on."""
        return self._positions[-1].scores

    @property
    def racks(self) -> tuple[Tiles, ...]:
        """Every seat's tiles, which no player sees."""
        return self._positions[-1].racks

    @property
    def table(self) -> Table:
        """The sets on the table."""
        return self._positions[-1].table

    @property
    def pool(self) -> Tiles:
        """The tiles left to draw, in order, which no player sees."""
        return self._positions[-1].pool

    def view(self) -> Any:
        """Return what the seat to move may know: the view that a bot would be given."""
        self._view = self._unfinished().view()
        return self._view

    def play(self, move: Any) -> None:
        """Make a move for the seat to move. An illegal one raises ValueError and changes nothing.

        Parameters
        ----------
        move
            Whatever a bot may return. In Rummikub that is a `Move`, the tiles to play, or None to
            draw or pass. A turn of a discard game takes two moves, and one of dice up to two.
        """
        position = self._unfinished()
        view: Any = self._view or position.view()
        self._positions += (position.after(view, move),)
        self._view = None

    def copy(self) -> Game:
        """Return the same game, to be played on apart from this one."""
        twin = type(self).__new__(type(self))
        twin._begin(self.seed, self.index, self._positions, self._names)
        if self._view is not None:  # with the random numbers that it has given, but the same rules
            twin._view = deepcopy(self._view, {id(self._view.rules): self._view.rules})
        return twin

    __copy__ = copy

    def replay(self) -> Any:
        """Return the turns so far, as `results.replay` does for a simulated game."""
        labels = self._names or _labels_by_moves(self._positions)
        return family_of(self.rules).replay(self._positions, self.seed, self.index, labels)

    def _unfinished(self) -> Position:
        if self._positions[-1].over:
            raise ValueError("the game is over; see game.scores and game.winner")
        return self._positions[-1]

    def __repr__(self) -> str:
        now = f"over, scores {self.scores}" if self.over else f"turn {self.turn}, seat {self.seat}"
        return f"<Game {self.index} of seed {self.seed} ({self.rules}): {now}>"

    def _repr_html_(self) -> str:
        shown = self.replay() if self.over else self._positions[-1].view()
        return shown._repr_html_() if hasattr(shown, "_repr_html_") else escape(repr(shown))


def _labels_by_moves(positions: tuple[Position, ...]) -> tuple[str, ...]:
    """Name each seat after the built-in strategy, if there is one, that made all its moves."""
    movers: list[set[str]] = [set() for _ in range(positions[0].rules.players)]
    for before, after in pairwise(positions):
        movers[before.seat].add(str(after.mover or _UNNAMED))
    return tuple(names.pop() if len(names) == 1 else _UNNAMED for names in movers)
