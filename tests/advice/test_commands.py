"""The commands `advise` and `review` give what the functions do."""

import json
from pathlib import Path

import pytest

import rummisim as rs
from rummisim.cli import main

KITCHEN = str(Path(__file__).parents[1] / "fixtures" / "record-1" / "kitchen.txt")
QUICK = ["--deals=16", "--seed=1"]


@pytest.mark.slow
def test_advise(capsys):
    position = ["R6", "K1", "--table=R3-5", "--rival-tiles=5,9", "--rivals-opened=yes,no"]
    assert main(["advise", *position, "--rivals=club", "--json", *QUICK]) == 0
    advice = rs.advise(
        "R6 K1",
        table="R3-5",
        rival_tiles=[5, 9],
        rivals_opened=[True, False],
        rivals="club",
        deals=16,
        seed=1,
    )
    assert json.loads(capsys.readouterr().out)["options"] == advice.options.to_dict("records")


@pytest.mark.slow
def test_a_record_is_advised_on_and_reviewed(capsys):
    assert main(["advise", "--record", KITCHEN, *QUICK]) == 0
    assert str(rs.advise(rs.Record.read(KITCHEN), deals=16, seed=1)) in capsys.readouterr().out
    assert main(["review", KITCHEN, "--json", *QUICK]) == 0
    assert [row["turn"] for row in json.loads(capsys.readouterr().out)["turns"]] == [2, 5, 8]


def test_a_position_is_given_once(capsys):
    assert main(["advise"]) == main(["advise", "--record", KITCHEN, "--unopened"]) == 2
    assert "leave out opened" in capsys.readouterr().err
