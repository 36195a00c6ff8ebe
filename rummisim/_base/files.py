"""Paths, and files that appear whole or not at all."""

import os
import re
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

PathLike = str | os.PathLike[str]


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or path == "":
        raise ValueError(f"path must name a folder or a file, got {path!r}")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on "~nobody")


@contextmanager
def reporting(action: str, path: Path, advice: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValueError(f"cannot {action} {path}: {error.strerror or error}{advice}") from error


@contextmanager
def whole_file(path: Path) -> Iterator[BinaryIO]:
    """Write under a hidden name, which pandas and `*.parquet` both pass over, and then rename."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("wb") as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    with whole_file(path) as file:
        file.write(content)


def inert(cell: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    is_formula = isinstance(cell, str) and re.match(r"[\t\r\n]|\s*[=+\-@]", cell)
    return f"'{cell}" if is_formula else cell
