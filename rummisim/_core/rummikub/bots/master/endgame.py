"""The endgame for two, searched exactly.

A player who keeps anything but a lock (see locks.py) loses at once, so only the locks within each
rack matter, and they are few. A position is a pair of them. Plays lead only to smaller locks, so
going through the pairs from the smallest up settles each from those already settled.
"""

from rummisim._core.compiler.jit import kernel
from rummisim._core.rules import NEVER
from rummisim._core.rummikub.bots.master.locks import splits_without
from rummisim._core.rummikub.bots.master.mind import SEARCHED_RACK, Endgame, Mind
from rummisim._core.rummikub.bots.master.standing import burden_of, turns_left
from rummisim._core.rummikub.candidates import best_of
from rummisim._core.rummikub.view import View
from rummisim._core.solvers.question import ANY_PLAY, solve_unlimited
from rummisim._core.tiles import CODES, Bag, add, clear, copy, size

_US, _THEM = range(2)


@kernel
def is_searchable(view: View) -> bool:
    """Say whether a two-player position with an empty pool is one that the search covers."""
    rules, public = view.rules, view.public
    own, other = size(view.rack), size(view.unseen)
    if rules.keeps_layout or public.river_size > 0 or turns_left(view) < 2 * (own + other + 1):
        return False
    return bool(max(own, other) <= SEARCHED_RACK and public.opened[0] and public.opened[1])


@kernel
def win_endgame(view: View, mind: Mind) -> bool:
    """Make a move that wins against any defence, or return False if there is none.

    The caller has found that we cannot go out, so the rival's whole rack counts as a lock.
    """
    search = mind.endgame
    _list_locks(view, search, _US, view.rack)
    _list_locks(view, search, _THEM, view.unseen)
    is_locked = not splits_without(view, view.rack)
    ours, theirs = search.counts[_US] - 1, search.counts[_THEM] - 1
    for own in range(ours + 1):
        for other in range(theirs + 1):
            _settle(view, mind, own, other)
    clear(view.play)
    if _may_pass(view, mind, _US, ours, theirs):
        if view.public.passes > 0 and _leader(view, search, ours, theirs) == _US:
            return True
        answers = _wins_after_pass(view, mind, _THEM, ours, theirs)
        if view.public.passes == 0 and is_locked and not answers:
            return True
    for own in range(ours):
        if search.is_legal[own, theirs] and not search.wins[_THEM, own, theirs]:
            copy(mind.spare, view.rack)
            add(mind.spare, search.racks[_US, own], -1)
            if best_of(view, mind.spare) == size(mind.spare):  # within the player's limits
                copy(view.play, mind.spare)
                return True
    return False


@kernel
def _list_locks(view: View, search: Endgame, side: int, rack: Bag) -> None:
    """List a rack's locks, each after those within it, and last the whole rack in any case."""
    tiles = twins = count = 0
    for tile in range(CODES):
        for earlier in range(rack[tile]):
            search.tiles[tiles] = tile
            twins |= (earlier > 0) << tiles
            tiles += 1
    for mask in range(1, 1 << tiles):
        if mask & twins & ~(mask << 1):  # the same tiles as a lower mask
            continue
        kept = search.racks[side, count]
        clear(kept)
        for place in range(tiles):
            kept[search.tiles[place]] += mask >> place & 1
        search.masks[side, count] = mask
        count += size(kept) == tiles or not splits_without(view, kept)
    search.counts[side] = count


@kernel
def _settle(view: View, mind: Mind, own: int, other: int) -> None:
    search = mind.endgame
    copy(mind.kept, search.racks[_US, own])
    add(mind.kept, search.racks[_THEM, other], 1)
    search.is_legal[own, other] = splits_without(view, mind.kept)
    if not search.is_legal[own, other]:
        return
    for side in (_US, _THEM):
        search.wins[side, own, other] = _wins_by_play(search, side, own, other) or (
            _may_pass(view, mind, side, own, other)
            and not _wins_after_pass(view, mind, 1 - side, own, other)
        )


@kernel
def _wins_after_pass(view: View, mind: Mind, side: int, own: int, other: int) -> bool:
    if _wins_by_play(mind.endgame, side, own, other):
        return True
    leads = _leader(view, mind.endgame, own, other) == side
    return leads and _may_pass(view, mind, side, own, other)


@kernel
def _wins_by_play(search: Endgame, side: int, own: int, other: int) -> bool:
    held = own if side == _US else other
    for kept in range(held):
        if search.masks[side, kept] & ~search.masks[side, held] == 0:
            after = (kept, other) if side == _US else (own, kept)
            if search.is_legal[after] and not search.wins[1 - side, after[0], after[1]]:
                return True
    return False


@kernel
def _leader(view: View, search: Endgame, own: int, other: int) -> int:
    """Return the side that would win a blocked game. A tie goes to the first seat."""
    ours = burden_of(view.rules, search.racks[_US, own])
    theirs = burden_of(view.rules, search.racks[_THEM, other])
    return _US if ours < theirs or (ours == theirs and view.public.seat == 0) else _THEM


@kernel
def _may_pass(view: View, mind: Mind, side: int, own: int, other: int) -> bool:
    rules, racks, solver = view.rules, mind.endgame.racks, view.solver
    rack = racks[side, own if side == _US else other]
    if rules.must_play == NEVER and not 0 < rules.rack_limit <= size(rack):
        return True
    for tile in range(CODES):
        played = view.rack[tile] + view.unseen[tile] - racks[_US, own, tile]
        solver.table[tile] = view.public.table[tile] + played - racks[_THEM, other, tile]
    copy(solver.rack, rack)
    clear(solver.forced)
    solver.opened, solver.objective = True, ANY_PLAY
    return solve_unlimited(solver) == 0
