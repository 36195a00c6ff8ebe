"""How a function becomes an experiment that `rummisim.cache` can keep, and says what it used.

It imports nothing of the cache, which stands above the functions that it serves.
"""

import functools
from collections.abc import Callable
from typing import Any, Literal, ParamSpec, Protocol, TypeVar, cast

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")
Used = Literal["player", "preset", "path", "fresh seed", "games"]


class ResultCache(Protocol):
    def _call(
        self, function: Callable[..., Any], args: tuple[Any, ...], options: dict[str, Any]
    ) -> Any:
        """Return the function's result, from the cache if it is there."""


class Witness(Protocol):
    def note(self, kind: Used, what: Any) -> None: ...


active: ResultCache | None = None
witnesses: list[Witness] = []  # one for each experiment that is playing for the cache


def note(kind: Used, what: object = None) -> None:
    """Tell the cache of something that a result may depend on, at the moment of its use."""
    for witness in witnesses[:]:  # another thread may leave meanwhile
        witness.note(kind, what)


def experiment(function: Callable[Parameters, Result]) -> Callable[Parameters, Result]:
    """Send calls through the active cache, if there is one.

    The result must follow from the arguments, apart from `threads`, `progress` and `executor`. It
    may hold numbers, text, containers, tables and this package's dataclasses.
    """

    @functools.wraps(function)
    def through_cache(*args: Parameters.args, **options: Parameters.kwargs) -> Result:
        if active is None:
            return function(*args, **options)
        return cast(Result, active._call(function, args, options))

    return through_cache
