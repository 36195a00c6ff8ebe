"""One turn: judging, timing and making a view's move. All ways of playing go through `step`."""

import math

import numpy as np

from rummisim._core.compiler.jit import call_with, kernel
from rummisim._core.layouts import copy_layout
from rummisim._core.rules import ALWAYS, EMPTY_POOL, RIVER, UNLIMITED, UNTIL_PLAYABLE, Rules
from rummisim._core.rummikub.game import NOTHING, Game, begin_last_round_if_due, seats_in_play
from rummisim._core.rummikub.history import DISCARDED, DRAWN, PENALTY, TAKEN, note, note_play
from rummisim._core.rummikub.scores import score
from rummisim._core.rummikub.view import ASK_PYTHON, NO_KEY, UNDECIDED, Public, View, pose
from rummisim._core.solvers.pace import disturbance, fits_clock, turn_seconds
from rummisim._core.solvers.question import ANY_PLAY, MOST_TILES, solve, solve_unlimited
from rummisim._core.solvers.tidy_layout import lay_out
from rummisim._core.tiles import CODES, JOKER, ROW, add, clear, copy, size

LEGAL, NOT_IN_RACK, NOT_AN_OPENING, NOT_SETS, NO_WAY_FOUND, PLAY_OWED = range(6)
CHOICE_NEEDED = -1

_TILE_KEYS = np.array([pow(48271, code + 1, 2**31 - 1) for code in range(CODES)], dtype=np.int32)


@kernel
def step(game: Game, view: View) -> int:
    """Make the view's move, score the game if that ends it, and return LEGAL.

    Otherwise leave the state as it was and return one of the faults above, or CHOICE_NEEDED:
    set `view.keeps` to one of the tiles offered, and step again.
    """
    fault = _judge(game, view) if view.is_judged else LEGAL
    if fault != LEGAL:
        return fault
    if oblige(game, view) and view.is_users:
        return PLAY_OWED
    if view.keeps == ASK_PYTHON and _offer_two(game, view):
        return CHOICE_NEEDED
    game.state.fallbacks += view.report[0].fell_back
    game.state.public.is_large |= view.report[0].is_wary
    _time_move(game, view)
    _take_turn(game, view)
    if game.state.over:
        score(game)
    return LEGAL


@kernel
def _judge(game: Game, view: View) -> int:
    """Return LEGAL, or what is wrong with the move. A play over the time limit is made to fail."""
    public = game.state.public
    key = public.river[view.key] if view.key != NO_KEY else NOTHING
    for tile in range(CODES):
        if not 0 <= view.play[tile] - (tile == key) <= game.state.racks[public.seat, tile]:
            return NOT_IN_RACK
    # Python has checked a table that it supplies, which an inexact solver might never find.
    if size(view.play) == 0 or (view.has_layout and (game.rules.keeps_layout or game.rules.twist)):
        return LEGAL
    solver = pose(view, MOST_TILES)
    copy(solver.rack, view.play)
    copy(solver.forced, view.play)
    if solve(solver) > 0 or (solver.limits.active and solve_unlimited(solver) > 0):
        return LEGAL
    if game.rules.max_disturbed != UNLIMITED:
        solver.rules.max_disturbed = UNLIMITED
        view.fails = solve_unlimited(solver) > 0
        solver.rules.max_disturbed = game.rules.max_disturbed
        if view.fails:
            clear(view.play)
            view.key = NO_KEY
            return LEGAL
    return NO_WAY_FOUND if solver.inexact else NOT_SETS if solver.opened else NOT_AN_OPENING


@kernel
def oblige(game: Game, view: View) -> bool:
    """Where the rules forbid the view's draw or pass, put a play in its place and say so."""
    if not must_play_if_able(game.rules, game.state.public) or view.fails or size(view.play) > 0:
        return False
    # A player that is told to play looks at every tile again.
    view.has_layout = view.solver.limits.may_overlook = False
    call_with(game.obliged_player.address, view, game.obliged_player.memory)
    return size(view.play) > 0


@kernel
def must_play_if_able(rules: Rules, public: Public) -> bool:
    if rules.must_play == ALWAYS or (rules.must_play == EMPTY_POOL and public.pool_size == 0):
        return True
    return bool(0 < rules.rack_limit <= public.rack_sizes[public.seat])


@kernel
def _can_play(view: View) -> bool:
    """Ask the mover's own solver, which finds only the plays within that player's limits."""
    return solve(pose(view, ANY_PLAY)) > 0


@kernel
def _offer_two(game: Game, view: View) -> bool:
    """If the move is a draw of two tiles, put them in the view and say so."""
    has_two = game.rules.draw == RIVER and game.state.public.pool_size >= 2
    if not has_two or view.fails or size(view.play) > 0:
        return False
    top = _ready_top(game)
    view.offered[0], view.offered[1] = game.state.deck[top], game.state.deck[top + 1]
    return True


@kernel
def _take_turn(game: Game, view: View) -> None:
    """Make the view's move, which must be legal, and pass the turn on."""
    state = game.state
    public, seat = state.public, state.public.seat
    public.turns += 1
    public.turns_left -= public.turns_left > 0
    state.drawn, state.failed = NOTHING, view.fails
    copy(state.played, view.play)
    move = 0
    if size(view.play) > 0:
        _play(game, view)
        for tile in range(CODES):
            move += view.play[tile] * _TILE_KEYS[tile]
    else:
        _draw_or_pass(game, view)
    state.randoms[seat] = view.random.state
    state.fingerprint = (
        state.fingerprint * 1_000_003 + move + state.drawn + public.river_size * CODES
    )
    _end_turn(game)


