"""The three families of games: Rummikub, the discard games and the dice game."""
