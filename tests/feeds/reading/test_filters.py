from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from feeds.models import EntryState, Filter, Folder, Label
from feeds.reading import filters
from feeds.reading.filters import apply_to_existing, bring_back, filter_arrivals, hidden_states, problem_of
from feeds.reading.marks import mark_read, mark_unread, star
from feeds.sources.full_text import store_article
from scrapers.article.article import Article
from tests.support.factories import add_entries, make_item, make_subscription, make_user


@pytest.fixture
def user(db):
    return make_user()


@pytest.fixture
def feed(user):
    return make_subscription(user, title="Gazette").feed


def titles(user, **marks):
    return sorted(user.states.filter(**marks).values_list("entry__title", flat=True))


def full_text(entry, text):
    store_article(entry, Article(url=entry.url, title="", content=f"<p>{text}</p>"))


def test_entries_are_marked_starred_labelled_and_hidden_as_they_arrive(user, feed):
    label = Label.objects.create(user=user, name="Rail")
    user.filters.create(query="football", mark_read=True)
    user.filters.create(query="trams feed:gazette", star=True, label=label)
    user.filters.create(query="url:example.org/*/ads/", hide=True)
    user.filters.create(query="plain", hide=True, paused=True)
    add_entries(feed, "Football", "Tram", make_item("Offer", url="https://example.org/en/ads/1"), "Plain")
    assert titles(user, read=True) == ["Football"]
    assert titles(user, starred=True) == titles(user, labels=label) == ["Tram"]
    assert titles(user, hidden=True) == ["Offer"]


def test_each_filter_sees_an_entry_as_it_came_and_a_star_outweighs_hiding(user, feed):
    user.filters.create(query="sale", hide=True, mark_read=True)
    user.filters.create(query="tram is:unread", star=True)
    add_entries(feed, "Tram sale", "Sofa sale")
    assert (titles(user, starred=True), titles(user, hidden=True)) == (["Tram sale"], ["Sofa sale"])


def test_a_new_subscribers_filters_meet_their_first_entries_and_nobody_elses(user, feed):
    add_entries(feed, "Old sale", "Old news")
    other = make_user("other")
    other.filters.create(query="sale", hide=True)
    make_subscription(other, feed.url)
    add_entries(feed, "New sale")
    assert (titles(other, hidden=True), titles(user, hidden=True)) == (["New sale", "Old sale"], [])


def test_dates_are_days_in_the_users_own_time_zone(user, feed):
    user.time_zone = "Asia/Tokyo"
    user.save()
    user.filters.create(query="before:2026-03-05", mark_read=True)
    add_entries(feed, *(make_item(str(hour), published=datetime(2026, 3, 4, hour, tzinfo=UTC)) for hour in (14, 16)))
    assert titles(user, read=True) == ["14"]


def test_a_filter_whose_folder_has_gone_stands_still_and_says_why(user, feed):
    folder = Folder.objects.create(user=user, name="Work")
    rule = user.filters.create(query="-folder:work", hide=True)
    assert not problem_of(rule)
    folder.delete()
    add_entries(feed, "News")
    assert titles(user, hidden=False) == ["News"]
    assert "no folder named “work”" in problem_of(rule)


def test_a_filter_that_fails_costs_neither_the_entries_nor_the_other_filters(user, feed, monkeypatch, caplog):
    def conditions_of(rule, subscription_ids, real=filters.conditions_of):
        if rule.name == "fails":
            connection.cursor().execute("SELECT * FROM no_such_table")
        return real(rule, subscription_ids)

    monkeypatch.setattr(filters, "conditions_of", conditions_of)
    user.filters.create(query='"never closed', hide=True)
    failing = user.filters.create(name="fails", query="news", hide=True)
    user.filters.create(query="news", star=True)
    add_entries(feed, "News")
    assert titles(user, starred=True, hidden=False) == ["News"]
    assert [line.getMessage() for line in caplog.records] == [f"Filter {failing.pk} failed, and was skipped."]


def test_having_no_filters_costs_one_query(user, feed, django_assert_num_queries):
    make_user("other").filters.create(query="news", hide=True)
    (entry,), subscriptions = add_entries(feed, "News"), list(user.subscriptions.all())
    with django_assert_num_queries(1):
        filter_arrivals(subscriptions, [entry.pk])


def test_queries_do_not_grow_with_the_entries(user, feed):
    user.filters.create(query="news", mark_read=True, label=Label.objects.create(user=user, name="News"))
    counts = []
    for number in (1, 30):
        with CaptureQueriesContext(connection) as queries:
            add_entries(feed, *(f"News {number} {n}" for n in range(number)))
        counts.append(len(queries))
    assert counts[0] == counts[1]
    assert len(titles(user, read=True)) == 31


def test_words_that_come_with_the_full_text_set_a_filter_off(user, feed):
    user.filters.create(query="sponsored", hide=True)
    advert, story = add_entries(feed, "Advert", "Story")
    full_text(advert, "This is sponsored.")
    full_text(story, "This is not.")
    assert titles(user, hidden=True) == ["Advert"]


def test_full_text_does_not_do_again_what_the_user_has_undone(user, feed):
    user.filters.create(query="sale", hide=True, mark_read=True)
    user.filters.create(query="sponsored", hide=True)
    user.filters.create(query="tram", star=True)
    entries = add_entries(feed, "Sale", "Tram")
    bring_back(hidden_states(user)), mark_unread(user.states), star(user.states, False)
    full_text(entries[0], "A sponsored sale.")
    full_text(entries[1], "A tram.")
    assert titles(user, hidden=False, read=False, starred=False) == ["Sale", "Tram"]


def test_full_text_does_not_take_away_what_the_user_has_read_starred_or_labelled(user, feed):
    user.filters.create(query="sponsored", hide=True, mark_read=True)
    read, starred, labelled, _untouched = entries = add_entries(feed, "Read", "Starred", "Labelled", "Untouched")
    mark_read(read.states), star(starred.states)
    labelled.states.get().labels.create(user=user, name="Mine")
    for entry in entries:
        full_text(entry, "sponsored")
    assert titles(user, hidden=True) == ["Untouched"]
    assert titles(user, read=False) == ["Starred"]


def test_full_text_leaves_alone_what_the_user_has_put_back_as_unread(user, feed, monkeypatch):
    user.filters.create(query="sponsored", mark_read=True)
    kept, _untouched = entries = add_entries(feed, "Kept", "Untouched")
    later = timezone.now() + timedelta(minutes=5)
    monkeypatch.setattr(timezone, "now", lambda: later)
    mark_read(kept.states), mark_unread(kept.states)
    for entry in entries:
        full_text(entry, "sponsored")
    assert titles(user, read=False) == ["Kept"]


def test_a_filter_reaches_older_entries_only_when_asked(user, feed):
    other = make_user("other")
    make_subscription(other, feed.url)
    first, kept, _news = add_entries(feed, "First", "Kept sale", "News")
    star(kept.states)
    rule = Filter.objects.create(user=user, query="sale", hide=True, label=user.labels.create(name="Sales"))
    full_text(first, "A sale.")
    assert not titles(user, hidden=True)
    assert apply_to_existing(rule) == 2
    assert titles(user, hidden=True) == ["First"]
    assert titles(user, labels=rule.label) == ["First", "Kept sale"]
    assert EntryState.objects.filter(hidden=True).count() == 1
