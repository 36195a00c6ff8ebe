"""Finding puzzles. Recorded moves point to likely positions, and the exact solvers decide."""

import numbers
import warnings
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, islice
from itertools import count as endless

import numpy as np

from rummisim._base.checks import one_of, quoted, whole_number
from rummisim._core.rules import MIN_SET
from rummisim._core.solvers.limited.limited_solver import SETS_AT_ONCE
from rummisim._core.solvers.question import MOST_TILES
from rummisim._core.tiles import JOKER, ROW
from rummisim.advice.moves import plain
from rummisim.advice.puzzles import Puzzle, Puzzles
from rummisim.advice.reviewed_turns import Oversight, oversights, own_turns
from rummisim.advice.reviews import Review
from rummisim.games.families import checked_settings
from rummisim.games.rummikub.table_engine import Engine
from rummisim.games.run_settings import Settings
from rummisim.positions.bridge import conversion
from rummisim.positions.bridge.accounts import account_of
from rummisim.positions.bridge.conversion import unpack_codes
from rummisim.positions.bridge.solving import best_play
from rummisim.positions.solver import Move, best_move, move_of, solve
from rummisim.positions.techniques import REARRANGING, TECHNIQUES, check_possible, mask_of
from rummisim.records.record import Record
from rummisim.rules import Rules, RulesLike, as_rules, check_has_table
from rummisim.tiles import Table, Tiles, codes_of
from rummisim.tiles.box import run_numbers

MAX_PUZZLES = 1000
_PLAYERS = f"greedy(sets={SETS_AT_ONCE})"  # who take the easiest play first, and miss few
_NO_PLAY, _USUAL_NO_PLAY = -1, 0.15
_MIX = (0.1, 0.5, 0.3, 0.1)  # the shares of puzzles that need 0, 1, 2 and 3 sets apart
_SMALLEST_RACK = 4
# These begin with a tile that fits as it is, so their puzzles ask for the most tiles.
_AFTER_A_PLAIN_PLAY = ("shift_run", "substitute")
_BATCH, _PATIENCE = 100, 30_000  # games at a time, and games without a find before giving up
_GAMES_PER_KIND = 10**9  # so that no two puzzles come from one game
Codes = tuple[int, ...]  # a set's tiles
Sets = tuple[Codes, ...]
Shapes = dict[int, list[Codes]]


def puzzles(
    count: int | Review | Record = 10,
    *,
    technique: str | None = None,
    sets: int | None = None,
    no_play: float | None = None,
    rules: RulesLike = "standard",
    seed: int | None = None,
) -> Puzzles:
    """Return positions from simulated games, in which just one choice of tiles will do.

    The exact solver proves that, and that the play cannot be made with fewer sets apart.

    Parameters
    ----------
    count
        How many, up to 1,000. Or a `Review` or a `Record`, for the plays overlooked in it.
    technique
        One of `rummisim.TECHNIQUES`. Every way to make the play with so few sets apart uses it.
        For "shift_run" and "substitute", the goal is a number of tiles, and not just any play.
    sets
        The difficulty: how many sets must be taken apart, from 0 to 4. By default it varies, up to
        3, or with a `technique` up to 2.
    no_play
        The chance that a puzzle has no play. It is 0.15 by default, and 0 with `technique` or
        `sets`.
    rules
        A `Rules`, a preset's name or a TOML file, for any table game but Twist and the French grid.
    seed
        Without a seed, one is drawn and kept in the result.

    Examples
    --------
    >>> puzzle = puzzles(3, technique="split_run", sets=1, seed=1)[0]
    >>> puzzle.check(puzzle.solution.tiles), puzzle.sets_apart, "split_run" in puzzle.techniques
    (True, 1, True)
    """
    if isinstance(count, Review | Record):
        if (technique, sets, no_play, as_rules(rules), seed) != (None, None, None, Rules(), None):
            raise ValueError("a game's puzzles are its overlooked plays, and take no options")
        if isinstance(count, Review):
            return Puzzles([*map(_from_oversight, count._oversights)])
        turns = [turn[:2] for turn in own_turns(count._knowledge())]
        return Puzzles([*map(_from_oversight, oversights(turns))])
    count, rules = whole_number("count", count, 1, MAX_PUZZLES), _checked_rules(rules)
    if no_play is None:
        no_play = _USUAL_NO_PLAY if technique is None and sets is None else 0
    elif not isinstance(no_play, numbers.Real) or not 0 <= no_play <= 1:
        raise ValueError(f"no_play must be a chance from 0 to 1, got {quoted(no_play)}")
    technique = None if technique is None else one_of("technique", technique, TECHNIQUES)
    kinds = _kinds(technique, sets, rules)
    settings = checked_settings(rules, _PLAYERS, seed, rotate=False)
    shares = [no_play, *((1 - no_play) * share / sum(kinds.values()) for share in kinds.values())]
    finders = [_find(settings, None, range(_NO_PLAY, 0))]
    finders += [_find(settings, technique, kind) for kind in kinds]
    chosen = np.random.default_rng(settings.seed).choice(len(finders), count, p=shares)
    return Puzzles([next(finders[each]) for each in chosen], settings.seed)


