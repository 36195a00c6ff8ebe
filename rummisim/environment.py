"""The table games as a PettingZoo environment. Install the extra `rummisim[pettingzoo]`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from rummisim._base.checks import one_of, whole_number
from rummisim._core.rummikub.user_moves import MOST_MOVES
from rummisim.games.game import Game
from rummisim.positions.notation import box
from rummisim.positions.solver import Move
from rummisim.rules import RulesLike, as_rules
from rummisim.tiles import Tile

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ImportError as error:
    raise ImportError(
        "the environment needs PettingZoo; run `pip install 'rummisim[pettingzoo]'`"
    ) from error


class Environment(AECEnv):  # type: ignore[misc]
    """Rummikub, or a variant with a table, for agents that take turns.

    The agents are "player_0", "player_1" and so on, by seat. Action 0 draws or passes, and action
    n makes the nth play of `view.candidates()`, so 1 is the largest. `step` also takes a `Move`.
    The only rewards are the final scores.

    An observation has an `action_mask` and a flat `observation`, which holds, in this order:

    - how many of each of `tiles` are on the agent's rack, on the table, and in the river;
    - each seat's number of tiles, and then whether each has opened, from the agent's seat on;
    - the size of the pool;
    - for each action, how many of each of `tiles` it plays.

    Parameters
    ----------
    rules
        A `Rules`, the name of a preset, or a file of rules.
    render_mode
        "ansi" for `render` to return the mover's view as text, "human" to print it, or None.

    Attributes
    ----------
    game
        The `Game` in play, from the first `reset` on.
    tiles
        The box's different tiles, sorted.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "rummisim_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(self, rules: RulesLike = "standard", *, render_mode: str | None = None) -> None:
        super().__init__()
        self.rules = as_rules(rules)
        if self.rules.game != "rummikub":
            raise ValueError(
                f"the environment plays the table games; for {self.rules.game} use Game"
            )
        modes = self.metadata["render_modes"]
        self.render_mode = render_mode and one_of("render_mode", render_mode, modes)
        self.tiles = tuple(sorted(set(box(self.rules))))
        self._columns = {tile: column for column, tile in enumerate(self.tiles)}
        self.possible_agents = [f"player_{seat}" for seat in range(self.rules.players)]
        length = (3 + MOST_MOVES) * len(self.tiles) + 2 * self.rules.players + 1
        self.action_spaces = {agent: spaces.Discrete(MOST_MOVES) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, self.rules.tiles, (length,), np.int16),
                action_mask=spaces.Box(0, 1, (MOST_MOVES,), np.int8),
            )
            for agent in self.possible_agents
        }

    def observation_space(self, agent: str) -> Any:
        """Return the space of an `agent`'s observations."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Any:
        """Return the space of an `agent`'s actions."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Deal a game.

        Parameters
        ----------
        seed
            Deals game 0 of this seed. Without one, the last seed's next game is dealt.
        options
            Not used.
        """
        goes_on = seed is None and hasattr(self, "game")
        seed, index = (self.game.seed, self.game.index + 1) if goes_on else (seed, 0)
        self.game: Game = Game(self.rules, seed=seed, index=index)
        self.agents = self.possible_agents.copy()
        self.rewards, self._cumulative_rewards = (dict.fromkeys(self.agents, 0) for _ in range(2))
        self.terminations, self.truncations = (dict.fromkeys(self.agents, False) for _ in range(2))
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in self.agents}
        self._begin_turn()

    def _begin_turn(self) -> None:
        self.agent_selection = self.possible_agents[self.game.seat]
        self._view = self.game._positions[-1].view()
        moves = [] if self.game.over else self._view.candidates()
        self._moves = {number if move else 0: move for number, move in enumerate(moves, 1)}

    def step(self, action: int | Move | None) -> None:
        """Make the selected agent's move. An illegal one raises ValueError and changes nothing.

        Parameters
        ----------
        action
            A number that the action mask allows, or a `Move`. Once the game is over, None.
        """
        if self.game.over:
            self._was_dead_step(action)
            return
        if not isinstance(action, Move):
            number = whole_number("action", np.asarray(action)[()], 0, MOST_MOVES - 1)
            if number not in self._moves:
                raise ValueError(f"action {number} is masked; choose from {sorted(self._moves)}")
            action = self._moves[number]
        self.game.play(action)
        self._begin_turn()
        if self.game.over:
            self.rewards = dict(zip(self.agents, self.game.scores, strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        """Return what an `agent` sees. Only the one to move has any actions."""
        seat, view = self.possible_agents.index(agent), self._view
        mask = np.zeros(MOST_MOVES, np.int8)
        plays = np.zeros((MOST_MOVES, len(self.tiles)), np.int16)
        for action, move in self._moves.items() if seat == view.seat else ():
            mask[action], plays[action] = 1, self._counts(move.tiles)
        parts = [
            *map(self._counts, (self.game.racks[seat], view.table_tiles, view.river)),
            np.roll(view.rack_sizes, -seat),
            np.roll(view.seats_opened, -seat),
            [view.pool_size],
            plays.ravel(),
        ]
        return {"observation": np.concatenate(parts).astype(np.int16), "action_mask": mask}

    def _counts(self, tiles: Iterable[Tile]) -> NDArray[np.intp]:
        columns = np.array([self._columns[tile] for tile in tiles], np.intp)
        return np.bincount(columns, minlength=len(self.tiles))

    def render(self) -> str | None:
        """Return or print the mover's view, as `render_mode` says."""
        text = repr(self.game if self.game.over else self._view)
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Do nothing, since the environment holds no resources."""
