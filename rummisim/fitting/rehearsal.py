"""Playing a spread of candidates under some rules, to learn what each would leave on record.

For the standard rules with two to four players that has been done ahead, with more games.
"""

import json
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np
import pandas as pd

from rummisim.fitting import candidates, measures
from rummisim.fitting.emulator import Emulator, Sample, emulate
from rummisim.games.settings import checked_settings
from rummisim.rules import Rules
from rummisim.runs.batches import play_runs
from rummisim.runs.results import Results
from rummisim.runs.sources import InMemory
from rummisim.runs.workers import Workforce

STORED = Path(__file__).with_name("emulators.json")
STORED_RULES = tuple(Rules(players=players) for players in (2, 3, 4))
CANDIDATES, GAMES = 120, 100  # where nothing is stored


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
    evenly = np.ones(len(candidates.everyone()))
    chosen = np.array(list(islice(candidates.spread(evenly, candidates.everyone()[0]), players)))
    recorded = ("tiles", "moves") if has_turns else ()
    runs = []
    for number, places in enumerate(chosen):
        player = candidates.as_strategy(places)
        settings = checked_settings(
            rules=rules, strategies=player, seed=seed, rotate=True, deal=None
        )
        runs.append((settings, range(number * games, (number + 1) * games), recorded))
    samples: dict[int, Sample] = {}

    def take(number: int, source: InMemory) -> None:
        run = Results._of(source)
        of_turns = [measures.of_turns(turns_of(run))] if has_turns else []
        samples[number] = Sample.of([of_games(run), *of_turns])

    play_runs(runs, take, workforce)
    return emulate(chosen, [samples[number] for number in range(players)])


def of_games(run: Results) -> pd.DataFrame:
    games, players = run.games, run.players
    racks = players["rack_value"].where(~players["won"]).groupby(players["game"]).mean()
    return measures.of_games(loss=racks, turns=games["turns"], minutes=games["minutes"])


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
    ).loc[moves["had_opened"], measures.TURN_COLUMNS]