def _from_oversight(found: Oversight) -> Puzzle:
    """Leave out any joker that the play spares, since laying that would be too easy an answer."""
    view, play = found.view, found.play
    spared = Counter(tile for tile in play.rack if tile.is_joker)
    rack = Tiles((Counter(view.rack) - spared).elements(), cards=view.rules.cards)
    return Puzzle(
        rack=rack,
        table=view.table,
        rules=view.rules,
        solution=plain(play, view, rack),
        opened=view.opened,
        least=len(rack) if found.goes_out else len(found.made.tiles) + 1,
    )


def _checked_rules(given: RulesLike) -> Rules:
    rules = as_rules(given)
    check_has_table(rules, "a puzzle")
    if rules.twist or rules.grid:
        raise ValueError(
            "there are no puzzles for Twist or on a grid, where the solver cannot prove how many "
            "sets a play must take apart"
        )
    return rules


def _kinds(technique: str | None, sets: int | None, rules: Rules) -> dict[range, float]:
    """Return the share of the puzzles for each range of sets apart."""
    most = SETS_AT_ONCE if rules.max_disturbed is None else min(SETS_AT_ONCE, rules.max_disturbed)
    check_possible(filter(None, [technique]), rules)
    if sets is not None:
        sets = whole_number("sets", sets, 0, most)
        if sets == 0 and technique in REARRANGING:
            raise ValueError(f"{technique} takes a set apart, so sets must be 1 or more")
        return {range(sets, sets + 1): 1}
    if technique is not None:
        return {range(1, 3) if technique in REARRANGING else range(1): 1}
    return {range(sets, sets + 1): share for sets, share in enumerate(_MIX[: most + 1])}


def _find(settings: Settings, technique: str | None, sets: range) -> Iterator[Puzzle]:
    """Yield puzzles of one kind without end, or raise ValueError if they are too rare."""
    recorder, stepper = Engine(settings, recorded=("moves",)), Engine(settings, pauses=True)
    needed = mask_of(filter(None, [technique]))
    latest = start = _GAMES_PER_KIND * (sets.start - _NO_PLAY)
    shuffler, used = np.random.default_rng([settings.seed, start]), set()
    for first in endless(start, _BATCH):
        if first - latest > _PATIENCE:
            wanted = f" with {sets[-1]} sets apart" * (len(sets) == 1 and sets[0] >= 0)
            raise ValueError(
                f"no position in {_PATIENCE:,} games needed {technique or 'such a play'}{wanted}; "
                "try another technique, or another number of sets"
            )
        recorder.play(first, _BATCH)
        moves = np.concatenate(recorder.take_rows()["moves"])
        if technique in _AFTER_A_PLAIN_PLAY:
            apart, least = moves["sets_apart"], moves["available"]
        else:
            apart, least = moves["easiest"], np.ones(len(moves), int)
        is_likely = moves["had_opened"] & (moves["table_tiles"] > 0) & np.isin(apart, sets)
        is_likely &= moves["techniques"] & needed == needed
        likely = np.column_stack([moves["game"], moves["turn"], apart, least])[is_likely]
        for game, turn, *claims in shuffler.permutation(likely).tolist():
            if game not in used:
                rack, table = _position(stepper, game, turn)
                if puzzle := _proved(rack, table, settings.rules, technique, *claims):
                    used.add(game)
                    latest = first
                    yield puzzle


def _position(engine: Engine, game: int, turn: int) -> tuple[Tiles, Table]:
    next(islice(engine.steps(game, *engine.new_rows(1)), turn - 1, None))
    rules, state = engine.settings.rules, engine.state
    rack = conversion.unpack_bag(state["racks"][state["public"]["seat"]], rules)
    return rack, conversion.unpack_layout(engine.game["layout"], rules)


def _proved(
    rack: Tiles, table: Table, rules: Rules, technique: str | None, sets: int, least: int
) -> Puzzle | None:
    if len(rack) < min(_SMALLEST_RACK, rules.rack_size):
        return None
    if sets != _NO_PLAY:
        move = _only_play(rack, table, rules, least=least, sets=sets)
    elif _lays_fewer(1, rack, table, rules):
        move = move_of(Tiles(), table, rack, rules)
    else:
        return None
    if move is None or (technique and not _needs(technique, move, table, rules)):
        return None
    return Puzzle(rack=rack, table=table, rules=rules, solution=move, least=least)


def _needs(technique: str, move: Move, table: Table, rules: Rules) -> bool:
    """A play that a player could find without the technique, by a longer way, will not do."""
    return (
        technique in move.techniques
        and bool(solve(move.tiles, table=table, rules=rules, without=technique).rack)
        and always_uses(technique, move, table, rules)
    )


def _lays_fewer(least: int, rack: Tiles, table: Table, rules: Rules) -> bool:
    """Say whether it is certain that no play has so many tiles."""
    tiles, _, exact = best_play(rules, rack, table, opened=True, objective=MOST_TILES)
    return exact and len(tiles) < least


