"""Finding the habits with which a player does best under some rules, against some rivals."""

from collections.abc import Callable
from dataclasses import asdict, dataclass, field, replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from rummisim._base.cache_hook import experiment
from rummisim._base.checks import one_of, whole_number
from rummisim.estimates import Estimate, Floats, Tally, clustered_mean, paired_difference
from rummisim.experiments import shared
from rummisim.games import strategies
from rummisim.games.families import checked_settings
from rummisim.games.rummikub.ladder import HABITS, LADDER, TRAINED, Value
from rummisim.games.run_settings import MAX_SEED, checked_seed
from rummisim.games.strategies import Player, PlayerLike, PlayersLike, Strategy, limits_of
from rummisim.rules import Rules, RulesLike, as_rules, traits_of
from rummisim.runs.simulation import play
from rummisim.runs.tasks import ProgressBar

MIN_GAMES, MAX_GAMES = 1_000, 10_000_000

_COLUMNS = {"wins": "won", "score": "score"}
_ROUNDS = 3  # each changes one habit, or takes up another style
_HEATS = (1, 3, 9)  # a round's best are one in so many of its candidates, heat by heat
_CONFIRMATION = 0.2  # of the games
_ALWAYS = 200  # tiles, to hoard or to hold
_CHOICES: dict[str, tuple[Value, ...]] = {
    "joker": HABITS["joker"].choices,
    "keep_fourth": (False, True),
    "hold": (0, 1, 3, _ALWAYS),
    "hoard": (0, 4, 8, 12, 16, _ALWAYS),
    "alarm": (0, 1, 3, 6),
    "pool": (0, 8, 20),
    "wait": (0, 2, 5),
}
# Habits that pay only together, which one change at a time would never reach.
_STYLES: tuple[dict[str, Value], ...] = (
    {"hoard": _ALWAYS, "alarm": 0},
    {"hoard": _ALWAYS, "alarm": 0, "joker": "keep_from_start"},
    {"hoard": 12, "alarm": 1, "joker": "keep", "hold": _ALWAYS},
    {"joker": "keep", "alarm": 1},
    {"joker": "keep", "keep_fourth": True},
)


@dataclass(frozen=True, init=False, repr=False, eq=False)
class Reply(Strategy):
    """What `tune` found: a `Strategy` like any other, with the evidence for it.

    Its text, `str(reply)`, holds all of its settings, and is accepted wherever a strategy is.

    Parameters
    ----------
    strategy
        The player that was found.
    **evidence
        The attributes below. `tune` gives them.

    Attributes
    ----------
    before, after
        The win rate or mean score, on fresh deals, of the player as given and of the best found.
    gain
        Their difference on those same deals.
    confirmed
        Whether the gain's 95% interval lies above zero. If not, the reply is the player as given.
    tried
        A row for each candidate of each heat of the search. Its best rows owe something to luck.
    """

    before: Estimate = field(compare=False)
    after: Estimate = field(compare=False)
    gain: Estimate = field(compare=False)
    confirmed: bool = field(compare=False)
    tried: pd.DataFrame = field(compare=False)

    def __init__(self, strategy: Strategy, **evidence: Any) -> None:
        for name, value in (vars(strategy) | evidence).items():
            object.__setattr__(self, name, value)


