from io import StringIO

import pytest
from django.core.management import call_command
from django.db import connection

from feeds.jobs.upkeep import prune
from feeds.models import Entry, EntryBody, SearchDocument
from feeds.search import index, sqlite
from feeds.sources.full_text import store_article
from feeds.sources.moves import move
from feeds.sources.ownership import own_feed
from scrapers.article.article import Article
from tests.support.factories import add_entries, make_item, make_subscription, make_user

only_sqlite = pytest.mark.skipif(connection.vendor != "sqlite", reason="about the FTS5 table")


def edit(entry, content):
    assert not add_entries(entry.feed, make_item(entry.title, url=entry.url, content=content))


def test_an_edit_replaces_the_words(feed, titles):
    (entry,) = add_entries(feed, make_item("Note", content="before"))
    edit(entry, "after")
    assert (titles("before"), titles("after")) == ([], ["Note"])


def test_full_text_is_found_beside_the_feeds_own_and_outlasts_an_edit(feed, titles):
    (entry,) = add_entries(feed, make_item("Note", content="teaser"))
    store_article(entry, Article(url=entry.url, title="", content="<p>whole story</p>", author="Zoe"))
    assert titles("teaser story author:zoe") == ["Note"]
    edit(entry, "changed")
    assert titles("changed story -teaser") == ["Note"]


def test_entries_are_found_after_a_feed_is_copied_or_joined(user, feed, titles):
    other = make_user("other")
    subscription = make_subscription(other, feed.url)
    add_entries(feed, "First word")
    own_feed(subscription)
    twin = make_subscription(user).feed
    add_entries(twin, "Second word")
    move(twin.pk, feed.url)
    assert titles("word", other) == ["First word"]
    assert titles("word") == ["Second word", "First word"]


def test_a_deleted_entrys_words_never_lead_to_a_later_one(user, feed, titles):
    add_entries(feed, "Gone")
    feed.delete()
    assert not SearchDocument.objects.exists()
    add_entries(make_subscription(user).feed, "Later")
    assert (titles("gone"), titles("later")) == ([], ["Later"])


@pytest.mark.parametrize(
    "text",
    [
        "x" * 5000,
        " ".join(f"w{n}" for n in range(60_000)),
        "".join(map(chr, range(0x20000, 0x2A000))) * 5,
        "ﷺ" * 99_000,
    ],
    ids=["one word", "many words", "many characters", "expanding"],
)
def test_an_enormous_text_is_stored_and_found_by_its_opening(feed, titles, text):
    add_entries(feed, make_item("Big", content=f"opening {text}"))
    assert titles("opening") == ["Big"]


def test_reindex_finds_what_was_changed_behind_its_back(feed, titles):
    changed, lost = add_entries(feed, make_item("Changed", content="old"), "Lost")
    EntryBody.objects.filter(entry=changed).update(feed_html="new")
    lost.document.delete()
    call_command("reindex", stdout=(out := StringIO()))
    assert out.getvalue() == "2 entries indexed.\n"
    assert (titles("old"), titles("new"), titles("lost")) == ([], ["Changed"], ["Lost"])


def test_searches_and_changes_go_on_during_a_rebuild(feed, titles, monkeypatch):
    monkeypatch.setattr(index, "BATCH", 2)
    *_, doomed, oldest = add_entries(feed, *(make_item(f"N{n}", content="word") for n in range(5)))
    steps = index.rebuild()
    next(steps)
    assert len(titles("word")) == 5
    edit(oldest, "edited")
    doomed.delete()
    add_entries(feed, "Fresh word")
    for _ in steps:
        assert titles("word") == ["Fresh word", "N0", "N1", "N2"]
    assert titles("edited") == ["N4"]


def test_two_rebuilds_at_once_leave_a_whole_index(feed, titles, monkeypatch):
    monkeypatch.setattr(index, "BATCH", 2)
    add_entries(feed, *(f"word {n}" for n in range(7)))
    first = index.rebuild()
    next(first), next(first)
    for _ in zip(index.rebuild(), first, strict=False):
        assert len(titles("word")) == 7
    assert len(titles("word")) == 7


@only_sqlite
def test_upkeep_clears_out_dead_rows_a_little_at_a_time(feed, titles, monkeypatch):
    def rows():
        with connection.cursor() as cursor:
            cursor.execute("INSERT INTO feeds_words (feeds_words) VALUES ('integrity-check')")
            return cursor.execute("SELECT count(*) FROM feeds_words").fetchone()[0]

    monkeypatch.setattr(sqlite, "_MIN_DEAD_ROWS", 1)
    monkeypatch.setattr(index, "BATCH", 2)
    monkeypatch.setattr(index, "_UPKEEP_SECONDS", -1)
    add_entries(feed, *(f"kept {n}" for n in range(3)), *(f"gone {n}" for n in range(4)))
    Entry.objects.filter(title__startswith="gone").delete()
    prune()
    assert rows() >= 7
    prune()
    assert rows() == len(titles("kept")) == 3


@only_sqlite
def test_reindex_brings_back_a_lost_table(feed, titles):
    add_entries(feed, "Word")
    connection.cursor().execute("DROP TABLE feeds_words")
    call_command("reindex", stdout=StringIO())
    assert titles("word") == ["Word"]
