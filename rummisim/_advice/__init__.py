"""Weighing moves by playing imagined games to their end."""
