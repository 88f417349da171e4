"""The XML worker: polls RSS, RDF, Atom and JSON feeds."""

from feeds.jobs.batch import run_batch
from feeds.models import Feed
from feeds.sources.ingest import Incoming
from feeds.sources.leases import Run
from feeds.sources.polling import Poll, poll_request, prepared, record_failure, store_poll
from feeds.sources.visitor import Visitor
from scrapers.errors import ScrapeError
from scrapers.net.response import Response
from scrapers.obstacles import naming_barriers, refuse_barrier
from scrapers.syndication.document import NotAFeed
from scrapers.syndication.parse import parse_feed


def poll_feeds(run: Run) -> None:
    run_batch(run, Feed.objects.filter(lease=run.lease_id), _fetch, store_poll, record_failure, digest=_parse)


def _fetch(feed: Feed, visitor: Visitor) -> Response:
    if feed.feed_type != Feed.Type.XML:
        raise ScrapeError("Cancelled: this is a listing, which the XML worker does not read.")
    with naming_barriers():
        return visitor.fetch(poll_request(feed))


def _parse(feed: Feed, response: Response) -> tuple[Poll, list[Incoming]]:
    """Parsing is here, not in the threads, where it would compete for the interpreter while the database is locked."""
    try:
        document = None if response.not_modified else parse_feed(response.page, feed.fingerprints)
    except NotAFeed:
        refuse_barrier(response.page)
        raise
    return prepared(feed, Poll(document, response))
