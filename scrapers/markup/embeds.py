"""The video and audio hosts whose players may stay in an article."""

import re

from lxml.html import HtmlElement

from scrapers.markup.links import absolute_url

# Host, and how the path of its player begins.
PLAYERS = {
    "www.youtube-nocookie.com": "/embed/",
    "player.vimeo.com": "/video/",
    "www.dailymotion.com": "/embed/",
    "geo.dailymotion.com": "/player",
    "player.twitch.tv": "/",
    "player.bilibili.com": "/player",
    "fast.wistia.net": "/embed/",
    "www.loom.com": "/embed/",
    "w.soundcloud.com": "/player",
    "open.spotify.com": "/embed",
    "bandcamp.com": "/EmbeddedPlayer",
}
_PLAYER_PREFIXES = tuple(f"https://{host}{path}" for host, path in PLAYERS.items())
_YOUTUBE = re.compile(r"^https://(?:www\.|m\.)?youtube(?:-nocookie)?\.com/")


def player_url(url: str) -> str:
    """The address at which to embed this frame, or "" where its host is not a known player."""
    secure = _YOUTUBE.sub("https://www.youtube-nocookie.com/", re.sub(r"^(?:http:)?//", "https://", url.strip()))
    return secure if secure.startswith(_PLAYER_PREFIXES) else ""


def settle_frames(root: HtmlElement, base: str) -> None:
    """Keep known players. Any other visible frame becomes a link, so that the reader sees that something was there."""
    for frame in list(root.iter("iframe")):
        url = absolute_url(base, frame.get("data-src") or frame.get("data-lazy-src") or frame.get("src"))
        hidden = frame.get("width") in ("0", "1") or frame.get("height") in ("0", "1")
        title = frame.get("title", "").strip()
        if not url or hidden:
            frame.drop_tree()
            continue
        frame.clear(keep_tail=True)
        if player := player_url(url):
            frame.attrib.update({"src": player, "title": title})
        else:
            frame.tag, frame.text = "a", title or url
            frame.set("href", url)
