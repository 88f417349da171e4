"""The subscriptions that the operator gives to each new user, once."""

import logging
from pathlib import Path

from django.conf import settings
from django.db import transaction

from feeds.models import User
from feeds.sources.opml import import_outlines
from scrapers.syndication.opml import MAX_OPML_BYTES, Opml, OpmlError, read_opml

logger = logging.getLogger(__name__)

_UNUSABLE = "SLASHFEED_STARTER_OPML cannot be used. %s New users get its feeds when they sign in after it is put right."


def give_starter_feeds(user: User) -> None:
    """A file that cannot be read leaves the user waiting for it."""
    try:
        outlines = _read().outlines if settings.STARTER_OPML else ()
    except OpmlError as error:
        logger.warning(_UNUSABLE, error)
        return
    with transaction.atomic():
        if User.objects.filter(pk=user.pk, awaits_starter_feeds=True).update(awaits_starter_feeds=False) and outlines:
            import_outlines(user, outlines)
    user.awaits_starter_feeds = False


def starter_problems() -> list[str]:
    if not settings.STARTER_OPML:
        return []
    try:
        opml = _read()
    except OpmlError as error:
        return [_UNUSABLE % error]
    problems = [*opml.problems, *(f"{outline.title}: {note}" for outline in opml.outlines for note in outline.notes)]
    problems += [] if opml.outlines else ["The file names no feed."]
    return [f"SLASHFEED_STARTER_OPML: {problem}" for problem in problems]


def _read() -> Opml:
    try:
        with Path(settings.STARTER_OPML).expanduser().open("rb") as file:
            return read_opml(file.read(MAX_OPML_BYTES + 1))
    except OSError as error:
        raise OpmlError(f"Cannot read {settings.STARTER_OPML}: {error.strerror}.") from None
