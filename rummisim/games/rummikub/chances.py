"""Every seat's chance of winning as a game goes on, judged from the true racks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple
from typing import TYPE_CHECKING, Any

from rummisim._base.checks import whole_number
from rummisim.estimates import Estimate, proportion
from rummisim.games.rummikub.playouts import (
    Playouts,
    can_play_out,
    checked_threads,
    playouts_by,
    seated,
)
from rummisim.games.rummikub.table_position import Position
from rummisim.games.run_settings import checked_seed

if TYPE_CHECKING:
    import pandas as pd

MOST_DEALS = 1_000_000


def chances(
    positions: Sequence[Position],
    players: Sequence[object],
    *,
    deals: int,
    turns: Iterable[int] | None,
    stand_in: Any,
    threads: int | None,
    seed: int | None,
) -> pd.DataFrame:
    import pandas as pd  # Deferred: the command line does without it.

    deals, seed = whole_number("deals", deals, 1, MOST_DEALS), checked_seed(seed)
    threads, first = checked_threads(threads), positions[0]
    given = range(len(positions)) if turns is None else turns
    listed = given if isinstance(given, Iterable) else [given]
    numbers = [whole_number("each of turns", turn, 0, len(positions) - 1) for turn in listed]
    lineup = tuple(map(seated, _standing_in(players, stand_in), first.own_rules))
    playouts = playouts_by(lineup)
    rows = [
        (turn, seat, *astuple(chance))
        for turn in numbers
        for seat, chance in enumerate(_after(positions[turn], playouts, deals, seed, threads))
    ]
    table = pd.DataFrame(rows, columns=["turn", "seat", "value", "low", "high", "n"])
    table.attrs |= {"strategies": [str(seat.strategy) for seat in lineup], "seed": seed}
    return table


def _standing_in(players: Sequence[object], stand_in: Any) -> list[object]:
    unable = [seat for seat, player in enumerate(players) if not can_play_out(player)]
    if unable and stand_in is None:
        raise ValueError(
            f"seat {unable[0]} was not played by one built-in strategy that is quick enough to "
            "play games out; say who plays on for it, as in stand_in='family'"
        )
    return [stand_in if seat in unable else player for seat, player in enumerate(players)]


def _after(
    position: Position, playouts: Playouts, deals: int, seed: int, threads: int
) -> Iterator[Estimate]:
    rules, places = position.rules, position.state["public"]["places"].tolist()
    if 1 in places:  # under `play_on` the winner is known before the game is over
        for seat in range(rules.players):
            won = float((places.index(1) - seat) % rules.sides == 0)
            yield Estimate(won, won, won, deals)
        return
    others = [rack for seat, rack in enumerate(position.racks) if seat != position.seat]
    hidden = [tile for tiles in (*others, sorted(position.pool)) for tile in tiles]
    playouts.begin(position.view(), threads, hidden)
    own_deals = range(position.turns * MOST_DEALS, position.turns * MOST_DEALS + deals)
    winners = playouts.play(["own"], seed, own_deals)["winner"] % rules.sides
    for seat in range(rules.players):
        yield proportion(int((winners == seat % rules.sides).sum()), deals)
