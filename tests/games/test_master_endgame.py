"""The master's two-player endgame against plain minimax over every play, in a small box."""

import random

import pytest

import rummisim as rs
from tests.oracle.minimax import Endgame, without

pytestmark = pytest.mark.slow

SMALL = rs.Rules(players=2, colors=3, values=6, copies=1, jokers=0, rack_size=4, opening_points=0)
VARIANTS = {
    "plain": SMALL,
    "by value, with a joker": SMALL.replace(blocked_winner="lowest_value", jokers=1),
    "must play": SMALL.replace(must_play="empty_pool"),
    "twins": SMALL.replace(values=4, copies=2),
}


def random_racks(endgame, rng):
    """Lay random sets until few tiles are left, and deal those out."""
    left, most = endgame.box, rng.randint(7, 12)
    for tiles in rng.sample(endgame.sets, len(endgame.sets)):
        if len(left) > most:
            left = without(left, tiles) or left
    left = rng.sample(left, len(left))
    first = len(left) // 2 + rng.randint(-1, 1)
    return tuple(sorted(left[:first])), tuple(sorted(left[first:]))


def positions(rules):
    """Return endgames where the seat to move has a winning move and a losing one."""
    rng, endgame, found = random.Random(1), Endgame(rules), []
    for _ in range(250):
        racks, seat, passed = random_racks(endgame, rng), rng.randrange(2), rng.random() < 0.4
        if not all(1 <= len(rack) <= 6 for rack in racks):
            continue
        if passed and () not in endgame.moves(racks, 1 - seat):
            continue
        moves = endgame.moves(racks, seat)
        winning = {move for move in moves if endgame.wins_by(move, racks, seat, passed)}
        if winning and winning != set(moves) and racks[seat] not in moves:
            found.append((racks, endgame.table(racks), seat, passed, winning))
    return found


@pytest.mark.parametrize("name", VARIANTS)
def test_it_finds_a_winning_move_wherever_there_is_one(name):
    rules, kinds = VARIANTS[name], set()
    found = positions(rules)
    assert len(found) > 5
    for racks, table, seat, passed, winning in found:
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
