"""What a fit counts, in the same way for real games and for simulated ones.

A measure is a sum over a number of trials, such as the draws over the turns with a plain play. A
table of measures has a row for each seat's game, and the columns ("sum", name), ("trials", name).
"""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

# The turns of a seat that has opened, in order within each `sitting`, which is one seat's game.
TURN_COLUMNS = ["sitting", "rack", "jokers", "played", "jokers_played"]
TURN_COLUMNS += ["available", "easiest", "sets_apart"]

SHARES = {
    "plain_again": "passes over a plain play that it passed over the turn before",
    "plain_one": "draws when one tile could simply be laid",
    "plain_more": "draws when there is a plain play, and room for several tiles",
    "one_set": "draws when a play needs one set taken apart",
    "two_sets": "draws when a play needs two sets taken apart",
    "more_sets": "draws when a play needs three or more sets taken apart",
    "on_to_1": "goes on from a plain play to take a set apart",
    "on_to_2": "goes on to take a second set apart",
    "on_to_3": "goes on to take a third set apart",
    "on_to_4": "goes on to take a fourth set apart",
    "single": "lays a single tile when three or more could be laid",
    "left_over": "has a plain play on the turn after it played",
    "joker_draws": "draws with a joker that it could lay",
    "joker_stays": "keeps a joker back from a play",
}
MEANS = {
    "loss": "the points that a loser pays",
    "turns": "the turns in a game",
    "minutes": "the minutes in a game",
}
_MANY_TILES, _MANY_SETS, _DEEPEST = 3, 3, 4


def of_turns(turns: pd.DataFrame) -> pd.DataFrame:
    """Count the shares. Only turns without a joker tell of sight, since one may be kept."""
    played, available, apart = turns["played"], turns["available"], turns["sets_apart"]
    easiest = turns["easiest"].astype(float)
    drew, could, has_joker = played == 0, available > 0, turns["jokers"] > 0
    seen = could & ~has_joker
    plain = seen & (easiest == 0)
    again = (plain & drew).groupby(turns["sitting"]).shift(fill_value=False)
    had_played = (~drew).groupby(turns["sitting"]).shift(fill_value=False)
    events = {
        "plain_again": (drew, plain & again),
        "plain_one": (drew, plain & ~again & (available == 1)),
        "plain_more": (drew, plain & ~again & (available > 1)),
        "one_set": (drew, seen & (easiest == 1)),
        "two_sets": (drew, seen & (easiest == 2)),
        "more_sets": (drew, seen & (easiest >= _MANY_SETS)),
        "single": (played == 1, seen & ~drew & (available >= _MANY_TILES)),
        "left_over": (plain, had_played & ~has_joker),
        "joker_draws": (drew, could & has_joker),
        "joker_stays": (turns["jokers_played"] == 0, has_joker & ~drew & (played < turns["rack"])),
        # These two overlap the shares, and so are predicted but never weighed.
        "plain": (drew, plain),
        "needless": (drew, seen),
    }
    for depth in range(1, _DEEPEST + 1):
        had_begun = seen & ~drew & (easiest < depth) & (apart >= depth - 1)
        events[f"on_to_{depth}"] = (
            apart >= depth,
            had_begun & ((apart >= depth) | (played < available)),
        )
    counted = {("sum", name): hit & trial for name, (hit, trial) in events.items()}
    counted |= {("trials", name): trial for name, (_, trial) in events.items()}
    return pd.DataFrame(counted).astype(float).groupby(turns["sitting"].to_numpy()).sum()


def of_games(**figures: ArrayLike) -> pd.DataFrame:
    """Tabulate means, given each one's value in every game, or NaN."""
    values = pd.DataFrame({name: np.asarray(each, float) for name, each in figures.items()})
    return pd.concat({"sum": values.fillna(0), "trials": values.notna().astype(float)}, axis=1)
