"""What a joker is worth. Every experiment is made on seat 0, and all arms play the same deals.

A row of each table is one `statistic` of one arm. A statistic ending in `_gain` is a paired
difference from the arm's control.
"""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np
import pandas as pd

from rummisim._analysis.experiments import by_seat, provenance
from rummisim._analysis.tallies import Floats, PairedTally, Tally, clustered_mean
from rummisim.deals import NEVER, Deal, checked_deal
from rummisim.estimates import Estimate
from rummisim.results import Results
from rummisim.rules import Rules
from rummisim.simulation import simulate
from rummisim.studies._parts import HALF_A_POINT, Part, Setup

STRATEGIES = ("casual", "greedy", "keeper", "expert")

_HEADLINE_DEALS = {"greedy": 500_000, "keeper": 60_000}  # each is played with and without a joker
_FAST = ("greedy", "points", "keeper")
_SLOW_DEALS = HALF_A_POINT // 3  # for the other strategies' side questions
_OUTCOMES = ("won", "score")
_PENALTIES = (0, 15, 30, 50, 75, 100, 150, 200)
_COLUMNS = ("statistic", "value", "low", "high", "n", "rules", "strategies", "deal", "seed")

Row = dict[str, object]


@dataclass(frozen=True)
class _Levels:
    """The levels that every strategy plays, and those that only the fast ones add."""

    coarse: tuple[int, ...]
    fine: tuple[int, ...]

    def of(self, setup: Setup) -> list[int]:
        return sorted(self.coarse + self.fine if _is_fast(setup) else self.coarse)


_DRAWS = _Levels((1, 5), (3, 8))
_FEWER_TILES = _Levels((6,), (3, 9))
_MORE_TILES = _Levels((4, 12, 24), (2, 8, 18))
_BOX_JOKERS = _Levels((0, 2, 4, 8), (1, 3, 5, 6, 7))
_ALARMS = _Levels((0, 1, 2), (3, 5))


def paired_gain(values: Floats, control: Floats) -> Estimate:
    """Estimate a difference of means over the games that both played. NaN is left out."""
    games = min(len(values), len(control))
    values, control = values[:games].reshape(games, -1), control[:games].reshape(games, -1)
    tally, baseline = Tally(), Tally()
    tally.add(values)
    baseline.add(control)
    paired = PairedTally(tally, baseline)
    paired.add(values, control)
    return paired.estimate()


def break_even(gains: Mapping[int, Estimate]) -> Estimate:
    """Return the level at which a gain first falls to 0, or infinity if it never does.

    Levels are joined by straight lines. The interval runs from where the gain's lower end falls
    to 0 to where its upper end does.
    """
    levels = sorted(gains)
    value, low, high = (
        _first_zero(levels, [getattr(gains[level], end) for level in levels])
        for end in ("value", "low", "high")
    )
    return Estimate(value, low, high, min(gain.n for gain in gains.values()))


def _first_zero(levels: Sequence[int], heights: Sequence[float]) -> float:
    for index, height in enumerate(heights):
        if height <= 0:
            if index == 0:
                return levels[0]
            return float(np.interp(0, [height, heights[index - 1]], levels[index::-1][:2]))
    return math.inf


def jokers_left(results: Results) -> Floats:
    """Return the jokers on each final rack, as (games, seats). It needs the turns."""
    held = by_seat(results, "dealt_jokers").copy()  # for a seat that never got a turn
    last = results.turns.drop_duplicates(["game", "seat"], keep="last")
    held[last["game"], last["seat"]] = last["rack_jokers"]
    return held


def rescored(results: Results, held: Floats, penalty: int) -> Floats:
    """Return the scores, had the jokers `held` cost `penalty`. Moves and winners stay the same."""
    rules, scores, won = results.rules, by_seat(results, "score"), by_seat(results, "won")
    if rules.scoring != "value":
        return scores
    extra = (penalty - rules.joker_penalty) * held
    if rules.unopened_penalty and not rules.starts_opened:
        extra[np.isnan(by_seat(results, "opening_turn"))] = 0
    if rules.blocked_scoring == "difference":
        extra -= (extra * won).sum(axis=1, keepdims=True)
    paid = np.maximum(extra - scores, 0) * (1 - won)
    return np.asarray(won * paid.sum(axis=1, keepdims=True) - paid)