def _only_play(rack: Tiles, table: Table, rules: Rules, *, least: int, sets: int) -> Move | None:
    """Return the only choice of `least` tiles or more to lay, if it needs just `sets` apart."""
    best = best_move(rules, rack, table)
    if len(best.tiles) < least or not best.exact:
        return None
    for tile, copies in Counter(best.tiles).items():
        short = Tiles([*(each for each in rack if each != tile), *[tile] * (copies - 1)])
        if not _lays_fewer(least, short, table, rules):
            return None
    if sets and not _lays_fewer(least, best.tiles, table, _within(rules, sets - 1)):
        return None
    easiest = best_move(_within(rules, sets), best.tiles, table)
    if easiest.rack:
        return None
    return move_of(best.tiles, easiest.table, rack, rules, before=table)


@lru_cache(maxsize=64)
def _within(rules: Rules, sets: int) -> Rules:
    with warnings.catch_warnings(action="ignore"):  # of switches that then have no effect
        return rules.replace(max_disturbed=sets, turn_seconds=None)


def always_uses(technique: str, move: Move, table: Table, rules: Rules) -> bool:
    """Say whether every way to lay a move's tiles, with no more sets apart, uses a technique.

    Jokers are taken to move freely. A stricter rule only forbids some of the ways.
    """
    old, seen = tuple(tuple(codes_of(tiles)) for tiles in table), set()
    for sets in _tables(tuple(codes_of(move.tiles)), old, move.sets_apart, _shapes(rules)):
        if (key := tuple(sorted(sets))) not in seen:
            seen.add(key)
            account = account_of(table, [unpack_codes(each, rules) for each in sets])
            if account.sets_apart <= move.sets_apart and technique not in account.techniques:
                return False
    return True


@lru_cache(maxsize=8)
def _shapes(rules: Rules) -> Shapes:
    """Return for each tile the sets without jokers in which it has a place."""
    colors, numbers = range(rules.colors), range(1, rules.values + 1)
    shapes = [
        tuple(ROW * number + color for number in run)
        for size in range(MIN_SET, rules.values + 1)
        for run in run_numbers(size, rules.values, rules.wrap)
        for color in colors
    ] + [
        tuple(ROW * number + color for color in group)
        for size in range(MIN_SET, rules.colors + 1)
        for group in combinations(colors, size)
        for number in numbers
    ]
    tiles = {tile for shape in shapes for tile in shape}
    return {JOKER: shapes} | {tile: [each for each in shapes if tile in each] for tile in tiles}


def _tables(loose: Codes, untouched: Sets, spare: int, shapes: Shapes) -> Iterator[Sets]:
    """Yield the tables that give the loose tiles a place, with at most `spare` more sets apart.

    One loose tile at a time is built into a set. A set that this draws on is picked up, and
    counts as apart unless all of it goes in. Its other tiles are then loose in their turn.
    """
    if not loose:
        yield untouched
        return
    if any(next(_homes(tile, loose, untouched, spare, shapes), None) is None for tile in {*loose}):
        return
    tile = max(loose)  # jokers last, since they fit anywhere
    for made, left, rest, apart in dict.fromkeys(_homes(tile, loose, untouched, spare, shapes)):
        for others in _tables(left, rest, spare - apart, shapes):
            yield (made, *others)


def _homes(
    tile: int, loose: Codes, untouched: Sets, spare: int, shapes: Shapes
) -> Iterator[tuple[Codes, Codes, Sets, int]]:
    """Yield each set for a loose tile, what is then loose and untouched, and the sets apart."""
    for shape in shapes[tile]:
        for made, left, rest, picked in _fillings(shape, (), loose, untouched, (), spare):
            apart = sum(not Counter(each) <= Counter(made) for each in picked)
            if tile in made and apart <= spare:
                yield tuple(sorted(made)), tuple(sorted(left)), rest, apart


def _fillings(
    shape: Codes, made: Codes, loose: Codes, untouched: Sets, picked: Sets, spare: int
) -> Iterator[tuple[Codes, Codes, Sets, Sets]]:
    """Yield each way to fill a shape's other places, with what is loose, untouched and picked."""
    if len(made) == len(shape):
        yield made, loose, untouched, picked
        return
    for tile in (shape[len(made)], JOKER):
        if tile in loose:
            yield from _fillings(shape, (*made, tile), _less(loose, tile), untouched, picked, spare)
            continue
        for place, source in enumerate(untouched):
            if tile in source:
                is_broken = any(each != JOKER and each not in shape for each in source)
                if is_broken <= spare:
                    freed = loose + _less(source, tile)
                    rest = untouched[:place] + untouched[place + 1 :]
                    yield from _fillings(
                        shape, (*made, tile), freed, rest, (*picked, source), spare - is_broken
                    )


def _less(tiles: Codes, tile: int) -> Codes:
    place = tiles.index(tile)
    return tiles[:place] + tiles[place + 1 :]
