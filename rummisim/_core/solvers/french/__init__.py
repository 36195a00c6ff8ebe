"""The solver for French, where sets cross on a grid. french_solver.py explains its parts."""
