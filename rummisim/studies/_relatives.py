"""Okey, Okey 101, American, International and the dice game, with Rummikub beside them.

The study's rules take the place of their own game's preset, and set the table size for all.
"""

from dataclasses import replace
from functools import partial

import pandas as pd

from rummisim.metrics import skill_ladder
from rummisim.rules import Rules
from rummisim.studies._parts import DoesNotApply, Part, Setup, first_seat_edge

STRATEGIES = ("random", "greedy", "expert")

_GAMES = ("rummikub", "okey", "okey101", "american", "international", "dice")
_DEALS, _LADDER_DEALS = 40_000, 5_000


def _of_game(setup: Setup, game: str) -> Setup:
    try:
        rules = (
            setup.rules
            if setup.rules.game == game
            else Rules(game=game, players=setup.rules.players)
        )
        setup.settings(rules=rules)
    except ValueError as error:
        raise DoesNotApply(str(error)) from None
    return replace(setup, rules=rules)


def whole_tables(game: str, setup: Setup) -> pd.DataFrame:
    own = _of_game(setup, game)
    statistics = own.game_statistics() | {"first_seat": first_seat_edge}
    return own.compare({game: {}}, _DEALS, statistic=statistics).estimates.rename(
        columns={"arm": "game"}
    )


def ladder(setup: Setup) -> pd.DataFrame:
    """In each relative, one player of each strategy at a table of the one before."""
    deals = setup.count(_LADDER_DEALS)
    games = {game: _of_game(setup, game).rules for game in _GAMES[1:]}
    return pd.concat(
        skill_ladder(STRATEGIES, rules=rules, deals=deals, **setup.running).assign(game=game)
        for game, rules in games.items()
    )


PARTS = {
    **{game: Part(partial(whole_tables, game)) for game in _GAMES},
    "ladder": Part(ladder, by_strategy=False),
}
