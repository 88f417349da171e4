"""Users, subscriptions and entries for tests, stored by the product's own code."""

import itertools
from dataclasses import replace
from html import escape

from feeds.models import Entry, Feed, User
from feeds.sources.ingest import ingest, prepare
from feeds.sources.subscriptions import follow
from scrapers.items import Item
from scrapers.markup.fingerprints import fingerprint
from tests.support.web import Reply

PASSWORD = "a long test password"
_numbers = itertools.count(1)


def make_user(name="reader", **fields):
    return User.objects.create_user(name, password=PASSWORD, **fields)


def make_subscription(user, url=None, rules=(), full_text=False, **feed_fields):
    """With rules, to a listing. Nothing is fetched."""
    kind = Feed.Type.SPA_LISTING if rules else Feed.Type.XML
    draft = Feed(**{"url": url or f"https://example.org/{next(_numbers)}.xml", "feed_type": kind, **feed_fields})
    return follow(user, draft, tuple(rules), full_text=full_text)[0]


def make_item(title=None, **fields):
    number = next(_numbers)
    item = Item(**{"url": f"https://example.org/posts/{number}", "title": title or f"Post {number}", **fields})
    return replace(item, fingerprint=fingerprint(repr(item)))


def add_entries(feed, *items):
    """Items or titles, newest first, as a source lists them. The entries come back in that order."""
    items = [make_item(item) if isinstance(item, str) else item for item in items]
    return list(Entry.objects.filter(pk__in=ingest(feed, prepare(feed, items), ())).order_by("-id"))


def rss(*items, channel="", **reply):
    """A feed to serve. Each item is a title, or a dict of RSS elements."""
    items = [{"title": i, "link": f"/{i}", "guid": i} if isinstance(i, str) else i for i in items]
    xml = "".join("<item>" + "".join(f"<{k}>{escape(v)}</{k}>" for k, v in i.items()) + "</item>" for i in items)
    body = f'<rss version="2.0"><channel><title>Test feed</title>{channel}{xml}</channel></rss>'
    return Reply(body, type="application/rss+xml", **reply)
