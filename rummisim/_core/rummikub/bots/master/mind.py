"""The master's weights and working memory. Nothing in it lasts from one turn to the next."""

import numpy as np

from rummisim._core.compiler.jit import Record
from rummisim._core.compiler.structs import struct
from rummisim._core.rules import MAX_COLORS, MAX_PLAYERS, MAX_VALUES
from rummisim._core.rummikub.bots.expert import PLANS
from rummisim._core.rummikub.bots.features import SURVEY
from rummisim._core.rummikub.bots.master.inputs import PLAY_FEATURES, POSITION_FEATURES
from rummisim._core.rummikub.bots.master.network import network
from rummisim._core.rummikub.candidates import CANDIDATES, KINDS
from rummisim._core.tiles import BAG, CODES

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
    gate=network(POSITION_FEATURES, 96, PLANS),  # how much to play
    chooser=network(POSITION_FEATURES + PLAY_FEATURES, 48, KINDS),  # which play
    assessor=network(TILE_FEATURES, 16, 1),  # what a tile hands a rival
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
