"""What the number of players changes, with the same box of tiles."""

import pandas as pd

from rummisim.rules.traits import traits_of
from rummisim.studies._parts import DoesNotApply, Setup, first_seat_edge

_DEALS = 40_000
_PLAYERS = range(2, 9)
_POOL_EACH = 3  # tiles left to draw for each player, below which a table is not worth dealing


def tables(setup: Setup) -> pd.DataFrame:
    own = setup.rules

    def has_pool(players: int) -> bool:
        return not traits_of(own).has_racks or own.tiles >= players * (own.rack_size + _POOL_EACH)

    counts = (players for players in _PLAYERS if has_pool(players) or players == own.players)
    arms = {players: rules for players in counts if (rules := setup.changed(players=players))}
    if len(arms) < 2:
        raise DoesNotApply("These rules suit no other number of players.")
    statistics = setup.game_statistics() | {"first_seat": first_seat_edge}
    found = setup.compare_rules(arms, _DEALS, statistic=statistics)
    return found.estimates.rename(columns={"arm": "players"})


PARTS = {"tables": tables}
