"""Clients of the Google Reader and Fever APIs, which speak as apps do: with a token, and no cookie or CSRF token."""

from hashlib import md5
from urllib.parse import urlencode

from django.test import Client

from feeds.api.tokens import create_token
from feeds.models import EntryState

ALL, READ, STARRED, KEPT_UNREAD = (
    f"user/-/state/com.google/{name}" for name in ("reading-list", "read", "starred", "kept-unread")
)
FORM = "application/x-www-form-urlencoded"


class GoogleClient:
    def __init__(self, user):
        self.token = create_token(user, "Google Reader")
        self.http = Client(enforce_csrf_checks=True, headers={"Authorization": f"GoogleLogin auth={self.token}"})

    def get(self, endpoint, **query):
        return self.http.get(f"/reader/api/0/{endpoint}", query)

    def post(self, endpoint, **form):
        return self.http.post(f"/reader/api/0/{endpoint}", urlencode(form, doseq=True), FORM)

    def change(self, endpoint, **form):
        reply = self.post(endpoint, **form)
        assert (reply.status_code, reply.text) == (200, "OK")

    def ids(self, s=ALL, **query):
        return [int(ref["id"]) for ref in self.get("stream/items/ids", s=s, **query).json()["itemRefs"]]

    def items(self, ids):
        return self.post("stream/items/contents", i=ids).json()["items"]


def fever_id(entry_id):
    """Of an entry that one user has."""
    return EntryState.objects.get(entry=entry_id).pk


class FeverClient:
    """`item_ids` and `listed` give the ids of the entries, as the other APIs know them."""

    def __init__(self, user):
        self.key = md5(f"{user.username}:{create_token(user, 'Fever')}".encode()).hexdigest()
        self.http = Client(enforce_csrf_checks=True)

    def post(self, query="", **form):
        return self.http.post(f"/fever/?api&{query}", urlencode({"api_key": self.key, **form}), FORM)

    def ask(self, query="", **form):
        reply = self.post(query, **form)
        assert (reply.status_code, reply.json()["auth"]) == (200, 1)
        return reply.json()

    def item_ids(self, query=""):
        return _entry_ids(item["id"] for item in self.ask(f"items&{query}")["items"])

    def listed(self, name="unread_item_ids"):
        return _entry_ids(filter(None, self.ask(name)[name].split(",")))


def _entry_ids(keys):
    return [EntryState.objects.get(pk=key).entry_id for key in keys]
