"""Rummikub and its table variants, as a family of games. See games/families.py."""

from dataclasses import replace

from rummisim._core.rummikub.batch import GAME_ROW, PLAYER_ROW
from rummisim.games.replays import play_again, replay_of
from rummisim.games.rummikub.handicaps import checked_handicaps
from rummisim.games.rummikub.table_engine import Engine
from rummisim.games.rummikub.table_position import first_position
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import limits_of
from rummisim.positions.bridge.limits import has_pace
from rummisim.positions.deals import checked_deal

__all__ = [
    "GAME_ROW",
    "PLAYER_ROW",
    "Engine",
    "checked",
    "first_position",
    "play_again",
    "replay_of",
]


def _all_have_a_pace(settings: Settings) -> bool:
    return all(has_pace(limits_of(player), settings.rules) for player in settings.lineup)


OPTIONAL_COLUMNS = {
    "minutes": _all_have_a_pace,
    "place": lambda settings: settings.rules.play_on,
    "fined_draws": lambda settings: settings.rules.draw_penalty > 0,
}


def checked(settings: Settings) -> Settings:
    return checked_handicaps(replace(settings, deal=checked_deal(settings.deal, settings.rules)))
