"""The master's trained weights."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.jit import Record


def weights_file(name: str) -> Path:
    """Return the file of the assessor's weights ("danger"), or of the policy for an aim."""
    return Path(__file__).parent / "weights" / f"master_{name}.txt"


@cache
def read_weights(name: str) -> NDArray[np.float32]:
    return np.array(weights_file(name).read_text().split(), np.float32)


def teach(mind: Record, aim: str, policy: NDArray[np.float32], danger: NDArray[np.float32]) -> None:
    """Fill in a MIND record."""
    split = len(mind["gate"]["weights"])
    mind["gate"]["weights"], mind["chooser"]["weights"] = policy[:split], policy[split:]
    mind["assessor"]["weights"], mind["aims_for_score"] = danger, aim == "score"


def prepare_mind(mind: Record, changed: Mapping[str, object]) -> None:
    aim = str(changed.get("aim", "wins"))
    teach(mind, aim, read_weights(aim), read_weights("danger"))
