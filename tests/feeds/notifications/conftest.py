import pytest

from feeds.models import Destination
from tests.support.factories import make_user

KEY = "a secret that signs things"


@pytest.fixture
def user(transactional_db):
    return make_user()


@pytest.fixture
def receiver(make_server):
    server = make_server()
    server["/hook"] = "Thanks"
    return server


@pytest.fixture
def destination(user, receiver):
    made = Destination(user=user, name="Chat", kind=Destination.Kind.WEBHOOK)
    made.set_secrets(receiver.url("/hook"), KEY)
    made.save()
    return made
