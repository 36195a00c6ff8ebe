"""The counts behind `rummisim.odds`: which diagram to build, how far, and which to keep."""

import contextlib
import dataclasses
import json
import time
from collections.abc import Callable, Iterator
from functools import cache
from math import comb
from pathlib import Path
from typing import Any

import numpy as np

from rummisim._core.disk_cache import CacheFolder, digest
from rummisim.odds.diagram import Diagram, Racks, Tally, TooLargeToCount
from rummisim.odds.sweep import Sweep, one_set_diagram
from rummisim.rules import Rules

MAX_EFFORT = 20
# Work is counted, not timed, so that every machine refuses the same questions.
_WORK = 1_250_000_000  # about five seconds
_WORK_ON_EVERY_SIZE = 800_000_000
_FEW_TILES = 15
_SECONDS_WORTH_A_FILE = 0.1

Counts = list[list[Any]]  # columns of numbers, indexed by tiles drawn

_MEMORY: dict[str, Counts] = {}


def number_tiles(rules: Rules) -> int:
    return rules.tiles - rules.jokers


def diagram_of_openings(racks: Racks, rules: Rules, effort: int) -> Diagram:
    """Return the diagram of "can the rack open?"."""
    racks = dataclasses.replace(racks, jokers=racks.jokers * rules.opening_jokers)
    with _refusal_explained(effort):
        return _build_openings(racks, rules, effort * _WORK)


def opening_tally(tiles: int, jokers: int, rules: Rules, effort: int) -> Tally:
    """Tally racks of 0 to at least `tiles` number tiles by whether they open with `jokers`."""
    rules, jokers = _reduced(rules, "opening_points", "opening_sets"), jokers * rules.opening_jokers
    question = f"openings, {jokers} jokers, {rules!r}"
    # A large rack costs nearly as much as all racks, and a second size suggests a loop over sizes.
    wants_more = tiles > _FEW_TILES or recall(question, 0) is not None
    if wants_more and tiles < number_tiles(rules) and recall(question, tiles) is None:
        _try_every_size(question, jokers, rules)
    with _refusal_explained(effort):
        return Tally(*_count_openings(question, tiles, jokers, rules, effort * _WORK))


def winning_counts(tiles: int, jokers: int, rules: Rules, effort: int) -> tuple[int, int]:
    """Return the multisets, and the deals, of `tiles` number tiles that split with `jokers`."""
    rules = _reduced(rules)

    def count() -> Counts:
        diagram = Sweep(_any_racks(tiles, jokers, rules), rules, whole=True).diagram(effort * _WORK)
        return [diagram.exact_count(tiles, multisets=multisets) for multisets in (True, False)]

    with _refusal_explained(effort):
        hands, deals = _kept(f"winning hands, {jokers} jokers, {rules!r}", tiles, count)
    return hands[tiles], deals[tiles]


def chances(tallies: dict[int, Tally], supply: int, draws: int) -> tuple[float, float]:
    """Return the chances of NO and YES, given a tally for each number of jokers among the draws.

    `supply` is how many jokers could be drawn.
    """
    no = yes = 0.0
    for jokers, tally in tallies.items():
        if 0 <= draws - jokers < len(tally.no):
            no += comb(supply, jokers) * tally.no[draws - jokers]
            yes += comb(supply, jokers) * tally.yes[draws - jokers]
    return no / (no + yes), yes / (no + yes)


@cache
def _reduced(rules: Rules, *also: str) -> Rules:
    """Keep the switches that say what a set is, and `also` these, so that presets share counts."""
    names = "colors", "values", "copies", "wrap", *also
    return Rules(players=2, rack_size=1, jokers=0, **{name: getattr(rules, name) for name in names})


def _any_racks(tiles: int, jokers: int, rules: Rules) -> Racks:
    supply = np.full((rules.colors, rules.values), rules.copies, np.int64)
    return Racks(held=np.zeros_like(supply), supply=supply, jokers=jokers, draws=tiles)


def _build_openings(racks: Racks, rules: Rules, work: int) -> Diagram:
    if rules.opening_sets == "any":
        return Sweep(racks, rules, whole=False).diagram(work)
    return one_set_diagram(racks, rules, work)


def _count_openings(question: str, tiles: int, jokers: int, rules: Rules, work: int) -> Counts:
    def count() -> Counts:
        return list(_build_openings(_any_racks(tiles, jokers, rules), rules, work).tally(tiles))

    return _kept(question, tiles, count)


@cache  # so that a failure is not repeated
def _try_every_size(question: str, jokers: int, rules: Rules) -> None:
    with contextlib.suppress(TooLargeToCount):
        _count_openings(question, number_tiles(rules), jokers, rules, _WORK_ON_EVERY_SIZE)


def _kept(question: str, tiles: int, count: Callable[[], Counts]) -> Counts:
    counts = recall(question, tiles)
    if counts is None:
        start = time.perf_counter()
        counts = _MEMORY[question] = count()
        if time.perf_counter() - start > _SECONDS_WORTH_A_FILE:
            _folder().write(digest(question), json.dumps(counts).encode())
    return counts


@contextlib.contextmanager
def _refusal_explained(effort: int) -> Iterator[None]:
    try:
        yield
    except TooLargeToCount as refusal:
        advice = "rummisim.simulate_deals gives a simulated estimate instead"
        if refusal.args:
            raise TooLargeToCount(f"too large to count exactly: {refusal}; {advice}") from None
        if effort < MAX_EFFORT:
            advice += f", or a higher effort (up to {MAX_EFFORT}) allows more time and memory"
        raise TooLargeToCount(f"too large to count exactly at effort={effort}; {advice}") from None


def recall(question: str, draws: int) -> Counts | None:
    """Return the kept counts, if they go as far as `draws`."""
    for look_up in (_MEMORY.get, _read):
        counts = look_up(question)
        if counts is not None and len(counts[0]) > draws:
            _MEMORY[question] = counts
            return counts
    return None


def _read(question: str) -> Counts | None:
    content = _folder().read(digest(question))
    return None if content is None else json.loads(content)


def _folder() -> CacheFolder:
    return CacheFolder("counts", _code_digest())


@cache
def _code_digest() -> str:
    package = Path(__file__).parents[1]
    folders = package / "odds", package / "_core" / "counting"
    sources = [path for folder in folders for path in folder.iterdir() if path.suffix == ".py"]
    sources = sorted([*sources, package / "rules" / "sets.py"])
    return digest(*(path.read_bytes() for path in sources))
