"""Compiling the parts of a first run side by side."""

from collections.abc import Iterable

import numba
import numpy as np

from rummisim._core.compiler.jit import Part
from rummisim._core.rummikub import requests
from rummisim._core.rummikub.batch import play_games
from rummisim._core.rummikub.game import GAME
from rummisim._core.rummikub.playouts import MOVE, OUTCOME, PLAYOUTS, play_out
from rummisim._core.rummikub.user_moves import MOVES, list_moves
from rummisim._core.rummikub.view import VIEW
from rummisim.games.rummikub.ladder import prepare_game
from rummisim.games.rummikub.table_engine import Engine
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Strategy, prepare_strategy
from rummisim.positions.bridge.ahead import compile_ahead, is_cold, parts_of
from rummisim.positions.bridge.conversion import new_records
from rummisim.rules import Rules, traits_of

_LARGE_RUN = 500_000  # games


def warm_up(settings: Settings, games: int) -> None:
    """Fill an empty cache with what a run needs."""
    if traits_of(settings.rules).has_table and is_cold(play_games):
        strategies = {each for each in settings.lineup if isinstance(each, Strategy)}
        compile_ahead(engine_parts(settings.rules, strategies), spares_memory=games >= _LARGE_RUN)


def warm_up_advice(rules: Rules) -> None:
    """Fill an empty cache with what finds a position's moves, and plays them out as people do."""
    if not is_cold(play_out):
        return
    desk, views = new_records(requests.DESK), new_records(VIEW)
    packed, buffer, number = b"", bytearray(), 0
    moves, outcomes = np.zeros(1, MOVE), np.zeros((1, 1), OUTCOME)
    calls = (
        (play_out, new_records(PLAYOUTS), views, views, moves, number, number, outcomes),
        (list_moves, views[0], new_records(MOVES)[0]),
        (requests.pack_play, desk, np.zeros(1, np.int8), number),
        (requests.unpack_new_table, desk, packed, packed),
        (requests.ask_player, desk, packed, buffer),
        (requests.solve_view, desk, packed, buffer, number, False, number),
        (requests.unpack_view, desk, packed),
    )
    parts = [(kernel, tuple(map(numba.typeof, arguments))) for kernel, *arguments in calls]
    compile_ahead([*_player_parts(rules, map(Strategy, ("family", "greedy"))), *parts])


def engine_parts(rules: Rules, strategies: Iterable[Strategy]) -> list[Part]:
    """Return the parts that play games of some built-in players."""
    (game, player), logs = Engine.ROWS, [(log.row, 1) for log in Engine.LOGS.values()]
    rows = (Engine.BATCH, 1), (VIEW, 1), (game, 1), (player, 2), *logs
    arrays = tuple(numba.types.Array(numba.from_dtype(dtype), axes, "C") for dtype, axes in rows)
    return [(play_games, arrays), *_player_parts(rules, strategies)]


def _player_parts(rules: Rules, strategies: Iterable[Strategy]) -> list[Part]:
    def prepare() -> None:
        prepare_game(new_records(GAME)[0], rules)
        for strategy in strategies:
            prepare_strategy(new_records(VIEW)[0], strategy, rules)

    return parts_of(prepare)
