"""Giving a view the master's memory and weights."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rummisim._bridge.records import lend_memory
from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub.bots.master.mind import MIND


def weights_file(name: str) -> Path:
    """Return the file of the assessor's weights ("danger"), or of the gate's and chooser's."""
    return Path(__file__).parents[2] / "weights" / f"master_{name}.txt"


@cache
def read_weights(name: str) -> NDArray[np.float32]:
    return np.array(weights_file(name).read_text().split(), np.float32)


def set_weights(mind: Record, policy: NDArray[np.float32], danger: NDArray[np.float32]) -> None:
    split = len(mind["gate"]["weights"])
    mind["gate"]["weights"], mind["chooser"]["weights"] = policy[:split], policy[split:]
    mind["assessor"]["weights"] = danger


def lend_mind(link: Record, aim: str) -> None:
    set_weights(lend_memory(link, MIND), read_weights(aim), read_weights("danger"))
