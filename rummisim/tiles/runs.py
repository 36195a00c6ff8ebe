"""Which numbers may follow one another in a run."""

from functools import cache


@cache
def run_numbers(length: int, values: int, wrap: str) -> tuple[tuple[int, ...], ...]:
    """Return the numbers of every stretch of `length` tiles that may lie in a run."""
    if length > values:
        return ()
    last_start = {"none": values - length + 1, "ace_high": values - length + 2, "full": values}
    return tuple(
        tuple((start + step) % values + 1 for step in range(length))
        for start in range(last_start[wrap])
    )
