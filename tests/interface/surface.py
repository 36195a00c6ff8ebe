"""Ways to walk the package's public names, their members and the commands."""

import dataclasses
import inspect
from functools import cached_property
from pathlib import Path

import rummisim
from rummisim import cli

PACKAGE = Path(rummisim.__file__).parent
ROOT = Path(__file__).parents[2]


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
    """Return the arguments of each command, by its name."""
    (listed,) = (action for action in cli._parser()._actions if action.dest == "command")
    return {name: parser._actions for name, parser in listed.choices.items()}
