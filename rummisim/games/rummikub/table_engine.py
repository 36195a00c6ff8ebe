"""One thread's game machinery: the kernels' records, set up for a run."""

from rummisim._core.batches import CHOOSING, DEALING, ILLEGAL_MOVE, NEEDS_MOVE
from rummisim._core.rummikub import batch as core
from rummisim._core.rummikub.user_bots.memory import Unprepared
from rummisim._core.rummikub.view import VIEW
from rummisim.games.bot_errors import BotError, bot_error
from rummisim.games.engine import BaseEngine, Rows
from rummisim.games.rummikub.adapters import prepare_player
from rummisim.games.rummikub.handicaps import own_rules, pack_seating, table_rules
from rummisim.games.rummikub.movers import Mover, prepare_game
from rummisim.games.rummikub.table_position import fault_text
from rummisim.games.strategies import Bot, Policy
from rummisim.positions.bridge.memory import new_records
from rummisim.positions.deals import pack_deal


class Engine(BaseEngine):
    BATCH, ROWS = core.BATCH, (core.GAME_ROW, core.PLAYER_ROW, core.TURN_ROW)
    TURN_BUFFER = 16 * core.MAX_TURNS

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

        # Seats with the same built-in player share a view. A user's bot gets one for each seat,
        # so that nothing of another rack is ever in memory that it can reach.
        self._views = new_records(VIEW, len(settings.lineup))
        self._movers: list[Mover] = []
        self._view_rows = [self._views[index : index + 1] for index in range(len(self._views))]
        for index, player in enumerate(settings.lineup):
            self._seat(index, player)

    def _seat(self, index: int, player: Policy) -> None:
        entry, players = self.batch["lineup"][index], self.settings.described
        alike = players.index(players[index]) if players else self.settings.lineup.index(player)
        first = entry["view_index"] = index if isinstance(player, Bot) else alike
        if first == index:
            rules = own_rules(self.settings, index)
            self._movers.append(prepare_player(self._views[index], player, rules))
        else:
            self._movers.append(self._movers[first])
        entry["address"] = self._movers[index].address
        self.game["tracks_layout"] |= self._movers[index].needs_layout

    def _resume(self, games: Rows, players: Rows) -> int:
        try:
            try:
                status = core.play_games(
                    self.batch_row, self._views, games, players, self.turn_buffer
                )
            except Unprepared as need:
                self._provide(*need.args)
                return NEEDS_MOVE
            if status == NEEDS_MOVE:
                mover = self.batch["mover"]
                self._movers[mover].function(self._view_rows[mover])
        except Exception as error:
            raise self._error(error) from error
        if status == ILLEGAL_MOVE:
            view = self._views[self.batch["mover"]]
            raise self._error(fault_text(self.batch["fault"], view, self.settings.rules))
        return status

    def _provide(self, name: str, key: int) -> None:
        """Give a compiled bot what it lacks, and go back to the start of its turn."""
        batch, provide = self.batch, self._movers[self.batch["mover"]].provide
        assert provide is not None
        batch["phase"] = CHOOSING
        if provide(name, key) and not self.game["tracks_layout"]:
            # The sets on the table can be known only by following the game from its deal.
            self.game["tracks_layout"], batch["phase"] = True, DEALING
            batch["turns_written"] -= self.state["public"]["turns"] * bool(len(self.turn_buffer))

    def _error(self, cause: object) -> BotError:
        game, public = self.batch["index"], self.state["public"]
        return bot_error(self.settings, game, public["turns"] + 1, public["seat"], cause)
