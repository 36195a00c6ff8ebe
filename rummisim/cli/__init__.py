"""The command line's arguments and exit codes.

Nothing here imports numba or pandas, so help and mistyped options are answered at once.
"""

import argparse
import io
import os
import re
import sys
import warnings
from collections.abc import Sequence
from types import ModuleType
from typing import Any, NoReturn

from rummisim._base import interrupts
from rummisim._base.checks import shortened
from rummisim._base.version import __version__
from rummisim.cli import values
from rummisim.rules import PRESETS, Rules

_BAD_INPUT, _CLOSED_PIPE = 2, 141
_TILES = "R red, B blue, K black, O orange, J joker"


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with interrupts.exit_at_once(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: _say(f"warning: {message}")
            try:
                _run(argv)
            finally:
                sys.stdout.flush()  # here, a closed pipe can still be caught
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Python flushes at exit
        return _CLOSED_PIPE
    except (ValueError, OSError) as error:
        _say(str(error))
        return _BAD_INPUT
    except KeyboardInterrupt:
        return interrupts.EXIT_CODE
    return 0


def _say(message: str) -> None:
    """Print one line, and below it only the indented lines of a list."""
    print("rummisim:", re.sub(r"\n(?!  )", " ", message), file=sys.stderr)


def _run(argv: Sequence[str] | None) -> None:
    options = vars(_parser().parse_args(argv))
    name, module = options.pop("command"), options.pop("module")
    if "preset" in options:
        options["rules"] = Rules.preset(options.pop("preset"), **dict(options.pop("set")))
    getattr(_imported(module), name)(**options)


def _imported(name: str) -> ModuleType:
    """Import only the module of the command that is run, and openly, for the check of layers."""
    module: ModuleType
    match name:
        case "advice":
            from rummisim.cli import advice as module
        case "compilation":
            from rummisim.cli import compilation as module
        case "experiments":
            from rummisim.cli import experiments as module
        case "fitting":
            from rummisim.cli import fitting as module
        case "notebooks":
            from rummisim.cli import notebooks as module
        case "puzzles":
            from rummisim.cli import puzzles as module
        case "racks":
            from rummisim.cli import racks as module
        case "reports":
            from rummisim.cli import reports as module
        case "runs":
            from rummisim.cli import runs as module
    return module


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{shortened(message, 400)} (see {self.prog} --help)")


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(prog="rummisim", description="A laboratory for Rummikub.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"rummisim {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, module, add_arguments, summary in (
        ("simulate", "runs", _simulate, "play many games, summarise them and save them"),
        ("sweep", "runs", _sweep, "play a grid of rules and strategies into one dataset"),
        ("summary", "runs", _summary, "summarise a saved run or sweep"),
        ("export", "runs", _export, "write a table of a saved run or sweep as CSV"),
        ("replay", "runs", _replay, "show one game of a saved run, turn by turn"),
        ("compare", "experiments", _compare, "compare rules or strategies on the same deals"),
        ("tournament", "experiments", _tournament, "seat each strategy against each other one"),
        ("ratings", "experiments", _ratings, "say who is best, from a score sheet"),
        ("solve", "racks", _solve, "find the best play for a rack and a table"),
        ("advise", "advice", _advise, "rank the moves of a position by their chance of winning"),
        ("review", "advice", _review, "find what you overlooked in a game that you wrote down"),
        ("puzzles", "puzzles", _puzzles, "find positions to practise on, with their answers"),
        ("fit", "fitting", _fit, "find the model players that could have played your games"),
        ("odds", "racks", _odds, "count the exact chance of being able to open"),
        ("okey", "racks", _okey, "rate a hand of Okey or Okey 101, and find its discard"),
        ("dice", "racks", _dice, "find the best reroll, or the dice game's exact odds"),
        ("report", "reports", _report, "study some rules, and write the findings as one page"),
        ("compile", "compilation", _compile, "compile ahead, so that no first use has to wait"),
        ("notebooks", "notebooks", _notebooks, "copy the notebooks and their tables to a folder"),
    ):
        description = f"{summary[0].upper()}{summary[1:]}."
        command = commands.add_parser(
            name, help=summary, description=description, allow_abbrev=False
        )
        command.set_defaults(module=module)
        add_arguments(command)
    return parser


def _simulate(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _number(parser, "--games", "N", "how many, as in 500, 1,000,000 or 1e6", required=True)
    _rule_arguments(parser)
    _names(parser, "--strategies", "one for all seats, or one per seat (default: greedy)")
    add("--no-rotate", dest="rotate", action="store_false", help="keep each strategy in its seat")
    _batch_arguments(parser)


def _sweep(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a sweep in TOML; options here override it")
    _number(parser, "--games", "N", "games in each cell")
    _batch_arguments(parser)


def _summary(parser: argparse.ArgumentParser) -> None:
    _saved_arguments(parser)
    _json(parser)


def _export(parser: argparse.ArgumentParser) -> None:
    _saved_arguments(parser)
    add = parser.add_argument
    add("file", metavar="FILE", help="the CSV file to write")
    add(
        "--table",
        default="games",
        help="games (the default), players, turns, tiles, moves or summary",
    )
    add("--overwrite", action="store_true", help="replace FILE if it exists")


def _replay(parser: argparse.ArgumentParser) -> None:
    _saved_arguments(parser)
    _number(parser, "game", "GAME", "the game's index, from 0")
    _number(parser, "--cell", "C", "in a sweep: the cell, from 0")
    add = parser.add_argument
    add("--out", metavar="FILE", help="write it as a web page (.html) or an animation (.gif)")
    _names(parser, "--names", "in FILE: a name for each seat")
    add("--no-chances", dest="chances", action="store_false", help="in FILE: no chances of winning")
    add("--overwrite", action="store_true", help="replace FILE if it exists")


def _compare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "arms",
        nargs="+",
        metavar="ARM",
        help="a preset, a rules file, a rule as in jokers=4, or strategies as in keeper,greedy",
    )
    _rule_arguments(parser)
    _names(parser, "--strategies", "for arms that name none (default: greedy)")
    _across(parser, "; in an arm, same or same(miss=0) is the table's player")
    _names(parser, "--statistic", "columns of the games or the players (default: turns)")
    _number(parser, "--seat", "S", "read players' columns at this seat")
    _number(parser, "--deals", "N", "how many (default: 10,000); with --precision, the most")
    add("--precision", type=float, metavar="P", help="stop once every interval is within ±P")
    _playing_arguments(parser)


def _tournament(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("strategies", type=values.names, nargs="+", metavar="A,B,...", help="the entrants")
    _names(parser, "--against", "their opponents (default: each other)")
    add("--mixed", action="store_true", help="seat them all at one table, one per seat")
    _rule_arguments(parser)
    _number(parser, "--deals", "N", "for each table (default: 2,000)")
    _playing_arguments(parser)


def _ratings(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="a score sheet, as CSV or .xlsx")
    add("--winner", choices=["highest", "lowest"], help="which score wins, if that is in doubt")
    add("--running", choices=["yes", "no"], help="whether they are running totals, if in doubt")
    add("--tab", metavar="NAME", help="the tab with the games, in an Excel file that has several")
    _json(parser)


def _solve(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("rack", nargs="+", metavar="RACK", help=f"tiles, as in R6 B7 J ({_TILES})")
    _position_arguments(parser)
    add("--objective", default="tiles", help="most tiles (the default), or most points")
    _number(parser, "--sets", "N", "take at most so many sets apart")
    _number(parser, "--tiles", "N", "lay at most so many tiles")
    add("--miss", type=float, metavar="P", help="the chance of stopping short at each further set")
    add("--blind", type=float, metavar="P", help="the chance of overlooking each number tile")
    add("--without", metavar="NAMES", help="techniques not to use, as in split_run,free_joker")
    _number(parser, "--seed", "S", "for --miss and --blind")
    _rule_arguments(parser)


def _advise(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("rack", nargs="*", metavar="RACK", help=f"tiles, as in R6 B7 J ({_TILES})")
    add("--record", metavar="FILE", help="instead of a position: the game so far, written down")
    _position_arguments(parser)
    add(
        "--rival-tiles",
        type=values.words,
        metavar="N,N,...",
        help="the sizes of the other racks, from the next player on",
    )
    add(
        "--rivals-opened",
        type=values.flags,
        metavar="YES,NO,...",
        help="who has opened; by default those who hold fewer tiles than were dealt",
    )
    _number(parser, "--passes", "N", "how many have just passed in a row")
    add("--aim", help="wins (the default) or score")
    _playout_arguments(parser)
    _rule_arguments(parser)


def _review(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="a game record, in plain text")
    parser.add_argument(
        "--earlier", nargs="+", metavar="FILE", help="your other records, to tell your level"
    )
    _playout_arguments(parser)


def _fit(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help="one person's game records, or folders of them")
    add("--scores", metavar="FILE", help="a score sheet, as CSV or Excel")
    add("--turns", nargs="+", type=values.number, metavar="N", help="each game's turns, in all")
    add("--minutes", nargs="+", type=float, metavar="M", help="each game's minutes")
    _rule_arguments(parser)
    _playing_arguments(parser)


def _position_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--table", action="append", default=[], help='sets in quotes, as in "R3-5, K7 O7 R7"')
    add(
        "--river",
        action="append",
        default=[],
        metavar="TILES",
        help="the river, from left to right",
    )
    add("--unopened", dest="opened", action="store_false", help="you have not opened yet")


def _playout_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _names(
        parser, "--rivals", "one strategy for all, or one each (default: the record's, or family)"
    )
    add("--player", metavar="NAME", help="your own strategy; moves beyond its limits are left out")
    _number(parser, "--deals", "N", "the most imagined deals for a turn")
    _seed(parser)
    _json(parser)


def _odds(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("rack", nargs="*", metavar="RACK", help=f"tiles ({_TILES}); default: a random rack")
    add("--seen", action="append", default=[], metavar="TILES", help="tiles not in the pool")
    _number(parser, "--draws", "N", "look N draws ahead (default with a RACK: 10)")
    _number(parser, "--effort", "E", "allow E times the time and memory, up to 20", default=1)
    _rule_arguments(parser)


def _okey(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tiles", nargs="+", metavar="TILES", help=f"the hand ({_TILES}, F false joker)")
    add("--indicator", metavar="TILE", help="the face-up tile, which fixes the okey")
    add("--okey", metavar="TILE", help="the wild tile, instead of the indicator")
    add("--seen", action="append", default=[], metavar="TILES", help="tiles not in the stock")
    add("--table", action="append", default=[], help="in okey101: the sets and pairs laid so far")
    add("--opened", action="store_const", const="sets", help="in okey101: you opened with sets")
    add("--opened-pairs", dest="opened", action="store_const", const="pairs", help="or with pairs")
    _rule_arguments(parser, "okey")


def _dice(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("roll", nargs="*", metavar="ROLL", help=f"nine faces ({_TILES}); without them, the odds")
    _number(parser, "--rerolls", "N", "with a ROLL: how many are left (default: 2)")
    add("--strategy", metavar="NAME", help="without a ROLL: whose odds (default: expert)")
    _rule_arguments(parser, "dice")


def _puzzles(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("count", nargs="?", type=values.number, metavar="N", help="how many (default: 10)")
    add("--technique", metavar="NAME", help="what each one needs, as in split_run")
    _number(parser, "--sets", "N", "how many sets it takes apart, from 0 to 4")
    add("--no-play", type=float, metavar="P", help="the chance that a puzzle has no play")
    add("--record", metavar="FILE", help="instead, the plays overlooked in a game written down")
    _seed(parser)
    add("--out", metavar="FILE", help="write a sheet to print, such as puzzles.html")
    add("--overwrite", action="store_true", help="replace FILE if it exists")
    _rule_arguments(parser)


def _report(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    _rule_arguments(parser)
    _names(parser, "--strategies", "each fills a table in turn (default: family, or else greedy)")
    _across(parser)
    add("--size", help="tiny, quick (the default) or full")
    _seed(parser, "1")
    _threads(parser)
    add("--out", default="report.html", metavar="FILE", help="the page (default: report.html)")
    add("--overwrite", action="store_true", help="replace FILE even if it is not a report")


def _compile(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "presets", nargs="*", metavar="PRESET", help="those to prepare (default: all)"
    )
    _threads(parser)


def _notebooks(parser: argparse.ArgumentParser) -> None:
    meaning = "where to put them, never replacing a file (default: rummisim-notebooks)"
    parser.add_argument(
        "folder", nargs="?", default="rummisim-notebooks", metavar="DIR", help=meaning
    )


def _rule_arguments(parser: argparse.ArgumentParser, preset: str = "standard") -> None:
    choices = f"a rules file ending in .toml, or one of {', '.join(PRESETS)} (default: {preset})"
    parser.add_argument("--preset", default=preset, metavar="NAME", help=choices)
    parser.add_argument(
        "--set",
        type=values.switch,
        action="append",
        default=[],
        metavar="FIELD=VALUE",
        help="change a rule, as in players=2 or 'hands=[]'; may be repeated",
    )


def _playing_arguments(parser: argparse.ArgumentParser) -> None:
    _seed(parser)
    _threads(parser)
    _json(parser)


def _batch_arguments(parser: argparse.ArgumentParser) -> None:
    _playing_arguments(parser)
    add = parser.add_argument
    add("--out", metavar="PATH", help="stream to this folder; repeat to resume or extend the run")
    add("--overwrite", action="store_true", help="replace a different run saved at PATH")
    add("--record-turns", action="store_true", help="also save a row per turn")
    add("--record-tiles", action="store_true", help="also save a row per tile that reached a rack")
    add("--record-moves", action="store_true", help="also save each move, and what was possible")
    add("--summary-only", action="store_true", help="keep totals instead of rows")
    add("--dry-run", action="store_true", help="only estimate the time and the disk space")
    add("--scheduler", metavar="ADDRESS", help="play on the workers of this Dask scheduler")
    add("--shard", type=values.shard, metavar="I/N", help="play only part I of N, for a job array")


def _saved_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", metavar="PATH", help="a folder written by --out")
    parser.add_argument("--partial", action="store_true", help="read a run that is unfinished")


def _across(parser: argparse.ArgumentParser, more: str = "") -> None:
    parser.add_argument(
        "--across",
        type=values.names,
        nargs="?",
        const=True,
        metavar="A,B,...",
        help=f"repeat at a table of each of these players, or else of each plausible one{more}",
    )


def _names(parser: argparse.ArgumentParser, option: str, meaning: str) -> None:
    parser.add_argument(option, type=values.names, action="extend", metavar="A,B,...", help=meaning)


def _number(
    parser: argparse.ArgumentParser, option: str, letter: str, meaning: str, **more: Any
) -> None:
    parser.add_argument(option, type=values.number, metavar=letter, help=meaning, **more)


def _seed(parser: argparse.ArgumentParser, default: str = "a new one, which is printed") -> None:
    _number(parser, "--seed", "S", f"fixes the deals (default: {default})")


def _threads(parser: argparse.ArgumentParser) -> None:
    _number(parser, "--threads", "T", "how many cores to use (default: all)")


def _json(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--json", dest="as_json", action="store_true", help="print only JSON")
