"""The notification worker."""

from datetime import timedelta
from functools import partial

from django.utils import timezone
from django.utils.translation import gettext as _

from feeds.jobs.batch import run_batch
from feeds.models import Notification
from feeds.notifications.messages import message_of
from feeds.notifications.sending import NotSent, record_attempt, send
from feeds.sources.leases import Run, still_held
from feeds.sources.visitor import Visitor
from scrapers.errors import ScrapeError

# Seconds before each retry. Together they outlast a receiver that is down for a night.
RETRIES = (60, 5 * 60, 30 * 60, 2 * 3600, 8 * 3600)


def send_notifications(run: Run) -> None:
    leased = Notification.objects.filter(lease=run.lease_id).select_related("destination__user")
    run_batch(run, leased, _send, _finish, _fail)


def _send(notification: Notification, visitor: Visitor) -> bool:
    # It has more failures than retries only if sending it keeps killing the worker.
    if notification.failures > len(RETRIES) or not notification.destination.user.is_active:
        return False
    if message := visitor.in_database(partial(message_of, notification)):
        send(notification.destination, message)
    return message is not None


def _finish(notification: Notification, was_sent: bool) -> None:
    still_held(notification).delete()
    if was_sent:
        record_attempt(notification.destination)


def _fail(notification: Notification, error: ScrapeError) -> None:
    if notification.failures < len(RETRIES):
        asked = min(error.retry_after, RETRIES[-1]) if isinstance(error, NotSent) else 0
        due_at = timezone.now() + timedelta(seconds=max(RETRIES[notification.failures], asked))
        still_held(notification).update(lease=None, suspect=False, failures=notification.failures + 1, due_at=due_at)
        outlook = _("It will be tried again.")
    else:
        still_held(notification).delete()
        outlook = _("It was given up after %d tries.") % (len(RETRIES) + 1)
    record_attempt(notification.destination, f"{error} {outlook}")
