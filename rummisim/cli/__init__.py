"""The command line's arguments and exit codes.

Nothing here imports numba or pandas, so help and mistyped options are answered at once.
"""

import argparse
import io
import os
import re
import sys
import warnings
from collections.abc import Callable, Sequence
from functools import partial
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
        case "experiments":
            from rummisim.cli import experiments as module
        case "installation":
            from rummisim.cli import installation as module
        case "racks":
            from rummisim.cli import racks as module
        case "runs":
            from rummisim.cli import runs as module
    return module


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise ValueError(f"{shortened(message, 400)} (see {self.prog} --help)")

    def flag(self, name: str, meaning: str) -> None:
        self.add_argument(name, action="store_true", help=meaning)

    def denial(self, name: str, of: str, meaning: str) -> None:
        self.add_argument(name, dest=of, action="store_false", help=meaning)

    def value(self, name: str, shown: str, meaning: str, **more: Any) -> None:
        self.add_argument(name, metavar=shown, help=meaning, **more)

    def number(self, name: str, shown: str, meaning: str, **more: Any) -> None:
        self.value(name, shown, meaning, type=values.number, **more)

    def repeated(self, name: str, shown: str, meaning: str, **more: Any) -> None:
        self.value(name, shown, meaning, action="append", default=[], **more)

    def names(self, name: str, meaning: str) -> None:
        self.value(name, "A,B,...", meaning, type=values.names, action="extend")


