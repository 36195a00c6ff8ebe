"""One thread's game machinery: the kernels' records and the users' bots, set up for a run."""

from functools import partial
from typing import Any, ClassVar

from numba.extending import is_jitted

from rummisim._core.batches import CHOOSING, DEALING, ILLEGAL_MOVE, NEEDS_MOVE, TILE_ROW
from rummisim._core.compiler.jit import Record
from rummisim._core.rules import MAX_TILES
from rummisim._core.rummikub import batch as core
from rummisim._core.rummikub.examiner import EXAMINER, watch
from rummisim._core.rummikub.user_bots.memory import Unprepared
from rummisim._core.rummikub.view import ASK_PYTHON, VIEW
from rummisim.games.engine import BaseEngine, BotError, Log, Rows, bot_error
from rummisim.games.rummikub.handicaps import own_rules, pack_seating, table_rules
from rummisim.games.rummikub.ladder import prepare_game, prepare_user
from rummisim.games.rummikub.table_position import fault_text
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Bot, Policy, check_playable, limits_of, prepare_strategy
from rummisim.games.view import Draw, snapshot, write_choice, write_move
from rummisim.positions.bridge.accounts import prepare_examiner
from rummisim.positions.bridge.conversion import install, new_records
from rummisim.positions.bridge.solvers import has_pace
from rummisim.positions.deals import pack_deal
from rummisim.rules import Rules


def runs_in_python(player: Policy) -> bool:
    if not isinstance(player, Bot):
        return False
    function = player.function
    return not is_jitted(function.func if isinstance(function, partial) else function)


class _PythonBot:
    """Makes a plain function's moves in its view, which is an array of one record."""

    def __init__(self, bot: Bot, view_row: Record, rules: Rules) -> None:
        self._function: Any = bot.function
        self._view_row, self._rules = view_row, rules
        self._chosen: object = None

    def move(self) -> None:
        row = self._view_row
        if isinstance(self._chosen, Draw) and row["keeps"] == ASK_PYTHON:
            write_choice(row[0], self._chosen, self._rules)
            return
        seen = snapshot(row, self._rules)
        self._chosen = self._function(seen)
        write_move(row, seen, self._chosen)


class Engine(BaseEngine):
    BATCH, ROWS = core.BATCH, (core.GAME_ROW, core.PLAYER_ROW)
    LOGS: ClassVar = {
        "turns": Log(core.TURN_ROW, 16 * core.MAX_TURNS),
        "tiles": Log(TILE_ROW, 256 * MAX_TILES),
        "moves": Log(core.MOVE_ROW, 16 * core.MAX_TURNS),
    }

    @staticmethod
    def unknown_columns(settings: Settings) -> frozenset[str]:
        rules = settings.rules
        optional = {
            "minutes": all(has_pace(limits_of(player), rules) for player in settings.lineup),
            "place": rules.play_on,
            "fined_draws": rules.draw_penalty > 0,
        }
        return frozenset(name for name, is_known in optional.items() if not is_known)

    def _prepare(self) -> None:
        settings = self.settings
        self.game = self.batch["game"]
        self.state = self.game["state"]
        prepare_game(self.game, table_rules(settings))
        self.game["tracks_layout"] |= self.batch["pauses"]
        pack_deal(self.game["dealer"], settings.deal, settings.rules)
        self.batch["has_handicaps"] = any(settings.handicaps())
        for shift in range(settings.rules.players * any(settings.handicaps())):
            pack_seating(self.batch["dealers"][shift], settings, shift)

        self._views = new_records(VIEW, len(settings.players))
        self._python_bots: dict[int, _PythonBot] = {}
        self._compiled_bots: dict[int, Any] = {}
        for place in range(len(settings.players)):
            self.game["tracks_layout"] |= self._seat(place)
        if "moves" in self.recorded:
            self._prepare_watchers()

    def _prepare_watchers(self) -> None:
        """Players who open by the same rules share an examiner."""
        self.game["tracks_layout"], links = True, self.batch["watchers"]
        own = [own_rules(self.settings, place) for place in range(len(self.settings.players))]
        for place, rules in enumerate(own):
            if own.index(rules) == place:
                prepare_examiner(install(links[place], watch, EXAMINER, core.BATCH), rules)
            links[place] = links[own.index(rules)]

    def _seat(self, place: int) -> bool:
        """Ready a player of the lineup. Say whether the game must keep up its layout."""
        players, strategy = self.settings.players, self.settings.lineup[place]
        view, rules = self._views[place], own_rules(self.settings, place)
        if not isinstance(strategy, Bot):  # players that are alike share a view
            first = self.batch["views"][place] = players.index(players[place])
            return first == place and prepare_strategy(view, strategy, rules)
        # A user's bot shares none, so that nothing of another rack is in memory that it can reach.
        check_playable(strategy)
        self.batch["views"][place], needs_layout = place, prepare_user(view, rules)
        if runs_in_python(strategy):
            self._python_bots[place] = _PythonBot(strategy, self._views[place : place + 1], rules)
            return True
        from rummisim.games.rummikub.compiled_bots import CompiledBot  # slow to import

        self._compiled_bots[place] = CompiledBot(strategy, view, rules)
        return needs_layout

    def _resume(self, games: Rows, players: Rows) -> int:
        try:
            try:
                status = core.play_games(
                    self.batch_row, self._views, games, players, *self.logs.values()
                )
            except Unprepared as need:
                self._provide(*need.args)
                return NEEDS_MOVE
            if status == NEEDS_MOVE:
                self._python_bots[self.batch["mover"]].move()
        except Exception as error:
            raise self._error(error) from error
        if status == ILLEGAL_MOVE:
            view = self._views[self.batch["mover"]]
            raise self._error(fault_text(self.batch["fault"], view, self.settings.rules))
        return status

    def _provide(self, name: str, key: int) -> None:
        """Give a compiled bot what it lacks, and go back to the start of its turn."""
        batch, bot = self.batch, self._compiled_bots[self.batch["mover"]]
        batch["phase"] = CHOOSING
        if bot.provide(name, key) and not self.game["tracks_layout"]:
            # The sets on the table can be known only by following the game from its deal.
            self.game["tracks_layout"], batch["phase"] = True, DEALING
            batch["turns_written"] -= self.state["public"]["turns"] * ("turns" in self.recorded)

    def _error(self, cause: object) -> BotError:
        game, public = self.batch["index"], self.state["public"]
        return bot_error(self.settings, game, public["turns"] + 1, public["seat"], cause)
