"""Each kind of result as HTML."""

from html import escape


def as_html(result: object) -> str:
    return f"<pre>{escape(repr(result))}</pre>"
