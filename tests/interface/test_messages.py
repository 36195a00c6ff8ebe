"""An error quotes only the start of a long input."""

import pytest

import rummisim as rs

LONG = "x" * 10**6


@pytest.mark.parametrize(
    "call",
    [
        lambda value: rs.Rules(players=value),
        lambda value: rs.Rules(wrap=value),
        lambda value: rs.Strategy("family", miss=value),
        lambda value: rs.simulate(1, strategies=value),
        lambda value: rs.simulate(1, rules=value),
        rs.Record.read,
        rs.is_set,
        rs.load,
        rs.ratings,
    ],
)
def test_a_message_is_short(call):
    for value in (LONG, [[LONG]], f"family({LONG}", f"{LONG}.toml"):
        with pytest.raises(ValueError) as error:
            call(value)
        assert len(str(error.value)) < 600
