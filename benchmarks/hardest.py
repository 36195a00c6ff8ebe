"""The slowest position that a search can find for each preset, and how cost grows with size."""

import random
import time
from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

import rummisim as rs
from benchmarks.table import Row
from rummisim.positions.notation import box

_RACKS = (14, 20, 30, 45, 60, 80, 212)
_SAMPLE = 300


class _Position(NamedTuple):
    rack: list[rs.Tile]
    table: rs.Table
    rest: list[rs.Tile]
    opened: bool
    objective: str


def slowest(seconds: float) -> Iterator[Row]:
    """Spend half the time on random positions, and half on changing the slowest of them."""
    for preset in rs.PRESETS:
        rules, rng = rs.Rules.preset(preset), random.Random(1)
        if rules.game != "rummikub":
            continue
        worst = _dealt(rng, rules, _RACKS[0])
        _seconds(worst, rules)  # compiles
        longest, tried, start = 0.0, 0, time.perf_counter()
        while (spent := time.perf_counter() - start) < seconds:
            is_early = spent < seconds / 2
            position = _dealt(rng, rules, rng.choice(_RACKS)) if is_early else _changed(rng, worst)
            tried += 1
            if (
                _seconds(position, rules) > longest
                and (again := _seconds(position, rules)) > longest
            ):
                worst, longest = position, again
        detail = (
            f"of {tried:,}: {len(worst.rack)} tiles against {len(worst.table.tiles)} on the table"
        )
        yield Row(f"Slowest `solve`, {preset}", [longest], " s", detail)


def growth() -> Iterator[Row]:
    """Time `rs.solve`, reading and laying out included, as one size at a time grows."""
    sizes = [
        *product((7, 14, 28, 56), [2], [2]),
        *product([28], (1, 3, 4), [2]),
        *product([28], [2], (0, 4, 8)),
        (56, 4, 8),
    ]
    for rack, copies, jokers in sizes:
        rules, rng = rs.Rules(players=2, copies=copies, jokers=jokers), random.Random(1)
        positions = [_dealt(rng, rules, rack)._replace(opened=True) for _ in range(_SAMPLE)]
        times = sorted(1000 * _seconds(position, rules) for position in positions)
        figure = f"`solve`: rack of {rack}, copies={copies}, jokers={jokers}"
        yield Row(figure, [sum(times) / _SAMPLE], " ms", f"mean of {_SAMPLE}; most {times[-1]:.1f}")


def _dealt(rng: random.Random, rules: rs.Rules, rack_size: int) -> _Position:
    """Lay what a random part of the box allows, and take a rack with most jokers that are left."""
    tiles = list(box(rules))
    laid = rs.solve(rng.sample(tiles, rng.randrange(len(tiles) * 3 // 4)), rules=rules)
    rest = sorted((Counter(tiles) - Counter(laid.tiles)).elements())
    rest.sort(key=lambda tile: rng.random() * (0.1 if tile.is_joker else 1))
    opened, objective = rng.random() < 0.7, rng.choice(["tiles", "points"])
    return _Position(rest[:rack_size], laid.table, rest[rack_size:], opened, objective)


def _changed(rng: random.Random, position: _Position) -> _Position:
    rack, rest = list(position.rack), list(position.rest)
    for source, target in rng.choices([(rack, rest), (rest, rack)], k=rng.randint(1, 3)):
        if source:
            target.append(source.pop(rng.randrange(len(source))))
    return position._replace(rack=rack, rest=rest)


def _seconds(position: _Position, rules: rs.Rules) -> float:
    rack, table, _, opened, objective = position
    start = time.thread_time()
    rs.solve(rack, table=table, opened=opened, objective=objective, rules=rules)
    return time.thread_time() - start
