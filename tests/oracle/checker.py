"""An audit of one whole game, from the deal to the scores."""

import math
from collections import Counter
from dataclasses import dataclass

from . import french, restricted, twist
from .sets import JOKER, box, is_joker, names, rack_value, require, starts_opened
from .variants import Judge

MOST_REDEALS = 10
UNOPENED_VALUE = 100
UNOPENED_VALUE_WITH_OPENING = 200


@dataclass
class SeatSummary:
    dealt_jokers: int
    drawn_jokers: int = 0
    draws: int = 0
    opening_turn: int | None = None  # The game's turn number of this seat's first play.
    tiles_left: int = 0
    rack_value: int = 0  # As scored, so 100 or 200 where `unopened_penalty` applies.
    score: int = 0
    # The draws made while able to play: those that surely were, and those that may have been.
    fewest_fined: int = 0
    most_fined: int = 0
    place: int = 0
    won: bool = False


@dataclass
class GameSummary:
    turns: int
    blocked: bool
    winner: int
    pool_left: int
    seats: list[SeatSummary]
    least_seconds: float = 0
    most_seconds: float = 0


def check_game(
    replay, rules, *, dealt_normally=True, greedy_seats=(), limited_seats=(), handicaps=(), paces=()
):
    """Return a summary of the game, or raise AssertionError at its first fault.

    With `dealt_normally=False` the game may start from any position that uses the whole box.
    Each turn of the `greedy_seats` must shed the most tiles, then the most points. The
    `limited_seats` may overlook a play, so the rules may take them as unable when they are able.
    `handicaps` has each seat's own values of some rules, and `paces` its seconds to think, to lay a
    tile and to move one, by which its plays must fit any clock.
    """
    game = _Game(replay, rules, limited_seats, handicaps, paces)
    game.check_start()
    if dealt_normally:
        game.check_deal(replay.redeals)
    for number, turn in enumerate(replay.turns, start=1):
        try:
            game.check_turn(turn, greedy_seats)
        except AssertionError as fault:
            raise AssertionError(f"turn {number}: {fault}") from None
    require(game.is_over(), f"the game stops after turn {game.turns} but is not over")

    summary = game.summary(replay.scores)
    scores = [seat.score for seat in summary.seats]
    require(replay.blocked == summary.blocked, f"blocked should be {summary.blocked}")
    require(replay.winner == summary.winner, f"the winner is {summary.winner}, not {replay.winner}")
    require(list(replay.scores) == scores, f"the scores are {scores}, not {list(replay.scores)}")
    return summary


def judge_for(rules):
    if rules.twist or rules.grid:
        return twist.Judge(rules) if rules.twist else french.Judge(rules)
    if rules.joker_rule != "free" or rules.max_disturbed is not None:
        return restricted.Judge(rules)
    return Judge(rules)


def moved_tiles(old, new):
    """Return the fewest and the most table tiles that can have moved between two tables."""

    def sets(table):
        return [Counter(JOKER if is_joker(tile) else tile for tile in names(row)) for row in table]

    old, new = sets(old), sets(new)
    # The manual counts the two equal tiles of a mirror's set as one.
    once = [Counter({t: n if t == JOKER else 1 for t, n in row.items()}) for row in old]
    fewest = sum(min((row - other).total() for other in new) for row in once)
    changed = [row for row in old if old.count(row) > new.count(row)]
    return fewest, sum(row.total() for row in old if any(row & other for other in changed))


