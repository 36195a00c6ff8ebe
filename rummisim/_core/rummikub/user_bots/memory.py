"""What a compiled bot needs beyond its view, made ready only once it is found to need it.

Compiled code cannot ready a strategy, so it raises `Unprepared`. The engine then does, and has the
bot begin its turn again.
"""

import numpy as np
from numba.extending import register_jitable

from rummisim._core.compiler.structs import record_at, struct
from rummisim._core.rummikub import requests
from rummisim._core.rummikub.user_moves import MOVES
from rummisim._core.rummikub.view import View
from rummisim._core.tiles import BAG

MOST_DESKS, MAX_PARAMETERS = 32, 2048
# Besides the names of strategies, a bot can ask for these.
OWN_DESK, LIMITED_DESK, TABLE_AS_SETS = "<own desk>", "<limited desk>", "<table as sets>"

MEMORY = struct(
    parameters=(np.float64, MAX_PARAMETERS),
    consult=np.int64,  # the address of `requests.consult`
    count=np.int64,
    keys=(np.int64, MOST_DESKS),
    desks=(np.intp, MOST_DESKS),
    moves=MOVES,
    kept=BAG,
)


class Unprepared(Exception):
    """Its arguments are a name, and the key under which to put its desk in the bot's memory."""


memory_at, desk_at = record_at(MEMORY), record_at(requests.DESK)


@register_jitable
def desk_address(view: View, name: str) -> int:
    memory, key = memory_at(view.player.memory), hash(name)
    for place in range(memory.count):
        if memory.keys[place] == key:
            return int(memory.desks[place])
    raise Unprepared(name, key)
