"""The exact move solver. Start at solver.py, and then read sweep.py."""
