"""Who wins a finished deal, and what everyone scores."""

from rummisim._core.compiler.jit import Record, entry_point, kernel, popcount
from rummisim._core.discards import boards
from rummisim._core.discards.boards import GROUP, NUMBERED, RUN, Rack, count, points
from rummisim._core.discards.views import AMERICAN, INTERNATIONAL, OKEY, OKEY_101

NOBODY = -1
PENALTY_101 = 101  # also what going out earns, and what a held joker costs
_UNOPENED_101 = 202
_OKEY_WIN, _OKEY_GRAND_WIN, _TWIN = 2, 4, 1
_OPEN, _FOOT, _UNMELDED = -100, -200, 100
_COURT_VALUE = 10
_HAND_TILES = 14


@kernel
def rack_value(rules: Record, rack: Rack) -> int:
    joker = PENALTY_101 if rules.game == OKEY_101 else rules.joker_penalty
    total = points(rack[0] & NUMBERED) + points(rack[1] & NUMBERED)
    if rules.game == INTERNATIONAL:
        total += (_COURT_VALUE - 1) * count(rack, boards.ACES)
        for number in range(_COURT_VALUE + 1, boards.VALUES + 1):
            total -= (number - _COURT_VALUE) * count(rack, boards.COLUMN << number)
    return 0 if rules.game == OKEY else total + joker * boards.jokers_in(rack)


@kernel
def lays_off(before: Record, after: Record) -> bool:
    """Say whether an old meld has gained a tile, be it in the place of a joker."""
    for old, new in zip(before.melds[: before.count], after.melds):
        if old.places != new.places or old.wild != new.wild:
            return True
    return False


@entry_point
def makes_hand(view: Record) -> bool:
    return best_hand(view.rules, view.table, view.after)[0] > 0


@kernel
def best_hand(rules: Record, before: Record, after: Record) -> tuple[int, int]:
    """Return the best Hand that the new melds make, counting from 1, and its score; or zeros."""
    if rules.strict_wins and lays_off(before, after):
        return 0, 0
    runs = groups = tiles = covered = colors = jokers = 0
    for meld in after.melds[before.count : after.count]:
        jokers += boards.jokers_of(meld)
        runs, groups = runs + (meld.kind == RUN), groups + (meld.kind == GROUP)
        tiles += popcount(meld.places)
        covered |= meld.places & ~meld.wild if meld.kind == GROUP else meld.places
    for color in range(boards.COLORS):
        colors += covered & boards.line_of(boards.LINE * color) != 0
    best = score = 0
    for index, hand in enumerate(rules.hands[: rules.hand_count if tiles == _HAND_TILES else 0]):
        if (
            hand.runs[0] <= runs <= hand.runs[1]
            and hand.groups[0] <= groups <= hand.groups[1]
            and hand.colors[0] <= colors <= hand.colors[1]
            and not covered & ~hand.allowed
            and hand.scores[jokers] < score
        ):
            best, score = index + 1, hand.scores[jokers]
    return best, score


@kernel
def score(game: Record) -> None:
    """Fill in the scores, and an exhausted American deal's winner."""
    rules, row = game.seen.rules, game.row
    for seat in range(rules.players):
        player = game.players[seat]
        player.rack_value = rack_value(rules, boards.load(game.racks[seat]))
        player.tiles_left = game.seen.rack_sizes[seat]
    if rules.game == AMERICAN:
        _score_american(game)
        return
    for seat in range(rules.players):
        if rules.game == OKEY:
            game.players[seat].score = _okey_score(game, seat)
        elif rules.game == OKEY_101:
            game.players[seat].score = 0 if row.void else _okey_101_score(game, seat)
        else:
            game.players[seat].score = _international_score(game, seat) << row.joker_discard


@kernel
def _okey_score(game: Record, seat: int) -> int:
    row, lost = game.row, 0
    if row.winner != NOBODY and row.winner != seat:
        lost = _OKEY_GRAND_WIN if row.pairs or row.joker_discard else _OKEY_WIN
    for other in range(game.seen.rules.players):
        lost += _TWIN if other != seat and game.players[other].twin else 0
    return -lost


@kernel
def _okey_101_score(game: Record, seat: int) -> int:
    row, player = game.row, game.players[seat]
    base = player.rack_value << player.opened_pairs if player.opening_turn else _UNOPENED_101
    opened_alone = row.one_turn and sum(game.seen.opened) == 1
    doublings = int(row.joker_discard) + int(row.pairs) + int(opened_alone)
    base = -PENALTY_101 if seat == row.winner else base
    return int((base << doublings) + PENALTY_101 * player.penalties)


@kernel
def _international_score(game: Record, seat: int) -> int:
    row, player = game.row, game.players[seat]
    if seat != row.winner:
        return player.rack_value if player.opening_turn else _UNMELDED
    if row.hand:
        return int(game.hand_score)
    return _FOOT if game.is_foot or sum(game.seen.opened) == 1 else _OPEN


@kernel
def _score_american(game: Record) -> None:
    row, players, seats = game.row, game.players, game.seen.rules.players
    if row.blocked:
        row.winner = 0
        for seat in range(1, seats):
            ours, best = players[seat], players[row.winner]
            if (ours.rack_value, ours.tiles_left) < (best.rack_value, best.tiles_left):
                row.winner = seat
    collected = 0
    for seat in range(seats):
        players[seat].score = players[row.winner].rack_value - players[seat].rack_value
        collected -= players[seat].score
    players[row.winner].score = collected
