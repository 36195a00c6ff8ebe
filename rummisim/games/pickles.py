"""Pickling a position, whose bytes mean something only to the kernels that wrote them."""

import zlib
from collections.abc import Callable
from functools import cache
from typing import Any, ClassVar

import numpy as np


class PackedPosition:
    """A position that holds the bytes of a `STATE` record. Its `_arguments` make it again."""

    STATE: ClassVar[np.dtype[Any]]
    _arguments: tuple[Any, ...]

    def __reduce__(self) -> tuple[Callable[..., Any], tuple[Any, ...]]:
        return _unpickled, (type(self), _layout_of(self.STATE), *self._arguments)


@cache
def _layout_of(state: np.dtype[Any]) -> int:
    return zlib.crc32(str(state).encode())


def _unpickled(kind: Any, layout: int, *arguments: Any) -> Any:
    if layout != _layout_of(kind.STATE):
        raise ValueError(
            "this game was pickled by another version of rummisim; load it with that version"
        )
    return kind(*arguments)
