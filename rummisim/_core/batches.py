"""What the families' `play_games` kernels share.

Each returns whenever Python is needed, and goes on from the same point when called again.
"""

import numpy as np

# Why a kernel returned to Python.
FINISHED, STOPPED, LOG_FULL, PAUSED, NEEDS_MOVE, ILLEGAL_MOVE = range(6)
# The phase of the game at which it goes on.
DEALING, CHOOSING, MOVING, PASSING = range(4)

# The fields with which every batch record begins.
CONTROLS = [
    ("seed", np.int64),
    ("index", np.int64),  # of the game in play
    ("stride", np.int64),  # from one game's index to the next
    ("rotates", np.bool_),
    ("pauses", np.bool_),  # after the deal and after every move
    ("stop", np.bool_),  # set by another thread
    ("phase", np.int64),
    ("games_written", np.int64),
    # A log is an array for the rows of a table that is recorded. It has none if the table is not.
    ("turns_written", np.int64),
    ("tiles_written", np.int64),
    ("moves_written", np.int64),
    ("first_tile", np.int64),  # where the tiles of the game in play begin
]
