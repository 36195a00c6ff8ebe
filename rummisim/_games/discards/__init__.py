"""Okey, Okey 101, American and International, as one family of games. See _games/families.py."""

from collections.abc import Callable

from rummisim._core.discards.batch import TURN_ROW
from rummisim._core.discards.game import GAME_ROW, PLAYER_ROW
from rummisim._games.discards.engine import Engine
from rummisim._games.discards.positions import first_position
from rummisim._games.discards.replays import play_again, replay_of
from rummisim._games.discards.settings import checked
from rummisim._games.settings import Settings

__all__ = [
    "GAME_ROW",
    "PLAYER_ROW",
    "TURN_ROW",
    "Engine",
    "checked",
    "first_position",
    "play_again",
    "replay_of",
]

OPTIONAL_COLUMNS: dict[str, Callable[[Settings], bool]] = {}
