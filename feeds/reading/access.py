"""Every check that something belongs to a user. What is another's looks the same as what does not exist: 404."""

from collections.abc import Set

from django.db.models import Exists, Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from feeds.archive.wishes import pages_of
from feeds.models import (
    ApiToken,
    Capture,
    Destination,
    EntryState,
    Feed,
    Filter,
    Folder,
    Icon,
    Label,
    Preview,
    PreviewChoice,
    PublishedFeed,
    SavedSearch,
    Snapshot,
    Subscription,
    User,
)
from scrapers.net.profile import ANONYMOUS, Profile


def user_of(request: HttpRequest) -> User:
    """The middleware has turned away whoever is not signed in."""
    assert isinstance(request.user, User)
    return request.user


def subscription_of(user: User, subscription_id: int) -> Subscription:
    return get_object_or_404(Subscription.objects.select_related("feed"), user=user, pk=subscription_id)


def subscriptions_of(user: User, subscription_ids: Set[int]) -> QuerySet[Subscription]:
    subscriptions = Subscription.objects.filter(user=user, pk__in=subscription_ids)
    if subscriptions.count() != len(subscription_ids):
        raise Http404
    return subscriptions


def state_of(user: User, entry_id: int) -> EntryState:
    """With the entry, both its texts, its archived page, its feed and the subscription."""
    states = EntryState.objects.select_related("entry__body", "entry__feed", "subscription")
    states = states.select_related("entry__archived", "entry__archive_request")
    return get_object_or_404(states, user=user, entry_id=entry_id)


def capture_of(user: User, entry_id: int, capture_id: int) -> Capture:
    """A part of an entry's archived page, with its file."""
    captures = Capture.objects.filter(pages__in=pages_of(user).filter(entry=entry_id)).select_related("file")
    return get_object_or_404(captures, pk=capture_id)


def folder_of(user: User, folder_id: int) -> Folder:
    return get_object_or_404(Folder, user=user, pk=folder_id)


def label_of(user: User, label_id: int) -> Label:
    return get_object_or_404(Label, user=user, pk=label_id)


def destination_of(user: User, destination_id: int) -> Destination:
    return get_object_or_404(Destination, user=user, pk=destination_id)


def icon_of(user: User, icon_id: int) -> Icon:
    followed = Subscription.objects.filter(user=user, feed__icon=icon_id)
    return get_object_or_404(Icon.objects.filter(Exists(followed)), pk=icon_id)


def profile_of(user: User, feed_id: int | None) -> Profile:
    """A feed's secrets are sent only on behalf of someone who follows it."""
    feed = Feed.objects.filter(pk=feed_id, subscriptions__user=user).first() if feed_id else None
    return feed.profile if feed else ANONYMOUS


def preview_of(user: User, preview_id: int) -> Preview:
    return get_object_or_404(Preview, user=user, pk=preview_id)


def choice_of(user: User, choice_id: int) -> PreviewChoice:
    return get_object_or_404(PreviewChoice.objects.select_related("preview"), preview__user=user, pk=choice_id)


def snapshot_of(user: User, snapshot_id: int) -> Snapshot:
    """Staff who may change feeds also see the pages of those that they do not follow."""
    of_feeds = Q(feed__isnull=False) if user.has_perm("feeds.change_feed") else Q(feed__subscriptions__user=user)
    visible = Snapshot.objects.filter(of_feeds | Q(choices__preview__user=user), pk=snapshot_id)
    return get_object_or_404(Snapshot, pk__in=visible.values("pk"))


def filter_of(user: User, filter_id: int) -> Filter:
    return get_object_or_404(Filter, user=user, pk=filter_id)


def saved_search_of(user: User, search_id: int) -> SavedSearch:
    return get_object_or_404(SavedSearch, user=user, pk=search_id)


def token_of(user: User, token_id: int) -> ApiToken:
    return get_object_or_404(ApiToken, user=user, pk=token_id)


def published_feed_of(user: User, published_id: int) -> PublishedFeed:
    return get_object_or_404(PublishedFeed, user=user, pk=published_id)
