"""Where a page's feeds might be. Nothing here makes a request, so each address is still to be tried."""

import re
from dataclasses import dataclass
from urllib.parse import urlsplit

from lxml.html import HtmlElement

from scrapers.markup.links import absolute_url, url_key
from scrapers.markup.text import one_line
from scrapers.markup.tree import base_url, parse_html
from scrapers.page import Page

# A directory of feeds links to hundreds, and each may cost the caller a request.
MAX_FEEDS = 12
# WordPress and Ghost; Hugo; Jekyll; Astro, Drupal and Docusaurus; Hexo and Zola.
USUAL_NAMES = ("feed", "index.xml", "feed.xml", "rss.xml", "atom.xml", "rss")

_FEED_TYPE = re.compile(r"(?:rss|atom)\+xml|feed\+json|/(?:rss|atom)\b")
# These types are as often a sitemap, oEmbed or an API, so the link must also call itself a feed.
_VAGUE_TYPES = ("", "application/xml", "text/xml", "application/json", "application/rdf+xml")
_FEED_WORD = re.compile(r"(?<![a-z])(?:rss|atom|feeds?)(?![a-z])", re.IGNORECASE)
_FEED_ADDRESS = re.compile(
    r"(?:/(?:feed|rss2?|atom)(?:\.php)?|\.(?:rss|atom|rdf)|/index\.xml|/feeds/posts/default"
    r"|(?:rss|atom|feed)[^?]{0,60}\.xml|/feed\.json)/?(?:\?|$)|[?&](?:feed|format)=(?:rss|atom)|//feeds\d?\.",
    re.IGNORECASE,
)
_FEED_LABEL = re.compile(r"(?:subscribe (?:via|with|by) )?(?:rss|(?:rss|atom|json)[ -]feed)", re.IGNORECASE)
# "Add to my reader" buttons carry the feed's address inside their own.
_WRAPPED_ADDRESS = re.compile(r".https?(?::|%3A)", re.IGNORECASE)
_COMMENTS = re.compile(
    r"\b(?:comments?|commentaires|commenti|coment[aá]rios|kommentare?|reacties)\b|コメント|评论|комментари"
)

_YOUTUBE_FEED = "https://www.youtube.com/feeds/videos.xml"
_YOUTUBE = r"(?:m\.|music\.)?youtube\.com"
_REDDIT = r"(?:old\.|new\.)?reddit\.com"
_NOT_OWNERS = "topics|orgs|features|marketplace|sponsors|trending|collections|settings|about|resources|solutions"
_REPOSITORY = rf"github\.com/(?!(?:{_NOT_OWNERS})/)([\w-]+/[\w.-]+?)(?:\.git)?"
_END = r"/?(?:\?.*)?"
# Platforms whose pages hide their feeds or turn readers away: the address, its feed, and the feed's name.
# A YouTube @handle is not here, because only its page knows the channel's id, and that page advertises the feed.
_PLATFORMS = (
    (rf"{_YOUTUBE}/channel/([\w-]+)(?:[/?].*)?", _YOUTUBE_FEED + "?channel_id={}", "Videos"),
    (rf"{_YOUTUBE}/user/([\w-]+)(?:[/?].*)?", _YOUTUBE_FEED + "?user={}", "Videos"),
    (rf"{_YOUTUBE}/(?:playlist|watch)\?(?:.*&)?list=([\w-]+)(?:&.*)?", _YOUTUBE_FEED + "?playlist_id={}", "Playlist"),
    (rf"{_REDDIT}/(r/[\w+]+(?:/(?:new|top|hot|rising))?)/?(\?.*|)", "https://www.reddit.com/{}/.rss{}", "{}"),
    (rf"{_REDDIT}/u(?:ser)?/([\w-]+){_END}", "https://www.reddit.com/user/{}/.rss", "u/{}"),
    (rf"{_REPOSITORY}(?:/releases)?{_END}", "https://github.com/{}/releases.atom", "Releases of {}"),
    (rf"{_REPOSITORY}(?:/commits)?{_END}", "https://github.com/{}/commits.atom", "Commits to {}"),
    (rf"{_REPOSITORY}(?:/tags)?{_END}", "https://github.com/{}/tags.atom", "Tags of {}"),
    (
        rf"{_REPOSITORY}/commits/([^?]+?)(?<!\.atom){_END}",
        "https://github.com/{}/commits/{}.atom",
        "Commits to {} on {}",
    ),
)


@dataclass(frozen=True, slots=True)
class FeedLink:
    url: str
    title: str = ""


def advertised_feeds(page: Page) -> list[FeedLink]:
    """Posts before comments, and within each the page's <link> tags before its anchors."""
    root = parse_html(page.text)
    base = base_url(root, page.url)
    stated = [link for link in root.iter("link") if _states_feed(link)]
    found: dict[str, FeedLink] = {}
    for element in stated + [anchor for anchor in root.iter("a") if _looks_like_feed(anchor)]:
        url = absolute_url(base, re.sub(r"^feed:(?=http)|^feed:(?=//)", "", element.get("href", "").strip()))
        if url and url_key(url.partition("#")[0]) != url_key(page.url):
            found.setdefault(url_key(url), FeedLink(url, one_line(element.get("title") or element.text_content())))
    return sorted(found.values(), key=lambda link: bool(_COMMENTS.search(f"{link.url} {link.title}".lower())))[
        :MAX_FEEDS
    ]


def usual_places(url: str) -> list[str]:
    """Where the common generators put a feed: under the address's own section first, then at the top of the site."""
    parts = urlsplit(url)
    section = re.sub(r"/[^/]*\.(?:html?|php|aspx?)$", "", parts.path).rstrip("/")
    folders = dict.fromkeys((section, ""))
    return [f"{parts.scheme}://{parts.netloc}{folder}/{name}" for folder in folders for name in USUAL_NAMES]


def platform_feeds(url: str) -> list[FeedLink]:
    host, slash, rest = url.partition("#")[0].partition("://")[2].partition("/")
    address = host.lower().removeprefix("www.") + slash + rest
    return [
        FeedLink(feed.format(*found.groups()), title.format(*found.groups()))
        for pattern, feed, title in _PLATFORMS
        if (found := re.fullmatch(pattern, address))
    ]


def _states_feed(link: HtmlElement) -> bool:
    relations = link.get("rel", "").lower().split()
    media_type = link.get("type", "").lower().partition(";")[0].strip()
    if "alternate" not in relations and "feed" not in relations:
        return False
    named = _FEED_WORD.search(f"{link.get('title', '')} {link.get('href', '').partition('?')[0]}")
    return bool(_FEED_TYPE.search(media_type) or (media_type in _VAGUE_TYPES and named and not link.get("hreflang")))


def _looks_like_feed(anchor: HtmlElement) -> bool:
    href = anchor.get("href", "")
    if _WRAPPED_ADDRESS.search(href.removeprefix("feed:")):
        return False
    label = anchor.get("aria-label") or anchor.get("title") or anchor.text or ""
    return bool(
        _FEED_TYPE.search(anchor.get("type", "")) or _FEED_ADDRESS.search(href) or _FEED_LABEL.fullmatch(label.strip())
    )
