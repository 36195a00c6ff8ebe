"""What the counts of draws, plays and waits say about how each rival plays.

A tile fed to a rival who answers with tiles of its own is bait. Fed to one who sits on its rack, it
is a gift. The networks can tell the two apart only by what the rivals have done so far.
"""

from rummisim._core.compiler.jit import kernel
from rummisim._core.rules import MAX_TILES
from rummisim._core.rummikub.bots.master import inputs
from rummisim._core.rummikub.bots.master.mind import Mind
from rummisim._core.rummikub.bots.master.standing import is_rival
from rummisim._core.rummikub.view import View


@kernel
def describe_activity(view: View) -> inputs.Activity:
    """Describe our own play so far, and the extremes of the rivals'."""
    public, players = view.public, view.rules.players
    own = public.seat
    fewest_plays, most_plays = MAX_TILES, 0
    for step in range(1, players):
        seat = (own + step) % players
        if is_rival(view, seat):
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
def lightest_rival(view: View, mind: Mind) -> int:
    lightest: int = view.public.seat
    for step in range(1, view.rules.players):
        seat = (view.public.seat + step) % view.rules.players
        if is_rival(view, seat) and mind.burdens[seat] == mind.best_rival:
            lightest = seat
    return lightest


@kernel
def describe_habits(view: View, seat: int) -> inputs.Habits:
    public = view.public
    shed = max(0, view.rules.rack_size + public.draws[seat] - public.rack_sizes[seat])
    return inputs.Habits(
        plays=public.plays[seat] / 8,
        tiles_a_play=shed / max(1, public.plays[seat]) / 4,
        waits=public.waits[seat] / 12,
        extra_draws=(public.draws[seat] - public.draws[public.seat]) / 4,
    )
