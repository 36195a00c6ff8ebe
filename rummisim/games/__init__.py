"""One game: its players, its moves and its replay, in each of the three families."""
