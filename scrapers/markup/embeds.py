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
# Stand-ins that a script turns into a player: the path to each one's video id, and the player's address.
_STAND_INS = (
    (".//lite-youtube/@videoid | .//amp-youtube/@data-videoid", "https://www.youtube-nocookie.com/embed/"),
    (
        ".//div/@data-youtube-id | .//div[contains(@class, 'youtube')]/@data-id",
        "https://www.youtube-nocookie.com/embed/",
    ),
    (".//lite-vimeo/@videoid | .//amp-vimeo/@data-videoid | .//div/@data-vimeo-id", "https://player.vimeo.com/video/"),
    (".//wistia-player/@media-id", "https://fast.wistia.net/embed/iframe/"),
)
_VIDEO_ID = re.compile(r"[\w-]{6,20}")
# Lazy loaders and consent managers keep the address in one of these until they run.
_FRAME_SOURCES = ("data-src", "data-lazy-src", "data-cookieblock-src", "data-cmp-src", "data-hsv-src", "src")


def player_url(url: str) -> str:
    """The address at which to embed this frame, or "" where its host is not a known player."""
    secure = _YOUTUBE.sub("https://www.youtube-nocookie.com/", re.sub(r"^(?:http:)?//", "https://", url.strip()))
    return secure if secure.startswith(_PLAYER_PREFIXES) else ""


def promote_players(root: HtmlElement) -> None:
    """Turn the stand-ins for video players into frames."""
    for path, player in _STAND_INS:
        for video in root.xpath(path):
            stand_in = video.getparent()
            if _VIDEO_ID.fullmatch(video) and stand_in.find(".//figcaption") is None:
                stand_in.clear(keep_tail=True)
                stand_in.tag = "iframe"
                stand_in.set("src", player + video)


def settle_frames(root: HtmlElement, base: str) -> None:
    """Keep known players. Any other visible frame becomes a link, so that the reader sees that something was there."""
    for frame in list(root.iter("iframe")):
        url = absolute_url(base, next(filter(None, map(frame.get, _FRAME_SOURCES)), ""))
        hidden = frame.get("width") in ("0", "1") or frame.get("height") in ("0", "1")
        title = frame.get("title", "").strip()
        if not url or hidden:
            frame.drop_tree()
            continue
        frame.clear(keep_tail=True)
        if player := player_url(url):
            frame.attrib.update({"src": player, "title": title})
        else:
            frame.tag, frame.text = "a", title or url.split("/")[2]
            frame.set("href", url)
