"""Whom these rules favour, by seat and by way of playing, and what changing one rule does."""

from typing import Any

import pandas as pd

from rummisim.rules import PRESETS, Rules
from rummisim.rules.traits import traits_of
from rummisim.runs.simulation import simulate
from rummisim.studies._parts import DoesNotApply, Setup, first_seat_edge

_GAMES, _DEALS = 100_000, 20_000
_GUESTS = {"rummikub": ("beginner", "family", "club", "greedy", "hoarder", "expert")}
_GUESTS_ELSEWHERE = ("random", "greedy", "expert")
_OPENING_STEP = 20  # points, either side of the rules' own
_CHANGES: dict[str, tuple[Any, ...]] = {
    "copies": (2, 3),
    "values": (10,),
    "rack_size": (10, 14, 18),
    "opening_sets": ("any", "single"),
    "opening_jokers": (True, False),
    "table_on_opening_turn": (True, False),
    "wrap": ("none", "ace_high", "full"),
    "must_play": ("never", "always"),
    "draw_count": (1, 2),
}


def _check_rivals(rules: Rules) -> None:
    if rules.players == 1:
        raise DoesNotApply("These rules have only one player.")


def overview(setup: Setup) -> pd.DataFrame:
    """A run's summary, with each seat's wins and score."""
    games = setup.count(_GAMES)
    run = simulate(
        games, rules=setup.rules, strategies=setup.strategy, summary_only=True, **setup.running
    )
    return run.summary().estimates


def guests(setup: Setup) -> pd.DataFrame:
    """The fair shares of the wins that one other player takes at this table."""
    _check_rivals(setup.rules)
    names = _GUESTS.get(setup.rules.game, _GUESTS_ELSEWHERE)
    own = (str(setup.strategy), str(setup.strategy.strategy))
    others = [name for name in names if name not in own and setup.allows(strategies=name)]
    table = setup.compare({"": {}}, _DEALS, statistic=others).estimates.drop(columns="arm")
    return table.assign(guest=table["statistic"], statistic="fair_shares", fair=1.0)


def switches(setup: Setup) -> pd.DataFrame:
    """The paired difference that each single change makes."""
    own = setup.rules.opening_points
    usual = (0, 30) if traits_of(setup.rules).has_table else ()
    points = {own - _OPENING_STEP, own + _OPENING_STEP, *usual}
    changes = _CHANGES | {"opening_points": sorted(each for each in points if each >= 0)}
    arms = {
        f"{name}={value}": rules
        for name, values in changes.items()
        for value in values
        if name not in setup.strategy.handicap  # which would override the change
        and (rules := setup.changed(**{name: value})) not in (None, setup.rules)
    }
    if not arms:
        raise DoesNotApply("None of the usual house rules applies to this game.")
    statistics = setup.game_statistics() | {"first_seat": first_seat_edge}
    arms = {"these rules": setup.rules, **arms}
    return setup.compare_rules(arms, _DEALS, statistic=statistics).differences


def presets(setup: Setup) -> pd.DataFrame:
    """Every preset that the strategy plays, whatever the setup's own rules."""
    arms = {name: Rules.preset(name) for name in PRESETS if setup.allows(rules=name)}
    statistics: dict[str, Any] = {
        name: name for name in ("turns", "rounds", "blocked", "comebacks")
    }
    statistics |= {"first_seat": first_seat_edge}
    found = setup.compare_rules(arms, _DEALS, statistic=statistics)
    return found.estimates.rename(columns={"arm": "preset"})


PARTS = {make.__name__: make for make in (overview, guests, switches, presets)}
