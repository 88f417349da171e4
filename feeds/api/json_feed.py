"""Writing JSON Feed 1.1."""

import json
from typing import Any

from feeds.api.channel import Channel, Post

JSON_FEED_TYPE = "application/feed+json; charset=utf-8"


def write_json_feed(channel: Channel) -> bytes:
    head = {"version": "https://jsonfeed.org/version/1.1", "title": channel.title, "feed_url": channel.url}
    return json.dumps({**head, "items": list(map(_item, channel.posts))}).encode()


def _item(post: Post) -> dict[str, Any]:
    entry = post.entry
    attachments = [
        _stated(
            url=one["url"],
            mime_type=one["mime_type"] or "application/octet-stream",
            size_in_bytes=one["size"],
            duration_in_seconds=one["seconds"],
        )
        for one in entry.enclosures
    ]
    optional = _stated(url=entry.url, title=entry.title, image=entry.image_url, attachments=attachments)
    return {
        "id": post.id,
        **optional,
        "date_published": entry.date.isoformat(timespec="seconds"),
        "authors": [{"name": entry.author or post.source}],
        "content_html": entry.html,
    }


def _stated(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}
