"""A player's limits, as a wrapper around any solver. Start with solver.py."""
