"""Keeping what is worked out from a set of rules."""

from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import TypeVar

_Rules = TypeVar("_Rules", bound=Hashable)
_Value = TypeVar("_Value")


def per_rules(make: Callable[[_Rules], _Value]) -> Callable[[_Rules], _Value]:
    """Cache a function of the rules. The latest is known by identity, since hashing is slow."""
    cached = lru_cache(maxsize=16)(make)
    latest: tuple[_Rules, _Value] | None = None

    def look_up(rules: _Rules) -> _Value:
        nonlocal latest
        known = latest  # read once, since another thread may replace it
        if known is None or known[0] is not rules:
            known = latest = rules, cached(rules)
        return known[1]

    return look_up
