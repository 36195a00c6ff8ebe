"""Compiling the parts of a first run side by side."""

from collections.abc import Iterable

import numba

from rummisim._core.compiler.jit import Part
from rummisim._core.rummikub.batch import play_games
from rummisim._core.rummikub.game import GAME
from rummisim._core.rummikub.view import VIEW
from rummisim.games.rummikub.preparing import prepare_game
from rummisim.games.rummikub.table_engine import Engine
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Strategy, prepare_strategy
from rummisim.positions.bridge.ahead import compile_ahead, is_cold, parts_of
from rummisim.positions.bridge.memory import new_records
from rummisim.rules import Rules, traits_of

_LARGE_RUN = 500_000  # games


def warm_up(settings: Settings, games: int) -> None:
    """Fill an empty cache with what a run needs."""
    if traits_of(settings.rules).has_table and is_cold(play_games):
        strategies = {each for each in settings.lineup if isinstance(each, Strategy)}
        compile_ahead(engine_parts(settings.rules, strategies), spares_memory=games >= _LARGE_RUN)


def engine_parts(rules: Rules, strategies: Iterable[Strategy]) -> list[Part]:
    """Return the parts that play games of some built-in players."""

    def prepare() -> None:
        prepare_game(new_records(GAME)[0], rules)
        for strategy in strategies:
            prepare_strategy(new_records(VIEW)[0], strategy, rules)

    (game, player), logs = Engine.ROWS, [(log.row, 1) for log in Engine.LOGS.values()]
    rows = (Engine.BATCH, 1), (VIEW, 1), (game, 1), (player, 2), *logs
    arrays = tuple(numba.types.Array(numba.from_dtype(dtype), axes, "C") for dtype, axes in rows)
    return [(play_games, arrays), *parts_of(prepare)]
