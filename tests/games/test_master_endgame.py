"""The master's two-player endgame against plain minimax over every play, in a small box."""

import random
from collections import Counter
from functools import cache

import pytest

import rummisim as rs
from tests.oracle.minimax import Endgame
from tests.oracle.sets import box

pytestmark = pytest.mark.slow

SMALL = rs.Rules(players=2, colors=3, values=6, copies=1, jokers=0, rack_size=4, opening_points=0)
VARIANTS = {
    "plain": SMALL,
    "by value, with a joker": SMALL.replace(blocked_winner="lowest_value", jokers=1),
    "must play": SMALL.replace(must_play="empty_pool"),
    "twins": SMALL.replace(values=4, copies=2),
}


@cache
def positions(rules):
    """Return endgames where the seat to move has a winning move and a losing one."""
    rng, tiles, endgame = random.Random(1), list(Counter(box(rules)).elements()), Endgame(rules)
    found = []
    while len(found) < 25:
        rng.shuffle(tiles)
        first, second = rng.randint(2, 6), rng.randint(2, 6)
        racks = tuple(sorted(tiles[:first])), tuple(sorted(tiles[first : first + second]))
        seat, passed = rng.randrange(2), rng.random() < 0.4
        if not endgame.is_legal(racks) or (passed and () not in endgame.moves(racks, 1 - seat)):
            continue
        moves = endgame.moves(racks, seat)
        winning = {move for move in moves if endgame.wins_by(move, racks, seat, passed)}
        if winning and winning != set(moves) and racks[seat] not in moves:
            found.append((racks, endgame.table(racks), seat, passed, winning))
    return found


@pytest.mark.parametrize("name", VARIANTS)
def test_it_finds_a_winning_move_wherever_there_is_one(name):
    rules, kinds = VARIANTS[name], set()
    for racks, table, seat, passed, winning in positions(rules):
        game = rs.Game.from_position(
            [" ".join(rack) for rack in racks],
            table=", ".join(map(" ".join, table)),
            opened=[0, 1],
            seat=1 - seat if passed else seat,
            rules=rules,
        )
        if passed:
            game.play(None)
        move = tuple(sorted(map(str, game.view().ask("master").tiles)))
        assert move in winning, (racks, seat, passed)
        kinds.add(min(len(move), 2))
    assert len(kinds) > 1
