"""A Sphinx extension that fills the pages' placeholders with text whose one home is elsewhere."""

import argparse
import re
from pathlib import Path

from sphinx.application import Sphinx

from rummisim import cli

README = Path(__file__).parents[1] / "README.md"


def findings() -> str:
    """Return the README's section of findings, with links that work from this folder."""
    sections = re.split(r"^(?=## )", README.read_text(encoding="utf-8"), flags=re.MULTILINE)
    (section,) = (each for each in sections if re.match(r"## .*finding", each, re.IGNORECASE))
    return re.sub(r"\]\((?!https?:)", "](../", section)


def commands() -> str:
    """Return a section for each command, from its parser."""
    (listed,) = (each for each in cli._parser()._actions if each.dest == "command")
    return "\n".join(_command(name, parser) for name, parser in listed.choices.items())


def _command(name: str, parser: argparse.ArgumentParser) -> str:
    lines = [f"### rummisim {name}", "", parser.description, ""]
    for action in parser._actions:
        if action.dest != "help":
            value = "" if action.nargs == 0 else action.metavar or action.dest.upper()
            usage = " ".join([*action.option_strings, value]).strip()
            needed = " (required)" if action.option_strings and action.required else ""
            lines += [f"`{usage}`{needed}", f": {action.help}", ""]
    return "\n".join(lines)


def _fill(app: Sphinx, page: str, source: list[str]) -> None:
    for placeholder, text, home in (
        ("<!-- the README's findings -->", findings, README),
        ("<!-- the commands -->", commands, cli.__file__),
    ):
        if placeholder in source[0]:
            app.env.note_dependency(home)
            source[0] = source[0].replace(placeholder, text())


def setup(app: Sphinx) -> None:
    app.connect("source-read", _fill)
