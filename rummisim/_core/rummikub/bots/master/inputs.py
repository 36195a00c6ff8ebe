"""The inputs of the master's networks by name, in the order of their trained weights.

A new one changes the size of a network, which must then be trained again.
"""

from collections import namedtuple

from rummisim._core.rummikub.bots.expert import FEATURES

Standing = namedtuple(
    "Standing",
    "lead narrow_lead leads reach can_lead pass_blocks is_last_round urgency kept_share "
    "just_played is_rough none_stuck",
)
Order = namedtuple(
    "Order",
    "losers_left no_loser_left is_last_loser one_loser_left last_losers_rack next_leads "
    "previous_leads previous_rack largest_rack unopened next_opened",
)
Race = namedtuple(
    "Race",
    "chance is_close close_edge block_edge may_block close_block lost_block sure_losers "
    "is_crowded contenders_to_come",
)
Variant = namedtuple(
    "Variant",
    "lowest_value_wins last_round must_play unopened_penalty joker_penalty river extra_draws "
    "wraps keeps_layout table_on_opening_turn jokers copies draw_penalty partners other_scoring "
    "always_plays grid twist",
)
Clock = namedtuple("Clock", "shortness share_for_rack")
Activity = namedtuple(
    "Activity", "undrawn_rounds own_plays fewest_plays most_plays one_sits all_sit"
)
Habits = namedtuple("Habits", "plays tiles_a_play waits extra_draws")
Play = namedtuple(
    "Play",
    "root_danger danger danger_a_tile aid bait bait_a_tile tiles is_single fresh jokers points "
    "kept unplayed is_largest keeps_one leads lead narrow_lead block_chance is_close",
)

# The gate sees the expert's features, and then these. The chooser sees a Play as well.
_POSITION = Standing, Order, Variant, Clock, Activity, Habits, Habits, Habits, Race
POSITION_FEATURES = FEATURES + sum(len(group._fields) for group in _POSITION)
PLAY_FEATURES = len(Play._fields)
