"""The designer's tool: from targets and a space of switches to the best rule sets."""

import itertools
import math
import numbers
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import pandas as pd

from rummisim._base.cache_hook import experiment
from rummisim._base.checks import one_of, quoted, warn, whole_number
from rummisim._base.slow_types import Axes
from rummisim.estimates import Estimate
from rummisim.estimates.tidy import Sheet, Tabled, checked_table, rows_of, sheet_of
from rummisim.experiments import shared
from rummisim.experiments.replies import MIN_GAMES, Reply, _hoarding_version, tune
from rummisim.experiments.statistics import QUALITIES, Quality, edge_of, measure_all
from rummisim.games.run_settings import MAX_SEED, checked_seed
from rummisim.games.strategies import STRATEGIES, Player, PlayerLike, one_player
from rummisim.rules import Rules, RulesLike, as_rules, switch_named, traits_of
from rummisim.runs.results import Results
from rummisim.runs.sources import warn_of_fallbacks
from rummisim.runs.tasks import Workforce

MAX_CANDIDATES = 10_000
MAX_GAMES = 1_000_000
MET, UNCLEAR, MISSED = "met", "unclear", "missed"
UNPLAYABLE = "unplayable"
REPLY = "reply"

_VERDICTS = (MET, UNCLEAR, MISSED, UNPLAYABLE)
# The share of games that may block under playable rules. In the discard games an exhausted stock
# is an ordinary end, which Okey 101 reaches in four deals of ten.
_MOST_BLOCKED, _MOST_EXHAUSTED = 0.25, 0.75
_NO_CHANGE = "no change"
_SCREEN_SHARES = (1 / 16, 1 / 4)  # of the games, in each round before the confirmation
_FEWEST_GAMES = 8
_MOST_NOTES = 10
_TUNING_EFFORT = 10  # times `games`, for each finalist's reply
_KEPT_PER_PLACE = 4  # candidates that reach the second round, for each that is confirmed

Bounds = Mapping[str | Callable[[Results], Estimate], float]


@dataclass(frozen=True, repr=False, eq=False)
class Designs(Tabled):
    """What `design` found. Both tables have a row per candidate and target.

    A candidate's `overall` verdict is its worst on any target, or "unplayable" if too many of its
    games block. The column `blocked` has that share, and `games` how many games it rests on.

    Attributes
    ----------
    confirmed : DataFrame
        The finalists on fresh deals, best first.
    screened : DataFrame
        The first look at every candidate.
    rules : dict of str to Rules
        Each candidate's rules, by its label.
    refused : dict of str to str
        Each combination that makes no sense, with the reason.
    failed : dict of str to str
        Each candidate whose games could not be played or measured, with the error.
    replies : dict of str to Reply
        With a target for "reply", the player that was tuned to each finalist.
    """

    confirmed: pd.DataFrame
    screened: pd.DataFrame
    rules: dict[str, Rules]
    refused: dict[str, str]
    failed: dict[str, str] = field(default_factory=dict)
    replies: dict[str, Reply] = field(default_factory=dict)

    @property
    def best(self) -> Rules | None:
        """The smallest change that met every target on fresh deals, if any did."""
        first = self.confirmed.iloc[0]
        return self.rules[first["arm"]] if first["overall"] == MET else None

    def plot(self, statistic: str | None = None, **options: Any) -> Axes:
        """Draw one quality of the confirmed designs with its 95% intervals, and return the axes.

        Parameters
        ----------
        statistic, **options
            As for `Comparison.plot`.
        """
        from rummisim.plots._curves import named

        return named(rows_of(self.confirmed, statistic).drop_duplicates("arm"), "arm", **options)

    def _sheets(self) -> Iterator[Sheet]:
        table = self.confirmed.drop_duplicates(["arm", "statistic"])
        sheet = sheet_of(checked_table(table, "arm", "statistic"), "arm", "statistic")
        verdicts = table.drop_duplicates("arm")["overall"]
        rows = [[*row, verdict] for row, verdict in zip(sheet.rows, verdicts, strict=True)]
        targets = "; ".join(dict.fromkeys(self.confirmed["target"]))
        yield Sheet([*sheet.headings, targets], rows, repr(self).splitlines()[0], sheet.note)

    def __repr__(self) -> str:
        first = self.confirmed.iloc[0]
        shown = self.confirmed[["arm", "target", "value", "low", "high", "n", "verdict"]].copy()
        shown.loc[self.confirmed["overall"] == UNPLAYABLE, "verdict"] = UNPLAYABLE
        heading = (
            f"{len(self.rules):,} rule sets tried with {first['strategies']}; the best, on fresh "
            f"deals (seed {first['seed']}) with 95% intervals"
        )
        return "\n".join([heading, shared.as_text(shown), *self._notes()])

    def _notes(self) -> list[str]:
        looks = pd.concat([self.confirmed, self.screened]).drop_duplicates("arm")
        unplayable = [
            f"Unplayable: {row.arm} ({row.blocked:.0%} of {row.games:,} games block)"
            for row in looks[looks["overall"] == UNPLAYABLE].itertuples()
        ]
        notes = [*unplayable, *(f"Failed: {arm}: {why}" for arm, why in self.failed.items())]
        if more := notes[_MOST_NOTES:]:
            notes[_MOST_NOTES:] = [f"... and {len(more):,} more"]
        advice = "To allow more blocked games, set a target such as at_most={'blocked': 0.8}."
        return notes + [advice] * bool(unplayable)


