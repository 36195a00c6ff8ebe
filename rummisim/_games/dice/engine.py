"""One thread's dice games, and what a run of them may ask for."""

import numpy as np
from numba.extending import is_jitted

from rummisim._core.dice import game as core
from rummisim._core.dice.scores import ALL_DICE
from rummisim._games.bot_errors import bot_error
from rummisim._games.dice import tables
from rummisim._games.dice.layouts import TILE_OF_CODE, packed
from rummisim._games.dice.rolls import mask_of
from rummisim._games.dice.views import View, dice_to_reroll
from rummisim._games.settings import Settings
from rummisim.deals import Deal
from rummisim.strategies import Bot, Player, Strategy, check_playable
from rummisim.tiles import Tiles

STRATEGIES = {"random": core.AT_RANDOM, "greedy": core.GREEDY, "expert": core.EXPERT}
_NO_TABLE = np.frombuffer(bytes(4), np.uint16).reshape(tables.REROLLS, 1)


def checked(settings: Settings) -> Settings:
    if settings.deal != Deal():
        raise ValueError(
            "the dice game deals nothing, so it takes no Deal; set dice_layout instead"
        )
    for player in settings.lineup:
        check_player(player)
    return settings


def check_player(player: Player) -> None:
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


class Engine:
    """Plays the games of one run. Not to be shared between threads, except to `stop` it."""

    def __init__(self, settings: Settings, *, record_turns: bool = False) -> None:
        self.turns: list[core.Rows] = []
        self.game = game = np.zeros(1, core.GAME)[0]
        self._settings, self._records_turns = settings, record_turns
        layout = settings.rules.dice_layout
        game["seed"], game["rotates"] = settings.seed, settings.rotate
        game["players"], game["layout"] = settings.rules.players, packed(layout)
        for index, player in enumerate(settings.lineup):
            if isinstance(player, Strategy):
                game["lineup"][index] = STRATEGIES[player.name]
            check_playable(player)
        self._keeps = tables.expert_keeps(layout) if core.EXPERT in game["lineup"] else _NO_TABLE

    def stop(self) -> None:
        self.game["stop"] = True

    def play(self, first: int, count: int, stride: int = 1) -> tuple[core.Rows, core.Rows]:
        """Return the rows of `count` games from `first`, `stride` apart: by game, and by seat."""
        game, seats = self.game, self._settings.rules.players
        games, players = np.zeros(count, core.GAME_ROW), np.zeros((count, seats), core.PLAYER_ROW)
        turns = np.zeros(count * seats * core.ROUNDS * self._records_turns, core.TURN_ROW)
        game["index"], game["stride"], game["asked"] = first, stride, False
        game["written"] = game["turn"] = game["thrown"] = 0
        while game["written"] < count and not game["stop"]:
            if game["asked"]:
                game["keep"] = ALL_DICE & ~self._ask()
            core.play_games(game, self._keeps, games, players, turns)
        if len(turns):
            self.turns.append(turns)
        return games, players

    def _ask(self) -> int:
        """Return the dice that the user's bot rerolls."""
        game, rules = self.game, self._settings.rules
        rounds, seat = divmod(int(game["turn"]), rules.players)
        view = View(
            rules=rules,
            seat=seat,
            round=rounds + 1,
            dice=Tiles(TILE_OF_CODE[face] for face in game["scorer"]["faces"].tolist()),
            rerolls=core.THROWS - int(game["thrown"]),
            scores=tuple(game["totals"][: rules.players].tolist()),
            _seed=int(game["whim"]),
        )
        bot = self._settings.seated(int(game["index"]))[seat]
        assert isinstance(bot, Bot) and bot.function is not None
        try:
            return mask_of(dice_to_reroll(view, bot.function(view)))
        except Exception as error:
            raise bot_error(self._settings, game["index"], game["turn"] + 1, seat, error) from error
