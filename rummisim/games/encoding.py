"""Views as arrays, and numbers as moves, for agents that learn."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rummisim._base.checks import whole_number
from rummisim._core.rummikub.user_moves import MOST_MOVES
from rummisim.games.strategies import Strategy
from rummisim.games.view import View
from rummisim.positions.bridge import conversion
from rummisim.positions.notation import box
from rummisim.positions.solver import Move
from rummisim.rules import Rules, RulesLike, as_rules, check_has_table
from rummisim.tiles import Tile, Tiles

Observation = dict[str, NDArray[Any]]

# Where the candidates are only a sample of the plays, they tend to lack the simple ones.
_PLAIN_FINDERS = [Strategy("greedy", sets=sets) for sets in range(5)]


@dataclass(frozen=True, init=False)
class Encoder:
    """Turns a view into the environment's observation, and its actions into moves.

    Action 0 draws or passes, and action n makes the nth play of `view.candidates()`, so 1 is the
    largest. Any plays that those lack follow, of a player who takes apart at most 0, 1, 2, 3 or 4
    sets. An observation has an `action_mask` and a flat `observation`, which holds in order:

    - how many of each of `tiles` are on the agent's rack, on the table, and in the river;
    - each seat's number of tiles, and then whether each has opened, from the agent's seat on;
    - the size of the pool;
    - for each action, how many of each of `tiles` it plays;
    - in the river game only, for each action, how many of each of `tiles` it takes from the river.

    Parameters
    ----------
    rules
        A `Rules`, the name of a preset, or a file of rules, for a game with a table.

    Examples
    --------
    >>> import rummisim as rs
    >>> encoder = rs.Encoder("standard")
    >>> seen = encoder.observe(rs.Game(seed=1).view())
    >>> seen["observation"].shape, seen["action_mask"].shape
    ((4037,), (73,))
    """

    rules: Rules

    def __init__(self, rules: RulesLike = "standard") -> None:
        object.__setattr__(self, "rules", as_rules(rules))
        check_has_table(self.rules, "the environment", instead="Game")

    @property
    def tiles(self) -> tuple[Tile, ...]:
        """The box's different tiles, sorted."""
        return _shape(self.rules)[0]

    def observe(self, view: View) -> Observation:
        """Return what the environment would show to the player who is to move.

        Parameters
        ----------
        view
            What a bot is given, or `Game.view` returns.
        """
        return self._observation(view, self.moves(view), view.seat, view.rack)

    def moves(self, view: View) -> dict[int, Move]:
        """Return the move of each action that is allowed.

        Parameters
        ----------
        view
            What a bot is given, or `Game.view` returns.
        """
        if not isinstance(view, View) or _shape(view.rules) != _shape(self.rules):
            raise ValueError(
                f"this encoder takes views with the tiles, players and river of {self.rules}; "
                f"got {f'one of {view.rules}' if isinstance(view, View) else type(view).__name__}"
            )
        candidates = view.candidates()
        plays = {(move.tiles, move.taken): move for move in candidates if move}
        for finder in _PLAIN_FINDERS if plays else ():
            if (move := view.ask(finder)) and len(plays) < MOST_MOVES - 1:
                plays.setdefault((move.tiles, move.taken), move)
        moves = dict(enumerate(plays.values(), 1))
        return moves if candidates[-1] else moves | {0: candidates[-1]}

    def action(self, view: View, move: Move) -> int | None:
        """Return the action that plays and takes the same tiles as a move, or None.

        Parameters
        ----------
        view, move
            A view, and a move for it such as ``view.ask("family")``.
        """
        for number, own in self.moves(view).items():
            if (sorted(own.tiles), own.taken) == (sorted(move.tiles), move.taken):
                return number
        return None

    def bot(self, policy: Callable[[Observation], Any]) -> Callable[[View], Move]:
        """Return a bot, for `simulate` or `tournament`, that moves as a trained agent chooses.

        Parameters
        ----------
        policy
            A function from an observation to an action. The bot takes its name.
        """
        if not callable(policy):
            raise ValueError("policy must be a function from an observation to an action")

        def agent(view: View) -> Move:
            moves = self.moves(view)
            return move_for(policy(self._observation(view, moves, view.seat, view.rack)), moves)

        agent.__name__ = getattr(policy, "__name__", agent.__name__)
        return agent

    def _observation(
        self, view: View, moves: Mapping[int, Move], seat: int, rack: Tiles
    ) -> Observation:
        """Return what a seat with this rack sees while the view's player is to move."""
        tiles, _, has_river = _shape(self.rules)
        codes = np.array([conversion.code(tile) for tile in tiles])
        mask = np.zeros(MOST_MOVES, np.int8)
        moved = np.zeros((1 + has_river, MOST_MOVES, len(codes)), np.int16)
        for action, move in moves.items():
            mask[action], moved[0, action] = 1, conversion.pack_bag(move.tiles)[codes]
            if move.taken:
                moved[1, action] = conversion.pack_bag(move.taken)[codes]
        parts = [
            *(conversion.pack_bag(each)[codes] for each in (rack, view.table_tiles, view.river)),
            np.roll(view.rack_sizes, -seat),
            np.roll(view.seats_opened, -seat),
            [view.pool_size],
            moved.ravel(),
        ]
        return {"observation": np.concatenate(parts).astype(np.int16), "action_mask": mask}


def move_for(action: object, moves: Mapping[int, Move]) -> Move:
    """Return the move of an action, which may be a numpy number, or raise if it is masked."""
    number = whole_number("action", np.asarray(action)[()], 0, MOST_MOVES - 1)
    if number not in moves:
        raise ValueError(f"action {number} is masked; choose from {sorted(moves)}")
    return moves[number]


@lru_cache(maxsize=16)
def _shape(rules: Rules) -> tuple[tuple[Tile, ...], int, bool]:
    """Return all that decides the layout of an observation."""
    return tuple(sorted(set(box(rules)))), rules.players, rules.draw == "river"