@experiment
def tune(
    strategy: PlayerLike,
    *,
    rules: RulesLike = "standard",
    rivals: PlayersLike | None = None,
    aim: str = "wins",
    games: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    progress: bool | None = None,
) -> Reply:
    """Find better habits for a player, keeping its limits and pace.

    The search changes the habits of `saver` one at a time, and also tries the trained strategies
    within the player's limits. Candidates meet the same deals in every seat in turn, and the poor
    ones are dropped early. The best then plays fresh deals beside the player as given.

    Parameters
    ----------
    strategy
        The built-in player to improve. A `Player` is tuned under its handicap.
    rules
        A `Rules`, a preset's name or a rules file, of any table game.
    rivals
        One strategy for all the other seats, or one for each. By default the player as given.
    aim
        "wins" for the most games won, or "score" for the highest mean score.
    games
        About how many games to play in all, from 1,000 to 10,000,000. The default takes about two
        minutes on two cores: 300,000 for quick players and rules, and fewer for slow ones.
    seed, threads, progress
        As in `simulate`.

    Examples
    --------
    >>> reply = tune("greedy", rules=Rules(players=2), games=3000, seed=1)
    >>> reply.confirmed and reply.after.value > 0.9
    True
    """
    seated, rules, seed = strategies.one_player(strategy), as_rules(rules), checked_seed(seed)
    player = _built_in(seated)
    if not traits_of(rules).has_table:
        raise ValueError(f"tune knows the habits of the table games only, not of {rules.game}")
    shared.check_rivals(rules, "tune")
    given, seats = strategies.read_players(player if rivals is None else rivals), rules.players - 1
    if len(given) not in (1, seats):
        raise ValueError(f"got {len(given)} rivals for {seats} other seats; give one, or one each")
    others = [*given] * (seats // len(given))
    aim = one_of("aim", aim, _COLUMNS)
    if games is None:
        games = _default_games(rules, [seated, *others])
    games = whole_number("games", games, MIN_GAMES, MAX_GAMES)

    def outcomes(seed: int, strategy: Strategy, deals: range) -> Floats:
        """Return what a candidate wins or scores in each game, moving one seat down each time."""
        candidate = replace(seated, strategy=strategy, name="candidate")  # with the same handicap
        settings = checked_settings(rules, [candidate, *others], seed)
        results = play(settings, deals, threads=threads, progress=False)
        bar.update(len(deals))
        by_seat = shared.by_seat(results, _COLUMNS[aim])
        return by_seat[np.arange(len(deals)), -np.array(deals) % rules.players, None]

    with ProgressBar(games, progress) as bar:
        searched = round(games * (1 - _CONFIRMATION))
        best, rows = _search(partial(outcomes, seed), player, searched, aim, rules.players)
        seed, fresh = (seed + 1) % (MAX_SEED + 1), range(round(games * _CONFIRMATION / 2))
        old = outcomes(seed, player, fresh)
        new = old if best == player else outcomes(seed, best, fresh)
    before, after, gain = clustered_mean(old), clustered_mean(new), paired_difference(new, old)
    evidence = {"before": before, "after": after, "gain": gain, "tried": pd.DataFrame(rows)}
    return Reply(best if gain.low > 0 else player, confirmed=bool(gain.low > 0), **evidence)


def _hoarding_version(player: Player) -> Strategy:
    """Return a quick guess at a reply: the player, drawing until it can go out."""
    return _changed(_as_saver(_built_in(player)), _STYLES[0])


def _search(
    outcomes: Callable[[Strategy, range], Floats],
    player: Strategy,
    games: int,
    aim: str,
    seats: int,
) -> tuple[Strategy, list[dict[str, Any]]]:
    """Hold a few rounds of heats. Each heat plays new deals, and a round adds its heats up."""
    best, rows, played = player, [], 0
    habitual = _as_saver(player)
    for number in range(_ROUNDS):
        rivals = [_changed(habitual, {name: each}) for name in _CHOICES for each in _CHOICES[name]]
        if number == 0:
            rivals += [_changed(habitual, style) for style in _STYLES]
            rivals += [Strategy(name, aim=aim, **limits_of(habitual)) for name in TRAINED]
        candidates = list(dict.fromkeys([best, *rivals]))
        tallies = {candidate: Tally() for candidate in candidates}
        for heat, one_in in enumerate(_HEATS):
            ranked = sorted(candidates, key=lambda each: -tallies[each].value if heat else 0)
            candidates = list(dict.fromkeys([best, *ranked[: max(1, len(tallies) // one_in)]]))
            size = max(seats, games // _ROUNDS // len(_HEATS) // len(candidates))
            deals, played = range(played, played + size), played + size
            for each in candidates:
                tallies[each].add(outcomes(each, deals))
                found = asdict(tallies[each].estimate())
                rows.append({"round": number + 1, "heat": heat + 1, "strategy": str(each), **found})
        best = max(candidates, key=lambda each: tallies[each].value)
        savers = [each for each in candidates if _has_habits(each)]
        habitual = max(savers, key=lambda each: tallies[each].value, default=habitual)
    return best, rows


def _built_in(player: Player) -> Strategy:
    strategy = strategies.as_player(player.strategy)
    if not isinstance(strategy, Strategy):
        raise ValueError(f"tune changes the habits of a built-in player, and {strategy} is a bot")
    return strategy


def _has_habits(player: Strategy) -> bool:
    return LADDER[player.name].parameters.keys() >= HABITS.keys()


def _as_saver(player: Strategy) -> Strategy:
    """Return the player, or else one with its limits and habits that can be changed."""
    if _has_habits(player):
        return player
    return Strategy("saver", **{name: HABITS[name].default for name in HABITS}, **limits_of(player))


def _changed(player: Strategy, habits: dict[str, Value]) -> Strategy:
    return Strategy(player.name, **dict(player.parameters) | habits)


def _default_games(rules: Rules, players: list[Player]) -> int:
    """Guess from the rules and players, and not from a timer, so that a seed fixes the reply."""
    is_declared = rules.joker_rule != "free" or rules.max_disturbed is not None
    cost = 20 if rules.twist or rules.grid else 4 if is_declared or rules.wrap != "none" else 1
    strategies = [player.strategy for player in players]
    names = {each.name if isinstance(each, Strategy) else "bot" for each in strategies}
    cost *= 100 if "search" in names else 10 if "bot" in names else 3 if names & {*TRAINED} else 1
    return max(MIN_GAMES, 300_000 // cost // max(1, rules.copies - 1))
