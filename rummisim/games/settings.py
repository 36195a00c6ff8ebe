"""Checking what a user asks of a run, with the help of the game's family."""

from collections.abc import Iterable

from rummisim._base.checks import flag, quoted
from rummisim._base.warnings import warn
from rummisim.games.families import family_of
from rummisim.games.lineups import read_lineup
from rummisim.games.players import PlayersLike
from rummisim.games.run_settings import Settings, checked_seed
from rummisim.positions.deals import Deal, treats_seats_differently
from rummisim.rules import RulesLike, as_rules
from rummisim.rules.traits import traits_of


def checked_settings(
    *,
    rules: RulesLike,
    strategies: PlayersLike,
    seed: int | None,
    rotate: bool,
    deal: Deal | None,
) -> Settings:
    rules = as_rules(rules)
    players = read_lineup(strategies, rules)
    if not isinstance(deal, Deal | None):
        raise ValueError(f"deal must be a Deal, got {quoted(deal)}")
    settings = Settings(rules, players, checked_seed(seed), flag("rotate", rotate), deal or Deal())
    if any(settings.handicaps()) and not traits_of(rules).has_table:
        raise ValueError(f"handicaps are for the games with a shared table, and not {rules.game}")
    return family_of(rules).checked(settings)


def warn_if_deal_stays_behind(runs: Iterable[Settings]) -> None:
    """Warn, once, if players rotate past a deal for some seats."""
    for settings in runs:
        mixed = settings.rotate and len(set(settings.labels())) > 1
        if mixed and treats_seats_differently(settings.deal, settings.rules):
            warn(
                f"{settings.deal!r} stays with its seats while the players rotate, so each player "
                "gets it in turn; pass rotate=False to keep everyone in place, or give one player "
                "a handicap with Player(...)"
            )
            return
