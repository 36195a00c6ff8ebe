"""Handicaps in the engine. A rack is the dealer's business, and an opening is the player's.

Each player's view has rules of its own, by which it finds its plays and has them judged. The dealer
notes each seat's opening too, for scoring a rack that never opened.
"""

import warnings
from dataclasses import replace
from functools import lru_cache

from rummisim._base.checks import concerning
from rummisim._core.compiler.jit import Record
from rummisim.games.run_settings import Settings
from rummisim.positions.deals import checked_deal, pack_deal
from rummisim.rules import Rules


def checked(settings: Settings) -> Settings:
    """Return the settings with a plain deal, or raise if some seating cannot be played."""
    settings = replace(settings, deal=checked_deal(settings.deal, settings.rules))
    if not any(settings.handicaps()):
        return settings
    names = ", ".join(dict.fromkeys(str(player) for player in settings.players if player.handicap))
    for index, player in enumerate(settings.players):
        size = player.rack_size or settings.rules.rack_size
        with concerning(f"cannot play the handicap of {names}"):
            if (player.dealt_jokers or 0) > size:
                raise ValueError(f"{player.dealt_jokers} jokers do not fit in a rack of {size}")
            own_rules(settings, index)
            checked_deal(settings.deal, settings.rules, settings.handicaps(index))
    return settings


def own_rules(settings: Settings, seat: int, game: int = 0) -> Rules:
    """Return the rules by which the player in a seat plays."""
    points = settings.handicaps(game)[seat].get("opening_points")
    return settings.rules if points is None else with_opening(settings.rules, points)


def rules_by_seat(settings: Settings, game: int) -> tuple[Rules, ...]:
    """Return each seat's own rules in a game, or nothing if nobody has a handicap."""
    seats = range(settings.rules.players) if any(settings.handicaps()) else ()
    return tuple(own_rules(settings, seat, game) for seat in seats)


def table_rules(settings: Settings) -> Rules:
    """Return the rules of the game itself, under which all start opened only if each does."""
    own = rules_by_seat(settings, 0)
    return max(own, key=lambda rules: rules.opening_points, default=settings.rules)


def pack_seating(dealer: Record, settings: Settings, game: int) -> None:
    """Set a dealer record to deal as the players sit in a game."""
    pack_deal(dealer, settings.deal, settings.rules, settings.handicaps(game))
    for seat, rules in enumerate(rules_by_seat(settings, game)):
        dealer["opened"][seat] |= rules.starts_opened
        dealer["openings"][seat] = max(1, rules.opening_points)


@lru_cache(maxsize=256)
def with_opening(rules: Rules, points: int) -> Rules:
    with warnings.catch_warnings(action="ignore"):  # of switches that only the others' opening uses
        return rules.replace(opening_points=points)
