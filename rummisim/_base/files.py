"""Paths, reading files as people save them, and writing files whole or not at all."""

import os
import re
import secrets
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import webencodings

from rummisim._base.cache_hook import note
from rummisim._base.checks import flag, quoted, shortened

PathLike = str | os.PathLike[str]
MAX_BYTES = 1 << 20
_LONGEST_PATH = 4096

_MAX_DEPTH = 20
# Strings and comments come first, so that nothing inside them is taken for anything else.
_TOKENS = re.compile(
    r"""(?P<kept>\"{3}.*?\"{3}|'{3}.*?'{3}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|\#[^\n]*)
    | (?P<flag>\b(?:true|false)\b)
    | [“„‘](?P<quoted>[^“”‘’"\n]*)[”“’]
    | (?P<space>[^\S\n])""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


def as_path(path: PathLike) -> Path:
    if not isinstance(path, str | os.PathLike) or not 0 < len(str(path)) <= _LONGEST_PATH:
        raise ValueError(f"path must name a folder or a file, got {quoted(path)}")
    note("path", path)
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on "~nobody")


@contextmanager
def reporting(action: str, path: Path, advice: str = "") -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise ValueError(f"cannot {action} {path}: {error.strerror or error}{advice}") from error


def read_bytes(path: PathLike, limit: int = MAX_BYTES) -> bytes:
    path = as_path(path)
    with reporting("read", path), path.open("rb") as file:
        content = file.read(limit + 1)
    if len(content) > limit:
        raise ValueError(f"{path} is too large: the limit is {limit:,} bytes")
    return content


def read_text(path: PathLike, limit: int = MAX_BYTES) -> str:
    """Return a file in UTF-8, or in UTF-16 with its mark, whichever line ends it has."""
    try:
        text, _ = webencodings.decode(read_bytes(path, limit), "utf-8", errors="strict")
    except UnicodeDecodeError as error:
        line = len(error.object[: error.start + 1].splitlines())
        raise ValueError(
            f"{path} is not {error.encoding.upper()} text: line {line} has the byte "
            f"0x{error.object[error.start]:02X}. Save the file again as UTF-8"
        ) from None
    if "\0" in text:
        raise ValueError(f"{path} is not plain text: it has null bytes. Save it again as UTF-8")
    return re.sub(r"\r+\n?", "\n", text.lstrip("\ufeff"))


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


def checked_target(path: PathLike, overwrite: bool) -> Path:
    """Return the file that a user asks for, unless writing it would replace one unasked."""
    target = as_path(path)
    with reporting("write", target):
        if not flag("overwrite", overwrite) and target.exists():
            raise ValueError(
                f"{target} already exists; replace it with --overwrite (overwrite=True in Python)"
            )
    return target


def saved(path: Path, content: bytes) -> Path:
    with reporting("write", path):
        write_whole(path, content)
    return path


def inert(cell: object) -> object:
    """Keep a spreadsheet from running text as a formula."""
    is_formula = isinstance(cell, str) and re.match(r"[\t\r\n]|\s*[=+\-@]", cell)
    return f"'{cell}" if is_formula else cell


def read_toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Return a file's fields, or raise ValueError naming the file and the cause."""
    text = read_text(path)
    too_deep = ValueError(f"{path} has a value that is nested too deeply")
    try:
        fields = tomllib.loads(_TOKENS.sub(_as_meant, text))
    except ValueError as error:
        raise ValueError(f"{path} is not valid TOML: {shortened(str(error), 200)}") from None
    except RecursionError:
        raise too_deep from None
    if _is_deeper(fields, _MAX_DEPTH):  # dotted keys nest without troubling the parser
        raise too_deep
    return fields


def _is_deeper(value: object, levels: int) -> bool:
    inner = list(value.values()) if isinstance(value, dict) else value
    if not isinstance(inner, list):
        return False
    return levels == 0 or any(_is_deeper(each, levels - 1) for each in inner)


def _as_meant(token: re.Match[str]) -> str:
    """Undo what word processors and other languages do: True, curly quotes, no-break spaces."""
    if token["quoted"] is not None:
        return f'"{token["quoted"]}"'
    return token["kept"] or (token["flag"] or " ").lower()