def _parser() -> _Parser:
    parser = _Parser(prog="rummisim", description="A laboratory for Rummikub.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=f"rummisim {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)

    def command(module: str, name: str, summary: str) -> _Parser:
        description = f"{summary[0].upper()}{summary[1:]}."
        made = commands.add_parser(name, help=summary, description=description, allow_abbrev=False)
        made.set_defaults(module=module)
        return made

    _run_commands(partial(command, "runs"))
    _experiment_commands(partial(command, "experiments"))
    _rack_commands(partial(command, "racks"))
    _installation_commands(partial(command, "installation"))
    return parser


def _run_commands(command: Callable[[str, str], _Parser]) -> None:
    parser = command("simulate", "play many games, summarise them and save them")
    parser.number("--games", "N", "how many, as in 500, 1,000,000 or 1e6", required=True)
    _rule_arguments(parser)
    parser.names("--strategies", "one for all seats, or one per seat (default: greedy)")
    parser.denial("--no-rotate", "rotate", "keep each strategy in its seat")
    _batch_arguments(parser)

    parser = command("sweep", "play a grid of rules and strategies into one dataset")
    parser.value("file", "FILE", "a sweep in TOML; options here override it")
    parser.number("--games", "N", "games in each cell")
    _batch_arguments(parser)

    parser = command("summary", "summarise a saved run or sweep")
    _saved_arguments(parser)
    _json(parser)

    parser = command("export", "write a table of a saved run or sweep as CSV")
    _saved_arguments(parser)
    parser.value("file", "FILE", "the CSV file to write")
    tables = "games (the default), players, turns, tiles, moves or summary"
    parser.value("--table", "TABLE", tables, default="games")
    parser.flag("--overwrite", "replace FILE if it exists")

    parser = command("replay", "show one game of a saved run, turn by turn")
    _saved_arguments(parser)
    parser.number("game", "GAME", "the game's index, from 0")
    parser.number("--cell", "C", "in a sweep: the cell, from 0")
    parser.value("--out", "FILE", "write it as a web page (.html) or an animation (.gif)")
    parser.names("--names", "in FILE: a name for each seat")
    parser.denial("--no-chances", "chances", "in FILE: no chances of winning")
    parser.flag("--overwrite", "replace FILE if it exists")


def _experiment_commands(command: Callable[[str, str], _Parser]) -> None:
    parser = command("compare", "compare rules or strategies on the same deals")
    kinds = "a preset, a rules file, a rule as in jokers=4, or strategies as in keeper,greedy"
    parser.value("arms", "ARM", kinds, nargs="+")
    _rule_arguments(parser)
    parser.names("--strategies", "for arms that name none (default: greedy)")
    _across(parser, "; in an arm, same or same(miss=0) is the table's player")
    parser.names("--statistic", "columns of the games or the players (default: turns)")
    parser.number("--seat", "S", "read players' columns at this seat")
    parser.number("--deals", "N", "how many (default: 10,000); with --precision, the most")
    parser.value("--precision", "P", "stop once every interval is within ±P", type=float)
    _playing_arguments(parser)

    parser = command("tournament", "seat each strategy against each other one")
    parser.value("strategies", "A,B,...", "the entrants", type=values.names, nargs="+")
    parser.names("--against", "their opponents (default: each other)")
    parser.flag("--mixed", "seat them all at one table, one per seat")
    _rule_arguments(parser)
    parser.number("--deals", "N", "for each table (default: 2,000)")
    _playing_arguments(parser)

    parser = command("ratings", "say who is best, from a score sheet")
    parser.value("file", "FILE", "a score sheet, as CSV or .xlsx")
    parser.add_argument("--winner", choices=["highest", "lowest"], help="which wins, if in doubt")
    parser.add_argument("--running", choices=["yes", "no"], help="whether they are running totals")
    parser.value("--tab", "NAME", "the tab with the games, in an Excel file that has several")
    _json(parser)

    parser = command("fit", "find the model players that could have played your games")
    parser.value("files", "FILE", "one person's game records, or folders of them", nargs="*")
    parser.value("--scores", "FILE", "a score sheet, as CSV or Excel")
    parser.value("--turns", "N", "each game's turns, in all", nargs="+", type=values.number)
    parser.value("--minutes", "M", "each game's minutes", nargs="+", type=float)
    _rule_arguments(parser)
    _playing_arguments(parser)

    parser = command("report", "study some rules, and write the findings as one page")
    _rule_arguments(parser)
    parser.names("--strategies", "each fills a table in turn (default: family, or else greedy)")
    _across(parser)
    parser.add_argument("--size", help="tiny, quick (the default) or full")
    _seed(parser, "1")
    _threads(parser)
    parser.value("--out", "FILE", "the page (default: report.html)", default="report.html")
    parser.flag("--overwrite", "replace FILE even if it is not a report")


def _rack_commands(command: Callable[[str, str], _Parser]) -> None:
    parser = command("solve", "find the best play for a rack and a table")
    parser.value("rack", "RACK", f"tiles, as in R6 B7 J ({_TILES})", nargs="+")
    _position_arguments(parser)
    parser.value("--objective", "AIM", "most tiles (the default), or most points", default="tiles")
    parser.number("--sets", "N", "take at most so many sets apart")
    parser.number("--tiles", "N", "lay at most so many tiles")
    parser.value("--miss", "P", "the chance of stopping short at each further set", type=float)
    parser.value("--blind", "P", "the chance of overlooking each number tile", type=float)
    parser.value("--without", "NAMES", "techniques not to use, as in split_run,free_joker")
    parser.number("--seed", "S", "for --miss and --blind")
    _rule_arguments(parser)

    parser = command("advise", "rank the moves of a position by their chance of winning")
    parser.value("rack", "RACK", f"tiles, as in R6 B7 J ({_TILES})", nargs="*")
    parser.value("--record", "FILE", "instead of a position: the game so far, written down")
    _position_arguments(parser)
    sizes = "the sizes of the other racks, from the next player on"
    parser.value("--rival-tiles", "N,N,...", sizes, type=values.words)
    openers = "who has opened; by default those who hold fewer tiles than were dealt"
    parser.value("--rivals-opened", "YES,NO,...", openers, type=values.flags)
    parser.number("--passes", "N", "how many have just passed in a row")
    parser.add_argument("--aim", help="wins (the default) or score")
    _playout_arguments(parser)
    _rule_arguments(parser)

    parser = command("review", "find what you overlooked in a game that you wrote down")
    parser.value("file", "FILE", "a game record, in plain text")
    parser.value("--earlier", "FILE", "your other records, to tell your level", nargs="+")
    _playout_arguments(parser)

    parser = command("puzzles", "find positions to practise on, with their answers")
    parser.value("count", "N", "how many (default: 10)", nargs="?", type=values.number)
    parser.value("--technique", "NAME", "what each one needs, as in split_run")
    parser.number("--sets", "N", "how many sets it takes apart, from 0 to 4")
    parser.value("--no-play", "P", "the chance that a puzzle has no play", type=float)
    parser.value("--record", "FILE", "instead, the plays overlooked in a game written down")
    _seed(parser)
    parser.value("--out", "FILE", "write a sheet to print, such as puzzles.html")
    parser.flag("--overwrite", "replace FILE if it exists")
    _rule_arguments(parser)

    parser = command("odds", "count the exact chance of being able to open")
    parser.value("rack", "RACK", f"tiles ({_TILES}); default: a random rack", nargs="*")
    parser.repeated("--seen", "TILES", "tiles not in the pool")
    parser.number("--draws", "N", "look N draws ahead (default with a RACK: 10)")
    parser.number("--effort", "E", "allow E times the time and memory, up to 20", default=1)
    _rule_arguments(parser)

    parser = command("okey", "rate a hand of Okey or Okey 101, and find its discard")
    parser.value("tiles", "TILES", f"the hand ({_TILES}, F false joker)", nargs="+")
    parser.value("--indicator", "TILE", "the face-up tile, which fixes the okey")
    parser.value("--okey", "TILE", "the wild tile, instead of the indicator")
    parser.repeated("--seen", "TILES", "tiles not in the stock")
    parser.repeated("--table", "TABLE", "in okey101: the sets and pairs laid so far")
    for name, how in (("--opened", "sets"), ("--opened-pairs", "pairs")):
        meaning = f"in okey101: you opened with {how}"
        parser.add_argument(name, dest="opened", action="store_const", const=how, help=meaning)
    _rule_arguments(parser, "okey")

    parser = command("dice", "find the best reroll, or the dice game's exact odds")
    parser.value("roll", "ROLL", f"nine faces ({_TILES}); without them, the odds", nargs="*")
    parser.number("--rerolls", "N", "with a ROLL: how many are left (default: 2)")
    parser.value("--strategy", "NAME", "without a ROLL: whose odds (default: expert)")
    _rule_arguments(parser, "dice")


def _installation_commands(command: Callable[[str, str], _Parser]) -> None:
    parser = command("compile", "compile ahead, so that no first use has to wait")
    parser.value("presets", "PRESET", "those to prepare (default: all)", nargs="*")
    _threads(parser)

    parser = command("notebooks", "copy the notebooks and their data to a folder")
    meaning = "where to put them, never replacing a file (default: rummisim-notebooks)"
    parser.value("folder", "DIR", meaning, nargs="?", default="rummisim-notebooks")


def _position_arguments(parser: _Parser) -> None:
    parser.repeated("--table", "TABLE", 'sets in quotes, as in "R3-5, K7 O7 R7"')
    parser.repeated("--river", "TILES", "the river, from left to right")
    parser.denial("--unopened", "opened", "you have not opened yet")


def _playout_arguments(parser: _Parser) -> None:
    parser.names("--rivals", "one strategy for all, or one each (default: the record's, or family)")
    parser.value("--player", "NAME", "your own strategy; moves beyond its limits are left out")
    parser.number("--deals", "N", "the most imagined deals for a turn")
    _seed(parser)
    _json(parser)


def _rule_arguments(parser: _Parser, preset: str = "standard") -> None:
    choices = f"a rules file ending in .toml, or one of {', '.join(PRESETS)} (default: {preset})"
    parser.add_argument("--preset", default=preset, metavar="NAME", help=choices)
    change = "change a rule, as in players=2 or 'hands=[]'; may be repeated"
    parser.repeated("--set", "FIELD=VALUE", change, type=values.switch)


def _playing_arguments(parser: _Parser) -> None:
    _seed(parser)
    _threads(parser)
    _json(parser)


def _batch_arguments(parser: _Parser) -> None:
    _playing_arguments(parser)
    parser.value("--out", "PATH", "stream to this folder; repeat to resume or extend the run")
    parser.flag("--overwrite", "replace a different run saved at PATH")
    parser.flag("--record-turns", "also save a row per turn")
    parser.flag("--record-tiles", "also save a row per tile that reached a rack")
    parser.flag("--record-moves", "also save each move, and what was possible")
    parser.flag("--summary-only", "keep totals instead of rows")
    parser.flag("--dry-run", "only estimate the time and the disk space")
    parser.value("--scheduler", "ADDRESS", "play on the workers of this Dask scheduler")
    parser.value("--shard", "I/N", "play only part I of N, for a job array", type=values.shard)


def _saved_arguments(parser: _Parser) -> None:
    parser.value("path", "PATH", "a folder written by --out")
    parser.flag("--partial", "read a run that is unfinished")


def _across(parser: _Parser, more: str = "") -> None:
    meaning = f"repeat at a table of each of these players, or else of each plausible one{more}"
    parser.value("--across", "A,B,...", meaning, type=values.names, nargs="?", const=True)


def _seed(parser: _Parser, default: str = "a new one, which is printed") -> None:
    parser.number("--seed", "S", f"fixes the deals (default: {default})")


def _threads(parser: _Parser) -> None:
    parser.number("--threads", "T", "how many cores to use (default: all)")


def _json(parser: _Parser) -> None:
    parser.add_argument("--json", dest="as_json", action="store_true", help="print only JSON")
