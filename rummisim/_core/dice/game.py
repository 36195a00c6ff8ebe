"""Playing dice games and writing down how they went.

Every turn draws all three throws of all nine dice, used or not. So each strategy meets the same
luck in the same game, whatever it keeps.
"""

import numpy as np
from numpy.typing import NDArray

from rummisim._core import batches, randomness
from rummisim._core.compiler.jit import Record, entry_point, kernel, popcount
from rummisim._core.compiler.structs import struct
from rummisim._core.dice import scores
from rummisim._core.dice.scores import ALL_DICE, DICE, Masks, score
from rummisim._core.randomness import below, stream

Rows = NDArray[np.void]

ROUNDS, THROWS, MAX_PLAYERS = 5, 3, 4
IN_PYTHON, AT_RANDOM, GREEDY, EXPERT = range(4)
NOBODY = -1

MAX_TURNS = ROUNDS * MAX_PLAYERS
_BONUSES = ("crossing", "three_groups", "two_colors", "run_of_nine")

GAME = struct(
    *batches.CONTROLS,
    players=np.int64,
    lineup=(np.int64, MAX_PLAYERS),
    layout=scores.LAYOUT,
    turn=np.int64,  # from 0
    thrown=np.int64,  # so far in this turn
    keep=np.int64,
    choice_bits=np.int64,  # random, for the mover's present choice
    fingerprint=np.int64,
    random=randomness.RANDOM,
    luck=(np.int8, (THROWS, DICE)),  # the side that each die would show
    sides=(np.int8, DICE),
    totals=(np.int64, MAX_PLAYERS),
    # By turn and throw: the dice that were thrown, and what all nine then showed.
    throws=(np.int16, (MAX_TURNS, THROWS)),
    shown=(np.int8, (MAX_TURNS, THROWS, DICE)),
    scorer=scores.SCORER,
)
Game = Record
GAME_ROW = struct(turns=np.int32, blocked=np.bool_, winner=np.int8, fingerprint=np.uint32)
PLAYER_ROW = struct(score=np.int32, rerolled=np.int16, **dict.fromkeys(_BONUSES, np.int8))
TURN_ROW = struct(
    game=np.int64,
    turn=np.int16,
    seat=np.int8,
    points=np.int16,
    score=np.int16,
    rerolled=np.int16,
    **dict.fromkeys(_BONUSES, np.bool_),
)


@kernel
def _throw(game: Game, dice: int) -> None:
    for die in range(DICE):
        if dice >> die & 1:
            game.sides[die] = game.luck[game.thrown, die]
        face = game.layout.faces[die, game.sides[die]]
        game.scorer.faces[die] = game.shown[game.turn, game.thrown, die] = face
    game.throws[game.turn, game.thrown] = dice
    game.fingerprint = randomness.scramble(game.fingerprint ^ _roll_number(game) << DICE ^ dice)
    game.thrown += 1
    choice = game.turn * THROWS + game.thrown
    game.choice_bits = stream(game.seed, game.index, randomness.FIRST_SEAT_STREAM + choice)
    game.phase = batches.CHOOSING


@kernel
def _roll_number(game: Game) -> int:
    number = 0
    for die in range(DICE):
        number = number * game.layout.sides[die] + game.sides[die]
    return number


@kernel
def _begin_turn(game: Game) -> None:
    if game.turn == 0:
        game.random.state = stream(game.seed, game.index, randomness.SHUFFLE_STREAM)
        game.totals[:] = game.fingerprint = 0
    for throw in range(THROWS):
        game.throws[game.turn, throw] = 0
        for die in range(DICE):
            game.luck[throw, die] = below(game.random, game.layout.sides[die])
    _throw(game, ALL_DICE)


@kernel
def _add_turn(row: Record, game: Game) -> None:
    """Add the turn to a player's row, or to a turn's."""
    bonus = game.scorer.bonus
    row.score = game.totals[game.turn % game.players]
    for throw in range(1, THROWS):
        row.rerolled += popcount(game.throws[game.turn, throw])
    row.crossing += bonus == scores.CROSSING
    row.three_groups += bonus == scores.THREE_GROUPS
    row.two_colors += bonus == scores.TWO_COLORS
    row.run_of_nine += bonus == scores.RUN_OF_NINE


@kernel
def _end_turn(game: Game, players: Rows, turns: Rows) -> None:
    seat = game.turn % game.players
    score(game.scorer)
    game.totals[seat] += game.scorer.points
    _add_turn(players[game.games_written, seat], game)
    if len(turns) > 0:
        row = turns[game.turns_written]
        game.turns_written += 1
        row.rerolled = row.crossing = row.three_groups = row.two_colors = row.run_of_nine = 0
        row.game, row.turn, row.seat = game.index, game.turn + 1, seat
        row.points = game.scorer.points
        _add_turn(row, game)
    game.turn, game.thrown = game.turn + 1, 0


@kernel
def _end_game(game: Game, row: Record) -> None:
    highest = -1
    for seat in range(game.players):
        if game.totals[seat] >= highest:
            row.winner = seat if game.totals[seat] > highest else NOBODY
            highest = game.totals[seat]
    row.turns, row.fingerprint = game.turn, game.fingerprint
    game.games_written, game.index = game.games_written + 1, game.index + game.stride
    game.phase = batches.DEALING


@entry_point
def play_games(game_row: Rows, best_keeps: Masks, games: Rows, players: Rows, turns: Rows) -> int:
    """Fill in zeroed rows. Turns are written only if `turns` has any rows."""
    game = game_row[0]
    while not game.stop:
        if game.phase == batches.DEALING:
            if game.games_written == len(games):
                return batches.FINISHED
            if len(turns) > 0 and game.turns_written + MAX_TURNS > len(turns):
                return batches.LOG_FULL
            game.turn = game.thrown = 0
            _begin_turn(game)
        elif game.phase == batches.CHOOSING:
            strategy = game.lineup[(game.turn + (game.index if game.rotates else 0)) % game.players]
            game.phase = batches.MOVING
            if strategy == IN_PYTHON:
                return batches.NEEDS_MOVE
            if strategy == AT_RANDOM:
                game.keep = game.choice_bits & ALL_DICE
            elif strategy == EXPERT:
                game.keep = best_keeps[THROWS - game.thrown - 1, _roll_number(game)]
            else:
                game.keep = greedy_choice(game.scorer)
        if game.phase == batches.MOVING:
            _move(game, games, players, turns)
        if game.pauses:
            return batches.PAUSED
    return batches.STOPPED


@kernel
def _move(game: Game, games: Rows, players: Rows, turns: Rows) -> None:
    if game.keep != ALL_DICE:
        _throw(game, ALL_DICE & ~game.keep)
    if game.keep == ALL_DICE or game.thrown == THROWS:
        _end_turn(game, players, turns)
        if game.turn == ROUNDS * game.players:
            _end_game(game, games[game.games_written])
        else:
            _begin_turn(game)


@entry_point
def greedy_choice(scorer: Record) -> int:
    score(scorer)
    return int(scorer.keep)
