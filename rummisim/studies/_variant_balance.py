"""Every preset side by side, one switch at a time, and the search for rules that stop hoarding."""

import warnings
from collections.abc import Iterator
from dataclasses import asdict
from itertools import product
from typing import Any

import pandas as pd
from scipy.special import ndtri

from rummisim._analysis import experiments
from rummisim._analysis.qualities import QUALITIES, Quality, edge_of, measure
from rummisim._analysis.standings import Standings
from rummisim._analysis.tallies import Floats, clustered_mean
from rummisim.comparisons import compare
from rummisim.designs import Designs, design
from rummisim.estimates import UPPER_TAIL
from rummisim.results import Results
from rummisim.rules import PRESETS, Rules
from rummisim.strategies import as_player
from rummisim.studies._parts import HALF_A_POINT, Part, Setup

STRATEGIES = ("casual", "greedy", "expert")

_REFERENCE = "greedy"  # the fastest player: it carries the headline, and is every guest's rival
_EVERY_GAMES_PLAYERS = ("random", "greedy", "expert")
_HEADLINE_GAMES = 64_000  # of each preset
_SLOW_TABLE_GAMES = 6_000  # where every seat is slower than the reference

_CHANGES: dict[str, list[Any]] = {
    "colors": [5],
    "values": [10],
    "copies": [3],
    "jokers": [0, 4],
    "rack_size": [10, 18],
    "redeal_pairs": [3],
    "opening_points": [0, 50],
    "opening_sets": ["single", "run"],
    "opening_jokers": [False],
    "table_on_opening_turn": [True],
    "joker_rule": ["replace", "rack_only", "locked"],
    "joker_penalty": [100],
    "wrap": ["ace_high", "full"],
    "must_play": ["empty_pool", "always"],
    "draw": ["river"],
    "last_round": [True],
    "blocked_winner": ["lowest_value"],
    "blocked_scoring": ["difference"],
    "unopened_penalty": [True],
    "max_disturbed": [0, 2],
    "grid": [True],
}
# The search may also go to extremes. It leaves out the rules that only decide a score.
_SPACE = {
    name: values
    for name, values in _CHANGES.items()
    if name not in ("joker_penalty", "blocked_scoring", "unopened_penalty")
} | {"values": [8, 10], "jokers": [0, 4, 8], "rack_size": [10, 18, 22]}
_HOLDERS = ("hoarder", "hoarder(pool=4, alarm=2)", "minimal")
_RULE_SETS_RETRIED = 2
_TIME_LIMIT_COST = 10  # a time limit makes games slow, so they are this many times fewer


def _thinned(games: int, rules: Rules) -> int:
    """Play fewer of the games that cost several times as much."""
    is_slow = rules.twist or rules.grid or rules.copies > 2 or rules.max_disturbed is not None
    return games // 4 if is_slow else games


def _first_seat_edge(results: Results) -> Floats:
    """Return seat 0's wins less the average seat's, by game."""
    won = experiments.by_seat(results, "won")
    edge: Floats = won[:, 0] - won.mean(axis=1)
    return edge


def _preset_rows(
    setup: Setup, preset: str, strategy: str, qualities: dict[str, Quality], games: int
) -> Iterator[dict[str, object]]:
    rules = Rules.preset(preset)
    games = setup.count(_thinned(games, rules))
    found = measure(qualities, rules, as_player(strategy), games=games, seed=setup.seed)
    source = {"rules": preset, "strategies": strategy, "seed": setup.seed}
    for name, estimate in found.items():
        yield {"preset": preset, "statistic": name, **asdict(estimate), **source}


def _presets(setup: Setup) -> pd.DataFrame:
    """Whole tables of one strategy, in each game that has it."""
    qualities = {name: each for name, each in QUALITIES.items() if each.guest is None}
    qualities["first_seat"] = Quality(lambda results: clustered_mean(_first_seat_edge(results)))
    games = _HEADLINE_GAMES if setup.strategy == _REFERENCE else _SLOW_TABLE_GAMES
    return pd.DataFrame(
        row
        for preset in PRESETS
        if Rules.preset(preset).game == "rummikub" or setup.strategy in _EVERY_GAMES_PLAYERS
        for row in _preset_rows(setup, preset, setup.strategy, qualities, games)
    )


