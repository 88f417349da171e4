from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from feeds.models import Feed, Label
from feeds.reading.folders import ensure_folder
from feeds.views.organise.subscriptions import PAGE_SIZE
from tests.support.factories import add_entries, make_subscription, make_user
from tests.support.opml import opml, take


def listed(client, **query):
    return [feed.origin.name for feed, _ in client.get(reverse("subscriptions"), query).context["rows"]]


def change(client, action, *subscriptions, **fields):
    data = {"action": action, "id": [subscription.pk for subscription in subscriptions], **fields}
    return client.post(reverse("change_subscriptions"), data)


def test_the_list_is_narrowed_by_words_kind_and_folder(client, user):
    make_subscription(user, title="Émile", state="failing")
    nested = make_subscription(user, "https://zebra.example/", title="alpha")
    nested.folders.add(folder := ensure_folder(user, ("Work", "Python")))
    make_subscription(make_user("other"), title="Theirs")
    assert listed(client) == ["alpha", "Émile"]
    assert listed(client, q="éMI") == listed(client, show="failing") == listed(client, show="unfiled") == ["Émile"]
    assert listed(client, q="zebra alp") == listed(client, show=folder.parent_id) == ["alpha"]


def test_feeds_are_moved_added_and_taken_out(client, user):
    subscription = make_subscription(user)
    a, b, c = (ensure_folder(user, (name,)) for name in "abc")
    for action, fields, expected in [
        ("add", {"folder": a.pk}, {a}),
        ("move", {"folder": b.pk}, {b}),
        ("add", {"folder": c.pk}, {b, c}),
        ("unfile", {"within": b.pk}, {c}),
        ("unfile", {}, set()),
    ]:
        change(client, action, subscription, **fields)
        assert set(subscription.folders.all()) == expected


def test_a_folder_counts_each_feed_in_or_under_it_once(client, user):
    twice, once = make_subscription(user), make_subscription(user)
    twice.folders.add(ensure_folder(user, ("a",)), inner := ensure_folder(user, ("a", "b")))
    once.folders.add(inner)
    assert [count for *_, count in client.get(reverse("folders")).context["rows"]] == [2, 2]


def test_a_folder_is_renamed_and_moved_unless_the_name_is_taken(client, user):
    a, b = ensure_folder(user, ("a",)), ensure_folder(user, ("b",))
    assert "already a folder" in client.post(reverse("edit_folder", args=[a.pk]), {"name": "b"}).text
    client.post(reverse("edit_folder", args=[a.pk]), {"name": "c", "parent": b.pk})
    assert b.children.get().name == "c"


def test_pausing_stops_only_feeds_that_nobody_else_wants(client, user):
    alone, shared = make_subscription(user), make_subscription(user)
    make_subscription(make_user("other"), shared.feed.url)
    change(client, "pause", alone, shared)
    assert list(Feed.objects.filter(paused=True)) == [alone.feed]
    change(client, "resume", alone)
    assert not Feed.objects.filter(paused=True).exists()


def test_refreshing_hands_the_chosen_feeds_to_the_workers(client, user):
    *chosen, _ = (make_subscription(user, due_at=timezone.now() + timedelta(days=1)) for _ in range(3))
    change(client, "refresh", *chosen)
    assert set(Feed.objects.exclude(lease=None)) == {subscription.feed for subscription in chosen}


def test_unsubscribing_asks_first_and_counts_the_stars(client, user):
    leaving, staying = make_subscription(user), make_subscription(user)
    other = make_subscription(make_user("other"), leaving.feed.url)
    add_entries(leaving.feed, "one", "two")
    add_entries(staying.feed, "three")
    user.states.update(starred=True)
    assert "2 starred entries would go" in change(client, "unsubscribe", leaving).text
    assert user.subscriptions.count() == 2
    change(client, "unsubscribe", leaving, confirmed="yes")
    assert (list(user.subscriptions.all()), other.states.count()) == ([staying], 2)


def test_choosing_all_takes_every_match_on_every_page(client, user):
    take(user, opml("https://kept.example/", *(f"https://many.example/{n}" for n in range(1100))))
    assert len(listed(client)) == PAGE_SIZE
    ids = change(client, "unsubscribe", everything="on", q="many").context["ids"]
    change(client, "unsubscribe", id=" ".join(map(str, ids)), confirmed="yes")
    assert Feed.objects.get().url == "https://kept.example/"


def test_choosing_all_of_a_folder_that_is_gone_takes_nothing(client, user):
    make_subscription(user)
    change(client, "pause", everything="on", show="12345")
    assert not user.subscriptions.get().paused


@pytest.mark.parametrize("address", ["https://elsewhere.example/", "//elsewhere.example/", "logout"])
def test_the_way_back_stays_on_this_site(client, user, address):
    assert change(client, "pause", next=address).url == reverse("subscriptions")


def test_nothing_of_another_user_can_be_changed(client, user):
    other = make_user("other")
    mine, theirs, folder = make_subscription(user), make_subscription(other), ensure_folder(other, ("Theirs",))
    label = Label.objects.create(user=other, name="Theirs")
    actions = ("pause", "refresh", "unfile", "unsubscribe")
    responses = [change(client, action, mine, theirs, confirmed="yes") for action in actions]
    responses.append(change(client, "move", mine, folder=folder.pk))
    for name, key in [
        ("edit_folder", folder),
        ("delete_folder", folder),
        ("rename_label", label),
        ("delete_label", label),
    ]:
        responses.append(client.post(reverse(name, args=[key.pk]), {"name": "Mine"}))
    assert {response.status_code for response in responses} == {404}
    assert client.post(reverse("folders"), {"name": "Mine", "parent": folder.pk}).context["form"].errors
    assert not any("Theirs" in client.get(reverse(name)).text for name in ("subscriptions", "folders", "labels"))


def test_a_label_is_renamed_unless_the_name_is_taken_and_deleted_without_its_entries(client, user):
    label, _ = (Label.objects.create(user=user, name=name) for name in ("one", "two"))
    add_entries(make_subscription(user).feed, "post")
    user.states.get().labels.add(label)
    rename = reverse("rename_label", args=[label.pk])
    assert "already a label" in client.post(rename, {"name": "two"}, follow=True).text
    client.post(rename, {"name": " three "})
    assert user.states.get().labels.get().name == "three"
    client.post(reverse("delete_label", args=[label.pk]))
    assert not user.states.get().labels.exists()


@pytest.mark.parametrize("page", ["subscriptions", "folders", "labels", "health", "pause", "move"])
def test_queries_do_not_grow_with_the_list(client, user, page):
    def queries(first, last):
        for number in range(first, last):
            subscription = make_subscription(user, state="failing", problem="No answer.")
            subscription.folders.add(folder := ensure_folder(user, ("Top", str(number))))
            subscription.feed.events.create(kind="failed")
            Label.objects.create(user=user, name=str(number))
        with CaptureQueriesContext(connection) as captured:
            if page in ("pause", "move"):
                assert change(client, page, everything="on", folder=folder.pk).status_code == 302
            else:
                assert client.get(reverse(page)).status_code == 200
        return len(captured)

    assert queries(0, 2) == queries(2, 15)
