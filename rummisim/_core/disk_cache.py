"""Folders in the user's cache directory, for whatever is slow to make and can be made again.

A folder is named by a hash of all that its contents depend on, so nothing in it goes stale. A file
appears whole or not at all, and carries a checksum. One that cannot be read, trusted or written is
passed over, and the caller makes its contents again.
"""

import contextlib
import hashlib
import os
import shutil
import time
import uuid
from pathlib import Path

from platformdirs import user_cache_dir

UNUSED_FOR = 30 * 24 * 3600  # seconds, after which a folder is removed
_CHECKSUM_BYTES = 32
_DIGEST_LENGTH = 16


def digest(*parts: str | bytes) -> str:
    """Return a short name for some texts."""
    whole = hashlib.sha256()
    for part in parts:
        whole.update(hashlib.sha256(part.encode() if isinstance(part, str) else part).digest())
    return whole.hexdigest()[:_DIGEST_LENGTH]


class CacheFolder:
    """The folder of one `kind` and `identity`, which must be a `digest`.

    Writing removes the folders of this kind that are long unused, or beyond the `most` latest.
    """

    def __init__(
        self, kind: str, identity: str, *, root: str = "", most: int | None = None
    ) -> None:
        self.path = Path(root or user_cache_dir("rummisim")) / f"{kind}-{identity}"
        self._pattern, self._most = f"{kind}-{'[0-9a-f]' * _DIGEST_LENGTH}", most

    def read(self, name: str) -> bytes | None:
        try:
            with (self.path / name).open("rb") as file:
                checksum, content = file.read(_CHECKSUM_BYTES), file.read()
        except OSError:
            return None
        if checksum != _checksum(name, content):
            return None
        with contextlib.suppress(OSError):
            os.utime(self.path)  # marks the folder as in use
        return content

    def write(self, name: str, content: bytes) -> bool:
        """Keep a file, and say whether that worked."""
        draft = self.path / f"{uuid.uuid4().hex}.partial"
        try:
            self._prune()  # first, since it may free a full disk
            self.path.mkdir(parents=True, exist_ok=True)
            with draft.open("wb") as file:
                file.writelines((_checksum(name, content), content))
            draft.replace(self.path / name)
        except OSError:
            with contextlib.suppress(OSError):
                draft.unlink()
            return False
        return True

    def is_writable(self) -> bool:
        return self.write("trial", b"")

    def _prune(self) -> None:
        used = {}
        for other in self.path.parent.glob(self._pattern):
            with contextlib.suppress(OSError):  # another process may be removing it
                used[other] = other.stat().st_mtime
        used.pop(self.path, None)
        for place, other in enumerate(sorted(used, key=used.__getitem__, reverse=True), 1):
            is_surplus = self._most is not None and place >= self._most
            if is_surplus or time.time() - used[other] > UNUSED_FOR:
                shutil.rmtree(other, ignore_errors=True)


def _checksum(name: str, content: bytes) -> bytes:
    whole = hashlib.sha256(name.encode())
    whole.update(content)
    return whole.digest()
