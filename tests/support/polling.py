"""Running the workers' code in the test's own process."""

from datetime import timedelta

from django.utils import timezone

from feeds.jobs.foreground import enrich_now, poll_now
from feeds.models import Feed


def poll(feed, forced=True):
    """Poll now, full text included. Returns the feed as it then is."""
    if not forced:
        Feed.objects.filter(pk=feed.pk).update(due_at=timezone.now())
    poll_now([feed.pk], forced=forced)
    enrich_now([feed.pk])
    return Feed.objects.filter(pk=feed.pk).first()


def titles(feed):
    """Newest first."""
    return list(feed.entries.order_by("-date", "-id").values_list("title", flat=True))


def minutes_until_due(feed):
    return (feed.due_at - timezone.now()) / timedelta(minutes=1)


def cards(*names, card="card", wrap="main", more=""):
    """A listing with one post for each name."""
    posts = "".join(
        f'<article class="{card}"><h2><a href="/posts/{name}">The story of {name}, told in full</a></h2>'
        f"<p>A few words on {name}, enough to give the reader an idea of what follows.</p></article>"
        for name in names
    )
    return (
        f'<html><title>Stories</title><body><nav><a href="/">Home</a></nav><{wrap}>{posts}</{wrap}>{more}</body></html>'
    )
