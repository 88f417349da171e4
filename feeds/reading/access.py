"""Every check that something belongs to a user. What is another's looks the same as what does not exist: 404."""

from django.db.models import Exists
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from feeds.models import EntryState, Feed, Folder, Icon, Label, Subscription, User
from scrapers.net.profile import ANONYMOUS, Profile


def user_of(request: HttpRequest) -> User:
    """The middleware has turned away whoever is not signed in."""
    assert isinstance(request.user, User)
    return request.user


def subscription_of(user: User, subscription_id: int) -> Subscription:
    return get_object_or_404(Subscription.objects.select_related("feed"), user=user, pk=subscription_id)


def state_of(user: User, entry_id: int) -> EntryState:
    """With the entry, both its texts, its feed and the subscription."""
    states = EntryState.objects.select_related("entry__body", "entry__feed", "subscription")
    return get_object_or_404(states, user=user, entry_id=entry_id)


def folder_of(user: User, folder_id: int) -> Folder:
    return get_object_or_404(Folder, user=user, pk=folder_id)


def label_of(user: User, label_id: int) -> Label:
    return get_object_or_404(Label, user=user, pk=label_id)


def icon_of(user: User, icon_id: int) -> Icon:
    followed = Subscription.objects.filter(user=user, feed__icon=icon_id)
    return get_object_or_404(Icon.objects.filter(Exists(followed)), pk=icon_id)


def profile_of(user: User, feed_id: int | None) -> Profile:
    """A feed's secrets are sent only on behalf of someone who follows it."""
    feed = Feed.objects.filter(pk=feed_id, subscriptions__user=user).first() if feed_id else None
    return feed.profile if feed else ANONYMOUS
