"""What the master looks at beyond the expert's features, each number roughly between 0 and 1.

A tile fed to a rival who answers with tiles of its own is bait. Fed to one who sits on its rack, it
is a gift. The networks can tell the two apart only by the counts of draws, plays and waits so far.
"""

import math

import numpy as np
from numpy.typing import NDArray

from rummisim._core import rules as choices
from rummisim._core.compiler.arrays import copy_rows
from rummisim._core.compiler.jit import kernel
from rummisim._core.rules import MAX_TILES, Rules
from rummisim._core.rummikub.bots.expert import FEATURES, describe
from rummisim._core.rummikub.bots.master import inputs, standing
from rummisim._core.rummikub.bots.master.danger import kept_share, mark_stuck
from rummisim._core.rummikub.bots.master.mind import Mind
from rummisim._core.rummikub.view import View
from rummisim._core.solvers.pace import turn_seconds
from rummisim._core.tiles import CODES, ROW, Bag, clear, jokers_in, size, subtract, value

_LIMIT = 3.0


@kernel
def describe_position(view: View, mind: Mind, stuck: Bag) -> None:
    """Fill in the gate's inputs. The expert's survey and `weigh_racks` come first."""
    row, seat, players = mind.gate.inputs, view.public.seat, view.rules.players
    for index in range(FEATURES):
        row[index] = mind.survey.features[index]
    place = _put(row, FEATURES, _standing(view, mind, stuck))
    place = _put(row, place, _order_of_play(view, mind))
    place = _put(row, place, _variant(view.rules))
    place = _put(row, place, _clock(view))
    place = _put(row, place, _describe_activity(view))
    for other in ((seat + 1) % players, (seat - 1) % players, _lightest_rival(view, mind)):
        place = _put(row, place, _describe_habits(view, other))
    _put(row, place, _close_race(view, mind))


@kernel
def _put(row: NDArray[np.float32], place: int, features: tuple[float, ...]) -> int:
    """Write features in a row of inputs, and return the place that follows."""
    for feature in features:
        row[place] = max(-_LIMIT, min(feature, _LIMIT))
        place += 1
    return place


@kernel
def describe_roughly(view: View, mind: Mind) -> None:
    """Do so without the survey's solver, counting as stuck only the tiles that are in no three."""
    stuck = mind.kept
    clear(stuck)
    clear(mind.survey.largest_play)
    mark_stuck(view, mind)
    for color in range(view.rules.colors):
        for number in range(1, view.rules.values + 1):
            tile = ROW * number + color
            stuck[tile] = view.rack[tile] * (mind.stuck[color] >> number & 1)
    describe(view, mind.survey, stuck, False)
    describe_position(view, mind, stuck)


@kernel
def _standing(view: View, mind: Mind, stuck: Bag) -> inputs.Standing:
    margin = standing.lead(view, mind)
    reach = mind.best_rival - standing.burden_of(view.rules, stuck)
    rounds = standing.turns_left(view) / view.rules.players
    return inputs.Standing(
        lead=margin / 8,
        narrow_lead=max(-1.0, min(margin / 2, 1.0)),
        leads=1.0 * (margin > 0),
        reach=reach / 8,
        can_lead=1.0 * (reach > 0),
        pass_blocks=1.0 * standing.pass_blocks(view),
        is_last_round=1.0 * (rounds <= 1),
        urgency=min(2 / rounds, 1.0),
        kept_share=kept_share(view, view.public.seat),
        just_played=1.0 * (view.public.waits[view.public.seat] == 0),
        is_rough=1.0 * (size(mind.survey.largest_play) == 0),
        none_stuck=1.0 * (size(stuck) == 0),
    )


