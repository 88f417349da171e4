from datetime import UTC, datetime

from feeds.models import EntryBody, FullTextRequest, User
from feeds.sources.full_text import store_note
from tests.support.factories import add_entries, make_item


def test_asking_for_an_article_marks_and_starts_nothing(client, user, subscription):
    (entry,) = add_entries(subscription.feed, "One")
    user.subscriptions.update(full_text=True)
    assert "Fetching the full text" in client.get(f"/entry/{entry.pk}/").text
    assert not user.states.get().read
    assert not FullTextRequest.objects.exists()


def test_the_full_text_is_shown_unasked_only_to_those_who_want_it(client, user, subscription):
    (entry,) = add_entries(subscription.feed, make_item(content="<p>Teaser</p>"))
    EntryBody.objects.update(full_html="<p>Whole story</p>")
    assert "Whole story" not in client.get(f"/entry/{entry.pk}/").text
    assert "Whole story" in client.post(f"/entry/{entry.pk}/text", {"text": "full"}).text
    user.subscriptions.update(full_text=True)
    assert "Whole story" in client.get(f"/entry/{entry.pk}/").text
    assert "Teaser" in client.post(f"/entry/{entry.pk}/text", {"text": "feed"}).text


def test_a_full_text_that_failed_says_why_and_can_be_tried_again(client, user, subscription):
    (entry,) = add_entries(subscription.feed, make_item(content="<p>Teaser</p>"))
    user.subscriptions.update(full_text=True)
    store_note(entry, "The site answered 403.")
    text = client.get(f"/entry/{entry.pk}/").text
    assert "The site answered 403." in text and "Teaser" in text
    client.post(f"/entry/{entry.pk}/text", {"text": "full"})
    assert FullTextRequest.objects.get().lease
    assert client.get(f"/entry/{entry.pk}/awaited").status_code == 204


def test_an_entry_that_is_only_an_anchor_in_its_listing_says_so(client, subscription):
    (entry,) = add_entries(subscription.feed, make_item(url=subscription.feed.url + "#v2"))
    assert "no page of its own" in client.post(f"/entry/{entry.pk}/text", {"text": "full"}).text


def test_the_link_to_the_original_loses_its_tracking(client, subscription):
    (entry,) = add_entries(subscription.feed, make_item(url="https://example.org/a?id=1&utm_source=feed"))
    text = client.get(f"/?entry={entry.pk}").text
    assert 'href="https://example.org/a?id=1"' in text and "utm_source" not in text


def test_dates_are_in_the_zone_that_the_browser_first_gave(client, user, subscription):
    (entry,) = add_entries(subscription.feed, make_item(published=datetime(2026, 3, 5, 22, 30, tzinfo=UTC)))
    for zone in ("Asia/Tokyo", "Europe/Paris"):
        client.post("/preferences/one", {"name": "time_zone", "value": zone})
    assert "6 Mar 2026, 07:30" in client.get(f"/entry/{entry.pk}/").text


def test_an_unknown_zone_is_refused(client, user):
    fields = {"theme": "dark", "font": "serif", "text_size": "large", "time_zone": "../../etc"}
    assert "Select a valid choice" in client.post("/preferences/", fields).text
    assert User.objects.get().theme == "auto"
