"""Asking the kernels about a turn: what a play did to each set, and what could have been played."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from threading import get_ident
from typing import NamedTuple

from rummisim._core.compiler.jit import Record
from rummisim._core.rummikub.batch import NO_PLAY
from rummisim._core.rummikub.examiner import EXAMINER, examine
from rummisim._core.techniques import MAX_PLACES, NO_SET, PLAY, explain
from rummisim.positions.bridge import conversion
from rummisim.positions.bridge.conversion import new_records, pack_layout
from rummisim.positions.bridge.solvers import prepare_limited_solver, set_limits
from rummisim.positions.techniques import names_of
from rummisim.rules import Rules
from rummisim.tiles import Table, Tile, Tiles


class Fate(NamedTuple):
    """What became of an old set."""

    techniques: tuple[str, ...]
    heir: int | None  # the new set that carries it on
    shares: dict[int, Counter[Tile]]  # the tiles that each new set has from it


class Account(NamedTuple):
    techniques: tuple[str, ...]
    sets_apart: int
    fates: list[Fate]


def account_of(before: Sequence[Tiles], after: Sequence[Tiles]) -> Account:
    """Return the simplest account of how some sets became others, which hold all their tiles."""
    if sum(map(len, before)) > MAX_PLACES:
        raise ValueError(f"a table's sets hold at most {MAX_PLACES} tiles")
    play = new_records(PLAY)[0]
    pack_layout(play["before"], Table(before), is_plain=True)
    pack_layout(play["after"], Table(after), is_plain=True)
    explain(play)
    account = play["account"]
    changed = account["new"]["index"][: account["new_count"]].tolist()
    targets = account["targets"][: account["places"]].tolist()
    olds = account["old"][["index", "first", "heir", "names"]][: account["old_count"]].tolist()
    fates = {}
    for index, first, heir, names in olds:
        shares: dict[int, Counter[Tile]] = {}
        for tile, target in zip(before[index], targets[first:], strict=False):
            if target < len(changed):
                shares.setdefault(changed[target], Counter())[tile] += 1
        fates[index] = Fate(names_of(names), None if heir == NO_SET else changed[heir], shares)
    unchanged = {new: sorted(tiles) for new, tiles in enumerate(after) if new not in changed}
    for index, tiles in enumerate(before):
        if index not in fates:
            heir = next((new for new, same in unchanged.items() if same == sorted(tiles)), None)
            unchanged.pop(heir, None)  # type: ignore[arg-type]
            fates[index] = Fate((), heir, {} if heir is None else {heir: Counter(tiles)})
    in_order = [fates[index] for index in range(len(before))]
    return Account(names_of(int(account["techniques"])), int(account["sets_apart"]), in_order)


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
