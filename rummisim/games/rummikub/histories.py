"""Telling a packed view's events as turns."""

from collections import defaultdict

import numpy as np

from rummisim._core.rummikub import history
from rummisim._core.rummikub.packed import VIEW_HEAD
from rummisim._core.rummikub.seen_turns import SeenTurn
from rummisim._core.tiles import ROW
from rummisim.positions.bridge.conversion import unpack_codes
from rummisim.rules import Rules
from rummisim.tiles import Tiles


def seen_turns(packed: bytes, rules: Rules) -> tuple[SeenTurn, ...]:
    head = np.frombuffer(packed, VIEW_HEAD, 1)[0]
    events = np.frombuffer(packed, history.EVENT, head["events"], VIEW_HEAD.itemsize)
    moved = defaultdict(list)
    last_turns = {}
    for turn, seat, kind, tile in events.tolist():
        moved[turn, kind].append(tile)
        last_turns[seat] = turn
    own, turns = int(head["public"]["seat"]), int(head["public"]["turns"])
    left_at = {seat: turn for seat, turn in last_turns.items() if head["public"]["places"][seat]}
    seats = _movers(own, turns, rules.players, left_at)
    nothing = unpack_codes((), rules)

    def tiles(codes: list[int] | None) -> Tiles:
        return unpack_codes(codes, rules) if codes else nothing

    def tell(number: int) -> SeenTurn:
        seat = seats[number]
        penalty = moved.get((number, history.PENALTY))
        drawn = penalty or moved.get((number, history.DRAWN), [])
        return SeenTurn(
            number=number,
            seat=seat,
            played=tiles(sorted(moved.get((number, history.PLAYED), ()), key=_sorting_place)),
            draws=len(drawn),
            drawn=tiles(drawn) if seat == own else nothing,
            taken=tiles(moved.get((number, history.TAKEN))),
            discarded=tiles(moved.get((number, history.DISCARDED))),
            failed=bool(penalty),
        )

    return tuple(map(tell, range(1, turns + 1)))


def _movers(seat: int, turns: int, players: int, left_at: dict[int, int]) -> dict[int, int]:
    """Return each turn's seat, going back from the `seat` to move and past those that were out."""
    seats = {}
    for number in range(turns, 0, -1):
        seat = (seat - 1) % players
        while left_at.get(seat, number) < number:
            seat = (seat - 1) % players
        seats[number] = seat
    return seats


def _sorting_place(code: int) -> tuple[bool, int, int]:
    return code < ROW, code % ROW, code
