"""Putting one position to a solver, and reading its answer."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import count
from threading import get_ident
from typing import Any, NamedTuple

import numpy as np

from rummisim._core.compiler.jit import Record, part
from rummisim._core.rummikub.view import VIEW, answer
from rummisim._core.solvers.question import MOST_TILES
from rummisim._core.solvers.standard.standard_solver import sweep_quickly
from rummisim._core.tiles import CODES
from rummisim.positions.bridge import conversion
from rummisim.positions.bridge.ahead import compile_ahead, is_cold, parts_of
from rummisim.positions.bridge.conversion import new_records
from rummisim.positions.bridge.solvers import prepare_limited_solver, prepare_solver, set_limits
from rummisim.rules import Rules
from rummisim.rules.sets import declares_jokers
from rummisim.tiles import Table, Tile, Tiles, codes_of

# The quick sweep is a third of the compiling, and a few questions are not worth the wait for it.
_QUESTIONS, _PATIENCE = count(), 10_000


class Limits(NamedTuple):
    """A player's checked limits, and the seed that decides what it misses or overlooks."""

    values: Mapping[str, Any]
    seed: int


class _SpareView:
    """A view with its solver, and the fields that every question sets, which are slow to find."""

    def __init__(self, rules: Rules, is_limited: bool, is_quick: bool) -> None:
        def prepared() -> Record:
            view = new_records(VIEW)[0]
            if is_limited:
                prepare_limited_solver(view, rules)
            else:
                prepare_solver(view, rules, falls_back=False, is_quick=is_quick)
            return view

        if is_cold(answer):
            compile_ahead([part(answer, VIEW, np.dtype(np.int64)), *parts_of(prepared)])
        self.record = view = prepared()
        self.opened, self.played = view["public"]["opened"], view["play"]
        self.rack, self.play, self.table = (
            memoryview(bag).cast("B")
            for bag in (view["rack"], view["play"], view["public"]["table"])
        )
        self.is_plain = not rules.grid and not declares_jokers(rules)
        self.layout, self.new_layout = view["layout"], view["new_layout"]


def best_play(
    rules: Rules,
    rack: Sequence[Tile],
    table: Table,
    *,
    opened: bool,
    objective: int,
    forced: Sequence[Tile] = (),
    limits: Limits | None = None,
) -> tuple[Tiles, Table, bool]:
    """Return the tiles of the best play, the table after it, and whether it is surely the best.

    The `forced` tiles, which are not among the `rack`, have to be played.
    """
    view = spare_view(rules, get_ident(), limits is not None, next(_QUESTIONS) > _PATIENCE)
    view.opened[0] = opened = opened or rules.starts_opened
    if limits is not None:
        _limit(view.record, limits, rules, may_overlook=opened and len(rack) > 1)
    rows = conversion.pack_layout(view.layout, table, is_plain=view.is_plain)
    view.table[:] = _counted(codes_of(table.tiles) if rules.grid else b"".join(rows))
    view.play[:] = _counted(codes_of(forced))
    view.rack[:] = _counted(codes_of(rack) + codes_of(forced))
    exact = answer(view.record, objective)
    tiles = conversion.unpack_bag(view.played, rules)
    if tiles:
        table = conversion.unpack_layout(view.new_layout, rules, before=table)
    return tiles, table, exact


def _limit(view: Record, limits: Limits, rules: Rules, *, may_overlook: bool) -> None:
    set_limits(view, limits.values, rules)
    record, chance = view["solver"]["limits"], np.random.default_rng(limits.seed)
    record["roll"], record["oversight_key"] = chance.random(), chance.integers(1 << 62)
    record["may_overlook"], view["report"]["is_wary"] = may_overlook, False


def _counted(codes: bytes) -> bytearray:
    bag = bytearray(CODES)
    for code in codes:
        bag[code] += 1
    return bag


@lru_cache(maxsize=8)
def spare_view(rules: Rules, thread: int, is_limited: bool, is_busy: bool) -> _SpareView:
    """Keep a solver for each thread's recent rules: a new one has its tables to build."""
    is_quick = is_busy or rules.wrap == "ace_high" or not is_cold(sweep_quickly)
    return _SpareView(rules, is_limited, is_quick)


def split(tiles: Tiles, rules: Rules) -> Table:
    """Sort loose tiles, which the box must supply, into sets, or raise ValueError."""
    played, table, exact = best_play(rules, tiles, Table(), opened=True, objective=MOST_TILES)
    if left := Counter(tiles) - Counter(played):
        spare = Tiles(left.elements(), cards=rules.cards)
        raise ValueError(
            f"nor does it split into several sets, since at best {spare} would be left over"
            if exact
            else "nor was a way found to split it; put commas between the sets"
        )
    return table
