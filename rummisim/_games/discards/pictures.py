"""Hands, views and replays as HTML."""

from rummisim._tiles.html_parts import fold, picture, row, sets

__all__ = ["fold", "picture", "row", "sets"]
