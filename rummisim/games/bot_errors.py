"""Saying where and how a player went wrong, in any kind of game."""

from rummisim.games.run_settings import Settings


class BotError(ValueError):
    """A player made an illegal move or raised an exception."""


def bot_error(settings: Settings, game: int, turn: int, seat: int, cause: object) -> BotError:
    """Return the error for a cause, which is an exception or its text. Turns count from 1."""
    kind = "" if isinstance(cause, ValueError | str) else f"{type(cause).__name__}: "
    player = settings.labels(int(game))[seat]
    return BotError(
        f"game {game}, seed {settings.seed}, turn {turn}, seat {seat} ({player}): {kind}{cause}"
    )
