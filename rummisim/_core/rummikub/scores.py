"""Who wins a finished game, and what everyone scores.

A *side* is a player or, with `partners`, the two who sit opposite each other. It goes by the
number of its first seat.
"""

from rummisim._core.compiler.jit import kernel
from rummisim._core.rules import COUNT_SCORING, DIFFERENCE_SCORES, LOWEST_VALUE, WIN_SCORING, Rules
from rummisim._core.rummikub.game import NOBODY, Game, seats_in_play
from rummisim._core.solvers.question import ANY_PLAY, clear_table, solve
from rummisim._core.tiles import clear, copy, value

_UNOPENED_VALUE = 100
_COULD_HAVE_OPENED_VALUE = 200


@kernel
def sides(rules: Rules) -> int:
    return int(rules.players >> rules.partners)


@kernel
def has_won(game: Game, seat: int) -> bool:
    """Say whether a seat is the winner of a scored game, or the winner's partner."""
    return bool((game.state.winner - seat) % sides(game.rules) == 0)


@kernel
def score(game: Game) -> None:
    state, rules = game.state, game.rules
    for seat in range(rules.players):
        state.rack_values[seat] = _rack_value(game, seat)
    if state.blocked or rules.play_on:
        _place_the_rest(game)
    for seat in range(rules.players):
        if state.public.places[seat] == 1:
            state.winner = seat
    _settle(game, state.winner % sides(rules))
    for seat in range(rules.players):
        state.scores[seat % sides(rules)] -= rules.draw_penalty * state.fined_draws[seat]
        if rules.unopened_shared and not state.public.opened[seat]:
            for side in range(sides(rules)):
                state.scores[side] += state.rack_values[seat] * (side != seat % sides(rules))
    for partner in range(sides(rules), rules.players):
        state.scores[partner] = state.scores[partner - sides(rules)]


@kernel
def _place_the_rest(game: Game) -> None:
    """Rank those who still hold tiles: by their side's burden, then their own, then by seat."""
    players, places = game.rules.players, game.state.public.places
    for place in range(players - seats_in_play(game) + 1, players + 1):
        best = NOBODY
        for seat in range(players):
            if places[seat] == 0 and (best == NOBODY or _burden(game, seat) < _burden(game, best)):
                best = seat
        places[best] = place


@kernel
def _settle(game: Game, winners: int) -> None:
    """Score each side's tiles, in the entry of its first seat."""
    state, rules = game.state, game.rules
    is_eased = state.blocked and rules.blocked_scoring == DIFFERENCE_SCORES
    allowance, collected = _held(game, winners)[1] if is_eased else 0, 0
    for side in range(sides(rules)):
        tiles, points = _held(game, side)
        if rules.scoring == WIN_SCORING:
            state.scores[side] = side == winners
        elif rules.scoring == COUNT_SCORING:
            state.scores[side] = -_capped(rules, tiles)
        else:
            paid = 0 if side == winners else _capped(rules, max(0, points - allowance))
            state.scores[side] = -paid
            collected += paid
    state.scores[winners] += collected + rules.win_bonus


@kernel
def _capped(rules: Rules, loss: int) -> int:
    return int(min(loss, rules.loss_cap) if rules.loss_cap else loss)


@kernel
def _held(game: Game, side: int) -> tuple[int, int]:
    """Return how many tiles a side holds, and their value."""
    tiles = points = 0
    for seat in range(side, game.rules.players, sides(game.rules)):
        tiles += game.state.public.rack_sizes[seat]
        points += game.state.rack_values[seat]
    return tiles, points


@kernel
def _rack_value(game: Game, seat: int) -> int:
    state = game.state
    if state.public.opened[seat] or not game.rules.unopened_penalty:
        return value(state.racks[seat], game.rules.joker_penalty)
    if not _could_open(game, seat, game.dealer.openings[seat]):
        return _UNOPENED_VALUE
    highest = 0
    for each in range(game.rules.players):
        highest = max(highest, game.dealer.openings[each])
    if highest > game.dealer.openings[seat] and not _could_open(game, seat, highest):
        # Some saved runs judged every rack by the highest opening. Their scores for this game
        # are wrong, so it must not pass for a replay of theirs.
        state.fingerprint += 1
    return _COULD_HAVE_OPENED_VALUE


@kernel
def _could_open(game: Game, seat: int, points: int) -> bool:
    """Say whether a rack holds an opening of so many points, or with 0, of the rules' own."""
    solver = game.solver
    copy(solver.rack, game.state.racks[seat])
    clear(solver.forced)
    clear_table(solver)
    solver.turn += 1
    solver.opened, solver.objective = False, ANY_PLAY
    solver.rules.opening_points = points if points > 0 else game.rules.opening_points
    played = solve(solver)
    solver.rules.opening_points = game.rules.opening_points
    return played > 0


@kernel
def _burden(game: Game, seat: int) -> tuple[int, int, int, int, int]:
    side = seat % sides(game.rules)
    side_tiles, side_points = _held(game, side)
    tiles, points = game.state.public.rack_sizes[seat], game.state.rack_values[seat]
    if game.rules.blocked_winner == LOWEST_VALUE:
        return side_points, side_tiles, side, points, tiles
    return side_tiles, side_points, side, tiles, points
