"""A Sphinx extension that shows a class's signature only as far as a user would type it."""

import inspect
from typing import Any

from sphinx.application import Sphinx


def _as_typed(app: Sphinx, kind: str, name: str, value: Any, *_: object) -> tuple[str, None] | None:
    if kind != "class":
        return None
    if "Parameters\n---" not in (inspect.getdoc(value) or ""):  # a result, which is never made
        return "", None
    shown = [
        each.replace(annotation=each.empty)
        for each in inspect.signature(value).parameters.values()
        if not each.name.startswith("_")
    ]
    return str(inspect.Signature(shown)).replace("<factory>", "..."), None


def setup(app: Sphinx) -> None:
    app.connect("autodoc-process-signature", _as_typed)
