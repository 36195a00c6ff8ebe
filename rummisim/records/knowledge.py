"""What one seat knows of a game on Rummikub's table, turn by turn, and so of how it ended."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self, TypeVar

from rummisim._core.rummikub.history import SeenTurn
from rummisim.games.rummikub.handicaps import with_opening
from rummisim.positions.notation import box, parse_tiles
from rummisim.records.entries import NO_TILES, Entry, Heading
from rummisim.rules import Rules
from rummisim.tiles import Table, Tile, Tiles

_Value = TypeVar("_Value")
_UNOPENED_VALUES = (100, 200)


@dataclass(frozen=True, kw_only=True)
class Knowledge:
    """`seat` holds `rack`, and `mover` is to move. The other tuples are by seat.

    `past` has the turns so far, as far back as they are known.
    """

    rules: Rules
    seat: int
    mover: int
    rack: Tiles
    table: Table
    river: Tiles = NO_TILES
    pool: int
    sizes: tuple[int, ...]
    opened: tuple[bool, ...]
    openings: tuple[int, ...] = ()  # the points that each needs, where those differ
    turns: int = 0
    passes: int = 0  # in a row
    rounds: int = 0  # completed
    turns_left: int | None = None  # once a last round has begun
    out: tuple[int, ...] = ()  # the seats that have emptied their racks, first one first
    past: tuple[Entry, ...] = field(default=(), repr=False, compare=False)

    @property
    def own_rules(self) -> tuple[Rules, ...]:
        return seats_rules(self.rules, self.openings)

    @property
    def playing(self) -> int:
        return self.rules.players - len(self.out)

    @property
    def over(self) -> bool:
        is_won = bool(self.out) and (not self.rules.play_on or self.playing == 1)
        return is_won or self.passes >= self.playing or self.turns_left == 0

    @property
    def winner(self) -> int | None:
        """The winner, if the game is over and the sizes of the racks are enough to tell."""
        if not self.over or self.out:
            return self.out[0] if self.over else None
        fewest, rules = min(self.sizes), self.rules
        by_size = rules.blocked_winner == "fewest_tiles" and not rules.partners
        return self.sizes.index(fewest) if by_size and self.sizes.count(fewest) == 1 else None

    def after(self, entry: Entry) -> Self:
        """Return the position that a legal turn leaves."""
        rules, mover = self.rules, self.mover
        rack = Counter(self.rack)
        if mover == self.seat:
            rack = rack + Counter(entry.drawn + entry.taken) - Counter(entry.played)
        size = self.sizes[mover] + entry.draws + len(entry.taken) - len(entry.played)
        river = self.river[: len(self.river) - len(entry.taken)] + entry.discarded
        moved = replace(
            self,
            rack=in_order(rack.elements(), rules),
            table=entry.table if entry.played else self.table,
            river=parse_tiles(river, rules),
            pool=self.pool - entry.draws - len(entry.discarded),
            sizes=_changed(self.sizes, mover, size),
            opened=_changed(self.opened, mover, self.opened[mover] or bool(entry.played)),
            turns=self.turns + 1,
            passes=0 if entry.played or entry.draws else self.passes + 1,
            turns_left=None if self.turns_left is None else self.turns_left - 1,
            out=self.out + (mover,) * (size == 0),
            past=(*self.past, entry),
        ).with_last_round()
        seats = [(mover + step) % rules.players for step in range(1, rules.players + 1)]
        following = next((seat for seat in seats if seat not in moved.out), mover)
        rounds = self.rounds + (following <= mover)
        return replace(moved, mover=following, rounds=rounds).with_last_round()

    def with_last_round(self) -> Self:
        """Return this position with its last round begun, if that is due."""
        rules = self.rules
        is_due = (rules.last_round and not self.pool) or self.rounds + 1 == rules.max_rounds
        begins = is_due and self.turns_left is None
        return replace(self, turns_left=self.playing) if begins else self


def at_the_deal(heading: Heading) -> Knowledge:
    return Knowledge(
        rules=heading.rules,
        seat=heading.seat,
        mover=heading.starter,
        rack=heading.rack,
        table=heading.table,
        river=heading.river,
        pool=heading.unplaced if heading.pool is None else heading.pool,
        openings=heading.openings,
        sizes=heading.sizes,
        opened=heading.opened,
    ).with_last_round()


def seats_rules(rules: Rules, openings: tuple[int, ...]) -> tuple[Rules, ...]:
    """Return the rules by which each seat plays."""
    return tuple(with_opening(rules, points) for points in openings) or (rules,) * rules.players


def known_tiles(turns: Iterable[Entry | SeenTurn], seat: int) -> Counter[Tile]:
    """Return the tiles that a seat was seen to take from the river, and surely still holds."""
    known: Counter[Tile] = Counter()
    for turn in turns:
        if turn.seat == seat and (known or turn.taken):
            known -= Counter(turn.played) - Counter(turn.taken[:1])
            known += Counter(turn.taken[1:])
    return known


def in_order(tiles: Iterable[Tile], rules: Rules) -> Tiles:
    return parse_tiles(sorted(tiles), rules)


def _changed(values: tuple[_Value, ...], seat: int, value: _Value) -> tuple[_Value, ...]:
    return (*values[:seat], value, *values[seat + 1 :])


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
            low, high = low + rules.win_bonus, high + rules.win_bonus
            if rules.scoring == "value":
                low += sum(loss(each, False) for each in sides)
                high += sum(loss(each, True) for each in sides)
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
        extremes = sum(points[:size]), sum(points[::-1][:size])
        spans.append(_UNOPENED_VALUES if is_fined else extremes)
    sides = (spans[side :: rules.sides] for side in range(rules.sides))
    return [_Span(*map(sum, zip(*seats, strict=True))) for seats in sides]
