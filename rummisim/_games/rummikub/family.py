"""Rummikub and its table variants, as a family of games. See _games/families.py."""

from dataclasses import replace

from rummisim._bridge.limits import has_pace
from rummisim._core.rummikub.batch import GAME_ROW, PLAYER_ROW, TURN_ROW
from rummisim._games.rummikub.engine import Engine
from rummisim._games.rummikub.handicaps import checked_handicaps
from rummisim._games.rummikub.movers import limits_of
from rummisim._games.rummikub.positions import first_position
from rummisim._games.run_settings import Settings
from rummisim._games.traits import Traits
from rummisim.deals import checked_deal
from rummisim.replays import _replay_of as replay_of
from rummisim.replays import play_again
from rummisim.rules import Rules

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


def _all_have_a_pace(settings: Settings) -> bool:
    return all(has_pace(limits_of(player), settings.rules) for player in settings.lineup)


OPTIONAL_COLUMNS = {
    "minutes": _all_have_a_pace,
    "place": lambda settings: settings.rules.play_on,
    "fined_draws": lambda settings: settings.rules.draw_penalty > 0,
}


def checked(settings: Settings) -> Settings:
    return checked_handicaps(replace(settings, deal=checked_deal(settings.deal, settings.rules)))


def traits(rules: Rules) -> Traits:
    is_one_sided = rules.draw_penalty or rules.unopened_shared or rules.scoring == "count"
    return Traits(has_fixed_sum=not is_one_sided, takes_handicaps=True)
