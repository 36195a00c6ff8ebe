"""The package's version, and the version of how it plays."""

__version__ = "0.2.0"

# Raised whenever a seed would give a different game. A speed-up leaves it alone.
BEHAVIOR_VERSION = 1