def _is_fast(setup: Setup) -> bool:
    return setup.strategy.partition("(")[0] in _FAST


def _play(
    setup: Setup, deal: Deal, *, games: int | None = None, holder: str | None = None
) -> Results:
    """Play a whole table of the setup's strategy, or seat a `holder` at 0 and record the turns."""
    return simulate(
        setup.count(games or (HALF_A_POINT if _is_fast(setup) else _SLOW_DEALS)),
        rules=setup.rules,
        strategies=[holder or setup.strategy] + [setup.strategy] * (setup.rules.players - 1),
        rotate=False,
        deal=deal,
        seed=setup.seed,
        progress=False,
        record_turns=holder is not None,
    )


def _can_deal(deal: Deal, rules: Rules) -> bool:
    try:
        checked_deal(deal, rules)
    except ValueError:
        return False
    return True


def _own(results: Results, column: str) -> Floats:
    return by_seat(results, column)[:, 0]


def _rows(results: Results, found: Mapping[str, Estimate], **labels: object) -> Iterator[Row]:
    source = provenance(results._settings)
    for statistic, estimate in found.items():
        yield {**labels, "statistic": statistic, **asdict(estimate), **source}


def _outcomes(arm: Results, control: Results | None) -> dict[str, Estimate]:
    found = {name: clustered_mean(_own(arm, name)) for name in _OUTCOMES}
    found["opens_at_once"] = clustered_mean(_own(arm, "opening_turn") == 1)
    found["pool_ran_out"] = clustered_mean(arm.games["pool_left"] == 0)
    if control is not None:
        for name in _OUTCOMES:
            found[f"{name}_gain"] = paired_gain(_own(arm, name), _own(control, name))
    return found


def _deals(setup: Setup) -> pd.DataFrame:
    """Change seat 0's deal. Unless an experiment has its own, the control is no joker dealt."""
    games = _HEADLINE_DEALS.get(setup.strategy, HALF_A_POINT)
    rows: list[Row] = []
    if _can_deal(Deal(jokers={0: 0}), setup.rules) and _can_deal(Deal(jokers={0: 1}), setup.rules):
        none, one = (_play(setup, Deal(jokers={0: count}), games=games) for count in (0, 1))
        rows = [*_dealt(setup, none, one), *_drawn(setup, none, one), *_tiles(setup, none, one)]
    return pd.DataFrame(rows, columns=["experiment", "level", *_COLUMNS])


def _dealt(setup: Setup, none: Results, one: Results) -> Iterator[Row]:
    yield from _rows(none, _outcomes(none, None), experiment="dealt", level=0)
    yield from _rows(one, _outcomes(one, none), experiment="dealt", level=1)
    if _can_deal(deal := Deal(jokers={0: 2}), setup.rules):
        two = _play(setup, deal)
        yield from _rows(two, _outcomes(two, none), experiment="dealt", level=2)


def _drawn(setup: Setup, none: Results, one: Results) -> Iterator[Row]:
    """The level is the draw that brings the joker, or 0 if dealt. The control leaves it buried."""
    if not _can_deal(deal := Deal(jokers={0: 0}, joker_on_draw={0: NEVER}), setup.rules):
        return
    buried = _play(setup, deal)
    yield from _rows(buried, _outcomes(buried, none), experiment="buried", level=0)
    for draw in (0, *_DRAWS.of(setup)):
        arm = _play(setup, Deal(jokers={0: 0}, joker_on_draw={0: draw})) if draw else one
        found = _outcomes(arm, buried) | gains_on_arrival(arm, buried, draw)
        yield from _rows(arm, found, experiment="drawn", level=draw)


def gains_on_arrival(arm: Results, control: Results, draw: int) -> dict[str, Estimate]:
    """Return how often seat 0 gets as far as this draw, and its gains in those games.

    The two arms are move for move the same until then, so both leave out the same deals.
    """
    found = {"arrives": clustered_mean(_own(arm, "draws") >= draw)}
    for name in _OUTCOMES:
        values, baseline = (
            np.where(_own(each, "draws") >= draw, _own(each, name), np.nan)
            for each in (arm, control)
        )
        found[f"arrived_{name}_gain"] = paired_gain(values, baseline)
    return found


