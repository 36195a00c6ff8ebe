import io
import itertools
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from rummisim.studies import _validation as study
from rummisim.studies._agreement import against_exact, beside, read_references
from rummisim.studies._parts import Setup

REFERENCES = Path(__file__).parents[2] / "data" / "reference" / "values.csv"


def verdict(reference, value, half_width=None):
    theirs = read_references(io.StringIO(f"check,kind,value,n,margin\nx,{reference}"))
    ours = {"check": "x", "method": "exact", "value": value}
    if half_width:
        ours |= {"method": "simulated", "low": value - half_width, "high": value + half_width}
    return beside(pd.DataFrame([ours]).assign(n=100), theirs)["verdict"].item()


@pytest.mark.parametrize(
    ("reference", "ours", "expected"),
    [
        ("exact,10232524,,", [10232524], "same digits"),
        ("exact,10232524,,", [10232525], "different"),
        ("exact,8.55e-7,,", [8.554e-7], "same digits"),
        ("exact,8.55e-7,,", [8.556e-7], "different"),
        ("share,0.5000,10000,", [0.509], "within noise"),
        ("share,0.5000,10000,", [0.511], "beyond noise"),
        ("mean,10.000,,0.4", [10.49, 0.3], "within noise"),
        ("mean,10.000,,0.4", [10.51, 0.3], "beyond noise"),
        ("mean,10.000,25,", [12.2, 1], "within noise"),
        ("mean,10.000,25,", [12.3, 1], "beyond noise"),
    ],
)
def test_the_verdict_turns_where_the_precision_ends(reference, ours, expected):
    assert verdict(reference, *ours) == expected


def test_a_reference_that_nothing_answers_is_an_error():
    with pytest.raises(ValueError, match="nothing was computed"):
        beside(pd.DataFrame({"check": ["x"]}), read_references(REFERENCES))


def test_the_exact_references_come_out_of_the_study():
    setup = Setup(rules=None, strategies=(), seed=1, share=0.001)
    ours = pd.concat([study.openings(setup), study.hands(setup)])
    found = beside(ours, read_references(REFERENCES).query("kind == 'exact'"))
    assert set(found["verdict"]) == {"same digits"}


def test_a_miss_is_measured_on_its_own_side():
    table = pd.DataFrame(
        {"key": 1, "method": ["simulated", "exact"], "value": [5, 9], "low": 4, "high": 7}
    )
    assert against_exact(table, ["key"])["miss"].item() == -2


def test_multisets_match_a_listing():
    hands = [sum(hand) for hand in itertools.product(range(3), repeat=5)]
    assert [study.multisets(size, 5, 2) for size in range(11)] == list(np.bincount(hands))
