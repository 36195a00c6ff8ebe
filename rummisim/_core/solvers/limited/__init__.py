"""A player's limits, as a wrapper around any solver. Start with limited_solver.py."""
