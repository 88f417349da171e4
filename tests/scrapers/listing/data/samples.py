"""Three posts, and pages that carry data."""

import json

from scrapers.page import Page

SITE = "https://site.example"
POSTS = [
    {"id": 103, "slug": "tide-tables", "title": "Reading the tide tables", "date": "2026-03-05T09:00:00Z"},
    {"id": 102, "slug": "rope-and-knots", "title": "Rope & knots for beginners", "date": "2026-02-11T09:00:00Z"},
    {"id": 101, "slug": "first-voyage", "title": "Our first voyage north", "date": "2025-12-30T09:00:00Z"},
]
TITLES = [post["title"] for post in POSTS]
URLS = [f"{SITE}/blog/{post['slug']}" for post in POSTS]


def reply(data, url=f"{SITE}/api/blog"):
    return Page(url, json.dumps(data).encode(), "application/json")


def html(body):
    return Page.of_html(f"{SITE}/blog/", f"<!doctype html><title>Harbour notes</title><body>{body}")


def script(data, attributes='type="application/json"'):
    return f"<script {attributes}>{json.dumps(data)}</script>"


def flight(stream):
    """Cut in the middle of a row, as a server does."""
    chunks = (stream[: len(stream) // 2], stream[len(stream) // 2 :])
    return "".join(
        f"<script>self.__next_f.push({json.dumps([1, chunk], separators=(',', ':'))})</script>" for chunk in chunks
    )
