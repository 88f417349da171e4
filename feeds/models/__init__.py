from feeds.models.entry import Entry, EntryBody, FullTextRequest
from feeds.models.feed import Feed, FeedEvent
from feeds.models.icon import Icon
from feeds.models.imports import ImportedEntry, OpmlImport
from feeds.models.rules import ListingRule, Snapshot
from feeds.models.site import RobotsFile, Site
from feeds.models.state import EntryState, Label
from feeds.models.subscription import Folder, Subscription
from feeds.models.user import User
from feeds.models.work import Lease, Queue, Work, WorkerGroup

__all__ = [
    "Entry",
    "EntryBody",
    "EntryState",
    "Feed",
    "FeedEvent",
    "Folder",
    "FullTextRequest",
    "Icon",
    "ImportedEntry",
    "Label",
    "Lease",
    "ListingRule",
    "OpmlImport",
    "Queue",
    "RobotsFile",
    "Site",
    "Snapshot",
    "Subscription",
    "User",
    "Work",
    "WorkerGroup",
]
