"""Small saved runs."""

from pathlib import Path

import rummisim as rs

FIXTURES = Path(__file__).parents[2] / "fixtures" / "format-1"


def simulate(games=20, **options):
    return rs.simulate(games, **{"seed": 1, "threads": 1, "record_turns": True, **options})
