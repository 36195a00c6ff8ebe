"""The kernels of Rummikub and its table variants: the game, the view and the bots."""
