"""Runs that were saved before a column existed, and columns that only some runs have."""

import shutil

import numpy as np
import pandas as pd
import pytest

import rummisim as rs
from rummisim.games import replays
from rummisim.games.rummikub.table_engine import Engine
from rummisim.runs import frames
from rummisim.runs.summaries import Spread
from tests.runs.storage.conftest import FIXTURES


@pytest.fixture(autouse=True)
def further_columns(monkeypatch):
    """Give every game two more columns, as a later version might."""
    old, player_row = Engine.ROWS
    row = np.dtype([*((name, old[name]) for name in old.names), ("extra", "i2"), ("rare", "f4")])

    class Later(Engine):
        ROWS = row, player_row

        @staticmethod
        def unknown_columns(settings):
            return Engine.unknown_columns(settings) | (set() if settings.seed == 1 else {"rare"})

        def new_rows(self, count):
            games, players = super().new_rows(count)
            return np.zeros(len(games), old), players

        def play(self, *arguments):
            games, players = super().play(*arguments)
            wider = np.ones(len(games), row)
            wider[list(old.names)] = games
            return wider, players

    monkeypatch.setattr(replays, "FAMILY", replays.FAMILY._replace(engine=Later))
    monkeypatch.setattr(frames, "_KNOWN_COLUMNS", {})


def test_an_optional_column_is_there_only_where_it_is_known(tmp_path):
    for seed in (1, 2):
        for out in (None, tmp_path / str(seed)):
            games = rs.simulate(3, seed=seed, out=out).games
            assert "extra" in games and ("rare" in games) == (seed == 1)


@pytest.mark.filterwarnings("ignore:.*rotating past the deal")
def test_a_run_in_format_1_extends_with_the_columns_that_it_has(tmp_path):
    folder = shutil.copytree(FIXTURES / "run", tmp_path / "run")
    old = rs.load(folder)
    options = {"rules": old.rules, "strategies": old.strategies, "deal": old.deal, "seed": 2024}
    rs.simulate(9, out=folder, record_turns=True, **options)
    fresh, longer = rs.simulate(9, rotate=True, **options), rs.load(folder)
    pd.testing.assert_frame_equal(longer.games, fresh.games[old.games.columns])
    files = pd.read_parquet(folder / "games")  # which keep the narrower types of their release
    pd.testing.assert_frame_equal(files.astype(longer.games.dtypes), longer.games)
    assert longer.summary() == fresh.summary()
    assert [longer.replay(game) for game in (2, 8)] == [fresh.replay(game) for game in (2, 8)]


def test_a_sweep_in_format_1_extends(tmp_path):
    folder = shutil.copytree(FIXTURES / "sweep", tmp_path / "sweep")
    columns = list(rs.load(folder).games)
    grid = rs.Sweep(7, rules=["standard", "dice"], vary={"players": 2}, seed=2024)
    longer = grid.run(folder)
    pd.testing.assert_frame_equal(longer.games, grid.run(tmp_path / "fresh").games[columns])
    assert list(pd.read_parquet(folder / "games")) == columns


def test_totals_in_format_1_do_not_count_a_new_column_for_some_games_only(tmp_path):
    folder = shutil.copytree(FIXTURES / "totals", tmp_path / "run")
    longer = rs.simulate(15, strategies=["keeper", "greedy"] * 2, summary_only=True, out=folder)
    assert sum(Spread(longer._tables, "turns").counts.values()) == 15
    with pytest.raises(ValueError, match="column must be one of"):
        Spread(longer._tables, "extra")
