"""Every check that something belongs to a user. What is another's looks the same as what does not exist: 404."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from feeds.models import EntryState, Folder, Label, Subscription, User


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
