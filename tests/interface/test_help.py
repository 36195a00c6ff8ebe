"""help() explains every public name and parameter."""

import inspect
import re

import rummisim as rs
from tests.interface.surface import PACKAGE, commands, is_property, members_of, signature_of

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


def test_every_argument_of_a_command_is_explained():
    bare = [
        (name, each.dest) for name, found in commands().items() for each in found if not each.help
    ]
    assert bare == []
