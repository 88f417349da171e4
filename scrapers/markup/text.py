"""Plain text out of markup."""

import re
from contextlib import suppress
from html import escape, unescape

_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CONTROL_BYTES = bytes(code for code in range(32) if _CONTROLS.match(chr(code)))
_INLINE_TAG = re.compile(r"</?(?:a|abbr|b|cite|code|del|em|i|ins|kbd|mark|q|s|small|span|strong|su[bp]|u)\b[^>]*>")
_TAG = re.compile(r"<[^>]*>")
_ENTITY = re.compile(r"&#?\w{1,31};")
_MEDIA = re.compile(r"<(?:img|video|audio|iframe)\b")
_BLANK_LINE = re.compile(r"\n\s*\n")


def without_controls(text: str) -> str:
    """Drop the characters that XML, lxml or PostgreSQL refuse."""
    # Text nearly never has any, and these checks are several times faster.
    if len(text) <= 200:
        if text.isprintable():
            return text
    elif "\ufffe" not in text and "\uffff" not in text:
        with suppress(UnicodeEncodeError):
            encoded = text.encode()
            if len(encoded.translate(None, _CONTROL_BYTES)) == len(encoded):
                return text
    return _CONTROLS.sub("", text)


def one_line(text: str) -> str:
    return without_controls(" ".join(text.split()))


def unescape_entities(text: str) -> str:
    """Whole entities only: `unescape` alone would find a © in "?a=1&copy=2"."""
    return _ENTITY.sub(lambda entity: unescape(entity[0]), text) if "&" in text else text


def plain_text(sanitized: str) -> str:
    """The words of HTML that `sanitize` wrote, in which every angle bracket belongs to a tag."""
    text = _TAG.sub(" ", _INLINE_TAG.sub("", sanitized)).replace("\n", " ")
    # Nearly always the only entity, and far cheaper to replace than to look up.
    text = text.replace("&amp;", "&") if text.count("&") == text.count("&amp;") else unescape(text)
    # Printable text has no white space but spaces, and need not be taken apart word by word.
    return " ".join(filter(None, map(str.strip, text.split("  ")) if text.isprintable() else text.split()))


def shows_media(sanitized: str) -> bool:
    return bool(_MEDIA.search(sanitized))


def text_to_html(text: str) -> str:
    paragraphs = (paragraph.strip() for paragraph in _BLANK_LINE.split(without_controls(text)))
    return "".join("<p>{}</p>".format(escape(part, quote=False).replace("\n", "<br>")) for part in paragraphs if part)


def shorten(text: str, limit: int) -> str:
    """At most `limit` characters, cut between words where there are any."""
    if len(text) <= limit:
        return text
    head = text[: limit - 1]
    space = head.rfind(" ", limit // 2)
    return (head[:space] if space > 0 else head) + "…"
