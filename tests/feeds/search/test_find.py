from datetime import UTC, datetime, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from feeds.models import Folder, Label
from feeds.search import find as finding
from feeds.search.find import find
from feeds.search.query import QueryError
from tests.support.factories import add_entries, make_item, make_subscription, make_user


def every_page(user, query, **options):
    ids, cursor = [], ""
    while True:
        results = find(user, query, cursor=cursor, **options)
        ids += [hit.entry_id for hit in results.hits]
        if not (cursor := results.cursor):
            return ids


@pytest.mark.parametrize("one_in", [1, 3, 20, 70])
@pytest.mark.parametrize("query", ["word", "-other", "url:word"])
def test_pages_run_newest_first_however_common_the_match(user, feed, one_in, query):
    start = datetime(2026, 1, 1, tzinfo=UTC)
    items = [
        make_item(content=text, url=f"https://example.org/{text}/{n}", published=start + timedelta(days=n * 7 % 11))
        for n in range(140)
        for text in ["other" if n % one_in else "word"]
    ]
    wanted = [entry for entry in add_entries(feed, *items) if entry.summary == "word"]
    assert every_page(user, query, limit=6) == [e.pk for e in sorted(wanted, key=lambda e: (e.date, e.pk))][::-1]


def test_relevance_puts_titles_first_then_the_densest_text(feed, titles):
    filler = "and so on " * 30
    add_entries(
        feed,
        make_item("Once", content=f"tram {filler}"),
        make_item("Often", content=f"tram trams tram {filler}"),
        make_item("Trams", content=filler),
    )
    assert titles("tram", by_relevance=True) == ["Trams", "Often", "Once"]
    assert titles("is:unread", by_relevance=True) == ["Once", "Often", "Trams"]


def test_relevance_reaches_an_old_title_and_still_lists_every_match_once(user, feed, monkeypatch):
    monkeypatch.setattr(finding, "RANKED", 5)
    entries = add_entries(feed, *(make_item(content="a tram") for _ in range(14)), "The tram")
    ids = [entry.pk for entry in entries]
    assert every_page(user, "tram", by_relevance=True, limit=4) == [ids[-1], *ids[:-1]]


@pytest.mark.parametrize("cursor", ["x", "rx", "1_2_3", "9" * 30 + "_1", "1_" + "9" * 30])
@pytest.mark.parametrize("by_relevance", [False, True])
def test_a_mangled_cursor_is_refused(user, cursor, by_relevance):
    with pytest.raises(QueryError, match="Search again"):
        find(user, "word", cursor=cursor, by_relevance=by_relevance)


@pytest.mark.parametrize(
    ("query", "html", "expected"),
    [
        ("cafe repairs", "<p>Repairing the <b>Café</b>.</p>", "<mark>Repairing</mark> the <mark>Café</mark>."),
        ('"night train"', "By night, a night train", "By night, a <mark>night train</mark>"),
        ("c++", "Not C, but C++!", "Not C, but <mark>C++</mark>!"),
        ("東京", "今日は東京都へ", "今日は<mark>東京</mark>都へ"),
        ("script", "&lt;script&gt; &amp; co", "&lt;<mark>script</mark>&gt; &amp; co"),
        ("title:post -tram", "A post", "A post"),
    ],
)
def test_a_snippet_marks_what_matched_and_escapes_the_rest(user, feed, query, html, expected):
    add_entries(feed, make_item(content=html))
    assert [hit.snippet for hit in find(user, query).hits] == [expected]


@pytest.mark.parametrize("filler", ["and so on ", "日本語の文章"])
def test_a_snippet_is_cut_from_around_the_match(user, feed, filler):
    add_entries(feed, make_item("A <needle>", content=f"{filler * 300}needle {filler * 300}"))
    (hit,) = find(user, "needle").hits
    assert hit.snippet[0] == hit.snippet[-1] == "…"
    assert hit.snippet.index("<mark>needle</mark>") < 40
    assert len(hit.snippet) < 220
    assert hit.title == "A &lt;<mark>needle</mark>&gt;"


def test_users_find_only_their_own_entries_marks_and_names(user, feed, titles):
    other = make_user("other")
    shared, private = make_subscription(other, feed.url), make_subscription(other, title="Secret")
    (entry,) = add_entries(feed, "Shared word")
    add_entries(private.feed, "Private word")
    shared.folders.add(Folder.objects.create(user=other, name="Theirs"))
    entry.states.filter(user=other).update(starred=True)
    entry.states.get(user=other).labels.add(Label.objects.create(user=other, name="Theirs"))
    Folder.objects.create(user=user, name="Theirs")
    Label.objects.create(user=user, name="Theirs")

    assert titles("word") == titles("word", by_relevance=True) == titles("-nothing") == ["Shared word"]
    for query in ("private", "feed:secret", "folder:theirs", "label:theirs", "is:starred", "private OR is:starred"):
        assert titles(query, other)
        assert not titles(query)


@pytest.mark.parametrize("by_relevance", [False, True])
def test_queries_do_not_grow_with_the_hits(user, by_relevance):
    counts = []
    for feeds in (1, 10):
        for _ in range(feeds):
            add_entries(make_subscription(user).feed, "word", "word again")
        with CaptureQueriesContext(connection) as queries:
            assert find(user, "word feed:example", by_relevance=by_relevance).hits
        counts.append(len(queries))
    assert counts[0] == counts[1] <= 6
