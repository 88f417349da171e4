"""Finding and keeping the icon of a feed's site."""

from contextlib import suppress

from feeds.models import Icon
from feeds.models.prepared import Prepared, slot
from feeds.models.rows import insert_rows
from feeds.sources.visitor import Visitor
from scrapers.errors import Deferred, ScrapeError
from scrapers.markup.fingerprints import fingerprint
from scrapers.markup.icons import icon_urls
from scrapers.net.client import MEGABYTE, Request
from scrapers.net.sites import origin_of, site_of
from scrapers.page import Page

# A podcast's 3,000-pixel cover is no icon; the site's own is used instead.
MAX_ICON_BYTES = 200 * 1024
MAX_CANDIDATES = 3
SECONDS = 10

_known = Prepared(lambda: Icon.objects.filter(url_hash=slot("url_hash")).values_list("pk"))


def icon_for(icon_url: str, site_url: str) -> int:
    """The id of the icon's row, which falls due if it is new."""
    url = icon_url or origin_of(site_url) + "/"
    if known := _known(url_hash=fingerprint(url)):
        return int(known[0][0])
    row = {"url": url, "url_hash": fingerprint(url), "site": site_of(url), "home_url": origin_of(site_url) + "/"}
    return insert_rows(Icon, [row])[0]


def find_icon(icon: Icon, visitor: Visitor) -> Page:
    """The picture that the feed names, else the one that its site does."""
    if icon.url != icon.home_url and (picture := _picture(icon.url, visitor)):
        return picture
    home = Page(icon.home_url, b"")
    with suppress(ScrapeError):
        home = visitor.fetch(Request(icon.home_url, max_bytes=2 * MEGABYTE, seconds=SECONDS)).page
    for url in icon_urls(home)[:MAX_CANDIDATES]:
        if picture := _picture(url, visitor):
            return picture
    raise ScrapeError("The site has no icon.")


def _picture(url: str, visitor: Visitor) -> Page | None:
    try:
        page = visitor.fetch(Request(url, max_bytes=MAX_ICON_BYTES, seconds=SECONDS)).page
    except Deferred:
        raise
    except ScrapeError:
        return None
    return page if page.body and page.media_type.startswith("image/") else None
