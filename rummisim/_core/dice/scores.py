"""The best reading of nine dice.

A set is a mask of dice on a *line*, which is a run's colour or a group's number. Its *marks* are
the places along that line that its numbered dice take: numbers in a run, colours in a group. A
reading pairs some disjoint runs with some disjoint groups, so the search lists the sets of each
kind and tries the choices of one against those of the other.

Jokers are given no meaning in advance. One that a run and a group share must be the tile where
their lines cross, which adds a mark to both; any other takes whatever place is left.
"""

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.bits import bits_of, subsets_of
from rummisim._core.compiler.jit import Record, entry_point, inlined, kernel, lowest_bit, popcount
from rummisim._core.compiler.structs import struct

Bytes = NDArray[np.uint8]
Masks = NDArray[np.uint16]  # of dice

DICE, MAX_FACES, COLORS, NUMBERS = 9, 6, 4, 13
ALL_DICE = (1 << DICE) - 1
JOKER, COLOR_SHIFT = 0, 4  # any other face is color << COLOR_SHIFT | number
NUMBER_MASK = (1 << COLOR_SHIFT) - 1

NO_BONUS, CROSSING, THREE_GROUPS, TWO_COLORS, RUN_OF_NINE = range(5)
BONUS_POINTS = (0, 15, 20, 20, 25)
BONUS_SHIFT = 5  # an outcome is bonus << BONUS_SHIFT | points

_SMALLEST_SET = 3
_MOST_SETS = DICE // _SMALLEST_SET  # of one kind, in one reading
_MOST_LISTED = (84 + 126) * NUMBERS  # any three or four of nine jokers, as a group of any number

_SET = struct(dice=np.int16, line=np.int16, marks=np.int16)
_KIND = struct(
    are_runs=np.bool_,
    listed=np.int64,
    chosen=np.int64,
    dice=np.int64,  # of the chosen sets together
    choice=(np.int64, _MOST_SETS),
    members=(np.int16, NUMBERS + 1),  # by line, its numbered dice
    marks=(np.int16, DICE),  # by die
    best=(_SET, _MOST_SETS),  # in the best reading, then sets without dice
    sets=(_SET, _MOST_LISTED),
)
SCORER = struct(
    faces=(np.int8, DICE),
    jokers=np.int64,
    points=np.int64,
    bonus=np.int64,
    keep=np.int64,  # as the greedy player would: the jokers, and the dice in the reading's sets
    runs=_KIND,
    groups=_KIND,
)
LAYOUT = struct(sides=(np.int64, DICE), faces=(np.int8, (DICE, MAX_FACES)))


@inlined
def _fits(kind: Record, marks: int, size: int) -> bool:
    """Say whether a set of `size` dice can take in these marks."""
    if not kind.are_runs:
        return size <= COLORS
    return marks == 0 or marks >> lowest_bit(marks) < 1 << size


@kernel
def _sort_dice(scorer: Record) -> None:
    runs, groups = scorer.runs, scorer.groups
    runs.are_runs, groups.are_runs, scorer.jokers = True, False, 0
    runs.members[:] = groups.members[:] = 0
    for die, face in enumerate(scorer.faces):
        if face == JOKER:
            scorer.jokers |= 1 << die
        else:
            color, number = face >> COLOR_SHIFT, face & NUMBER_MASK
            runs.members[color] |= 1 << die
            groups.members[number] |= 1 << die
            runs.marks[die], groups.marks[die] = 1 << number, 1 << color


@kernel
def _list_sets(kind: Record, lowest: int, highest: int, jokers: int) -> None:
    kind.listed = kind.chosen = kind.dice = 0
    fewest = _SMALLEST_SET - popcount(jokers)
    for line in range(lowest, highest + 1):
        if popcount(kind.members[line]) >= fewest:
            for numbered in subsets_of(kind.members[line]):  # downwards: a long run is read as one
                if popcount(numbered) >= fewest:
                    _list_with_jokers(kind, line, numbered, jokers)


@inlined
def _list_with_jokers(kind: Record, line: int, numbered: int, jokers: int) -> None:
    marks = wild = 0
    for die in bits_of(numbered):
        marks |= kind.marks[die]
    while popcount(marks) == popcount(numbered):
        size = popcount(numbered | wild)
        if size >= _SMALLEST_SET and _fits(kind, marks, size):
            found = kind.sets[kind.listed]
            found.dice, found.line, found.marks = numbered | wild, line, marks
            kind.listed += 1
        wild = (wild - jokers) & jokers  # the next larger subset, or 0 after the last
        if wild == 0:
            break


