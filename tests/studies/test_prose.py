import pandas as pd
import pytest

import rummisim as rs
from tests.studies.prose import Claims, normalised, prose_of


def problems(text, *evidence, quotation=None):
    claims = Claims(normalised(text))
    claims.says(quotation or text, *evidence)
    return claims.problems()


@pytest.mark.parametrize(
    ("text", "right", "wrong"),
    [
        ("turns 22 wins in 100 into 29", [0.2249, 0.286], [0.2249, 0.284]),
        ("lasts **32.7** turns", [32.66], [32.64]),
        ("blocks 0% of games", [0.004], [0.3]),
        ("adds 6.8 percentage points", [0.068], [6.8]),
        ("from 22-29%", [0.22, 0.29], [0.22, -0.29]),
        ("scores −14 points", [-14.2], [14.2]),
        ("about 40 minutes", [43], [46]),
        ("40 minutes", [40.4], [41]),
        ("about 100 turns", [108], [140]),
        ("under 3 games in 100", [0.02], [0.031]),
        ("by less than 2 points", [0.015], [0.05]),
        ("no more than 5 turns", [4], [6]),
        ("more than 1,200 games", [1300], [1100]),
        ("one game in five", [0.21], [0.25]),
        ("about one deal in 1.2 million", [8.55e-7], [2.7e-7]),
        ("three wins out of four", [0.76], [0.5]),
        ("a million games", [1e6], [2e5]),
        ("half a million games", [5e5], [1e6]),
        ("twenty-five turns", [25], [20]),
        ("half of them, or two thirds", [0.48, 0.66], [0.48, 0.5]),
        ("twice as long", [2.1], [1.5]),
        ("it helps", [True], [False]),
        ("is 3", [3], [float("nan")]),
    ],
)
def test_a_value_must_round_to_what_is_written(text, right, wrong):
    assert problems(text, *right) == []
    assert len(problems(text, *wrong)) == 1


def test_evidence_may_be_estimates_or_rows():
    rows = pd.DataFrame({"arm": ["a", "b"], "value": [2.0, 3.0]})
    assert problems("1, 2, 3 and 2", rs.Estimate(1.0, 0, 2, 9), rows, rows.iloc[0]) == []


def test_what_is_unchecked_misquoted_or_unsupported_is_reported():
    assert "No check for 'seven'" in problems("is 5 or seven", 5, quotation="is 5")[0]
    assert "not in the prose" in problems("is 5.5", 5, quotation="is 5")[0]
    assert "got 1 values" in problems("5 or 7", 5)[0]
    assert "no evidence" in problems("it helps")[0]


def test_titles_are_prose_but_code_links_and_tiles_are_not():
    text = "## 2. Racks\n1. One [rack](01-a.ipynb) has R10 and `jokers=4` in seat 0, of 14 tiles."
    cells = [
        {"cell_type": "markdown", "source": text},
        {"cell_type": "code", "source": "plot(500, title='Wins 29')"},
    ]
    claims = Claims(prose_of(cells))
    claims.given("14 tiles")
    assert [problem[:17] for problem in claims.problems()] == ["No check for '29'"]
