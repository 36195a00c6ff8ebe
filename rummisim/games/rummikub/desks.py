"""Each thread's working memory for answering views and stepping games."""

import threading
from functools import lru_cache
from typing import Any

from rummisim._base.cache_hook import note
from rummisim._core.rummikub import requests
from rummisim._core.rummikub.user_moves import MOVES, list_moves
from rummisim.games.rummikub.preparing import prepare_game, prepare_user
from rummisim.games.strategies import Strategy, as_player, prepare_strategy
from rummisim.positions.bridge.memory import new_records
from rummisim.rules import Rules


class Desk:
    """A spare game and view, ready for a built-in strategy or, with None, for a user's bot."""

    def __init__(self, rules: Rules, strategy: Strategy | None) -> None:
        self.strategy = strategy
        self.record = new_records(requests.DESK)  # an array of one record
        record, self.seen_row = self.record[0], self.record["seen"]
        self.game, self.seen, self.buffer = record["game"], record["seen"], record["buffer"]
        self._bytes = memoryview(self.buffer)
        self._moves = new_records(MOVES)[0]
        prepare_game(self.game, rules)
        self.game["tracks_layout"] = True
        if strategy is None:
            self.needs_layout = prepare_user(self.seen, rules)
        else:
            self.needs_layout = prepare_strategy(self.seen, strategy, rules)
        self.seen["reads_history"] = True

    def packed(self, length: int) -> bytes:
        return self._bytes[:length].tobytes()

    def candidates(self, view: bytes) -> list[bytes]:
        requests.unpack_view(self.record, view)
        list_moves(self.seen, self._moves)
        plays, keys = self._moves["plays"], self._moves["keys"][: self._moves["count"]].tolist()
        return [
            self.packed(requests.pack_play(self.record, play, key))
            for play, key in zip(plays, keys, strict=False)
        ]


class _Latest(threading.local):
    """The desks of the latest rules, which spare a quick bot the hashing of its rules."""

    rules: Rules | None = None
    desks: dict[Any, Desk]


_LATEST = _Latest()
_MOST_DESKS = 32


def desk_for(rules: Rules, strategy: str | Strategy | None = None) -> Desk:
    note("player", strategy)
    if _LATEST.rules is not rules or len(_LATEST.desks) > _MOST_DESKS:
        _LATEST.rules, _LATEST.desks = rules, {}
    try:
        return _LATEST.desks[strategy]
    except (KeyError, TypeError):
        pass
    desk = _desk(rules, None if strategy is None else built_in(strategy), threading.get_ident())
    _LATEST.desks[strategy] = desk
    return desk


def built_in(strategy: Any) -> Strategy:
    """Return the strategy that a view is asked about."""
    player = as_player(getattr(strategy, "strategy", strategy))
    if not isinstance(player, Strategy):
        raise ValueError(f"ask takes a built-in strategy; to hear {player}, call it with the view")
    return player


@lru_cache(maxsize=_MOST_DESKS)
def _desk(rules: Rules, strategy: Strategy | None, thread: int) -> Desk:
    return Desk(rules, strategy)
