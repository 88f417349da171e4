"""Resolving, tidying and comparing URLs."""

import re
from functools import lru_cache
from urllib.parse import unquote, urljoin, urlsplit

from scrapers.markup.text import without_controls

# Browsers and servers give up at about this length.
MAX_URL_LENGTH = 8000

TRACKING_PREFIXES = (
    "utm_", "fbclid", "gclid", "dclid", "gbraid", "wbraid", "msclkid", "yclid", "twclid", "igshid", "srsltid",
    "mc_cid", "mc_eid", "mkt_tok", "_hsenc", "_hsmi", "pk_campaign", "pk_kwd", "mtm_", "vero_id", "oly_enc_id",
)  # fmt: skip
_WEB_URL = re.compile(r"https?://[^/?#\s]", re.IGNORECASE)
# Nearly every link is a whole address or a path from the root, with nothing in it that `urljoin` would change.
_ORIGIN = re.compile(r"https?://[\w.-]+(?::\d+)?(?=/|\Z)", re.ASCII)
_PLAIN_PATH = re.compile(r"(?:/[\w%~@+,=-][\w%~@+,=.-]*)*/?(?:\?[\w%~@+,=./&:-]+)?(?:#[\w%-]+)?", re.ASCII)


def absolute_url(base: str, link: str | None) -> str:
    """The link as an http(s) URL, or "" where it is empty, malformed or of another scheme."""
    link = without_controls((link or "").strip())
    if not link or len(link) > MAX_URL_LENGTH:
        return ""
    if link[0] == "/":
        if _PLAIN_PATH.fullmatch(link) and (origin := _ORIGIN.match(base)):
            return origin[0] + link
    elif (origin := _ORIGIN.match(link)) and _PLAIN_PATH.fullmatch(link, origin.end()):
        return link
    try:
        url = urlsplit(link).geturl() if _WEB_URL.match(link) else urljoin(base, link)
    except ValueError:
        return ""
    return url if _WEB_URL.match(url) else ""


def without_tracking(url: str) -> str:
    """Drop campaign and click parameters. All else stays as it was written, since it may be signed."""
    address, mark, fragment = url.partition("#")
    path, _, query = address.partition("?")
    if not query:
        return url
    kept = "&".join(pair for pair in query.split("&") if not pair.lower().startswith(TRACKING_PREFIXES))
    return path + ("?" + kept if kept else "") + mark + fragment


@lru_cache(maxsize=256)
def url_key(url: str) -> str:
    """Equal for the spellings of one address. The fragment counts: a changelog's items differ in nothing else."""
    if not url:
        return ""
    parts = urlsplit(without_tracking(url))
    host = parts.netloc.lower().removeprefix("www.").removesuffix(":80").removesuffix(":443")
    path = unquote(parts.path).removesuffix("/index.html").rstrip("/")
    query = "&".join(sorted(unquote(pair) for pair in parts.query.split("&")))
    return f"{host}{path}?{query}#{unquote(parts.fragment)}"
