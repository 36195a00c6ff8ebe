"""Putting one position to a solver, and reading its answer."""

from collections.abc import Sequence
from functools import lru_cache
from threading import get_ident

from rummisim._bridge import conversion
from rummisim._bridge.records import new_records
from rummisim._bridge.solvers import prepare_solver
from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub.view import VIEW, answer
from rummisim.rules import Rules
from rummisim.tiles import Table, Tile, Tiles


def best_play(
    rules: Rules,
    rack: Sequence[Tile],
    table: Table,
    *,
    opened: bool,
    objective: int,
    forced: Sequence[Tile] = (),
) -> tuple[Tiles, Table, bool]:
    """Return the tiles of the best play, the table after it, and whether it is surely the best.

    The `forced` tiles, which are not among the `rack`, have to be played.
    """
    view = spare_view(rules, get_ident())
    view["public"]["opened"][0] = opened or rules.starts_opened
    view["public"]["table"] = conversion.pack_bag(table.tiles)
    conversion.pack_layout(view["layout"], table)
    view["play"] = conversion.pack_bag(forced)
    view["rack"] = conversion.pack_bag(rack) + view["play"]
    exact = answer(view, objective)
    tiles = conversion.unpack_bag(view["play"], rules)
    if tiles:
        table = conversion.unpack_layout(view["new_layout"], rules, before=table)
    return tiles, table, exact


@lru_cache(maxsize=8)
def spare_view(rules: Rules, thread: int) -> Record:
    """Keep a solver for each thread's recent rules: a new one has its tables to build."""
    view = new_records(VIEW)[0]
    prepare_solver(view, rules, falls_back=False)
    return view
