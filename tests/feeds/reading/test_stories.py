"""A story that several feeds carry."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from feeds.models import EntryState, Twin
from feeds.reading import marks
from feeds.reading.counts import count, members_of
from feeds.reading.folders import ensure_folder, folder_tree
from feeds.reading.published import publish, states_published
from feeds.reading.stories import apply_preference
from feeds.reading.timeline import Stream, states_in
from feeds.search import find
from feeds.sources.full_text import store_article
from feeds.sources.subscriptions import unfollow
from scrapers.article.article import Article
from tests.scrapers.markup.test_likeness import story
from tests.support.factories import add_entries, make_item, make_subscription, make_user

pytestmark = pytest.mark.django_db
URL = "https://paper.example/2026/storm"


@pytest.fixture
def user():
    return make_user()


@pytest.fixture
def pair(user):
    return make_subscription(user, title="Paper"), make_subscription(user, title="Digest")


def carry(subscription, title="Storm", **fields):
    return add_entries(subscription.feed, make_item(title, **fields))[0]


def counts(user):
    return count(user, folder_tree(user), members_of(user))


def listed(user, scope=Stream.ALL):
    return states_in(user, scope).count()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"url": URL}, {"url": URL.replace("https://", "http://www.") + "/?utm_source=digest"}),
        ({"content": f"<p>{story(1, 60)}</p>"}, {"content": f"<div>{story(1, 60)}</div>"}),
        ({"content": story(1)}, {"content": f"<p>From the paper.</p>{story(1).replace(' a ', ' the ', 1)} Read more."}),
    ],
    ids=["address", "text", "near copy"],
)
def test_it_is_shown_once_naming_both_feeds_and_counts_agree(user, pair, client, first, second):
    entry, _ = carry(pair[0], **first), carry(pair[1], "Big storm", **second)
    assert (listed(user), listed(user, Stream.UNREAD), counts(user).unread, counts(user).today) == (1, 1, 1, 1)
    assert [listed(user, one) for one in pair] == list(counts(user).subscriptions.values()) == [1, 1]
    client.force_login(user)
    assert "Paper, Digest" in client.get("/").text
    assert "Digest" in client.get(reverse("entry", args=[entry.pk])).text


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ({"content": story(1)}, {"content": story(2)}),
        ({"content": "Bug fixes and improvements."}, {"content": "Bug fixes and improvements."}),
        ({"url": "https://paper.example/"}, {"url": "https://paper.example/"}),
        ({"title": "Version 1.2", "content": story(1)}, {"title": "Version 1.3", "content": story(1)}),
    ],
)
def test_other_entries_are_not_folded(user, pair, first, second):
    carry(pair[0], **first), carry(pair[1], **second)
    assert listed(user) == 2


def test_a_link_that_one_feed_repeats_folds_nothing(user, pair):
    add_entries(pair[0].feed, make_item("Down", url=URL), make_item("Up", url=URL))
    carry(pair[1], "Slow", url=URL)
    assert listed(user) == 3


def test_reading_one_copy_reads_all_even_one_that_comes_later(user, pair):
    carry(pair[0], url=URL), carry(pair[1], url=URL)
    marked = marks.mark_read(states_in(user, pair[1]))
    carry(make_subscription(user), url=URL)
    assert (marked.count, user.states.filter(read=True).count()) == (1, 3)
    assert marks.undo_marking(user, marked.at) == 1 and not user.states.filter(read=True).exists()


def test_a_folder_shows_the_copy_that_it_has(user, pair):
    both, later = ensure_folder(user, ("Both",)), ensure_folder(user, ("Later",))
    both.subscriptions.set(pair), later.subscriptions.set(pair[1:])
    carry(pair[0], url=URL), carry(pair[1], url=URL)
    assert (listed(user, both), listed(user, later), counts(user).folders) == (1, 1, {both.pk: 1, later.pk: 1})


def test_the_other_copy_appears_when_the_first_is_hidden_or_unsubscribed(user, pair):
    carry(pair[0], url=URL)
    second = carry(pair[1], url=URL)
    pair[0].states.update(hidden=True)
    assert states_in(user, Stream.UNREAD).get().entry == second and counts(user).unread == 1
    unfollow(pair[:1])
    assert states_in(user, Stream.UNREAD).get().entry == second


def test_a_canonical_address_folds_it_once_the_page_is_read(user, pair):
    carry(pair[0], url=URL)
    copy = carry(pair[1], url="https://digest.example/out/1")
    store_article(copy, Article(copy.url, "Storm", "<p>Text</p>", canonical_url=URL))
    assert listed(user) == 1


def test_it_can_be_turned_off_and_on_again(user, pair):
    carry(pair[0], url=URL), carry(pair[1], url=URL)
    for wanted, shown in ((False, 2), (True, 1)):
        user.fold_duplicates = wanted
        user.save()
        apply_preference(user)
        assert listed(user) == counts(user).unread == shown


def test_each_user_is_folded_apart_and_a_strangers_entry_joins_nothing(user, pair):
    stranger = make_user("stranger")
    carry(make_subscription(stranger), url=URL, content=story(1))
    carry(pair[0], url=URL), carry(pair[1], content=story(1))
    assert (Twin.objects.count(), listed(user), EntryState.objects.exclude(story=None).count()) == (4, 2, 0)
    make_subscription(stranger, pair[0].feed.url)
    assert listed(stranger) == 1


def test_new_entries_cost_the_same_queries_however_many_there_are(pair):
    def queries(seeds):
        with CaptureQueriesContext(connection) as made:
            add_entries(pair[0].feed, *(make_item(content=story(seed)) for seed in seeds))
        return len(made)

    assert queries(range(2)) == queries(range(10, 60))


@pytest.mark.parametrize(("by_relevance", "ranked"), [(False, 200), (True, 200), (True, 3)])
def test_a_search_lists_a_story_once_over_all_its_pages(user, pair, monkeypatch, by_relevance, ranked):
    monkeypatch.setattr(find, "RANKED", ranked)
    carry(pair[0], "Storm alone", url=f"{URL}/0")
    for subscription in pair:
        for number in range(1, 7):
            carry(subscription, url=f"{URL}/{number}")
    # The newer copy of this story does not match.
    carry(pair[1], "Calm", url=f"{URL}/0")
    pages = [find.find(user, "storm", by_relevance=by_relevance, limit=2)]
    while pages[-1].cursor:
        pages.append(find.find(user, "storm", by_relevance=by_relevance, cursor=pages[-1].cursor, limit=2))
    urls = [row.url for page in pages for row in find.marked_rows(user, page)]
    assert sorted(urls) == [f"{URL}/{number}" for number in range(7)]
    assert all(page.hits for page in pages[:-1])


def test_a_published_search_lists_a_story_once(user, pair):
    first, _ = (carry(subscription, url=URL) for subscription in pair)
    published = publish(user, user.saved_searches.create(name="Weather", query="storm"))
    assert [state.entry for state in states_published(published)] == [first]
