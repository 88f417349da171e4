from contextlib import suppress
from datetime import UTC, datetime

import pytest
from django.utils import timezone
from hypothesis import HealthCheck, example, given, settings
from hypothesis import strategies as st

from feeds.models import EntryState, Folder, Label
from feeds.search.find import find, matching
from feeds.search.query import Field, QueryError, parse_query
from feeds.search.sieve import Sieve
from tests.support.factories import add_entries, make_item, make_subscription

SHARED_DATABASE = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.fixture
def library(user):
    rail = make_subscription(user, "https://rail.example/feed", title="Rail Gazette")
    food = make_subscription(user, "https://food.example/feed", title="Cuisine Économique")
    travel = Folder.objects.create(user=user, name="Travel")
    rail.folders.add(Folder.objects.create(user=user, name="By land", parent=travel))

    def add(subscription, title, text, author, path, day, **marks):
        published = datetime(2026, 3, day, 23, 30, tzinfo=UTC)
        item = make_item(title, content=text, author=author, url=f"https://example.org/{path}", published=published)
        (entry,) = add_entries(subscription.feed, item)
        EntryState.objects.filter(entry=entry).update(**marks)
        return entry.states.get()

    add(rail, "Sleeper", "The night train is back", "Zoë Marsh", "news/sleeper", 4, read=True)
    add(rail, "Timetable", "A train every night", "Ian Field", "Ads/50%25_off", 3, starred=True)
    add(food, "Soup", "For the night before a sleeper", "Zoe Field", "news/soup", 2, read=False).labels.add(
        Label.objects.create(user=user, name="To cook")
    )
    add(food, "Offer", "A night out", "", "ads/offer", 1, hidden=True)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("night", "Sleeper Timetable Soup"),
        ("night train", "Sleeper Timetable"),
        ("night AND train", "Sleeper Timetable"),
        ('"night train"', "Sleeper"),
        ("“night train”", "Sleeper"),
        ('"sleeper the night"', ""),
        ("night -trains", "Soup"),
        ('-"night train"', "Timetable Soup"),
        ("-soup -timetable", "Sleeper"),
        ("soup OR timetable", "Timetable Soup"),
        ("train soup OR timetable", "Timetable"),
        ("soup OR is:starred", "Timetable Soup"),
        ("back OR -train", "Sleeper Soup"),
        ("sleeper", "Sleeper Soup"),
        ("TITLE:sleepers", "Sleeper"),
        ("night -title:sleeper", "Timetable Soup"),
        ("author:zoe", "Sleeper Soup"),
        ('author:"zoë field"', "Soup"),
        ("marsh", ""),
        ("feed:gazette", "Sleeper Timetable"),
        ("feed:econom", "Soup"),
        ("feed:food.example", "Soup"),
        ("-feed:rail", "Soup"),
        ("feed:nothing", ""),
        ("folder:travel", "Sleeper Timetable"),
        ('folder:"travel/by land"', "Sleeper Timetable"),
        ('-folder:"By land"', "Soup"),
        ('label:"to cook"', "Soup"),
        ('night -label:"to cook"', "Sleeper Timetable"),
        ("is:read", "Sleeper"),
        ("is:Unread", "Timetable Soup"),
        ("-is:starred", "Sleeper Soup"),
        ("night is:hidden", "Offer"),
        ("url:/ads/", "Timetable"),
        ("url:example.org/*/s*p", "Sleeper Soup"),
        ("-url:news", "Timetable"),
        ("url:%", "Timetable"),
        ("url:s_up", ""),
        ("before:2026-03-03", "Soup"),
        ("after:2026/3/3", "Sleeper Timetable"),
        ("after:2026 before:2026-04 - soup", "Soup"),
        ("night:train", "Sleeper"),
    ],
)
def test_the_syntax_selects(library, titles, query, expected):
    assert titles(query) == expected.split()


def test_days_are_those_of_the_current_time_zone(library, titles):
    with timezone.override("Asia/Tokyo"):
        assert titles("after:2026-03-04") == ["Sleeper", "Timetable"]
    assert titles("after:2026-03-04") == ["Sleeper"]


@pytest.mark.parametrize(
    ("query", "advice"),
    [
        ("", "Type a word"),
        ("?! -", "Type a word"),
        ('"night train', "not closed"),
        ("feed: rail", "straight after “feed:”"),
        ("title:?", "straight after “title:”"),
        ("is:new", "is:unread"),
        ("before:yesterday", "before:2026-03-05"),
        ("after:2026-02-30", "not a date"),
        ("after:0001", "not a date"),
        ("OR tram", "each side"),
        ("tram OR", "each side"),
        ("tram " * 300, "1000 characters"),
        ("a " * 51, "50 terms"),
        ("a" * 101, "100 letters"),
    ],
)
def test_a_mistake_is_explained(query, advice):
    with pytest.raises(QueryError, match=advice):
        parse_query(query)


@pytest.mark.parametrize("query", ["folder:trav", "label:cook"])
def test_an_unknown_name_is_pointed_out_but_does_not_break_a_saved_search(library, user, query):
    with pytest.raises(QueryError, match="You have no"):
        find(user, query)
    assert not matching(user, query)


PIECES = [*(f"{field}:" for field in Field), *"\"'-*()\\%_:^&|!+#{}\0\ud800§ ", " ", " OR ", "NEAR", "NOT", "<->", "%s"]
QUERIES = st.lists(st.sampled_from([*PIECES, "night", "2026", "read", "東"]) | st.text(max_size=3), max_size=8)


@SHARED_DATABASE
@given(QUERIES.map("".join), st.booleans())
@example("東" * 1000, True)
@example("ﷺ" * 1000, True)
@example("url:" + "*a" * 490, False)
@example(" OR ".join(["-stopping", "feed:x"] * 25), False)
def test_no_query_upsets_the_database(library, user, query, by_relevance):
    with suppress(QueryError):
        hits = find(user, query, by_relevance=by_relevance).hits
        assert len(hits) == matching(user, query).count()


WORDS = st.sampled_from(["ant", "bee", "cow", "doe"])
TERMS = st.tuples(st.booleans(), st.lists(WORDS, min_size=1, max_size=2).map(" ".join))


@SHARED_DATABASE
@given(st.lists(st.lists(TERMS, min_size=1, max_size=3), min_size=1, max_size=3))
def test_any_mix_of_phrases_or_and_minus_means_what_it_says(feed, titles, clauses):
    texts = ["ant", "ant bee", "bee ant cow", "cow doe ant", "doe", "bee bee cow doe", "elk"]
    if not feed.entries.exists():
        add_entries(feed, *texts)
    query = " ".join(" OR ".join(f'{"-" * minus}"{phrase}"' for minus, phrase in clause) for clause in clauses)
    possible = Sieve([entry.pk for entry in feed.entries.all()]).possible(parse_query(query))
    assert {entry.title for entry in feed.entries.filter(pk__in=possible)} == set(titles(query))
    assert titles(query) == [
        text for text in texts if all(any((phrase in text) != minus for minus, phrase in clause) for clause in clauses)
    ]