@kernel
def _choose_next(kind: Record, in_order: int) -> bool:
    """Step to the next choice of disjoint sets. After the last, choose none and return false.

    The dice `in_order` are used lowest first, which spares choices that only swap two jokers.
    """
    start = kind.choice[kind.chosen - 1] + 1 if kind.chosen else 0
    while True:
        for index in range(start, kind.listed):
            dice = kind.sets[index].dice
            unused = in_order & ~(kind.dice | dice) | 1 << DICE
            if not dice & kind.dice and (dice & in_order) >> lowest_bit(unused) == 0:
                kind.choice[kind.chosen] = index
                kind.chosen += 1
                kind.dice |= dice
                return True
        if kind.chosen == 0:
            return False
        kind.chosen -= 1
        start = kind.choice[kind.chosen] + 1
        kind.dice &= ~kind.sets[start - 1].dice


@kernel
def _has_room(kind: Record, across: Record, jokers: int) -> bool:
    """Say whether each chosen set has a place for the jokers that it shares with those `across`."""
    for i in range(kind.chosen):
        own = kind.sets[kind.choice[i]]
        marks = own.marks
        for j in range(across.chosen):
            other = across.sets[across.choice[j]]
            shared = own.dice & other.dice & jokers
            if shared:
                if popcount(shared) > 1 or marks >> other.line & 1:
                    return False
                marks |= 1 << other.line
        if not _fits(kind, marks, popcount(own.dice)):
            return False
    return True


@kernel
def _touching(kind: Record, dice: int) -> int:
    for i in range(kind.chosen):
        if kind.sets[kind.choice[i]].dice & dice:
            dice |= kind.sets[kind.choice[i]].dice
    return dice


@kernel
def _all_cross(runs: Record, groups: Record) -> bool:
    if runs.dice | groups.dice != ALL_DICE:
        return False
    before, reached = 0, 1
    while reached != before:
        before, reached = reached, _touching(groups, _touching(runs, reached))
    return reached == ALL_DICE


@kernel
def _colors(runs: Record) -> int:
    colors = 0
    for i in range(runs.chosen):
        colors |= 1 << runs.sets[runs.choice[i]].line
    return popcount(colors)


@kernel
def _note_sets(kind: Record) -> None:
    for i in range(_MOST_SETS):
        kind.best[i].dice = 0
        if i < kind.chosen:
            kind.best[i] = kind.sets[kind.choice[i]]


@kernel
def _offer(scorer: Record, bonus: int) -> None:
    """Take the chosen sets as the reading, if they score more and their jokers agree."""
    runs, groups = scorer.runs, scorer.groups
    points = BONUS_POINTS[bonus] if bonus else popcount(runs.dice) + popcount(groups.dice)
    if (
        points > scorer.points
        and _has_room(runs, groups, scorer.jokers)
        and _has_room(groups, runs, scorer.jokers)
    ):
        scorer.points, scorer.bonus = points, bonus
        scorer.keep = runs.dice | groups.dice | scorer.jokers
        _note_sets(runs)
        _note_sets(groups)


@entry_point
def score(scorer: Record) -> None:
    """Find the best reading of `faces`. Of two bonuses worth the same, three groups is named."""
    runs, groups = scorer.runs, scorer.groups
    _sort_dice(scorer)
    _list_sets(runs, 0, COLORS - 1, scorer.jokers)
    _list_sets(groups, 1, NUMBERS, scorer.jokers)
    scorer.points = -1
    for index in range(runs.listed):
        if runs.sets[index].dice == ALL_DICE:
            runs.chosen, runs.choice[0], runs.dice = 1, index, ALL_DICE
            _offer(scorer, RUN_OF_NINE)
            return
    _offer(scorer, NO_BONUS)

    groupable = 0
    while _choose_next(groups, scorer.jokers):
        groupable |= groups.dice | scorer.jokers
        _offer(scorer, THREE_GROUPS if groups.dice == ALL_DICE else NO_BONUS)
        if scorer.bonus:
            return

    most_grouped = scorer.points
    while _choose_next(runs, scorer.jokers):
        if runs.dice == ALL_DICE and _colors(runs) == 2:
            _offer(scorer, TWO_COLORS)
            return
        _offer(scorer, NO_BONUS)
        most = popcount(runs.dice) + most_grouped
        may_cross = not scorer.bonus and most > DICE and runs.dice | groupable == ALL_DICE
        if may_cross or most > scorer.points:
            while _choose_next(groups, 0):
                _offer(scorer, CROSSING if _all_cross(runs, groups) else NO_BONUS)


@entry_point
def score_rolls(scorer: Record, layout: Record, first: int, outcomes: Bytes, keeps: Masks) -> None:
    """Score the rolls from number `first` on. In a roll's number, the last die counts fastest."""
    for offset in range(len(outcomes)):
        rest = np.uint32(first + offset)
        for die in range(DICE - 1, -1, -1):
            sides = np.uint32(layout.sides[die])
            scorer.faces[die] = layout.faces[die, rest % sides]
            rest = np.uint32(rest // sides)
        score(scorer)
        outcomes[offset] = scorer.bonus << BONUS_SHIFT | scorer.points
        keeps[offset] = scorer.keep
