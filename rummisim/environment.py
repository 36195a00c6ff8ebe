"""The table games as a PettingZoo environment. Install the extra `rummisim[pettingzoo]`."""

from typing import Any, ClassVar, cast

import numpy as np

from rummisim._base.checks import one_of
from rummisim.games.encoding import Encoder, Observation, move_for
from rummisim.games.game import Game
from rummisim.games.view import View
from rummisim.positions.solver import Move
from rummisim.rules import RulesLike

try:
    from gymnasium import spaces
    from pettingzoo import AECEnv
except ImportError as error:
    raise ImportError(
        "the environment needs PettingZoo; run `pip install 'rummisim[pettingzoo]'`"
    ) from error


class Environment(AECEnv):  # type: ignore[misc]
    """Rummikub, or a variant with a table, for agents that take turns.

    The agents are "player_0", "player_1" and so on, by seat. `Encoder` describes their actions and
    observations. `step` also takes a `Move`. The only rewards are the final scores.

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
    encoder
        The `Encoder` of its observations and actions.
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
        self.encoder = Encoder(rules)
        self.rules, self.tiles = self.encoder.rules, self.encoder.tiles
        modes = self.metadata["render_modes"]
        self.render_mode = render_mode and one_of("render_mode", render_mode, modes)
        self.possible_agents = [f"player_{seat}" for seat in range(self.rules.players)]
        sample = self.encoder.observe(Game(self.rules, seed=0).view())
        actions = len(sample["action_mask"])
        self.action_spaces = {agent: spaces.Discrete(actions) for agent in self.possible_agents}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=spaces.Box(0, self.rules.tiles, sample["observation"].shape, np.int16),
                action_mask=spaces.Box(0, 1, (actions,), np.int8),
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
        self._view = cast(View, self.game._positions[-1].view())
        self._moves = {} if self.game.over else self.encoder.moves(self._view)

    def step(self, action: int | Move | None) -> None:
        """Make the selected agent's move. An illegal one raises ValueError and changes nothing.

        Parameters
        ----------
        action
            A number that the action mask allows, or a `Move`. For an agent that is terminated or
            truncated, None.
        """
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            # A game cannot go on without one of its seats, so whoever is left is cut short too.
            for agent in self.agents:
                self.truncations[agent] |= not self.terminations[agent]
            self._was_dead_step(action)
            return
        self.game.play(action if isinstance(action, Move) else move_for(action, self._moves))
        self._begin_turn()
        if self.game.over:
            self.rewards = dict(zip(self.agents, self.game.scores, strict=True))
            self.terminations = dict.fromkeys(self.agents, True)
            self._accumulate_rewards()
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> Observation:
        """Return what an `agent` sees. Only the one to move has any actions."""
        seat, view = self.possible_agents.index(agent), self._view
        moves = self._moves if seat == view.seat else {}
        return self.encoder._observation(view, moves, seat, self.game.racks[seat])

    def render(self) -> str | None:
        """Return or print the mover's view, as `render_mode` says."""
        text = repr(self.game if self.game.over else self._view)
        if self.render_mode == "human":
            print(text)
        return text if self.render_mode == "ansi" else None

    def close(self) -> None:
        """Do nothing, since the environment holds no resources."""
