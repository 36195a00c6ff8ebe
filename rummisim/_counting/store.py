"""Keeps finished counts: all of them in memory, and the slow ones on disk.

The folder is named by a hash of the counting code, so a count never outlives the code that made
it. Each file carries a checksum. A file that cannot be read, trusted or written is passed over.
"""

import contextlib
import hashlib
import json
from functools import cache
from pathlib import Path
from typing import Any

from platformdirs import user_cache_dir

from rummisim._files import write_whole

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
    if not on_disk:
        return
    body = json.dumps(counts)
    with contextlib.suppress(OSError):
        write_whole(_path(question), f"{_digest(question + body)}\n{body}".encode())


def _read(question: str) -> Counts | None:
    try:
        checksum, _, body = _path(question).read_text(encoding="ascii").partition("\n")
        return json.loads(body) if checksum == _digest(question + body) else None
    except (OSError, ValueError):
        return None


def _path(question: str) -> Path:
    return Path(user_cache_dir("rummisim")) / f"counts-{_code_digest()}" / _digest(question)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


@cache
def _code_digest() -> str:
    package = Path(__file__).parent.parent
    patterns = "_counting/*.py", "_core/counting/*.py", "sets.py"
    sources = sorted(path for pattern in patterns for path in package.glob(pattern))
    return _digest("".join(path.read_text(encoding="utf-8") for path in sources))
