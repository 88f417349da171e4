import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from feeds.reading.filters import MAX_FILTERS
from tests.support.factories import add_entries, make_item, make_subscription, make_user


@pytest.fixture
def user(db, client):
    client.force_login(user := make_user())
    return user


@pytest.fixture
def feed(user):
    return make_subscription(user).feed


def hidden(user):
    return sorted(user.states.filter(hidden=True).values_list("entry__title", flat=True))


@pytest.mark.parametrize(("extra", "expected"), [({}, []), ({"apply_now": "on"}, ["Sale"])])
def test_a_new_filter_reaches_existing_entries_only_by_choice(client, user, feed, extra, expected):
    add_entries(feed, "Sale", "News")
    client.post(reverse("new_filter"), {"query": "sale", "hide": "on", "label": "Shopping", **extra})
    assert user.filters.get().label.name == "Shopping"
    assert hidden(user) == expected


@pytest.mark.parametrize(
    ("fields", "advice"),
    [
        ({"query": "sale"}, "Choose what"),
        ({"query": "is:new", "star": "on"}, "is:unread"),
        ({"query": "folder:x", "label": "New"}, "no folder named"),
        ({"query": "sale", "star": "on", "hide": "on"}, "never hidden"),
        ({"query": "a\0", "star": "on"}, "Null characters"),
        ({"query": "a" * 1001, "star": "on"}, "at most 1000"),
    ],
)
def test_a_mistake_is_explained_and_stores_nothing(client, user, fields, advice):
    assert advice in client.post(reverse("new_filter"), fields).text
    assert not user.filters.exists()
    assert not user.labels.exists()


def test_filters_are_limited_in_number_but_can_still_be_edited(client, user):
    rules = [user.filters.create(query="x", star=True) for _ in range(MAX_FILTERS)]
    assert "at most" in client.post(reverse("new_filter"), {"query": "y", "star": "on"}).text
    assert client.post(reverse("edit_filter", args=[rules[0].pk]), {"query": "y", "star": "on"}).status_code == 302


def test_the_list_says_which_filters_cannot_run(client, user):
    user.filters.create(query="folder:gone", star=True)
    user.filters.create(query="sale", label=user.labels.create(name="Gone"))
    user.labels.all().delete()
    text = client.get(reverse("filters")).text
    assert "no folder named" in text
    assert "label was deleted" in text


def test_the_preview_shows_matches_as_text_and_changes_nothing(client, user, feed):
    add_entries(feed, make_item("<i>Sale", content="&lt;script&gt; sale"), "News")
    text = client.get(reverse("filter_preview"), {"query": "sale"}).text
    assert "1 entry matches" in text
    assert "&lt;i&gt;<mark>Sale</mark>" in text
    assert "&lt;script&gt; <mark>sale</mark>" in text
    assert "News" not in text
    assert "hidden entries match" not in text
    user.states.update(hidden=True)
    assert "hidden entries match" in client.get(reverse("filter_preview"), {"query": "sale"}).text


def test_hidden_entries_come_back_singly_by_search_or_all_at_once(client, user, feed):
    one, *_ = add_entries(feed, "One", "Sofa sale", "Bed sale", "Other")
    user.states.update(hidden=True)
    client.post(reverse("bring_back"), {"entry": one.pk})
    assert hidden(user) == ["Bed sale", "Other", "Sofa sale"]
    assert "each side" in client.post(reverse("bring_back"), {"q": "OR sale"}, follow=True).text
    client.post(reverse("bring_back"), {"q": "sale"})
    assert hidden(user) == ["Other"]
    client.post(reverse("bring_back"))
    assert hidden(user) == []


def test_another_users_filters_and_hidden_entries_are_out_of_reach(client, user):
    other = make_user("other")
    rule = other.filters.create(query="secret", hide=True)
    entry, _ = add_entries(make_subscription(other).feed, "Secret", "Private")
    for name in ("edit_filter", "pause_filter", "delete_filter"):
        assert client.post(reverse(name, args=[rule.pk]), {"query": "x", "star": "on"}).status_code == 404
    assert client.post(reverse("bring_back"), {"entry": entry.pk}).status_code == 404
    client.post(reverse("bring_back"))
    assert hidden(other) == ["Secret"]
    for name in ("filters", "hidden_entries", "filter_preview"):
        text = client.get(reverse(name), {"query": "-nothing"}).text.lower()
        assert "secret" not in text
        assert "private" not in text


@pytest.mark.parametrize("name", ["filters", "hidden_entries", "filter_preview"])
def test_queries_do_not_grow_with_the_list(client, user, name):
    counts = []
    for more in (1, 6):
        for _ in range(more):
            user.filters.create(query="sale feed:example", hide=True, label=user.labels.create(name=make_item().title))
            add_entries(make_subscription(user).feed, "Sale", "News")
        with CaptureQueriesContext(connection) as queries:
            assert client.get(reverse(name), {"query": "news"}).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
