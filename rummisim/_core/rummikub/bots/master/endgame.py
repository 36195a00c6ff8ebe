"""The endgame for two.

With the pool empty, nothing is hidden. The table and the rival's rack are the box less our rack, so
whether the rival can go out depends only on what we keep. A *lock* is a rack that leaves the rest
of the box unable to split into sets. Each side sheds down to a lock, and the lighter one wins.

Small racks are searched exactly. A player who keeps anything but a lock loses at once, so only the
locks within each rack matter, and they are few. A position is a pair of them. Plays lead only to
smaller locks, so going through the pairs from the smallest up settles each from those settled.
"""

from rummisim._core.compiler.jit import kernel
from rummisim._core.randomness import uniform
from rummisim._core.rules import NEVER
from rummisim._core.rummikub import candidates
from rummisim._core.rummikub.bots.master import standing
from rummisim._core.rummikub.bots.master.danger import assess_rack
from rummisim._core.rummikub.bots.master.mind import SEARCHED_RACK, Endgame, Mind
from rummisim._core.rummikub.bots.master.standing import burden_of, turns_left
from rummisim._core.rummikub.candidates import PART, best_of, order_by_cost
from rummisim._core.rummikub.view import View
from rummisim._core.solvers.question import ANY_PLAY, clear_table, solve_unlimited
from rummisim._core.tiles import CODES, ROW, Bag, clear, combine, copy, size, subtract

_US, _THEM = range(2)

_TRIES = 32  # at a light lock
_BLUR = 3.0  # numbers, by which a try jumbles the order of the tiles
_STRIDES = 4
_RETRIES = 4  # of a play that turns out to spoil its lock
_SMALL_PLAYS = 3, 24  # the second only if none of the first is safe
_NONE = -1


@kernel
def plays_endgame(view: View, mind: Mind) -> bool:
    """Make the move, if this is a game for two and locks decide it. The pool must be empty."""
    rules, public = view.rules, view.public
    # On a grid or with Twist's jokers, a proof that tiles do not split would take too long.
    if rules.players != 2 or turns_left(view) <= 1 or rules.grid or rules.twist:
        return False
    clear(view.play)
    if size(view.unseen) > public.rack_sizes[1 - public.seat]:
        # Locks do not hold if a take from the river would add tiles, or some are out of the game.
        return bool(size(view.rack) > public.rack_sizes[public.seat])
    is_ahead = standing.lead(view, mind) > 0
    if is_ahead and standing.pass_blocks(view) and not standing.is_obliged(view):
        return True
    return (_is_searchable(view) and _win_endgame(view, mind)) or _keep_a_lock(view, mind)


@kernel
def _is_searchable(view: View) -> bool:
    """Say whether a two-player position with an empty pool is one that the search covers."""
    rules, public = view.rules, view.public
    own, other = size(view.rack), size(view.unseen)
    if rules.keeps_layout or public.river_size > 0 or turns_left(view) < 2 * (own + other + 1):
        return False
    return bool(max(own, other) <= SEARCHED_RACK and public.opened[0] and public.opened[1])


@kernel
def _win_endgame(view: View, mind: Mind) -> bool:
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
    if _may_pass(view, mind, _US, ours, theirs):
        if view.public.passes > 0 and _leader(view, search, ours, theirs) == _US:
            return True
        answers = _wins_after_pass(view, mind, _THEM, ours, theirs)
        if view.public.passes == 0 and is_locked and not answers:
            return True
    for own in range(ours):
        if search.is_legal[own, theirs] and not search.wins[_THEM, own, theirs]:
            subtract(mind.spare, view.rack, search.racks[_US, own])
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
    combine(mind.kept, search.racks[_US, own], search.racks[_THEM, other])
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


@kernel
def splits_without(view: View, kept: Bag) -> bool:
    """Say whether the table and both racks, less some tiles, split into sets."""
    solver = view.solver
    clear_table(solver)
    for tile in range(CODES):
        held = view.rack[tile] + view.unseen[tile] - kept[tile]
        solver.rack[tile] = solver.forced[tile] = view.public.table[tile] + held
    solver.opened, solver.objective = True, ANY_PLAY
    return size(solver.rack) == 0 or solve_unlimited(solver) > 0


