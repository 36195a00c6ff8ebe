"""Write the positions, moves and outcomes of simulated games as arrays, to train an agent on.

python examples/training_data.py games.npz --games 100 --strategy family
"""

import argparse
from collections import defaultdict
from typing import Any

import numpy as np

import rummisim as rs

NO_ACTION = -1  # for a play that is not among the actions; `played` still has its tiles


def arrays(games: int, strategy: str, rules: str, seed: int) -> dict[str, Any]:
    """Return arrays with a row for each turn. The games are those of `simulate` with this seed."""
    encoder, columns = rs.Encoder(rules), defaultdict[str, list[Any]](list)
    for index in range(games):
        game, seats = rs.Game(rules, seed=seed, index=index), []
        while not game.over:
            view = game.view()
            move = view.ask(strategy)
            action = encoder.action(view, move)
            row = {
                **encoder.observe(view),
                "action": NO_ACTION if action is None else action,
                "played": np.array([move.tiles.count(tile) for tile in encoder.tiles], np.int8),
                "game": index,
                "seat": view.seat,
            }
            for name, value in row.items():
                columns[name].append(value)
            seats.append(view.seat)
            game.play(move)
        winners = range(game.winner % game.rules.sides, game.rules.players, game.rules.sides)
        columns["score"] += [game.scores[seat] for seat in seats]
        columns["won"] += [seat in winners for seat in seats]
    return {name: np.array(values) for name, values in columns.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--strategy", default="family")
    parser.add_argument("--rules", default="standard")
    parser.add_argument("--seed", type=int, default=1)
    options = vars(parser.parse_args())
    file = options.pop("file")
    written = arrays(**options)
    np.savez_compressed(file, **written)
    for name, array in written.items():
        print(f"{name}: {array.shape} of {array.dtype}")
