import pytest

from feeds.models import Entry
from feeds.search.find import find, matching
from tests.support.factories import make_subscription, make_user


@pytest.fixture
def user(db):
    return make_user()


@pytest.fixture
def feed(user):
    return make_subscription(user).feed


@pytest.fixture
def titles(user):
    """Of what a query finds, in order. It also checks that `matching` agrees."""

    def search(query, who=user, **options):
        ids = [hit.entry_id for hit in find(who, query, **options).hits]
        assert set(ids) == set(matching(who, query).values_list("entry", flat=True))
        return [Entry.objects.get(pk=key).title for key in ids]

    return search
