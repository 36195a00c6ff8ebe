"""A faster sweep for the usual position: up to four colours and two of a tile."""
