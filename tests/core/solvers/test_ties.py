"""Ties between equally good plays fall as they did in the first release, or stored runs break.

The referee cannot see this, since either play is best. A few hundred games meet many such ties.
"""

import zlib

import pytest

import rummisim as rs

# Of the fingerprints of 200 games, as commit 052e73f played them.
CHECKSUMS = {
    "standard": 2848032839,
    "xp": 1104179002,
    "double": 1898151238,
    "machiavelli": 2596500861,
    "sabra": 2167066134,
    "vatikan": 2746110378,
    "twist": 3773695765,
}


@pytest.mark.slow
@pytest.mark.parametrize("preset", CHECKSUMS)
def test_the_games_are_those_of_the_first_release(preset):
    rules = rs.Rules.preset(preset)
    lineup = (["greedy", "casual", "expert", "points"] * 2)[: rules.players]
    games = rs.simulate(200, rules=rules, strategies=lineup, seed=1, threads=1).games
    assert zlib.crc32(games["fingerprint"].to_numpy("<u4").tobytes()) == CHECKSUMS[preset]
