"""Drawing from a random stream in Python."""

from rummisim._core.compiler.jit import entry_point
from rummisim._core.randomness import Random, uniform


@entry_point
def next_random(random: Random) -> float:
    return uniform(random)
