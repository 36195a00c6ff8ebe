"""Which move to make, and how well a game was played."""