class _Game:
    """The checker's own copy of the game, moved on one audited turn at a time."""

    def __init__(self, replay, rules, limited_seats, handicaps, paces):
        self.handicaps = handicaps or [{}] * rules.players
        self.judges = [
            judge_for(rules.replace(opening_points=own["opening_points"]))
            if "opening_points" in own
            else judge_for(rules)
            for own in self.handicaps
        ]
        self.paces = paces or [(0, 0, 0)] * rules.players
        self.sets, self.least_seconds, self.most_seconds = replay.table, 0, 0
        self.limited_seats = range(rules.players) if rules.turn_seconds else limited_seats
        self.rules, self.judge = rules, judge_for(rules)
        self.racks = [names(rack) for rack in replay.racks]
        self.table = self.judge.read(replay.table)
        self.pool, self.river = names(replay.pool), []
        self.starts_opened = [starts_opened(judge.rules) for judge in self.judges]
        self.opened = [any(pair) for pair in zip(replay.opened, self.starts_opened, strict=False)]
        self.seats = [SeatSummary(dealt_jokers=sum(map(is_joker, rack))) for rack in self.racks]
        self.turns = 0
        self.passes_in_a_row = 0
        self.seat, self.round = 0, 1
        self.moved_without_pool = set()
        self.gone_out = []  # in order

    def check_start(self):
        players = self.rules.players
        require(len(self.racks) == len(self.opened) == players, f"there must be {players} seats")
        self.check_box()
        self.judge.check_table(self.table)

    def check_deal(self, redeals):
        rules, sizes = self.rules, [len(rack) for rack in self.racks]
        due = [own.get("rack_size", rules.rack_size) for own in self.handicaps]
        require(sizes == due, f"the deal gives racks of {sizes}")
        require(not self.judge.tiles(self.table), "the deal leaves tiles on the table")
        require(self.opened == self.starts_opened, "a seat is opened at the deal")
        require(redeals <= (MOST_REDEALS if rules.redeal_pairs else 0), f"{redeals} redeals")
        for rack, own in zip(self.racks, self.handicaps, strict=True):
            jokers = own.get("dealt_jokers", rules.dealt_jokers)
            require(rack.count(JOKER) >= jokers, f"{rack} lacks its dealt joker")
            pairs = sum(count // 2 for count in Counter(rack).values())
            stands = not rules.redeal_pairs or pairs < rules.redeal_pairs
            require(stands or redeals == MOST_REDEALS, f"{rack} forces a redeal")

    def check_box(self):
        held = [tile for rack in self.racks for tile in rack]
        seen = Counter(held + self.judge.tiles(self.table) + self.pool + self.river)
        full = box(self.rules)
        require(seen == full, f"the box lacks {dict(full - seen)}, has extra {dict(seen - full)}")

    def in_play(self):
        return {seat for seat, rack in enumerate(self.racks) if rack}

    def is_over(self):
        rules, in_play = self.rules, self.in_play()
        if len(in_play) == 1 or (self.gone_out and not rules.play_on):
            return True
        if self.passes_in_a_row == len(in_play) or self.round - 1 == rules.max_rounds:
            return True
        return rules.last_round and in_play <= self.moved_without_pool

    def pass_turn(self):
        later = [seat for seat in self.in_play() if seat > self.seat]
        self.seat, self.round = min(later or self.in_play()), self.round + (not later)

    def check_turn(self, turn, greedy_seats):
        require(not self.is_over(), "the game is already over")
        seat = self.seat
        self.turns += 1
        require(turn.number == self.turns, f"it is numbered {turn.number}")
        require(turn.seat == seat, f"seat {turn.seat} moves in place of seat {seat}")
        played, drawn, taken = names(turn.played), names(turn.drawn), names(turn.taken)
        rack, table = self.racks[seat], self.judge.read(turn.table)
        if seat in greedy_seats and not taken:
            self.check_greedy(seat, played)

        if not self.pool:
            self.moved_without_pool.add(seat)
        if played:
            require(not (drawn or turn.discarded or turn.failed), "a play cannot also draw or fail")
            self.take(taken, played)
            self.play(seat, rack + taken[:1], played, table)
        else:
            require(not taken, "a take needs a play")
            require(self.judge.same(table, self.table), "the table changes without a play")
            self.draw_or_pass(seat, drawn, names(turn.discarded), turn.failed)
        self.check_clock(turn)
        self.passes_in_a_row = 0 if played or drawn else self.passes_in_a_row + 1

        self.racks[seat], self.table = names(turn.rack), table
        expected = Counter(rack + drawn + taken) - Counter(played)
        require(Counter(self.racks[seat]) == expected, f"the rack should be {dict(expected)}")
        require(turn.pool == len(self.pool), f"the pool holds {len(self.pool)}, not {turn.pool}")
        require(names(turn.river) == self.river, f"the river should be {self.river}")
        self.check_box()
        self.gone_out += [seat] * (not self.racks[seat])
        self.pass_turn()

    def check_clock(self, turn):
        clock, (think, lay, move) = self.rules.turn_seconds or math.inf, self.paces[turn.seat]
        least, most = (
            min(think, clock / 2) + lay * len(turn.played) + move * moved
            for moved in moved_tiles(self.sets, turn.table)
        )
        require(least <= clock, f"the play takes {least} seconds, and the clock allows {clock}")
        self.least_seconds += least
        self.most_seconds += clock if turn.failed else min(most, clock)
        self.sets = turn.table

    def check_greedy(self, seat, played):
        shed = (len(played), rack_value(played, self.rules))
        best = self.judges[seat].best_play(self.racks[seat], self.table, opened=self.opened[seat])
        require(shed == best, f"not greedy: sheds (tiles, points) {shed}, the best is {best}")

    def take(self, taken, played):
        if taken:
            require(self.river[-len(taken) :] == taken, f"{taken} is not the end of {self.river}")
            require(taken[0] in played, f"the Key, {taken[0]}, is not played")
            del self.river[-len(taken) :]

    def play(self, seat, usable, played, table):
        self.judges[seat].check_play(usable, self.table, played, table, opened=self.opened[seat])
        self.opened[seat] = True
        if self.seats[seat].opening_turn is None:
            self.seats[seat].opening_turn = self.turns

    def can_play(self, seat, drawn=()):
        rack = [*self.racks[seat], *drawn]
        return self.judges[seat].can_play(rack, self.table, opened=self.opened[seat])

    def check_choice_to_draw(self, seat):
        rules, rack = self.rules, self.racks[seat]
        must = rules.must_play == "always" or (rules.must_play == "empty_pool" and not self.pool)
        if must and seat not in self.limited_seats:
            require(not self.can_play(seat), f"must_play forbids a draw or pass with {rack}")
        if rules.rack_limit and len(rack) >= rules.rack_limit and seat not in self.limited_seats:
            require(not self.can_play(seat), f"rack_limit forbids a draw or pass with {rack}")
        if rules.draw_penalty and self.pool:
            is_able = self.can_play(seat)
            self.seats[seat].fewest_fined += is_able and seat not in self.limited_seats
            self.seats[seat].most_fined += is_able or not self.judge.sees_every_play

    def tiles_until_playable(self, seat, drawn):
        """Return how many were drawn, if it is the right number. More tiles never spoil a play."""
        count = max(1, len(drawn))
        stops = count >= len(self.pool) or self.can_play(seat, self.pool[:count])
        require(stops or not self.judge.sees_every_play, "the draw stops before a play exists")
        if count > 1 and seat not in self.limited_seats:
            require(not self.can_play(seat, self.pool[: count - 1]), "the draw goes on too long")
        return count

    def draw_or_pass(self, seat, drawn, discarded, failed):
        rules, count = self.rules, self.rules.draw_count
        if failed:
            is_timed = rules.max_disturbed is not None or rules.turn_seconds
            require(is_timed, "a play fails without a time limit")
            count = rules.failure_penalty
        else:
            self.check_choice_to_draw(seat)
            if rules.draw == "until_playable":
                count = self.tiles_until_playable(seat, drawn)
        discards = rules.draw == "river" and not failed and len(self.pool) >= 2
        offered = self.pool[: count + discards]
        require(drawn or not offered, "a pass needs an empty pool")
        require(
            len(discarded) == discards and sorted(drawn + discarded) == sorted(offered),
            f"draws {drawn + discarded}, but the pool offers {offered}",
        )
        del self.pool[: len(offered)]
        self.river += discarded
        self.seats[seat].draws += len(drawn)
        self.seats[seat].drawn_jokers += sum(map(is_joker, drawn))

    def scored_value(self, seat):
        rack = self.racks[seat]
        if self.rules.unopened_penalty and not self.opened[seat]:
            could_open = self.judges[seat].holds_opening(rack)
            return UNOPENED_VALUE_WITH_OPENING if could_open else UNOPENED_VALUE
        return rack_value(rack, self.rules)

    def summary(self, claimed_scores):
        rules, seats = self.rules, self.seats
        for number, seat in enumerate(seats):
            seat.tiles_left, seat.rack_value = len(self.racks[number]), self.scored_value(number)
        count = rules.players // 2 if rules.partners else rules.players
        teams = [list(range(first, rules.players, count)) for first in range(count)]
        ranking = self.gone_out + [
            number
            for team in sorted(teams, key=self.burden)
            for number in sorted(team, key=lambda number: self.burden([number]))
            if number not in self.gone_out
        ]
        winners = next(team for team in teams if ranking[0] in team)
        for team in teams:
            score = self.score_for_tiles(team, teams, winners) + rules.win_bonus * (team == winners)
            if rules.unopened_shared:
                others = [number for other in teams if other != team for number in other]
                score += sum(seats[n].rack_value for n in others if not self.opened[n])
            lowest = score - rules.draw_penalty * sum(seats[n].most_fined for n in team)
            highest = score - rules.draw_penalty * sum(seats[n].fewest_fined for n in team)
            possible = range(lowest, highest + 1, rules.draw_penalty or 1)
            claimed = claimed_scores[team[0]]
            for number in team:
                seats[number].score = claimed if claimed in possible else possible[0]
                seats[number].place, seats[number].won = ranking.index(number) + 1, team == winners
        ending = self.turns, not self.gone_out, ranking[0], len(self.pool)
        return GameSummary(*ending, seats, self.least_seconds, self.most_seconds)

    def holding(self, team):
        seats = [self.seats[number] for number in team]
        return sum(seat.tiles_left for seat in seats), sum(seat.rack_value for seat in seats)

    def burden(self, team):
        return self.holding(team)[:: 1 if self.rules.blocked_winner == "fewest_tiles" else -1]

    def score_for_tiles(self, team, teams, winners):
        rules, cap = self.rules, self.rules.loss_cap or math.inf
        if rules.scoring == "count":
            return -min(self.holding(team)[0], cap)
        if rules.scoring == "win":
            return int(team == winners)
        is_eased = not self.gone_out and rules.blocked_scoring == "difference"
        discount = self.holding(winners)[1] if is_eased else 0

        def debt(losers):
            return min(max(0, self.holding(losers)[1] - discount), cap)

        return sum(debt(each) for each in teams if each != team) if team == winners else -debt(team)
