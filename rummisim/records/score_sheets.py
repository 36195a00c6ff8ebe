"""Reading who won each game of a score sheet, whichever way its scores are kept."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from rummisim._base.checks import flag, one_of
from rummisim.records.sheet_layouts import LOST, WON, Line, read_cells, read_lines

MAX_PLAYERS, MAX_SEATS = 200, 16
_SURE = math.log(50)  # how much likelier games must be than running totals
_LEVEL_GAMES = 20  # imagined games scored 0, so that a few alike do not pass for a player's mean


class SheetGame(NamedTuple):
    """`winners` are places in `players`. `racks` has the losers' values, if the sheet has."""

    players: tuple[str, ...]
    winners: tuple[int, ...]
    racks: tuple[int, ...]


@dataclass(frozen=True)
class ScoreSheet:
    """The games, and in words how their scores were read."""

    games: tuple[SheetGame, ...]
    reading: str


class _Kind(NamedTuple):
    """A way to keep scores. `fits` takes a game's, in order from the winner's."""

    words: str
    lowest_wins: bool
    has_racks: bool
    fits: Callable[[list[int]], bool]


_RACKS = _Kind("rack values, with 0 for the winner", True, True, lambda s: s[0] == 0 < s[1])
_KINDS = (
    _Kind("signed scores", False, True, lambda s: s[0] >= 0 > s[1]),
    _Kind("1 for the winner", False, False, lambda s: s[0] == 1 and not any(s[1:])),
    _Kind("places", True, False, lambda s: s[0] == 1 < s[1] and s[-1] <= len(s)),
    _RACKS,
    _Kind("points for the winner alone", False, False, lambda s: s[0] > 0 and not any(s[1:])),
)
_AS_TOLD = {
    "highest": _Kind("the highest score wins", False, False, bool),
    "lowest": _Kind("the lowest score wins", True, False, bool),
}


def read_sheet(
    source: Any, *, winner: str | None = None, running: bool | None = None, tab: str | None = None
) -> ScoreSheet:
    """Read a DataFrame, a CSV file or an Excel file. `rummisim.ratings` explains the options."""
    told = None if winner is None else _AS_TOLD[one_of("winner", winner, _AS_TOLD)]
    running = None if running is None else flag("running", running)
    lines, are_racks = read_lines(read_cells(source, tab))
    lines = [_in_numbers(line) for line in lines]
    if running is None and _can_only_run([line for line in lines if not line.is_summary]):
        running = True
    lines, adds_up = _without_totals(lines, running)
    _check_size(lines)
    if running is None:
        running = not adds_up and _are_running(lines, told)
    lines = _differences(lines) if running else lines
    kind = _kind_of(lines, told, are_racks)
    games = tuple(_game(line, kind) for line in lines)
    return ScoreSheet(games, "running totals of " * running + kind.words)


def _in_numbers(line: Line) -> Line:
    """Turn "W L L" into 1 0 0, and the W of "W 12 30" into 0."""
    if LOST in line.scores and any(isinstance(score, int) for score in line.scores):
        raise ValueError(f"{line.cells[line.scores.index(LOST)].place} needs a score")
    won, is_marked = int(LOST in line.scores), line.scores.count(WON) == 1
    scores = tuple(won if score == WON else 0 if score == LOST else score for score in line.scores)
    return line._replace(scores=scores, winner=line.scores.index(WON) if is_marked else line.winner)


def _numbers(line: Line) -> list[int]:
    return [int(score) for score in line.scores]


def _check_size(lines: Sequence[Line]) -> None:
    if not lines:
        raise ValueError("the sheet has no games")
    for line in lines:
        if not 2 <= len(line.players) <= MAX_SEATS:
            raise ValueError(
                f"a game has 2 to {MAX_SEATS} players, but that of {line.cells[0].place} has "
                f"{len(line.players)}"
            )
    if len({player for line in lines for player in line.players}) > MAX_PLAYERS:
        raise ValueError(f"the sheet has too many players: the limit is {MAX_PLAYERS}")


# Who won


def _fits(line: Line, kind: _Kind) -> bool:
    scores = sorted(_numbers(line), reverse=not kind.lowest_wins)
    is_named = line.winner is None or line.scores[line.winner] == scores[0]
    return len(scores) > 1 and is_named and kind.fits(scores)


def _kinds(lines: Sequence[Line]) -> list[_Kind]:
    return [kind for kind in _KINDS if all(_fits(line, kind) for line in lines)]


def _kind_of(lines: Sequence[Line], told: _Kind | None, are_racks: bool) -> _Kind:
    kinds = [kind for kind in _kinds(lines) if not told or kind.lowest_wins == told.lowest_wins]
    if kinds[:1] == [_RACKS] and len(kinds) > 1 and not are_racks:
        raise ValueError(
            "with two players, 0 could be the winner's empty rack or the loser's score; say which "
            "wins, with winner='lowest' or winner='highest'"
        )
    if kinds:
        return kinds[0]
    usual = told or max(_KINDS, key=lambda kind: sum(_fits(line, kind) for line in lines))
    odd = [line for line in lines if not _fits(line, usual)]
    if not odd:
        return usual
    cells = odd[0].cells
    where = f"{cells[0].place} to {cells[-1].place.removeprefix('cell ')}"
    if odd[0].winner is not None and _fits(odd[0]._replace(winner=None), usual):
        raise ValueError(f"the scores in {where} disagree with the winner that is named")
    more = f", nor from {len(odd) - 1:,} more games" * (len(odd) > 1)
    raise ValueError(
        f"cannot tell who won from {', '.join(map(str, odd[0].scores))} in {where}{more}. A game "
        "has one score above 0 and the rest below, or 0 for the winner and the rest above; an "
        "absent player has a blank; and running totals run through the whole sheet. If these are "
        "single games, say which score wins, with winner='highest' or winner='lowest'"
    )


