"""The solver for declared jokers and the time limit. solver.py says how its parts fit."""
