"""Rummikub and its table variants, on the Python side."""
