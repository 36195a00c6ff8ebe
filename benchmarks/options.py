"""The command-line options that the benchmarks share."""

import argparse


def parse_options(
    parser: argparse.ArgumentParser, sections: tuple[str, ...], arguments: list[str] | None
) -> argparse.Namespace:
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help=f"of {', '.join(sections)}; default: all")
    add("--repeats", type=int, default=5, help="timings of each figure (default: 5)")
    add("--scale", type=float, default=1, help="multiplies the work; 0.05 is a quick trial")
    options = parser.parse_args(arguments)
    if unknown := [name for name in options.sections if name not in sections]:
        parser.error(f"unknown section {unknown[0]!r}; the choices are {', '.join(sections)}")
    if options.repeats < 1 or not 0 < options.scale <= 100:
        parser.error("--repeats must be at least 1, and --scale above 0 and at most 100")
    options.sections = options.sections or sections
    return options
