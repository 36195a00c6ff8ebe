"""Okey, Okey 101, American and International, as one family of games. See games/families.py."""

from collections.abc import Callable

from rummisim._core.discards.game import GAME_ROW, PLAYER_ROW
from rummisim.games.discards.discard_engine import Engine
from rummisim.games.discards.discard_position import first_position
from rummisim.games.discards.replays import play_again, replay_of
from rummisim.games.discards.settings import checked
from rummisim.games.run_settings import Settings

__all__ = [
    "GAME_ROW",
    "PLAYER_ROW",
    "Engine",
    "checked",
    "first_position",
    "play_again",
    "replay_of",
]

OPTIONAL_COLUMNS: dict[str, Callable[[Settings], bool]] = {}
