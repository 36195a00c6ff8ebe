"""Audits of whole table games by the independent checker."""

import random

import pandas as pd

import rummisim as rs
from rummisim.games.strategies import limits_of
from tests.core.solvers.positions import random_variant
from tests.oracle.checker import check_game

FAST = [name for name in rs.STRATEGIES if name != "search"]
LIMITED = ("beginner", "family", "club", "champion")
PACE = {"think_seconds": 7, "lay_seconds": 1, "move_seconds": 1.5}  # of a player without its own
SEAT_COLUMNS = ["score", "tiles_left", "rack_value", "dealt_jokers", "drawn_jokers", "draws"]


def pace_of(player):
    limits = limits_of(player)
    return [usual if limits.get(name) is None else limits[name] for name, usual in PACE.items()]


def audit(results, **options):
    """Check every turn of every game, and that the tables say what the checker saw."""
    for game in results.games.itertuples():
        replay = results.replay(game.game)
        limited = [seat for seat, name in enumerate(replay.strategies) if name in LIMITED]
        seating = results._settings.fixed_as(game.game)
        told = {"handicaps": seating.handicaps(), "paces": list(map(pace_of, seating.lineup))}
        seen = check_game(replay, results.rules, **{"limited_seats": limited} | told | options)
        if "minutes" in results.games:
            assert seen.least_seconds - 0.01 <= 60 * game.minutes <= seen.most_seconds + 0.01
        assert (game.turns, game.blocked, game.winner, game.pool_left) == (
            seen.turns,
            seen.blocked,
            seen.winner,
            seen.pool_left,
        )
        for row in results.players[results.players["game"] == game.game].itertuples():
            for column in SEAT_COLUMNS:
                assert getattr(row, column) == getattr(seen.seats[row.seat], column), column
            opening = None if pd.isna(row.opening_turn) else row.opening_turn
            assert opening == seen.seats[row.seat].opening_turn
            seat = seen.seats[row.seat]
            assert row.won == seat.won
            assert not results.rules.play_on or row.place == seat.place
            if results.rules.draw_penalty:
                assert seat.fewest_fined <= row.fined_draws <= seat.most_fined


def random_games(seed, games):
    """Yield short runs without end, of random rules and players."""
    rng = random.Random(seed)
    while True:
        rules = random_variant(rng)
        is_large = rules.colors * rules.copies > 8 or rules.jokers > 4
        if is_large and rules.max_disturbed is not None and rng.random() < 0.9:
            continue  # such a game can take many seconds
        strategies = rng.choices(FAST, k=rules.players)
        yield rs.simulate(
            games, rules=rules, strategies=strategies, seed=rng.randrange(2**32), threads=1
        )
