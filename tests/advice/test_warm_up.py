"""A first `advise` compiles its parts side by side."""

import pytest

import rummisim as rs
from rummisim.games.rummikub import warm_up


@pytest.mark.slow
def test_the_parts_compiled_ahead_are_the_ones_that_advice_uses(monkeypatch):
    parts = []
    monkeypatch.setattr(warm_up, "is_cold", lambda kernel: True)
    monkeypatch.setattr(warm_up, "compile_ahead", parts.extend)
    rs.advise("R6 B7 K1 K2 J", table="R3-5, K7 O7 R7", rival_tiles=[5, 9, 12], deals=8, seed=1)
    assert len(parts) > 10
    assert [kernel for kernel, signature in parts if signature not in kernel.overloads] == []
