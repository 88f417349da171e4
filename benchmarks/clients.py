"""The requests that an app makes at its first sync. Each function returns the URL and title of every entry it got."""

from hashlib import md5
from typing import Any

import httpx

USER = "bench"
# NetNewsWire's pages of ids and of contents.
ID_PAGE, CONTENT_PAGE = 1000, 150
FEVER_PAGE, MINIFLUX_PAGE = 50, 250
_STATE = "user/-/state/com.google/"

Synced = list[tuple[str, str]]


def fever_key(secret: str) -> str:
    return md5(f"{USER}:{secret}".encode(), usedforsecurity=False).hexdigest()


def google_reader(http: httpx.Client, secret: str) -> Synced:
    login = http.post("/accounts/ClientLogin", data={"Email": USER, "Passwd": secret}).raise_for_status().text
    auth = dict(line.split("=", 1) for line in login.split())["Auth"]
    http.headers["Authorization"] = f"GoogleLogin auth={auth}"
    token = http.get("/reader/api/0/token").raise_for_status().text.strip()

    def get(endpoint: str, **query: Any) -> Any:
        return http.get(f"/reader/api/0/{endpoint}", params={"output": "json", **query}).raise_for_status().json()

    def ids(**query: Any) -> list[str]:
        pages = [get("stream/items/ids", n=ID_PAGE, **query)]
        while cursor := pages[-1].get("continuation"):
            pages.append(get("stream/items/ids", n=ID_PAGE, c=cursor, **query))
        return [ref["id"] for page in pages for ref in page["itemRefs"] or ()]

    get("tag/list")
    get("subscription/list")
    ids(s=_STATE + "starred")
    unread, items = ids(s=_STATE + "reading-list", xt=_STATE + "read"), []
    for start in range(0, len(unread), CONTENT_PAGE):
        form = {"T": token, "output": "json", "i": unread[start : start + CONTENT_PAGE]}
        page = http.post("/reader/api/0/stream/items/contents", data=form).raise_for_status().json()
        items += [(item["alternate"][0]["href"], item["title"]) for item in page["items"]]
    return items


def fever(http: httpx.Client, secret: str) -> Synced:
    def ask(query: str) -> Any:
        return http.post(f"/fever/?api&{query}", data={"api_key": fever_key(secret)}).raise_for_status().json()

    for selector in ("groups", "feeds", "saved_item_ids"):
        ask(selector)
    # Not by `since_id`: asked from 0, Miniflux sends a page that is not in the order of its ids.
    unread, items = ask("unread_item_ids")["unread_item_ids"].split(","), []
    for start in range(0, len(unread), FEVER_PAGE):
        page = ask(f"items&with_ids={','.join(unread[start : start + FEVER_PAGE])}")
        items += [(item["url"], item["title"]) for item in page["items"]]
    return items


def miniflux(http: httpx.Client, secret: str) -> Synced:
    def get(endpoint: str, **query: Any) -> Any:
        return http.get(f"/v1/{endpoint}", params=query).raise_for_status().json()

    for endpoint in ("me", "categories", "feeds"):
        get(endpoint)
    items, last = [], 0
    while page := get("entries", order="id", direction="asc", limit=MINIFLUX_PAGE, after_entry_id=last)["entries"]:
        items += [(entry["url"], entry["title"]) for entry in page]
        last = page[-1]["id"]
    return items
