"""Keeps finished counts: all of them in memory, and the slow ones on disk."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from rummisim._core.disk_cache import CacheFolder, digest

Counts = list[list[Any]]  # columns of numbers, indexed by tiles drawn

_MEMORY: dict[str, Counts] = {}


def recall(question: str, draws: int) -> Counts | None:
    """Return the kept counts, if they go as far as `draws`."""
    for look_up in (_MEMORY.get, _read):
        counts = look_up(question)
        if counts is not None and len(counts[0]) > draws:
            _MEMORY[question] = counts
            return counts
    return None


def keep(question: str, counts: Counts, *, on_disk: bool) -> None:
    _MEMORY[question] = counts
    if on_disk:
        _folder().write(digest(question), json.dumps(counts).encode())


def _read(question: str) -> Counts | None:
    content = _folder().read(digest(question))
    return None if content is None else json.loads(content)


def _folder() -> CacheFolder:
    return CacheFolder("counts", _code_digest())


@cache
def _code_digest() -> str:
    package = Path(__file__).parents[1]
    folders = package / "odds", package / "_core" / "counting"
    sources = [path for folder in folders for path in folder.iterdir() if path.suffix == ".py"]
    sources = sorted([*sources, package / "rules" / "sets.py"])
    return digest(*(path.read_bytes() for path in sources))
