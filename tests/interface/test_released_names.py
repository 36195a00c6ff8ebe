"""A program written against a release keeps working: its names, arguments and flags remain."""

import importlib
import inspect
from pathlib import Path

import pytest

from tests.interface.surface import commands, flags_of, members_of

RELEASED = (Path(__file__).parents[1] / "fixtures/released-names.txt").read_text().splitlines()


def narrowed(released, present):
    """Yield each way in which a call that suited the released signature could fail or change.

    A default may become None, which leaves the choice to the function.
    """
    old, new = released.parameters.values(), present.parameters
    kinds = {each.kind for each in new.values()}
    for place, was in enumerate(old):
        now = new.get(was.name)
        if was.kind in (was.VAR_POSITIONAL, was.VAR_KEYWORD):
            if was.kind not in kinds:
                yield f"{was} is gone"
        elif now is None:
            if was.kind != was.KEYWORD_ONLY or was.VAR_KEYWORD not in kinds:
                yield f"{was.name} is gone"
        elif was.kind != was.KEYWORD_ONLY and (
            now.kind == now.KEYWORD_ONLY or list(new).index(was.name) != place
        ):
            yield f"{was.name} has moved"
        elif now.kind == now.POSITIONAL_ONLY != was.kind:
            yield f"{was.name} cannot be named"
        elif was.default is not was.empty and now.default is now.empty:
            yield f"{was.name} has lost its default"
        elif was.default not in (was.empty, ..., now.default) and now.default is not None:
            yield f"{was.name} defaults to {now.default!r}, not {was.default!r}"
    for name, now in new.items():
        is_optional = now.default is not now.empty or now.kind in (
            now.VAR_POSITIONAL,
            now.VAR_KEYWORD,
        )
        if name not in released.parameters and not is_optional:
            yield f"{name} is new and required"


def signature(arguments):
    return inspect.signature(eval(f"lambda {arguments}: None"))


def faults(line):
    path, has_signature, arguments = line.removesuffix(")").partition("(")
    module, _, name = path.partition(":")
    name, _, member = name.partition(".")
    value = getattr(importlib.import_module(module), name, faults)
    if value is faults or (member and member not in members_of(value)):
        return [f"{path} is gone"]
    # Only the engine could make a View, from private arguments. Rules spells out its **switches.
    if not has_signature or path in ("rummisim:View", "rummisim:Rules"):
        return []
    present = inspect.signature(getattr(value, member) if member else value)
    return [f"{path}: {fault}" for fault in narrowed(signature(arguments), present)]


def test_every_released_name_takes_its_released_arguments():
    assert len(RELEASED) > 300
    assert [fault for line in RELEASED if line[0] != "$" for fault in faults(line)] == []


def test_every_released_command_takes_its_released_flags():
    parsers = commands()
    for _, command, *flags in (line.split() for line in RELEASED if line[0] == "$"):
        assert set(flags) <= set(flags_of(parsers[command])), command


@pytest.mark.parametrize(
    ("present", "fault"),
    [
        ("a, b=1, *, c=2, d=3", None),
        ("a, b=1", "c is gone"),
        ("a, *, b=1, c=2", "b has moved"),
        ("a, /, b=1, *, c=2", "a cannot be named"),
        ("a, b, *, c=2", "b has lost its default"),
        ("a, b=5, *, c=2", "b defaults to 5, not 1"),
        ("a, b=1, *, c=2, d", "d is new and required"),
    ],
)
def test_a_narrowed_signature_is_noticed(present, fault):
    found = list(narrowed(signature("a, b=1, *, c=2"), signature(present)))
    assert found == ([fault] if fault else [])
