"""The trained weights of the expert and the master."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.jit import Record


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
