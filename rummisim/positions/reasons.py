"""What a rack is worth as an opening, and why it, or a part of it, cannot be played."""

from __future__ import annotations

from collections import Counter

from rummisim._core.solvers.question import MOST_POINTS, MOST_TILES
from rummisim.positions.bridge.solving import best_play
from rummisim.positions.notation import table_value
from rummisim.rules import Rules
from rummisim.tiles import Table, Tiles

_OF_OPENINGS = (
    *("colors", "values", "copies", "jokers", "wrap", "twist", "grid", "cards", "palette"),
    *("opening_sets", "opening_jokers"),
)


def opening_rules(rules: Rules, points: int) -> Rules:
    """Return rules for an opening alone. Those about old sets do not matter on an empty table."""
    switches = {name: getattr(rules, name) for name in _OF_OPENINGS}
    return Rules(players=2, rack_size=1, opening_points=points, **switches)


def best_opening(rack: Tiles, rules: Rules) -> tuple[Table, int]:
    """Return the opening of the highest value that a rack holds, however low, and that value."""
    best, value = Table(), 0
    while True:
        higher = opening_rules(rules, value + 1)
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
        return f"The rack holds no set, and none of its tiles fits, {_how(table, rules)}."
    sets, value = best_opening(rack, rules)
    what = _kind_of_opening(rack, rules)
    off_limits = " The table is off limits until you have opened." * bool(table)
    if not sets:
        missing = f"opening{what}" if what else "set to open with"
        return f"The rack holds no {missing}.{off_limits}"
    return (
        f"The best opening{what} on this rack, {sets}, is worth {value}, "
        f"and {rules.opening_points} is needed.{off_limits}"
    )


def why_not_these(tiles: Tiles, table: Table, rules: Rules, *, opened: bool) -> str:
    """Say why some tiles cannot all be played together, or nothing if the table allows it."""
    if len(best_play(rules, tiles, table, opened=opened, objective=MOST_TILES)[0]) == len(tiles):
        return ""
    usable = table if opened or rules.table_on_opening_turn else Table()
    part, _, exact = best_play(rules, tiles, usable, opened=True, objective=MOST_TILES)
    spare = Tiles((Counter(tiles) - Counter(part)).elements(), cards=rules.cards)
    if not exact:
        return f"No way was found to lay {tiles}, although this table is too crowded to be sure."
    if spare and not opened and not rules.table_on_opening_turn:
        return (
            f"{spare} would be in no set. Until you have opened, you lay whole sets from your "
            "rack, and leave the table alone."
        )
    if spare:
        if part:
            return f"You can lay {part}, but not {spare} as well, {_how(table, rules)}."
        return f"There is no place for {spare}, {_how(table, rules)}."
    sets, value = best_opening(tiles, rules)
    needs = _kind_of_opening(tiles, rules).strip()
    if needs and (value >= rules.opening_points or not sets):
        return f"These rules ask for an opening {needs}."
    return f"As an opening these tiles are worth {value}, and you need {rules.opening_points}."


def _how(table: Table, rules: Rules) -> str:
    if rules.max_disturbed is not None:
        return f"with at most {rules.max_disturbed} of the table's sets taken apart"
    if not rules.french_rearrange:
        return "since placed tiles never move"
    if rules.joker_rule != "free" and any(tile.is_joker for tile in table.tiles):
        return "while the table's jokers keep their meaning until they are freed"
    return "however the table is rearranged"


def _kind_of_opening(tiles: Tiles, rules: Rules) -> str:
    kind = {"any": "", "single": " of one set", "run": " of one run"}[rules.opening_sets]
    return kind + " with no joker" * (not rules.opening_jokers and any(t.is_joker for t in tiles))
