"""The players that a fit considers, and the choice of a few that stand for many.

A candidate is a row of places, one in each list of `SETTINGS`. The rest of it is `family`.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rummisim.estimates import Floats
from rummisim.games.strategies import Strategy

Places = NDArray[np.int64]

SETTINGS: dict[str, Sequence[Any]] = {
    "sets": (1, 2, 3, 4, 6),
    "miss": tuple(step / 20 for step in range(15)),
    "blind": tuple(step / 40 for step in range(17)),
    "blind_turns": (2, 3, 5, 8, 12),
    "joker": ("play", "reserve", "keep"),
    "think_seconds": (7, 10, 14, 20, 28, 40, 56),
}
SHAPE = tuple(map(len, SETTINGS.values()))
FAMILY = {"sets": 3, "miss": 0.35, "blind": 0, "blind_turns": 5, "joker": "play"}
FAMILY |= {"think_seconds": 14}
_POOL = 1200  # candidates, from which a spread is picked
_GOLDEN = (5**0.5 - 1) / 2


@cache
def everyone() -> Places:
    return np.indices(SHAPE).reshape(len(SHAPE), -1).T


def row_of(settings: dict[str, Any]) -> int:
    """Return where in `everyone()` the candidate with these settings stands."""
    places = [values.index(settings[name]) for name, values in SETTINGS.items()]
    return int(np.ravel_multi_index(places, SHAPE))


def column(places: Places, name: str) -> NDArray[Any]:
    """Return one setting of each of these candidates."""
    values: NDArray[Any] = np.array(SETTINGS[name])[places[:, list(SETTINGS).index(name)]]
    return values


def as_strategy(places: Iterable[int]) -> Strategy:
    chosen = {name: SETTINGS[name][place] for name, place in zip(SETTINGS, places, strict=True)}
    if not chosen["blind"]:
        del chosen["blind_turns"]
    return Strategy("family", **chosen)


def spread(weights: Floats, first: Sequence[int]) -> Iterator[Places]:
    """Yield candidates without end, so that each few are spread as the `weights` of all are.

    This is kernel herding (Chen, Welling and Smola, 2010): the next pick is the one most like the
    whole and least like the picks so far. Nothing in it is random.
    """
    steps = np.arange(1, _POOL + 1) * _GOLDEN % 1
    drawn = everyone()[np.searchsorted(np.cumsum(weights), steps * weights.sum())]
    pool = np.vstack([first, drawn])
    likeness = np.ones((len(pool), len(pool)))
    for places in pool.T:
        likeness *= 1 - np.abs(places[:, None] - places) / (2 * max(1, np.ptp(places)))
    typical, crowding, pick = likeness.mean(axis=1), np.zeros(len(pool)), 0
    for count in range(2, len(pool)):
        yield pool[pick]
        crowding += likeness[pick]
        pick = int(np.argmax((typical - crowding / count).round(9)))  # alike on every machine
