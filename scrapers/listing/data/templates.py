"""Links that are built from a post's fields: "/posts/{slug}", or "/{date:%Y/%m}/{slug}" with parts of a date."""

import re
from datetime import UTC, datetime
from typing import Any
from urllib.parse import quote, unquote

from scrapers.listing.data.paths import PathError, compile_path, search
from scrapers.listing.data.values import scalar

_PLACEHOLDER = re.compile(r"\{([^{}]+?)(?::(%[^{}]*))?\}")
_DATE_PART = re.compile(r"%(-?)([Ymd])")
_EPOCH = re.compile(r"(\d{9,10})(?:\d{3})?(?:\.\d+)?")
_ISO_DAY = re.compile(r"(\d{4})[-/](\d\d)[-/](\d\d)")
_LONE_PERCENT = re.compile(r"%(?![0-9a-fA-F]{2})")
MAX_TEMPLATE_LENGTH = 1000


def check_template(template: str) -> None:
    placeholders = _PLACEHOLDER.findall(template[:MAX_TEMPLATE_LENGTH])
    if not placeholders or len(template) > MAX_TEMPLATE_LENGTH or re.search("[{}]", _PLACEHOLDER.sub("", template)):
        raise PathError("The link template must be a short address with a field in braces, like /posts/{slug}.")
    for path, date_format in placeholders:
        compile_path(path)
        if "%" in _DATE_PART.sub("", date_format):
            raise PathError("A date in a link template may use %Y, %m, %d, %-m and %-d: /{date:%Y/%m}/{slug}.")


def fill_template(template: str, record: Any) -> str:
    """Empty where the record lacks a field. A value cannot change the host, climb the path or add a parameter."""
    link, position = "", 0
    for placeholder in _PLACEHOLDER.finditer(template):
        link += template[position : placeholder.start()]
        position = placeholder.end()
        value = scalar(search(placeholder[1], record))
        value = format_day(value, placeholder[2]) if placeholder[2] else value
        if not (quoted := quote(value, safe="") if "?" in link else _path_part(value)):
            return ""
        link += quoted
    return link + template[position:]


def format_day(date: str, date_format: str) -> str:
    """The day as the source wrote it, in its own zone, because that is the one in the site's links."""
    if epoch := _EPOCH.fullmatch(date):
        date = datetime.fromtimestamp(int(epoch[1]), UTC).isoformat()
    if not (day := _ISO_DAY.match(date)):
        return ""
    parts = dict(zip("Ymd", day.groups(), strict=True))
    return _DATE_PART.sub(lambda part: parts[part[2]].lstrip("0" if part[1] else ""), date_format)


def _path_part(value: str) -> str:
    """Slugs can have several segments, and some systems store them already quoted."""
    if {".", ".."} & set(unquote(value).split("/")):
        return ""
    return quote(_LONE_PERCENT.sub("%25", value.strip("/")), safe="/%")
