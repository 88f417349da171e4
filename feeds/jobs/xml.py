"""The XML worker: polls RSS, RDF, Atom and JSON feeds."""

from feeds.jobs.batch import run_batch
from feeds.models import Feed
from feeds.sources.leases import Run
from feeds.sources.polling import Poll, poll_request, record_failure, record_success
from feeds.sources.tally import Outcome
from feeds.sources.visitor import Visitor
from scrapers.errors import ScrapeError
from scrapers.net.response import Response
from scrapers.obstacles import naming_barriers, refuse_barrier
from scrapers.syndication.document import NotAFeed
from scrapers.syndication.parse import parse_feed


def poll_feeds(run: Run) -> None:
    run_batch(run, list(Feed.objects.filter(lease=run.lease_id)), _fetch, _save, record_failure)


def _fetch(feed: Feed, visitor: Visitor) -> Response:
    if feed.feed_type != Feed.Type.XML:
        raise ScrapeError("Cancelled: this is a listing, which the XML worker does not read.")
    with naming_barriers():
        return visitor.fetch(poll_request(feed))


def _save(feed: Feed, response: Response) -> Outcome:
    """Parsing is here, not in the threads, where it would compete for the interpreter while the database is locked."""
    try:
        document = None if response.not_modified else parse_feed(response.page, feed.fingerprints)
    except NotAFeed:
        refuse_barrier(response.page)
        raise
    return record_success(feed, Poll(document, response))
