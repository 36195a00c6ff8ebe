"""The endgame for two, where the racks are too large to search.

With the pool empty, nothing is hidden. The table and the rival's rack are the box less our rack, so
whether the rival can go out depends only on what we keep. A *lock* is a rack that leaves the rest
of the box unable to split into sets. Each side sheds down to a lock, and the lighter one wins.
"""

from rummisim._core.compiler.jit import kernel
from rummisim._core.randomness import uniform
from rummisim._core.rummikub.bots.master.danger import assess_rack
from rummisim._core.rummikub.bots.master.mind import Mind
from rummisim._core.rummikub.bots.master.standing import burden_of, is_obliged, lead, turns_left
from rummisim._core.rummikub.candidates import (
    PART,
    offer_all_but_one,
    offer_best,
    offer_small_plays,
    order_by_cost,
)
from rummisim._core.rummikub.view import View
from rummisim._core.solvers.question import ANY_PLAY, clear_table, solve_unlimited
from rummisim._core.tiles import CODES, ROW, Bag, add, clear, copy, size

_TRIES = 32  # at a light lock
_BLUR = 3.0  # numbers, by which a try jumbles the order of the tiles
_STRIDES = 4
_RETRIES = 4  # of a play that turns out to spoil its lock
_SMALL_PLAYS = 3, 24  # the second only if none of the first is safe
_NONE = -1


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
def keep_a_lock(view: View, mind: Mind) -> bool:
    """Make a move after which the rival cannot go out, or return False if none is found."""
    clear(view.play)
    if splits_without(view, view.rack):
        return False
    is_last = turns_left(view) <= view.rules.players
    has_to_play = is_obliged(view)
    is_ahead = lead(view, mind) > 0 and view.public.opened[view.public.seat]
    if is_ahead and not has_to_play and not is_last:
        return True
    if (is_last or not has_to_play) and _shed_to_lock(view, mind, is_last):
        return True
    assess_rack(view, mind)
    order_by_cost(mind.found, view.rack)
    # Stay in the game for as long as we can, since the rival may yet err or run out of plays.
    for most in _SMALL_PLAYS:
        mind.found.count = 0
        offer_small_plays(view, mind.found, most, True)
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
        if (
            size(view.play) > 0
            and not is_last
            and (False, burden_of(view.rules, mind.lock)) >= best
        ):
            continue
        copy(mind.spare, view.rack)
        add(mind.spare, mind.lock, -1)
        found.count = 0
        if size(mind.spare) == 0 or offer_best(view, found, mind.spare, PART) == 0:
            continue
        safe = _first_safe(view, mind, 0)
        if safe == _NONE:
            offer_all_but_one(view, found, found.plays[0], _RETRIES)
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
        copy(mind.kept, view.rack)
        add(mind.kept, mind.found.plays[index], -1)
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
