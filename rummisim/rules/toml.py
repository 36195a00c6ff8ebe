"""Reading text and TOML files as people save them."""

import codecs
import os
import re
import tomllib
from pathlib import Path
from typing import Any

MAX_BYTES = 1 << 20
_MAX_DEPTH = 20
_WIDE_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Strings and comments come first, so that nothing inside them is taken for anything else.
_TOKENS = re.compile(
    r"""(?P<kept>\"{3}.*?\"{3}|'{3}.*?'{3}|"(?:\\.|[^"\\\n])*"|'[^'\n]*'|\#[^\n]*)
    | (?P<flag>\b(?:true|false)\b)
    | [“„‘](?P<quoted>[^“”‘’"\n]*)[”“’]
    | (?P<space>[^\S\n])""",
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)


def read_toml(path: str | os.PathLike[str]) -> dict[str, Any]:
    """Return a file's fields, or raise ValueError naming the file and the cause."""
    text = read_text(path)
    too_deep = ValueError(f"{path} has a value that is nested too deeply")
    try:
        fields = tomllib.loads(_TOKENS.sub(_as_meant, text))
    except ValueError as error:
        raise ValueError(f"{path} is not valid TOML: {error}") from None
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


def read_text(path: str | os.PathLike[str]) -> str:
    """Return a small text file, in whichever encoding and line ends an editor saved it."""
    try:
        with Path(path).expanduser().open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (OSError, RuntimeError) as error:
        raise ValueError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
    if len(content) > MAX_BYTES:
        raise ValueError(f"{path} is too large: the limit is {MAX_BYTES:,} bytes")
    try:
        text = content.decode("utf-16" if content[:2] in _WIDE_MARKS else "utf-8-sig")
    except UnicodeDecodeError:
        text = content.decode("cp1252", errors="replace")  # what older Windows editors write
    return re.sub(r"\r+\n?", "\n", text.lstrip("\ufeff"))


def _as_meant(token: re.Match[str]) -> str:
    """Undo what word processors and other languages do: True, curly quotes, no-break spaces."""
    if token["quoted"] is not None:
        return f'"{token["quoted"]}"'
    return token["kept"] or (token["flag"] or " ").lower()
