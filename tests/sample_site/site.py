"""Putting the publication on a test server."""

from datetime import UTC, datetime, timedelta
from pathlib import Path
from zlib import crc32

from tests.sample_site import pages
from tests.sample_site.posts import STORIES, picture, write_post
from tests.support.web import Reply

NEWS_RULES = {
    "post_selector": "article.card",
    "title_selector": "h2",
    "url_selector": "h2 a",
    "date_selector": "time@datetime",
    "summary_selector": "p.teaser",
    "image_selector": "img",
}
APP_RULES = {
    "post_selector": "li.log-entry",
    "title_selector": "h2",
    "url_selector": "h2 a",
    "date_selector": "time@datetime",
    "summary_selector": "p",
}
TITLES = {"journal": pages.NAME, "notes": "Workshop notes", "news": "Harbour news", "app": "Field log"}


class SampleSite:
    """Four sections with no post in common. `posts[section]` is newest first.

    journal  /        advertises /feed.xml, which is RSS with teasers only
    notes    /notes/  advertises /atom.xml, which has the full text
    news     /news/   a static listing with no feed, for NEWS_RULES
    app      /app/    an empty page whose script lists /api/posts, for APP_RULES
    """

    def __init__(self, server):
        self.server = server
        self.posts = {section: [] for section in STORIES}
        self.feed_url, self.atom_url = server.url("/feed.xml"), server.url("/atom.xml")
        self.news_url, self.app_url = server.url("/news/"), server.url("/app/")

    def publish(self, section="journal", published=None):
        """Put one more post at the top of the section, and return it."""
        moment = (published or datetime.now(UTC)).replace(microsecond=0)
        post = write_post(section, len(self.posts[section]), moment)
        self.server[post.path] = pages.article(post)
        self.server[post.image_path] = lambda hit: Reply(picture(post), type="image/svg+xml")
        self.posts[section].insert(0, post)
        return post


def build(server, items=6):
    """Fill the server with `items` posts in each section, about a day apart and the newest within hours of now."""
    site = SampleSite(server)
    now = datetime.now(UTC)
    for offset, section in enumerate(site.posts):
        for age in reversed(range(items)):
            site.publish(section, now - timedelta(hours=age * 23 + offset * 2, minutes=25))

    def listing(section, feed_type="", feed_path=""):
        link = f'<link rel="alternate" type="{feed_type}" title="{TITLES[section]}" href="{feed_path}">'
        return lambda hit: pages.listing(TITLES[section], site.posts[section], link if feed_path else "")

    rss, atom = "application/rss+xml", "application/atom+xml"
    server["/"] = listing("journal", rss, "/feed.xml")
    server["/notes/"] = listing("notes", atom, "/atom.xml")
    server["/news/"] = listing("news")
    server["/app/"] = pages.shell(TITLES["app"])
    server["/about/"] = pages.layout("About", pages.ABOUT)
    server["/feed.xml"] = lambda hit: _tagged(hit, pages.rss(server.origin, site.posts["journal"]), rss)
    server["/atom.xml"] = lambda hit: _tagged(
        hit, pages.atom(server.origin, TITLES["notes"], site.posts["notes"]), atom
    )
    server["/api/posts"] = lambda hit: Reply(pages.api(site.posts["app"]), type="application/json")
    server["/robots.txt"] = Reply("User-agent: *\nDisallow: /private/\n", type="text/plain")
    server["/favicon.ico"] = Reply(pages.favicon(), type="image/png")
    for name, media_type in {"style.css": "text/css", "app.js": "text/javascript"}.items():
        server[f"/{name}"] = Reply(Path(__file__).with_name(name).read_bytes(), type=media_type)
    return site


def _tagged(hit, body, media_type):
    tag = f'"{crc32(body.encode()):x}"'
    fresh = hit.headers.get("If-None-Match") == tag
    return Reply("" if fresh else body, 304 if fresh else 200, media_type, {"ETag": tag})
