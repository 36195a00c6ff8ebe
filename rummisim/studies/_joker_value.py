"""What a joker is worth to the player who is dealt it, and what jokers do to the game."""

import pandas as pd

from rummisim.positions.deals import Deal
from rummisim.rules.traits import traits_of
from rummisim.studies._parts import DoesNotApply, Setup

_DEALS, _BOX_DEALS = 100_000, 20_000
_DEALT, _IN_THE_BOX = (0, 1, 2), (0, 2, 4, 8)


def deals(setup: Setup) -> pd.DataFrame:
    """The same shuffles, with `level` jokers on seat 0's rack."""
    if not traits_of(setup.rules).has_racks:
        raise DoesNotApply("Nothing is dealt in the dice game.")
    if not setup.rules.jokers:
        raise DoesNotApply("These rules have no jokers.")
    arms = {n: deal for n in _DEALT if setup.allows(deal=(deal := Deal(jokers={0: n})))}
    if len(arms) < 2:
        raise DoesNotApply("These rules fix how many jokers a player is dealt.")
    found = setup.compare(arms, _DEALS, statistic=["won", "score"], seat=0)
    gains = found.differences.assign(statistic=found.differences["statistic"] + "_gain")
    return pd.concat([found.estimates, gains], ignore_index=True).rename(columns={"arm": "level"})


def boxes(setup: Setup) -> pd.DataFrame:
    """Ordinary games, with each number of jokers in the box."""
    counts = sorted({setup.rules.jokers, *_IN_THE_BOX})
    arms = {jokers: rules for jokers in counts if (rules := setup.changed(jokers=jokers))}
    if len(arms) < 2:
        raise DoesNotApply("This game cannot be played with another number of jokers.")
    found = setup.compare_rules(arms, _BOX_DEALS, statistic=setup.game_statistics())
    return found.estimates.rename(columns={"arm": "jokers"})


PARTS = {"deals": deals, "boxes": boxes}
