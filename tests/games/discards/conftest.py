"""Audits of the discard games by the independent checker."""

from collections import Counter

import pandas as pd

from tests.oracle.discard_checker import check_game

PRESETS = ["okey", "okey101", "american", "international"]
ENDINGS = ["blocked", "void", "pairs", "joker_discard", "one_turn", "trump", "hand"]
SEAT_COLUMNS = ["score", "tiles_left", "dealt_jokers", "draws", "taken", "penalties", "twin"]


def audit(results):
    """Check every turn of every game, and the tables. Count the rare things that were seen."""
    events, players = Counter(), results.rules.players
    rows = list(results.players.itertuples())
    for game in results.games.itertuples():
        replay = results.replay(game.game)
        seen = check_game(replay, results.rules)
        assert seen.winner == (None if pd.isna(game.winner) else game.winner)
        for column in ["turns", "pool_left", *ENDINGS]:
            assert getattr(game, column) == getattr(seen, column), (game.game, column)
        for row, seat in zip(rows[game.game * players :], seen.seats, strict=False):
            for column in [*SEAT_COLUMNS, "opened_pairs"]:
                assert getattr(row, column) == getattr(seat, column), (game.game, column)
            assert seat.opening_turn == (None if pd.isna(row.opening_turn) else row.opening_turn)
        events.update(name for name in ENDINGS if getattr(seen, name))
        events.update(
            games=1,
            turns=seen.turns,
            swaps=sum(len(turn.swapped) for turn in replay.turns),
            penalties=sum(seat.penalties for seat in seen.seats),
        )
    return events
