"""The players that a fit considers, and predicting from their games what each leaves on record.

A candidate is a row of places, one in each list of `SETTINGS`. The rest of it is `family`. Under
the standard rules for two to four, the candidates' games were played ahead, and in greater number.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from rummisim.estimates import Floats
from rummisim.fitting import evidence
from rummisim.fitting.evidence import MEANS
from rummisim.games.families import checked_settings
from rummisim.games.strategies import Strategy
from rummisim.rules import Rules
from rummisim.runs.batches import play_runs
from rummisim.runs.results import Results
from rummisim.runs.sources import InMemory
from rummisim.runs.tasks import Workforce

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

_SLIPS = 0.01  # no share is quite 0 or 1, since people slip in playing and in writing down
_RIDGE = 1e-4
_DESIGN_EFFECTS = (1, 8)  # how many trials of one game may be worth a single independent one

STORED = Path(__file__).with_name("emulators.json")
STORED_RULES = tuple(Rules(players=players) for players in (2, 3, 4))
CANDIDATES, GAMES = 120, 100  # where nothing is stored


@cache
def everyone() -> Places:
    return np.indices(SHAPE).reshape(len(SHAPE), -1).T


def row_of(settings: dict[str, Any]) -> int:
    """Return where in `everyone()` the candidate with these settings stands."""
    places = [values.index(settings[name]) for name, values in SETTINGS.items()]
    return int(np.ravel_multi_index(places, SHAPE))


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


# Each measure is regressed on the settings, on a scale where its noise hardly depends on its size:
# the arcsine of the root for a share, and the logarithm for a mean.


@dataclass(frozen=True)
class Emulator:
    """For each measure in `names`: regressions for its value and for the logarithm of its noise.

    The noise is the variance of one trial, as a multiple of a coin's for a share and of the squared
    mean for a mean. `errors` is how far the regression misses a candidate's true value.
    """

    names: list[str]
    values: Floats
    noises: Floats
    errors: Floats
    correlations: Floats

    def predict(self, name: str) -> Floats:
        """Return a measure for every candidate."""
        scaled = _all_features() @ self.values[self.names.index(name)]
        if name in MEANS:
            return np.asarray(np.exp(scaled))
        return np.asarray(np.sin(np.clip(scaled, 0, np.pi / 2)) ** 2).clip(_SLIPS, 1 - _SLIPS)

    def noise(self, name: str) -> Floats:
        found: Floats = np.exp(_all_features() @ self.noises[self.names.index(name)])
        return found if name in MEANS else np.clip(found, *_DESIGN_EFFECTS)


@dataclass(frozen=True)
class Sample:
    """One candidate's games: for each measure, and each pair, what a regression needs."""

    values: pd.Series
    trials: pd.Series
    noises: pd.Series
    correlations: pd.DataFrame

    @classmethod
    def of(cls, tables: Sequence[pd.DataFrame]) -> Self:
        """Reduce tables of measures. Those of different tables count as independent."""
        sums, trials = (pd.concat([each[part] for each in tables]) for part in ("sum", "trials"))
        values = sums.sum() / trials.sum()
        residuals = (sums - values * trials).fillna(0)
        products = residuals.T @ residuals
        squares = pd.Series(np.diag(products), values.index)
        is_mean = values.index.isin(MEANS)
        noises = squares / trials.sum() / np.where(is_mean, values**2, values * (1 - values))
        return cls(values, trials.sum(), noises, products / np.sqrt(np.outer(squares, squares)))


def _emulate(candidates: Places, samples: Sequence[Sample]) -> Emulator:
    """Fit the regressions. A measure that these games seldom have is left out."""
    features = _features(candidates)
    values = pd.DataFrame([each.values for each in samples])
    trials = pd.DataFrame([each.trials for each in samples])
    noises = pd.DataFrame([each.noises for each in samples])
    names = [name for name in values if (trials[name] > 0).sum() > 2 * features.shape[1]]
    fits = [_fit(features, name, values[name], trials[name], noises[name]) for name in names]
    correlations = pd.concat(each.correlations for each in samples).groupby(level=0).mean()
    is_share = np.array([name not in MEANS for name in names])  # means may be of different games
    kept = correlations.loc[names, names].fillna(0).to_numpy() * np.outer(is_share, is_share)
    np.fill_diagonal(kept, 1)
    for_values, for_noises, errors = map(np.array, zip(*fits, strict=True))
    return Emulator(names, for_values, for_noises, errors, kept)


