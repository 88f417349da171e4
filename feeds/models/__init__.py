from feeds.models.archive import ArchivedPage, ArchiveRequest, Capture, WarcFile
from feeds.models.counting import EntryCount
from feeds.models.entry import Entry, EntryBody, FullTextRequest
from feeds.models.feed import Feed, FeedEvent
from feeds.models.filter import Filter
from feeds.models.furniture import Furniture
from feeds.models.icon import Icon
from feeds.models.imports import ImportedEntry, OpmlImport
from feeds.models.meaning import Embedding, EmbeddingRequest
from feeds.models.notification import Destination, Notification
from feeds.models.preview import Preview, PreviewChoice
from feeds.models.published import PublishedFeed
from feeds.models.rules import ListingRule, Snapshot
from feeds.models.searches import SavedSearch, SearchDocument
from feeds.models.signin import FailedAttempt, LinkedIdentity
from feeds.models.site import RobotsFile, Site
from feeds.models.state import EntryState, Label
from feeds.models.story import StoryKey, Twin
from feeds.models.subscription import Folder, Subscription
from feeds.models.tally import Tally
from feeds.models.tokens import ApiToken
from feeds.models.tombstone import Tombstone
from feeds.models.user import User
from feeds.models.work import Lease, Queue, Work, WorkerGroup

__all__ = [
    "ApiToken",
    "ArchiveRequest",
    "ArchivedPage",
    "Capture",
    "Destination",
    "Embedding",
    "EmbeddingRequest",
    "Entry",
    "EntryBody",
    "EntryCount",
    "EntryState",
    "FailedAttempt",
    "Feed",
    "FeedEvent",
    "Filter",
    "Folder",
    "FullTextRequest",
    "Furniture",
    "Icon",
    "ImportedEntry",
    "Label",
    "Lease",
    "LinkedIdentity",
    "ListingRule",
    "Notification",
    "OpmlImport",
    "Preview",
    "PreviewChoice",
    "PublishedFeed",
    "Queue",
    "RobotsFile",
    "SavedSearch",
    "SearchDocument",
    "Site",
    "Snapshot",
    "StoryKey",
    "Subscription",
    "Tally",
    "Tombstone",
    "Twin",
    "User",
    "WarcFile",
    "Work",
    "WorkerGroup",
]
