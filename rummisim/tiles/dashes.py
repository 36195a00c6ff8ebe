"""Telling the dash of a range from a dash that parts two sets, as in "R1 R2 R3 - R7 R8 R9"."""

from collections.abc import Sequence
from itertools import takewhile

from rummisim.tiles import Tile

Piece = Sequence[Sequence[Tile]]  # the tiles of each word between two commas


def may_part_sets(pieces: Sequence[Piece], at: tuple[int, int], spaced: bool, alike: bool) -> bool:
    """Say whether the ends of a range could as well belong to the tiles that stand beside them.

    `at` is the range's piece and its place there. Its ends are `alike` if both or neither have a
    colour, and its line is `spaced` if a dash has a space beside it.
    """
    piece, place = at
    tiles, words = pieces[piece][place], pieces[piece]
    before, after = [*words[:place]][::-1], [*words[place + 1 :]]
    if len(words) == 1:  # Commas may part single tiles.
        before, after = (
            [each[0] for each in takewhile(lambda each: len(each) == 1, side)]
            for side in (pieces[:piece][::-1], pieces[piece + 1 :])
        )
    fewer, more = sorted([_ties(tiles[0], before), _ties(tiles[-1], after)])
    if not spaced:
        return alike and fewer == 2
    return fewer > 0 or (alike and more > 0 and len(tiles) > 2)


def _ties(end: Tile, beside: Sequence[Sequence[Tile]]) -> int:
    """Count how many of the two nearest tiles could lie in one set with `end`."""
    group, ties = [end], 0
    for count, (tile,) in enumerate(takewhile(lambda word: len(word) == 1, beside[:4]), 1):
        if tile.number and len(group) < 3:
            group.append(tile)
            numbers, colors = {each.number for each in group}, {each.color for each in group}
            is_run = len(colors) == 1 and max(numbers) - min(numbers) <= count
            if len(set(group)) == len(group) and (is_run or len(numbers) == 1):
                ties = min(count, 2)
    return ties
