"""How often the intervals of `ratings` cover the truth, and how its sheets' totals are told apart.

python -m benchmarks.ratings [--clubs 200] [--tournaments 50]

Prints Markdown. A club's players win in proportion to known strengths, at tables of two to four.
"""

import argparse
from collections import Counter

import numpy as np
import pandas as pd

import rummisim as rs
from rummisim.estimates import Floats
from rummisim.records.score_sheets import read_sheet

CLUBS = {
    "four equals": [1.0] * 4,
    "one twice as strong as five": [2.0, *[1.0] * 5],
    "eight, from a third to three times": np.geomspace(3, 1 / 3, 8).tolist(),
}
BOTS = ["greedy", "greedy(wait=3)", "greedy(wait=6)"]


def sheet(strengths: Floats, games: int, random: np.random.Generator) -> pd.DataFrame:
    """Return signed scores. Players tend to sit with those of their own strength."""
    scores, count = np.full((games, len(strengths)), np.nan), len(strengths)
    for row in scores:
        nearness = np.abs(np.arange(count) - random.uniform(-1, count)) + random.gumbel(0, 2, count)
        table = nearness.argsort()[: min(count, random.choice([2, 3, 4, 4]))]
        winner = random.choice(table, p=strengths[table] / strengths[table].sum())
        row[table] = -np.ceil(random.gamma(2, 12, len(table)))
        row[winner] -= np.nansum(row)
    return pd.DataFrame(scores, columns=[f"P{place}" for place in range(count)])


def club(strengths: Floats, games: int, random: np.random.Generator) -> pd.DataFrame:
    """Return a simulated club's estimates, with whether each interval `covers` the truth."""
    found = rs.ratings(sheet(strengths, games, random), running=False)
    rows = found.estimates
    own = strengths[rows["player"].str[1:].astype(int)]
    rivals = [np.average(np.delete(own, at), weights=rows["n"].drop(at)) for at in rows.index]
    truth = found.seats * own / (own + (found.seats - 1) * np.array(rivals))
    return rows.assign(covers=(rows["low"] <= truth) & (truth <= rows["high"]), strength=own)


def _clubs(count: int, random: np.random.Generator) -> None:
    print("| Club | Games | Covered | Least for one player |\n|---|---|---|---|")
    for name, strengths in CLUBS.items():
        for games in (20, 200):
            rows = pd.concat(club(np.array(strengths), games, random) for _ in range(count))
            least = rows.groupby("player")["covers"].mean().min()
            print(f"| {name} | {games} | {rows['covers'].mean():.0%} | {least:.0%} |")
    rows = pd.concat(
        club(np.exp(random.normal(0, 0.5, 5)), 60, random)
        .pipe(lambda rows: rows.assign(is_best=rows["strength"] == rows["strength"].max()))
        .nlargest(1, "best")
        for _ in range(count)
    )
    given, right = rows["best"].mean(), rows["is_best"].mean()
    print(f"\nThe favourite is given {given:.0%} on average, and is the best in {right:.0%}.")


def _totals(count: int, random: np.random.Generator) -> None:
    print("\n| Players | Games | Kept as | Right | Asked | Wrong |\n|---|---|---|---|---|---|")
    for players in (2, 4):
        for games in (3, 10, 30):
            sheets = [sheet(np.ones(players), games, random) for _ in range(count)]
            for kept in ("games", "running totals"):
                seen = Counter(_outcome(each, kept != "games") for each in sheets)
                cells = " | ".join(str(seen[name]) for name in ("right", "asked", "wrong"))
                print(f"| {players} | {games} | {kept} | {cells} |")


def _outcome(scores: pd.DataFrame, running: bool) -> str:
    try:
        games = read_sheet(scores.cumsum() if running else scores).games
    except ValueError:
        return "asked"
    winners = [game.players[game.winners[0]] for game in games]
    return "right" if winners == scores.idxmax(axis=1).tolist() else "wrong"


def _tournaments(count: int) -> None:
    """The truth is the mean of all the tournaments."""
    rows = pd.concat(
        rs.ratings(rs.tournament(BOTS, deals=25, seed=seed, threads=1, progress=False)).estimates
        for seed in range(count)
    )
    truth = rows.groupby("player")["value"].transform("mean")
    covered = truth.between(rows["low"], rows["high"]).mean()
    print(f"\nIn {count} tournaments of {', '.join(BOTS)}, {covered:.0%} are covered.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clubs", type=int, default=200, help="of each kind")
    parser.add_argument("--tournaments", type=int, default=50)
    options, random = parser.parse_args(), np.random.default_rng(1)
    _clubs(options.clubs, random)
    _totals(options.clubs, random)
    if options.tournaments:
        _tournaments(options.tournaments)


if __name__ == "__main__":
    main()