@kernel
def _keep_a_lock(view: View, mind: Mind) -> bool:
    """Make a move after which the rival cannot go out, or return False if none is found."""
    if splits_without(view, view.rack):
        return False
    is_last, has_to_play = standing.is_last_round(view), standing.is_obliged(view)
    is_ahead = standing.lead(view, mind) > 0 and view.public.opened[view.public.seat]
    if is_ahead and not has_to_play and not is_last:
        return True
    if (is_last or not has_to_play) and _shed_to_lock(view, mind, is_last):
        return True
    assess_rack(view, mind)
    order_by_cost(mind.found, view.rack)
    # Stay in the game for as long as we can, since the rival may yet err or run out of plays.
    for most in _SMALL_PLAYS:
        mind.found.count = 0
        candidates.offer_small_plays(view, mind.found, most, True)
        safe = _first_safe(view, mind, 0)
        if safe != _NONE:
            copy(view.play, mind.found.plays[safe])
            return True
    return not has_to_play and view.public.passes == 0


@kernel
def _shed_to_lock(view: View, mind: Mind, is_last: bool) -> bool:
    """Play all that we can but a lock: one that takes the lead if possible, and is light."""
    found, best = mind.found, (False, 0.0)
    for _ in range(_TRIES):
        find_lock(view, mind)
        is_no_better = (False, burden_of(view.rules, mind.lock)) >= best
        if size(view.play) > 0 and not is_last and is_no_better:
            continue
        subtract(mind.spare, view.rack, mind.lock)
        found.count = 0
        if size(mind.spare) == 0 or not candidates.offer_best(view, found, mind.spare, PART):
            continue
        safe = _first_safe(view, mind, 0)
        if safe == _NONE:
            candidates.offer_all_but_one(view, found, found.plays[0], _RETRIES)
            safe = _first_safe(view, mind, 1)
        if safe == _NONE:
            continue
        trails = burden_of(view.rules, mind.kept) >= mind.best_rival
        rank = trails, burden_of(view.rules, mind.kept if is_last else mind.lock)
        if size(view.play) == 0 or rank < best:
            best = rank
            copy(view.play, found.plays[safe])
    return size(view.play) > 0


@kernel
def _first_safe(view: View, mind: Mind, start: int) -> int:
    """Return the first candidate that keeps a lock, and leave what it keeps in `mind.kept`."""
    for index in range(start, mind.found.count):
        subtract(mind.kept, view.rack, mind.found.plays[index])
        if not splits_without(view, mind.kept):
            return index
    return _NONE


@kernel
def find_lock(view: View, mind: Mind) -> None:
    """Pare the rack down to `mind.lock`, around a random number, since light locks are local."""
    found, lock = mind.found, mind.lock
    centre = 1 + uniform(view.random) * (view.rules.values - 1)
    for tile in range(CODES):
        blur = _BLUR * uniform(view.random)
        found.costs[tile] = blur - abs(tile // ROW - centre) if tile >= ROW else CODES
    order_by_cost(found, view.rack)
    copy(lock, view.rack)
    first, count = 0, size(view.rack)
    while first < count:
        # Most of a large rack is far from the lock, and can go several tiles at a time.
        last = first + max(1, (count - first) // _STRIDES)
        if last == first + 1 or not _drops(view, mind, first, last):
            for place in range(first, last):
                _drops(view, mind, place, place + 1)
        first = last


@kernel
def _drops(view: View, mind: Mind, first: int, last: int) -> bool:
    """Take some of `found.order` out of the lock, if it is still a lock without them."""
    copy(mind.spare, mind.lock)
    for place in range(first, last):
        mind.spare[mind.found.order[place]] -= 1
    if size(mind.spare) == 0 or splits_without(view, mind.spare):
        return False
    copy(mind.lock, mind.spare)
    return True
