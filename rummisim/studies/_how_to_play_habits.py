"""What the expert does: how its rack changes over a game, and what it picks given a choice."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict

import numpy as np
import pandas as pd

from rummisim._analysis.tallies import Floats, clustered_mean
from rummisim.replays import Replay
from rummisim.results import Results
from rummisim.simulation import simulate
from rummisim.solver import solve
from rummisim.studies._parts import Setup
from rummisim.tiles import JOKER

_EXPERTS = ("expert", "expert(aim=score)")
_ACTIONS = ("holds", "plays some", "plays all")
_SHORT_RACK = 3
_LAST_ROUNDS = 2


def racks(setup: Setup) -> pd.DataFrame:
    """Give a player's rack after each round that the game reaches, and a few habits."""
    rows = []
    for player in ("greedy", *_EXPERTS):
        results = _among_rivals(setup, player, setup.count(4_000), record_turns=True)
        seats, turns = setup.rules.players, results.turns
        own = turns[turns["seat"] == _seat(turns["game"], seats)]
        own = own.assign(round=(own["turn"] - 1) // seats + 1)
        source = _source(setup, player)
        for number, sizes in own.groupby("round")["rack_size"]:
            found = asdict(clustered_mean(sizes))
            rows.append({"statistic": "rack_size", "round": number, **found, **source})
        plays = own[own["played"] > 0].groupby("game")
        for name, values in (
            ("opening_round", plays["round"].first()),
            ("opening_tiles", plays["played"].first()),
            ("going_out_tiles", own.loc[own["rack_size"] == 0, "played"]),
        ):
            rows.append({"statistic": name, **asdict(clustered_mean(values)), **source})
    return pd.DataFrame(rows)


def choices(setup: Setup) -> pd.DataFrame:
    """Give the share of each action by situation, in turns that offer a play but no way out."""
    rows = []
    for player in _EXPERTS:
        games = setup.count(800)
        results = _among_rivals(setup, player, games)
        seen: dict[str, dict[int, list[str]]] = defaultdict(lambda: defaultdict(list))
        for game in range(games):
            seat = _seat(game, setup.rules.players)
            for situation, action in decisions(results.replay(game), seat):
                seen[situation][game].append(action)
        for situation in sorted(seen):
            for action in _ACTIONS:
                found = asdict(clustered_mean(_is_action(list(seen[situation].values()), action)))
                labels = {"statistic": action, "situation": situation}
                rows.append({**labels, **found, **_source(setup, player)})
    return pd.DataFrame(rows)


def decisions(replay: Replay, seat: int) -> Iterator[tuple[str, str]]:
    """Yield the situation and the action for each turn in which `seat` had a choice."""
    rules, table, pool = replay.rules, replay.table, len(replay.pool)
    held, opened = list(replay.racks), list(replay.opened)
    for turn in replay.turns:
        if turn.seat == seat:
            rack = held[seat]
            most = solve(rack, table=table, opened=opened[seat], rules=rules).tiles
            if 0 < len(most) < len(rack):
                if not opened[seat]:
                    plain = [tile for tile in rack if tile != JOKER]
                    can_spare = plain and solve(plain, opened=False, rules=rules)
                    situation = "can open" if can_spare else "can open only with a joker"
                else:
                    rivals = [len(each) for index, each in enumerate(held) if index != seat]
                    situation = _after_opening(pool / rules.players, min(rivals))
                yield situation, _ACTIONS[bool(turn.played) + (len(turn.played) == len(most))]
        held[turn.seat], table, pool = turn.rack, turn.table, turn.pool
        opened[turn.seat] |= bool(turn.played)


def _after_opening(rounds_left: float, shortest_rival: int) -> str:
    if rounds_left == 0:
        return "pool empty"
    if rounds_left <= _LAST_ROUNDS:
        return "pool nearly empty"
    return "rival nearly out" if shortest_rival <= _SHORT_RACK else "mid-game"


def _is_action(by_game: list[list[str]], action: str) -> Floats:
    """Return a row for each game, since the turns of one game are not independent."""
    values = np.full((len(by_game), max(map(len, by_game))), np.nan)
    for row, actions in zip(values, by_game, strict=True):
        row[: len(actions)] = [each == action for each in actions]
    return values


def _lineup(setup: Setup, player: str) -> list[str]:
    return [player, *[setup.strategy] * (setup.rules.players - 1)]


def _among_rivals(setup: Setup, player: str, games: int, *, record_turns: bool = False) -> Results:
    return simulate(
        games,
        rules=setup.rules,
        strategies=_lineup(setup, player),
        seed=setup.seed,
        progress=False,
        record_turns=record_turns,
    )


def _seat(game: int, seats: int) -> int:
    """Return where the first strategy of a rotating lineup sits."""
    return -game % seats


def _source(setup: Setup, player: str) -> dict[str, object]:
    lineup = ", ".join(_lineup(setup, player))
    return {"player": player, "rules": str(setup.rules), "strategies": lineup, "seed": setup.seed}