@kernel
def _order_of_play(view: View, mind: Mind) -> inputs.Order:
    public, players = view.public, view.rules.players
    following, previous = (public.seat + 1) % players, (public.seat - 1) % players
    is_dry = public.pool_size == 0
    lightest = min(mind.best_rival, mind.burdens[public.seat])
    losers_left, last_loser = standing.losers_to_come(view, mind, 0.0)
    unopened = largest = 0
    for step in range(1, players):
        seat = (public.seat + step) % players
        unopened += standing.is_rival(view, seat) and not public.opened[seat]
        largest = max(largest, public.rack_sizes[seat])
    return inputs.Order(
        losers_left=losers_left / 2,
        no_loser_left=1.0 * (is_dry and losers_left == 0),
        is_last_loser=1.0 * (is_dry and losers_left == 0 and standing.lead(view, mind) <= 0),
        one_loser_left=1.0 * (is_dry and losers_left == 1),
        last_losers_rack=last_loser / 14,
        next_leads=1.0 * (mind.burdens[following] == lightest),
        previous_leads=1.0 * (mind.burdens[previous] == lightest),
        previous_rack=public.rack_sizes[previous] / 14,
        largest_rack=largest / 14,
        unopened=unopened / 2,
        next_opened=1.0 * public.opened[following],
    )


@kernel
def _close_race(view: View, mind: Mind) -> inputs.Race:
    """Where hidden tiles would decide a blocked game, nobody knows who is left to play."""
    public, players = view.public, view.rules.players
    margin, own = standing.doubt(view, mind), mind.burdens[public.seat]
    lightest, chance = min(mind.best_rival, own), standing.block_chance(view, mind, own)
    is_dry, is_close = public.pool_size == 0, abs(standing.lead(view, mind)) <= margin
    sure_losers = standing.losers_to_come(view, mind, margin)[0]
    contenders = contenders_to_come = 0
    for step in range(1, players):
        is_contender = mind.burdens[(public.seat + step) % players] <= lightest + margin
        contenders += is_contender
        contenders_to_come += is_contender and is_dry and step < players - public.passes
    may_block = is_dry and sure_losers == 0
    return inputs.Race(
        chance=chance,
        is_close=1.0 * is_close,
        close_edge=(2 * chance - 1) * is_close,
        block_edge=(2 * chance - 1) * may_block,
        may_block=1.0 * may_block,
        close_block=1.0 * (may_block and is_close),
        lost_block=1.0 * (may_block and standing.lead(view, mind) < -margin),
        sure_losers=sure_losers / 2,
        is_crowded=1.0 * (contenders + is_close > 1),
        contenders_to_come=contenders_to_come / 2,
    )


@kernel
def _variant(rules: Rules) -> inputs.Variant:
    """Under the standard rules, each of these is 0."""
    extra_draws = 1.0 if rules.draw == choices.UNTIL_PLAYABLE else (rules.draw_count - 1) / 2
    return inputs.Variant(
        lowest_value_wins=1.0 * (rules.blocked_winner == choices.LOWEST_VALUE),
        last_round=1.0 * rules.last_round,
        must_play=1.0 * (rules.must_play != choices.NEVER),
        unopened_penalty=1.0 * rules.unopened_penalty,
        joker_penalty=(rules.joker_penalty - 30) / 70,
        river=1.0 * (rules.draw == choices.RIVER),
        extra_draws=extra_draws,
        wraps=1.0 * (rules.wrap != choices.NO_WRAP),
        keeps_layout=1.0 * rules.keeps_layout,
        table_on_opening_turn=1.0 * rules.table_on_opening_turn,
        jokers=(rules.jokers - 2) / 4,
        copies=(rules.copies - 2) / 2,
        draw_penalty=math.sqrt(rules.draw_penalty) / 2,
        partners=1.0 * rules.partners,
        other_scoring=1.0 * (rules.scoring != choices.VALUE_SCORING),
        always_plays=1.0 * (rules.must_play == choices.ALWAYS),
        grid=1.0 * rules.grid,
        twist=1.0 * rules.twist,
    )


