"""`rs.solve` beside the PyPI package rummikub-solver, on positions from real games."""

import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from importlib.metadata import version
from importlib.util import find_spec
from itertools import islice
from statistics import median

import rummisim as rs
from benchmarks.table import Row

Position = tuple[rs.Tiles, rs.Table]


def solve(count: int, repeats: int) -> Iterator[Row]:
    positions = list(islice(_positions(count), count))
    ours = [partial(rs.solve, rack, table=table) for rack, table in positions]
    moves = [solver() for solver in ours]
    if find_spec("rummikub_solver") is None:
        detail = f"{count} positions; install the `benchmarks` extra to compare"
        yield Row("`rs.solve`", [_milliseconds(ours) for _ in range(repeats)], " ms", detail)
        return

    theirs, name = _rival(positions)
    leads = [len(move.tiles) - solver() for move, solver in zip(moves, theirs, strict=True)]
    pairs = [(_milliseconds(ours), _milliseconds(theirs)) for _ in range(repeats)]
    our_time, their_time = (median(column) for column in zip(*pairs, strict=True))
    detail = f"{our_time:.3f} against {their_time:.1f} ms a position"
    yield Row(f"`rs.solve`'s speed against {name}", [b / a for a, b in pairs], "×", detail)

    # Playing more tiles is no fault if the move is legal. Playing fewer would be.
    faults = sum(
        lead < 0 or not _is_legal(move, *position)
        for lead, move, position in zip(leads, moves, positions, strict=True)
    )
    more = sum(lead > 0 for lead in leads)
    detail = f"of {count}: as many tiles in {leads.count(0)}, `rs.solve` plays more in {more}"
    yield Row("Positions where `rs.solve` is beaten or illegal", [faults], "", detail)


def _positions(games: int) -> Iterator[Position]:
    """Yield what opened players faced. The two solvers differ on the rules of the opening turn."""
    results = rs.simulate(games, seed=1, threads=1, progress=False)
    for game in range(games):
        replay = results.replay(game)
        racks, table, opened = list(replay.racks), replay.table, set()
        for turn in replay.turns:
            if turn.seat in opened:
                yield racks[turn.seat], table
            if turn.played:
                opened.add(turn.seat)
            racks[turn.seat], table = turn.rack, turn.table


def _rival(positions: Sequence[Position]) -> tuple[list[Callable[[], int]], str]:
    """Return a call for each position that counts the tiles it plays, and the rival's name."""
    from rummikub_solver import GameState, RuleSet, SolverMode  # type: ignore[import-not-found]

    ruleset = RuleSet()

    def translated(tiles: Iterable[rs.Tile]) -> list[int]:
        return [
            ruleset.tiles[-1 if tile.is_joker else tile.color * ruleset.numbers + tile.number - 1]
            for tile in tiles
        ]

    def tiles_played(state: GameState) -> int:
        solution = ruleset.solve(state, SolverMode.TILE_COUNT)
        return len(solution.tiles) if solution else 0

    solvers: list[Callable[[], int]] = []
    for rack, table in positions:
        state = ruleset.new_game()
        state.initial = False
        state.add_rack(*translated(rack))
        state.add_table(*translated(table.tiles))
        solvers.append(partial(tiles_played, state))
    return solvers, f"rummikub-solver {version('rummikub-solver')} ({ruleset.backend})"


def _is_legal(move: rs.Move, rack: rs.Tiles, table: rs.Table) -> bool:
    return (
        Counter(move.tiles) <= Counter(rack)
        and Counter(move.table.tiles) == Counter(table.tiles + move.tiles)
        and all(map(rs.is_set, move.table))
    )


def _milliseconds(solvers: Sequence[Callable[[], object]]) -> float:
    start = time.process_time()
    for solver in solvers:
        solver()
    return 1000 * (time.process_time() - start) / len(solvers)
