"""Readying a game for some rules, and a view for each kind of built-in player.

A view's `player` is a link to a bot and its memory, as its solver's `link` is to a solver.
"""

from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub.bots import expert, river, simple
from rummisim._core.rummikub.view import VIEW
from rummisim.positions.bridge.memory import install, keeps_layout
from rummisim.positions.bridge.solvers import are_binding, prepare_limits, prepare_solver
from rummisim.rules import Rules

Values = Mapping[str, Any]  # of all a strategy's parameters
# Given a view and its bot's memory, readies both and says whether the game must keep up its layout.
Prepare = Callable[[Record, Record, Values, Rules], bool]


def prepare_game(game: Record, rules: Rules) -> None:
    """Ready a new GAME record."""
    prepare_solver(game, rules)
    game["tracks_layout"] = keeps_layout(rules)
    if rules.must_play != "never" or rules.rack_limit:
        install(game["obliged_player"], simple.minimal, simple.MINIMAL, VIEW)
    if rules.draw == "river":
        install(game["tile_keeper"], river.keep_better_tile, river.TILE_KEEPER, VIEW)


def prepare_user(view: Record, rules: Rules) -> bool:
    """Ready a new view for a user's moves. Say whether the game must keep up its layout."""
    view["is_users"] = view["is_judged"] = view["reads_history"] = True
    return prepare_limits(view, {}, rules)


def prepare_plain(view: Record, memory: Record, values: Values, rules: Rules) -> bool:
    _add_river(view["player"], rules)
    return prepare_limits(view, values, rules)


def prepare_casual(view: Record, memory: Record, values: Values, rules: Rules) -> bool:
    """Its kernel picks up `sets` by itself, unless another limit calls for the limited solver."""
    others = {**values, "sets": None}
    prepare_plain(view, memory, values if are_binding(others, rules) else others, rules)
    return True


def prepare_expert(view: Record, memory: Record, values: Values, rules: Rules) -> bool:
    memory["weights"] = read_weights("expert", values["aim"])
    return prepare_plain(view, memory, values, rules)


def prepare_master(view: Record, memory: Record, values: Values, rules: Rules) -> bool:
    aim = values["aim"]
    teach(memory, aim, read_weights("master", aim), read_weights("master", "danger"))
    return prepare_plain(view, memory, values, rules)


def prepare_search(view: Record, memory: Record, values: Values, rules: Rules) -> bool:
    weights = memory["expert"]["weights"] = read_weights("expert", values["aim"])
    prepare_game(memory["game"], rules)
    prepare_solver(memory["imagined"], rules)
    if rules.draw == "river":
        install(memory["river"], expert.expert, expert.EXPERT, VIEW)["weights"] = weights
        _add_river(memory["river"], rules)
    return prepare_limits(view, values, rules)


def _add_river(link: Record, rules: Rules) -> None:
    """In the river game, put the bot that weighs the river in front of a link's."""
    if rules.draw == "river":
        player = link.copy()
        install(link, river.weigh_river, river.WEIGHER, VIEW)["player"] = player


def weights_file(player: str, name: str) -> Path:
    """Return the file of a player's weights for an aim, or of the master's for "danger"."""
    return Path(__file__).parent / "weights" / f"{player}_{name}.txt"


@cache
def read_weights(player: str, name: str) -> NDArray[np.floating]:
    kind = np.float32 if player == "master" else np.float64
    return np.array(weights_file(player, name).read_text().split(), kind)


def teach(
    mind: Record, aim: str, policy: NDArray[np.floating], danger: NDArray[np.floating]
) -> None:
    """Fill in the master's MIND record."""
    split = len(mind["gate"]["weights"])
    mind["gate"]["weights"], mind["chooser"]["weights"] = policy[:split], policy[split:]
    mind["assessor"]["weights"], mind["aims_for_score"] = danger, aim == "score"
