"""One thread's game machinery: the kernels' records, set up for a run."""

from collections.abc import Callable, Iterator

import numpy as np

from rummisim._bridge import conversion
from rummisim._bridge.records import keeps_layout, new_records
from rummisim._bridge.solvers import prepare_solver
from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.rummikub import batch as core
from rummisim._core.rummikub import turns
from rummisim._core.rummikub.bots import expert, holders, river
from rummisim._core.rummikub.game import GAME
from rummisim._core.rummikub.view import NO_KEY, VIEW
from rummisim._games.bot_errors import BotError, bot_error
from rummisim._games.rummikub.adapters import adapt
from rummisim._games.rummikub.ladder import LADDER
from rummisim._games.settings import Settings
from rummisim.deals import pack_deal
from rummisim.rules import Rules
from rummisim.strategies import Bot, Player

_FAULTS = {
    turns.NOT_IN_RACK: "they are not all on the rack",
    turns.NOT_AN_OPENING: "they are not a legal opening",
    turns.NOT_SETS: "with the table they do not split into sets",
    turns.NO_WAY_FOUND: "the solver finds no way to lay them; show one with view.move_to(table)",
}
_TURN_BUFFER = 16 * core.MAX_TURNS


class Engine:
    """Plays the games of one run. Not to be shared between threads, except to `stop` it."""

    def __init__(
        self, settings: Settings, *, record_turns: bool = False, pauses: bool = False
    ) -> None:
        self.settings = settings
        self.turns: list[core.Rows] = []
        self._turn_buffer = np.zeros(_TURN_BUFFER if record_turns else 0, core.TURN_ROW)
        self._batch = new_records(core.BATCH)[0]
        self._batch["seed"], self._batch["rotates"] = settings.seed, settings.rotate
        self._batch["pauses"] = pauses
        self.game = self._batch["game"]
        _prepare_game(self.game, settings.rules)
        self.game["tracks_layout"] |= pauses
        pack_deal(self.game["dealer"], settings.deal, settings.rules)

        # Seats with the same built-in strategy share a view. A user's bot gets one for each seat,
        # so that nothing of another rack is ever in memory that it can reach.
        self._views = new_records(VIEW, len(settings.lineup))
        self._movers: dict[int, Callable[[Record], None]] = {}
        for index, player in enumerate(settings.lineup):
            self._seat(index, player)

    def _seat(self, index: int, player: Player) -> None:
        rules, entry = self.settings.rules, self._batch["lineup"][index]
        entry["view_index"] = (
            index if isinstance(player, Bot) else self.settings.lineup.index(player)
        )
        view = self._views[entry["view_index"]]
        prepare_solver(view, rules)
        if isinstance(player, Bot):
            mover, entry["trusted"] = adapt(player, rules)
            self.game["tracks_layout"] |= callable(mover)
        else:
            rung = LADDER[player.name]
            numbers = rung.numbers(dict(player.parameters))
            entry["trusted"] = entry["built_in"] = True
            view["parameters"][: len(numbers)] = numbers
            self.game["tracks_layout"] |= rung.needs_layout
            if rung.imagines:
                view["adviser"] = rules.draw == "river" and address_of(expert.expert, VIEW)
                mover = _imagining(rung.kernel, rules)
            else:
                mover = view["adviser"] = address_of(rung.kernel, VIEW)
                if rules.draw == "river":
                    mover = address_of(river.weigh_river, VIEW)
        if callable(mover):
            entry["address"], self._movers[index] = core.IN_PYTHON, mover
        else:
            entry["address"] = mover

    def stop(self) -> None:
        self._batch["stop"] = True

    def play(self, first: int, count: int) -> tuple[core.Rows, core.Rows]:
        """Return the rows of `count` games from index `first`: by game, and by game and seat."""
        games = np.zeros(count, core.GAME_ROW)
        players = np.zeros((count, self.settings.rules.players), core.PLAYER_ROW)
        for _ in self.steps(first, games, players):
            pass
        return games, players

    def steps(self, first: int, games: core.Rows, players: core.Rows) -> Iterator[None]:
        """Fill in the rows. An engine that pauses yields after each deal and each turn."""
        batch = self._batch
        batch["index"], batch["games_written"], batch["phase"] = first, 0, core.DEALING
        while True:
            status = self._resume(games, players)
            if status == core.PAUSED:
                yield
            elif status == core.ILLEGAL_MOVE:
                raise self._error(self._illegal_move())
            elif status != core.NEEDS_MOVE:
                if batch["turns_written"]:
                    self.turns.append(self._turn_buffer[: batch["turns_written"]].copy())
                    batch["turns_written"] = 0
                if status != core.TURNS_FULL:
                    return

    def _resume(self, games: core.Rows, players: core.Rows) -> int:
        try:
            status = core.play_games(self._batch, self._views, games, players, self._turn_buffer)
            if status == core.NEEDS_MOVE:
                self._movers[self._player_to_move()](self._view_to_move())
        except Exception as error:
            raise self._error(error) from error
        return status

    def _player_to_move(self) -> int:
        shift = self._batch["index"] if self.settings.rotate else 0
        return int((self.game["public"]["seat"] + shift) % self.settings.rules.players)

    def _view_to_move(self) -> Record:
        return self._views[self._batch["lineup"][self._player_to_move()]["view_index"]]

    def _illegal_move(self) -> str:
        rules = self.settings.rules
        tiles = conversion.unpack_bag(self._view_to_move()["play"].clip(0), rules)
        rack = conversion.unpack_bag(self.game["racks"][self.game["public"]["seat"]], rules)
        if self._batch["fault"] == turns.PLAY_OWED:
            return f"must_play={rules.must_play!r} obliges a play, such as {tiles} from {rack}"
        return f"cannot play {tiles} from {rack}: {_FAULTS[self._batch['fault']]}"

    def _error(self, cause: object) -> BotError:
        game, public = self._batch["index"], self.game["public"]
        return bot_error(self.settings, game, public["turns"] + 1, public["seat"], cause)


def _prepare_game(game: Record, rules: Rules) -> None:
    prepare_solver(game, rules)
    game["tracks_layout"] = keeps_layout(rules)
    if rules.must_play != "never":
        game["obliged_player"] = address_of(holders.minimal, VIEW)
    if rules.draw == "river":
        game["tile_keeper"] = address_of(river.keep_better_tile, VIEW)


def _imagining(kernel: Callable[..., None], rules: Rules) -> Callable[[Record], None]:
    """Lend a kernel a spare game and view, in which to play ahead. Its adviser weighs the river."""
    game, spare = new_records(GAME)[0], new_records(VIEW)[0]
    _prepare_game(game, rules)
    prepare_solver(spare, rules)

    def move(view: Record) -> None:
        if rules.draw == "river":
            river.weigh_river(view)
        if view["key"] == NO_KEY:
            kernel(view, game, spare)

    return move
