"""From the id of a stream, and the parameters that narrow it, to entries."""

from dataclasses import dataclass

from django.db.models import Q, QuerySet
from django.http import Http404

from feeds.api import window
from feeds.api.followed import flat_folders, states_directly_in
from feeds.api.google.ids import FEED_PREFIX, STATE_PREFIX, State, label_in, state_in
from feeds.api.parameters import BadParameter, Parameters, whole_number
from feeds.models import EntryState, Label, Subscription, User
from feeds.reading.access import subscription_of
from feeds.reading.folders import FolderNode
from feeds.reading.timeline import Stream, states_in

EVERYTHING = STATE_PREFIX + State.READING_LIST
# Each is a condition in the query, and SQLite bounds how deep those go.
MAX_CONDITIONS = 20

_STATES: dict[str, Q] = {
    State.READING_LIST: Q(pk__isnull=False),
    State.READ: Q(read=True),
    State.STARRED: Q(starred=True),
    **dict.fromkeys((State.KEPT_UNREAD, State.UNREAD, State.FRESH), Q(read=False)),
    # Google's sharing. Clients still ask for it, and nothing is ever in it.
    **dict.fromkeys(("broadcast", "broadcast-friends", "like"), Q(pk=None)),
}


@dataclass(frozen=True)
class Tag:
    """Folders and labels share one namespace, so a name may mean one of each."""

    node: FolderNode | None
    label: Label | None


@dataclass(frozen=True)
class Page:
    entry_ids: list[int]
    # Empty on the last page.
    continuation: str


def tag_named(user: User, name: str) -> Tag:
    """Raises Http404."""
    nodes = {str(node): node for node in flat_folders(user).values()}
    labels = {label.name: label for label in user.labels.all()}
    # Clients disagree on whether a plus sign is a space.
    alike = (known for known in (*nodes, *labels) if known.replace("+", " ") == name.replace("+", " "))
    if name not in nodes and name not in labels and not (name := next(alike, "")):
        raise Http404
    return Tag(nodes.get(name), labels.get(name))


def subscription_named(user: User, stream: str) -> Subscription:
    """By its id or its address. Raises Http404."""
    if not stream.startswith(FEED_PREFIX):
        raise BadParameter("s", stream)
    name = stream.removeprefix(FEED_PREFIX)
    if name.isdecimal():
        return subscription_of(user, whole_number("s", name))
    if subscription := user.subscriptions.select_related("feed").filter(feed__url=name).first():
        return subscription
    raise Http404


def stream_states(user: User, stream: str) -> QuerySet[EntryState]:
    if state_in(stream) == State.STARRED:
        return states_in(user, Stream.STARRED)
    if (condition := _STATES.get(state_in(stream))) is not None:
        return states_in(user, Stream.ALL).filter(condition)
    if not (name := label_in(stream)):
        return states_in(user, subscription_named(user, stream))
    tag = tag_named(user, name)
    filed = states_directly_in([tag.node.folder]) if tag.node else EntryState.objects.none()
    return filed | states_in(user, tag.label) if tag.label else filed


def page_of(user: User, stream: str, given: Parameters, *, usual: int, most: int) -> Page:
    """In the order of arrival, so that an id is a cursor that stays true while entries come and are marked."""
    states = window.released(user, stream_states(user, stream))
    included, excluded = given.all("it"), given.all("xt")
    if len(included) + len(excluded) > MAX_CONDITIONS:
        raise BadParameter("it, xt", " ".join(included + excluded))
    states = states.filter(*(_within(user, tag) for tag in included), *(~_within(user, tag) for tag in excluded))
    if since := given.moment("ot"):
        states = window.new_since(user, states, since)
    if until := given.moment("nt"):
        states = states.filter(entry__arrived__lte=until)
    oldest_first = given.text("r") == "o"
    if cursor := given.number("c"):
        states = states.filter(entry__gt=cursor) if oldest_first else states.filter(entry__lt=cursor)
    size = min(given.number("n"), most) if given.number("n") > 0 else usual
    ids = list(states.order_by("entry_id" if oldest_first else "-entry_id").values_list("entry", flat=True)[: size + 1])
    return Page(ids[:size], str(ids[size - 1]) if len(ids) > size else "")


def _within(user: User, stream: str) -> Q:
    return _STATES.get(state_in(stream)) or Q(pk__in=stream_states(user, stream).values("pk"))