@experiment
def design(
    switches: Mapping[str, Iterable[Any]],
    *,
    at_most: Bounds | None = None,
    at_least: Bounds | None = None,
    rules: RulesLike = "standard",
    strategy: PlayerLike = "greedy",
    max_changes: int = 2,
    finalists: int = 5,
    games: int = 8_000,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
    executor: Executor | None = None,
) -> Designs:
    """Search for the smallest changes to `rules` that meet some targets.

    Every candidate plays a sixteenth of `games`, and the most promising a quarter. The `finalists`
    then play `games` each on a fresh seed, since the winner of a search owes something to luck.

    Rules under which over a quarter of the games block (three quarters in Okey and its kin) are
    unplayable, and never the best, unless there is a target for "blocked". The search goes on past
    a candidate whose games fail.

    Parameters
    ----------
    switches : dict
        The values that each switch of the rules may take, as in ``{"jokers": [0, 4]}``.
    at_most, at_least : dict, optional
        A bound for each quality. The qualities are the mean length in "turns", "rounds" or
        "minutes"; "long_game", the turns that one game in twenty exceeds; the shares of games
        "blocked" and won by "comebacks"; "lead_change", the share of moves that face a new leader;
        "seat_gap", between the best and the worst seat's share of wins; and "hoarding", "skill" or
        any strategy's name, for the fair shares of wins that one hoarder, expert or such player
        takes. "reply" is the same for a player that `tune` adapts to each finalist, with ten times
        `games`. A function from Results to an Estimate serves too.
    rules : Rules, str or path
        The rules to start from.
    strategy : strategy or Player
        Who fills the table.
    max_changes : int
        The most switches to change at once.
    finalists : int
        How many candidates are confirmed on fresh deals.
    games : int
        How many games a finalist plays.
    seed, threads, progress, executor
        As in `simulate`.

    Examples
    --------
    >>> found = design({"jokers": [0, 4]}, at_most={"turns": 30}, games=800, seed=1)
    >>> found.best
    Rules(jokers=4)
    """
    base, player, seed = as_rules(rules), one_player(strategy), checked_seed(seed)
    targets = [*_targets(at_most, player, sign=1), *_targets(at_least, player, sign=-1)]
    if not targets:
        raise ValueError("give a target, as in at_most={'turns': 40}")
    games = whole_number("games", games, _FEWEST_GAMES, MAX_GAMES)
    finalists = whole_number("finalists", finalists, 1, MAX_CANDIDATES)
    candidates, refused = _candidates(base, switches, max_changes)
    qualities = {target.name: target.quality for target in targets}
    # Blocked games are counted in a run that is played anyway, if possible one without a guest.
    guests = list(dict.fromkeys(quality.guest for quality in qualities.values()))
    watched = replace(QUALITIES["blocked"], guest=None if None in guests else guests[0])
    qualities = {"blocked": watched} | qualities
    workforce = Workforce(threads, executor, progress)
    failed: dict[str, ValueError] = {}
    replies: dict[str, Reply] = {}

    def tried(entrants: list[_Candidate], size: int, seed: int) -> list[_Trial]:
        rule_sets, trials = [each.rules for each in entrants], []
        outcomes = measure_all(qualities, rule_sets, player, size, seed, workforce)
        for each, found in zip(entrants, outcomes, strict=True):
            if isinstance(found, ValueError):
                failed[each.label] = found
            else:
                trials.append(_Trial(each, targets, found, str(player), seed))
        if not trials:
            raise failed[entrants[0].label]
        return trials

    def answered(trial: _Trial) -> _Trial:
        """Put a tuned reply's edge in place of the hoarder's that stood in for it."""
        own, effort = trial.candidate.rules, max(MIN_GAMES, _TUNING_EFFORT * games)
        unused = (seed + 2) % (MAX_SEED + 1)
        reply = tune(player, rules=own, games=effort, seed=unused, threads=threads, progress=False)
        replies[trial.candidate.label] = reply
        edge, quietly = {REPLY: edge_of(reply)}, Workforce(threads, executor, False)
        (found,) = measure_all(edge, [own], player, games, trial.seed, quietly)
        if isinstance(found, ValueError):
            raise found
        return replace(trial, found=trial.found | found)

    glance, look = (max(_FEWEST_GAMES, round(share * games)) for share in _SCREEN_SHARES)
    kept = min(_KEPT_PER_PLACE * finalists, len(candidates))
    total = glance * len(candidates) + look * kept + games * min(finalists, kept)
    with workforce.showing(total * len(guests)):
        screened = sorted(tried(candidates, glance, seed), key=_Trial.promise)
        second = sorted(tried(_field(screened, kept), look, seed), key=_Trial.promise)
        fresh = (seed + 1) % (MAX_SEED + 1)
        finals = tried(_field(second, finalists), games, fresh)
        finals = [answered(trial) for trial in finals] if REPLY in qualities else finals
    confirmed = sorted(finals, key=_Trial.standing)
    warn_of_fallbacks(workforce.fallbacks)
    for label in list(failed)[:1]:
        warn(f"{len(failed):,} of the rule sets failed and were left out; {label}: {failed[label]}")
    reasons = {label: str(error) for label, error in failed.items()}
    by_label = {each.label: each.rules for each in candidates}
    return Designs(_table(confirmed), _table(screened), by_label, refused, reasons, replies)


