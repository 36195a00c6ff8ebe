"""What a rack is worth as an opening, and why it has no play."""

from __future__ import annotations

from rummisim._bridge.positions import best_play
from rummisim._core.solvers.question import MOST_POINTS
from rummisim.notation import table_value
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles

_OF_SETS = ("colors", "values", "copies", "jokers", "wrap", "twist", "grid", "cards", "palette")


def best_opening(rack: Tiles, rules: Rules) -> tuple[Table, int]:
    """Return the opening of the highest value that a rack holds, however low, and that value."""
    # Rules about a table's old sets make no difference to an empty one.
    switches = {
        name: getattr(rules, name) for name in (*_OF_SETS, "opening_sets", "opening_jokers")
    }
    best, value = Table(), 0
    while True:
        higher = Rules(players=2, rack_size=1, opening_points=value + 1, **switches)
        played, sets, _ = best_play(higher, rack, Table(), opened=False, objective=MOST_POINTS)
        if not played or table_value(sets, rules) <= value:
            return best, value
        best, value = sets, table_value(sets, rules)


def why_no_play(rack: Tiles, table: Table, rules: Rules, *, opened: bool) -> str:
    if not rack:
        return "The rack is empty."
    if opened and not table:
        return "The rack holds no set, and the table is empty."
    if opened:
        how = "however it is rearranged"
        if rules.max_disturbed is not None:
            how = f"with at most {rules.max_disturbed} of its sets taken apart"
        elif not rules.french_rearrange:
            how = "whose tiles never move"
        elif rules.joker_rule != "free" and any(tile.is_joker for tile in table.tiles):
            how = "whose jokers keep their meaning until they are freed"
        return f"The rack holds no set, and none of its tiles fits the table, {how}."
    sets, value = best_opening(rack, rules)
    what = {"any": "", "single": " of one set", "run": " of one run"}[rules.opening_sets]
    what += " with no joker" * (not rules.opening_jokers and any(t.is_joker for t in rack))
    off_limits = " The table is off limits until you have opened." * bool(table)
    if not sets:
        missing = f"opening{what}" if what else "set to open with"
        return f"The rack holds no {missing}.{off_limits}"
    return (
        f"The best opening{what} on this rack, {sets}, is worth {value}, "
        f"and {rules.opening_points} is needed.{off_limits}"
    )
