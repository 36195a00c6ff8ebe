"""Okey, Okey 101, American and International, as one family of games. See games/families.py."""

from collections.abc import Callable

from rummisim._core.discards.game import GAME_ROW, PLAYER_ROW
from rummisim.games.discards.discard_engine import Engine
from rummisim.games.discards.discard_position import first_position
from rummisim.games.discards.replays import play_again, replay_of
from rummisim.games.discards.settings import checked
from rummisim.games.run_settings import Settings
from rummisim.games.traits import Traits
from rummisim.rules import Rules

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


def traits(rules: Rules) -> Traits:
    if rules.game == "okey":  # where nothing is ever melded, so racks never shrink
        return Traits(opens=False, counts_down=True, standing="distance")
    return Traits(has_fixed_sum=rules.game == "american" and rules.scoring != "count")
