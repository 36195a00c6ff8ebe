"""Telling a packed view's events as turns."""

from collections import defaultdict

import numpy as np

from rummisim._bridge.conversion import unpack_codes
from rummisim._core.rummikub import history
from rummisim._core.rummikub.packed import VIEW_HEAD
from rummisim._core.rummikub.seen_turns import SeenTurn
from rummisim._core.tiles import ROW
from rummisim.rules import Rules
from rummisim.tiles import Tiles


def seen_turns(packed: bytes, rules: Rules) -> tuple[SeenTurn, ...]:
    head = np.frombuffer(packed, VIEW_HEAD, 1)[0]
    events = np.frombuffer(packed, history.EVENT, head["events"], VIEW_HEAD.itemsize)
    moved = defaultdict(list)
    for turn, _, kind, tile in events.tolist():
        moved[turn, kind].append(tile)
    own, turns = int(head["public"]["seat"]), int(head["public"]["turns"])
    nothing = unpack_codes((), rules)

    def tiles(codes: list[int] | None) -> Tiles:
        return unpack_codes(codes, rules) if codes else nothing

    def tell(number: int) -> SeenTurn:
        seat = (own - (turns + 1 - number)) % rules.players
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


def _sorting_place(code: int) -> tuple[bool, int, int]:
    return code < ROW, code % ROW, code
