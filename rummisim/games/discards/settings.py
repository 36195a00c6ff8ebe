"""What a run of a discard game may ask for: its players, and its experiments on the deal."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from numba.extending import is_jitted

from rummisim._core.compiler.jit import Record
from rummisim._core.discards import views as core
from rummisim.games.discards.conversion import okey_of
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Bot, Policy
from rummisim.positions.bridge import conversion
from rummisim.positions.bridge.memory import pack_rules
from rummisim.positions.deals import Deal, checked_deal, pack_deal
from rummisim.positions.notation import box, parse_tiles
from rummisim.rules import Rules
from rummisim.rules.traits import traits_of
from rummisim.tiles import FALSE_JOKER, Tile

STRATEGIES = {"random": core.RANDOM_PLAYER, "greedy": core.GREEDY, "expert": core.EXPERT}

_REFUSED = {
    "sizes": "a winning hand has a fixed size",
    "joker_on_draw": "players may never turn to the stock that often",
    "table": "every deal starts with an empty table",
    "opened": "every deal starts with nobody opened",
}


def checked(settings: Settings) -> Settings:
    for player in settings.lineup:
        check_player(player, settings.rules)
    return replace(settings, deal=_checked_deal(settings.deal, settings.rules))


def check_player(player: Policy, rules: Rules) -> None:
    if isinstance(player, Bot):
        if is_jitted(player.function):
            raise ValueError(
                f"bots for {rules.game} run as plain Python; remove @numba.njit from {player}"
            )
    elif player.name not in STRATEGIES:
        raise ValueError(
            f"{player.name} is a way to play on Rummikub's table, and cannot choose a discard; "
            f"the strategies of {rules.game} are {', '.join(STRATEGIES)}"
        )
    elif player.parameters:
        raise ValueError(f"{player.name} takes no parameters in {rules.game}, got {player}")


def prepare_dealer(game: Record, deal: Deal, rules: Rules) -> None:
    pack_rules(game["box"], _as_rummikub(rules))
    pack_deal(game["dealer"], _with_sizes(deal, rules), _as_rummikub(rules))
    if traits_of(rules).has_indicator:
        codes = [conversion.code(tile) for tile in _indicators(deal, rules)]
        game["indicators"][: len(codes)], game["indicator_count"] = codes, len(codes)


def _as_rummikub(rules: Rules) -> Rules:
    """Return the rules that deal the same tiles, with the okeys as their jokers."""
    return Rules(players=rules.players, rack_size=rules.rack_size)


def _with_sizes(deal: Deal, rules: Rules) -> Deal:
    extra = [traits_of(rules).has_indicator and seat == 0 for seat in range(rules.players)]
    return replace(deal, sizes={seat: rules.rack_size + more for seat, more in enumerate(extra)})


def _checked_deal(deal: Deal, rules: Rules) -> Deal:
    for name, reason in _REFUSED.items():
        if getattr(deal, name):
            raise ValueError(
                f"a Deal for {rules.game} cannot set {name}, since {reason}; "
                "it takes racks and jokers"
            )
    if isinstance(deal.racks, Mapping):
        racks = {seat: parse_tiles(tiles, rules) for seat, tiles in deal.racks.items()}
        if any(FALSE_JOKER in tiles for tiles in racks.values()):
            raise ValueError(
                "a Deal cannot name a false joker, whose face changes with the indicator; "
                "name the tile that it should count as, and J for an okey"
            )
        deal = replace(deal, racks=racks)
    deal = replace(checked_deal(_with_sizes(deal, rules), _as_rummikub(rules)), sizes={})
    if traits_of(rules).has_indicator and not _indicators(deal, rules):
        raise ValueError("these racks leave no indicator whose okey is not among their tiles")
    return deal


def _indicators(deal: Deal, rules: Rules) -> list[Tile]:
    """Return each tile that can be set aside without making an okey of one that the deal names."""
    named = Counter(parse_tiles(list(map(str, deal.racks.values())), rules))
    left = (Counter(box(rules)) - named).elements()
    return [tile for tile in left if tile.number and okey_of(tile) not in named]
