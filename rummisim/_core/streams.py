"""Drawing from a random stream in Python."""

from rummisim._core.compiler.jit import Record, entry_point
from rummisim._core.randomness import uniform


@entry_point
def next_random(random: Record) -> float:
    return uniform(random)
