"""`for` loops over the bits of a word, which compile to what a `while` loop would."""

from collections.abc import Callable, Iterator
from typing import Any, cast

from numba.core import cgutils, types
from numba.core.imputils import RefType, iternext_impl
from numba.core.types.common import SimpleIteratorType
from numba.core.types.misc import EphemeralPointer
from numba.extending import intrinsic, lower_builtin, models, register_model


class _Loop(SimpleIteratorType):
    """Holds a word, and what is left of it."""


@register_model(_Loop)
class _LoopModel(models.StructModel):  # type: ignore[misc]
    def __init__(self, manager: Any, loop: _Loop) -> None:
        members = [("word", types.int64), ("rest", EphemeralPointer(types.int64))]
        super().__init__(manager, loop, members)


_BITS, _SUBSETS = _Loop("bits", types.int64), _Loop("subsets", types.int64)


@lower_builtin("iternext", _Loop)  # type: ignore[untyped-decorator]
@iternext_impl(RefType.UNTRACKED)  # type: ignore[untyped-decorator]
def _next(context: Any, builder: Any, signature: Any, args: Any, result: Any) -> None:
    loop = context.make_helper(builder, signature.args[0], args[0])
    rest = builder.load(loop.rest)
    zero, less = rest.type(0), builder.sub(rest, rest.type(1))
    if signature.args[0] == _BITS:
        result.set_valid(builder.icmp_signed("!=", rest, zero))
        result.yield_(builder.cttz(rest, cgutils.false_bit))
        builder.store(builder.and_(less, rest), loop.rest)
    else:  # -1 follows the empty subset, and ends the loop
        result.set_valid(builder.icmp_signed(">=", rest, zero))
        result.yield_(rest)
        is_last = builder.icmp_signed("==", rest, zero)
        builder.store(builder.select(is_last, less, builder.and_(less, loop.word)), loop.rest)


def _starter(kind: _Loop) -> Callable[[int], Iterator[int]]:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        loop = context.make_helper(builder, kind)
        loop.word, loop.rest = args[0], cgutils.alloca_once_value(builder, args[0])
        return loop._getvalue()

    return cast(Any, intrinsic(lambda context, word: (kind(types.int64), emit)))  # type: ignore[no-any-return]


bits_of = _starter(_BITS)  # the places of a word's bits, from the lowest
subsets_of = _starter(_SUBSETS)  # of a word that is not negative, from the whole down to 0
