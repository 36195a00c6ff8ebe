"""What the master looks at beyond the expert's features, each number roughly between 0 and 1."""

import math

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.rules import (
    ALWAYS,
    LOWEST_VALUE,
    NEVER,
    NO_WRAP,
    RIVER,
    UNTIL_PLAYABLE,
    VALUE_SCORING,
)
from rummisim._core.rummikub.bots.features import describe
from rummisim._core.rummikub.bots.master.bait import mark_stuck
from rummisim._core.rummikub.bots.master.belief import kept_share
from rummisim._core.rummikub.bots.master.habits import describe_habits
from rummisim._core.rummikub.bots.master.mind import POSITION_FEATURES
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
from rummisim._core.rummikub.view import FEATURES
from rummisim._core.solvers.pace import turn_seconds
from rummisim._core.tiles import (
    CODES,
    ROW,
    Bag,
    add,
    clear,
    copy,
    jokers_in,
    size,
    value,
)

_LIMIT = 3.0


@kernel
def describe_position(view: Record, mind: Record, stuck: Bag) -> None:
    """Fill in the gate's inputs. The expert's survey and `weigh_racks` come first."""
    for index in range(FEATURES):
        mind.gate.inputs[index] = view.features[index]
    row = _standing(view, mind, stuck) + _order_of_play(view, mind) + _rules(view.rules)
    rest = _clock(view) + describe_habits(view, mind) + _close_race(view, mind)
    for index, feature in enumerate(row + rest):
        mind.gate.inputs[FEATURES + index] = max(-_LIMIT, min(feature, _LIMIT))


@kernel
def describe_roughly(view: Record, mind: Record) -> None:
    """Do so without the survey's solver, counting as stuck only the tiles that are in no three."""
    stuck = mind.kept
    clear(stuck)
    clear(view.largest_play)
    mark_stuck(view, mind)
    for color in range(view.rules.colors):
        for number in range(1, view.rules.values + 1):
            tile = ROW * number + color
            stuck[tile] = view.rack[tile] * (mind.stuck[color] >> number & 1)
    describe(view, stuck, False)
    describe_position(view, mind, stuck)


@kernel
def _standing(view: Record, mind: Record, stuck: Bag) -> tuple[float, ...]:
    margin = lead(view, mind)
    reach = mind.best_rival - burden_of(view.rules, stuck)
    rounds = turns_left(view) / view.rules.players
    return (
        margin / 8,
        max(-1.0, min(margin / 2, 1.0)),
        1.0 * (margin > 0),
        reach / 8,
        1.0 * (reach > 0),
        1.0 * pass_blocks(view),
        1.0 * (rounds <= 1),
        min(2 / rounds, 1.0),
        kept_share(view, view.public.seat),
        1.0 * (view.public.waits[view.public.seat] == 0),
        1.0 * (size(view.largest_play) == 0),  # described roughly
        1.0 * (size(stuck) == 0),
    )


@kernel
def _order_of_play(view: Record, mind: Record) -> tuple[float, ...]:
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
    return (
        losers_left / 2,
        1.0 * (is_dry and losers_left == 0),
        1.0 * (is_dry and losers_left == 0 and lead(view, mind) <= 0),
        1.0 * (is_dry and losers_left == 1),
        last_loser / 14,
        1.0 * (mind.burdens[following] == lightest),
        1.0 * (mind.burdens[previous] == lightest),
        public.rack_sizes[previous] / 14,
        largest / 14,
        unopened / 2,
        1.0 * public.opened[following],
    )


@kernel
def _close_race(view: Record, mind: Record) -> tuple[float, ...]:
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
    return (
        chance,
        1.0 * is_close,
        (2 * chance - 1) * is_close,
        (2 * chance - 1) * may_block,
        1.0 * may_block,
        1.0 * (may_block and is_close),
        1.0 * (may_block and lead(view, mind) < -margin),
        sure_losers / 2,
        1.0 * (contenders + is_close > 1),
        contenders_to_come / 2,
    )


@kernel
def _rules(rules: Record) -> tuple[float, ...]:
    """Under the standard rules, each of these is 0."""
    return (
        1.0 * (rules.blocked_winner == LOWEST_VALUE),
        1.0 * rules.last_round,
        1.0 * (rules.must_play != NEVER),
        1.0 * rules.unopened_penalty,
        (rules.joker_penalty - 30) / 70,
        1.0 * (rules.draw == RIVER),
        1.0 if rules.draw == UNTIL_PLAYABLE else (rules.draw_count - 1) / 2,
        1.0 * (rules.wrap != NO_WRAP),
        1.0 * rules.keeps_layout,
        1.0 * rules.table_on_opening_turn,
        (rules.jokers - 2) / 4,
        (rules.copies - 2) / 2,
        math.sqrt(rules.draw_penalty) / 2,
        1.0 * rules.partners,
        1.0 * (rules.scoring != VALUE_SCORING),
        1.0 * (rules.must_play == ALWAYS),
        1.0 * rules.grid,
        1.0 * rules.twist,
    )


@kernel
def _clock(view: Record) -> tuple[float, float]:
    """Return how short a turn is, and the share of it that laying the whole rack would take."""
    clock, held = view.rules.turn_seconds, size(view.rack)
    if clock <= 0 or not view.solver.limits.active:
        return 0.0, 0.0
    return 30 / clock, turn_seconds(view.solver, held, (held + 1) // 2) / clock


@kernel
def describe_play(view: Record, mind: Record, play: Bag) -> None:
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
    unplayed = max(0, size(view.largest_play) - tiles)
    row = (
        2 * math.sqrt(danger),
        10 * danger,
        4 * math.sqrt(danger / tiles),
        2 * math.sqrt(aid),
        bait / 4,
        bait / tiles / 2,
        tiles / 8,
        1.0 * (tiles == 1),
        fresh / 4,
        1.0 * jokers_in(play),
        value(play, view.rules.joker_penalty) / 60,
        size(mind.kept) / 14,
        unplayed / 8,
        1.0 * (unplayed == 0),
        1.0 * (unplayed == 1),
        1.0 * (margin > 0),
        margin / 8,
        max(0.0, min(margin / 4, 1.0)),
        block_chance(view, mind, burden),
        1.0 * (abs(margin) <= doubt(view, mind)),
    )
    for index, feature in enumerate(row):
        mind.chooser.inputs[POSITION_FEATURES + index] = max(-_LIMIT, min(feature, _LIMIT))
