"""Which rules the exact counts describe, and which jokers a deal leaves to chance."""

from rummisim._base.checks import whole_number
from rummisim.rules import Rules, traits_of

_ESTIMATE = "rummisim.simulate_deals gives a simulated estimate instead"


def joker_deal(rules: Rules) -> tuple[int, int]:
    """Return the jokers given to each rack, and those left loose in the shuffle."""
    return rules.dealt_jokers, rules.jokers - rules.dealt_jokers * rules.players


def joker_counts(size: int, jokers: int | None, rules: Rules) -> range:
    """Return how many jokers the rack may hold, most first: those counts fail soonest, if any."""
    given, loose = joker_deal(rules)
    numbered = rules.tiles - rules.jokers - traits_of(rules).has_indicator  # less the indicator
    fewest, most = max(size - numbered, given), min(size, given + loose)
    if jokers is not None:
        dealt = f" with dealt_jokers={given}" * bool(given)
        fewest = most = whole_number(f"jokers in a rack of {size}{dealt}", jokers, fewest, most)
    return range(most, fewest - 1, -1)


def checked_size(rack_size: int | None, rules: Rules) -> int:
    if rack_size is None:
        return rules.rack_size
    elsewhere = rules.dealt_jokers * (rules.players - 1) + traits_of(rules).has_indicator
    return whole_number("rack_size", rack_size, max(1, rules.dealt_jokers), rules.tiles - elsewhere)


def check_sets(rules: Rules, *, uses_jokers: bool, may_cross: bool = True) -> None:
    """Refuse rules whose sets are not those that are counted."""
    if rules.game == "dice":
        raise ValueError("the dice game has no racks; see rummisim.dice for its exact odds")
    if not traits_of(rules).has_table:
        raise ValueError(f"exact odds are counted for Rummikub, not {rules.game}; {_ESTIMATE}")
    if rules.twist and uses_jokers:
        raise ValueError(f"exact odds do not know Twist's own jokers; {_ESTIMATE}")
    if rules.grid and may_cross:
        raise ValueError(f"exact odds do not know sets that cross on a grid; {_ESTIMATE}")


def check_openings(rules: Rules, *, jokers: int | None = None) -> None:
    """Refuse rules whose openings are not those that are counted."""
    may_cross = rules.opening_sets == "any" and not rules.starts_opened
    check_sets(rules, uses_jokers=rules.opening_jokers and jokers != 0, may_cross=may_cross)


def check_deal(rules: Rules) -> None:
    if rules.redeal_pairs:
        raise ValueError(
            f"with redeal_pairs={rules.redeal_pairs} a rack's chance depends on all the other "
            f"racks, which exact odds do not count; set redeal_pairs=0, or {_ESTIMATE}"
        )


def check_draws(rules: Rules, *, tile_by_tile: bool = False) -> None:
    if rules.draw == "until_playable":
        raise ValueError(
            "with draw='until_playable' one draw lasts until the rack can open; to count the "
            "tiles that this takes, set draw='single'"
        )
    if rules.draw == "river":
        raise ValueError(
            "with a river, what a player draws depends on their choices, so the wait for an "
            "opening has no exact odds; rummisim.simulate measures it for a strategy"
        )
    if tile_by_tile and rules.draw_count > 1:
        raise ValueError(
            f"a rack's odds are counted tile by tile, not {rules.draw_count} at a time; set "
            "draw_count=1, and read the draws as tiles"
        )
