"""Helpers that the tests of several packages share."""

import signal

import pandas as pd
import pytest

import rummisim as rs

TINY = rs.Rules(players=2, colors=3, values=5, rack_size=6, opening_points=0)
QUIET = {"threads": 1, "progress": False}

# The claims run inside their notebooks, and cannot be imported in search of doctests.
collect_ignore = ["studies/claims"]


@pytest.hookimpl(tryfirst=True)  # before `-m` selects by the marks
def pytest_collection_modifyitems(items):
    """Count the manual's examples as slow, since they play thousands of games."""
    for item in items:
        if item.path.suffix == ".md":
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session", autouse=True)
def hear_ctrl_c():
    """A job in the background ignores Ctrl-C, so a test of it would play on for many minutes."""
    signal.signal(signal.SIGINT, signal.default_int_handler)


def covers(found, truth):
    return found.low <= truth <= found.high


def assert_same(found, expected):
    assert found.summary() == expected.summary()
    for name in expected._tables:
        pd.testing.assert_frame_equal(getattr(found, name), getattr(expected, name))


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}
