"""Where the solver stops rather than answer inexactly."""

MAX_FRONT = 1 << 13  # states kept at one number
MAX_CANDIDATES = 1 << 20  # states considered at one number
MAX_LISTED_SETS = 1 << 17
MAX_STEPS = 2_000_000_000  # for one position: a few seconds


class PositionTooLarge(ValueError):
    """The solver would need more time or memory than its limits allow."""

    def __init__(self, message: str = "") -> None:
        super().__init__(
            message
            or "this position is too large to solve exactly; use fewer jokers, copies or colors"
        )
