"""The qualities of a rule set that a designer can aim at, each estimated from a run of games."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from rummisim import metrics
from rummisim.estimates import Estimate, proportion
from rummisim.results import Results
from rummisim.rules import Rules
from rummisim.simulation import simulate
from rummisim.strategies import Player, Strategy


@dataclass(frozen=True)
class Quality:
    """A metric, and the run that it needs: perhaps with turns, or with a `guest` in one seat."""

    metric: Callable[[Results], Estimate]
    needs_turns: bool = False
    guest: Player | None = None


def edge_of(guest: Player) -> Quality:
    """Return the quality "how many fair shares of the games does this one player win?"."""
    return Quality(_guests_edge, guest=guest)


def _guests_edge(results: Results) -> Estimate:
    games, seats = results.games, results.rules.players
    decided = games[games["winner"].notna()]
    # The guest starts in seat 0 and moves one seat down with each game.
    wins = ((decided["winner"].astype(int) + decided["game"]) % seats == 0).sum()
    share = proportion(int(wins), len(decided))
    return Estimate(share.value * seats, share.low * seats, share.high * seats, share.n)


def _seat_gap(results: Results) -> Estimate:
    even = metrics.balance(results)
    return Estimate(1 - even.value, 1 - even.high, 1 - even.low, even.n)


QUALITIES = {
    "seat_gap": Quality(_seat_gap),
    "turns": Quality(metrics.duration),
    "rounds": Quality(partial(metrics.duration, unit="rounds")),
    "long_game": Quality(partial(metrics.duration, quantile=0.95)),
    "blocked": Quality(metrics.blocked),
    "comebacks": Quality(metrics.comebacks, needs_turns=True),
    "lead_change": Quality(metrics.lead_change, needs_turns=True),
    "hoarding": edge_of(Strategy("hoarder")),
    "skill": edge_of(Strategy("expert")),
}


def measure(
    qualities: dict[str, Quality],
    rules: Rules,
    player: Player,
    *,
    games: int,
    seed: int,
    threads: int | None = None,
) -> dict[str, Estimate]:
    """Estimate each quality at a table of `player`. Those with the same guest share their games."""
    found: dict[str, Estimate] = {}
    for guest in dict.fromkeys(quality.guest for quality in qualities.values()):
        wanted = {name: each for name, each in qualities.items() if each.guest == guest}
        results = simulate(
            games,
            rules=rules,
            strategies=[guest or player, *[player] * (rules.players - 1)],
            record_turns=any(quality.needs_turns for quality in wanted.values()),
            seed=seed,
            threads=threads,
            progress=False,
        )
        found |= {name: quality.metric(results) for name, quality in wanted.items()}
    return {name: found[name] for name in qualities}
