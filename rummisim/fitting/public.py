"""What has been published about people's games, and which candidates it rules out.

The sources are those of the validation notebook. The bounds were set before any finding was played
with the players that they admit.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from rummisim.estimates import proportion
from rummisim.fitting.rehearsal import stored_emulator

# One person's turns in two duels (AlainDelree/Rummikub on GitHub): draws, and turns with a play.
_LOGGED = {"plain": (24, 65), "one_set": (9, 13), "two_sets": (5, 9), "more_sets": (9, 9)}
_TURNS_PER_OVERSIGHT = 4  # his 24 plain ones concern six tiles, so the turns are not independent
_LOSERS_RACK = (18.0, 28.4)  # the 95% interval of one group's 29 games for three
_STATED_MINUTES = (10, 90)  # the shortest and the longest that any source gives for a game


def bounds() -> dict[tuple[int, str], tuple[float, float]]:
    """Return the range that the evidence allows for a measure at a table of so many players."""
    allowed = {(3, "loss"): _LOSERS_RACK, (4, "minutes"): _STATED_MINUTES}
    for name, (drew, turns) in _LOGGED.items():
        worth = round(turns / _TURNS_PER_OVERSIGHT)
        share = proportion(drew / turns * worth, worth)
        # He may have held a plain tile back on purpose, so those draws only give a ceiling.
        allowed[2, name] = (0.0 if name == "plain" else share.low, share.high)
    return allowed


@cache
def not_ruled_out() -> NDArray[np.bool_]:
    """Say of every candidate whether all its measures lie within the bounds."""
    within = []
    for (players, name), (low, high) in bounds().items():
        predicted = stored_emulator(players).predict(name)
        within.append((low <= predicted) & (predicted <= high))
    found: NDArray[np.bool_] = np.logical_and.reduce(within)
    return found
