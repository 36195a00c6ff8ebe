"""Players that keep back tiles that they could play."""

from rummisim._core.compiler.jit import Record, entry_point, kernel
from rummisim._core.randomness import uniform
from rummisim._core.rummikub.bots.greedy import delays_opening, insist_on_going_out
from rummisim._core.rummikub.bots.least import play_least
from rummisim._core.rummikub.view import is_last_turn, play_solved, pose, smallest_opened_rack
from rummisim._core.solvers.question import MOST_TILES
from rummisim._core.tiles import CODES, ROW, clear, drop_jokers, jokers_in, size

# Where each strategy's parameters are, in the order of its entry in the ladder.
_KEEPER_ALARM = _DRAW_CHANCE = 0
_HOARDER_POOL, _HOARDER_ALARM, _HOARDER_WAIT = range(3)

_RANDOM_TRIES = 3
_JOKER_LAST = 100


@kernel
def _goes_out(view: Record) -> bool:
    """Make the greedy play the move, and say whether it empties the rack."""
    pose(view, MOST_TILES)
    return play_solved(view) == size(view.rack)


@entry_point
def keeper(view: Record) -> None:
    alarm = view.parameters[_KEEPER_ALARM]
    if _goes_out(view) or jokers_in(view.play) == 0 or is_last_turn(view):
        return
    if view.public.pool_size > 0 and smallest_opened_rack(view) > alarm:
        drop_jokers(pose(view, MOST_TILES).rack)
        play_solved(view)


@entry_point
def hoarder(view: Record) -> None:
    pool, alarm = view.parameters[_HOARDER_POOL], view.parameters[_HOARDER_ALARM]
    holding = view.public.pool_size > pool and smallest_opened_rack(view) > alarm
    opened = pose(view, MOST_TILES).opened
    if (holding and opened and not is_last_turn(view)) or delays_opening(
        view, view.parameters[_HOARDER_WAIT]
    ):
        insist_on_going_out(view)
    play_solved(view)


@entry_point
def minimal(view: Record) -> None:
    if _goes_out(view) or (size(view.play) <= 1 and jokers_in(view.play) == 0):
        return
    for tile in range(CODES):
        view.costs[tile] = -(tile // ROW) if tile >= ROW else _JOKER_LAST
    play_least(view, view.rack, True)


@entry_point
def random(view: Record) -> None:
    """Make the best play of a random part of the rack, which can be any legal play at all."""
    if uniform(view.random) < view.parameters[_DRAW_CHANCE]:
        return
    for _ in range(_RANDOM_TRIES):
        solver, share = pose(view, MOST_TILES), uniform(view.random)
        clear(solver.rack)
        for tile in range(CODES):
            for _ in range(view.rack[tile]):
                solver.rack[tile] += uniform(view.random) < share
        if size(solver.rack) > 0 and play_solved(view) > 0:
            return
    pose(view, MOST_TILES)
    play_solved(view)
