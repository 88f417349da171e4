import pytest

from tests.support.factories import make_subscription, make_user


@pytest.fixture
def user(db, client):
    user = make_user()
    client.force_login(user)
    return user


@pytest.fixture
def subscription(user):
    return make_subscription(user)