@dataclass(frozen=True)
class _Target:
    name: str
    quality: Quality
    bound: float
    sign: int  # 1 for at most, -1 for at least

    def __str__(self) -> str:
        return f"{self.name} {'<=' if self.sign > 0 else '>='} {self.bound:g}"

    def excess(self, value: float) -> float:
        """Return how far a value is on the wrong side, as a share of the bound."""
        excess = self.sign * (value - self.bound) / (abs(self.bound) or 1)
        return math.inf if math.isnan(excess) else excess

    def verdict(self, found: Estimate) -> str:
        best, worst = sorted([self.excess(found.low), self.excess(found.high)])
        return MET if worst <= 0 else MISSED if 0 < best < math.inf else UNCLEAR


@dataclass(frozen=True)
class _Candidate:
    label: str
    changes: int
    rules: Rules


@dataclass(frozen=True)
class _Trial:
    candidate: _Candidate
    targets: list[_Target]
    found: dict[str, Estimate]
    strategy: str
    seed: int

    @property
    def verdict(self) -> str:
        asked = any(target.name == "blocked" for target in self.targets)
        most = _MOST_BLOCKED if traits_of(self.candidate.rules).has_table else _MOST_EXHAUSTED
        if not asked and self.found["blocked"].value > most:
            return UNPLAYABLE
        verdicts = (target.verdict(self.found[target.name]) for target in self.targets)
        return max(verdicts, key=_VERDICTS.index)

    def promise(self) -> tuple[float, ...]:
        """Rank by size of change while a candidate may yet succeed, and else by how near it is."""
        missed = max(0, _VERDICTS.index(self.verdict) - _VERDICTS.index(UNCLEAR))
        excess = max(target.excess(self.found[target.name].value) for target in self.targets)
        return missed, 0 if missed else self.candidate.changes, excess

    def standing(self) -> tuple[float, ...]:
        return _VERDICTS.index(self.verdict), *self.promise()


