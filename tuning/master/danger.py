"""Fitting the assessor to the solver's answers, by Poisson regression."""

from collections.abc import Sequence

import numpy as np

from rummisim._core.rummikub.bots.master.mind import MIND
from tuning.master.classroom import Classroom, Table
from tuning.network import Floats, Network

_EPOCHS = 6
_BATCH = 1024
_RATE = 1e-2


def fit_danger(tables: Sequence[Table], policy: Floats, *, rounds: int, seed: int) -> Floats:
    """Return the assessor's weights, from the games of a student with this policy."""
    rng = np.random.default_rng(seed)
    assessor = Network.like(MIND["assessor"], rng)
    classroom = Classroom(seed)
    classroom.teach("wins", policy, assessor.weights)
    rows = np.concatenate([classroom.examples(table) for _ in range(rounds) for table in tables])
    tiles, dangers = np.ascontiguousarray(rows["tile"]), rows["danger"][:, None] * 100
    for epoch in range(_EPOCHS):
        loss = 0.0
        for batch in np.array_split(rng.permutation(len(rows)), len(rows) // _BATCH + 1):
            ratings = assessor(tiles[batch])
            root = np.sqrt(ratings**2 + 4)
            expected = ((ratings + root) / 2) ** 2
            assessor.descend((expected - dangers[batch]) * 2 / root, _RATE * 0.5**epoch)
            loss += (expected - dangers[batch] * np.log(expected)).sum()
        print(f"{len(rows):,} tiles, epoch {epoch + 1}: loss {loss / len(rows):.4f}", flush=True)
    return assessor.weights
