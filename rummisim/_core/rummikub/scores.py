"""Who wins a finished game, and what everyone scores."""

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.rules import COUNT_SCORING, DIFFERENCE_SCORES, LOWEST_VALUE, WIN_SCORING
from rummisim._core.solvers.question import ANY_PLAY, clear_table, solve
from rummisim._core.tiles import clear, copy, value

_UNOPENED_VALUE = 100
_COULD_HAVE_OPENED_VALUE = 200


@kernel
def score(game: Record) -> None:
    state = game.state
    rules = game.rules
    for seat in range(rules.players):
        state.rack_values[seat] = _rack_value(game, seat)
    if state.blocked:
        state.winner = 0
        for seat in range(1, rules.players):
            if _burden(game, seat) < _burden(game, state.winner):
                state.winner = seat

    allowance = state.rack_values[state.winner] if rules.blocked_scoring == DIFFERENCE_SCORES else 0
    collected = 0
    for seat in range(rules.players):
        if rules.scoring == COUNT_SCORING:
            state.scores[seat] = -state.public.rack_sizes[seat]
        elif rules.scoring == WIN_SCORING:
            state.scores[seat] = seat == state.winner
        else:
            paid = 0 if seat == state.winner else max(0, state.rack_values[seat] - allowance)
            state.scores[seat] = -paid
            collected += paid
    state.scores[state.winner] += collected


@kernel
def _rack_value(game: Record, seat: int) -> int:
    state = game.state
    if state.public.opened[seat] or not game.rules.unopened_penalty:
        return value(state.racks[seat], game.rules.joker_penalty)
    solver = game.solver
    copy(solver.rack, state.racks[seat])
    clear(solver.forced)
    clear_table(solver)
    solver.turn += 1
    solver.opened, solver.objective = False, ANY_PLAY
    return _COULD_HAVE_OPENED_VALUE if solve(solver) else _UNOPENED_VALUE


@kernel
def _burden(game: Record, seat: int) -> tuple[int, int]:
    tiles, points = game.state.public.rack_sizes[seat], game.state.rack_values[seat]
    return (points, tiles) if game.rules.blocked_winner == LOWEST_VALUE else (tiles, points)
