"""One thread's machinery for a discard game, and what a run of it may ask for."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import ClassVar

from rummisim._core.batches import NEEDS_MOVE, TILE_ROW
from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.discards import batch as core
from rummisim._core.discards.deals import GAME_ROW, MAX_TURNS, PLAYER_ROW
from rummisim._core.discards.players import decide
from rummisim._core.discards.views import IN_PYTHON, VIEW
from rummisim.games.discards.conversion import STRATEGIES, okey_of, prepare_view
from rummisim.games.discards.discard_view import snapshot, write_move
from rummisim.games.engine import BaseEngine, Log, Rows, bot_error, check_off_table
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Bot, check_playable
from rummisim.positions.bridge import conversion
from rummisim.positions.bridge.memory import pack_rules
from rummisim.positions.deals import Deal, checked_deal, pack_deal
from rummisim.positions.notation import box, parse_tiles
from rummisim.rules import Rules, traits_of
from rummisim.tiles import FALSE_JOKER, Tile

_REFUSED = {
    "sizes": "a winning hand has a fixed size",
    "joker_on_draw": "players may never turn to the stock that often",
    "table": "every deal starts with an empty table",
    "opened": "every deal starts with nobody opened",
}


class Engine(BaseEngine):
    BATCH, ROWS = core.BATCH, (GAME_ROW, PLAYER_ROW)
    LOGS: ClassVar = {
        "turns": Log(core.TURN_ROW, 64 * MAX_TURNS),
        "tiles": Log(TILE_ROW, 32 * core.MAX_ARRIVALS),
    }

    def _prepare(self) -> None:
        settings, self.game = self.settings, self.batch["game"]
        self.batch["decide"] = address_of(decide, VIEW)
        prepare_view(self.game["seen"], settings.rules)
        _prepare_dealer(self.game, settings.deal, settings.rules)
        for index, player in enumerate(settings.lineup):
            check_playable(player)
            is_bot = isinstance(player, Bot)
            self.batch["lineup"][index] = IN_PYTHON if is_bot else STRATEGIES[player.name]

    def _resume(self, games: Rows, players: Rows) -> int:
        status = core.play_games(self.batch_row, games, players, *self.logs.values())
        if status == NEEDS_MOVE:
            view = snapshot(self.game, self.settings.rules)
            try:
                write_move(self.game["seen"], view, self.bot_at(view.seat)(view))
            except Exception as error:
                index = self.batch["index"]
                raise bot_error(self.settings, index, view.turn, view.seat, error) from error
        return status


def checked(settings: Settings) -> Settings:
    for player in settings.lineup:
        check_off_table(player, settings.rules.game, STRATEGIES, "choose a discard")
    return replace(settings, deal=_checked_deal(settings.deal, settings.rules))


def _prepare_dealer(game: Record, deal: Deal, rules: Rules) -> None:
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