def _game(line: Line, kind: _Kind) -> SheetGame:
    scores = _numbers(line)
    best = min(scores) if kind.lowest_wins else max(scores)
    winners = [at for at, score in enumerate(scores) if score == best]
    winners = winners if line.winner is None else [line.winner]
    racks = [abs(score) for at, score in enumerate(scores) if at not in winners]
    return SheetGame(line.players, tuple(winners), tuple(racks) * kind.has_racks)


# Totals


def _without_totals(lines: list[Line], running: bool | None) -> tuple[list[Line], bool]:
    """Return the lines that are no totals, and whether any total is the sum of several of them."""
    if running:  # where one line may well be the sum of others
        return [line for line in lines if not line.is_summary], False
    if len(lines) > 3 and all(_sums_between(lines)):
        return lines[::2], True
    patterns = Counter(tuple(sorted(_numbers(line))) for line in lines)
    is_numbered = all(line.label for line in lines[:2])
    games: list[Line] = []
    overall, lately, count, adds_up = Counter[str](), Counter[str](), 0, False
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        is_recent_sum = count > 1 and _equals(line, lately)
        is_sum = is_recent_sum or (len(games) > 1 and _equals(line, overall))
        is_total = line.is_summary or (is_sum and not _kinds([line]))
        # What may be either is a game if it is numbered like one, or if others have its scores.
        is_unique = patterns[tuple(sorted(_numbers(line)))] == 1
        if is_sum and is_unique and not is_total and not line.label:
            ends = following is None or following.cells[0].row > line.cells[0].row + 1
            is_total = len(line.players) > 2 or (ends and is_numbered)
            if ends and not is_total:
                raise ValueError(
                    f"the row of {line.cells[0].place} could be a game or the total of those "
                    "above; add a first column that numbers the games and marks any total"
                )
        if is_total:
            lately, count, adds_up = Counter(), 0, adds_up or is_sum
            continue
        games.append(line)
        count += 1
        for sums in (overall, lately):
            sums.update(dict(zip(line.players, _numbers(line), strict=True)))
    return games, adds_up


def _equals(line: Line, sums: Counter[str]) -> bool:
    given = Counter(dict(zip(line.players, _numbers(line), strict=True)))
    return all(given[player] == sums[player] for player in line.players) and given == sums


def _sums_between(lines: Sequence[Line]) -> Iterator[bool]:
    """Yield whether each second line is the sum of the first, the third and so on up to it."""
    sums = Counter[str]()
    for game, total in zip(lines[::2], lines[1::2], strict=False):
        sums.update(dict(zip(game.players, _numbers(game), strict=True)))
        yield tuple(sums[name] for name in total.players) == total.scores


def _differences(lines: Sequence[Line]) -> list[Line]:
    totals: dict[str, int] = {}
    games = []
    for line in lines:
        now = dict(zip(line.players, _numbers(line), strict=True))
        games.append(line._replace(scores=tuple(now[n] - totals.get(n, 0) for n in line.players)))
        totals |= now
    return games


def _can_only_run(lines: Sequence[Line]) -> bool:
    """Say whether the lines make games as running totals, and neither alone nor with a total."""
    return not _kinds(lines[:-1]) and bool(_kinds(_differences(lines)))


def _are_running(lines: Sequence[Line], told: _Kind | None) -> bool:
    """Say whether the lines are running totals, or raise if they could be either."""
    steps = _differences(lines)
    as_games, as_totals = _kinds(lines), _kinds(steps)
    if not as_games and as_totals:
        return True
    only_rise = not as_games and told and all(min(_numbers(line)) >= 0 for line in steps)
    if steps == lines or not (as_totals or only_rise):
        return False
    # Totals wander further than their steps do, and games' scores less far than their differences.
    (games, freedom), (totals, _) = _spread(lines), _spread(steps)
    if games and totals and freedom / 2 * math.log(totals / games) > _SURE:
        return False
    raise ValueError(
        "these scores could be those of single games or running totals; say which, with "
        "running=False or running=True"
    )


def _spread(lines: Sequence[Line]) -> tuple[float, int]:
    """Return the squared distances of scores from each player's mean, and how many are free."""
    columns: dict[str, list[int]] = {}
    for line in lines:
        for player, score in zip(line.players, _numbers(line), strict=True):
            columns.setdefault(player, []).append(score)
    squares = sum(
        sum(score**2 for score in column) - sum(column) ** 2 / (len(column) + _LEVEL_GAMES)
        for column in columns.values()
    )
    return squares, sum(len(line.players) - 1 for line in lines[1:])
