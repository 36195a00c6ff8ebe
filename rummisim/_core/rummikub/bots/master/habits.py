"""What the counts of draws, plays and waits say about how each rival plays.

A tile fed to a rival who answers with tiles of its own is bait. Fed to one who sits on its rack, it
is a gift. The networks can tell the two apart only by what the rivals have done so far.
"""

from rummisim._core.compiler.jit import Record, kernel
from rummisim._core.rules import MAX_TILES
from rummisim._core.rummikub.bots.master.standing import is_rival


@kernel
def describe_habits(view: Record, mind: Record) -> tuple[float, ...]:
    """Describe our own play so far, our neighbours', the lightest rival's and the extremes."""
    public, players = view.public, view.rules.players
    own = public.seat
    lightest, fewest_plays, most_plays = own, MAX_TILES, 0
    for step in range(1, players):
        seat = (own + step) % players
        if is_rival(view, seat):
            fewest_plays = min(fewest_plays, public.plays[seat])
            most_plays = max(most_plays, public.plays[seat])
            if mind.burdens[seat] == mind.best_rival:
                lightest = seat
    row = (
        max(0, public.rounds - public.draws[own]) / 20,  # rounds spent otherwise than drawing
        public.plays[own] / 8,
        fewest_plays / 4,
        most_plays / 8,
        1.0 * (fewest_plays <= 1),
        1.0 * (most_plays <= 1),
    )
    neighbors = _habits(view, (own + 1) % players) + _habits(view, (own - 1) % players)
    return row + neighbors + _habits(view, lightest)


@kernel
def _habits(view: Record, seat: int) -> tuple[float, ...]:
    public = view.public
    shed = max(0, view.rules.rack_size + public.draws[seat] - public.rack_sizes[seat])
    return (
        public.plays[seat] / 8,
        shed / max(1, public.plays[seat]) / 4,
        public.waits[seat] / 12,
        (public.draws[seat] - public.draws[public.seat]) / 4,
    )
