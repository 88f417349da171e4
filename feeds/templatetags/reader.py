"""The parts of the reader that come by the hundred, which a template's loop renders five times more slowly."""

from collections.abc import Iterable, Set
from datetime import datetime, timedelta
from functools import cache, lru_cache
from html import escape
from zlib import crc32

from django import template
from django.urls import reverse
from django.utils import dateformat, timezone
from django.utils.safestring import SafeString
from django.utils.translation import get_language, pgettext
from django.utils.translation import gettext as _

from feeds.models import Feed
from feeds.reading.display import direction_of
from feeds.reading.folders import FolderNode
from feeds.reading.origins import TROUBLED, Origin
from feeds.reading.sidebar import Sidebar
from feeds.reading.timeline import Row
from feeds.templatetags.icons import icon
from scrapers.markup.links import without_tracking

register = template.Library()

# reader.css has a class for each.
_TINTS = 8
# About 6 MB of links.
_REMEMBERED = 10_000
_MINUTE, _HOUR, _DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(days=1)


@cache
def _address(name: str) -> str:
    """A format for the URL of this name."""
    return "{}".join(reverse(name, args=[0]).rsplit("0", 1))


@register.simple_tag
def favicon(origin: Origin) -> SafeString:
    if origin.icon_id:
        return SafeString(
            f'<img class="favicon" src="{_address("icon").format(origin.icon_id)}" alt="" loading="lazy">'
        )
    letter, tint = next(filter(str.isalnum, origin.name), "/").upper()[0], crc32(origin.name.encode()) % _TINTS
    return SafeString(f'<span class="favicon tint-{tint}" data-letter="{letter}" aria-hidden="true"></span>')


@register.simple_tag
def feed_tree(sidebar: Sidebar) -> SafeString:
    """The <li> of each top folder, and of each feed that is in no folder."""
    counts, toggle, language = sidebar.counts, escape(_("Show the feeds in %s")), get_language()
    links = {
        origin.subscription_id: f"{_opening(origin, language)}{counts.subscriptions.get(origin.subscription_id, '')}"
        "</b></a></li>"
        for origin in sidebar.origins
    }
    rank = {key: position for position, key in enumerate(links)}

    def feeds(keys: Set[int]) -> str:
        return "".join(map(links.__getitem__, sorted(keys & rank.keys(), key=rank.__getitem__)))

    def branch(node: FolderNode) -> str:
        key, name = node.folder.pk, escape(node.folder.name)
        return (
            f'<li class="folder"><button data-collapse="{_address("collapse_folder").format(key)}" '
            f'aria-expanded="{"false" if node.folder.collapsed else "true"}" aria-label="{toggle % name}">'
            f'{icon("down")}</button><a href="{_address("folder").format(key)}"><bdi>{name}</bdi>'
            f'<b data-count="folder-{key}">{counts.folders.get(key, "")}</b></a>'
            f"<ul>{''.join(map(branch, node.children))}{feeds(sidebar.members.get(key, set()))}</ul></li>"
        )

    unfiled = set(links).difference(*sidebar.members.values())
    return SafeString("".join(map(branch, sidebar.folders)) + feeds(unfiled))


@lru_cache(maxsize=_REMEMBERED)
def _opening(origin: Origin, language: str) -> str:
    """A feed's link, up to its count. `language` only keeps the translations apart."""
    key, mark = origin.subscription_id, ""
    if origin.paused:
        mark = _mark("pause", _("Paused"))
    elif origin.state in (*TROUBLED, Feed.State.WAITING):
        mark = _mark("warning" if origin.state in TROUBLED else "clock", str(Feed.State(origin.state).label))
    return (
        f'<li><a href="{_address("subscription").format(key)}">{favicon(origin)}<bdi>{escape(origin.name)}</bdi>'
        f'{mark}<b data-count="feed-{key}">'
    )


def _mark(name: str, meaning: str) -> str:
    return f'<span class="mark-{name}" role="img" title="{escape(meaning)}">{icon(name)}</span>'


@register.simple_tag
def entry_rows(rows: Iterable[Row], address: str) -> SafeString:
    """`address` lacks only the id of an entry. Titles and summaries that are already HTML are left so."""
    now, untitled, unread, starred = timezone.localtime(), _("Untitled"), escape(_("Unread")), escape(_("Starred"))
    marks = f'<i class="dot" role="img" aria-label="{unread}"></i>'
    star = f'<i class="star" role="img" aria-label="{starred}">{icon("star")}</i>'
    return SafeString(
        "".join(
            f'<li class="row{" read" * row.read}{" starred" * row.starred}" data-id="{row.entry_id}" '
            f'data-feed="{row.origin.subscription_id}" data-url="{escape(without_tracking(row.url))}">'
            f'<a href="{escape(address)}{row.entry_id}">{marks}'
            f'<span class="source">{favicon(row.origin)}<bdi>{_names(row)}</bdi>{star}'
            f'<time datetime="{row.date.isoformat()}">{age(row.date, now)}</time></span>'
            f"{_line('title', row.title or row.summary or untitled)}"
            f"{_line('summary', row.summary) if row.title and row.summary else ''}</a></li>"
            for row in rows
        )
    )


def _names(row: Row) -> str:
    return escape(", ".join(origin.name for origin in (row.origin, *row.also)))


def _line(kind: str, text: str) -> str:
    html = text if isinstance(text, SafeString) else escape(text)
    return f'<span class="{kind}" dir="{direction_of(text)}">{html}</span>'


def age(date: datetime, now: datetime) -> str:
    passed = now - date
    if passed < _MINUTE:
        return _("now")
    if passed < _HOUR:
        return pgettext("age in minutes", "%dm") % (passed // _MINUTE)
    if passed < _DAY:
        return pgettext("age in hours", "%dh") % (passed // _HOUR)
    if passed < 7 * _DAY:
        return pgettext("age in days", "%dd") % passed.days
    local = date.astimezone(now.tzinfo)
    pattern = pgettext("date format", "j M") if local.year == now.year else pgettext("date format", "j M Y")
    return dateformat.format(local, pattern)
