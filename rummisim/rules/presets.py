"""The named rule sets, each as its differences from the defaults."""

from typing import Any

_RETAIL = {"blocked_winner": "lowest_value", "blocked_scoring": "difference", "match_rank": "wins"}
_CARD_GAME = {"cards": True, "opening_points": 0, "table_on_opening_turn": True, "wrap": "ace_high"}

SWITCHES: dict[str, dict[str, Any]] = {
    "standard": {},
    "retail": _RETAIL,
    "nz": {**_RETAIL, "joker_penalty": 100, "unopened_penalty": True, "last_round": True},
    "four_jokers": {"jokers": 4},
    "xp": {**_RETAIL, "players": 6, "copies": 3, "jokers": 4},
    "double": {"players": 8, "copies": 4, "jokers": 4},
    "cards": {"cards": True},
    "machiavelli": {**_CARD_GAME, "jokers": 0, "rack_size": 15, "scoring": "count"},
    "sabra": {**_RETAIL, "table_on_opening_turn": True, "joker_rule": "locked"},
    "mso": {
        **_RETAIL,
        "players": 2,
        "dealt_jokers": 1,
        "redeal_pairs": 3,
        "joker_penalty": 50,
        "unopened_penalty": True,
        "must_play": "empty_pool",
    },
    "vatikan": {
        **_CARD_GAME,
        "rack_size": 13,
        "opening_sets": "run",
        "joker_rule": "replace",
        "scoring": "win",
    },
    "river": {"draw": "river"},
    "french": {"grid": True},
    "twist": {**_RETAIL, "jokers": 8, "twist": True},
    "okey": {"game": "okey", "wrap": "ace_high"},
    "okey101": {"game": "okey101", "rack_size": 21, "opening_points": 101},
    "american": {"game": "american", "wrap": "ace_high", "opening_points": 21},
    "international": {
        "game": "international",
        "wrap": "ace_high",
        "opening_points": 50,
        "strict_wins": True,
    },
    "dice": {"game": "dice"},
    "pressman": {"joker_rule": "new_set", "unopened_shared": True},
    "tournament": {**_RETAIL, "turn_seconds": 40},
}