def _guests(setup: Setup) -> pd.DataFrame:
    """One expert, or one hoarder, among reference players."""
    rows: list[dict[str, object]] = []
    for preset in PRESETS:
        names = ("skill", "hoarding") if Rules.preset(preset).game == "rummikub" else ("skill",)
        qualities = {name: QUALITIES[name] for name in names}
        rows += _preset_rows(setup, preset, _REFERENCE, qualities, HALF_A_POINT // 2)
    return pd.DataFrame(rows)


def _variants(rules: Rules) -> dict[str, Rules]:
    """Return the rules that differ from these in one switch."""
    variants = {}
    for name, values in _CHANGES.items():
        for value in values:
            try:
                with warnings.catch_warnings(action="error"):
                    changed = rules.replace(**{name: value})
            except (ValueError, UserWarning):
                continue  # this change means nothing under the reader's own rules
            if changed != rules:
                variants[f"{name}={value}"] = changed
    return variants


def _effects(setup: Setup, deals: int, **options: Any) -> pd.DataFrame:
    """Return each change's paired differences, with intervals that hold for all of them at once."""
    variants, tables = _variants(setup.rules), []
    timed = {arm: each for arm, each in variants.items() if arm.startswith("max_disturbed")}
    untimed = {arm: each for arm, each in variants.items() if arm not in timed}
    for arms, count in ((untimed, deals), (timed, deals // _TIME_LIMIT_COST)):
        if arms:
            arms = {"no change": setup.rules, **arms}
            found = compare(
                arms, deals=setup.count(count), seed=setup.seed, progress=False, **options
            )
            tables.append(found.differences)
    table = pd.concat(tables, ignore_index=True)
    widening = ndtri(1 - (1 - UPPER_TAIL) / len(table)) / ndtri(UPPER_TAIL)  # Bonferroni
    for end in ("low", "high"):
        table[end] = table["value"] + widening * (table[end] - table["value"])
    return table.assign(comparisons=len(table))


def _switches(setup: Setup) -> pd.DataFrame:
    statistics = {
        "turns": "turns",
        "blocked": "blocked",
        "first_seat": _first_seat_edge,
        "comebacks": lambda results: Standings(results).comebacks(),
    }
    deals = HALF_A_POINT if setup.strategy == _REFERENCE else _SLOW_TABLE_GAMES // 2
    return _effects(
        setup, deals, statistic=statistics, strategies=setup.strategy, record_turns=True
    )


def _switches_on_hoarding(setup: Setup) -> pd.DataFrame:
    lineup = ["hoarder", *[_REFERENCE] * (setup.rules.players - 1)]
    return _effects(setup, 2_500, statistic=["won", "score"], strategies=lineup)


def _search(setup: Setup, space: dict[str, list[Any]], changes: int, games: int) -> Designs:
    """Look for rules under which a hoarder wins no more than its share."""
    return design(
        space,
        at_most={"hoarding": 1},
        rules=setup.rules,
        strategy=_REFERENCE,
        max_changes=changes,
        games=setup.count(games),
        seed=setup.seed,
        progress=False,
    )


def _retried(setup: Setup, arms: dict[str, Rules]) -> Iterator[dict[str, object]]:
    """Seat other ways of holding back among other rivals, on deals that no search has seen."""
    qualities = {holder: edge_of(as_player(holder)) for holder in _HOLDERS}
    for (arm, rules), rivals in product(arms.items(), setup.strategies):
        games = HALF_A_POINT // 2 if rivals == _REFERENCE else _SLOW_TABLE_GAMES
        games = setup.count(_thinned(games, rules))
        seed = setup.seed + 2
        source = {"rules": str(rules), "strategies": rivals, "seed": seed}
        found = measure(qualities, rules, as_player(rivals), games=games, seed=seed)
        for holder, edge in found.items():
            yield {"stage": "retried", "arm": arm, "statistic": holder, **asdict(edge), **source}


def _hoarding(setup: Setup) -> pd.DataFrame:
    """The best single changes, the best two without a time limit, and both with other players."""
    untimed = {name: values for name, values in _SPACE.items() if name != "max_disturbed"}
    single, double = _search(setup, _SPACE, 1, 8_000), _search(setup, untimed, 2, 12_000)
    arms = {"no change": setup.rules}
    for found, kept in ((single, 1), (double, _RULE_SETS_RETRIED)):
        arms |= {arm: found.rules[arm] for arm in found.confirmed["arm"].head(kept)}
    return pd.concat(
        [
            single.confirmed.assign(stage="single", tried=len(single.rules)),
            double.confirmed.assign(stage="double", tried=len(double.rules)),
            pd.DataFrame(_retried(setup, arms)),
        ]
    )


PARTS = {
    "presets": Part(_presets),
    "guests": Part(_guests, uses="none"),
    "switches": Part(_switches),
    "switches_on_hoarding": Part(_switches_on_hoarding, uses="none"),
    "hoarding": Part(_hoarding, uses="all"),
}
