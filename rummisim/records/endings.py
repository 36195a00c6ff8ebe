"""Checking a record's winner and scores against its turns, as far as one seat could."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from rummisim.positions.notation import box
from rummisim.records.knowledge import Knowledge

_UNOPENED_VALUES = (100, 200)


class _Span(NamedTuple):
    low: int
    high: int


def possible_winners(end: Knowledge) -> list[int]:
    """Return the seats that may have won, which is all of them in a game that is not over."""
    rules = end.rules
    if not end.over or end.winner is not None:
        return [*range(rules.players)] if end.winner is None else [end.winner]
    tiles = [sum(end.sizes[side :: rules.sides]) for side in range(rules.sides)]
    values = _side_values(end)

    def burden(side: int, value: int) -> tuple[int, int]:
        return (tiles[side] * (rules.blocked_winner == "fewest_tiles"), value)

    least = min(burden(side, value.high) for side, value in enumerate(values))
    sides = [side for side, value in enumerate(values) if burden(side, value.low) <= least]
    seats = sorted(range(rules.players), key=end.sizes.__getitem__)
    return [seat for seat in seats if seat % rules.sides in sides]


def winners_by_scores(
    end: Knowledge, scores: Sequence[int], winners: Sequence[int], names: Sequence[str]
) -> list[int]:
    """Return those of `winners` with whom the game could have these scores, or raise."""
    faults = {winner: _fault(end, scores, winner, names) for winner in winners}
    if all(faults.values()):
        likeliest = max(winners, key=scores.__getitem__)
        raise ValueError(
            f"these scores do not fit a win by {names[likeliest]}: {faults[likeliest]}"
        )
    return [winner for winner in winners if not faults[winner]]


def _fault(end: Knowledge, scores: Sequence[int], winner: int, names: Sequence[str]) -> str:
    rules = end.rules
    side = winner % rules.sides
    if not end.over:  # Nothing is known of the racks.
        is_best = rules.draw_penalty or rules.partners or scores[winner] == max(scores)
        return "" if is_best or rules.scoring == "count" else "the winner has the highest"
    for seat, (low, high) in enumerate(_score_spans(end, side) * (1 + rules.partners)):
        if not low <= scores[seat] <= high:
            return f"{names[seat]} would score {low if low == high else f'from {low} to {high}'}"
    if rules.partners and scores[: rules.sides] != scores[rules.sides :]:
        return "partners score alike"
    is_plain = rules.scoring == "value" and not (rules.draw_penalty or rules.unopened_shared)
    if is_plain and sum(scores[: rules.sides]) != rules.win_bonus:
        return "the winner scores what the others lose"
    return ""


def _score_spans(end: Knowledge, winners: int) -> list[_Span]:
    """Return the least and the most that each side can have scored."""
    rules, values, sides = end.rules, _side_values(end), range(end.rules.sides)
    is_eased = rules.blocked_scoring == "difference" and (not end.out or rules.play_on)
    allowance = _Span(values[winners].low * (not end.out), values[winners].high)

    def loss(side: int, most: bool) -> int:
        if rules.scoring == "win":
            return -(side == winners)
        if rules.scoring == "count":
            amount = sum(end.sizes[side :: rules.sides])
        else:
            amount = max(0, values[side][most] - is_eased * allowance[not most]) * (side != winners)
        return min(amount, rules.loss_cap or amount)

    shared = _UNOPENED_VALUES[1] * end.opened.count(False) * rules.unopened_shared
    spans = []
    for side in sides:
        low, high = -loss(side, True), -loss(side, False)
        if side == winners:
            gains = [sum(loss(each, most) for each in sides) for most in (False, True)]
            low, high = (
                own + rules.win_bonus + gain * (rules.scoring == "value")
                for own, gain in zip((low, high), gains, strict=True)
            )
        draws = sum(bool(turn.draws) for turn in end.past if turn.seat % rules.sides == side)
        spans.append(_Span(low - rules.draw_penalty * draws, high + shared))
    return spans


def _side_values(end: Knowledge) -> list[_Span]:
    """Return the least and the most that each side's racks can be worth."""
    rules = end.rules
    unseen = Counter(box(rules)) - Counter([*end.rack, *end.table.tiles, *end.river])
    spans = []
    for seat, size in enumerate(end.sizes):
        tiles = end.rack if seat == end.seat else unseen.elements()
        points = sorted(tile.number or rules.joker_penalty for tile in tiles)
        is_fined = rules.unopened_penalty and not end.opened[seat]
        spans.append(
            _UNOPENED_VALUES if is_fined else (sum(points[:size]), sum(points[::-1][:size]))
        )
    return [
        _Span(*map(sum, zip(*spans[side :: rules.sides], strict=True)))
        for side in range(rules.sides)
    ]