@kernel
def _clock(view: View) -> inputs.Clock:
    """Return how short a turn is, and the share of it that laying the whole rack would take."""
    clock, held = view.rules.turn_seconds, size(view.rack)
    if clock <= 0 or not view.solver.limits.active:
        return inputs.Clock(0.0, 0.0)
    return inputs.Clock(30 / clock, turn_seconds(view.solver, held, (held + 1) // 2) / clock)


@kernel
def describe_play(view: View, mind: Mind, play: Bag) -> None:
    """Fill in the chooser's inputs: the gate's, and what this play would do."""
    copy_rows(mind.chooser.inputs, mind.gate.inputs, inputs.POSITION_FEATURES)
    danger = aid = bait = fresh = 0.0
    for tile in range(CODES):
        if play[tile] > 0:
            danger += play[tile] * mind.dangers[tile]
            aid += play[tile] * mind.helps[tile]
            bait += mind.baits[tile]
            fresh += view.public.table[tile] == 0
    subtract(mind.kept, view.rack, play)
    burden = standing.burden_of(view.rules, mind.kept)
    margin = mind.best_rival - burden
    tiles = size(play)
    unplayed = max(0, size(mind.survey.largest_play) - tiles)
    row = inputs.Play(
        root_danger=2 * math.sqrt(danger),
        danger=10 * danger,
        danger_a_tile=4 * math.sqrt(danger / tiles),
        aid=2 * math.sqrt(aid),
        bait=bait / 4,
        bait_a_tile=bait / tiles / 2,
        tiles=tiles / 8,
        is_single=1.0 * (tiles == 1),
        fresh=fresh / 4,
        jokers=1.0 * jokers_in(play),
        points=value(play, view.rules.joker_penalty) / 60,
        kept=size(mind.kept) / 14,
        unplayed=unplayed / 8,
        is_largest=1.0 * (unplayed == 0),
        keeps_one=1.0 * (unplayed == 1),
        leads=1.0 * (margin > 0),
        lead=margin / 8,
        narrow_lead=max(0.0, min(margin / 4, 1.0)),
        block_chance=standing.block_chance(view, mind, burden),
        is_close=1.0 * (abs(margin) <= standing.doubt(view, mind)),
    )
    _put(mind.chooser.inputs, inputs.POSITION_FEATURES, row)


@kernel
def _describe_activity(view: View) -> inputs.Activity:
    """Describe our own play so far, and the extremes of the rivals'."""
    public, own = view.public, view.public.seat
    fewest_plays, most_plays = MAX_TILES, 0
    for seat in range(view.rules.players):
        if standing.is_rival(view, seat):
            fewest_plays = min(fewest_plays, public.plays[seat])
            most_plays = max(most_plays, public.plays[seat])
    return inputs.Activity(
        undrawn_rounds=max(0, public.rounds - public.draws[own]) / 20,
        own_plays=public.plays[own] / 8,
        fewest_plays=fewest_plays / 4,
        most_plays=most_plays / 8,
        one_sits=1.0 * (fewest_plays <= 1),
        all_sit=1.0 * (most_plays <= 1),
    )


@kernel
def _lightest_rival(view: View, mind: Mind) -> int:
    lightest: int = view.public.seat
    for step in range(1, view.rules.players):
        seat = (view.public.seat + step) % view.rules.players
        if standing.is_rival(view, seat) and mind.burdens[seat] == mind.best_rival:
            lightest = seat
    return lightest


@kernel
def _describe_habits(view: View, seat: int) -> inputs.Habits:
    public = view.public
    shed = max(0, view.rules.rack_size + public.draws[seat] - public.rack_sizes[seat])
    return inputs.Habits(
        plays=public.plays[seat] / 8,
        tiles_a_play=shed / max(1, public.plays[seat]) / 4,
        waits=public.waits[seat] / 12,
        extra_draws=(public.draws[seat] - public.draws[public.seat]) / 4,
    )
