"""A user's way to the API, and something of every kind for them to own."""

import json

from django.test import Client

from feeds.api.miniflux.routes import api as ninja_api
from feeds.api.tokens import create_token
from feeds.models import Feed, Icon
from feeds.reading.folders import ensure_folder
from feeds.sources.rule_changes import keep_snapshot
from scrapers.items import Enclosure
from scrapers.listing.rules import Rule
from scrapers.page import Page
from tests.support.factories import add_entries, make_item, make_subscription
from tests.support.polling import cards


class Api:
    def __init__(self, user):
        self.token = create_token(user, "Tests")
        self.client = Client(enforce_csrf_checks=True, headers={"X-Auth-Token": self.token})

    def send(self, method, path, body=None):
        data = body if isinstance(body, str) else json.dumps(body) if body is not None else ""
        return self.client.generic(method, f"/v1{path}", data, "application/json")

    def __call__(self, method, path, body=None, status=200):
        response = self.send(method, path, body)
        assert response.status_code == status, response.content
        return response.json() if response.content else None

    def get(self, path):
        return self("GET", path)

    def titles(self, query="", path="/entries"):
        return [entry["title"] for entry in self.get(f"{path}?{query}")["entries"]]

    def refusal(self, method, path, body=None):
        return self(method, path, body, 400)["error_message"]


def operations():
    paths = ninja_api.get_openapi_schema(path_prefix="/")["paths"]
    return [(method.upper(), path) for path, methods in paths.items() for method in methods]


def furnish(user, server):
    """The ids of what was made, by the names that paths give them. Every text holds the user's name."""
    name = user.username
    server[f"/{name}"] = cards("one", "two", "three")
    subscription = make_subscription(user, server.url(f"/{name}"), [Rule("article")], title=f"Feed of {name}")
    keep_snapshot(subscription.feed, Page(subscription.feed.url, cards(name).encode()))
    subscription.folders.add(folder := ensure_folder(user, (f"Folder of {name}",)))
    sound = Enclosure(server.url(f"/{name}.mp3"), "audio/mpeg")
    unread, read = add_entries(
        subscription.feed,
        make_item(f"Post of {name}", url=server.url(f"/{name}/1"), enclosures=(sound,)),
        make_item(f"Old post of {name}", url=server.url(f"/{name}/2")),
    )
    user.states.filter(entry=read).update(read=True)
    icon = Icon.objects.create(url_hash=user.pk, data=b"picture", media_type="image/png", due_at=None)
    Feed.objects.filter(pk=subscription.feed_id).update(icon=icon, due_at=None)
    create_token(user, f"Token of {name}")
    return {
        "user_id": user.pk,
        "feed_id": subscription.pk,
        "category_id": folder.pk,
        "entry_id": unread.pk,
        "enclosure_id": unread.pk * 100,
        "icon_id": icon.pk,
        "key_id": user.api_tokens.latest("id").pk,
    }
