"""What a release showed its users still works."""

import inspect
from operator import attrgetter

import pytest

import rummisim as rs
from tests.interface.surface import ROOT, commands

SHOWN = [
    line.split() for line in (ROOT / "tests/fixtures/shown-names.txt").read_text().splitlines()
]


def test_the_names_are_there_and_take_their_keywords():
    for name, *keywords in (line for line in SHOWN if line[0] not in "#$"):
        value = attrgetter(name)(rs)
        if keywords:
            assert set(keywords) <= set(inspect.signature(value).parameters), name


def test_the_commands_are_there_and_take_their_flags():
    arguments = commands()
    for _, name, *flags in (line for line in SHOWN if line[0] == "$"):
        assert set(flags) <= {flag for each in arguments[name] for flag in each.option_strings}


@pytest.mark.parametrize(
    "name", ["dice", "environment", "estimates", "metrics", "odds", "plots", "rules", "studies"]
)
def test_a_module_needs_no_import_of_its_own(name, monkeypatch):
    monkeypatch.delitem(vars(rs), name, raising=False)  # as after a plain import
    assert getattr(rs, name).__name__ == f"rummisim.{name}"
