"""How the built-in players open and meld: as many tiles as they can."""

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.discards.boards import (
    Rack,
    copy_table,
    jokers_in,
    jokers_of,
    load,
    size,
    store,
    worth,
)
from rummisim._core.discards.scores import best_hand, lays_off
from rummisim._core.discards.search import (
    FEWEST_MELDS,
    GROUPS,
    MOST_LAY_OFFS,
    MOST_POINTS,
    MOST_TILES,
    PAIRS,
    RUNS,
    SETS,
)
from rummisim._core.discards.view import OKEY_101, OPENING_PAIRS, ask, play, rights_of


@kernel
def hold(view: Record, rack: Rack) -> None:
    copy_table(view.after, view.table)
    store(view.rest, rack)


@kernel
def meld(view: Record, rack: Rack) -> Rack:
    """Write the best melds of `rack` as the move, and return what is left."""
    hold(view, rack)
    if view.opened[view.seat]:
        _shed(view, view.opened_pairs[view.seat] != 0)
    elif view.rules.strict_wins and _wins_in_one_turn(view, rack):
        return load(view.rest)
    elif not _open_with_sets(view, rack) and view.rules.game == OKEY_101:
        play(ask(view, rack, view.table, PAIRS), MOST_TILES)
        if view.search.table.count - view.table.count >= OPENING_PAIRS:
            _adopt(view)
            _shed(view, True)
    return load(view.rest)


@kernel
def _adopt(view: Record) -> None:
    copy_table(view.after, view.search.table)
    store(view.rest, load(view.search.rack))


@kernel
def _shed(view: Record, opened_pairs: bool) -> None:
    play(ask(view, load(view.rest), view.after, rights_of(view, opened_pairs)), MOST_TILES)
    _adopt(view)


@kernel
def _wins_in_one_turn(view: Record, rack: Rack) -> bool:
    """Go out with a Hand or a Foot, neither of which needs the opening's points."""
    if size(play(ask(view, rack, view.table, rights_of(view, False)), MOST_LAY_OFFS)) > 1:
        return False
    if view.search.table.count > view.table.count and lays_off(view.table, view.search.table):
        _adopt(view)
    _try_hands(view, rack)
    return size(load(view.rest)) == 1


@kernel
def _open_with_sets(view: Record, rack: Rack) -> bool:
    """Lay the most tiles if their new sets open. If not, open for the most points and go on."""
    play(ask(view, rack, view.table, SETS), MOST_POINTS)
    if not _opens(view, rack):
        return False
    _adopt(view)
    rest = play(ask(view, rack, view.table, rights_of(view, False)), MOST_TILES)
    if _opens(view, rack):
        _adopt(view)
    else:
        _shed(view, False)
    if size(rest) == 1:
        _try_hands(view, rack)
    return True


@kernel
def _opens(view: Record, rack: Rack) -> bool:
    """Say whether the search's new sets are an opening, with no joker freed from the table."""
    table, jokers = view.search.table, 0
    for index in range(view.table.count, table.count):
        jokers += jokers_of(table.melds[index])
    points = worth(table, view.table.count)
    own_jokers = jokers_in(rack) - jokers_in(load(view.search.rack))  # one that is kept is not laid
    return points > 0 and points >= view.rules.opening_points and jokers <= own_jokers


@kernel
def _try_hands(view: Record, rack: Rack) -> None:
    """Go out with a Hand, if melding within a Hand's limits gives one."""
    rules, best = view.rules, 0
    for index in range(rules.hand_count):
        hand = rules.hands[index]
        rights = (RUNS if hand.runs[1] else 0) | (GROUPS if hand.groups[1] else 0)
        search = ask(view, rack, view.table, rights)
        search.allowed &= hand.allowed
        if size(play(search, FEWEST_MELDS)) == 1 and (rules.strict_wins or _opens(view, rack)):
            score = best_hand(rules, view.table, search.table)[1]
            if score < best:
                best = score
                _adopt(view)
