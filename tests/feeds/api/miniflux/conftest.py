import pytest

from tests.feeds.api.miniflux.readers import Api
from tests.support.factories import make_user


@pytest.fixture
def user(db):
    return make_user()


@pytest.fixture
def api(user):
    return Api(user)
