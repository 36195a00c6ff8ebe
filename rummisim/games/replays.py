"""One game, played again from its seed and kept turn by turn."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass, field, replace
from itertools import pairwise
from typing import Any

from rummisim._base.checks import whole_number
from rummisim._base.slow_types import DataFrame
from rummisim.estimates import Estimate, proportion
from rummisim.games.engine import Family
from rummisim.games.films import Filmed
from rummisim.games.rummikub import handicaps, table_position
from rummisim.games.rummikub import playouts as playing_out
from rummisim.games.rummikub.playouts import Playouts, checked_threads, playouts_by, seated
from rummisim.games.rummikub.table_engine import Engine
from rummisim.games.rummikub.table_position import Position
from rummisim.games.run_settings import Settings, checked_seed
from rummisim.games.strategies import Strategy, StrategyLike
from rummisim.positions import pictures
from rummisim.positions.bridge import conversion
from rummisim.positions.changes import Turn
from rummisim.positions.pictures import follow, replay_html
from rummisim.tiles import Table, Tiles
from rummisim.tiles.drawing.frames import Frame

MOST_DEALS = 1_000_000


@dataclass(frozen=True, kw_only=True, repr=False)
class Replay(Filmed):
    """A game, turn by turn. `Game.from_replay` plays on from any of its turns.

    Attributes
    ----------
    game, seed, rules
        Which game of which seed this is, and its rules.
    strategies
        The label of each seat's player.
    racks, table, opened, pool
        As dealt. The pool is in drawing order.
    turns
        A `Turn` for each turn played.
    blocked
        Whether the game ended with nobody going out.
    winner, scores
        The winner's seat and every seat's score. An unfinished `Game` has None and no scores.
    redeals
        How many deals were thrown in first, under the rule `redeal_pairs`.
    """

    racks: tuple[Tiles, ...]
    table: Table
    opened: tuple[bool, ...]
    pool: Tiles
    turns: tuple[Turn, ...]
    redeals: int = 0
    # The built-in strategy that made all of each seat's moves, where there is one.
    _players: tuple[Strategy | None, ...] = field(default=(), compare=False)

    def chances(
        self,
        *,
        deals: int = 500,
        turns: Iterable[int] | None = None,
        stand_in: StrategyLike | None = None,
        threads: int | None = None,
        seed: int | None = None,
    ) -> DataFrame:
        """Return every seat's chance of winning after each turn, judged from the true racks.

        From each position the game's own players play on many times, with the pool shuffled. A row
        has the `turn`, where 0 is the deal, the `seat`, and its chance as `value`, from `low` to
        `high` with 95% confidence, in `n` games. Partners share a chance. The table's `attrs` name
        the strategies and the seed. The games without a table to rearrange have no chances.

        Parameters
        ----------
        deals
            How many games to play on from each position, from 1 to a million.
        turns
            The turns after which to judge, by default all. A turn's figures do not depend on it.
        stand_in
            The built-in strategy that plays on for a person, a user's bot or "search". It has to
            be given if one of those played.
        threads
            How many cores to use, by default all. The figures do not depend on it.
        seed
            Decides the shuffles. By default one is chosen.

        Examples
        --------
        >>> from rummisim import simulate
        >>> replay = simulate(1, strategies="family", seed=1).replay(0)
        >>> last = replay.chances(deals=10, seed=1).tail(4)
        >>> last["value"].tolist()[replay.winner]
        1.0
        """
        import pandas as pd  # Deferred: the command line does without it.

        deals, seed = whole_number("deals", deals, 1, MOST_DEALS), checked_seed(seed)
        threads, positions = checked_threads(threads), self._positions
        given = range(len(positions)) if turns is None else turns
        listed = given if isinstance(given, Iterable) else [given]
        numbers = [whole_number("each of turns", turn, 0, len(positions) - 1) for turn in listed]
        lineup = tuple(map(seated, _standing_in(self._players, stand_in), positions[0].own_rules))
        playouts = playouts_by(lineup)
        rows = [
            (turn, seat, *astuple(chance))
            for turn in numbers
            for seat, chance in enumerate(_chances(positions[turn], playouts, deals, seed, threads))
        ]
        table = pd.DataFrame(rows, columns=["turn", "seat", "value", "low", "high", "n"])
        table.attrs |= {"strategies": [str(seat.strategy) for seat in lineup], "seed": seed}
        return table

    def _repr_html_(self) -> str:
        return replay_html(self._title(), self.racks, self.turns, table=self.table)

    def _frames(self, labels: Sequence[str]) -> Iterator[Frame]:
        held = list(map(pictures.row, labels, self.racks))
        rivers = self.rules.draw == "river"
        river = pictures.river(self._positions[0].view().river if self._positions else Tiles())
        shared = (pictures.sets("Table", self.table), *[river] * rivers)
        yield Frame(f"The deal · pool {len(self.pool)}", tuple(held), shared)
        for turn, shown in zip(self.turns, follow(self.turns, self.table), strict=True):
            seats, river = held.copy(), pictures.river(turn.river, len(turn.discarded))
            seats[turn.seat] = shown.rack()._replace(label=labels[turn.seat])
            shared = (shown.table_alone(), *[river] * rivers)
            title = f"{turn} · pool {turn.pool}"
            yield Frame(title, tuple(seats), shared, shown.steps(), turn.seat)
            held[turn.seat] = pictures.row(labels[turn.seat], turn.rack)

    def _ending(self) -> str:
        if self.winner is None:
            return f"unfinished after {len(self.turns)} turn{'s' * (len(self.turns) != 1)}"
        last = next((turn.number for turn in self.turns if not turn.rack), len(self.turns))
        return f"{'wins a blocked game' if self.blocked else 'goes out'} on turn {last}"

    def _lines(self) -> Iterator[str]:
        if self.redeals:
            yield f"Deals thrown in for their pairs: {self.redeals}"
        for seat, rack in enumerate(self.racks):
            yield f"Seat {seat} ({self.strategies[seat]}) is dealt {rack}"
        if self.table:
            yield f"The table starts as {self.table}"
        for turn in self.turns:
            yield str(turn)
            if turn.played:
                yield f"    Table: {turn.table}"
            if turn.taken or turn.discarded:
                yield f"    River: {turn.river or 'empty'}"


def play_again(settings: Settings, index: int) -> tuple[Replay, int]:
    """Return game `index` of a run's `settings`, and the fingerprint of how it went."""
    rules, engine = settings.rules, Engine(settings, pauses=True)
    steps = engine.steps(index, *engine.new_rows(1))
    by_seat = handicaps.rules_by_seat(settings, index)
    players = tuple(_built_in([player.strategy]) for player in settings.seated(index))
    positions: list[Position] = []
    for _ in steps:
        mover = players[positions[-1].seat] if positions else None
        positions.append(Position.of(engine.game, rules, by_seat, mover))
    replay = FAMILY.replay(tuple(positions), settings.seed, index, settings.labels(index))
    return replace(replay, _players=players), int(positions[-1].state["fingerprint"])


