"""The solver for Twist, with its double, colour-change and mirror jokers. Start at solver.py."""
