"""Handing one message to one destination."""

import hmac
import json
from typing import TYPE_CHECKING

from django.core.serializers.json import DjangoJSONEncoder
from django.utils import timezone
from django.utils.translation import gettext as _

from feeds import outbound
from feeds.models import Destination
from feeds.notifications.messages import Message
from scrapers.errors import ScrapeError
from scrapers.net.addresses import split_credentials
from scrapers.net.client import MEGABYTE, Request
from scrapers.net.errors import StatusError
from scrapers.net.profile import Profile

if TYPE_CHECKING:
    from apprise import Apprise

# A receiver should answer first and work later, and the test button waits for it.
SEND_SECONDS = 10


class NotSent(ScrapeError):
    def __init__(self, message: str, retry_after: float = 0) -> None:
        super().__init__(message)
        self.retry_after = retry_after


def send(destination: Destination, message: Message) -> None:
    """Raises ScrapeError. Makes no query where the destination came with its user."""
    url, key = destination.secrets()
    if destination.kind == Destination.Kind.WEBHOOK:
        _post(url, key, message)
    elif destination.user.is_staff:
        # As text, or Apprise would pass a title's markup on to the services that read markup.
        if not apprise_for(url).notify(message.text, message.title, body_format="text", timeout=SEND_SECONDS):
            raise NotSent(_("Apprise could not deliver it. Check the address; the server's log has the details."))
    else:
        # Apprise makes its own connections, which the address guard does not see.
        raise NotSent(_("Only staff can send through Apprise. Use a webhook."))


def record_attempt(destination: Destination, problem: str = "") -> None:
    Destination.objects.filter(pk=destination.pk).update(tried_at=timezone.now(), problem=problem)


def apprise_for(url: str) -> Apprise:
    """Raises NotSent."""
    try:
        from apprise import Apprise
    except ImportError:
        raise NotSent(_("Apprise is not installed. Install SlashFeed with its “apprise” extra.")) from None
    services = Apprise()
    if not services.add(url):
        raise NotSent(_("Apprise does not understand this address. Compare it with Apprise's guide to the service."))
    return services


def _post(url: str, key: str, message: Message) -> None:
    content = {"id": message.key, "event_type": message.event, "sent_at": timezone.now(), "title": message.title}
    body = json.dumps(content | message.details, cls=DjangoJSONEncoder).encode()
    headers = {
        "Content-Type": "application/json",
        "X-SlashFeed-Event": str(message.event),
        "X-SlashFeed-Signature": "sha256=" + hmac.new(key.encode(), body, "sha256").hexdigest(),
    }
    url, profile = split_credentials(url, Profile())
    hops: list[str] = []

    def refuse_redirects(hop: str) -> None:
        # Most would turn the POST into a GET, whose 200 would pass for a delivery.
        if hops:
            raise NotSent(_("The address redirects. Enter the one that it leads to."))
        hops.append(hop)

    try:
        outbound.client().fetch(Request(url, profile, headers, body, MEGABYTE, SEND_SECONDS), refuse_redirects)
    except StatusError as error:
        raise NotSent(_("The receiver answered with status %d.") % error.status, error.retry_after or 0) from None
