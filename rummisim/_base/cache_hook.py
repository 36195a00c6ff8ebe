"""The one line by which a public function becomes an experiment that `rummisim.cache` can keep.

It imports nothing of the cache, which stands above the functions that it serves.
"""

import functools
from collections.abc import Callable
from typing import Any, ParamSpec, Protocol, TypeVar, cast

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


class ResultCache(Protocol):
    def _call(
        self, function: Callable[..., Any], args: tuple[Any, ...], options: dict[str, Any]
    ) -> Any:
        """Return the function's result, from the cache if it is there."""


active: ResultCache | None = None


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
