"""The built-in players of the discard games, who open and meld with as many tiles as they can."""

from rummisim._core.compiler.bits import bits_of
from rummisim._core.compiler.jit import Record, entry_point, kernel, lowest_bit, popcount
from rummisim._core.discards import boards, searches, views
from rummisim._core.discards.boards import JOKER, LINE, Rack, count, load, plus, size
from rummisim._core.discards.scores import best_hand, lays_off
from rummisim._core.discards.searches import MOST_TILES, PAIRS, SETS, distance, play
from rummisim._core.discards.views import DISCARD, OKEY, OKEY_101, STOCK, ask, rights_of
from rummisim._core.randomness import below

_WORST = -(1 << 60)
# The expert's settings, chosen by play against greedy rivals.
_AMERICAN_ALARM, _INTERNATIONAL_ALARM = 4, 2  # it stops holding back when a rack is this small
_PER_HELPFUL_DRAW = 256
_DRAWS_PER_STEP = 100  # a step further from winning outweighs any count of helpful draws
_PROSPECTS_PER_NEED = 2.5


@entry_point
def decide(view: Record) -> None:
    """Choose where to draw or, having drawn, what to meld and discard."""
    rack = load(view.rack)
    if not view.has_drawn:
        view.source = _source(view, rack)
    elif view.rules.game == OKEY:
        _hold(view, rack)
        view.discard = _okey_discard(view, rack)
    else:
        rest = _meld(view, rack)
        if size(rest) > 1 and _holds_back(view):
            _hold(view, rack)
        view.discard = _discard(view, load(view.rest))


@kernel
def _source(view: Record, rack: Rack) -> int:
    if views.may_take_trump(view) and _wins_with_trump(view, rack):
        return views.TRUMP
    is_random = view.strategy == views.RANDOM_PLAYER
    if view.offered == boards.NO_TILE or (is_random and below(view.random, 2)):
        return STOCK
    offered = 1 << view.offered
    if view.rules.game == OKEY_101:
        rest = _meld(view, plus(rack, offered))
        return DISCARD if count(rest, offered) <= count(rack, offered) else STOCK
    if is_random:
        return DISCARD
    if not offered & view.may_help:
        return STOCK
    rights, keep = rights_of(view, False), size(rack)
    now = view.distance
    if view.rules.game != OKEY:
        now = distance(ask(view, rack, view.table, rights), keep, searches.NO_LIMIT, False)
    limit = max(now - 1, 0)
    closer = distance(ask(view, plus(rack, offered), view.table, rights), keep, limit, False)
    view.distance = min(now, closer)
    return DISCARD if closer < now or (now == 0 and view.rules.game == OKEY) else STOCK


@kernel
def _wins_with_trump(view: Record, rack: Rack) -> bool:
    if size(_meld(view, plus(rack, 1 << view.marker))) > 1:
        return False
    return not view.rules.strict_wins or best_hand(view.rules, view.table, view.after)[0] > 0


@kernel
def _holds_back(view: Record) -> bool:
    """Sets in hand can be regrouped and give rivals nowhere to lay off, but cost if caught."""
    if view.strategy != views.EXPERT or view.rules.game == OKEY_101 or view.opened[view.seat]:
        return False
    alarm = _AMERICAN_ALARM if view.rules.game == views.AMERICAN else _INTERNATIONAL_ALARM
    players = view.rules.players
    return bool(min(view.rack_sizes[:players]) > alarm and view.pool_size >= players)


@kernel
def _okey_discard(view: Record, rack: Rack) -> int:
    is_random = view.strategy == views.RANDOM_PLAYER
    search = ask(view, rack, view.table, rights_of(view, False))
    view.distance = distance(search, size(rack) - 1, 0 if is_random else view.distance, True)
    if view.distance == 0:
        return lowest_bit(search.spare)  # the joker if it can go, which scores double
    if is_random:
        return _any_tile(view, rack)
    view.may_help = search.helpful
    return _least_missed(view, rack, search.spare, search.rights)


@kernel
def _discard(view: Record, rack: Rack) -> int:
    if size(rack) == 1:
        return lowest_bit(rack[0])
    if view.strategy == views.RANDOM_PLAYER:
        return _any_tile(view, rack)
    is_101, melded = view.rules.game == OKEY_101, view.after.count > view.table.count
    playable = boards.extensions(view.after, view.rules.allowed) if is_101 else 0
    safe = rack[0] & boards.NUMBERED & ~playable
    if not safe:
        return lowest_bit(rack[0])
    rights = rights_of(view, view.opened_pairs[view.seat] != 0)
    if is_101 and not view.opened[view.seat]:
        if not melded and view.strategy == views.EXPERT:
            return _least_missed_for_opening(view, rack, safe)
        if not melded:
            rights = SETS  # laying off does not help to open
        elif boards.worth(view.after, view.table.count) == 0:
            rights = rights_of(view, True)
    search = ask(view, rack, view.after, rights)
    view.distance = distance(search, size(rack) - 1, searches.NO_LIMIT, True)
    return _least_missed(view, rack, search.spare & safe or safe, rights)


@kernel
def _any_tile(view: Record, rack: Rack) -> int:
    chosen, board = below(view.random, size(rack)), rack[0]
    if chosen >= popcount(board):
        chosen, board = chosen - popcount(board), rack[1]
    for _ in range(chosen):
        board &= board - 1
    return lowest_bit(board)


