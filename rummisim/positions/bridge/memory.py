"""Memory for kernels, which cannot allocate their own."""

import mmap
import weakref
from collections.abc import Callable
from typing import Any

import numpy as np

from rummisim._core import rules as core_rules
from rummisim._core.compiler.jit import Record, address_of
from rummisim._core.solvers.question import SOLVER
from rummisim.rules import Rules

Kernel = Callable[[Record, Record], None]  # given the record that it serves, and its own memory


def new_records(dtype: np.dtype[Any], count: int = 1) -> Any:
    """Allocate zeroed records, in pages that cost nothing until they are touched.

    Most of a solver is room for rare positions. numpy would ask for huge pages and fill them.
    """
    return np.frombuffer(mmap.mmap(-1, count * dtype.itemsize, access=mmap.ACCESS_COPY), dtype)


def pack_rules(record: Record, rules: Rules) -> None:
    for name in core_rules.NUMBERS:
        number = getattr(rules, name)
        record[name] = core_rules.NONE_AS[name] if number is None else number
    for name, codes in core_rules.CHOICES.items():
        record[name] = codes[getattr(rules, name)]
    record["keeps_layout"] = keeps_layout(rules)


def keeps_layout(rules: Rules) -> bool:
    """Say whether the solver must see the table as it lies, and not just its tiles."""
    return rules.grid or rules.joker_rule != "free" or rules.max_disturbed is not None


def install(
    link: Record, kernel: Kernel, memory: np.dtype[Any], serves: np.dtype[Any] = SOLVER
) -> Record:
    """Point a link at a kernel, and return its working memory, which lives as long as the link."""
    link["address"] = address_of(kernel, serves, memory)
    records = new_records(memory)
    link["memory"] = records.ctypes.data
    owner = link
    while isinstance(owner.base, np.ndarray | np.void):
        owner = owner.base
    weakref.finalize(owner, len, records).atexit = False
    return records[0]
