"""Measure the master against the expert: head to head, under every preset, and for speed.

Every deal is played in every seat, on a seed that training does not use.
"""

import argparse
import statistics
import time
from typing import Any

import numpy as np
from scipy import stats

import rummisim as rs

SEED = 20_251
QUIET: dict[str, Any] = {"seed": SEED, "threads": 1, "progress": False}
RIVALS = [name for name in rs.STRATEGIES if name not in ("search", "master")]
TABLE_PRESETS = [name for name in rs.PRESETS if rs.Rules.preset(name).game == "rummikub"]
# Games against each rival, where the solver is too slow for the usual number.
_USUAL_GAMES, _GAMES = 240, {"twist": 24, "french": 48, "mso": 60, "double": 96, "xp": 120}


def against_experts(scale: float) -> None:
    for player, players, deals in (
        ("master", 2, 600),
        ("master", 3, 1_500),
        ("master", 4, 4_000),
        ("master(aim=score)", 4, 2_000),
    ):
        rules, deals = rs.Rules(players=players), max(2, int(deals * scale))
        found = rs.tournament([player], against="expert", rules=rules, deals=deals, **QUIET)
        wins, score = found.win_rate(player), found.score(player)
        print(f"{player}, {players} players: wins {wins:.1%}, score {score:+.1f}", flush=True)


def _wins_by_deal(player: str, rival: str, rules: rs.Rules, games: int) -> np.ndarray:
    """Return whether the player won each game. Both players meet the same deals and seats."""
    lineup: list[rs.Player | str] = [
        rs.Player(player, name="tested"),
        *[rival] * (rules.players - 1),
    ]
    rows = rs.simulate(games, rules=rules, strategies=lineup, **QUIET).players
    return np.asarray(rows.loc[rows["strategy"] == "tested", "won"], float)


def _gain(gains: np.ndarray) -> str:
    margin = stats.t.ppf(0.975, len(gains) - 1) * stats.sem(gains)
    return f"{100 * gains.mean():+.1f} ± {100 * margin:.1f}"


def under_presets(scale: float, presets: list[str]) -> None:
    """Print the master's wins less the expert's, in points, on the same games."""
    for preset in presets:
        rules = rs.Rules.preset(preset)
        rounds = int(_GAMES.get(preset, _USUAL_GAMES) * scale) // rules.players
        games = max(1, rounds) * rules.players
        gains = {
            rival: _wins_by_deal("master", rival, rules, games)
            - _wins_by_deal("expert", rival, rules, games)
            for rival in RIVALS
        }
        each = ", ".join(f"{rival} {_gain(gain)}" for rival, gain in gains.items())
        overall = _gain(np.mean(list(gains.values()), axis=0))
        print(f"{preset}, {games} games each: all {overall}; {each}", flush=True)


def _seconds(strategy: str, rules: rs.Rules, games: int) -> float:
    start = time.process_time()
    rs.simulate(games, rules=rules, strategies=strategy, **QUIET)
    return time.process_time() - start


def speed(scale: float) -> None:
    for players, games in ((2, 80), (3, 200), (4, 300)):
        rules, games = rs.Rules(players=players), max(1, int(games * scale))
        times = [[_seconds(name, rules, games) for name in ("expert", "master")] for _ in range(4)]
        ratios = [expert / master for expert, master in times[1:]]  # the first may have compiled
        print(
            f"{players} masters play {statistics.median(ratios):.2f} times as fast as experts "
            f"({min(ratios):.2f} to {max(ratios):.2f}), {games / times[-1][1]:,.0f} games/s",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="+", choices=["experts", "presets", "speed"])
    parser.add_argument("--scale", type=float, default=1.0, help="of the number of games")
    parser.add_argument("--presets", nargs="+", choices=TABLE_PRESETS, default=TABLE_PRESETS)
    options = parser.parse_args()
    if "experts" in options.sections:
        against_experts(options.scale)
    if "speed" in options.sections:
        speed(options.scale)
    if "presets" in options.sections:
        under_presets(options.scale, options.presets)


if __name__ == "__main__":
    main()
