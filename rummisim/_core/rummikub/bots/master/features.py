"""What the master looks at beyond the expert's features, each number roughly between 0 and 1."""

import math

import numpy as np
from numpy.typing import NDArray

from rummisim._core.compiler.jit import kernel
from rummisim._core.rules import (
    ALWAYS,
    LOWEST_VALUE,
    NEVER,
    NO_WRAP,
    RIVER,
    UNTIL_PLAYABLE,
    VALUE_SCORING,
    Rules,
)
from rummisim._core.rummikub.bots.features import FEATURES, describe
from rummisim._core.rummikub.bots.master import inputs
from rummisim._core.rummikub.bots.master.bait import mark_stuck
from rummisim._core.rummikub.bots.master.belief import kept_share
from rummisim._core.rummikub.bots.master.habits import (
    describe_activity,
    describe_habits,
    lightest_rival,
)
from rummisim._core.rummikub.bots.master.inputs import POSITION_FEATURES
from rummisim._core.rummikub.bots.master.mind import Mind
from rummisim._core.rummikub.bots.master.standing import (
    block_chance,
    burden_of,
    doubt,
    is_rival,
    lead,
    losers_to_come,
    pass_blocks,
    turns_left,
)
from rummisim._core.rummikub.view import View
from rummisim._core.solvers.pace import turn_seconds
from rummisim._core.tiles import CODES, ROW, Bag, add, clear, copy, jokers_in, size, value

_LIMIT = 3.0


@kernel
def describe_position(view: View, mind: Mind, stuck: Bag) -> None:
    """Fill in the gate's inputs. The expert's survey and `weigh_racks` come first."""
    row, seat, players = mind.gate.inputs, view.public.seat, view.rules.players
    for index in range(FEATURES):
        row[index] = mind.survey.features[index]
    place = _put(row, FEATURES, _standing(view, mind, stuck))
    place = _put(row, place, _order_of_play(view, mind))
    place = _put(row, place, _rules(view.rules))
    place = _put(row, place, _clock(view))
    place = _put(row, place, describe_activity(view))
    for other in ((seat + 1) % players, (seat - 1) % players, lightest_rival(view, mind)):
        place = _put(row, place, describe_habits(view, other))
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
    margin = lead(view, mind)
    reach = mind.best_rival - burden_of(view.rules, stuck)
    rounds = turns_left(view) / view.rules.players
    return inputs.Standing(
        lead=margin / 8,
        narrow_lead=max(-1.0, min(margin / 2, 1.0)),
        leads=1.0 * (margin > 0),
        reach=reach / 8,
        can_lead=1.0 * (reach > 0),
        pass_blocks=1.0 * pass_blocks(view),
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
    losers_left, last_loser = losers_to_come(view, mind, 0.0)
    unopened = largest = 0
    for step in range(1, players):
        seat = (public.seat + step) % players
        unopened += is_rival(view, seat) and not public.opened[seat]
        largest = max(largest, public.rack_sizes[seat])
    return inputs.Order(
        losers_left=losers_left / 2,
        no_loser_left=1.0 * (is_dry and losers_left == 0),
        is_last_loser=1.0 * (is_dry and losers_left == 0 and lead(view, mind) <= 0),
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
    margin, own = doubt(view, mind), mind.burdens[public.seat]
    lightest, chance = min(mind.best_rival, own), block_chance(view, mind, own)
    is_dry, is_close = public.pool_size == 0, abs(lead(view, mind)) <= margin
    sure_losers = losers_to_come(view, mind, margin)[0]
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
        lost_block=1.0 * (may_block and lead(view, mind) < -margin),
        sure_losers=sure_losers / 2,
        is_crowded=1.0 * (contenders + is_close > 1),
        contenders_to_come=contenders_to_come / 2,
    )


@kernel
def _rules(rules: Rules) -> inputs.Variant:
    """Under the standard rules, each of these is 0."""
    extra_draws = 1.0 if rules.draw == UNTIL_PLAYABLE else (rules.draw_count - 1) / 2
    return inputs.Variant(
        lowest_value_wins=1.0 * (rules.blocked_winner == LOWEST_VALUE),
        last_round=1.0 * rules.last_round,
        must_play=1.0 * (rules.must_play != NEVER),
        unopened_penalty=1.0 * rules.unopened_penalty,
        joker_penalty=(rules.joker_penalty - 30) / 70,
        river=1.0 * (rules.draw == RIVER),
        extra_draws=extra_draws,
        wraps=1.0 * (rules.wrap != NO_WRAP),
        keeps_layout=1.0 * rules.keeps_layout,
        table_on_opening_turn=1.0 * rules.table_on_opening_turn,
        jokers=(rules.jokers - 2) / 4,
        copies=(rules.copies - 2) / 2,
        draw_penalty=math.sqrt(rules.draw_penalty) / 2,
        partners=1.0 * rules.partners,
        other_scoring=1.0 * (rules.scoring != VALUE_SCORING),
        always_plays=1.0 * (rules.must_play == ALWAYS),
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
    for index in range(POSITION_FEATURES):
        mind.chooser.inputs[index] = mind.gate.inputs[index]
    danger = aid = bait = 0.0
    fresh = 0
    for tile in range(CODES):
        if play[tile] > 0:
            danger += play[tile] * mind.dangers[tile]
            aid += play[tile] * mind.helps[tile]
            bait += mind.baits[tile]
            fresh += view.public.table[tile] == 0
    copy(mind.kept, view.rack)
    add(mind.kept, play, -1)
    burden = burden_of(view.rules, mind.kept)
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
        block_chance=block_chance(view, mind, burden),
        is_close=1.0 * (abs(margin) <= doubt(view, mind)),
    )
    _put(mind.chooser.inputs, POSITION_FEATURES, row)
