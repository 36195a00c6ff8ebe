"""The exact move solver. Start at standard_solver.py, and then read sweep.py."""
