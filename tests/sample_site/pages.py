"""The publication's pages and feeds, as text."""

import json
import struct
import zlib
from email.utils import format_datetime
from html import escape

from tests.sample_site.posts import body_html

NAME = "Low Water"
AUTHOR = "The Low Water desk"
ABOUT = "<h1>About</h1><p>Low Water is a made-up journal of a made-up harbour. Do not put to sea by its figures.</p>"


def layout(title, main, head=""):
    return f"""<!doctype html><html lang="en"><head>{_head(title)}{head}</head><body>
<header><a class="brand" href="/">{NAME}</a><nav><a href="/">Journal</a> <a href="/notes/">Workshop notes</a>
<a href="/news/">Harbour news</a> <a href="/app/">Field log</a> <a href="/about/">About</a></nav></header>
<main>{main}</main>
<footer><p>{NAME} is a sample site. <a href="/about/">About this publication</a></p></footer></body></html>"""


def _head(title):
    return (
        f'<meta charset="utf-8"><meta name="viewport" content="width=device-width"><title>{escape(title)}</title>'
        '<link rel="stylesheet" href="/style.css"><link rel="icon" type="image/png" href="/favicon.ico">'
    )


def _time(post):
    return f'<time datetime="{post.published.isoformat()}">{post.published.day} {post.published:%B %Y}</time>'


def listing(title, posts, feed_link=""):
    cards = "".join(
        f'<article class="card"><img src="{post.image_path}" alt=""><div><h2><a href="{post.path}">'
        f'{escape(post.title)}</a></h2>{_time(post)}<p class="teaser">{post.teaser}</p></div></article>'
        for post in posts
    )
    return layout(title, f"<h1>{title}</h1>{cards}", feed_link)


def article(post):
    heading = f'<h1>{escape(post.title)}</h1><p class="byline">{AUTHOR} · {_time(post)}</p>'
    return layout(post.title, f'<article>{heading}<div class="story">{body_html(post)}</div></article>')


def shell(title):
    return (
        f'<!doctype html><html lang="en"><head>{_head(title)}<script defer src="/app.js"></script></head>'
        '<body><noscript>You need to enable JavaScript to run this app.</noscript><div id="root"></div></body></html>'
    )


def api(posts):
    return json.dumps(
        {
            "posts": [
                {"title": post.title, "url": post.path, "date": post.published.isoformat(), "summary": post.teaser}
                for post in posts
            ]
        }
    )


def rss(origin, posts):
    items = "".join(
        f"<item><title>{escape(post.title)}</title><link>{origin}{post.path}</link><guid>{origin}{post.path}</guid>"
        f"<pubDate>{format_datetime(post.published)}</pubDate><dc:creator>{AUTHOR}</dc:creator>"
        f"<description>{escape(post.teaser)}</description></item>\n"
        for post in posts
    )
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<rss version="2.0" xmlns:dc="http://purl.org/dc/elements/1.1/">'
        f"<channel><title>{NAME}</title><link>{origin}/</link><description>Measuring the sea</description>"
        f"<language>en</language>\n{items}</channel></rss>"
    )


def atom(origin, title, posts):
    entries = "".join(
        f'<entry><title>{escape(post.title)}</title><link href="{origin}{post.path}"/><id>{origin}{post.path}</id>'
        f'<updated>{post.published.isoformat()}</updated><content type="html">{escape(body_html(post))}</content>'
        "</entry>\n"
        for post in posts
    )
    updated = f"<updated>{posts[0].published.isoformat()}</updated>" if posts else ""
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="en">'
        f'<title>{title}</title><link href="{origin}/notes/"/><id>{origin}/notes/</id><icon>/favicon.ico</icon>'
        f"<author><name>{AUTHOR}</name></author>{updated}\n{entries}</feed>"
    )


def favicon(size=32):
    """A PNG of sky over sea."""
    sky, sea = bytes.fromhex("f6d8b8"), bytes.fromhex("1d566e")
    swell = (0, 0, 1, 2, 3, 3, 2, 1)
    rows = (b"".join(sea if y > 13 + swell[x // 2 % 8] else sky for x in range(size)) for y in range(size))
    chunks = (
        b"IHDR" + struct.pack(">IIBBBBB", size, size, 8, 2, 0, 0, 0),
        b"IDAT" + zlib.compress(b"".join(b"\0" + row for row in rows)),
        b"IEND",
    )
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
