"""Rummikub and its table variants, as a family of games. See _games/families.py."""

from collections.abc import Callable
from dataclasses import replace

from rummisim._core.rummikub.batch import GAME_ROW, PLAYER_ROW, TURN_ROW
from rummisim._games.rummikub.engine import Engine
from rummisim._games.settings import Settings
from rummisim.deals import checked_deal
from rummisim.replays import play_again

__all__ = ["GAME_ROW", "PLAYER_ROW", "TURN_ROW", "Engine", "checked", "play_again"]

OPTIONAL_COLUMNS: dict[str, Callable[[Settings], bool]] = {}


def checked(settings: Settings) -> Settings:
    return replace(settings, deal=checked_deal(settings.deal, settings.rules))
