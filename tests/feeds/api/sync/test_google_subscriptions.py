import pytest

from feeds.models import Feed, Icon
from feeds.reading.folders import ensure_folder
from tests.sample_site.pages import favicon
from tests.support.factories import make_subscription, rss
from tests.support.sync import ALL, STARRED

LABEL = "user/-/label/"


def filing(google):
    listed = google.get("subscription/list", output="json").json()["subscriptions"]
    return {one["title"]: sorted(category["label"] for category in one["categories"]) for one in listed}


def tags(google):
    return {tag["id"].removeprefix(LABEL): tag.get("type") for tag in google.get("tag/list").json()["tags"]}


def test_a_subscription_is_listed_with_an_icon_that_loads_without_a_token(google, user, subscription, client):
    subscription.folders.add(ensure_folder(user, ("World", "Coast")))
    Feed.objects.update(icon=Icon.objects.create(url_hash=1, media_type="image/png", data=favicon()))
    [listed] = google.get("subscription/list").json()["subscriptions"]
    icon_url = listed.pop("iconUrl")
    assert listed == {
        "id": f"feed/{subscription.pk}",
        "title": "Harbour news",
        "categories": [{"id": LABEL + "World / Coast", "label": "World / Coast", "type": "folder"}],
        "url": subscription.feed.url,
        "htmlUrl": "https://example.org/",
    }
    assert client.get(icon_url).content == favicon()
    assert client.get(icon_url[:-2]).status_code == 404
    assert tags(google) == {STARRED: None, "World / Coast": "folder"}


@pytest.mark.django_db(transaction=True)
def test_a_feed_is_added_with_its_entries_named_filed_and_dropped(google, server):
    server["/a.xml"] = server["/b.xml"] = rss({"title": "One", "description": "Words. " * 300})
    added = google.post("subscription/quickadd", quickadd=server.url("/a.xml")).json()
    assert (added["numResults"], len(google.ids(added["streamId"]))) == (1, 1)
    assert google.post("subscription/quickadd", quickadd=server.url("/a.xml")).json() == added
    google.change("subscription/edit", ac="subscribe", s=f"feed/{server.url('/b.xml')}", t="Mine", a=LABEL + "News")
    assert filing(google) == {"Test feed": [], "Mine": ["News"]}
    google.change("subscription/edit", ac="unsubscribe", s=added["streamId"])
    assert filing(google) == {"Mine": ["News"]}


@pytest.mark.django_db(transaction=True)
def test_an_address_that_cannot_be_followed_says_why(google, server):
    reply = google.post("subscription/quickadd", quickadd=server.url("/none")).json()
    assert (reply["numResults"], "404" in reply["error"]) == (0, True)
    assert google.post("subscription/edit", ac="subscribe", s=f"feed/{server.url('/none')}").status_code == 400


def test_editing_moves_a_feed_as_each_client_expects(google, subscription):
    def edit(**form):
        google.change("subscription/edit", ac="edit", s=f"feed/{subscription.pk}", **form)
        return filing(google)

    assert edit(a=[LABEL + "A", LABEL + "B"], t="Harbour news") == {"Harbour news": ["A", "B"]}
    assert not subscription.user.subscriptions.get().title
    assert edit(a=LABEL + "A", t="Quay") == {"Quay": ["A", "B"]}
    assert edit(a=LABEL + "C", r=LABEL + "A") == {"Quay": ["B", "C"]}
    assert edit(a=LABEL + "D") == {"Quay": ["D"]}
    assert edit(r=LABEL + "D") == {"Quay": []}


def test_folders_and_labels_are_renamed_and_deleted_and_their_feeds_stay(google, user, subscription, ids):
    subscription.folders.add(ensure_folder(user, ("Old",)))
    google.change("edit-tag", i=ids[0], a=[LABEL + "Later", LABEL + "Taken"])
    google.change("rename-tag", s=LABEL + "Old", dest=LABEL + "World / New")
    google.change("rename-tag", s=LABEL + "Later", dest=LABEL + "Soon")
    assert google.post("rename-tag", s=LABEL + "Soon", dest=LABEL + "Taken").status_code == 400
    assert tags(google) == {STARRED: None, "World / New": "folder", "Soon": "tag", "Taken": "tag"}
    google.change("disable-tag", s=[LABEL + "World / New", LABEL + "Soon"])
    assert tags(google) == {STARRED: None, "World": "folder", "Taken": "tag"}
    assert len(google.ids(ALL)) == 3


def test_what_is_done_to_a_folder_spares_those_that_the_client_shows_beside_it(google, user, subscription, ids):
    subscription.folders.add(ensure_folder(user, ("World", "Coast")))
    make_subscription(user, title="Outer").folders.add(ensure_folder(user, ("World",)))
    google.change("mark-all-as-read", s=LABEL + "World")
    google.change("disable-tag", s=LABEL + "World")
    assert filing(google) == {"Harbour news": ["World / Coast"], "Outer": []}
    assert not user.states.filter(read=True)


def test_opml_goes_in_as_a_raw_body_and_comes_out(google):
    opml = '<opml><body><outline text="A"><outline text="B" xmlUrl="https://example.org/b?x=1&amp;y"/></outline></body></opml>'
    assert google.http.post("/reader/api/0/subscription/import", opml, "text/xml").text == "OK"
    assert filing(google) == {"B": ["A"]}
    assert "https://example.org/b?x=1&amp;y" in google.get("subscription/export").text
    assert google.http.post("/reader/api/0/subscription/import", "junk", "text/xml").status_code == 400
