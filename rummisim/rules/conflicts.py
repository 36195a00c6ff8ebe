"""Switches that cannot go together, and why."""

from collections.abc import Collection, Iterator

from rummisim.tiles.box import Box

TWIST_KINDS = 4
_SUITS = 4
_OF_DISCARDS = ("players", "wrap", "palette")
_MAY_CHANGE = {
    "okey": _OF_DISCARDS,
    "okey101": (*_OF_DISCARDS, "opening_points"),
    "american": (*_OF_DISCARDS, "opening_points", "joker_penalty"),
    "international": (*_OF_DISCARDS, "opening_points", "joker_penalty", "hands", "strict_wins"),
    "dice": ("players", "dice_layout"),
}
_OWNERS = {"hands": "international", "strict_wins": "international", "dice_layout": "dice"}


def conflicts(rules: Box, changed: Collection[str]) -> Iterator[str]:
    """Yield the reasons to refuse rules whose `changed` switches differ from their game's own."""
    yield from _of_the_palette(rules)
    if rules.game == "rummikub":
        for name, owner in _OWNERS.items():
            if name in changed:
                yield f"{name} belongs to the {owner} game, and means nothing in Rummikub"
        yield from _of_the_deal(rules)
        yield from _of_the_table(rules)
        yield from _of_the_play(rules)
        return
    allowed = _MAY_CHANGE[rules.game]
    for name in changed:
        if name not in allowed:
            yield f"{name} does not apply to {rules.game}, whose switches are {', '.join(allowed)}"
    if not (fewest := 1 if rules.game == "dice" else 2) <= rules.players <= 4:
        yield f"{rules.game} is for {fewest} to 4 players, got {rules.players}"
    if rules.wrap == "full":
        yield f"in {rules.game} a 1 can only end a run, so wrap must be 'none' or 'ace_high'"


def idle_switches(rules: Box, changed: Collection[str]) -> Iterator[str]:
    """Yield a warning for each switch that is allowed but only acts together with another."""
    if rules.joker_both_colors and rules.joker_rule == "free":
        yield "joker_both_colors has no effect while joker_rule is 'free'"
    if "failure_penalty" in changed and rules.max_disturbed is None and not rules.turn_seconds:
        yield "failure_penalty has no effect without a time limit: max_disturbed or turn_seconds"
    for name in ("rack_limit", "draw_penalty"):
        if name in changed and rules.must_play == "always":
            yield f"{name} has no effect while must_play is 'always'"
    if rules.unopened_shared and rules.starts_opened:
        yield "unopened_shared has no effect without an opening to make"
    if rules.play_on and rules.players == 2:
        yield "play_on has no effect with 2 players, since only one is left to play on"


def _of_the_palette(rules: Box) -> Iterator[str]:
    if rules.palette and rules.cards:
        yield "cards have suits, so they take no palette"
    if rules.palette and len(rules.palette) != rules.colors:
        yield (
            f"palette {rules.palette!r} names {len(rules.palette)} colours, "
            f"but colors is {rules.colors}"
        )


def _of_the_deal(rules: Box) -> Iterator[str]:
    if rules.players < 2:
        yield f"players must be from 2 to 8, got {rules.players}; only dice can be played alone"
    if rules.players * rules.rack_size > rules.tiles:
        yield (
            f"cannot deal {rules.rack_size} tiles each to {rules.players} players from "
            f"{rules.tiles} tiles; lower players or rack_size, or raise copies"
        )
    if rules.cards and rules.colors > _SUITS:
        yield f"cards have {_SUITS} suits, so colors cannot be {rules.colors}"
    plain = rules.jokers // TWIST_KINDS if rules.twist else rules.jokers
    if rules.dealt_jokers * rules.players > plain:
        yield (
            f"dealt_jokers={rules.dealt_jokers} needs {rules.dealt_jokers * rules.players} plain "
            f"jokers for {rules.players} players, but the box has {plain}"
        )
    if rules.dealt_jokers > rules.rack_size:
        yield f"dealt_jokers={rules.dealt_jokers} does not fit in racks of {rules.rack_size}"
    if rules.redeal_pairs and (rules.copies == 1 or 2 * rules.redeal_pairs > rules.rack_size):
        yield (
            f"redeal_pairs={rules.redeal_pairs} can never happen with copies={rules.copies} and "
            f"racks of {rules.rack_size}"
        )


def _of_the_table(rules: Box) -> Iterator[str]:
    if not rules.french_rearrange and not rules.grid:
        yield "french_rearrange is a rule of the grid; start from the preset 'french'"
    if rules.twist:
        if rules.jokers == 0 or rules.jokers % TWIST_KINDS:
            yield f"twist has four kinds of joker, so jokers must be 4 or 8, got {rules.jokers}"
        if rules.joker_rule != "free":
            yield "twist's jokers stand for no single tile, so joker_rule must be 'free'"
        if rules.wrap != "none":
            yield "twist's double joker stays within the numbers, so wrap must be 'none'"
        if rules.cards:
            yield "twist's jokers are not playing cards, so cards must be false"
    if rules.grid:
        if rules.twist:
            yield "twist's jokers stand for no single tile, so they cannot cross on a grid"
        if rules.joker_rule != "free" or rules.max_disturbed is not None:
            yield (
                "joker_rule and max_disturbed are rules about separate sets; on a grid, "
                "limit rearranging with french_rearrange=False"
            )
        if rules.table_on_opening_turn:
            yield "on a grid the opening stands apart, so table_on_opening_turn must be false"
        if rules.wrap != "none":
            yield "on a grid runs ascend rightwards, so wrap must be 'none'"


def _of_the_play(rules: Box) -> Iterator[str]:
    if rules.draw_count > 1 and rules.draw != "single":
        yield f"draw={rules.draw!r} decides how many tiles are drawn, so draw_count must be 1"
    if rules.partners and (rules.players < 4 or rules.players % 2):
        yield f"partners sit opposite each other, so players must be 4, 6 or 8, got {rules.players}"
    if rules.partners and rules.play_on:
        yield "a team has won once either partner is out, so partners cannot go with play_on"
    if rules.loss_cap and rules.scoring == "win":
        yield "under scoring='win' losers pay nothing, so there is nothing for loss_cap to cap"
    if rules.unopened_shared and rules.scoring != "value":
        yield "unopened_shared hands out the value of a rack, so scoring must be 'value'"
