"""One thread's dice games, and what a run of them may ask for."""

from typing import ClassVar

import numpy as np
from numba.extending import is_jitted

from rummisim._core.batches import NEEDS_MOVE
from rummisim._core.dice import game as core
from rummisim.games.bot_errors import bot_error
from rummisim.games.dice import tables
from rummisim.games.dice.dice_view import STRATEGIES, snapshot, write_move
from rummisim.games.dice.layouts import packed
from rummisim.games.engine import BaseEngine, Log, Rows
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Bot, Policy, Strategy, check_playable
from rummisim.positions.deals import Deal

_NO_TABLE = np.frombuffer(bytes(4), np.uint16).reshape(tables.REROLLS, 1)


def checked(settings: Settings) -> Settings:
    if settings.deal != Deal():
        raise ValueError(
            "the dice game deals nothing, so it takes no Deal; set dice_layout instead"
        )
    for player in settings.lineup:
        check_player(player)
    return settings


def check_player(player: Policy) -> None:
    if isinstance(player, Bot):
        if is_jitted(player.function):
            raise ValueError(f"dice bots run as plain Python; remove @numba.njit from {player}")
    elif player.name not in STRATEGIES:
        raise ValueError(
            f"{player.name} plays tiles from a rack, and the dice game has none; its strategies "
            f"are {', '.join(STRATEGIES)}"
        )
    elif player.parameters:
        raise ValueError(f"{player.name} takes no parameters in the dice game, got {player}")


class Engine(BaseEngine):
    BATCH, ROWS = core.GAME, (core.GAME_ROW, core.PLAYER_ROW)
    LOGS: ClassVar = {"turns": Log(core.TURN_ROW, 1024 * core.MAX_TURNS)}

    def _prepare(self) -> None:
        game, rules = self.batch, self.settings.rules
        game["players"], game["layout"] = rules.players, packed(rules.dice_layout)
        for index, player in enumerate(self.settings.lineup):
            if isinstance(player, Strategy):
                game["lineup"][index] = STRATEGIES[player.name]
            check_playable(player)
        has_expert = core.EXPERT in game["lineup"]
        self._keeps = tables.expert_keeps(rules.dice_layout) if has_expert else _NO_TABLE

    def _resume(self, games: Rows, players: Rows) -> int:
        game = self.batch
        status = core.play_games(self.batch_row, self._keeps, games, players, self.logs["turns"])
        if status == NEEDS_MOVE:
            view = snapshot(game, self.settings.rules)
            try:
                write_move(game, view, self.bot_at(view.seat)(view))
            except Exception as error:
                turn = game["turn"] + 1
                raise bot_error(self.settings, game["index"], turn, view.seat, error) from error
        return status