def _tiles(setup: Setup, none: Results, one: Results) -> Iterator[Row]:
    """Trade a joker for tiles both ways: fewer tiles without it, and more tiles with it."""
    usual = setup.rules.rack_size
    for fewer in _FEWER_TILES.of(setup):
        if _can_deal(deal := Deal(jokers={0: 0}, sizes={0: usual - fewer}), setup.rules):
            arm = _play(setup, deal)
            yield from _rows(arm, _outcomes(arm, none), experiment="fewer_tiles", level=fewer)
    gains = {}
    for more in (0, *_MORE_TILES.of(setup)):
        if _can_deal(deal := Deal(jokers={0: 1}, sizes={0: usual + more}), setup.rules):
            arm = _play(setup, deal) if more else one
            found = _outcomes(arm, none)
            gains[more] = found["won_gain"]
            yield from _rows(arm, found, experiment="more_tiles", level=more)
    yield from _rows(one, {"tiles": break_even(gains)}, experiment="worth", level=max(gains))


def _holding(setup: Setup) -> pd.DataFrame:
    """Seat a keeper, dealt a joker, among the strategy. The control is greedy in the same seat."""
    rows: list[Row] = []
    if _can_deal(deal := Deal(jokers={0: 1}), setup.rules):
        spender = _play(setup, deal, holder="greedy")
        baseline = _scores_by_penalty(spender, jokers_left(spender))
        for alarm in _ALARMS.of(setup):
            arm = _play(setup, deal, holder=f"keeper(alarm={alarm})")
            held = jokers_left(arm)
            gains = {
                penalty: paired_gain(scores, baseline[penalty])
                for penalty, scores in _scores_by_penalty(arm, held).items()
            }
            found = _outcomes(arm, spender)
            found |= {"caught": clustered_mean(held[:, 0] > 0), "break_even": break_even(gains)}
            rows += _rows(arm, found, alarm=alarm, penalty=setup.rules.joker_penalty)
            for penalty, gain in gains.items():
                rows += _rows(arm, {"rescored_gain": gain}, alarm=alarm, penalty=penalty)
    return pd.DataFrame(rows, columns=["alarm", "penalty", *_COLUMNS])


def _scores_by_penalty(results: Results, held: Floats) -> dict[int, Floats]:
    return {penalty: rescored(results, held, penalty)[:, 0] for penalty in _PENALTIES}


def _boxes(setup: Setup) -> pd.DataFrame:
    """Watch ordinary games, with each number of jokers in the box."""
    rules, rows = setup.rules, list[Row]()
    for jokers in sorted({rules.jokers, *_BOX_JOKERS.of(setup)}):
        if rules.players * rules.rack_size <= rules.tiles - rules.jokers + jokers:
            results = _play(replace(setup, rules=rules.replace(jokers=jokers)), Deal())
            rows += _rows(results, _observed(results), jokers=jokers)
    return pd.DataFrame(rows, columns=["jokers", *_COLUMNS]).drop(columns="deal")


def _observed(results: Results) -> dict[str, Estimate]:
    """Describe the games, and compare the players who happened to get a joker with the others."""
    found = {
        "turns": clustered_mean(results.games["turns"]),
        "blocked": clustered_mean(results.games["blocked"]),
        "top_score": clustered_mean(by_seat(results, "score").max(axis=1)),
        "opens_at_once": clustered_mean(_own(results, "opening_turn") == 1),
        "starter_won": clustered_mean(_own(results, "won")),
    }
    if not results.rules.jokers:
        return found
    dealt, drawn = by_seat(results, "dealt_jokers"), by_seat(results, "drawn_jokers")
    is_starter = np.arange(results.rules.players) == 0
    groups = {
        "dealt": (dealt == 1, dealt == 0),
        "starter_dealt": (is_starter & (dealt == 1), is_starter & (dealt == 0)),
        "drawn": ((dealt == 0) & (drawn == 1), dealt + drawn == 0),
    }
    for group, sides in groups.items():
        for name in _OUTCOMES:
            lucky, others = (np.where(side, by_seat(results, name), np.nan) for side in sides)
            found[f"{group}_{name}_gain"] = paired_gain(lucky, others)
    for name, side in zip(("lucky_draws", "other_draws"), groups["drawn"], strict=True):
        found[name] = clustered_mean(np.where(side, by_seat(results, "draws"), np.nan))
    return found


PARTS = {"deals": Part(_deals), "holding": Part(_holding), "boxes": Part(_boxes)}
