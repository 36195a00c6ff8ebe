"""Plays that move no tile: the loose tiles join a crossword whose cells are pinned."""

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.solvers.french.branch_and_bound import try_step
from rummisim._core.solvers.french.crossword import NONE, take_back
from rummisim._core.solvers.french.steps import list_steps
from rummisim._core.tiles import CODES, JOKER, ROW


@kernel
def drop_misfits(weave: Record, rules: Record) -> None:
    """Leave out the tiles that fit nowhere, so that the search's bound does not count on them."""
    crossword, choices = weave.crossword, weave.frames[0].choices
    for tile in range(ROW, CODES):
        if crossword.loose[tile] == 0:
            continue
        list_steps(choices, weave.fillers, crossword, tile, rules)
        for index in range(choices.count):
            if try_step(weave, choices.steps[index]):
                take_back(crossword, choices.steps[index])
                break
        else:
            weave.left[tile] += crossword.loose[tile]
            crossword.loose[tile] = 0


@kernel
def extend_lines(weave: Record, rules: Record) -> None:
    """Add tiles one at a time while any fits. A joker goes only when nothing else will."""
    while True:
        extended = False
        for tile in range(ROW, CODES):
            extended |= _extend_with(weave, tile, rules)
        if not extended and not _extend_with(weave, JOKER, rules):
            return


@kernel
def _extend_with(weave: Record, tile: int, rules: Record) -> bool:
    if weave.crossword.loose[tile] == 0:
        return False
    choices = weave.frames[0].choices
    list_steps(choices, weave.fillers, weave.crossword, tile, rules)
    for index in range(choices.count):
        step = choices.steps[index]
        if step.line != NONE and step.size == 1 and try_step(weave, step):
            return True
    return False
