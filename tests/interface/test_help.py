"""help() explains every public name and parameter, and the manual lists every one of them."""

import inspect
import re
from pathlib import Path

import rummisim as rs
from tests.interface.surface import (
    PACKAGE,
    commands,
    flags_of,
    is_property,
    members_of,
    signature_of,
)

DOCS = Path(__file__).parents[2] / "docs"
# A file of the checkout that the wheel leaves out.
UNSHIPPED = re.compile(r"\b(?:docs|tests|benchmarks|tuning|examples)/\w+|\b\w+\.md\b")


def exported(module):
    for name in module.__all__:
        value = getattr(module, name)
        if inspect.ismodule(value):
            yield from exported(value)
        elif inspect.isclass(value) or inspect.isroutine(value):
            yield f"{module.__name__}.{name}", value


def with_members():
    for path, value in exported(rs):
        yield path, value
        for name in members_of(value) if inspect.isclass(value) else ():
            if is_property(value, name) or inspect.isroutine(getattr(value, name, None)):
                yield f"{path}.{name}", getattr(value, name)


def entries(docstring):
    """Return the names that head an indented explanation, as in a numpy-style docstring."""
    heads = re.findall(r"^([*\w]+(?:, [*\w]+)*)(?: :.*)?\n {4}\S", docstring, re.MULTILINE)
    return {name.lstrip("*") for head in heads for name in head.split(", ")}


def unexplained(value):
    docstring = inspect.getdoc(value) or ""
    is_error = inspect.isclass(value) and issubclass(value, Exception)  # caught, and never made
    signature = None if is_error else signature_of(value)
    names = [name for name in signature.parameters if name[0] != "_"] if signature else []
    missing = [name for name in names if name not in {"self", *entries(docstring)}]
    return missing if docstring else ["its purpose", *missing]


def test_every_parameter_is_explained():
    assert {path: names for path, value in with_members() if (names := unexplained(value))} == {}


def test_a_parameter_that_is_only_mentioned_is_not_explained():
    assert entries("Uses `a`.\n\nb, c : int\n    Two.\n**d\n    More.\ne : int\n") == set("bcd")


def test_the_source_points_to_no_file_that_the_wheel_leaves_out():
    found = [
        f"{path.relative_to(PACKAGE)}: {pointer}"
        for path in PACKAGE.rglob("*.py")
        for pointer in UNSHIPPED.findall(path.read_text(encoding="utf-8"))
    ]
    assert found == []


def test_the_reference_lists_every_public_name():
    page = (DOCS / "api.md").read_text(encoding="utf-8")
    listed = set(re.findall(r"(?:rummisim|rs)\.(\w+)", page))
    assert set(rs.__all__) - listed == set()


def test_the_page_of_commands_lists_every_command_and_flag():
    page = (DOCS / "cli.md").read_text(encoding="utf-8")
    wanted = {f"rummisim {name}" for name in commands()}
    wanted |= {flag for parser in commands().values() for flag in flags_of(parser)} - {"-h"}
    assert {each for each in wanted if not re.search(rf"{each}(?![\w-])", page)} == set()


def test_the_index_lists_every_page():
    lines = (DOCS / "index.md").read_text(encoding="utf-8").splitlines()
    assert {path.stem for path in DOCS.glob("*.md")} - {"index", *lines} == set()