def _fit(
    features: Floats, name: str, values: pd.Series, trials: pd.Series, noises: pd.Series
) -> tuple[Floats, Floats, float]:
    known = (trials > 0).to_numpy()
    features, values, trials, noises = features[known], values[known], trials[known], noises[known]
    if name in MEANS:
        scaled, noises = np.log(values.clip(lower=_SLIPS)), noises.fillna(1).clip(lower=_RIDGE)
        variances = noises / trials
    else:
        scaled, noises = np.arcsin(np.sqrt(values)), noises.fillna(1).clip(*_DESIGN_EFFECTS)
        variances = noises / (4 * trials)
    weights = (1 / (variances + variances.median())).to_numpy()
    fitted = _regress(features, scaled.to_numpy(), weights)
    misses = (scaled - features @ fitted) ** 2 * len(scaled) / (len(scaled) - features.shape[1])
    unexplained = max(0.0, float(np.average(misses - variances, weights=weights)))
    imprecision = float(np.average(misses, weights=weights)) * features.shape[1] / len(scaled)
    error = (unexplained + imprecision) ** 0.5
    return fitted, _regress(features, np.log(noises.to_numpy()), weights), error


def _regress(features: Floats, targets: Floats, weights: Floats) -> Floats:
    weighted = features.T * (weights / weights.sum())
    ridge = _RIDGE**2 * np.eye(features.shape[1])
    found: Floats = np.linalg.solve(weighted @ features + ridge, weighted @ targets)
    return found


def _features(candidates: Places) -> Floats:
    chosen = {name: np.array(SETTINGS[name])[candidates[:, n]] for n, name in enumerate(SETTINGS)}
    miss, blind = chosen["miss"], chosen["blind"]
    root = np.sqrt(blind)  # a rare event's arcsine grows as the root of its chance
    lasting = np.log(chosen["blind_turns"] / 5)
    pace = np.log(chosen["think_seconds"] / 14)
    columns = [miss**2, miss * root, miss**2 * root, miss * blind, blind, blind * root]
    columns += [root * lasting, blind * lasting, root * lasting**2, miss * root * lasting]
    columns += [pace, pace**2]
    for name, values in (("sets", SETTINGS["sets"]), ("joker", SETTINGS["joker"][1:])):
        for value in values:
            has = chosen[name] == value
            columns += [has, has * miss, has * root]
    return np.column_stack(columns).astype(np.float64)


@cache
def _all_features() -> Floats:
    return _features(everyone())


@cache
def stored_emulator(players: int) -> Emulator:
    fields = json.loads(STORED.read_text("utf-8"))[str(players)]
    return Emulator(fields.pop("names"), **{name: np.array(each) for name, each in fields.items()})


def emulator_for(rules: Rules, seen: pd.DataFrame, seed: int, workforce: Workforce) -> Emulator:
    """Return an emulator of the measures that were `seen` under some rules."""
    if rules in STORED_RULES:
        return stored_emulator(rules.players)
    has_turns = "plain" in seen["sum"]
    return rehearse(rules, seed, workforce, has_turns=has_turns, players=CANDIDATES, games=GAMES)


def rehearse(
    rules: Rules,
    seed: int,
    workforce: Workforce,
    *,
    has_turns: bool = True,
    players: int,
    games: int,
) -> Emulator:
    """Let so many candidates each fill a table for so many games, on deals of their own."""
    evenly = np.ones(len(everyone()))
    chosen = np.array(list(islice(spread(evenly, everyone()[0]), players)))
    recorded = ("tiles", "moves") if has_turns else ()
    tables = [checked_settings(rules, as_strategy(places), seed) for places in chosen]
    runs = [(each, range(n * games, (n + 1) * games), recorded) for n, each in enumerate(tables)]
    samples: dict[int, Sample] = {}

    def take(number: int, source: InMemory) -> None:
        run = Results._of(source)
        of_turns = [evidence.of_turns(turns_of(run))] if has_turns else []
        samples[number] = Sample.of([of_games(run), *of_turns])

    play_runs(runs, take, workforce)
    return _emulate(chosen, [samples[number] for number in range(players)])


def of_games(run: Results) -> pd.DataFrame:
    games, players = run.games, run.players
    racks = players["rack_value"].where(~players["won"]).groupby(players["game"]).mean()
    return evidence.of_games(loss=racks, turns=games["turns"], minutes=games["minutes"])


def turns_of(run: Results) -> pd.DataFrame:
    """Return the turns that `measures.of_turns` counts, from a run's moves and tiles."""
    moves, tiles, seats = run.moves, run.tiles, run.rules.players
    span = int(moves["turn"].max()) + 2

    def moments(table: pd.DataFrame, turn: str) -> np.ndarray:
        """Place events on one line, where each seat's game has a stretch of its own."""
        when = table[turn].to_numpy(np.int64, na_value=span - 1)
        found: np.ndarray = (table["game"] * seats + table["seat"]).to_numpy(np.int64) * span + when
        return found

    now = moments(moves, "turn")

    def before(which: pd.DataFrame, event: str, turns_later: int = 0) -> np.ndarray:
        return np.asarray(np.sort(moments(which, event)).searchsorted(now + turns_later))

    jokers = tiles[tiles["number"].isna()]
    return moves.assign(
        sitting=now // span,
        rack=before(tiles, "arrived") - before(tiles, "played"),
        jokers=before(jokers, "arrived") - before(jokers, "played"),
        jokers_played=before(jokers, "played", 1) - before(jokers, "played"),
    ).loc[moves["had_opened"], evidence.TURN_COLUMNS]
