from datetime import UTC, datetime, timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from feeds.models import EntryState
from feeds.reading import marks
from feeds.reading.folders import ensure_folder
from feeds.reading.sidebar import sidebar_of
from feeds.reading.timeline import Place, Stream, arrived_since, high_water, places, rows_of, states_in, states_of
from tests.support.factories import add_entries, make_item, make_subscription, make_user

LONG_AGO = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.fixture
def user(db):
    return make_user()


def titles(user, scope, **options):
    found = places(states_in(user, scope), 100, **options)
    return [row.title for row in rows_of(user, [place.entry_id for place in found])]


@given(st.datetimes(timezones=st.just(UTC)), st.integers(0, 2**63 - 1))
def test_a_place_comes_back_from_its_cursor(date, key):
    assert Place.parse(str(Place(date, key))) == Place(date, key)


@pytest.mark.parametrize("oldest_first", [False, True])
def test_pages_neither_skip_nor_repeat_when_dates_tie_and_entries_are_read_meanwhile(user, oldest_first):
    items = [make_item(published=LONG_AGO - timedelta(days=n // 4)) for n in range(11)]
    newest_first = [entry.pk for entry in add_entries(make_subscription(user).feed, *items)]
    seen, after = [], None
    while page := places(states_in(user, Stream.UNREAD), 3, after, oldest_first=oldest_first):
        seen, after = seen + [place.entry_id for place in page], page[-1]
        marks.mark_read(states_of(user, [page[0].entry_id]))
    assert seen == (newest_first[::-1] if oldest_first else newest_first)


def test_a_folder_holds_its_subfolders_and_counts_a_feed_in_two_of_them_once(user):
    shared, outside = make_subscription(user), make_subscription(user)
    add_entries(shared.feed, "Inside")
    add_entries(outside.feed, "Outside")
    shared.folders.add(ensure_folder(user, ("Top", "One")), ensure_folder(user, ("Top", "Two")))
    top = ensure_folder(user, ("Top",))
    assert titles(user, top) == ["Inside"]
    counts = sidebar_of(user).counts
    assert (counts.folders[top.pk], counts.unread) == (1, 2)


def test_a_hidden_entry_is_in_no_list_and_no_count(user):
    subscription, folder, label = make_subscription(user), ensure_folder(user, ("F",)), marks.label_named(user, "L")
    subscription.folders.add(folder)
    hidden, _ = add_entries(subscription.feed, "Hidden", "Shown")
    marks.star(user.states.all())
    label.states.set(user.states.all())
    EntryState.objects.filter(entry=hidden).update(hidden=True)
    for scope in (*Stream, subscription, folder, label):
        assert titles(user, scope) == ["Shown"]
    counts = sidebar_of(user).counts
    assert (counts.unread, counts.today, counts.starred) == (1, 1, 1)
    assert (counts.folders, counts.labels) == ({folder.pk: 1}, {label.pk: 1})


@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "America/Los_Angeles"])
def test_today_begins_at_the_users_midnight(user, zone):
    with timezone.override(zone):
        midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
        late = make_item("Yesterday", published=midnight - timedelta(seconds=1))
        add_entries(make_subscription(user).feed, make_item("Today", published=midnight), late)
        assert titles(user, Stream.TODAY) == ["Today"]


def test_old_entries_of_a_feed_that_is_joined_later_count_as_arrivals(user):
    other = make_subscription(make_user("other"))
    add_entries(other.feed, make_item(published=LONG_AGO))
    add_entries(make_subscription(user).feed, "Listed")
    mark = high_water()
    make_subscription(user, other.feed.url)
    add_entries(make_subscription(other.user).feed, "Not ours")
    assert arrived_since(states_in(user, Stream.UNREAD), mark) == 1


def test_undoing_spares_what_was_read_before_and_what_was_read_again(user):
    before, again, _ = add_entries(make_subscription(user).feed, "Before", "Again", "Swept")
    marks.mark_read(states_of(user, [before.pk]))
    marked = marks.mark_read(states_in(user, Stream.ALL))
    marks.mark_unread(states_of(user, [again.pk]))
    marks.mark_read(states_of(user, [again.pk]))
    assert marks.undo_marking(make_user("other"), marked.at) == 0
    assert (marked.count, marks.undo_marking(user, marked.at)) == (2, 1)
    assert titles(user, Stream.UNREAD) == ["Swept"]


def test_the_sidebars_version_follows_its_names_but_not_its_counts(user):
    subscription = make_subscription(user)
    first = sidebar_of(user).version
    add_entries(subscription.feed, "One")
    assert sidebar_of(user).version == first
    user.subscriptions.update(title="Renamed")
    assert sidebar_of(user).version != first
