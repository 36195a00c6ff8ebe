"""The solver for French, where sets cross on a grid. solver.py explains how the parts fit."""
