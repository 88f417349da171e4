import json
from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from scrapers.items import MAX_ITEMS, Enclosure, Item
from scrapers.syndication.starred import SavedEntry, StarredFileError, read_starred, write_starred

URL, FEED, STAR = "https://a.example/post", "https://a.example/feed", "user/-/state/com.google/starred"
WHEN = datetime(2024, 3, 5, 12, tzinfo=UTC)
SECONDS = int(WHEN.timestamp())
SHAPES = {
    "Inoreader": {
        "published": SECONDS,
        "canonical": [{"href": URL}],
        "summary": {"content": "<p>Text</p>"},
        "origin": {"streamId": f"feed/{FEED}"},
    },
    "FreshRSS": {
        "published": SECONDS,
        "alternate": [{"href": URL}],
        "content": {"content": "<p>Text</p>"},
        "origin": {"streamId": "feed/12", "feedUrl": FEED},
    },
    "milliseconds": {"published": SECONDS * 1000, "alternate": [{"href": URL}], "content": {"content": "<p>Text</p>"}},
    "Feedbin": {"published": "2024-03-05T12:00:00.000000Z", "url": URL, "content": "<p>Text</p>", "author": None},
}


def read(document):
    return read_starred(json.dumps(document).encode())


@pytest.mark.parametrize("shape", SHAPES)
def test_each_reader_s_shape_gives_the_same_item(shape):
    items = [{"title": "Q &amp; A", **SHAPES[shape]}]
    [entry] = read(items if shape == "Feedbin" else {"items": items}).entries
    assert entry.item == Item(URL, "Q & A", content="<p>Text</p>", published=WHEN)
    assert entry.feed_url == (FEED if "origin" in items[0] else "")
    assert entry.starred


def test_miniflux_s_entries_keep_their_marks_and_enclosures():
    attached = [{"url": f"{URL}.mp3", "mime_type": "audio/mpeg", "size": 5}]
    shared = {"url": URL, "published_at": WHEN.isoformat(), "feed": {"feed_url": FEED}, "enclosures": attached}
    marks = [{"starred": True, "status": "unread"}, {"starred": True, "status": "read"}, {"starred": False}]
    file = read({"total": 3, "entries": [shared | mark for mark in marks]})
    assert ([entry.read for entry in file.entries], file.unmarked) == ([False, True], 1)
    assert (file.entries[0].feed_url, file.entries[0].item.published) == (FEED, WHEN)
    assert file.entries[0].item.enclosures == (Enclosure(f"{URL}.mp3", "audio/mpeg", 5),)


def test_content_and_links_are_made_safe():
    html = '<p onclick="x()">Hi<script>x()</script> <a href="javascript:x()">there</a></p>'
    [entry] = read([{"url": "javascript:x()", "content": html, "origin": {"htmlUrl": "javascript:x()"}}]).entries
    assert "Hi" in entry.item.content
    assert "x()" not in repr(entry)


def test_where_stars_are_marked_other_items_need_a_label():
    categories = {"starred": [STAR, "Tag"], "labelled": ["user/7/label/Cats & dogs"], "plain": []}
    file = read({"items": [*({"title": name, "categories": it} for name, it in categories.items()), {}, 5]})
    assert [(it.starred, it.labels) for it in file.entries] == [(True, ()), (False, ("Cats & dogs",))]
    assert (file.unmarked, file.empty) == (1, 2)


def test_what_is_written_is_read_back():
    episode = Enclosure("https://a.example/1.mp3", "audio/mpeg", 5)
    old = datetime(1999, 1, 1, tzinfo=UTC)
    item = Item(URL, "The <b>tag</b> &amp; Vec<T>", "id-1", "<p>Ünï</p>", "A & B", published=old, enclosures=(episode,))
    entries = (SavedEntry(item, FEED, "R&amp;D", "https://a.example/", ("a/b",), read=False), SavedEntry(Item(URL)))
    assert read_starred("".join(write_starred(entries)).encode()).entries == entries


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_by_an_editor_is_read(encoding):
    assert read_starred('[{"title": "Ünï"}]'.encode(encoding)).entries[0].item.title == "Ünï"


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b"<opml/>", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b'{"feeds": []}', "no list of entries"),
        (b"[1, 2]", "No item"),
        (b"[" + b"{}," * MAX_ITEMS + b"{}]", "more than 20,000"),
    ],
    ids=["xml", "deep", "other", "numbers", "long"],
)
def test_a_file_that_cannot_be_used_says_why(body, cause):
    with pytest.raises(StarredFileError, match=cause):
        read_starred(body)


_NAMES = st.sampled_from(
    ["url", "title", "content", "published", "origin", "feedUrl", "canonical", "href", "categories", "enclosure"]
)
_VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8) | st.just(URL),
    lambda values: st.lists(values, max_size=2) | st.dictionaries(_NAMES, values, max_size=3),
    max_leaves=5,
)


@given(st.dictionaries(_NAMES, _VALUES))
def test_values_of_any_type_are_read_or_refused(fields):
    with suppress(StarredFileError):
        assert all(it.item.url in ("", URL) for it in read([fields]).entries)
