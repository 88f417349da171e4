import pytest

from feeds.models import Entry, EntryState
from slashfeed.backups.tables import last_id, set_last_id
from tests.support.factories import add_entries, make_subscription, make_user
from tests.support.sync import FeverClient, GoogleClient


@pytest.fixture
def user(db):
    # Keeps the ids of states and entries apart, so that taking one for the other shows.
    set_last_id(EntryState, last_id(Entry) + 10_000)
    return make_user()


@pytest.fixture
def subscription(user):
    return make_subscription(user, title="Harbour news", site_url="https://example.org/")


@pytest.fixture
def ids(subscription):
    """Of three entries, oldest first."""
    return [entry.pk for entry in reversed(add_entries(subscription.feed, "Third", "Second", "First"))]


@pytest.fixture
def google(user):
    return GoogleClient(user)


@pytest.fixture
def fever(user):
    return FeverClient(user)