@kernel
def _least_missed(view: Record, rack: Rack, choices: int, rights: int) -> int:
    """The expert counts exactly the draws that would then help; both judge the tile's prospects."""
    hidden, best, chosen = views.unseen(view), _WORST, JOKER
    counts_draws = view.strategy == views.EXPERT and popcount(choices) > 1
    for tile in bits_of(choices):
        kept = boards.minus(rack, 1 << tile)
        merit = tile % LINE - LINE * _prospects(view, tile, kept, hidden, rights)
        if counts_draws:
            search = ask(view, kept, view.after, rights)
            further = distance(search, size(kept), view.distance, True) - view.distance
            merit += _PER_HELPFUL_DRAW * (count(hidden, search.helpful) - _DRAWS_PER_STEP * further)
        if merit > best:
            best, chosen = merit, tile
    return chosen


@kernel
def _prospects(view: Record, tile: int, kept: Rack, hidden: Rack, rights: int) -> int:
    """Count the unseen tiles next to a tile, and four times more those that make a set with it."""
    if kept[0] >> tile & 1:
        return 0  # the other copy has the same prospects
    allowed, column = view.rules.allowed, boards.column_of(tile) & ~(1 << tile)
    here, held = boards.places_for(1 << tile) & allowed, boards.places_for(kept[0]) & allowed
    beside = (here << 1 | here >> 1) & allowed
    near = (beside | beside << 1 | beside >> 1) & allowed & ~here | column
    completing = (here & held >> 1) << 2 | (here & held >> 1) >> 1 | (here & held >> 2) << 1
    completing |= (here & held << 1) >> 2 | (here & held << 1) << 1 | (here & held << 2) >> 1
    completing |= column & ~held if column & held else 0
    twin = 2 * count(hidden, 1 << tile) if rights & PAIRS else 0
    completions = count(hidden, boards.tiles_at(completing & allowed))
    return 4 * completions + count(hidden, boards.tiles_at(near)) + twin


@kernel
def _least_missed_for_opening(view: Record, rack: Rack, choices: int) -> int:
    """Try each draw, and credit the value of the best sets to every tile that they use."""
    hidden, needed = views.unseen(view), view.needed
    needed[:] = 0
    for draw in bits_of(hidden[0]):
        search = ask(view, plus(rack, 1 << draw), view.table, SETS)
        rest = play(search, searches.MOST_POINTS)
        weight = count(hidden, 1 << draw) * boards.worth(search.table, view.table.count)
        for used in bits_of(boards.without(rack, rest)[0] & ~rest[0]):
            needed[used] += weight
    best, chosen = _WORST, JOKER
    for tile in bits_of(choices):
        prospects = _prospects(view, tile, boards.minus(rack, 1 << tile), hidden, SETS)
        merit = -needed[tile] - int(_PROSPECTS_PER_NEED * prospects * (tile % LINE))
        if merit > best:
            best, chosen = merit, tile
    return chosen


@kernel
def _hold(view: Record, rack: Rack) -> None:
    boards.copy_table(view.after, view.table)
    boards.store(view.rest, rack)


@kernel
def _meld(view: Record, rack: Rack) -> Rack:
    """Write the best melds of `rack` as the move, and return what is left."""
    _hold(view, rack)
    if view.opened[view.seat]:
        _shed(view, view.opened_pairs[view.seat] != 0)
    elif view.rules.strict_wins and _wins_in_one_turn(view, rack):
        return load(view.rest)
    elif not _open_with_sets(view, rack) and view.rules.game == OKEY_101:
        play(ask(view, rack, view.table, PAIRS), MOST_TILES)
        if view.search.table.count - view.table.count >= views.OPENING_PAIRS:
            _adopt(view)
            _shed(view, True)
    return load(view.rest)


@kernel
def _adopt(view: Record) -> None:
    boards.copy_table(view.after, view.search.table)
    boards.store(view.rest, load(view.search.rack))


@kernel
def _shed(view: Record, opened_pairs: bool) -> None:
    play(ask(view, load(view.rest), view.after, rights_of(view, opened_pairs)), MOST_TILES)
    _adopt(view)


@kernel
def _wins_in_one_turn(view: Record, rack: Rack) -> bool:
    """Go out with a Hand or a Foot, neither of which needs the opening's points."""
    if size(play(ask(view, rack, view.table, rights_of(view, False)), searches.MOST_LAY_OFFS)) > 1:
        return False
    if view.search.table.count > view.table.count and lays_off(view.table, view.search.table):
        _adopt(view)
    _try_hands(view, rack)
    return size(load(view.rest)) == 1


@kernel
def _open_with_sets(view: Record, rack: Rack) -> bool:
    """Lay the most tiles if their new sets open. If not, open for the most points and go on."""
    play(ask(view, rack, view.table, SETS), searches.MOST_POINTS)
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
    for new in table.melds[view.table.count : table.count]:
        jokers += boards.jokers_of(new)
    points = boards.worth(table, view.table.count)
    own_jokers = boards.jokers_in(rack) - boards.jokers_in(load(view.search.rack))  # as laid
    return points > 0 and points >= view.rules.opening_points and jokers <= own_jokers


@kernel
def _try_hands(view: Record, rack: Rack) -> None:
    """Go out with a Hand, if melding within a Hand's limits gives one."""
    rules, best = view.rules, 0
    for hand in rules.hands[: rules.hand_count]:
        rights = (searches.RUNS if hand.runs[1] else 0) | (searches.GROUPS if hand.groups[1] else 0)
        search = ask(view, rack, view.table, rights)
        search.allowed &= hand.allowed
        goes_out = size(play(search, searches.FEWEST_MELDS)) == 1
        if goes_out and (rules.strict_wins or _opens(view, rack)):
            score = best_hand(rules, view.table, search.table)[1]
            if score < best:
                best = score
                _adopt(view)
