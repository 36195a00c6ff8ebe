"""What a program can use of the installed rummisim: modules, names, arguments and flags.

Run as a script at a release, it prints the list that later releases are held to:

    python tests/interface/surface.py > tests/fixtures/released-names.txt
"""

import argparse
import ast
import dataclasses
import importlib
import inspect
from functools import cached_property
from pathlib import Path

import rummisim
from rummisim import cli

PACKAGE = Path(rummisim.__file__).parent
PLAIN = (str, int, float, bool, type(None))


def public_modules():
    for path in sorted(PACKAGE.rglob("*.py")):
        parts = path.relative_to(PACKAGE.parent).with_suffix("").parts
        parts = parts[:-1] if parts[-1] == "__init__" else parts
        if not any(part.startswith("_") for part in parts):
            yield importlib.import_module(".".join(parts))


def names_of(module):
    """Return the public names that a module defines, lists in `__all__` or has from rummisim."""
    names = {*getattr(module, "__all__", ()), *(vars(module).keys() & rummisim.__all__)}
    for statement in ast.parse(inspect.getsource(module)).body:
        if isinstance(statement, ast.FunctionDef | ast.ClassDef):
            names.add(statement.name)
        elif isinstance(statement, ast.Assign | ast.AnnAssign):
            for target in getattr(statement, "targets", None) or [statement.target]:
                names |= {node.id for node in ast.walk(target) if isinstance(node, ast.Name)}
    return sorted(name for name in names if not name.startswith("_"))


def members_of(kind):
    """Return the public methods, properties and fields that rummisim gives a class."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith("rummisim")]
    names = {name for base in ours for name in vars(base)}
    if dataclasses.is_dataclass(kind):
        names |= {field.name for field in dataclasses.fields(kind)}
    return sorted(name for name in names if not name.startswith("_"))


def is_property(kind, name):
    return isinstance(inspect.getattr_static(kind, name, None), property | cached_property)


def signature_of(value):
    """Return the signature of one of rummisim's functions or classes, or None for anything else."""
    if not callable(value):
        return None
    if not (getattr(value, "__module__", None) or "").startswith("rummisim"):
        return None
    try:
        return inspect.signature(value)
    except ValueError:  # exceptions have none
        return None


def commands():
    """Return the parser of each command, by name."""
    (listed,) = (
        action
        for action in cli._parser()._actions
        if isinstance(action, argparse._SubParsersAction)
    )
    return dict(listed.choices)


def flags_of(parser):
    return [flag for action in parser._actions for flag in action.option_strings]


def _arguments(value):
    """Return a signature without its types. A default that is no plain value is written `...`."""
    if (signature := signature_of(value)) is None:
        return ""
    parameters = [
        each.replace(
            annotation=each.empty,
            default=each.default
            if isinstance(each.default, PLAIN) or each.default is each.empty
            else ...,
        )
        for each in signature.parameters.values()
    ]
    return str(inspect.Signature(parameters)).replace("Ellipsis", "...")


def _lines():
    seen = set()
    for module in public_modules():
        for name in names_of(module):
            value, path = getattr(module, name), f"{module.__name__}:{name}"
            if id(value) in seen:
                yield path
                continue
            seen.add(id(value))
            yield path + _arguments(value)
            if inspect.isclass(value):
                for member in members_of(value):
                    yield f"{path}.{member}{_arguments(getattr(value, member, None))}"
    for name, parser in commands().items():
        yield " ".join(["$", name, *flags_of(parser)])


if __name__ == "__main__":
    print(*_lines(), sep="\n")
