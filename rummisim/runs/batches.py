"""Playing runs into memory: one, or the many that an experiment needs."""

from collections.abc import Callable, Sequence

from rummisim.games.engine import Recorded
from rummisim.games.run_settings import Settings
from rummisim.runs.dispatch import dispatch
from rummisim.runs.frames import Columns, check_memory, check_recordable
from rummisim.runs.sources import InMemory, OnlyTotals, add_to
from rummisim.runs.storage.chunks import Chunk, Packer
from rummisim.runs.storage.manifest import Cell
from rummisim.runs.tasks import Games, Played, Workforce


def play_runs(
    runs: Sequence[tuple[Settings, range, Recorded]],
    take: Callable[[int, InMemory], None],
    workforce: Workforce,
    *,
    keep_going: bool = False,
) -> dict[int, ValueError]:
    """Play each run, given as its settings, its games and the tables that it records.

    `take` gets each run's number and tables as soon as it is whole, so only the few that are under
    way are in memory. Failures are as in `dispatch`.
    """
    under_way: dict[int, Columns] = {}
    left = [len(games) for _, games, _ in runs]
    for settings, games, recorded in runs:
        check_recordable(recorded, settings.rules)
        check_memory(settings, len(games), recorded)

    def add(number: int, played: Played) -> None:
        settings, games, recorded = runs[number]
        if number not in under_way:
            under_way[number] = Columns(settings, games, recorded)
        under_way[number].add(*played)
        left[number] -= len(played.indices)
        if not left[number]:
            source = InMemory(settings, under_way.pop(number).tables())
            workforce.fallbacks += source.fallbacks
            take(number, source)

    jobs = [Games(settings, recorded) for settings, _, recorded in runs]
    wanted = [(number, games) for number, (_, games, _) in enumerate(runs)]
    return dispatch(jobs, wanted, add, workforce, keep_going=keep_going)


def play_for_totals(settings: Settings, games: range, workforce: Workforce) -> OnlyTotals:
    source = OnlyTotals(settings, games)

    def add(_: int, chunk: Chunk) -> None:
        add_to(source.totals, chunk.totals)
        if chunk.place.start == games.start:
            source.sample = chunk.fingerprints

    job = Games(settings, pack=Packer(0, Cell(settings, {}), {}))
    dispatch([job], [(0, games)], add, workforce)
    return source
