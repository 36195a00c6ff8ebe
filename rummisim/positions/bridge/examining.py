"""Readying the examiner, and asking it about one position."""

from functools import lru_cache
from threading import get_ident

from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub.batch import NO_PLAY
from rummisim._core.rummikub.examiner import EXAMINER, examine
from rummisim.positions.bridge import conversion
from rummisim.positions.bridge.memory import new_records
from rummisim.positions.bridge.solvers import prepare_limited_solver, set_limits
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles


def prepare_examiner(examiner: Record, rules: Rules) -> None:
    prepare_limited_solver(examiner, rules)
    set_limits(examiner, {"sets": 0}, rules)
    examiner["solver"]["rules"]["turn_seconds"] = 0  # what fits in the time depends on the player


def offered(
    rack: Tiles, table: Table, rules: Rules, *, opened: bool = True, river: Tiles | None = None
) -> tuple[int, int | None]:
    """Return for a checked position what the table of moves calls `available` and `easiest`."""
    examiner, upstream = _spare_examiner(rules, get_ident()), river or ()
    solver = examiner["solver"]
    examiner["rack"], solver["table"] = conversion.pack_bag(rack), conversion.pack_bag(table.tiles)
    conversion.pack_layout(solver["old"], table)
    examiner["river_size"] = len(upstream)
    examiner["river"][: len(upstream)] = list(map(conversion.code, upstream))
    solver["opened"], examiner["report"]["is_wary"] = opened or rules.starts_opened, False
    examiner["available"], examiner["easiest"] = 0, NO_PLAY
    examine(examiner)
    easiest = int(examiner["easiest"])
    return int(examiner["available"]), None if easiest == NO_PLAY else easiest


@lru_cache(maxsize=4)
def _spare_examiner(rules: Rules, thread: int) -> Record:
    examiner = new_records(EXAMINER)[0]
    prepare_examiner(examiner, rules)
    return examiner
