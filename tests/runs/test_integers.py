"""No table that reaches pandas has an integer that everyday arithmetic would overflow."""

from pathlib import Path

import pandas as pd
import pytest

import rummisim as rs

FIXTURES = Path(__file__).parents[1] / "fixtures"
STORED = sorted(path.parent for path in FIXTURES.glob("format-*/*/run.json"))


def narrow_columns(*tables):
    return [
        name
        for table in tables
        for name, kind in table.dtypes.items()
        if pd.api.types.is_integer_dtype(kind) and kind.itemsize < 4
    ]


def test_two_jokers_times_a_hundred():
    players = rs.simulate(1, deal=rs.Deal(jokers={0: 2}), seed=1).players
    assert (players["dealt_jokers"] * 100).tolist() == [200, 0, 0, 0]


@pytest.mark.parametrize("rules", ["standard", "okey101", "dice"])
def test_new_runs_their_files_and_matches(rules, tmp_path):
    run = rs.simulate(2, rules=rules, seed=1, record_turns=True)
    run.save(tmp_path / "run")
    files = [pd.read_parquet(tmp_path / "run" / name) for name in ("games", "players", "turns")]
    matches = rs.match(2, rules=rules, games=2, seed=1)
    assert narrow_columns(run.games, run.players, run.turns, run.summary().estimates) == []
    assert narrow_columns(*files, matches.players, matches.summary(by="seat")) == []


@pytest.mark.parametrize("folder", STORED, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_runs_and_sweeps_of_earlier_releases(folder):
    stored = rs.load(folder)
    names = [name for name in ("games", "players", "turns") if (folder / name).exists()]
    assert narrow_columns(*(getattr(stored, name) for name in names)) == []
    if isinstance(stored, rs.SweepResults):
        assert narrow_columns(stored.cells, stored.summary()) == []
