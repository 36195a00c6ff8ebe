"""One turn, from the move in a view to the next state. Every way of playing goes through here."""

from rummisim._core.compiler.jit import kernel
from rummisim._core.rummikub.clock import time_move
from rummisim._core.rummikub.game import Game
from rummisim._core.rummikub.scores import score
from rummisim._core.rummikub.turns import LEGAL, PLAY_OWED, judge, oblige, offer_two, take_turn
from rummisim._core.rummikub.view import ASK_PYTHON, View

CHOICE_NEEDED = -1


@kernel
def step(game: Game, view: View) -> int:
    """Make the view's move, score the game if that ends it, and return LEGAL.

    Otherwise leave the state as it was and return one of the faults of turns.py, or CHOICE_NEEDED:
    set `view.keeps` to one of the tiles offered, and step again.
    """
    fault = judge(game, view) if view.is_judged else LEGAL
    if fault != LEGAL:
        return fault
    if oblige(game, view) and view.is_users:
        return PLAY_OWED
    if view.keeps == ASK_PYTHON and offer_two(game, view):
        return CHOICE_NEEDED
    game.state.fallbacks += view.report[0].fell_back
    game.state.public.is_large |= view.report[0].is_wary
    time_move(game, view)
    take_turn(game, view)
    if game.state.over:
        score(game)
    return LEGAL
