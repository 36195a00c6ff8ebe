"""How likely is an opening, and how long do players wait for one?"""

import contextlib
from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import pandas as pd

from rummisim.estimates.tallies import Floats
from rummisim.experiments.shared import by_seat
from rummisim.odds import opening_odds
from rummisim.rules import Rules
from rummisim.rules.traits import traits_of
from rummisim.runs.racks import simulate_deals
from rummisim.runs.results import Results
from rummisim.studies._parts import DoesNotApply, Setup

_RACKS, _DEALS = 200_000, 50_000
_MORE_POINTS = (-20, -10, 0, 10, 20, 30)  # than the rules' own
_DRAWS = (0, 1, 2, 4, 6, 8, 12)
_JOKER_LABELS = {None: "any rack", 0: "no joker", 1: "one joker", 2: "two jokers"}
_CHEAP_POINTS, _CHEAP_KINDS = 30, 52


def _check_opening(rules: Rules) -> None:
    if not traits_of(rules).opens:
        raise DoesNotApply("This game has no opening.")
    if rules.starts_opened:
        raise DoesNotApply("These rules ask nothing of a player's first play.")


def _chances(setup: Setup, rules: Rules, size: int) -> Iterator[dict[str, object]]:
    """Yield the chance of holding an opening, by the jokers held: counted if cheap, or sampled."""
    fewest = size - (rules.tiles - rules.jokers)
    is_free = not rules.dealt_jokers and not rules.redeal_pairs
    for jokers, holding in _JOKER_LABELS.items():
        if jokers is not None and not (is_free and fewest <= jokers <= min(rules.jokers, size)):
            continue
        if jokers == 0 and not rules.jokers:
            continue
        row: dict[str, object] = {"statistic": "chance", "rack": holding, "rules": str(rules)}
        if (chance := _counted(setup, rules, size, jokers)) is not None:
            no_interval = dict.fromkeys(("low", "high", "n"), np.nan)
            yield row | {"method": "exact", "value": chance, **no_interval}
        else:
            racks = setup.count(_RACKS)
            found = simulate_deals(
                racks, rules=rules, rack_size=size, jokers=jokers, **setup.running
            )
            yield row | {"method": "simulated", **asdict(found), "seed": setup.seed}


def _counted(setup: Setup, rules: Rules, size: int, jokers: int | None) -> float | None:
    is_small = rules.colors * rules.values <= _CHEAP_KINDS and rules.copies <= 2
    is_cheap = is_small and rules.opening_points <= _CHEAP_POINTS and rules.wrap == "none"
    if is_cheap and setup.share == 1:
        with contextlib.suppress(ValueError):  # too large, or rules that no count describes
            return opening_odds(size, jokers=jokers, rules=rules)
    return None


def thresholds(setup: Setup) -> pd.DataFrame:
    _check_opening(setup.rules)
    own = setup.rules.opening_points
    if not own:
        raise DoesNotApply("This opening needs no points.")
    others = {max(1, own + more): None for more in _MORE_POINTS}
    return pd.DataFrame(
        {"points": points, **row}
        for points in others
        if (rules := setup.changed(opening_points=points))
        for row in _chances(setup, rules, rules.rack_size)
    )


def sizes(setup: Setup) -> pd.DataFrame:
    rules = setup.rules
    _check_opening(rules)
    if not traits_of(rules).has_table:
        raise DoesNotApply("Each turn ends with a discard, so a rack never grows.")
    largest = rules.tiles - (rules.players - 1) * rules.rack_size
    largest = rules.rack_size if rules.redeal_pairs else largest  # only whole deals are redealt
    if rules.max_rounds and rules.draw == "single":
        largest = min(largest, rules.rack_size + rules.max_rounds * rules.draw_count)
    return pd.DataFrame(
        {"tiles": size, **row}
        for more in _DRAWS
        if (size := rules.rack_size + more * rules.draw_count) <= largest
        for row in _chances(setup, rules, size)
    )


def _opening_round(results: Results) -> Floats:
    return np.ceil(by_seat(results, "opening_turn") / results.rules.players)


def _opens_at_once(results: Results) -> Floats:
    return np.asarray(_opening_round(results) == 1, np.float64)


def _never_opens(results: Results) -> Floats:
    return 1.0 * np.isnan(_opening_round(results))


def in_play(setup: Setup) -> pd.DataFrame:
    _check_opening(setup.rules)
    statistics = {
        "opens_at_once": _opens_at_once,
        "opening_round": _opening_round,
        "never_opens": _never_opens,
    }
    return setup.compare({"": {}}, _DEALS, statistic=statistics).estimates.drop(columns="arm")


PARTS = {"thresholds": thresholds, "sizes": sizes, "in_play": in_play}
WITHOUT_PLAYERS = ("thresholds", "sizes")  # the tables that are made once, whoever plays