def _built_in(movers: Collection[object]) -> Strategy | None:
    only = next(iter(movers)) if len(movers) == 1 else None
    return only if isinstance(only, Strategy) else None


def replay_of(positions: tuple[Position, ...], **common: Any) -> Replay:
    first, last = positions[0], positions[-1]
    start = first.view()
    return Replay(
        racks=first.racks,
        table=start.table,
        opened=start.seats_opened,
        # A joker that the deal holds back for a certain draw is listed where it came.
        pool=last.deck(start.pool_size),
        turns=tuple(_turns(positions, start.table, start.river)),
        blocked=bool(last.state["blocked"]),
        redeals=first.redeals,
        _players=tuple(
            _built_in({after.mover for before, after in pairwise(positions) if before.seat == seat})
            for seat in range(first.rules.players)
        ),
        **common,
    )


def _turns(positions: tuple[Position, ...], table: Table, river: Tiles) -> Iterator[Turn]:
    """Tell each turn from how it changed the game."""
    for before, after in pairwise(positions):
        rules, seat, state, view = before.rules, before.seat, after.state, after.view()
        rack, played = state["racks"][seat], conversion.unpack_bag(state["played"], rules)
        table = view.table if played else table
        old_river, river = river, view.river
        taken = Tiles(old_river[len(river) :], cards=rules.cards)
        gained = rack - before.state["racks"][seat] + state["played"]
        yield Turn(
            number=after.turns,
            seat=seat,
            played=played,
            drawn=conversion.unpack_bag(gained - conversion.pack_bag(taken), rules),
            rack=conversion.unpack_bag(rack, rules),
            table=table,
            pool=view.pool_size,
            failed=bool(state["failed"]),
            river=river,
            taken=taken,
            discarded=Tiles(river[len(old_river) :], cards=rules.cards),
        )


FAMILY = Family(Engine, handicaps.checked, table_position.first_position, play_again, replay_of)


def _standing_in(players: Sequence[object], stand_in: Any) -> list[object]:
    unable = [seat for seat, each in enumerate(players) if not playing_out.can_play_out(each)]
    if unable and stand_in is None:
        raise ValueError(
            f"seat {unable[0]} was not played by one built-in strategy that is quick enough to "
            "play games out; say who plays on for it, as in stand_in='family'"
        )
    return [stand_in if seat in unable else player for seat, player in enumerate(players)]


def _chances(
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
