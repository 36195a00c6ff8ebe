"""The master's weights and working memory. Nothing in it lasts from one turn to the next.

Each network has one hidden layer of rectified units. A layer's weights are a row of biases and then
a row for each input. Only sums and products are used, in a fixed order, so that every processor
makes the same moves.
"""

from typing import Any

import numpy as np

from rummisim._core.compiler.arrays import dense_layer
from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import MAX_COLORS, MAX_PLAYERS, MAX_VALUES
from rummisim._core.rummikub.bots.expert import PLANS, SURVEY
from rummisim._core.rummikub.bots.master.inputs import PLAY_FEATURES, POSITION_FEATURES
from rummisim._core.rummikub.candidates import CANDIDATES, KINDS
from rummisim._core.tiles import BAG, CODES


def _network(inputs: int, hidden: int, outputs: int) -> np.dtype[Any]:
    """Return the record of a network with so many units in each layer."""
    return struct(
        weights=(np.float32, (inputs + 1) * hidden + (hidden + 1) * outputs),
        inputs=(np.float32, inputs),
        hidden=(np.float32, hidden),
        outputs=(np.float32, (outputs,)),
    )


TILE_FEATURES = 35

# A grid has a row for each colour, and a column for each number with a margin on both sides.
MARGIN = 2
COLUMNS = MARGIN + MAX_VALUES + MARGIN
_GRID = (np.float32, (MAX_COLORS, COLUMNS))
_NUMBERS = (np.int64, (MAX_COLORS,))  # each colour's, as bits

SEARCHED_RACK = 6  # the endgame is searched exactly where neither rack is larger
_PARTS = 1 << SEARCHED_RACK
ENDGAME = struct(
    counts=(np.int64, 2),
    racks=(np.int8, (2, _PARTS, CODES)),  # the parts of each rack that are worth keeping
    masks=(np.int64, (2, _PARTS)),
    is_legal=(np.int8, (_PARTS, _PARTS)),
    wins=(np.int8, (2, _PARTS, _PARTS)),  # for the side to move, unless it follows a pass
    tiles=(np.int8, SEARCHED_RACK),
)
MIND = struct(
    gate=_network(POSITION_FEATURES, 96, PLANS),  # how much to play
    chooser=_network(POSITION_FEATURES + PLAY_FEATURES, 48, KINDS),  # which play
    assessor=_network(TILE_FEATURES, 16, 1),  # what a tile hands a rival
    aims_for_score=np.bool_,
    survey=SURVEY,
    burdens=(np.float64, MAX_PLAYERS),
    best_rival=np.float64,  # the lightest of the rivals' burdens
    fits=BAG,  # 1 for each tile that makes three with two of the table's
    shares=(np.float64, (MAX_PLAYERS, 2)),  # a seat's chance of an unseen tile, by `fits`
    table=_GRID,
    unseen=_GRID,
    lacks=_GRID,  # the chance that a rival has no use of a tile
    holds=_GRID,  # how many copies it is expected to hold
    no_run=_GRID,  # the chance that it can put a tile in no run
    no_group=_GRID,
    no_mate=_GRID,  # the chance that it has no use of any other colour of that number
    stuck_tiles=np.float64,  # expected of that rival
    dangers=(np.float32, CODES),
    helps=(np.float32, CODES),  # the same for a partner
    known=_NUMBERS,  # on our rack or the table
    stuck=_NUMBERS,
    wanted=_NUMBERS,
    baits=(np.float32, CODES),
    found=CANDIDATES,
    lock=BAG,
    kept=BAG,
    spare=BAG,
    endgame=ENDGAME,
)
Endgame = Record
Mind = Record


@kernel
def evaluate(net: Record) -> None:
    """Fill in the outputs."""
    dense_layer(net.hidden, net.weights, net.inputs)
    for unit in range(len(net.hidden)):
        net.hidden[unit] = max(np.float32(0), net.hidden[unit])
    dense_layer(net.outputs, net.weights[(len(net.inputs) + 1) * len(net.hidden) :], net.hidden)
