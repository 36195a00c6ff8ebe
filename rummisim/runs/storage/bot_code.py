"""Checksums of users' bots, by which a run that is taken up again notices that one has changed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import pandas as pd

from rummisim._base.descriptions import Describer, digest
from rummisim.games.run_settings import Settings
from rummisim.games.strategies import Bot

BotCode = dict[str, str]  # by the bot's label

# A bot with a memory changes what it reads by playing, and is the same bot for all that.
_GREW_FROM: dict[str, str] = {}


class _Lenient(Describer):
    def refuse(self, reason: str, value: object = None) -> object:
        return value.to_csv() if isinstance(value, pd.DataFrame | pd.Series) else reason


def bot_code(runs: Iterable[Settings]) -> BotCode:
    """Return a checksum of each bot's code and of the values that it reads."""
    return {label: _GREW_FROM.get(now, now) for label, now in _checksums(runs).items()}


@contextmanager
def playing(runs: list[Settings]) -> Iterator[BotCode]:
    """Yield the bots' checksums, which they keep whatever they remember of these games."""
    before = bot_code(runs)
    try:
        yield before
    finally:
        after = _checksums(runs)
        _GREW_FROM.update({after[bot]: was for bot, was in before.items() if after[bot] != was})


def _checksums(runs: Iterable[Settings]) -> BotCode:
    bots = {str(each): each for run in runs for each in run.lineup if isinstance(each, Bot)}
    found = {}
    for label, bot in bots.items():
        try:
            found[label] = digest(_Lenient().describe(bot.function))
        except RecursionError:
            found[label] = "too deep"
    return found
