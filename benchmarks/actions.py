"""Count how many of a player's plays are missing from the environment's actions.

python benchmarks/actions.py [--games 500] [--rules standard river] [--strategies family]
"""

import argparse

import numpy as np

import rummisim as rs


def missing(rules: str, strategy: str, games: int) -> str:
    """Describe the share of plays whose tiles no action plays. The interval is over games."""
    encoder, plays, lacking = rs.Encoder(rules), np.zeros(games), np.zeros(games)
    for index in range(games):
        game = rs.Game(rules, seed=1, index=index)
        while not game.over:
            view = game.view()
            if move := view.ask(strategy):
                plays[index] += 1
                lacking[index] += encoder.action(view, move) is None
            game.play(move)
    share = lacking.sum() / plays.sum()
    margin = 1.96 * np.std(lacking - share * plays, ddof=1) / plays.mean() / np.sqrt(games)
    return f"{share:.2%} ± {margin:.2%} of {plays.sum():,.0f} plays in {games:,} games"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=500)
    parser.add_argument("--rules", nargs="+", default=["standard"])
    parser.add_argument("--strategies", nargs="+", default=["family"])
    options = parser.parse_args()
    for rules in options.rules:
        for strategy in options.strategies:
            print(f"{rules}, {strategy}: {missing(rules, strategy, options.games)}")