@kernel
def _end_turn(game: Game) -> None:
    """See whether the game is over, and pass the turn to the next seat that is still playing."""
    state, rules = game.state, game.rules
    public, playing = state.public, seats_in_play(game)
    if public.rack_sizes[public.seat] == 0:
        playing -= 1
        public.places[public.seat] = rules.players - playing
        state.over = not rules.play_on or playing == 1
    if public.passes == playing or public.turns_left == 0:
        state.over, state.blocked = True, playing == rules.players
    while True:
        public.seat = public.seat + 1 if public.seat + 1 < rules.players else 0
        if public.seat == public.first_seat:
            public.rounds += 1
            begin_last_round_if_due(game)
        if public.places[public.seat] == 0:
            return


@kernel
def _play(game: Game, view: View) -> None:
    state = game.state
    public, seat = state.public, state.public.seat
    if game.tracks_layout:
        if not view.has_layout:
            lay_out(view.new_layout, game.layout, view.play, public.opened[seat] != 0, view.solver)
        copy_layout(game.layout, view.new_layout)
    if view.key != NO_KEY:
        for place in range(view.key, public.river_size):
            state.racks[seat, public.river[place]] += 1
            note(state, TAKEN, public.river[place])
        public.rack_sizes[seat] += public.river_size - view.key
        public.river_size = view.key
    add(state.racks[seat], view.play, -1)
    add(public.table, view.play, 1)
    note_play(state, view.play)
    public.rack_sizes[seat] -= size(view.play)
    public.opened[seat] = True
    public.passes = public.waits[seat] = 0
    public.plays[seat] += 1
    if public.plays[seat] == 1:
        state.opening_turns[seat] = public.turns


@kernel
def _draw_or_pass(game: Game, view: View) -> None:
    state = game.state
    public, rules = state.public, game.rules
    public.waits[public.seat] += 1
    tiles = min(rules.failure_penalty if view.fails else rules.draw_count, public.pool_size)
    if tiles == 0:
        public.passes += 1
        return
    if rules.draw_penalty and not view.fails and _can_play(view):
        state.fined_draws[public.seat] += 1
    for _ in range(tiles):
        _draw_tile(game, view)
    while rules.draw == UNTIL_PLAYABLE and not view.fails and public.pool_size > 0:
        copy(view.rack, state.racks[public.seat])
        if _can_play(view):
            break
        _draw_tile(game, view)
    public.passes = 0
    begin_last_round_if_due(game)


@kernel
def _draw_tile(game: Game, view: View) -> None:
    state, public = game.state, game.state.public
    state.drawn = _keep_one(game, view) if _offer_two(game, view) else state.deck[_ready_top(game)]
    note(state, PENALTY if view.fails else DRAWN, state.drawn)
    public.draws[public.seat] += 1
    state.racks[public.seat, state.drawn] += 1
    state.drawn_jokers[public.seat] += state.drawn < ROW
    public.rack_sizes[public.seat] += 1
    public.pool_size -= 1


@kernel
def _ready_top(game: Game) -> int:
    """Return the next draw's place in the deck, bringing up a joker that is due."""
    dealer, public, deck = game.dealer, game.state.public, game.state.deck
    top: int = game.state.deck_size - public.pool_size
    if public.draws[public.seat] + 1 == dealer.joker_draws[public.seat] and not (
        # `_offer_two` may have brought it up already.
        game.rules.draw == RIVER and deck[top] == JOKER
    ):
        for place in range(game.state.deck_size - 1, top, -1):
            if deck[place] == JOKER and dealer.fixed[place] == JOKER:
                deck[top], deck[place] = deck[place], deck[top]
                break
    return top


@kernel
def _keep_one(game: Game, view: View) -> int:
    public = game.state.public
    if view.keeps == UNDECIDED:
        call_with(game.tile_keeper.address, view, game.tile_keeper.memory)
    public.river[public.river_size] = view.offered[1 - view.keeps]
    note(game.state, DISCARDED, public.river[public.river_size])
    public.river_size += 1
    public.pool_size -= 1
    return int(view.offered[view.keeps])


@kernel
def _time_move(game: Game, view: View) -> None:
    """Add the view's move to the game's seconds. A user's play that overruns the clock fails."""
    solver, state, clock = view.solver, game.state, game.rules.turn_seconds
    is_untimed = math.isnan(state.seconds) and not view.is_judged
    if is_untimed or math.isnan(solver.limits.think_seconds):
        state.seconds = math.nan
        return
    laid, moved = size(view.play), 0
    if laid > 0:
        if not view.has_layout:
            _lay_out_to_time(game, view)
        moved = disturbance(solver, game.layout, view.new_layout)[1]
    seconds = turn_seconds(solver, laid, moved)
    state.seconds += min(seconds, clock) if clock > 0 else seconds
    if view.is_judged and not fits_clock(solver, laid, moved):
        clear(view.play)
        view.fails, view.key = True, NO_KEY


@kernel
def _lay_out_to_time(game: Game, view: View) -> None:
    solver, opened = view.solver, view.public.opened[view.public.seat] != 0
    if view.is_users:  # a user's bot may make a play that its solver would not find
        pose(view, MOST_TILES)
        copy(solver.rack, view.play)
        copy(solver.forced, view.play)
        solver.ignores_limits = solve(solver) == 0
    lay_out(view.new_layout, game.layout, view.play, opened, solver)
    solver.ignores_limits, view.has_layout = False, True
