"""Measurements of speed and memory. Run each from the top of a checkout, with python -m."""
