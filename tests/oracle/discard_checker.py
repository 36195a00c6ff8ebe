"""Audits a game of Okey, Okey 101, American or International, turn by turn.

"J" is a wild tile and "F" a false joker. On the table a joker is declared: "J=R6" in a run, "J=5"
in a group. A *face* is the (colour, number) that a tile counts as, or None for a wild one.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import combinations

COLORS, NUMBERS = "RBKO", range(1, 14)
HIGH_ACE = 14  # the place in a run of a 1 that follows 13


@dataclass
class Seat:
    """A player, with the names that the columns of the results have."""

    rack: Counter
    dealt_jokers: int
    twin: bool
    score: int = 0
    tiles_left: int = 0
    draws: int = 0
    taken: int = 0
    penalties: int = 0
    opening_turn: int | None = None
    opened_pairs: bool = False


@dataclass
class Meld:
    """A run has a colour as its `line` and consecutive `places`; a group has a number."""

    kind: str
    line: str | int | None
    places: list  # a run's numbers, or a group's colours with None for a joker
    wild: list

    def value(self, indices):
        if self.kind == "group":
            return self.line * len(indices)
        return sum(1 if self.places[i] == HIGH_ACE else self.places[i] for i in indices)

    def value_without(self, late):
        """Return the most that this set was worth before the jokers at `late` joined it."""
        parts = [[]]
        for index in range(len(self.places)):
            if index not in late:
                parts[-1].append(index)
            elif self.kind == "run":
                parts.append([])
        return max((self.value(part) for part in parts if len(part) >= 3), default=0)


def check_game(replay, rules):
    """Assert that a game was legal and rightly scored, and return it as the checker saw it."""
    game = Game(replay, rules)
    for number, turn in enumerate(replay.turns, 1):
        try:
            game.play(number, turn)
        except AssertionError as error:
            raise AssertionError(f"game {replay.game}, turn {number}: {error}") from error
    game.finish()
    told = replay.blocked, replay.winner, list(replay.scores)
    seen = game.blocked, game.winner, [seat.score for seat in game.seats]
    assert told == seen, f"game {replay.game}: the result is {seen}, not {told}"
    return game


def bag(tiles):
    return Counter(str(tile).partition("=")[0] for tile in tiles)


class Game:
    def __init__(self, replay, rules):
        self.rules, self.name = rules, rules.game
        self.stock, self.table = list(map(str, replay.pool)), []
        self.turns, self.takes_in_a_row, self.last_discard = 0, 0, None
        self.winner, self.over, self.hand = None, False, 0
        self.foot, self.hand_jokers = False, 0
        self.void = self.pairs = self.joker_discard = self.one_turn = self.trump = False
        box = Counter({f"{color}{number}": 2 for color in COLORS for number in NUMBERS}, J=2)
        sizes, self.has_okey = [rules.rack_size] * rules.players, self.name.startswith("okey")
        self.spare = str(replay.indicator if self.has_okey else replay.trump)
        if self.has_okey:
            assert self.spare[0] in COLORS, "the indicator is a numbered tile"
            self.okey = f"{self.spare[0]}{int(self.spare[1:]) % 13 + 1}"
            assert str(replay.okey) == self.okey, "the okey follows the indicator"
            box["F"], sizes[0] = box.pop(self.okey), sizes[0] + 1
        racks = [bag(rack) for rack in replay.racks]
        assert [rack.total() for rack in racks] == sizes, "the size of the racks"
        assert sum(racks, bag([*self.stock, self.spare])) == box, "the deal is not the box"
        self.seats = [
            Seat(rack, rack["J"], self.name == "okey" and self.spare in rack) for rack in racks
        ]

    def face(self, tile):
        tile = self.okey if tile == "F" else tile
        return None if tile == "J" else (tile[0], int(tile[1:]))

    def play(self, number, turn):
        assert not self.over, "the deal was over"
        assert (turn.number, turn.seat) == (number, self.turns % len(self.seats)), "turn order"
        self.turns, seat = number, self.seats[turn.seat]
        drawn = self.draw(seat, turn.source)
        assert bag(turn.drawn) == bag(drawn) and turn.pool == len(self.stock), "the tile drawn"

        before, after = self.table, [list(map(str, tiles)) for tiles in turn.table]
        old, new = (bag(tile for tiles in table for tile in tiles) for table in (before, after))
        assert old <= new, "a tile left the table"
        played, discard = new - old, str(turn.discard)
        assert bag(turn.played) == played, "the tiles played"
        held, spent = seat.rack + bag(drawn), played + bag([discard])
        assert spent <= held, "a tile that the player did not hold, or no discard"
        seat.rack = held - spent
        assert bag(turn.rack) == seat.rack, "the rack afterwards"
        if after != before:
            assert self.name != "okey", "nothing is melded in Okey"
            self.meld(seat, before, after, played["J"], goes_out=not seat.rack)
        if self.name == "okey101" and turn.source == "discard":
            assert drawn[0] in played, "a taken discard must be melded"
        self.table, self.last_discard = after, discard

        goes_out = self.wins_okey(seat.rack) if self.name == "okey" else not seat.rack
        assert goes_out or turn.source != "trump", "the trump is only for going out"
        if self.rules.strict_wins and turn.source == "trump":
            assert self.hand, "the trump is only for a Hand"
        fined = self.name == "okey101" and not goes_out and self.is_playable(discard)
        assert turn.penalty == 101 * fined, "the penalty"
        seat.penalties += fined
        self.void = sum(each.opened_pairs for each in self.seats) == 4
        if goes_out and not self.void:
            self.winner, self.joker_discard = turn.seat, discard == "J"
            self.pairs |= seat.opened_pairs
            self.one_turn = seat.opening_turn == number
        self.over = goes_out or self.void or (not self.stock and self.name != "okey")

    def draw(self, seat, source):
        assert (source is None) == (self.has_okey and self.turns == 1), "who draws"
        if source is None:
            return []
        if source == "stock":
            assert self.stock, "the stock is empty"
            self.takes_in_a_row, seat.draws = 0, seat.draws + 1
            return [self.stock.pop(0)]
        assert self.takes_in_a_row < 2 * len(self.seats), "the stock must be used"
        if source == "trump":
            assert not self.has_okey, "this game has no trump"
            self.trump = True
            return [self.spare]
        assert source == "discard" and self.last_discard, "nothing to take"
        self.takes_in_a_row, seat.taken = self.takes_in_a_row + 1, seat.taken + 1
        return [self.last_discard]

    def read(self, tiles):
        """Return the meld that tiles on the table form, as declared."""
        wild = [tile[0] == "J" for tile in tiles]
        if len(tiles) == 2:
            assert self.name == "okey101" and (any(wild) or tiles[0] == tiles[1]), f"{tiles}"
            return Meld("pair", None, tiles, wild)
        assert len(tiles) >= 3 and "J" not in tiles, f"{tiles} is not a declared set"
        meanings = [tile.removeprefix("J=") for tile in tiles]
        colors, numbers = zip(
            *((None, int(each)) if each.isdigit() else self.face(each) for each in meanings),
            strict=True,
        )
        if len(set(numbers)) == 1:
            named = [color for color in colors if color]
            assert len(tiles) <= 4 and len(set(named)) == len(named), f"{tiles} is no group"
            return Meld("group", numbers[0], list(colors), wild)
        places = list(range(numbers[0], numbers[0] + len(tiles)))
        assert len(set(colors)) == 1 and colors[0], f"{tiles} is no run"
        assert self.is_run(places), f"{tiles} is no run"
        assert list(numbers) == [(place - 1) % 13 + 1 for place in places], f"{tiles} is no run"
        return Meld("run", colors[0], places, wild)

    def is_run(self, places):
        top = HIGH_ACE if self.rules.wrap == "ace_high" else 13
        return min(places) >= 1 and max(places) <= top and len(places) <= 13

    def meld(self, seat, before, after, own_jokers, goes_out):
        assert len(after) >= len(before), "a set left the table"
        for old, new in zip(before, after, strict=False):
            if old != new:
                check_growth(self.read(old), self.read(new))
        laid = [self.read(tiles) for tiles in after[len(before) :]]
        sets = [meld for meld in laid if meld.kind != "pair"]
        if seat.opening_turn is None:
            seat.opening_turn, seat.opened_pairs = self.turns, bool(laid) and not sets
            if self.name == "international" and goes_out and laid:
                lays_off = after[: len(before)] != before
                self.hand = 0 if lays_off else named_hand(laid)
                self.hand_jokers = sum(sum(meld.wild) for meld in laid)
                self.foot = lays_off or not self.rules.strict_wins
            is_exempt = self.rules.strict_wins and (self.foot or self.hand)
            assert is_exempt or self.opens(sets or laid, own_jokers), "not an opening"
        assert not (sets and seat.opened_pairs), "a pair opener laid a set"
        if len(sets) < len(laid):
            assert any(each.opened_pairs for each in self.seats), "pairs need a pair opener"

    def opens(self, laid, own_jokers):
        """Say whether the new sets hold an opening that uses no joker won from the table."""
        jokers = [(m, i) for m, meld in enumerate(laid) for i, wild in enumerate(meld.wild) if wild]
        for late in combinations(jokers, max(0, len(jokers) - own_jokers)):
            if laid and laid[0].kind == "pair":
                enough = len(laid) - len({m for m, _ in late}) >= 5
            else:
                enough = max(1, self.rules.opening_points) <= sum(
                    meld.value_without([i for each, i in late if each == m])
                    for m, meld in enumerate(laid)
                )
            if enough:
                return True
        return False

    def is_playable(self, tile):
        """Say whether a discard is a joker, or extends a set on the table."""
        if tile == "J":
            return True
        color, number = self.face(tile)
        for meld in map(self.read, self.table):
            if meld.kind == "group" and meld.line == number:
                if len(meld.places) < 4 and color not in meld.places:
                    return True
            elif meld.kind == "run" and meld.line == color:
                for place in (meld.places[0] - 1, meld.places[-1] + 1):
                    if (place - 1) % 13 + 1 == number and self.is_run([*meld.places, place]):
                        return True
        return False

    def wins_okey(self, rack):
        faces = Counter(self.face(tile) for tile in rack.elements() if tile != "J")
        self.pairs = sum(count % 2 for count in faces.values()) <= rack["J"]
        return self.pairs or splits_into_sets(faces, rack["J"], self.rules.wrap)

    def finish(self):
        assert self.over or not self.stock, "the deal stopped early"
        self.blocked, self.pool_left = self.winner is None, len(self.stock)
        scores = getattr(self, f"scores_of_{self.name}")()
        for seat, score in zip(self.seats, scores, strict=True):
            seat.score, seat.tiles_left = score, seat.rack.total()

    def rack_value(self, seat, joker, worth=lambda number: number):
        tiles = seat.rack.elements()
        return sum(joker if tile == "J" else worth(self.face(tile)[1]) for tile in tiles)

    def scores_of_okey(self):
        loss = 0 if self.blocked else 4 if self.pairs or self.joker_discard else 2
        twins = sum(seat.twin for seat in self.seats)
        return [
            -loss * (index != self.winner) - (twins - seat.twin)
            for index, seat in enumerate(self.seats)
        ]

    def scores_of_okey101(self):
        if self.void:
            return [0] * len(self.seats)
        openers = sum(seat.opening_turn is not None for seat in self.seats)
        doublings = self.joker_discard + self.pairs + (self.one_turn and openers == 1)
        scores = []
        for index, seat in enumerate(self.seats):
            held = self.rack_value(seat, 101) * (2 if seat.opened_pairs else 1)
            score = -101 if index == self.winner else held if seat.opening_turn else 202
            scores.append(score * 2**doublings + 101 * seat.penalties)
        return scores

    def scores_of_american(self):
        values = [self.rack_value(seat, self.rules.joker_penalty) for seat in self.seats]
        if self.blocked:
            self.winner = min(
                range(len(values)), key=lambda seat: (values[seat], self.seats[seat].rack.total())
            )
        scores = [values[self.winner] - value for value in values]
        scores[self.winner] = -sum(scores)
        return scores

    def scores_of_international(self):
        def worth(number):
            return number if 2 <= number <= 10 else 10

        scores = [
            self.rack_value(seat, self.rules.joker_penalty, worth) if seat.opening_turn else 100
            for seat in self.seats
        ]
        if not self.blocked:
            alone = sum(seat.opening_turn is not None for seat in self.seats) == 1
            scores[self.winner] = -200 if self.foot or alone else -100
            if self.hand:
                listed = self.rules.hands[self.hand - 1].rpartition("score=")[2].split("/")
                scores[self.winner] = int(listed[min(self.hand_jokers, len(listed) - 1)])
        return [score * (2 if self.joker_discard else 1) for score in scores]


def check_growth(old, new):
    """Assert that a set changed only by extensions and swaps."""
    assert old.kind != "pair", "a pair was changed"
    assert (old.kind, old.line) == (new.kind, new.line), "a set was rearranged"
    assert len(new.places) >= len(old.places), "a set was shortened"
    if old.kind == "group":
        assert set(old.places) - {None} <= set(new.places), "a tile left its group"
        return
    assert set(old.places) <= set(new.places), "a run was moved"
    now_wild = [new.wild[new.places.index(place)] for place in old.places]
    assert all(was or not now for was, now in zip(old.wild, now_wild, strict=True)), "a tile left"


def named_hand(laid):
    """Return 1 for a Low Hand, 2 for a High Hand, and otherwise 0."""
    if any(meld.kind != "run" for meld in laid):
        return 0
    colors, places = {meld.line for meld in laid}, [p for meld in laid for p in meld.places]
    if len(laid) == len(colors) == 3 and min(places) >= 10:
        return 2
    return int(2 <= len(laid) <= 4 and len(colors) == 2 and max(places) <= 9)


def splits_into_sets(faces, jokers, wrap):
    if not faces:
        return jokers == 0
    for tiles in _sets_with(min(faces), wrap):
        missing = sum(face not in faces for face in tiles)
        if missing <= jokers and splits_into_sets(faces - Counter(tiles), jokers - missing, wrap):
            return True
    return False


@cache
def _sets_with(face, wrap):
    """Return the sets of up to five tiles that hold a face. Any longer run splits into those."""
    line = [*NUMBERS, *[1] * (wrap == "ace_high")]
    runs = [
        [(face[0], number) for number in line[start : start + size]]
        for size in (3, 4, 5)
        for start in range(len(line) - size + 1)
    ]
    groups = [[(c, face[1]) for c in colors] for n in (3, 4) for colors in combinations(COLORS, n)]
    return [tiles for tiles in runs + groups if face in tiles]