def _field(trials: list[_Trial], places: int) -> list[_Candidate]:
    """Fill the next round's places in order of promise, keeping one for the surest candidate."""
    surest = min(trials, key=_Trial.standing)
    others = [trial for trial in trials if trial is not surest]
    return [trial.candidate for trial in (surest, *others[: places - 1])]


def _table(trials: list[_Trial]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "arm": trial.candidate.label,
            "changes": trial.candidate.changes,
            "statistic": target.name,
            "target": str(target),
            **asdict(trial.found[target.name]),
            "verdict": target.verdict(trial.found[target.name]),
            "overall": trial.verdict,
            "blocked": trial.found["blocked"].value,
            "games": trial.found["blocked"].n,
            "rules": str(trial.candidate.rules),
            "strategies": trial.strategy,
            "seed": trial.seed,
        }
        for trial in trials
        for target in trial.targets
    )


def _targets(bounds: Bounds | None, player: Player, *, sign: int) -> Iterator[_Target]:
    if not isinstance(bounds, Mapping | None):
        raise ValueError(f"targets are a dict such as {{'turns': 40}}, got {quoted(bounds)}")
    for place, (key, bound) in enumerate((bounds or {}).items(), 1):
        if callable(key):
            name, quality = getattr(key, "__name__", "<lambda>"), Quality(key, needs_turns=True)
            name = f"{'at_most' if sign > 0 else 'at_least'} {place}" if "<" in name else name
        elif isinstance(key, str) and "(" in key:
            name, quality = key, edge_of(key)
        elif key == REPLY:
            name, quality = REPLY, edge_of(_hoarding_version(player))
        else:
            name = one_of("quality or strategy", key, (*QUALITIES, REPLY, *STRATEGIES))
            quality = QUALITIES.get(name) or edge_of(name)
        if isinstance(bound, bool) or not isinstance(bound, numbers.Real) or math.isnan(bound):
            raise ValueError(f"the bound for {name} must be a number, got {quoted(bound)}")
        yield _Target(name, quality, float(bound), sign)


def _candidates(
    base: Rules, switches: Mapping[str, Iterable[Any]], max_changes: int
) -> tuple[list[_Candidate], dict[str, str]]:
    options = _options(base, switches)
    most = min(whole_number("max_changes", max_changes, 0, 100), len(options))
    combinations = (
        dict(changes)
        for count in range(most + 1)
        for chosen in itertools.combinations(options, count)
        for changes in itertools.product(*chosen)
    )
    listed = list(itertools.islice(combinations, MAX_CANDIDATES + 1))
    if len(listed) > MAX_CANDIDATES:
        raise ValueError(
            f"that is over {MAX_CANDIDATES:,} rule sets; give fewer switches, or lower max_changes"
        )
    candidates, refused = [], {}
    for changes in listed:
        label = ", ".join(f"{name}={value}" for name, value in changes.items()) or _NO_CHANGE
        try:
            with warnings.catch_warnings(action="error"):  # a switch without effect is no change
                candidates.append(_Candidate(label, len(changes), base.replace(**changes)))
        except (ValueError, UserWarning) as reason:
            refused[label] = str(reason)
    return candidates or [_Candidate(_NO_CHANGE, 0, base)], refused


def _options(base: Rules, switches: Mapping[str, Iterable[Any]]) -> list[list[tuple[str, Any]]]:
    """List each switch's settings that differ from the base's."""
    if not isinstance(switches, Mapping):
        raise ValueError(
            f"switches are a dict such as {{'jokers': [0, 4]}}, got {quoted(switches)}"
        )
    options = []
    for typed, values in switches.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise ValueError(f"give a list of values for {typed}, got {quoted(values)}")
        settings = dict.fromkeys(switch_named(typed, value) for value in values)
        options.append([(name, value) for name, value in settings if value != getattr(base, name)])
    return [settings for settings in options if settings]
