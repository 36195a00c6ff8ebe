"""Reading TOML files as people save them."""

import os
import re
import tomllib
from typing import Any

from rummisim._base.checks import shortened
from rummisim._base.files import read_text

_MAX_DEPTH = 20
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
