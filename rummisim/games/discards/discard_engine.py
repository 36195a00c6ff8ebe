"""One thread's machinery for a discard game."""

from typing import ClassVar

from rummisim._core.batches import NEEDS_MOVE, TILE_ROW
from rummisim._core.compiler.jit import address_of
from rummisim._core.discards import batch as core
from rummisim._core.discards.deals import GAME_ROW, MAX_TURNS, PLAYER_ROW
from rummisim._core.discards.players import decide
from rummisim._core.discards.views import IN_PYTHON, VIEW
from rummisim.games.bot_errors import bot_error
from rummisim.games.discards.conversion import prepare_view
from rummisim.games.discards.discard_view import snapshot, write_move
from rummisim.games.discards.settings import STRATEGIES, prepare_dealer
from rummisim.games.engine import BaseEngine, Log, Rows
from rummisim.games.strategies import Bot, check_playable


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
        prepare_dealer(self.game, settings.deal, settings.rules)
        for index, player in enumerate(settings.lineup):
            check_playable(player)
            self.batch["lineup"][index] = (
                IN_PYTHON if isinstance(player, Bot) else STRATEGIES[player.name]
            )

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
