"""The dice game, as a family of games. See games/families.py."""

from collections.abc import Callable

from rummisim._core.dice.game import GAME_ROW, PLAYER_ROW
from rummisim.games.dice.dice_engine import Engine, checked
from rummisim.games.dice.dice_position import first_position
from rummisim.games.dice.replays import play_again, replay_of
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
