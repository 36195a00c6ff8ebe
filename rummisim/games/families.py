"""Finding a game's family, which is imported on first use, and checking a run's settings."""

from dataclasses import replace

from rummisim._base.checks import flag, quoted
from rummisim.games.engine import Family
from rummisim.games.run_settings import Settings, checked_seed
from rummisim.games.strategies import PlayersLike, read_lineup
from rummisim.positions.deals import Deal, treats_seats_differently
from rummisim.rules import Rules, RulesLike, as_rules, traits_of


def family_of(rules: Rules) -> Family:
    match traits_of(rules).family:
        case "table":
            from rummisim.games.replays import FAMILY
        case "discards":
            from rummisim.games.discards.replays import FAMILY
        case "dice":
            from rummisim.games.dice.dice_engine import FAMILY
    return FAMILY


def checked_settings(
    rules: RulesLike,
    strategies: PlayersLike,
    seed: int | None,
    rotate: bool | None = True,
    deal: Deal | None = None,
) -> Settings:
    """Unless `rotate` says otherwise, players stay in seats that the deal tells apart."""
    rules = as_rules(rules)
    players = read_lineup(strategies, rules)
    if not isinstance(deal, Deal | None):
        raise ValueError(f"deal must be a Deal, got {quoted(deal)}")
    rotates = rotate is None or flag("rotate", rotate)
    settings = Settings(rules, players, checked_seed(seed), rotates, deal or Deal())
    if any(settings.handicaps()) and not traits_of(rules).has_table:
        raise ValueError(f"handicaps are for the games with a shared table, and not {rules.game}")
    settings = family_of(rules).checked(settings)
    is_mixed = len(set(settings.labels())) > 1
    stays = rotate is None and is_mixed and treats_seats_differently(settings.deal, rules)
    return replace(settings, rotate=False) if stays else settings
