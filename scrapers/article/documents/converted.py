"""What a parser makes of a document."""

from dataclasses import dataclass
from html import escape


@dataclass(frozen=True, slots=True)
class Converted:
    """`html` is not yet sanitised. `created` is as the document states it."""

    html: str
    title: str = ""
    author: str = ""
    created: str = ""


def element(tag: str, text: str) -> str:
    return f"<{tag}>{escape(text, quote=False)}</{tag}>"


def cut_note(what: str) -> str:
    return f"<p>{element('em', f'Only the first {what} are shown. The rest is in the original.')}</p>"
