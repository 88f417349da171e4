"""What a notification says: JSON for a webhook, and a few lines for a person."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from feeds.models import EntryState, Notification, Subscription

# A feed that changes all its ids, or comes back after months, still makes one message of a size that receivers take.
MAX_LISTED = 50
# Phones and chat rooms show about this many.
MAX_LINES = 10


@dataclass(frozen=True)
class Message:
    event: str
    # The same at each retry.
    key: str
    title: str
    text: str
    details: dict[str, Any]


def trial_message(key: str) -> Message:
    return Message(Notification.Event.TEST, key, _("A test from SlashFeed"), _("Notifications arrive here."), {})


def message_of(notification: Notification) -> Message | None:
    """None where nothing is left to tell: the feed works again, or is no longer followed."""
    compose = _entries if notification.event == Notification.Event.NEW_ENTRIES else _breaks
    return compose(notification)


def _entries(notification: Notification) -> Message | None:
    states = EntryState.objects.filter(user=notification.destination.user_id, pk__in=notification.keys)
    newest = states.select_related("entry__body", "subscription__feed").order_by("-date", "-entry_id")
    if not (listed := list(newest[:MAX_LISTED])):
        return None
    total, subscription = states.count(), listed[0].subscription
    title = ngettext("%(feed)s: %(count)d new entry", "%(feed)s: %(count)d new entries", total)
    return Message(
        notification.event,
        str(notification.pk),
        title % {"feed": subscription, "count": total},
        _text([f"{state.entry}\n{state.entry.url}".strip() for state in listed], total),
        {"total": total, "feed": _feed(subscription), "entries": [_entry(state) for state in listed]},
    )


def _breaks(notification: Notification) -> Message | None:
    followed = Subscription.objects.filter(user=notification.destination.user_id, pk__in=notification.keys)
    broken = followed.filter(paused=False, feed__failures__gt=0)
    if not (listed := list(broken.select_related("feed").order_by("pk")[:MAX_LISTED])):
        return None
    total = broken.count()
    feeds = [_feed(one) | {"state": one.feed.state, "problem": one.feed.problem} for one in listed]
    return Message(
        notification.event,
        str(notification.pk),
        ngettext("%d feed has stopped working", "%d feeds have stopped working", total) % total,
        _text([f"{one}\n{one.feed.problem}" for one in listed], total),
        {"total": total, "feeds": feeds},
    )


def _text(lines: list[str], total: int) -> str:
    rest = [_("And %d more.") % (total - MAX_LINES)] if total > MAX_LINES else []
    return "\n\n".join([*lines[:MAX_LINES], *rest])


def _feed(subscription: Subscription) -> dict[str, Any]:
    """Without its address, which may be a secret."""
    return {"id": subscription.pk, "title": str(subscription)}


def _entry(state: EntryState) -> dict[str, Any]:
    entry = state.entry
    return {
        "id": entry.pk,
        "title": entry.title,
        "url": entry.url,
        "author": entry.author,
        "published_at": entry.date,
        "summary": entry.summary,
        "content": (state.subscription.full_text and entry.body.full_html) or entry.body.feed_html,
    }
